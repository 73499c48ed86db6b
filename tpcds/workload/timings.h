/* Loading a run: one of ours, or the timings that MR3's run-tpcds.sh and hive-testbench's runSuite.pl write. */
#pragma once

#include "results/record.h"

/* A run's folder, or its run.json or run-times.csv, gives its record. Any other path is such a CSV file, or a folder
 * with run-times.csv in it or in its run-K folders. The record is then marked as imported, and has one statement for
 * each query file. Each stream's time counts as a pass. Every fault is ERROR_USAGE. */
MUST_CHECK RunRecord *tpcds_timings_load(const char *path, GError **error);

/* The same for each of `paths`, in an array of RunRecord * in which each variant of a sweep or a study is a run. */
MUST_CHECK GPtrArray *tpcds_timings_load_all(char **paths, GError **error);
