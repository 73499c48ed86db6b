/* A row group (in ORC's words, a stripe): rows held by column until there are enough to encode. Each column is then
 * studied once, for the file's encodings and indexes and for the Metastore's statistics alike. */
#pragma once

#include "format/column.h"
#include "format/numbers.h"
#include "format/summary.h"

enum { GROUP_MAX_ROWS = 1000000 };

/* What an index says of some rows. Only the counts hold when there are no values. */
typedef struct {
    size_t rows, values;
    int64_t min, max;        /* of numbers */
    Text min_text, max_text; /* of text */
    size_t text_bytes;
} Extent;

void extent_merge(Extent *into, const Extent *other);

/* Makes the extent outlive its group, by moving its texts to `store`. */
void extent_keep(Extent *extent, GStringChunk *store);

/* The rows of one entry of a file's index. */
typedef struct {
    Extent extent;
    const uint8_t *present;  /* a bit for each row, lowest first, which is 0 for NULL and after the last row */
    Numbers values;          /* without the NULLs; for text, indexes into the chunk's texts */
    Numbers heads;           /* the value of each run if the chunk is in runs, else the same as `values` */
    const int32_t *run_ends; /* indexes into `values`; NULL unless the chunk is in runs */
} Page;

/* Finds the next stretch of the page's `present`, from byte `first` on, that has no NULLs and is long enough to
 * be worth a run. Returns its first byte and sets its length in bytes; if there is none, the end and 0. */
size_t page_find_present(const Page *page, size_t first, size_t *length);

/* One column of a group. */
typedef struct {
    const Field *field;
    Extent extent;
    Page *pages;
    size_t page_count;
    bool in_runs;     /* equal neighbours are the rule */
    Numbers heads;    /* of all pages */
    Numbers distinct; /* of numbers, ascending; none unless their range is small */
    Text *texts;      /* each may be read BATCH_PADDING bytes past its end */
    size_t text_count;
    bool dictionary; /* the texts are distinct, ascending, and much fewer than the values */
} Chunk;

typedef struct Group Group;

/* A group is full at the first end of a page where it holds about `memory` bytes. `page_rows` is a multiple of 8. */
Group *group_new(const Field *fields, size_t field_count, size_t page_rows, size_t memory);
void group_free(Group *group);
void group_reset(Group *group);

size_t group_rows(const Group *group);

/* Takes some of the batch's rows from `first` on, and returns how many: none when the group is full. */
size_t group_add(Group *group, const Batch *batch, size_t first);

/* Studies a column, once, and adds it to the summary. The chunk is valid until the next call. Without `indexed`, only
 * the summary is right. */
const Chunk *group_study(Group *group, size_t column, bool indexed, ColumnSummary *summary);
