#include "format/parquet/values.h"

#include "base/bytes.h"
#include "format/vector/int_pack.h"

enum {
    DICTIONARY_USES = 3, /* how often the mean number must occur for a dictionary to pay */
    SAMPLE_BYTES = 512,
    BLANK_PERCENT = 38,
    WORTH_A_CODE = 1024,
    LENGTH_SIZE = 4, /* of the length before a string, or before the definition levels */
};

struct ParquetValues {
    const ColumnChunk *chunk;
    IntVector dictionary; /* of text, only its count */
    int32_t *table;       /* finds a number's index in the dictionary: by its distance from the minimum, or its hash */
    int64_t *hashed;      /* the dictionary, if it was found by hashing */
    int32_t *run_indexes;
    int32_t page_indexes[PARQUET_PAGE_ROWS + INT_VECTOR_PADDING];
};

size_t parquet_number_size(const FormatField *field)
{
    static const uint8_t decimal_sizes[] = { 0, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5, 5, 6, 6, 6, 7, 7, 8, 8 };
    if (field->type == FORMAT_TYPE_DECIMAL)
        return decimal_sizes[field->width];
    return field->type == FORMAT_TYPE_BIGINT ? sizeof(int64_t) : sizeof(int32_t);
}

/* The system backs only the parts that get used. */
ParquetValues *parquet_values_new(void)
{
    ParquetValues *values = g_new(ParquetValues, 1);
    values->table = g_new(int32_t, 4 * ROW_GROUP_MAX_ROWS);
    values->hashed = g_new(int64_t, ROW_GROUP_MAX_ROWS);
    values->run_indexes = g_new(int32_t, ROW_GROUP_MAX_ROWS);
    return values;
}

void parquet_values_free(ParquetValues *values)
{
    if (!values)
        return;
    g_free(values->table);
    g_free(values->hashed);
    g_free(values->run_indexes);
    g_free(values);
}

/* ---- Dictionaries */

static void tabulate_distinct(ParquetValues *values)
{
    const ColumnChunk *chunk = values->chunk;
    const int32_t *distinct = chunk->distinct.data;
    for (size_t i = 0; i < chunk->distinct.count; i++)
        values->table[distinct[i] - chunk->statistics.min] = (int32_t)i;
    values->dictionary = chunk->distinct;
}

static void hash_runs(ParquetValues *values)
{
    IntVector run_values = values->chunk->run_values;
    unsigned bits = bytes_bit_width(run_values.count) + 2;
    size_t mask = (1UL << bits) - 1;
    int32_t *table = memset(values->table, 0xff, (mask + 1) * sizeof *table), count = 0;
    for (size_t run = 0; run < run_values.count; run++) {
        int64_t value = int_vector_get_unchecked(run_values, run);
        size_t slot = (uint64_t)value * 0x9e3779b97f4a7c15 >> (64 - bits);
        while (table[slot] >= 0 && values->hashed[table[slot]] != value)
            slot = (slot + 1) & mask;
        if (table[slot] < 0) {
            values->hashed[count] = value;
            table[slot] = count++;
        }
        values->run_indexes[run] = table[slot];
    }
    values->dictionary = (IntVector){ values->hashed, (size_t)count, true };
}

size_t parquet_values_begin(ParquetValues *values, const ColumnChunk *chunk)
{
    values->chunk = chunk;
    values->dictionary = (IntVector){ 0 };
    if (chunk->field->kind == FORMAT_VALUES_STRING)
        values->dictionary.count = chunk->dictionary ? chunk->string_count : 0;
    else if (chunk->distinct.count > 0 && chunk->distinct.count * DICTIONARY_USES <= chunk->statistics.values)
        tabulate_distinct(values);
    else if (chunk->has_runs)
        hash_runs(values);
    return values->dictionary.count;
}

/* The index in the dictionary of each of the page's heads. */
static const int32_t *find_indexes(ParquetValues *values, const ColumnPage *page)
{
    const ColumnChunk *chunk = values->chunk;
    const int32_t *restrict run_values = page->run_values.data, *restrict table = values->table;
    if (chunk->dictionary)
        return run_values;
    if (values->dictionary.data == values->hashed)
        return values->run_indexes + (page->run_ends - chunk->pages[0].run_ends);
    int64_t min = chunk->statistics.min;
#pragma GCC unroll 4
    for (size_t i = 0; i < page->run_values.count; i++)
        values->page_indexes[i] = table[run_values[i] - min];
    return values->page_indexes;
}

/* ---- Plain values */

uint8_t *parquet_put_numbers_unchecked(uint8_t *out, const FormatField *field, IntVector numbers)
{
    const IntPackKernels *pack = KERNEL_PICK(int_pack_kernels);
    size_t size = parquet_number_size(field);
    return field->type == FORMAT_TYPE_DECIMAL ? pack->big_endian(out, numbers, size)
                                              : pack->little_endian(out, numbers, size);
}

static void append_string(GString *out, FormatString string)
{
    uint8_t *at = bytes_put_little_endian_unchecked(bytes_reserve(out, string.length), string.length, LENGTH_SIZE);
    bytes_commit(out, bytes_put_unchecked(at, string.bytes, string.length));
}

