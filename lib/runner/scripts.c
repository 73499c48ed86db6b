/* The scripts of --setup and --cleanup. Each runs in a session of its own, with no time limit. */
#include "base/for_each.h"
#include "base/interrupt.h"
#include "base/log.h"
#include "runner/internal.h"

static bool send_statement(RunSession *session, const RunStatement *statement, GError **error)
{
    if (!run_session_open(session, error))
        return false;
    odbc_set_timeout(session->connection, 0);
    RunExecution execution = run_execution_blank();
    g_auto(RunCapture) capture = { 0 };
    if (!run_session_execute(session, statement, 0, &execution, &capture, error))
        return false;
    if (run_execution_succeeded(&execution))
        return true;
    return fail(error, ERROR_FAILED, "statement %d of %s: %s", statement->number, statement->query->file,
                execution.error);
}

/* With `is_lenient`, it goes on after a statement that fails, unless that one prepares the session for the rest. */
static bool run_script(Run *run, int variant, const RunQuery *script, bool is_lenient, GError **error)
{
    g_auto(RunSession) session = { 0 };
    run_session_init(&session, run->plan, &run->preflight, variant);
    log_progress("Running %s", script->file);
    FOR_EACH (const RunStatement, statement, script->statements) {
        g_autoptr(GError) cause = NULL;
        if (send_statement(&session, statement, &cause))
            continue;
        if (!is_lenient || !statement->name || !error_is(cause, ERROR_FAILED)) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return false;
        }
        log_debug("%s", cause->message);
    }
    return true;
}

bool run_set_up(Run *run, int variant, GError **error)
{
    const RunPlan *plan = run->plan;
    if (run->may_be_set_up && plan->cleanup)
        run_script(run, variant, plan->cleanup, true, NULL);
    run->may_be_set_up = false;
    if (!plan->setup || run_script(run, variant, plan->setup, false, error))
        return true;
    /* What stopped it may be a table of the user's, which the clean-up would then drop. */
    if (plan->cleanup)
        log_warning("%s was not run, since the set-up did not finish", plan->cleanup->file);
    return false;
}

bool run_clean_up(Run *run, int variant, GError *failure, GError **error)
{
    const RunQuery *script = run->plan->cleanup;
    if (!failure)
        return !script || run_script(run, variant, script, false, error);
    if (script && !error_is(failure, ERROR_CONNECT)) {
        if (interrupt_requested()) {
            failure->code = ERROR_INTERRUPTED;
            log_info("Running %s; press Ctrl-C again to stop it", script->file);
            interrupt_reset();
        }
        g_autoptr(GError) cause = NULL;
        if (!run_script(run, variant, script, false, &cause))
            log_warning("%s", cause->message);
    }
    g_propagate_error(error, failure);
    return false;
}
