#include "db/ddl/script.h"

#include "base/embedded.h"
#include "base/log.h"
#include "db/ddl/transaction.h"

DbScript *db_script_new(const DbDialect *dialect)
{
    DbScript *script = g_new(DbScript, 1);
    *script = (DbScript){ .dialect = dialect, .statements = g_ptr_array_new_with_free_func(g_free) };
    return script;
}

void db_script_free(DbScript *script)
{
    if (script)
        g_ptr_array_unref(script->statements);
    g_free(script);
}

void db_script_add(DbScript *script, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(script->statements, g_strdup_vprintf(format, arguments));
    va_end(arguments);
    script->altered = NULL;
}

void db_script_add_optional(DbScript *script, const char *statement)
{
    if (statement)
        db_script_add(script, "%s", statement);
}

void db_script_add_all(DbScript *script, const DbScript *other)
{
    FOR_EACH (const char, statement, other->statements)
        db_script_add(script, "%s", statement);
}

/* Each statement may have comment lines before it, and one of those may be "-- only DIALECT". */
void db_script_add_text(DbScript *script, const char *text)
{
    g_autofree char *ours = g_strconcat("-- only ", script->dialect->sql_name, "\n", NULL);
    g_auto(GStrv) statements = g_strsplit(text, ";\n", -1);
    for (char **statement = statements; *statement; statement++) {
        const char *line = *statement;
        bool applies = true;
        while (g_str_has_prefix(line, "--") || *line == '\n') {
            applies &= !g_str_has_prefix(line, "-- only ") || g_str_has_prefix(line, ours);
            line = strchr(line, '\n') ? strchr(line, '\n') + 1 : "";
        }
        if (*line && applies)
            db_script_add(script, "%s", db_sql_requote(script->dialect, line));
    }
}

void db_script_add_file(DbScript *script, const char *path)
{
    const EmbeddedFile *file = embedded_find(path);
    db_script_add_text(script, file ? file->text : "");
}

char *db_script_format(const DbScript *script)
{
    GString *text = g_string_new(NULL);
    FOR_EACH (const char, statement, script->statements)
        g_string_append_printf(text, "%s;\n%s", statement, script->dialect->transactions->batch_end ?: "");
    return g_string_free(text, false);
}

const char *db_script_format_repair(const DbScript *script)
{
    const DbTransactions *rules = script->dialect->transactions;
    if (!rules->begin_repair || script->statements->len <= 1)
        return db_string_take(g_strchomp(db_script_format(script)));

    g_autoptr(DbScript) atomic = db_script_new(script->dialect);
    db_script_add(atomic, "%s", rules->begin_repair);
    db_script_add_all(atomic, script);
    db_script_add(atomic, "COMMIT");
    g_autofree char *text = g_strchomp(db_script_format(atomic));
    return db_stringf("%s%s", rules->script_preamble ?: "", text);
}

bool db_script_run(const DbScript *script, Db *db, GError **error)
{
    if (script->dialect->transactions->sends_whole_script) {
        g_autofree char *text = db_script_format(script);
        log_debug("%s", text);
        return db_execute(db, text, error);
    }
    FOR_EACH (const char, statement, script->statements) {
        log_debug("%s;", statement);
        if (!db_execute(db, statement, error)) {
            g_prefix_error(error, "%.*s: ", (int)strcspn(statement, "(\n"), statement);
            return false;
        }
    }
    return true;
}

const char *db_sql_name(const DbDialect *dialect, const char *name)
{
    return db_string_take(dialect->quote_name(name));
}

const char *db_sql_text(const DbDialect *dialect, const char *text)
{
    return db_string_take(dialect->quote_text(text));
}

const char *db_sql_names(const DbDialect *dialect, const char *list)
{
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    g_autoptr(GString) quoted = g_string_new(NULL);
    for (char **name = names; *name; name++)
        g_string_append_printf(quoted, "%s%s", name == names ? "" : ", ", db_sql_name(dialect, *name));
    return db_string(quoted->str);
}

const char *db_sql_requote(const DbDialect *dialect, const char *sql)
{
    return db_string_take(g_strdelimit(g_strdup(sql), "\"", dialect->double_quote));
}
