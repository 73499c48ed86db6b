/* What a run finds out about the server and its data before it times anything. */
#pragma once

#include "catalog/char_filters.h"
#include "runner/plan.h"

typedef struct {
    char *use;                /* the statement that selects the database; NULL to stay in the connection's own */
    bool stop_cache;          /* the server has a result cache that sessions can turn off */
    const CharRemedy *remedy; /* what sessions must set so that filters lose no rows; NULL for nothing */
    bool guard_statements;    /* sessions must decide that for each statement, with a CharGuard */
    bool nulls_low[RUN_MAX_VARIANTS]; /* for each variant; known only when answers are checked */
} Survey;

/* How long a statement that only prepares a session may take. */
enum { SURVEY_PATIENCE_SECONDS = 300 };

/* Adds "server", "dataset", "settings", "server_settings" and a sweep's "variant_settings" to a record's head. It is
 * ERROR_USAGE when those would not be true of every statement. */
MUST_CHECK bool survey_take(Survey *survey, const RunPlan *plan, RunHeader *header, GError **error);
void survey_clear(Survey *survey);

/* Runs the statements of --init. A refusal is ERROR_USAGE. */
MUST_CHECK bool survey_run_init(const RunPlan *plan, OdbcConnection *connection, GError **error);

/* ---- For the survey's own files */

/* A question that not every server answers. *rows is left NULL when this one refuses it. */
MUST_CHECK bool survey_ask(OdbcConnection *connection, const char *sql, GPtrArray **rows, GError **error);

/* Selects the database and runs --init. *database is left NULL for Hive's default. */
MUST_CHECK bool survey_enter_database(Survey *survey, const RunPlan *plan, OdbcConnection *connection,
                                      bool reads_tables, char **database, GError **error);

/* Does that, inspects the tables, and adds "dataset" to the head. */
MUST_CHECK bool survey_data(Survey *survey, const RunPlan *plan, OdbcConnection *connection, RunHeader *header,
                            GError **error);

/* Decides what sessions do about filters on char columns, and adds that to the head's "settings". */
MUST_CHECK bool survey_char_filters(Survey *survey, const RunPlan *plan, OdbcConnection *connection, RunHeader *header,
                                    GError **error);
