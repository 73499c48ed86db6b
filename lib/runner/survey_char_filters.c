/* Decides how a run's sessions keep filters on char columns from losing rows. A setting for whole sessions is best,
 * since then nothing is sent between the timed statements. */
#include "base/log.h"
#include "runner/survey.h"

typedef enum { SCOPE_NONE, SCOPE_SESSION, SCOPE_STATEMENT } Scope;

/* Whether the TPC-DS tables of the run's database need the remedy. Spark's would harm tables that Spark wrote. */
static bool dataset_needs_remedy(const OdbcServer *server, const RunHeaderDataset *dataset)
{
    bool may_be_padded = server->engine == ENGINE_SPARK && !(dataset->generated && *dataset->generated);
    return !may_be_padded && char_remedy_find(server, dataset->format ? dataset->format : "");
}

static bool only_queries(const GPtrArray *statements)
{
    for (guint i = 0; i < statements->len; i++) {
        if (!char_guard_is_query(((Statement *)statements->pdata[i])->text))
            return false;
    }
    return true;
}

/* Asks the server what each statement reads, up to one that may change the answers for those after it. */
static bool examine_statements(const GPtrArray *statements, OdbcConnection *connection, Scope *scope, GError **error)
{
    g_autoptr(CharGuard) guard = char_guard_new(connection);
    bool seen[CHAR_REMEDY_HARMFUL + 1] = { 0 };
    for (guint i = 0; i < statements->len && !seen[CHAR_REMEDY_UNKNOWN]; i++) {
        const Statement *statement = statements->pdata[i];
        log_progress("Finding the tables of %s", statement->query->file);
        CharVerdict verdict;
        g_autoptr(GError) cause = NULL;
        if (!char_guard_examine(guard, statement->text, &verdict, &cause))
            return fail(error, error_is(cause, ERROR_FAILED) ? ERROR_USAGE : (ErrorCode)cause->code,
                        "statement %d of %s: %s", statement->number, statement->query->file, cause->message);
        seen[char_guard_is_query(statement->text) ? verdict : CHAR_REMEDY_UNKNOWN] = true;
    }
    if (seen[CHAR_REMEDY_UNKNOWN] || (seen[CHAR_REMEDY_NEEDED] && seen[CHAR_REMEDY_HARMFUL]))
        *scope = SCOPE_STATEMENT;
    else
        *scope = seen[CHAR_REMEDY_NEEDED] ? SCOPE_SESSION : SCOPE_NONE;
    return true;
}

static bool apply_to_sessions(Survey *survey, const CharRemedy *remedy, OdbcConnection *connection,
                              RecordedSettings *settings, GError **error)
{
    survey->remedy = remedy;
    recorded_settings_set(settings, remedy->key, remedy->value);
    return char_remedy_apply(remedy, connection, error);
}

bool survey_char_filters(Survey *survey, const RunPlan *plan, OdbcConnection *connection, RunHeader *header,
                         GError **error)
{
    const OdbcServer *server = odbc_server(connection);
    const CharRemedy *remedy = char_remedy_find(server, NULL);
    if (!remedy)
        return true;
    bool dataset_needs = dataset_needs_remedy(server, &header->dataset);
    RecordedSettings *settings = header->settings;
    const char *chosen =
        plan_sweeps(plan, remedy->key, server->engine) ? "swept" : recorded_settings_get(settings, remedy->key);
    if (chosen && *chosen) {
        if (dataset_needs && g_ascii_strcasecmp(chosen, remedy->value) != 0)
            log_warning("filters on char columns lose rows on this server unless %s is %s; drop your setting of it",
                        remedy->key, remedy->value);
        return true;
    }
    g_autoptr(GPtrArray) statements = queries_statements(plan->queries);
    if (recorded_settings_has_value(header->server_settings, remedy->key, remedy->value)) {
        survey->guard_statements = !only_queries(statements); /* one of them might undo it */
        return true;
    }
    Scope scope = dataset_needs ? SCOPE_SESSION : SCOPE_NONE;
    bool is_certain = plan->built_in_queries || (dataset_needs && server->engine == ENGINE_HIVE);
    if (!is_certain && !examine_statements(statements, connection, &scope, error))
        return false;
    survey->guard_statements = scope == SCOPE_STATEMENT;
    if (scope == SCOPE_STATEMENT)
        recorded_settings_set(settings, remedy->key, "per statement");
    return scope != SCOPE_SESSION || apply_to_sessions(survey, remedy, connection, settings, error);
}
