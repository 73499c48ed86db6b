#include "shell/shell.h"

#include <unistd.h>

#include "base/log.h"
#include "odbc/client/settings.h"

enum { PROGRESS_ROWS = 16384 };

static void show_progress(const DriverProgress *progress, void *timer)
{
    double seconds = g_timer_elapsed(timer, NULL);
    if (progress->tasks > 0)
        log_progress("Running: %.0f s, %" G_GINT64_FORMAT " of %" G_GINT64_FORMAT " tasks done", seconds,
                     progress->completed, progress->tasks);
    else
        log_progress("Running: %.0f s", seconds);
}

/* Returns `written`. A script that has lost its output must not go on, even with --force. */
static bool note_output(Shell *shell, bool written)
{
    if (!written)
        shell->keep_going = false;
    return written;
}

static bool print_rows(Shell *shell, OdbcResult *result, uint64_t *count, GError **error)
{
    g_autoptr(ShellPrinter) printer =
        shell_printer_new(&shell->print, odbc_result_columns(result), odbc_result_width(result));
    bool rows_are_seen = isatty(shell->print.descriptor);
    const OdbcValue *row;
    while (odbc_result_next(result, &row, error)) {
        if (!row)
            return note_output(shell, shell_printer_finish(printer, error));
        if (!note_output(shell, shell_printer_add(printer, row, error)))
            return false;
        if (++*count % PROGRESS_ROWS == 0 && !rows_are_seen)
            log_progress("Fetching: %" G_GUINT64_FORMAT " rows", *count);
    }
    if (*count > 0)
        g_prefix_error(error, "the output is incomplete: ");
    return false;
}

/* An engine that drops an undefined variable would overwrite the folder '/data/' when it is told to overwrite
 * '/data/${day}'. */
static bool check_variables(OdbcConnection *connection, const char *sql, GError **error)
{
    g_autofree char *name = NULL;
    if (!odbc_find_dropped_reference(connection, sql, &name, error))
        return false;
    if (name)
        return fail(error, ERROR_FAILED, "${%s} is not defined, and %s would drop it; give --hivevar, or SET it", name,
                    odbc_engine(connection)->name);
    return true;
}

static bool run_statement(Shell *shell, const char *sql, GError **error)
{
    if (!check_variables(shell->connection, sql, error) || !char_guard_prepare(shell->char_guard, sql, error))
        return false;
    g_autoptr(GTimer) timer = g_timer_new();
    odbc_watch_progress(shell->connection, (DriverWatcher){ .report = show_progress, .context = timer });
    odbc_show_logs(shell->connection, log_level() == LOG_VERBOSE);
    g_autoptr(OdbcResult) result = odbc_query(shell->connection, sql, error);
    odbc_show_logs(shell->connection, false);
    odbc_watch_progress(shell->connection, (DriverWatcher){ 0 });
    if (!result)
        return false;
    if (odbc_result_width(result) == 0) {
        log_info("Done in %.2f s", g_timer_elapsed(timer, NULL));
        return true;
    }
    uint64_t count = 0;
    if (!print_rows(shell, result, &count, error))
        return false;
    log_info("%" G_GUINT64_FORMAT " row%s in %.2f s", count, count == 1 ? "" : "s", g_timer_elapsed(timer, NULL));
    return true;
}

static bool run_step(Shell *shell, const ScriptStep *step, GError **error)
{
    switch (step->kind) {
    case SCRIPT_STEP_STATEMENT:
        return run_statement(shell, step->text, error);
    case SCRIPT_STEP_QUIT:
        shell->ended = true;
        break;
    case SCRIPT_STEP_SET_FORMAT:
        if (!shell->fixed_format)
            shell->print.format = shell_format_find(step->text);
        break;
    case SCRIPT_STEP_SET_HEADER:
        shell->print.header = g_str_equal(step->text, "true");
        break;
    case SCRIPT_STEP_SET_NULL:
        shell->print.null = g_str_equal(step->text, "true") ? SHELL_NULL_EMPTY : SHELL_NULL_WORD;
        break;
    case SCRIPT_STEP_SET_FORCE:
        shell->keep_going = g_str_equal(step->text, "true");
        break;
    }
    return true;
}

bool shell_run(Shell *shell, const GPtrArray *steps, GError **error)
{
    for (unsigned i = 0; i < steps->len && !shell->ended; i++) {
        const ScriptStep *step = steps->pdata[i];
        g_autoptr(GError) failure = NULL;
        if (run_step(shell, step, &failure))
            continue;
        if (step->origin)
            g_prefix_error(&failure, "%s:%d: ", step->origin, step->line);
        if (!shell->keep_going || !(error_is(failure, ERROR_FAILED) || error_is(failure, ERROR_TIMEOUT))) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return false;
        }
        log_error("%s", failure->message);
        shell->failures++;
    }
    return true;
}
