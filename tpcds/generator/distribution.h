/* The word lists and weights in tpcds/generator/data. A file has comment lines, a header and tab-separated rows.
 * A column is parsed on first use and kept; any thread may ask. */
#pragma once

#include "format/column.h"

typedef struct {
    int32_t count;
    const Text *texts;
    const int32_t *numbers; /* the same cells as integers */
    bool has_empty;
} Series;

/* A column of weights, ready to turn a level below `total` into a row. */
typedef struct {
    int32_t total;
    const int32_t *ends;   /* running sums */
    const uint16_t *guide; /* the row of each level that is a multiple of 1 << shift */
    int shift;
} Weights;

/* `file` has no extension. */
const Series *distribution_series(const char *file, const char *column);
const Weights *distribution_weights(const char *file, const char *column);

static inline int32_t weights_find(const Weights *weights, int32_t level)
{
    int32_t row = weights->guide[level >> weights->shift];
    while (weights->ends[row] <= level)
        row++;
    return row;
}
