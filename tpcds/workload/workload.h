/* TPC-DS as a workload for the runner. */
#pragma once

#include "runner/workload.h"
#include "storage/storage.h"

/* Which data set to query: what a plan's `workload_options` point to. When the plan names no database, the run uses
 * the only one on the server that has these properties. Otherwise, the named one must have them. */
typedef struct {
    double scale;     /* 0 when not given */
    int format;       /* for format_at; -1 when not given */
    int table_format; /* a TableFormat; -1 when not given */
    int compression;  /* a FormatCompression, for a format that has one; -1 when not given */
    bool flat;
    bool scale_is_default; /* a flag names the database and none the scale, so the data may have another */

    /* Opens the location of a data set, for what only its files can tell. */
    Storage *(*open_storage)(const void *context, const char *location, GError **error);
    const void *context;
} TpcdsDataChoice;

extern const Workload tpcds_workload;
