/* A setting for whole sessions is best, since then nothing is sent between the timed statements. Sessions decide for
 * each statement only when the statements need different settings, or when that cannot be known in advance. */
#include "runner/char_policy.h"

#include "base/log.h"
#include "runner/probe.h"

typedef enum { SCOPE_NONE, SCOPE_SESSION, SCOPE_STATEMENT } Scope;

/* Whether the remedy loses rows of tables whose values are padded, as they are when the engine itself wrote them. */
static bool remedy_can_harm(OdbcConnection *connection)
{
    return odbc_engine(connection)->char_fault->harms_padded;
}

/* Whether the workload's tables need the remedy. Only those that mr3ctl generated are known not to be padded. */
static bool dataset_needs_remedy(OdbcConnection *connection, const RunHeaderDataset *dataset)
{
    bool generated = dataset->generated && *dataset->generated;
    if (!generated && remedy_can_harm(connection))
        return false;
    return char_remedy_find(odbc_server(connection), dataset->format ? dataset->format : "") != NULL;
}

static bool only_queries(const GPtrArray *statements)
{
    for (guint i = 0; i < statements->len; i++) {
        if (!char_guard_is_query(((RunStatement *)statements->pdata[i])->text))
            return false;
    }
    return true;
}

/* Asks the server what each statement reads, stopping at one that may change what the later ones read. */
static bool examine_statements(const GPtrArray *statements, OdbcConnection *connection, Scope *scope, GError **error)
{
    g_autoptr(CharGuard) guard = char_guard_new(connection);
    bool seen[CHAR_REMEDY_HARMFUL + 1] = { 0 };
    for (guint i = 0; i < statements->len && !seen[CHAR_REMEDY_UNKNOWN]; i++) {
        const RunStatement *statement = statements->pdata[i];
        log_progress("Finding the tables of %s", statement->query->file);
        CharVerdict verdict;
        g_autoptr(GError) cause = NULL;
        if (!char_guard_examine(guard, statement->text, &verdict, &cause))
            return fail(error, run_probe_error_code(cause), "statement %d of %s: %s", statement->number,
                        statement->query->file, cause->message);
        seen[char_guard_is_query(statement->text) ? verdict : CHAR_REMEDY_UNKNOWN] = true;
    }
    if (seen[CHAR_REMEDY_UNKNOWN] || (seen[CHAR_REMEDY_NEEDED] && seen[CHAR_REMEDY_HARMFUL]))
        *scope = SCOPE_STATEMENT;
    else
        *scope = seen[CHAR_REMEDY_NEEDED] ? SCOPE_SESSION : SCOPE_NONE;
    return true;
}

bool run_char_policy_decide(RunCharPolicy *policy, const RunPlan *plan, OdbcConnection *connection, RunHeader *header,
                            GError **error)
{
    const SqlEngineRemedy *remedy = char_remedy_find(odbc_server(connection), NULL);
    if (!remedy)
        return true;
    bool dataset_needs = dataset_needs_remedy(connection, &header->dataset);
    RecordedSettings *settings = header->settings;
    const char *chosen = recorded_settings_get(settings, remedy->key);
    if (run_plan_sweeps(plan, remedy->key, odbc_engine(connection)))
        chosen = "swept";
    if (chosen && *chosen) {
        if (dataset_needs && g_ascii_strcasecmp(chosen, remedy->value) != 0)
            log_warning("filters on char columns lose rows on this server unless %s is %s; drop your setting of it",
                        remedy->key, remedy->value);
        return true;
    }
    g_autoptr(GPtrArray) statements = run_queries_list_statements(plan->queries);
    if (recorded_settings_has_value(header->server_settings, remedy->key, remedy->value)) {
        policy->per_statement = !only_queries(statements); /* one of them might undo it */
        return true;
    }
    Scope scope = dataset_needs ? SCOPE_SESSION : SCOPE_NONE;
    bool is_certain = plan->built_in_queries || (dataset_needs && !remedy_can_harm(connection));
    if (!is_certain && !examine_statements(statements, connection, &scope, error))
        return false;
    policy->per_statement = scope == SCOPE_STATEMENT;
    if (scope == SCOPE_STATEMENT)
        recorded_settings_set(settings, remedy->key, "per statement");
    if (scope != SCOPE_SESSION)
        return true;
    policy->remedy = remedy;
    recorded_settings_set(settings, remedy->key, remedy->value);
    return char_remedy_apply(remedy, connection, error);
}
