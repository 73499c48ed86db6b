/* A data page starts with its definition levels, which for a flat table are a bit for each row that is 0 for NULL. The
 * values that are not NULL follow, either plain or as indexes into the dictionary. Levels and indexes are both in
 * Parquet's hybrid encoding, which is a series of repeats and of bit-packed groups of 8.
 *
 * The put_ functions write into room that their callers have reserved, and return the end of what they wrote. */
#include "format/parquet/values.h"

#include "base/bytes.h"
#include "format/vector/int_pack.h"

enum {
    MIN_DICTIONARY_USES = 3, /* how often a number must occur, on average, for a dictionary to pay */
    LENGTH_SIZE = 4,         /* the bytes of the length before a string, or before the definition levels */

    /* For plain_numbers_hint. */
    SAMPLE_BYTES = 512,
    MIN_SIGN_PERCENT = 38,
    MIN_SAVED_BYTES = 1024,
};

/* Where a chunk's dictionary comes from. */
typedef enum {
    DICTIONARY_NONE,
    DICTIONARY_STRINGS,  /* the chunk's sorted strings, into which its values are already indexes */
    DICTIONARY_DISTINCT, /* the chunk's list of distinct numbers */
    DICTIONARY_HASHED,   /* the values of the chunk's runs, with repeats found by hashing */
} DictionarySource;

struct ParquetValues {
    const ColumnChunk *chunk;
    DictionarySource source;
    IntVector dictionary; /* for strings, only its count is set */

    /* Gives a number's index in the dictionary. For DICTIONARY_DISTINCT it is indexed by the number's distance from the
     * minimum, and for DICTIONARY_HASHED it is a hash table. */
    int32_t *table;

    int64_t *hashed;      /* the entries of a DICTIONARY_HASHED */
    int32_t *run_indexes; /* and the index among them of each run of the chunk */
    int32_t page_indexes[PARQUET_PAGE_ROWS + INT_VECTOR_PADDING];
};

size_t parquet_number_size(const FormatField *field)
{
    /* By precision. */
    static const uint8_t decimal_sizes[] = { 0, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5, 5, 6, 6, 6, 7, 7, 8, 8 };
    if (field->type == FORMAT_TYPE_DECIMAL)
        return decimal_sizes[field->width];
    return field->type == FORMAT_TYPE_BIGINT ? sizeof(int64_t) : sizeof(int32_t);
}

