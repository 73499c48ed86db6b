#include "runner/session.h"

#include "base/backoff.h"
#include "base/clock.h"
#include "base/for_each.h"
#include "base/interrupt.h"
#include "base/log.h"

void run_session_init(RunSession *session, const RunPlan *plan, const RunPreflight *preflight, int variant)
{
    *session = (RunSession){ .plan = plan, .preflight = preflight, .variant = variant, .prepared = g_ptr_array_new() };
}

void run_session_clear(RunSession *session)
{
    char_guard_free(session->char_guard);
    odbc_close(session->connection);
    g_ptr_array_unref(session->prepared);
    g_free(session->error);
    g_free(session->query_id);
    g_free(session->stages);
}

void run_session_end(RunSession *session)
{
    g_clear_pointer(&session->connection, odbc_close);
    g_ptr_array_set_size(session->prepared, 0);
}

void run_session_remember(RunSession *session, const RunStatement *statement)
{
    g_ptr_array_remove(session->prepared, (void *)statement);
    g_ptr_array_add(session->prepared, (void *)statement);
}

/* Puts a new connection in the state that the preflight recorded, and then in the one that query files have left. */
static bool prepare(const RunSession *session, OdbcConnection *connection, GError **error)
{
    const RunPlan *plan = session->plan;
    const RunPreflight *preflight = session->preflight;
    odbc_set_timeout(connection, plan->timeout > 0 ? MAX(plan->timeout, RUN_SETUP_TIMEOUT_SECONDS) : 0);
    if (preflight->use && !odbc_execute(connection, preflight->use, error))
        return false;
    FOR_EACH (const SqlEngineFairSetting, setting, preflight->fair_settings) {
        if (!odbc_apply_setting(connection, setting->key, setting->value, error))
            return false;
    }
    FOR_EACH (const char, key, preflight->summary_keys) {
        if (!odbc_apply_setting(connection, key, "true", error))
            return false;
    }
    if (!run_plan_apply_init(plan, connection, error))
        return false;
    if (preflight->char_policy.remedy && !char_remedy_apply(preflight->char_policy.remedy, connection, error))
        return false;
    if (!run_plan_apply_variant(plan, session->variant, connection, error))
        return false;
    for (guint i = 0; i < session->prepared->len; i++) {
        if (!odbc_execute(connection, ((RunStatement *)session->prepared->pdata[i])->text, error))
            return false;
    }
    odbc_set_timeout(connection, plan->timeout);
    odbc_collect_facts(connection);
    return true;
}

static bool connect_once(RunSession *session, GError **error)
{
    int64_t start = g_get_monotonic_time();
    g_autoptr(OdbcConnection) connection = odbc_target_open(session->plan->target, error);
    if (!connection || !prepare(session, connection, error))
        return false;
    char_guard_free(session->char_guard);
    session->char_guard = session->preflight->char_policy.per_statement ? char_guard_new(connection) : NULL;
    session->connection = g_steal_pointer(&connection);
    session->connect_seconds = clock_seconds_since(start);
    return true;
}

bool run_session_open(RunSession *session, GError **error)
{
    int64_t start = g_get_monotonic_time();
    Backoff backoff = { .first = 0.1, .longest = 3.2, .growth = 2 };
    while (!session->connection) {
        g_autoptr(GError) cause = NULL;
        if (connect_once(session, &cause))
            break;
        bool unreachable = backoff_is_worthwhile(cause);
        double left = session->plan->reconnect - clock_seconds_since(start);
        if (!unreachable || left <= 0)
            return fail(error, unreachable ? ERROR_CONNECT : (ErrorCode)cause->code, "%s", cause->message);
        if (backoff.pauses == 0)
            log_warning("the server is away; trying again for %.0f s", left);
        double pause = backoff_next(&backoff);
        if (!interrupt_sleep(MIN(left, pause), error))
            return false;
    }
    return true;
}

