/* The variants of a run: one for each combination of the values that --sweep lists. */
#pragma once

#include "runner/workload.h"

typedef struct {
    char *name;   /* the value; with several keys, such as "a=1 b=2" */
    GStrv values; /* one for each key */
} RunVariant;

typedef struct {
    GStrv keys;
    GPtrArray *variants; /* of RunVariant *; the last key changes fastest */
} RunSweep;

/* Reads one or more texts of the form KEY=A,B,... Blanks around a value are dropped, and a backslash escapes a comma or
 * a blank. Every fault is ERROR_USAGE. */
MUST_CHECK RunSweep *run_sweep_parse(const GPtrArray *texts, const Workload *workload, GError **error);
void run_sweep_free(RunSweep *sweep);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunSweep, run_sweep_free)

/* Whether the server reads this setting only as it, or one of its workers, starts. Such a key cannot be swept. */
bool run_sweep_is_startup_key(const char *key);
