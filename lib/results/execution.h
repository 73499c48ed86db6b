/* One execution of one statement, and its forms in run.json and run-times.csv. */
#pragma once

#include <stdint.h>

#include "results/scan.h"

/* Sums and ratios of such times stay finite. */
enum { EXECUTION_MAX_SECONDS = 1000000000 };

/* Ends in NULL. */
extern const char *const execution_statuses[];

/* Texts are borrowed. What is unknown is NULL or negative; `file`, `status` and `seconds` are always known. */
typedef struct {
    const char *file;
    const char *name; /* as in Statement */
    int64_t statement, run, repeat, stream;
    const char *variant;
    bool baseline; /* it is in the sequential pass that a concurrent run is measured against */

    const char *status; /* one of execution_statuses */
    const char *error, *query_id;
    double start, seconds; /* `start` is on the run's clock */
    double connect, compile, execute, fetch;
    int64_t tasks, retries;

    int64_t rows;
    const char *digest;
    bool empty;
    const char *validation; /* right or wrong */
    const char *difference;
    bool nulls_low; /* known when `validation` is */
} Execution;

/* One of which nothing is known. */
Execution execution_blank(void);

bool execution_succeeded(const Execution *execution);

/* The status, or "wrong" for a success whose answer is. */
const char *execution_outcome(const Execution *execution);

/* Whether it failed, or gave a wrong answer. */
bool execution_is_faulty(const Execution *execution);

/* Points its texts at copies in `strings`, which are valid UTF-8. */
void execution_keep_texts(Execution *execution, GStringChunk *strings);

/* Takes an object, and puts its texts in `strings`. False unless it describes an execution. */
bool execution_read(Execution *execution, Scan *scan, GStringChunk *strings);

/* These need valid UTF-8. The object takes one line, and has no line end. */
void execution_append_json(GString *json, const Execution *execution);
void execution_append_csv(GString *csv, const Execution *execution);
void execution_append_headings(GString *csv);
