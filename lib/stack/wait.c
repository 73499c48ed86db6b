#include "stack/wait.h"

#include "base/interrupt.h"
#include "base/log.h"
#include "stack/live.h"
#include "stack/statement.h"
#include "stack/status.h"

enum { POLL_SECONDS = 2, STATEMENT_PATIENCE_SECONDS = 60 };

/* The cause for which a controller could not make a Pod may have been mended just before the wait began. */
enum { RETRY_PATIENCE_SECONDS = 60 };

/* Describes the parts that have failed, or if none has, all that are not ready. */
static char *describe_unready(const StackStatus *status)
{
    bool any_failed = stack_status_has_state(status, STACK_PART_FAILED);
    GString *text = g_string_new(NULL);
    const char *component = NULL;
    for (guint i = 0; i < status->parts->len; i++) {
        const StackPart *part = status->parts->pdata[i];
        if (any_failed ? part->state != STACK_PART_FAILED : part->state == STACK_PART_READY)
            continue;
        g_string_append_printf(text, "%s %s %s: %s\n", part->name, any_failed ? "has" : "is",
                               stack_part_state_name(part->state), part->detail);
        stack_part_append_log(part, text);
        if (part->log && !component)
            component = part->component;
    }
    if (component)
        g_string_append_printf(text, "For the whole log: mr3ctl stack logs %s\n", component);
    if (component && any_failed)
        g_string_append_printf(
            text, "After mending a cause outside the configuration: mr3ctl stack restart %s --wait\n", component);
    return g_strchomp(g_string_free(text, false));
}

static bool prove_ready(json_t *live, const EndpointRequest *server, double patience, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (!server || stack_status_run_statement(live, server, patience, &cause))
        return true;
    return interrupt_check(error) &&
           fail(error, (ErrorCode)cause->code,
                "the Pods are ready, but " STACK_STATEMENT " did not run: %s\n"
                "See mr3ctl stack logs hiveserver2. With --no-statement, only the Pods count.",
                cause->message);
}

bool stack_wait_until_ready(const Kubectl *kubectl, const Stack *stack, const EndpointRequest *server, double timeout,
                            GError **error)
{
    g_autoptr(GTimer) timer = g_timer_new();
    do {
        g_autoptr(json_t) live = stack_live_fetch(kubectl, error);
        if (!live)
            return false;
        StackInspection how = { .is_early = g_timer_elapsed(timer, NULL) < RETRY_PATIENCE_SECONDS };
        g_autoptr(StackStatus) status = stack_status_inspect(kubectl, stack, live, how);
        double left = timeout - g_timer_elapsed(timer, NULL);
        if (status->ready)
            return prove_ready(live, server, MIN(left, STATEMENT_PATIENCE_SECONDS), error);
        bool has_failed = stack_status_has_state(status, STACK_PART_FAILED);
        if (has_failed || left < 0) {
            how.quotes_logs = true;
            g_autoptr(StackStatus) with_logs = stack_status_inspect(kubectl, stack, live, how);
            g_autofree char *causes = describe_unready(with_logs);
            if (!interrupt_check(error))
                return false;
            if (has_failed)
                return fail(error, ERROR_FAILED, "the stack is applied, but cannot start:\n%s", causes);
            return fail(error, ERROR_FAILED, "the stack is applied, but not ready after %g s:\n%s", timeout, causes);
        }
        g_autofree char *unready = describe_unready(status);
        log_progress("Waiting: %.*s", (int)strcspn(unready, "\n"), unready);
    } while (interrupt_sleep(POLL_SECONDS, error));
    return false;
}