/* Coding saves about the bytes that only extend the sign. It pays if they are a fair share, and enough to be worth
 * building a code for. */
static FormatCompressionHint plain_numbers_hint(const uint8_t *bytes, size_t length)
{
    if (length < WORTH_A_CODE)
        return FORMAT_HINT_RANDOM;
    size_t blank = 0;
    for (size_t i = 0; i < SAMPLE_BYTES; i++)
        blank += bytes[i] == 0 || bytes[i] == UINT8_MAX;
    bool pays = blank * 100 >= SAMPLE_BYTES * BLANK_PERCENT && blank * length >= (size_t)WORTH_A_CODE * SAMPLE_BYTES;
    return pays ? FORMAT_HINT_SKEWED : FORMAT_HINT_RANDOM;
}

static FormatCompressionHint append_plain(GString *out, const ColumnChunk *chunk, IntVector numbers)
{
    if (chunk->field->kind != FORMAT_VALUES_STRING) {
        uint8_t *start = bytes_reserve(out, numbers.count * sizeof(int64_t));
        uint8_t *end = parquet_put_numbers_unchecked(start, chunk->field, numbers);
        bytes_commit(out, end);
        return plain_numbers_hint(start, (size_t)(end - start));
    }
    for (size_t i = 0; i < numbers.count; i++)
        append_string(out, chunk->strings[int_vector_get_unchecked(numbers, i)]);
    return FORMAT_HINT_TEXT;
}

FormatCompressionHint parquet_values_append_dictionary(const ParquetValues *values, GString *out)
{
    if (!values->chunk->dictionary)
        return append_plain(out, values->chunk, values->dictionary);
    for (size_t i = 0; i < values->dictionary.count; i++)
        append_string(out, values->chunk->strings[i]);
    return FORMAT_HINT_TEXT;
}

/* ---- The hybrid of runs and packed bits */

static uint8_t *put_run(uint8_t *out, size_t count, uint64_t value, unsigned width)
{
    return bytes_put_little_endian_unchecked(bytes_put_varint_unchecked(out, count << 1), value, (width + 7) / 8);
}

/* Of so many times 8 values. */
static uint8_t *put_packed_header(uint8_t *out, size_t groups)
{
    return bytes_put_varint_unchecked(out, groups << 1 | 1);
}

static uint8_t *put_levels(uint8_t *out, const ColumnPage *page)
{
    if (page->statistics.values == page->statistics.rows || page->statistics.values == 0)
        return put_run(out, page->statistics.rows, page->statistics.values > 0, 1);
    for (size_t first = 0; first * 8 < page->statistics.rows;) {
        size_t ones, start = column_page_find_present_run(page, first, &ones);
        if (start > first)
            out = bytes_put_unchecked(put_packed_header(out, start - first), page->present + first, start - first);
        if (ones > 0)
            out = put_run(out, ones * 8, 1, 1);
        first = start + ones;
    }
    return out;
}

static void append_levels(GString *out, const ColumnPage *page)
{
    uint8_t *start = bytes_reserve(out, page->statistics.rows), *end = put_levels(start + LENGTH_SIZE, page);
    uint32_t length = (uint32_t)(end - start) - LENGTH_SIZE;
    memcpy(start, &length, LENGTH_SIZE);
    bytes_commit(out, end);
}

static uint8_t *put_index_runs(uint8_t *out, const int32_t *indexes, const ColumnPage *page, unsigned width)
{
    const int32_t *ends = page->run_ends;
    for (size_t run = 0, count = page->run_values.count; run < count; run++)
        out = put_run(out, (size_t)(ends[run] - (run > 0 ? ends[run - 1] : 0)), (uint64_t)indexes[run], width);
    return out;
}

static uint8_t *put_packed_indexes(uint8_t *out, IntVector indexes, unsigned width)
{
    const IntPackKernels *pack = KERNEL_PICK(int_pack_kernels);
    for (size_t first = 0; first < indexes.count; first += INT_PACK_BLOCK) {
        IntVector block = int_vector_slice(indexes, first, INT_PACK_BLOCK);
        size_t groups = (block.count + 7) / 8;
        out = put_packed_header(out, groups);
        pack->bits(out, block, (IntPackLayout){ .width = width });
        out += groups * width;
    }
    return out;
}

FormatCompressionHint parquet_values_append_page(ParquetValues *values, const ColumnPage *page, GString *out)
{
    append_levels(out, page);
    if (values->dictionary.count == 0)
        return append_plain(out, values->chunk, page->values);

    const int32_t *indexes = find_indexes(values, page);
    unsigned width = bytes_bit_width(values->dictionary.count - 1);
    uint8_t *at = bytes_reserve(out, page->run_values.count * 2 * sizeof *indexes);
    *at++ = (uint8_t)width;
    bytes_commit(out, page->run_ends ? put_index_runs(at, indexes, page, width)
                                     : put_packed_indexes(at, (IntVector){ indexes, page->run_values.count }, width));
    return FORMAT_HINT_REPEATING;
}
