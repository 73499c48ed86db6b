/* A column's summary holds what Hive's ANALYZE TABLE ... COMPUTE STATISTICS FOR COLUMNS would find in it. Summaries are
 * gathered as each file is written, and merged into those of a partition or a table. */
#pragma once

#include <glib.h>

#include "format/statistics/hll.h"

/* A zeroed summary is that of no rows. One takes 1.7 KB, so pack them if there are many. */
typedef struct {
    /* Counts of rows. `values` leaves out the NULLs. */
    int64_t values, nulls;
    /* For numbers, if there are values. They are held as in a batch. */
    int64_t min, max;
    /* For strings, in characters. Hive's average length is total_length / (values + nulls). */
    int64_t total_length, max_length;
    HllSketch sketch;
} FormatColumnSummary;

void format_summary_merge(FormatColumnSummary *into, const FormatColumnSummary *other);

/* Returns Hive's estimate of the number of distinct values. */
int64_t format_summary_distinct(const FormatColumnSummary *summary);

/* Appends a binary form, usually of under 650 bytes, which is the same on every machine. */
void format_summary_pack(const FormatColumnSummary *summary, GString *out);

/* Reads one packed summary at *cursor and steps past it. Returns false if the bytes before `end` do not hold one. */
bool format_summary_unpack(FormatColumnSummary *summary, const uint8_t **cursor, const uint8_t *end);
