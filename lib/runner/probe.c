#include "runner/probe.h"

#include "base/log.h"

bool run_probe_allow_refusal(OdbcConnection *connection, const char *sql, const GError *cause, GError **error)
{
    if (error_is(cause, ERROR_FAILED) || (error_is(cause, ERROR_TIMEOUT) && !odbc_is_lost(connection)))
        log_debug("%s: %s", sql, cause->message);
    else if (cause)
        return fail(error, (ErrorCode)cause->code, "%s: %s", sql, cause->message);
    return true;
}

bool run_probe_query(OdbcConnection *connection, const char *sql, GPtrArray **rows, GError **error)
{
    g_autoptr(GError) cause = NULL;
    *rows = odbc_query_all(connection, sql, &cause);
    return run_probe_allow_refusal(connection, sql, cause, error);
}

bool run_probe_current_database(OdbcConnection *connection, char **database, GError **error)
{
    g_autoptr(GPtrArray) rows = NULL;
    const char *sql = odbc_engine(connection)->current_database_statement ?: "select current_database()";
    if (!run_probe_query(connection, sql, &rows, error))
        return false;
    const char *current = rows ? odbc_cell(rows, 0, 0) : NULL;
    *database = g_strcmp0(current, "default") == 0 ? NULL : g_strdup(current);
    return true;
}

ErrorCode run_probe_error_code(const GError *cause)
{
    return error_is(cause, ERROR_FAILED) ? ERROR_USAGE : (ErrorCode)cause->code;
}
