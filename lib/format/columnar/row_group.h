/* A row group buffers rows by column until there are enough to encode. Each column is then analysed once, which serves
 * the file's encodings, its indexes and the Metastore's statistics alike. column_chunk.h defines the terms.
 *
 * Its life is a cycle: row_group_add until it is full, row_group_analyze_column for each column, row_group_reset. */
#pragma once

#include "format/columnar/column_chunk.h"
#include "format/statistics/summary.h"

typedef struct RowGroup RowGroup;

/* The group is full at the first end of a page at which it holds about `memory` bytes. `page_rows` must be a multiple
 * of 8. The fields are borrowed. Without `sketches`, those in the summaries are left empty. */
RowGroup *row_group_new(const FormatField *fields, size_t field_count, size_t page_rows, size_t memory, bool sketches);
void row_group_free(RowGroup *group);
void row_group_reset(RowGroup *group);

size_t row_group_rows(const RowGroup *group);

/* Takes some of the batch's rows from `first` on, and returns how many. It returns 0 when the group is full. */
size_t row_group_add(RowGroup *group, const FormatBatch *batch, size_t first);

/* Adds a column to `summary` and returns it ready to encode. The chunk is valid until the next call. Sorting a
 * dictionary changes the buffered values, so each column may be analysed only once. */
const ColumnChunk *row_group_analyze_column(RowGroup *group, size_t column, FormatColumnSummary *summary);

/* Only adds a column to `summary`, which is quicker. */
void row_group_summarize_column(RowGroup *group, size_t column, FormatColumnSummary *summary);
