/* The record of a run: what run.json holds, which docs/running.md describes. */
#pragma once

#include "base/error.h"
#include "results/execution.h"
#include "results/member.h"

enum { RECORD_VERSION = 1, RECORD_MAX_EXECUTIONS = 500000, RECORD_MAX_SWEEP_VALUES = 32 };

#define RECORD_KIND "mr3ctl-run"
#define RECORD_FILE "run.json"
#define RECORD_JOURNAL "journal.jsonl" /* the executions, one a line, while a run is under way */
#define RECORD_TIMES "run-times.csv"

typedef struct {
    char *folder;       /* or the file that it was imported from */
    json_t *head;       /* everything but the executions */
    GArray *executions; /* of Execution, in the order in which they ended */
    GStringChunk *strings;
} Record;

/* With no executions. It takes over `head`. */
Record *record_new(const char *folder, json_t *head);
void record_unref(Record *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Record, record_unref)

/* It lasts until one is added. */
static inline Execution *record_execution(const Record *record, size_t index)
{
    return &g_array_index(record->executions, Execution, index);
}

/* Adds a copy, and returns it. */
Execution *record_add(Record *record, const Execution *execution);

/* Reads a folder that a run wrote, finished or not. Every fault is ERROR_USAGE. */
MUST_CHECK Record *record_load(const char *folder, GError **error);

/* The text of run.json. */
GString *record_render(const Record *record);

/* Adds a record for each variant of a sweep to an array of Record *; for any other run, just its own. */
void record_split(Record *record, GPtrArray *records);

/* Where the rows of an execution are kept. */
char *record_rows_path(const Record *record, const Execution *execution);

/* Those rows; NULL when they were not kept, or no longer have their digest. */
char *record_read_rows(const Record *record, const Execution *execution);
