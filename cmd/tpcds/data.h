/* What `tpcds gen`, `load` and `verify` share: their flags, the DatasetTarget that those describe, and their output. */
#pragma once

#include "cmd/flags/servers.h"
#include "cmd/flags/storage.h"
#include "cmd/tpcds/dataset_options.h"
#include "tpcds/dataset/target.h"

typedef struct {
    char *location, *warehouse;
    GPtrArray *tables;
    int64_t threads;
} DataOptions;

extern const OptionGroup data_group;

#define DATA_GROUPS &data_group, SERVERS_GROUPS, STORAGE_GROUPS

void data_check(const CommandInvocation *invocation);

/* The same for the field of a --warehouse flag alone. */
void data_check_warehouse(Options *options, char *const *warehouse);

/* That of the configuration file; NULL when the server must be asked. */
const char *data_configured_warehouse(const CommandInvocation *invocation);

/* One run of such a command. */
typedef struct {
    const CommandInvocation *invocation;
    const DatasetOptions *named;
    const DataOptions *flags;
    int64_t start;
    ServerChoice *servers; /* NULL until the target asks for them */
    DatasetTarget target;
} DataRun;

/* Contacts nothing. From here on, Ctrl-C is caught. */
DataRun *data_run_new(const CommandInvocation *invocation);
void data_run_free(DataRun *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DataRun, data_run_free)

/* Whether the data set's name depends on what exists already: a codec was given, and no database. */
bool data_name_is_open(const DataRun *run);

/* Then takes the name of a new data set, for a dry run that is to contact nothing. */
MUST_CHECK bool data_assume_name(DataRun *run, GError **error);

/* ---- Output */

/* The parameters, for --json. Without a spec they are null. */
json_t *data_spec_json(const DatasetSpec *spec);

/* The parameters, the location and the totals by table, for --json. */
json_t *data_json(const DataRun *run, const DatasetTotals tables[TPCDS_TABLE_COUNT]);

/* Such as "24 files, 19,557,335 rows, 1.2 GB". Free it with g_free. */
char *data_totals_text(const DatasetTotals *totals);

/* For --dry-run: what would be removed. */
void data_print_removals(const GPtrArray *removals);
json_t *data_removals_json(const GPtrArray *removals);

void data_print_table(const DatasetTotals tables[TPCDS_TABLE_COUNT]);
void data_print_ready(const DataRun *run);
double data_seconds(const DataRun *run);
