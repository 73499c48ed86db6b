/* The timings that MR3's run-tpcds.sh and hive-testbench's runSuite.pl write. */
#pragma once

#include "results/record.h"

/* What a time of 0 counts as: it was under their clock's one second. */
#define IMPORT_ZERO_SECONDS 0.5

/* A run's folder, or its run.json or run-times.csv, gives its record. Any other path is such a CSV file, or a folder
 * with run-times.csv in it or in its run-K folders. The record then has one statement for each query file, and
 * "imported" in its head. Each stream's time counts as a pass, and the plan's "imported_streams" tells their number.
 * Every fault is ERROR_USAGE. */
MUST_CHECK Record *import_run(const char *path, GError **error);
