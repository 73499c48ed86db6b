#include "stack/statement.h"

#include "base/backoff.h"
#include "base/log.h"
#include "endpoint/sql.h"

enum { STATEMENT_SECONDS = 120 };

/* Opens `*target` first if it is NULL. */
static bool try_once(const EndpointRequest *server, OdbcTarget **target, GError **error)
{
    if (!*target)
        *target = endpoint_sql_choose(server, error);
    if (!*target)
        return false;
    /* The usual advice is to look at the stack's status, which the user is doing. */
    g_clear_pointer(&(*target)->advice, g_free);
    g_autoptr(OdbcConnection) connection = odbc_target_open(*target, error);
    if (!connection)
        return false;
    odbc_set_timeout(connection, STATEMENT_SECONDS);
    return odbc_execute(connection, STACK_STATEMENT, error);
}

bool stack_statement_run(const EndpointRequest *server, double patience, GError **error)
{
    g_autoptr(OdbcTarget) target = NULL;
    g_autoptr(GTimer) timer = g_timer_new();
    Backoff backoff = { .first = 1, .longest = 5, .growth = 2 };
    do {
        g_autoptr(GError) cause = NULL;
        if (try_once(server, &target, &cause))
            return true;
        if (!backoff_is_worthwhile(cause) || g_timer_elapsed(timer, NULL) >= patience) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return false;
        }
        log_progress("Waiting for HiveServer2: %.*s", (int)strcspn(cause->message, "\n"), cause->message);
    } while (backoff_sleep(&backoff, error));
    return false;
}
