#include "format/columnar/row_group.h"

#include "base/bytes.h"
#include "format/columnar/string_dictionary.h"

enum {
    MIN_MEAN_RUN = 4,          /* runs that are shorter on average are not worth listing */
    SMALL_RANGE = 1024,        /* a range this small is searched for distinct values, however few values there are */
    MAX_DISTINCT_PERCENT = 75, /* a dictionary does not pay when more of the strings are distinct */
};

typedef struct {
    uint64_t *present;            /* a bit for each row, which is 0 for NULL */
    void *values;                 /* of the rows that are not NULL; for strings, indexes into the dictionary */
    size_t count;                 /* of the values */
    StringDictionary *dictionary; /* NULL for a column of numbers */
} BufferedColumn;

struct RowGroup {
    const IntVectorKernels *kernels;
    const FormatField *fields;
    size_t field_count;
    size_t page_rows;
    size_t memory;    /* the bytes at which the group is full */
    size_t row_bytes; /* what a row takes, apart from the dictionaries */
    size_t capacity;  /* the most rows */
    bool sketches;
    size_t rows;
    BufferedColumn *columns;

    /* The column that was last analysed, and the arrays that it points into. */
    ColumnChunk chunk;
    void *run_values;
    int32_t *run_ends, *distinct;
    uint8_t *distinct_scratch;
};

static size_t value_size(const FormatField *field)
{
    return field->kind == FORMAT_VALUES_INT64 ? sizeof(int64_t) : sizeof(int32_t);
}

