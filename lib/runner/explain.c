#include "runner/explain.h"

#include "base/interrupt.h"
#include "base/log.h"
#include "hive/sql/sqltext.h"

/* A variant whose name will not do in a file's goes by its number. */
static char *name_plan(const RunPlan *plan, const Statement *statement, int variant)
{
    enum { LONGEST_NAME = 150 };
    const char *name = plan_variant(plan, variant)->name;
    if (name && (strlen(name) > LONGEST_NAME || strpbrk(name, "/\r\n")))
        return g_strdup_printf("%s.variant-%d", statement->name, variant + 1);
    return g_strjoin(".", statement->name, name, NULL);
}

static bool explain_statement(RunRecorder *results, Session *session, const Statement *statement, GError **error)
{
    const RunPlan *plan = session->plan;
    g_autoptr(GError) cause = NULL;
    if (!session_open(session, error))
        return false;
    g_autofree char *sql = g_strconcat(statement->name ? "explain " : "", statement->text, NULL);
    bool prepared = !session->char_guard || char_guard_prepare(session->char_guard, statement->text, &cause);
    g_autoptr(GPtrArray) rows = prepared ? odbc_query_all(session->connection, sql, &cause) : NULL;
    if (!rows && !interrupt_check(error))
        return false;
    if (!rows)
        log_warning("no plan for %s: %s", statement->query->file, cause->message);
    if (rows && !statement->name)
        session_remember(session, statement);
    session_check(session, cause);
    if (!rows || !statement->name)
        return true;

    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < rows->len; i++)
        g_string_append_printf(text, "%s\n", odbc_cell(rows, i, 0) ? odbc_cell(rows, i, 0) : "");
    g_autofree char *name = name_plan(plan, statement, session->variant);
    /* A plan lists its tables' properties, and its constants. */
    g_autofree char *masked = odbc_mask_secrets(session->connection, statement->text, text->str);
    return run_recorder_save_plan(results, name, masked, error);
}

static bool has_plan(const Statement *statement)
{
    return *statement->text == '(' ||
           sqltext_starts_with(statement->text, (const char *const[]){ "select", "with", "from", "insert", NULL });
}

bool explain_queries(Session *session, RunRecorder *results, GError **error)
{
    g_autoptr(GPtrArray) statements = queries_statements(session->plan->queries);
    for (guint i = 0; i < statements->len; i++) {
        const Statement *statement = statements->pdata[i];
        const GPtrArray *siblings = statement->query->statements;
        log_progress("Saving the plan of %s", statement->query->file);
        if ((!statement->name || has_plan(statement)) && !explain_statement(results, session, statement, error))
            return false;
        if (!session->plan->session && siblings->len > 1 && statement == siblings->pdata[siblings->len - 1])
            session_end(session);
    }
    return true;
}
