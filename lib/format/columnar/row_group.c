#include "format/columnar/row_group.h"

#include "base/bytes.h"
#include "format/columnar/string_dictionary.h"

enum {
    MEAN_RUN = 4,        /* shorter runs are not worth listing */
    RARE_NULLS = 100,    /* with more NULLs than one in so many, there are too few runs between them */
    SMALL_RANGE = 1024,  /* so narrow a range is searched for distinct values however few there are */
    DICTIONARY_GAIN = 75 /* the most distinct strings in 100 for which a dictionary pays */
};

typedef struct {
    uint64_t *present;
    void *values;
    size_t count;
    StringDictionary *dictionary; /* of text */
} BufferedColumn;

struct RowGroup {
    const IntVectorKernels *kernels;
    const FormatField *fields;
    size_t field_count, page_rows, memory, row_bytes, capacity, rows;
    BufferedColumn *columns;

    /* Room for studying one column. */
    ColumnChunk chunk;
    void *run_values;
    int32_t *run_ends, *distinct;
    uint8_t *seen;
};

void column_statistics_merge(ColumnStatistics *into, const ColumnStatistics *other)
{
    if (other->values > 0) {
        bool first = into->values == 0;
        into->min = first ? other->min : MIN(into->min, other->min);
        into->max = first ? other->max : MAX(into->max, other->max);
        if (first || format_string_compare(other->min_string, into->min_string) < 0)
            into->min_string = other->min_string;
        if (first || format_string_compare(other->max_string, into->max_string) > 0)
            into->max_string = other->max_string;
    }
    into->rows += other->rows;
    into->values += other->values;
    into->string_bytes += other->string_bytes;
}

static void copy_string(FormatString *string, GStringChunk *store)
{
    /* Comparisons read whole words. */
    if (string->bytes)
        string->bytes = g_string_chunk_insert_len(store, string->bytes, (gssize)(string->length + 7) & ~7);
}

void column_statistics_copy_strings(ColumnStatistics *statistics, GStringChunk *store)
{
    copy_string(&statistics->min_string, store);
    copy_string(&statistics->max_string, store);
}

size_t column_page_find_present_run(const ColumnPage *page, size_t first, size_t *length)
{
    size_t bytes = (page->statistics.rows + 7) / 8, end;
    if ((page->statistics.rows - page->statistics.values) * RARE_NULLS > page->statistics.rows)
        first = bytes;
    while (first + 8 <= bytes && bytes_load64_unchecked(page->present + first) != UINT64_MAX)
        first += 8;
    for (end = first; end + 8 <= bytes && bytes_load64_unchecked(page->present + end) == UINT64_MAX;)
        end += 8;
    *length = end - first;
    return end > first ? first : bytes;
}

static size_t value_size(const FormatField *field)
{
    return field->kind == FORMAT_VALUES_INT64 ? sizeof(int64_t) : sizeof(int32_t);
}

/* Arrays are sized for a full group at once. The system backs only the parts that get used. */
RowGroup *row_group_new(const FormatField *fields, size_t field_count, size_t page_rows, size_t memory)
{
    RowGroup *group = g_new0(RowGroup, 1);
    group->kernels = KERNEL_PICK(int_vector_kernels);
    group->fields = fields;
    group->field_count = field_count;
    group->page_rows = page_rows;
    group->memory = memory;
    for (size_t i = 0; i < field_count; i++)
        group->row_bytes += value_size(&fields[i]);
    size_t pages = MAX(1, MIN(memory / group->row_bytes, ROW_GROUP_MAX_ROWS) / page_rows);
    group->capacity = pages * page_rows;

    size_t room = group->capacity + SMALL_RANGE + INT_VECTOR_PADDING;
    group->columns = g_new(BufferedColumn, field_count);
    for (size_t i = 0; i < field_count; i++) {
        group->columns[i] = (BufferedColumn){
            .present = g_new(uint64_t, room / 64 + 1),
            .values = g_aligned_alloc(room, value_size(&fields[i]), 64),
            .dictionary =
                fields[i].kind == FORMAT_VALUES_STRING ? string_dictionary_new(&fields[i], group->capacity) : NULL,
        };
    }
    group->chunk.pages = g_new(ColumnPage, pages);
    group->chunk.strings = g_new(FormatString, group->capacity);
    group->run_values = g_new(int64_t, room);
    group->run_ends = g_new(int32_t, room);
    group->distinct = g_new(int32_t, room);
    group->seen = g_malloc(room);
    return group;
}