static const char *replace_text(char **place, const char *text)
{
    g_free(*place);
    return *place = g_strdup(text);
}

static void record_driver_facts(RunSession *session, const DriverFacts *facts, RunExecution *execution)
{
    execution->compile = CLAMP(facts->compile_seconds, 0, execution->execute);
    execution->execute -= execution->compile;
    if (*facts->query_id)
        execution->query_id = replace_text(&session->query_id, facts->query_id);
    if (facts->progress.tasks >= 0) {
        execution->tasks = facts->progress.tasks;
        execution->retries = MAX(facts->progress.failed, 0) + MAX(facts->progress.killed, 0);
    }
}

static bool time_statement(RunSession *session, const char *sql, int profile_attribute, RunExecution *execution,
                           RunCapture *capture, GError **error)
{
    if (session->char_guard && !char_guard_prepare(session->char_guard, sql, error))
        return false;
    odbc_collect_profiles(session->connection, profile_attribute);
    int64_t start = g_get_monotonic_time();
    OdbcResult *result = odbc_query(session->connection, sql, error);
    execution->execute = clock_seconds_since(start);
    bool done = result && run_capture_rows(capture, result, error);
    execution->seconds = clock_seconds_since(start);
    odbc_result_free(result);
    odbc_collect_profiles(session->connection, 0);

    execution->fetch = execution->seconds - execution->execute;
    execution->rows = done ? capture->count : 0;
    const DriverFacts *facts = odbc_last_facts(session->connection);
    if (facts)
        record_driver_facts(session, facts, execution);
    const DriverProfile *profile = odbc_last_profile(session->connection);
    if (profile) {
        memcpy(execution->counters, profile->counters, sizeof execution->counters);
        replace_text(&session->stages, profile->stages);
    }
    return done;
}

/* A server that is still compiling a cancelled statement would add that time to the next one's. */
static bool responds(const RunSession *session)
{
    odbc_set_timeout(session->connection, 1);
    bool responded = odbc_execute(session->connection, "select 1", NULL);
    odbc_set_timeout(session->connection, session->plan->timeout);
    return responded;
}

static bool is_shutting_down(const RunSession *session, const GError *failure)
{
    const char *refusal = odbc_engine(session->connection)->shutdown_refusal;
    return refusal && strstr(failure->message, refusal);
}

void run_session_check(RunSession *session, const GError *failure)
{
    if (!failure)
        return;
    bool lost =
        error_is(failure, ERROR_LOST) || odbc_is_lost(session->connection) || is_shutting_down(session, failure);
    if (lost || (error_is(failure, ERROR_TIMEOUT) && !responds(session)))
        g_clear_pointer(&session->connection, odbc_close);
}

bool run_session_execute(RunSession *session, const RunStatement *statement, int profile_attribute,
                         RunExecution *execution, RunCapture *capture, GError **error)
{
    execution->connect = session->connect_seconds;
    session->connect_seconds = 0;
    session->was_turned_away = false;
    replace_text(&session->stages, NULL);
    g_autoptr(GError) cause = NULL;
    if (time_statement(session, statement->text, profile_attribute, execution, capture, &cause)) {
        execution->status = RUN_STATUS_SUCCEEDED;
        execution->digest = capture->digest;
        execution->empty = capture->empty;
        if (!statement->name)
            run_session_remember(session, statement);
        /* The connection may have broken while the counters came, which is no fault of the next statement. */
        if (odbc_is_lost(session->connection))
            g_clear_pointer(&session->connection, odbc_close);
        return true;
    }
    if (error_is(cause, ERROR_INTERRUPTED)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    execution->status = error_is(cause, ERROR_TIMEOUT) ? RUN_STATUS_TIMED_OUT : RUN_STATUS_FAILED;
    execution->error = replace_text(&session->error, cause->message);
    session->was_turned_away = is_shutting_down(session, cause);
    run_session_check(session, cause);
    return true;
}
