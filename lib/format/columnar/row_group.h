/* A row group (in ORC's words, a stripe): rows held by column until there are enough to encode. Each column is then
 * studied once, for the file's encodings and indexes and for the Metastore's statistics alike. */
#pragma once

#include "format/batch.h"
#include "format/statistics/summary.h"
#include "format/vector/int_vector.h"

enum { ROW_GROUP_MAX_ROWS = 1000000 };

/* What an index says of some rows. Only the counts hold when there are no values. */
typedef struct {
    size_t rows, values;
    int64_t min, max;                    /* of numbers */
    FormatString min_string, max_string; /* of text */
    size_t string_bytes;
} ColumnStatistics;

void column_statistics_merge(ColumnStatistics *into, const ColumnStatistics *other);

/* Makes the extent outlive its group, by moving its texts to `store`. */
void column_statistics_copy_strings(ColumnStatistics *statistics, GStringChunk *store);

/* The rows of one entry of a file's index. */
typedef struct {
    ColumnStatistics statistics;
    const uint8_t *present;  /* a bit for each row, lowest first, which is 0 for NULL and after the last row */
    IntVector values;        /* without the NULLs; for text, indexes into the chunk's texts */
    IntVector run_values;    /* the value of each run if the chunk is in runs, else the same as `values` */
    const int32_t *run_ends; /* indexes into `values`; NULL unless the chunk is in runs */
} ColumnPage;

/* Finds the next stretch of the page's `present`, from byte `first` on, that has no NULLs and is long enough to
 * be worth a run. Returns its first byte and sets its length in bytes; if there is none, the end and 0. */
size_t column_page_find_present_run(const ColumnPage *page, size_t first, size_t *length);

/* One column of a group. */
typedef struct {
    const FormatField *field;
    ColumnStatistics statistics;
    ColumnPage *pages;
    size_t page_count;
    bool has_runs;         /* equal neighbours are the rule */
    IntVector run_values;  /* of all pages */
    IntVector distinct;    /* of numbers, ascending; none unless their range is small */
    FormatString *strings; /* each may be read FORMAT_BATCH_PADDING bytes past its end */
    size_t string_count;
    bool dictionary; /* the texts are distinct, ascending, and much fewer than the values */
} ColumnChunk;

typedef struct RowGroup RowGroup;

/* A group is full at the first end of a page where it holds about `memory` bytes. `page_rows` is a multiple of 8. */
RowGroup *row_group_new(const FormatField *fields, size_t field_count, size_t page_rows, size_t memory);
void row_group_free(RowGroup *group);
void row_group_reset(RowGroup *group);

size_t row_group_rows(const RowGroup *group);

/* Takes some of the batch's rows from `first` on, and returns how many: none when the group is full. */
size_t row_group_add(RowGroup *group, const FormatBatch *batch, size_t first);

/* Studies a column, once, and adds it to the summary. The chunk is valid until the next call. Without `indexed`, only
 * the summary is right. */
const ColumnChunk *row_group_analyze_column(RowGroup *group, size_t column, bool indexed, FormatColumnSummary *summary);
