/* What `tpcds gen`, `load` and `verify` share: their flags, the way to the files and the servers, and their output. */
#pragma once

#include "cmd/flags/servers.h"
#include "cmd/flags/storage.h"
#include "cmd/tpcds/dataset_options.h"

typedef struct {
    char *location;
    GPtrArray *tables;
    int64_t threads;
} DataOptions;

extern const OptionGroup data_group;

#define DATA_GROUPS &data_group, SERVERS_GROUPS, STORAGE_GROUPS

void data_check(const Invocation *invocation);

/* One run of a command. Start it with data_begin; the pointers fill in as they are needed. */
typedef struct {
    const Invocation *invocation;
    const DatasetOptions *named;
    const DataOptions *flags;
    DatasetSpec spec; /* without its compression, until that is known */
    TableSet tables;  /* 0 when none were named */
    int threads;
    char *database;
    int64_t start;
    ServerChoice *servers;
    Loader *loader;
    Storage *storage;
} DataRun;

DataRun data_begin(const Invocation *invocation);
void data_end(DataRun *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DataRun, data_end)

/* Opens run->loader, unless it is open. */
MUST_CHECK bool data_connect(DataRun *run, GError **error);

/* The major version: the server's once connected, and until then what the flags or the file say. */
int data_hive_version(const DataRun *run);

/* Whether data_open_storage can do without asking a server for its warehouse. */
bool data_knows_location(const DataRun *run);

/* The location in that case, and otherwise NULL. Free it with g_free. */
char *data_configured_location(const DataRun *run);

/* Adds to the error where the location came from, unless --location gave it. */
void data_explain_location(const DataRun *run, GError **error);

/* Opens run->storage: --location, or else <warehouse>/<database>.db. */
MUST_CHECK bool data_open_storage(DataRun *run, GError **error);

/* Connects, and has the loader inspect the database for these tables. */
MUST_CHECK bool data_inspect(DataRun *run, const Dataset *dataset, TableSet tables, bool force, GError **error);

/* The parameters, the location and the totals by table, for --json. */
json_t *data_json(const DataRun *run, const DatasetTotals tables[TPCDS_TABLE_COUNT]);

/* Such as "24 files, 19,557,335 rows, 1.2 GB". Free it with g_free. */
char *data_totals_text(const DatasetTotals *totals);

/* For --dry-run: prints them, or adds them to the JSON result if that is not NULL. */
void data_print_removals(const GPtrArray *removals, json_t *result);

void data_print_table(const DatasetTotals tables[TPCDS_TABLE_COUNT]);
void data_print_ready(const DataRun *run);
double data_seconds(const DataRun *run);