/* The arrays are allocated for a full group at once. Memory that is never touched costs nothing. */
RowGroup *row_group_new(const FormatField *fields, size_t field_count, size_t page_rows, size_t memory, bool sketches)
{
    RowGroup *group = g_new0(RowGroup, 1);
    group->kernels = KERNEL_PICK(int_vector_kernels);
    group->fields = fields;
    group->field_count = field_count;
    group->page_rows = page_rows;
    group->memory = memory;
    group->sketches = sketches;
    for (size_t i = 0; i < field_count; i++)
        group->row_bytes += value_size(&fields[i]);
    size_t pages = MAX(1, MIN(memory / group->row_bytes, COLUMN_CHUNK_MAX_ROWS) / page_rows);
    group->capacity = pages * page_rows;

    size_t room = group->capacity + SMALL_RANGE + INT_VECTOR_PADDING;
    group->columns = g_new(BufferedColumn, field_count);
    for (size_t i = 0; i < field_count; i++) {
        group->columns[i] = (BufferedColumn){
            .present = g_new(uint64_t, room / 64 + 1),
            .values = g_aligned_alloc(room, value_size(&fields[i]), 64),
        };
        if (fields[i].kind == FORMAT_VALUES_STRING)
            group->columns[i].dictionary = string_dictionary_new(&fields[i], group->capacity);
    }
    group->chunk.pages = g_new(ColumnPage, pages);
    group->chunk.strings = g_new(FormatString, group->capacity);
    group->run_values = g_new(int64_t, room);
    group->run_ends = g_new(int32_t, room);
    group->distinct = g_new(int32_t, room);
    group->distinct_scratch = g_malloc(room);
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
    g_free(group->distinct_scratch);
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

/* ---- Buffering rows */

/* This is asked only between pages, so that the files do not depend on how the rows were cut into batches. */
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
    group->kernels->append_present_unchecked(buffered->present, group->rows, nulls, rows);
    if (buffered->dictionary) {
        buffered->count +=
            string_dictionary_add_unchecked(buffered->dictionary, column->strings + first, nulls, rows, out);
        return;
    }
    IntVector all = { .data = column->int32,
                      .count = first + rows,
                      .is_int64 = column->field->kind == FORMAT_VALUES_INT64 };
    IntVector numbers = int_vector_slice(all, first, rows);
    if (column->has_nulls) {
        buffered->count += group->kernels->drop_nulls_unchecked(out, numbers, nulls);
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

/* ---- Analysing a column */

/* Starts the chunk with no pages. Until runs are listed, its run values are all of its values. */
static void begin_chunk(RowGroup *group, size_t column)
{
    const BufferedColumn *buffered = &group->columns[column];
    const FormatField *field = &group->fields[column];
    group->chunk = (ColumnChunk){
        .field = field,
        .pages = group->chunk.pages,
        .run_values = { .data = buffered->values,
                        .count = buffered->count,
                        .is_int64 = field->kind == FORMAT_VALUES_INT64 },
        .distinct = { .data = group->distinct },
        .strings = group->chunk.strings,
    };
}

/* Cuts the chunk into pages and finds the bounds of each. Returns the count of runs. */
static size_t split_into_pages(RowGroup *group, const BufferedColumn *buffered)
{
    ColumnChunk *chunk = &group->chunk;
    bool has_nulls = buffered->count < group->rows;
    size_t first_value = 0, runs = 0;
    for (size_t first_row = 0; first_row < group->rows; first_row += group->page_rows) {
        size_t rows = MIN(group->page_rows, group->rows - first_row);
        const uint8_t *present = (const uint8_t *)buffered->present + first_row / 8;
        size_t count = has_nulls ? group->kernels->count_bits(present, (rows + 7) / 8) : rows;
        IntVector values = int_vector_slice(chunk->run_values, first_value, count);
        IntVectorShape shape = { 0 };
        if (count > 0)
            shape = group->kernels->measure(values);
        chunk->pages[chunk->page_count++] = (ColumnPage){
            .statistics = { .rows = rows, .values = count, .min = shape.min, .max = shape.max },
            .present = present,
            .values = values,
            .run_values = values,
        };
        first_value += count;
        runs += shape.runs;
    }
    return runs;
}

static void list_runs(RowGroup *group)
{
    ColumnChunk *chunk = &group->chunk;
    IntVector all = { .data = group->run_values, .is_int64 = chunk->run_values.is_int64 };
    for (ColumnPage *page = chunk->pages; page < chunk->pages + chunk->page_count; page++) {
        void *values = (char *)group->run_values + all.count * int_vector_item_size(all);
        int32_t *ends = group->run_ends + all.count;
        size_t count = group->kernels->find_runs_unchecked(values, ends, page->values);
        page->run_values = (IntVector){ .data = values, .count = count, .is_int64 = all.is_int64 };
        page->run_ends = ends;
        all.count += count;
    }
    chunk->run_values = all;
}

static void measure_strings(const ColumnChunk *chunk, ColumnPage *page)
{
    ColumnStatistics *statistics = &page->statistics;
    const int32_t *indexes = page->values.data;
    if (statistics->values == 0)
        return;
    for (size_t i = 0; i < statistics->values; i++)
        statistics->string_bytes += chunk->strings[indexes[i]].length;

    /* A dictionary is sorted, so the least and greatest indexes give the bounds. Otherwise they are a first guess. */
    statistics->min_string = chunk->strings[statistics->min];
    statistics->max_string = chunk->strings[statistics->max];
    if (chunk->has_dictionary)
        return;
    for (size_t i = 0; i < statistics->values; i++) {
        FormatString string = chunk->strings[indexes[i]];
        if (string_dictionary_compare(string, statistics->min_string) < 0)
            statistics->min_string = string;
        if (string_dictionary_compare(string, statistics->max_string) > 0)
            statistics->max_string = string;
    }
}

static void analyze_pages(RowGroup *group, const BufferedColumn *buffered)
{
    ColumnChunk *chunk = &group->chunk;
    size_t runs = split_into_pages(group, buffered);
    chunk->has_runs = runs * MIN_MEAN_RUN <= buffered->count;
    if (chunk->has_runs)
        list_runs(group);
    for (ColumnPage *page = chunk->pages; page < chunk->pages + chunk->page_count; page++) {
        if (buffered->dictionary)
            measure_strings(chunk, page);
        column_statistics_merge(&chunk->statistics, &page->statistics);
    }
}

static bool dictionary_pays(const BufferedColumn *buffered)
{
    if (buffered->count == 0 || !buffered->dictionary->distinct)
        return false;
    return buffered->dictionary->count * 100 <= buffered->count * MAX_DISTINCT_PERCENT;
}

static void list_strings(ColumnChunk *chunk, const BufferedColumn *buffered)
{
    chunk->string_count = buffered->dictionary->count;
    chunk->has_dictionary = dictionary_pays(buffered);
    string_dictionary_list(buffered->dictionary, chunk->strings);
    if (chunk->has_dictionary)
        string_dictionary_sort(buffered->dictionary, chunk->strings, buffered->values, buffered->count);
}

/* The search takes a byte for each integer in the range, so it is made only when the range is small. */
static void list_distinct_numbers(RowGroup *group)
{
    ColumnChunk *chunk = &group->chunk;
    int64_t min = chunk->statistics.min, max = chunk->statistics.max;
    if (chunk->statistics.values == 0 || chunk->run_values.is_int64)
        return;
    if ((size_t)(max - min) >= MAX(SMALL_RANGE, chunk->run_values.count))
        return;
    chunk->distinct.count = group->kernels->find_distinct_unchecked(group->distinct, chunk->run_values, (int32_t)min,
                                                                    (int32_t)max, group->distinct_scratch);
}

static void summarize_numbers(const ColumnChunk *chunk, FormatColumnSummary *summary)
{
    if (chunk->statistics.values == 0)
        return;
    if (summary->values == 0 || chunk->statistics.min < summary->min)
        summary->min = chunk->statistics.min;
    if (summary->values == 0 || chunk->statistics.max > summary->max)
        summary->max = chunk->statistics.max;
}

static void summarize_strings(const BufferedColumn *buffered, FormatColumnSummary *summary)
{
    const StringDictionary *dictionary = buffered->dictionary;
    const int32_t *indexes = buffered->values;
    int64_t total = 0;
    for (size_t i = 0; i < buffered->count; i++)
        total += dictionary->entries[indexes[i]].characters;
    summary->total_length += total;
    for (size_t i = 0; i < dictionary->count; i++)
        summary->max_length = MAX(summary->max_length, dictionary->entries[i].characters);
}

void row_group_summarize_column(RowGroup *group, size_t column, FormatColumnSummary *summary)
{
    const BufferedColumn *buffered = &group->columns[column];
    if (buffered->dictionary) {
        summarize_strings(buffered, summary);
        if (group->sketches)
            hll_add_hashes(&summary->sketch, buffered->dictionary->hashes, buffered->dictionary->count);
    } else {
        begin_chunk(group, column);
        analyze_pages(group, buffered);
        list_distinct_numbers(group);
        summarize_numbers(&group->chunk, summary);
        if (group->sketches && buffered->count > 0)
            hll_add_numbers(&summary->sketch, column_chunk_fewest_numbers(&group->chunk), group->chunk.field);
    }
    summary->values += (int64_t)buffered->count;
    summary->nulls += (int64_t)(group->rows - buffered->count);
}

const ColumnChunk *row_group_analyze_column(RowGroup *group, size_t column, FormatColumnSummary *summary)
{
    /* Numbers are analysed in full on the way to their summary. Strings are not. */
    row_group_summarize_column(group, column, summary);
    const BufferedColumn *buffered = &group->columns[column];
    if (buffered->dictionary) {
        begin_chunk(group, column);
        list_strings(&group->chunk, buffered);
        analyze_pages(group, buffered);
    }
    return &group->chunk;
}