void row_group_free(RowGroup *group)
{
    if (!group)
        return;
    for (size_t i = 0; i < group->field_count; i++) {
        g_free(group->columns[i].present);
        g_aligned_free(group->columns[i].values);
        string_dictionary_free(group->columns[i].dictionary);
    }
    g_free(group->columns);
    g_free(group->chunk.pages);
    g_free(group->chunk.strings);
    g_free(group->run_values);
    g_free(group->run_ends);
    g_free(group->distinct);
    g_free(group->seen);
    g_free(group);
}

void row_group_reset(RowGroup *group)
{
    group->rows = 0;
    for (size_t i = 0; i < group->field_count; i++) {
        group->columns[i].count = 0;
        if (group->columns[i].dictionary)
            string_dictionary_reset(group->columns[i].dictionary);
    }
}

size_t row_group_rows(const RowGroup *group)
{
    return group->rows;
}

/* ---- Holding rows */

/* Asked only between pages, so that the files do not depend on how the rows were cut into batches. */
static bool is_full(const RowGroup *group)
{
    size_t memory = group->rows * group->row_bytes;
    for (size_t i = 0; i < group->field_count; i++)
        if (group->columns[i].dictionary)
            memory += string_dictionary_memory(group->columns[i].dictionary);
    return group->rows == group->capacity || memory > group->memory;
}

static void buffer_rows(const RowGroup *group, BufferedColumn *buffered, const FormatColumn *column, size_t first,
                        size_t rows)
{
    const uint8_t *nulls = column->nulls + first;
    void *out = (char *)buffered->values + buffered->count * value_size(column->field);
    group->kernels->append_present(buffered->present, group->rows, nulls, rows);
    if (buffered->dictionary) {
        buffered->count +=
            string_dictionary_add_unchecked(buffered->dictionary, column->strings + first, nulls, rows, out);
        return;
    }
    IntVector all = { column->int32, first + rows, column->field->kind == FORMAT_VALUES_INT64 };
    IntVector numbers = int_vector_slice(all, first, rows);
    if (column->has_nulls) {
        buffered->count += group->kernels->compact(out, numbers, nulls);
    } else {
        memcpy(out, numbers.data, rows * int_vector_item_size(numbers));
        buffered->count += rows;
    }
}

size_t row_group_add(RowGroup *group, const FormatBatch *batch, size_t first)
{
    size_t in_page = group->rows % group->page_rows;
    if (in_page == 0 && is_full(group))
        return 0;
    size_t rows = MIN(batch->rows - first, group->page_rows - in_page);
    for (size_t i = 0; i < group->field_count; i++)
        buffer_rows(group, &group->columns[i], &batch->columns[i], first, rows);
    group->rows += rows;
    return rows;
}

/* ---- Studying a column */

/* Cuts the chunk into pages and measures them. Returns the count of runs. */
static size_t split_into_pages(RowGroup *group, const BufferedColumn *buffered)
{
    ColumnChunk *chunk = &group->chunk;
    size_t taken = 0, runs = 0;
    chunk->page_count = 0;
    for (size_t first = 0; first < group->rows; first += group->page_rows) {
        ColumnPage *page = &chunk->pages[chunk->page_count++];
        size_t rows = MIN(group->page_rows, group->rows - first);
        const uint8_t *present = (const uint8_t *)buffered->present + first / 8;
        size_t values = buffered->count == group->rows ? rows : group->kernels->count_bits(present, (rows + 7) / 8);
        IntVector numbers = int_vector_slice(chunk->run_values, taken, values);
        IntVectorShape shape = values > 0 ? group->kernels->measure(numbers) : (IntVectorShape){ 0 };
        *page = (ColumnPage){ { rows, values, shape.min, shape.max }, present, numbers, numbers };
        taken += values;
        runs += shape.runs;
    }
    return runs;
}

static void list_runs(RowGroup *group)
{
    ColumnChunk *chunk = &group->chunk;
    chunk->run_values = (IntVector){ group->run_values, 0, chunk->run_values.wide };
    for (ColumnPage *page = chunk->pages; page < chunk->pages + chunk->page_count; page++) {
        void *values = (char *)group->run_values + chunk->run_values.count * int_vector_item_size(chunk->run_values);
        int32_t *ends = group->run_ends + chunk->run_values.count;
        page->run_values =
            (IntVector){ values, group->kernels->find_runs(values, ends, page->values), chunk->run_values.wide };
        page->run_ends = ends;
        chunk->run_values.count += page->run_values.count;
    }
}

