/* The settings and variables that a run records, and the check that they hold for every statement. */
#pragma once

#include "runner/plan.h"

typedef struct RunSettings RunSettings;

/* Collects those of the URL, the flags and --init. It is ERROR_USAGE for --init to undo one of the others. */
MUST_CHECK RunSettings *run_settings_new(const RunPlan *plan, const SqlEngine *engine, GError **error);
void run_settings_free(RunSettings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunSettings, run_settings_free)

/* Whether the user gives that key a value, or sweeps it. */
bool run_settings_has(const RunSettings *settings, const char *key);

/* Adds one that the run itself applies to each session. */
void run_settings_add_own(RunSettings *settings, const char *key, const char *value);

/* Adds the server's value of each to `recorded`, without secrets. The session must have had them all. */
MUST_CHECK bool run_settings_record(const RunSettings *settings, OdbcConnection *connection, RecordedSettings *recorded,
                                    GError **error);

/* The same for the swept keys, in a session that has had the variant's values. */
MUST_CHECK bool run_settings_record_variant(const RunPlan *plan, int variant, OdbcConnection *connection,
                                            RecordedSettings *recorded, GError **error);

/* It is ERROR_USAGE for a query file to change any of them. */
MUST_CHECK bool run_settings_check_queries(const RunSettings *settings, GError **error);
