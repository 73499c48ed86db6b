/* The word lists and weights in tpcds/generator/data. A file has comment lines, a header and tab-separated rows.
 * A column is parsed on first use and cached; any thread may ask. */
#pragma once

#include "format/batch.h"

/* One column of such a file. */
typedef struct {
    int32_t count;
    const FormatString *texts;
    const int32_t *numbers; /* the same cells as integers */
    bool has_empty;
} DistributionColumn;

/* A column of weights, prepared for turning a level, which is a random number below `total`, into a row. */
typedef struct {
    int32_t total;
    const int32_t *ends;   /* running sums */
    const uint16_t *guide; /* the row of each level that is a multiple of 1 << shift */
    int shift;
} DistributionWeights;

/* `file` has no extension. */
const DistributionColumn *distribution_column(const char *file, const char *column);
const DistributionWeights *distribution_weights(const char *file, const char *column);

static inline int32_t distribution_find_row(const DistributionWeights *weights, int32_t level)
{
    int32_t row = weights->guide[level >> weights->shift];
    while (weights->ends[row] <= level)
        row++;
    return row;
}