static void measure_strings(const ColumnChunk *chunk, ColumnPage *page)
{
    ColumnStatistics *statistics = &page->statistics;
    const int32_t *numbers = page->values.data;
    if (statistics->values == 0)
        return;
    statistics->min_string = chunk->strings[statistics->min];
    statistics->max_string = chunk->strings[statistics->max];
    for (size_t i = 0; i < statistics->values; i++)
        statistics->string_bytes += chunk->strings[numbers[i]].length;
    for (size_t i = 0; i < statistics->values && !chunk->dictionary; i++) {
        FormatString string = chunk->strings[numbers[i]];
        if (format_string_compare(string, statistics->min_string) < 0)
            statistics->min_string = string;
        if (format_string_compare(string, statistics->max_string) > 0)
            statistics->max_string = string;
    }
}

static void summarize_strings(const BufferedColumn *buffered, FormatColumnSummary *summary)
{
    const StringDictionary *dictionary = buffered->dictionary;
    const int32_t *numbers = buffered->values;
    int64_t total = 0;
    for (size_t i = 0; i < buffered->count; i++)
        total += dictionary->entries[numbers[i]].characters;
    summary->total_length += total;
    for (size_t i = 0; i < dictionary->count; i++)
        summary->max_length = MAX(summary->max_length, dictionary->entries[i].characters);
    hll_add_hashes(&summary->sketch, dictionary->hashes, dictionary->count);
}

static void list_strings(ColumnChunk *chunk, const BufferedColumn *buffered)
{
    chunk->string_count = buffered->dictionary->count;
    chunk->dictionary = buffered->count > 0 && buffered->dictionary->distinct &&
                        chunk->string_count * 100 <= buffered->count * DICTIONARY_GAIN;
    string_dictionary_list(buffered->dictionary, chunk->strings);
    if (chunk->dictionary)
        string_dictionary_sort(buffered->dictionary, chunk->strings, buffered->values, buffered->count);
}

/* Hashing costs more than finding runs or distinct values, so the sketch gets the shortest list at hand. */
static void summarize_numbers(RowGroup *group, FormatColumnSummary *summary)
{
    ColumnChunk *chunk = &group->chunk;
    int64_t min = chunk->statistics.min, max = chunk->statistics.max;
    if (chunk->statistics.values == 0)
        return;
    summary->min = summary->values > 0 ? MIN(summary->min, min) : min;
    summary->max = summary->values > 0 ? MAX(summary->max, max) : max;
    if (!chunk->run_values.wide && (size_t)(max - min) < MAX(SMALL_RANGE, chunk->run_values.count))
        chunk->distinct.count =
            group->kernels->find_distinct(group->distinct, chunk->run_values, (int32_t)min, (int32_t)max, group->seen);
    hll_add_numbers(&summary->sketch, chunk->distinct.count > 0 ? chunk->distinct : chunk->run_values,
                    chunk->field->type == FORMAT_TYPE_DECIMAL);
}

static void analyze_pages(RowGroup *group, const BufferedColumn *buffered)
{
    ColumnChunk *chunk = &group->chunk;
    chunk->has_runs = split_into_pages(group, buffered) * MEAN_RUN <= buffered->count;
    if (chunk->has_runs)
        list_runs(group);
    for (ColumnPage *page = chunk->pages; page < chunk->pages + chunk->page_count; page++) {
        if (buffered->dictionary)
            measure_strings(chunk, page);
        column_statistics_merge(&chunk->statistics, &page->statistics);
    }
}

const ColumnChunk *row_group_analyze_column(RowGroup *group, size_t column, bool indexed, FormatColumnSummary *summary)
{
    const BufferedColumn *buffered = &group->columns[column];
    ColumnChunk *chunk = &group->chunk;
    *chunk = (ColumnChunk){
        .field = &group->fields[column],
        .pages = chunk->pages,
        .run_values = { buffered->values, buffered->count, group->fields[column].kind == FORMAT_VALUES_INT64 },
        .distinct = { group->distinct },
        .strings = chunk->strings,
    };
    if (buffered->dictionary) {
        summarize_strings(buffered, summary);
        if (indexed) {
            list_strings(chunk, buffered);
            analyze_pages(group, buffered);
        }
    } else {
        analyze_pages(group, buffered);
        summarize_numbers(group, summary);
    }
    summary->values += (int64_t)buffered->count;
    summary->nulls += (int64_t)(group->rows - buffered->count);
    return chunk;
}
