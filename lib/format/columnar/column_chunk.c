#include "format/columnar/column_chunk.h"

#include "base/bytes.h"
#include "format/columnar/string_dictionary.h"

/* With more than one NULL in this many rows, the runs between the NULLs are too few to look for. */
enum { MIN_ROWS_PER_NULL = 100 };

void column_statistics_merge(ColumnStatistics *into, const ColumnStatistics *other)
{
    if (other->values > 0) {
        bool first = into->values == 0;
        if (first || other->min < into->min)
            into->min = other->min;
        if (first || other->max > into->max)
            into->max = other->max;
        if (first || string_dictionary_compare(other->min_string, into->min_string) < 0)
            into->min_string = other->min_string;
        if (first || string_dictionary_compare(other->max_string, into->max_string) > 0)
            into->max_string = other->max_string;
    }
    into->rows += other->rows;
    into->values += other->values;
    into->string_bytes += other->string_bytes;
}

static void copy_string(FormatString *string, GStringChunk *store)
{
    /* Comparisons read 8 bytes at a time, so the copy is rounded up to that. */
    if (string->bytes)
        string->bytes = g_string_chunk_insert_len(store, string->bytes, (gssize)(string->length + 7) & ~7);
}

void column_statistics_copy_strings(ColumnStatistics *statistics, GStringChunk *store)
{
    copy_string(&statistics->min_string, store);
    copy_string(&statistics->max_string, store);
}

/* Tells whether the 64 rows that start at this byte of the bitmap all have values. */
static bool word_is_full(const ColumnPage *page, size_t byte)
{
    return bytes_load64_unchecked(page->present + byte) == UINT64_MAX;
}

ColumnPresentRun column_page_find_present_run(const ColumnPage *page, size_t first)
{
    size_t rows = page->statistics.rows, nulls = rows - page->statistics.values;
    size_t bytes = (rows + 7) / 8;
    const ColumnPresentRun none = { .start = bytes };
    if (nulls * MIN_ROWS_PER_NULL > rows)
        return none;

    size_t start = first;
    while (start + 8 <= bytes && !word_is_full(page, start))
        start += 8;
    size_t end = start;
    while (end + 8 <= bytes && word_is_full(page, end))
        end += 8;
    if (end == start)
        return none;
    return (ColumnPresentRun){ .start = start, .length = end - start };
}
