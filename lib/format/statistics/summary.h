/* What Hive's ANALYZE ... FOR COLUMNS would find in a column, gathered as it is written. */
#pragma once

#include <glib.h>

#include "format/batch.h"
#include "format/statistics/hll.h"

/* All zeros is the summary of no rows. It takes 1.7 KB; keep many of them packed. */
typedef struct {
    int64_t values, nulls; /* counts of rows; `values` leaves out the NULLs */
    int64_t min, max;      /* of numbers, if there are values: decimals unscaled, dates in days since 1970-01-01 */
    int64_t total_length, max_length; /* of text, as Hive measures it; its average length is total / (values + nulls) */
    HllSketch sketch;
} FormatColumnSummary;

void format_summary_merge(FormatColumnSummary *into, const FormatColumnSummary *other);

/* Hive's number of distinct values. */
int64_t format_summary_distinct(const FormatColumnSummary *summary);

/* Appends a binary form, usually of under 650 bytes, which is the same on every machine. */
void format_summary_pack(const FormatColumnSummary *summary, GString *out);

/* Reads one packed summary at *cursor and steps past it. False if the bytes before `end` do not hold one. */
bool format_summary_unpack(FormatColumnSummary *summary, const uint8_t **cursor, const uint8_t *end);
