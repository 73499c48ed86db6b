/* Writing a run's folder so that a kill at any moment loses at most the statements in flight. */
#pragma once

#include "results/record.h"

typedef struct Results Results;

/* Takes the folder, making it if need be, and locks it against other runs. NULL makes a new one under ./results.
 * A folder that holds a run is refused, unless `resume`. */
MUST_CHECK Results *results_open(const char *folder, bool resume, GError **error);
void results_free(Results *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Results, results_free)

/* A new, empty folder under ./results, named by the prefix and the time. */
MUST_CHECK char *results_make_folder(const char *prefix, GError **error);

/* Saves a new record with this head. When resuming, checks that it describes the same work on the same server as the
 * one saved, and keeps that. A `sandbox` may have moved to another port. */
MUST_CHECK bool results_begin(Results *results, json_t *head, bool sandbox, GError **error);

/* With every execution so far. */
Record *results_record(const Results *results);

/* The status of the same statement, stream and pass from before the run resumed; NULL for none. */
const char *results_earlier_status(const Results *results, const Execution *execution);

/* Where the run's clock stood when it stopped; 0 for a new run. */
double results_elapsed(const Results *results);

/* Records an execution, and its rows unless they are NULL. Safe from any thread. */
MUST_CHECK bool results_add(Results *results, const Execution *execution, const char *rows, GError **error);

MUST_CHECK bool results_save_plan(Results *results, const char *name, const char *plan, GError **error);

/* Moves the executions into run.json. */
MUST_CHECK bool results_end(Results *results, bool finished, GError **error);
