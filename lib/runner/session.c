#include "runner/session.h"

#include "base/backoff.h"
#include "base/clock.h"
#include "base/interrupt.h"
#include "base/log.h"

void session_init(Session *session, const RunPlan *plan, const Survey *survey, int variant)
{
    *session = (Session){ .plan = plan, .survey = survey, .variant = variant, .prepared = g_ptr_array_new() };
}

void session_clear(Session *session)
{
    char_guard_free(session->char_guard);
    odbc_close(session->connection);
    g_ptr_array_unref(session->prepared);
    g_free(session->error);
    g_free(session->query_id);
}

void session_end(Session *session)
{
    g_clear_pointer(&session->connection, odbc_close);
    g_ptr_array_set_size(session->prepared, 0);
}

void session_remember(Session *session, const Statement *statement)
{
    g_ptr_array_remove(session->prepared, (void *)statement);
    g_ptr_array_add(session->prepared, (void *)statement);
}

static bool prepare(const Session *session, OdbcConnection *connection, GError **error)
{
    const RunPlan *plan = session->plan;
    const Survey *survey = session->survey;
    odbc_set_timeout(connection, plan->timeout > 0 ? MAX(plan->timeout, SURVEY_PATIENCE_SECONDS) : 0);
    if ((survey->use && !odbc_execute(connection, survey->use, error)) ||
        (survey->stop_cache && !odbc_apply_setting(connection, RESULT_CACHE_KEY, "false", error)) ||
        !survey_run_init(plan, connection, error))
        return false;
    if (survey->remedy && !char_remedy_apply(survey->remedy, connection, error))
        return false;
    if (!plan_apply_variant(plan, session->variant, connection, error))
        return false;
    for (guint i = 0; i < session->prepared->len; i++) {
        if (!odbc_execute(connection, ((Statement *)session->prepared->pdata[i])->text, error))
            return false;
    }
    odbc_set_timeout(connection, plan->timeout);
    odbc_collect_facts(connection);
    return true;
}

static bool connect_once(Session *session, GError **error)
{
    int64_t start = g_get_monotonic_time();
    g_autoptr(OdbcConnection) connection = odbc_target_open(session->plan->target, error);
    if (!connection || !prepare(session, connection, error))
        return false;
    char_guard_free(session->char_guard);
    session->char_guard = session->survey->guard_statements ? char_guard_new(connection) : NULL;
    session->connection = g_steal_pointer(&connection);
    session->connect_seconds = seconds_since(start);
    return true;
}

bool session_open(Session *session, GError **error)
{
    int64_t start = g_get_monotonic_time();
    Backoff backoff = { .first = 0.1, .longest = 3.2, .growth = 2 };
    while (!session->connection) {
        g_autoptr(GError) cause = NULL;
        if (connect_once(session, &cause))
            break;
        bool away = backoff_is_worthwhile(cause);
        double left = session->plan->reconnect - seconds_since(start);
        if (!away || left <= 0)
            return fail(error, away ? ERROR_CONNECT : (ErrorCode)cause->code, "%s", cause->message);
        if (backoff.pauses == 0)
            log_warning("the server is away; trying again for %.0f s", left);
        double pause = backoff_next(&backoff);
        if (!interrupt_sleep(MIN(left, pause), error))
            return false;
    }
    return true;
}

static const char *keep(char **place, const char *text)
{
    g_free(*place);
    return *place = g_strdup(text);
}

static void note_facts(Session *session, const DriverFacts *facts, RunExecution *execution)
{
    execution->compile = CLAMP(facts->compile_seconds, 0, execution->execute);
    execution->execute -= execution->compile;
    if (*facts->query_id)
        execution->query_id = keep(&session->query_id, facts->query_id);
    if (facts->progress.tasks >= 0) {
        execution->tasks = facts->progress.tasks;
        execution->retries = MAX(facts->progress.failed, 0) + MAX(facts->progress.killed, 0);
    }
}

static bool time_statement(Session *session, const char *sql, RunExecution *execution, Capture *capture, GError **error)
{
    if (session->char_guard && !char_guard_prepare(session->char_guard, sql, error))
        return false;
    int64_t start = g_get_monotonic_time();
    OdbcResult *result = odbc_query(session->connection, sql, error);
    execution->execute = seconds_since(start);
    bool done = result && capture_rows(capture, result, error);
    execution->seconds = seconds_since(start);
    odbc_result_free(result);

    execution->fetch = execution->seconds - execution->execute;
    execution->rows = done ? capture->count : 0;
    const DriverFacts *facts = odbc_last_facts(session->connection);
    if (facts)
        note_facts(session, facts, execution);
    return done;
}

/* A server that is still compiling a cancelled statement would add that time to the next one's. */
static bool responds(const Session *session)
{
    odbc_set_timeout(session->connection, 1);
    bool responded = odbc_execute(session->connection, "select 1", NULL);
    odbc_set_timeout(session->connection, session->plan->timeout);
    return responded;
}

void session_check(Session *session, const GError *failure)
{
    if (failure && (error_is(failure, ERROR_LOST) || odbc_is_lost(session->connection) ||
                    (error_is(failure, ERROR_TIMEOUT) && !responds(session))))
        g_clear_pointer(&session->connection, odbc_close);
}

bool session_run(Session *session, const Statement *statement, RunExecution *execution, Capture *capture,
                 GError **error)
{
    execution->connect = session->connect_seconds;
    session->connect_seconds = 0;
    g_autoptr(GError) cause = NULL;
    if (time_statement(session, statement->text, execution, capture, &cause)) {
        execution->status = RUN_STATUS_SUCCEEDED;
        execution->digest = capture->digest;
        execution->empty = capture->vacant;
        if (!statement->name)
            session_remember(session, statement);
        return true;
    }
    if (error_is(cause, ERROR_INTERRUPTED)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    execution->status = error_is(cause, ERROR_TIMEOUT) ? RUN_STATUS_TIMED_OUT : RUN_STATUS_FAILED;
    execution->error = keep(&session->error, cause->message);
    session_check(session, cause);
    return true;
}
