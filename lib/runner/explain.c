#include "runner/explain.h"

#include "base/interrupt.h"
#include "base/log.h"
#include "hive/sql/text.h"

/* A variant whose name cannot be part of a file's name is given its number instead. */
static char *name_plan(const RunPlan *plan, const RunStatement *statement, int variant)
{
    enum { LONGEST_NAME = 150 };
    const char *name = run_plan_variant(plan, variant)->name;
    if (name && (strlen(name) > LONGEST_NAME || strpbrk(name, "/\r\n")))
        return g_strdup_printf("%s.variant-%d", statement->name, variant + 1);
    return g_strjoin(".", statement->name, name, NULL);
}

/* A statement without a name, such as a SET, is run as it is, since it may change the plans of those after it. */
static bool explain_statement(RunRecorder *recorder, RunSession *session, const RunStatement *statement, GError **error)
{
    const RunPlan *plan = session->plan;
    g_autoptr(GError) cause = NULL;
    if (!run_session_open(session, error))
        return false;
    g_autofree char *sql = g_strconcat(statement->name ? "explain " : "", statement->text, NULL);
    bool prepared = !session->char_guard || char_guard_prepare(session->char_guard, statement->text, &cause);
    g_autoptr(GPtrArray) rows = prepared ? odbc_query_all(session->connection, sql, &cause) : NULL;
    if (!rows && !interrupt_check(error))
        return false;
    if (!rows)
        log_warning("no plan for %s: %s", statement->query->file, cause->message);
    if (rows && !statement->name)
        run_session_remember(session, statement);
    run_session_check(session, cause);
    if (!rows || !statement->name)
        return true;

    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < rows->len; i++)
        g_string_append_printf(text, "%s\n", odbc_cell(rows, i, 0) ? odbc_cell(rows, i, 0) : "");
    g_autofree char *name = name_plan(plan, statement, session->variant);
    /* A plan lists its tables' properties and its constants, and either may hold a secret. */
    g_autofree char *masked = odbc_mask_secrets(session->connection, statement->text, text->str);
    return run_recorder_save_plan(recorder, name, masked, error);
}

static bool has_plan(const RunStatement *statement)
{
    return *statement->text == '(' ||
           sql_statement_starts_with(statement->text,
                                     (const char *const[]){ "select", "with", "from", "insert", NULL });
}

bool run_explain_queries(RunSession *session, RunRecorder *recorder, GError **error)
{
    g_autoptr(GPtrArray) statements = run_queries_list_statements(session->plan->queries);
    for (guint i = 0; i < statements->len; i++) {
        const RunStatement *statement = statements->pdata[i];
        const GPtrArray *siblings = statement->query->statements;
        log_progress("Saving the plan of %s", statement->query->file);
        if ((!statement->name || has_plan(statement)) && !explain_statement(recorder, session, statement, error))
            return false;
        /* What a file with several statements has set must not reach the next file. */
        bool ends_file = statement == siblings->pdata[siblings->len - 1];
        if (!session->plan->session && siblings->len > 1 && ends_file)
            run_session_end(session);
    }
    return true;
}
