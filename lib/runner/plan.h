/* What a run is asked to do. Everything in it is borrowed. */
#pragma once

#include "odbc/client/target.h"
#include "results/record.h"
#include "runner/queries.h"
#include "runner/sweep.h"
#include "tpcds/dataset/naming.h"

/* Which data to query: the database named, or else the only one on the server that has what is given. */
typedef struct {
    const char *database; /* NULL when not given */
    double scale;         /* 0 when not given */
    int format;           /* a DatasetFormat; -1 when not given */
    bool flat;
    bool scale_is_default; /* a flag names the database and none the scale, so the data may have another */
} DataChoice;

typedef struct {
    const OdbcTarget *target;
    DataChoice data;
    const GPtrArray *queries; /* of Query * */
    bool built_in_queries;
    const Query *init;  /* runs first in each session; NULL for none */
    const char *before; /* a shell command to run ahead of each pass; NULL for none */

    int runs, repeats, warmups;
    bool session;  /* one session for a whole run, and not one for each file */
    int streams;   /* 0 for a sequential run */
    bool baseline; /* the streams are preceded by a sequential pass */
    QueryOrder order;
    const Sweep *sweep; /* NULL for none */

    double timeout;   /* for each statement; 0 for none */
    double reconnect; /* how long to keep trying after a connection is lost */
    bool explain;
    bool validate;
    const char *validate_against; /* another run's folder; NULL for none */

    const char *out; /* NULL for a new folder */
    bool resume;
    const char *label;   /* NULL for none */
    const char *command; /* without secrets */
} RunPlan;

/* The variants of the sweep, or 1 without one. */
int plan_variant_count(const RunPlan *plan);

/* Without a sweep there are no keys, and the one variant has no values and a NULL name. */
char **plan_sweep_keys(const RunPlan *plan);
const SweepVariant *plan_variant(const RunPlan *plan, int variant);

/* Whether a key is swept, under any of its names on that engine. */
bool plan_sweeps(const RunPlan *plan, const char *key, OdbcEngine engine);

/* Gives a session the values of a variant. */
MUST_CHECK bool plan_apply_variant(const RunPlan *plan, int variant, OdbcConnection *connection, GError **error);

/* The header of a new record, without what the server has to tell. */
RunHeader *plan_describe(const RunPlan *plan);

/* Whether the server reads this setting only as it, or one of its workers, starts. */
bool plan_is_startup_key(const char *key);
