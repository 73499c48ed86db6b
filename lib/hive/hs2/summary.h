/* Reading the summary that Hive logs after each of a statement's DAGs, when hive.tez.exec.print.summary or MR3's
 * hive.mr3.exec.print.summary is on. It has a table of vertices, and then groups of counters:
 *
 *     INFO  :   VERTICES      DURATION(ms)   CPU_TIME(ms)    GC_TIME(ms)   INPUT_RECORDS   OUTPUT_RECORDS
 *     INFO  :      Map 1           1010.00          1,250             30         246,491               20
 *     INFO  : org.apache.tez.common.counters.TaskCounter:
 *     INFO  :    SHUFFLE_BYTES: 91636
 *
 * MR3's table has more columns, so they are found by their headings. */
#pragma once

#include <stdbool.h>

#include "wire/profile.h"

/* It starts as zeros, with `profile` set. */
typedef struct {
    WireProfile *profile;
    GStrv headings;        /* of the table under way; NULL outside one */
    bool group_is_partial; /* the group under way only breaks down another's counters */
    double split_bytes, spilled_bytes, spills, table_cpu_seconds, table_gc_seconds;
} Hs2Summary;

/* `summary` is an Hs2Summary, so that this can be a DriverLogReader. */
void hs2_summary_read(const char *entry, void *summary);

/* Completes the profile, and frees what the summary holds. */
void hs2_summary_finish(Hs2Summary *summary);
