#include "runner/survey.h"

#include "base/log.h"
#include "base/secret.h"
#include "runner/answers.h"
#include "runner/settings.h"
#include "runner/variables.h"

void survey_clear(Survey *survey)
{
    g_clear_pointer(&survey->use, g_free);
}

bool survey_run_init(const RunPlan *plan, OdbcConnection *connection, GError **error)
{
    g_autoptr(CharGuard) guard = plan->init ? char_guard_new(connection) : NULL;
    for (guint i = 0; plan->init && i < plan->init->statements->len; i++) {
        const Statement *statement = plan->init->statements->pdata[i];
        g_autoptr(GError) cause = NULL;
        if (!char_guard_prepare(guard, statement->text, &cause) || !odbc_execute(connection, statement->text, &cause))
            return fail(error, error_is(cause, ERROR_FAILED) ? ERROR_USAGE : (ErrorCode)cause->code,
                        "statement %d of %s: %s", statement->number, plan->init->file, cause->message);
    }
    return !guard || char_guard_restore(guard, error);
}

bool survey_ask(OdbcConnection *connection, const char *sql, GPtrArray **rows, GError **error)
{
    g_autoptr(GError) cause = NULL;
    *rows = odbc_query_all(connection, sql, &cause);
    if (error_is(cause, ERROR_FAILED) || (error_is(cause, ERROR_TIMEOUT) && !odbc_is_lost(connection)))
        log_debug("%s: %s", sql, cause->message);
    else if (cause)
        return fail(error, (ErrorCode)cause->code, "%s: %s", sql, cause->message);
    return true;
}

static bool stop_result_cache(Survey *survey, OdbcConnection *connection, RunSettings *chosen,
                              RecordedSettings *settings, GError **error)
{
    if (odbc_server(connection)->engine != ENGINE_HIVE || run_settings_has(chosen, RESULT_CACHE_KEY))
        return true;
    g_autoptr(GPtrArray) accepted = NULL;
    if (!survey_ask(connection, "set " RESULT_CACHE_KEY "=false", &accepted, error))
        return false;
    survey->stop_cache = accepted != NULL;
    recorded_settings_set(settings, RESULT_CACHE_KEY, accepted ? "false" : "refused");
    run_settings_add_own(chosen, RESULT_CACHE_KEY, "false");
    return true;
}

/* What is hidden among the run's own settings stays hidden here. */
static void note_server_setting(OdbcConnection *connection, RunHeader *header, const char *assignment)
{
    g_auto(GStrv) parts = g_strsplit(assignment, "=", 2);
    const char *key = g_strstrip(parts[0]);
    g_autofree char *value = odbc_mask_secrets(connection, NULL, g_strstrip(parts[1]));
    bool hidden = recorded_settings_has_value(header->settings, key, SECRET_HIDDEN);
    recorded_settings_set(header->server_settings, key, hidden ? SECRET_HIDDEN : secret_show(key, value));
}

/* The engine's settings on the server. Values that name a place or a session are left out: they differ
 * between any two runs, and may be private. */
static bool read_server_settings(OdbcConnection *connection, RunHeader *header, GError **error)
{
    g_autoptr(GPtrArray) rows = NULL;
    OdbcEngine engine = odbc_server(connection)->engine;
    if (engine != ENGINE_OTHER && !survey_ask(connection, engine == ENGINE_HIVE ? "set -v" : "set", &rows, error))
        return false;
    g_autoptr(GRegex) wanted =
        g_regex_new("^(hive|tez|mr3|spark\\.(sql|executor|memory))\\."
                    "(?![^=]*(\\.id|port|host|\\.string|timestamp|txn\\.valid[^=]*|internal[^=]*)=)[^=]*=[^/]{0,200}$",
                    G_REGEX_DOLLAR_ENDONLY, 0, NULL);
    for (guint i = 0; rows && i < rows->len; i++) {
        /* Hive gives KEY=VALUE in one column, and Spark gives two. */
        const char *first = odbc_cell(rows, i, 0);
        g_autofree char *assignment = first ? g_strjoin("=", first, odbc_cell(rows, i, 1), NULL) : NULL;
        if (assignment && g_utf8_validate(assignment, -1, NULL) && g_regex_match(wanted, assignment, 0, NULL))
            note_server_setting(connection, header, assignment);
    }
    return true;
}

static bool survey_settings(Survey *survey, const RunPlan *plan, OdbcConnection *connection, RunSettings *chosen,
                            RunHeader *header, GError **error)
{
    RecordedSettings *settings = header->settings;
    if (!run_settings_record(chosen, connection, settings, error) || !read_server_settings(connection, header, error))
        return false;
    if (!stop_result_cache(survey, connection, chosen, settings, error) ||
        !survey_char_filters(survey, plan, connection, header, error))
        return false;
    if (survey->remedy)
        run_settings_add_own(chosen, survey->remedy->key, survey->remedy->value);
    return run_settings_check_queries(chosen, error);
}

/* A setting that is refused should stop the run now, and not hours into it. */
static bool survey_variants(Survey *survey, const RunPlan *plan, OdbcConnection *connection, RunHeader *header,
                            GError **error)
{
    for (int i = 0; i < plan_variant_count(plan); i++) {
        g_autoptr(RecordedSettings) settings = recorded_settings_new();
        if (!plan_apply_variant(plan, i, connection, error) ||
            !run_settings_record_variant(plan, i, connection, settings, error))
            return false;
        if ((plan->validate || plan->validate_against) &&
            !answers_detect_null_order(connection, &survey->nulls_low[i], error))
            return false;
        if (plan->sweep)
            g_ptr_array_add(header->variant_settings, g_steal_pointer(&settings));
    }
    return true;
}

static bool warn_of_unknown_keys(const RunPlan *plan, OdbcConnection *connection, GError **error)
{
    for (char **key = plan_sweep_keys(plan); *key; key++) {
        if (!odbc_warn_of_unknown_key(connection, *key, error))
            return false;
    }
    return true;
}

bool survey_take(Survey *survey, const RunPlan *plan, RunHeader *header, GError **error)
{
    g_autoptr(OdbcConnection) connection = odbc_target_open(plan->target, error);
    if (!connection)
        return false;
    odbc_set_timeout(connection, SURVEY_PATIENCE_SECONDS);
    const OdbcServer *server = odbc_server(connection);
    header->server.name = run_header_copy_text(header, server->name);
    header->server.version = run_header_copy_text(header, server->version);
    header->settings = recorded_settings_new();
    header->server_settings = recorded_settings_new();
    g_autoptr(RunSettings) chosen = run_settings_new(plan, server->engine, error);
    if (!chosen || !variables_check(plan, connection, error) || !warn_of_unknown_keys(plan, connection, error))
        return false;
    if (!survey_data(survey, plan, connection, header, error))
        return false;
    if (!survey_settings(survey, plan, connection, chosen, header, error))
        return false;
    return survey_variants(survey, plan, connection, header, error);
}