/* The arrays are allocated for the largest chunk. Memory that is never touched costs nothing. */
ParquetValues *parquet_values_new(void)
{
    ParquetValues *values = g_new(ParquetValues, 1);
    values->table = g_new(int32_t, 4 * COLUMN_CHUNK_MAX_ROWS);
    values->hashed = g_new(int64_t, COLUMN_CHUNK_MAX_ROWS);
    values->run_indexes = g_new(int32_t, COLUMN_CHUNK_MAX_ROWS);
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

static void build_distinct_dictionary(ParquetValues *values)
{
    const ColumnChunk *chunk = values->chunk;
    const int32_t *distinct = chunk->distinct.data;
    for (size_t i = 0; i < chunk->distinct.count; i++)
        values->table[distinct[i] - chunk->statistics.min] = (int32_t)i;
    values->dictionary = chunk->distinct;
}

/* The table uses linear probing, and -1 marks a free slot. The multiplier is 2^64 over the golden ratio. */
static void build_hashed_dictionary(ParquetValues *values)
{
    IntVector run_values = values->chunk->run_values;
    unsigned bits = bytes_bit_width(run_values.count) + 2;
    size_t mask = (1UL << bits) - 1;
    int32_t *table = values->table;
    memset(table, 0xff, (mask + 1) * sizeof *table);
    int32_t count = 0;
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
    values->dictionary = (IntVector){ .data = values->hashed, .count = (size_t)count, .is_int64 = true };
}

static DictionarySource choose_dictionary(const ColumnChunk *chunk)
{
    if (chunk->field->kind == FORMAT_VALUES_STRING)
        return chunk->has_dictionary ? DICTIONARY_STRINGS : DICTIONARY_NONE;
    if (chunk->statistics.values == 0)
        return DICTIONARY_NONE;
    if (chunk->distinct.count > 0 && chunk->distinct.count * MIN_DICTIONARY_USES <= chunk->statistics.values)
        return DICTIONARY_DISTINCT;
    /* Plain values cannot express a run, but indexes can. */
    return chunk->has_runs ? DICTIONARY_HASHED : DICTIONARY_NONE;
}

size_t parquet_values_begin(ParquetValues *values, const ColumnChunk *chunk)
{
    values->chunk = chunk;
    values->source = choose_dictionary(chunk);
    values->dictionary = (IntVector){ 0 };
    if (values->source == DICTIONARY_STRINGS)
        values->dictionary.count = chunk->string_count;
    else if (values->source == DICTIONARY_DISTINCT)
        build_distinct_dictionary(values);
    else if (values->source == DICTIONARY_HASHED)
        build_hashed_dictionary(values);
    return values->dictionary.count;
}

/* Returns the index in the dictionary of each of the page's run values. */
static const int32_t *find_indexes(ParquetValues *values, const ColumnPage *page)
{
    const ColumnChunk *chunk = values->chunk;
    const int32_t *restrict run_values = page->run_values.data, *restrict table = values->table;
    if (values->source == DICTIONARY_STRINGS)
        return run_values;
    if (values->source == DICTIONARY_HASHED)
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
    if (field->type == FORMAT_TYPE_DECIMAL)
        return pack->big_endian_unchecked(out, numbers, size);
    return pack->little_endian_unchecked(out, numbers, size);
}

static void append_string(GString *out, FormatString string)
{
    uint8_t *at = bytes_put_little_endian_unchecked(bytes_reserve(out, string.length), string.length, LENGTH_SIZE);
    bytes_commit(out, bytes_put_unchecked(at, string.bytes, string.length));
}

/* Huffman coding saves about as many bytes as only extend a number's sign. It pays if those are a fair share of a
 * sample, and are enough in the whole page to be worth building a code for. */
static FormatCompressionHint plain_numbers_hint(const uint8_t *bytes, size_t length)
{
    if (length < MIN_SAVED_BYTES)
        return FORMAT_HINT_RANDOM;
    size_t sign_bytes = 0;
    for (size_t i = 0; i < SAMPLE_BYTES; i++)
        sign_bytes += bytes[i] == 0 || bytes[i] == UINT8_MAX;
    size_t percent = sign_bytes * 100 / SAMPLE_BYTES;
    size_t saved = sign_bytes * length / SAMPLE_BYTES;
    return percent >= MIN_SIGN_PERCENT && saved >= MIN_SAVED_BYTES ? FORMAT_HINT_SKEWED : FORMAT_HINT_RANDOM;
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
    if (values->source != DICTIONARY_STRINGS)
        return append_plain(out, values->chunk, values->dictionary);
    for (size_t i = 0; i < values->dictionary.count; i++)
        append_string(out, values->chunk->strings[i]);
    return FORMAT_HINT_TEXT;
}

/* ---- The hybrid encoding */

static uint8_t *put_run(uint8_t *out, size_t count, uint64_t value, unsigned width)
{
    return bytes_put_little_endian_unchecked(bytes_put_varint_unchecked(out, count << 1), value, (width + 7) / 8);
}

/* Announces this many bit-packed groups of 8 values. */
static uint8_t *put_packed_header(uint8_t *out, size_t groups)
{
    return bytes_put_varint_unchecked(out, groups << 1 | 1);
}

static uint8_t *put_levels(uint8_t *out, const ColumnPage *page)
{
    if (page->statistics.values == page->statistics.rows || page->statistics.values == 0)
        return put_run(out, page->statistics.rows, page->statistics.values > 0, 1);
    for (size_t first = 0; first * 8 < page->statistics.rows;) {
        ColumnPresentRun run = column_page_find_present_run(page, first);
        size_t groups = run.start - first;
        if (groups > 0) {
            out = put_packed_header(out, groups);
            out = bytes_put_unchecked(out, page->present + first, groups);
        }
        if (run.length > 0)
            out = put_run(out, run.length * 8, 1, 1);
        first = run.start + run.length;
    }
    return out;
}

static void append_levels(GString *out, const ColumnPage *page)
{
    uint8_t *start = bytes_reserve(out, page->statistics.rows);
    uint8_t *end = put_levels(start + LENGTH_SIZE, page);
    uint32_t length = (uint32_t)(end - start) - LENGTH_SIZE;
    memcpy(start, &length, LENGTH_SIZE);
    bytes_commit(out, end);
}

static uint8_t *put_index_runs(uint8_t *out, const int32_t *indexes, const ColumnPage *page, unsigned width)
{
    const int32_t *ends = page->run_ends;
    int32_t start = 0;
    for (size_t run = 0, count = page->run_values.count; run < count; run++) {
        int32_t end = ends[run];
        out = put_run(out, (size_t)(end - start), (uint64_t)indexes[run], width);
        start = end;
    }
    return out;
}

static uint8_t *put_packed_indexes(uint8_t *out, IntVector indexes, unsigned width)
{
    const IntPackKernels *pack = KERNEL_PICK(int_pack_kernels);
    for (size_t first = 0; first < indexes.count; first += INT_PACK_BLOCK) {
        IntVector block = int_vector_slice(indexes, first, INT_PACK_BLOCK);
        size_t groups = (block.count + 7) / 8;
        out = put_packed_header(out, groups);
        pack->bits_unchecked(out, block, (IntPackLayout){ .width = width });
        out += groups * width;
    }
    return out;
}

FormatCompressionHint parquet_values_append_page(ParquetValues *values, const ColumnPage *page, GString *out)
{
    append_levels(out, page);
    if (values->source == DICTIONARY_NONE)
        return append_plain(out, values->chunk, page->values);

    const int32_t *indexes = find_indexes(values, page);
    unsigned width = bytes_bit_width(values->dictionary.count - 1);
    uint8_t *at = bytes_reserve(out, page->run_values.count * 2 * sizeof *indexes);
    *at++ = (uint8_t)width;
    if (page->run_ends)
        at = put_index_runs(at, indexes, page, width);
    else
        at = put_packed_indexes(at, (IntVector){ .data = indexes, .count = page->run_values.count }, width);
    bytes_commit(out, at);
    return FORMAT_HINT_REPEATING;
}
