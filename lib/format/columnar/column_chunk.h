/* What a columnar format is given to encode. The words are Parquet's:
 *
 *     row group      up to a million rows, which are encoded together; ORC calls it a stripe
 *     column chunk   one column of a row group
 *     page           the part of a column chunk that one entry of the file's index covers
 *     run            equal values in a row
 *
 * All values are integers here: a string is an index into its chunk's list of strings. NULLs are left out of the
 * values, and a bitmap says which rows have one. */
#pragma once

#include "format/batch.h"
#include "format/vector/int_vector.h"

enum { COLUMN_CHUNK_MAX_ROWS = 1000000 };

/* What a file records about a page, a chunk or a whole column, so that readers can skip it. When there are no values,
 * only the counts have a meaning. */
typedef struct {
    size_t rows, values;                 /* `values` leaves out the NULLs */
    int64_t min, max;                    /* of a column of numbers */
    FormatString min_string, max_string; /* of a column of strings; they point into the row group */
    size_t string_bytes;                 /* the total length of the strings */
} ColumnStatistics;

void column_statistics_merge(ColumnStatistics *into, const ColumnStatistics *other);

/* Copies the least and greatest strings to `store`, so that the statistics outlive their row group. */
void column_statistics_copy_strings(ColumnStatistics *statistics, GStringChunk *store);

typedef struct {
    ColumnStatistics statistics;
    const uint8_t *present;  /* a bit for each row, lowest first, which is 0 for NULL and after the last row */
    IntVector values;        /* of the rows that are not NULL */
    IntVector run_values;    /* the value of each run if the chunk has runs, else the same as `values` */
    const int32_t *run_ends; /* the index in `values` after each run; NULL unless the chunk has runs */
} ColumnPage;

/* A stretch of a page's `present` bitmap, in bytes. */
typedef struct {
    size_t start, length;
} ColumnPresentRun;

/* Finds the next stretch of the bitmap, from byte `first` on, that has no NULLs and is long enough to be worth encoding
 * as a run. If there is none, the result is empty and starts at the bitmap's end. */
ColumnPresentRun column_page_find_present_run(const ColumnPage *page, size_t first);

typedef struct {
    const FormatField *field;
    ColumnStatistics statistics;
    ColumnPage *pages;
    size_t page_count;

    bool has_runs;        /* runs are long enough, on average, to have been listed */
    IntVector run_values; /* those of all pages, one after another */

    /* For a column of numbers. */
    IntVector distinct; /* the distinct values, ascending; empty unless their range is small */

    /* For a column of strings. */
    FormatString *strings; /* each may be read FORMAT_BATCH_PADDING bytes past its end */
    size_t string_count;
    bool has_dictionary; /* the strings are distinct, ascending, and much fewer than the values */
} ColumnChunk;

/* The shortest list at hand that has each of a chunk's numbers. Hashing costs more than finding runs or distinct
 * values, so this is what a sketch is given. */
static inline IntVector column_chunk_fewest_numbers(const ColumnChunk *chunk)
{
    return chunk->distinct.count > 0 ? chunk->distinct : chunk->run_values;
}
