/* Variables for a server that has none. The connection keeps them, and expands them as Hive would. */
#include "hive/sql/reference.h"
#include "odbc/client/internal.h"

bool odbc_keeps_variable(OdbcConnection *connection, const char *key)
{
    return !odbc_engine(connection)->variables && g_str_has_prefix(key, SQL_PREFIX_VARIABLE);
}

void odbc_define_variable(OdbcConnection *connection, const char *key, const char *value)
{
    char *expanded = odbc_expand_variables(connection, value) ?: g_strdup(value);
    if (!connection->variables)
        connection->variables = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_hash_table_insert(connection->variables, sql_engine_canonical_key(connection->engine, key), expanded);
}

const char *odbc_find_variable(const OdbcConnection *connection, const char *key)
{
    if (!connection->variables)
        return NULL;
    g_autofree char *identity = sql_engine_canonical_key(connection->engine, key);
    return g_hash_table_lookup(connection->variables, identity);
}

char *odbc_expand_variables(const OdbcConnection *connection, const char *text)
{
    if (!connection->variables)
        return NULL;
    GString *result = g_string_new(NULL);
    const char *end = text + strlen(text);
    for (;;) {
        const char *before = text;
        g_autofree char *name = sql_reference_next(&text, end);
        if (!name)
            return g_string_free(g_string_append(result, text), false);
        g_autofree char *key = sql_engine_reference_key(connection->engine, name);
        const char *value = odbc_find_variable(connection, key);
        const char *kept_until = value ? text - strlen(name) - strlen("${}") : text;
        g_string_append(g_string_append_len(result, before, kept_until - before), value ?: "");
    }
}
