/* Hive names some columns table.column, and an alias such as `v1.2` has a dot of its own. Only the statement can tell
 * the two apart. */
#include "odbc/driver/driver.h"

#include "hive/sql/sqltext.h"

/* The statement's words and quoted names, in lower case. Double quotes count, as a setting makes them quote names. */
static GHashTable *collect_names(const GString *sql)
{
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const char *at = sql->str; at && at < sql->str + sql->len;) {
        SqlToken token = sqltext_token(at, DIALECT_HIVE);
        if (token.kind == TOKEN_WORD) {
            g_hash_table_add(names, g_ascii_strdown(at, token.end - at));
        } else if (token.end && (*at == '`' || *at == '"')) {
            g_autoptr(GString) name = g_string_new_len(at + 1, token.end - at - 2);
            g_string_replace(name, "``", "`", 0);
            g_hash_table_add(names,
                             g_utf8_validate(name->str, -1, NULL) ? g_utf8_strdown(name->str, -1) : g_strdup(""));
        }
        at = token.end;
    }
    return names;
}

/* The dot that ends the table's part of a column's name; NULL when it has no such part. */
static const char *find_table_end(const char *column, GHashTable *names, bool has_quoted_variable)
{
    if (g_hash_table_contains(names, column))
        return NULL;
    const char *first = strchr(column, '.');
    for (const char *dot = first; dot; dot = strchr(dot + 1, '.')) {
        g_autofree char *table = g_strndup(column, (size_t)(dot - column));
        if (g_hash_table_contains(names, table))
            return dot;
    }
    /* Hive makes up some tables, such as _u1 for a union. A quoted variable may stand for an alias with a dot. */
    return has_quoted_variable ? NULL : first;
}

void names_split(Hs2Result *result, const Hs2Session *session, const GString *sql)
{
    /* Other servers name a column by its expression, where a dot means something else. */
    if (!hs2_session_is_hive(session) ||
        hive_pairs_get(hs2_session_settings(session)->url->settings, "hive.resultset.use.unique.column.names"))
        return;
    g_autoptr(GHashTable) names = NULL;
    bool has_quoted_variable = strstr(sql->str, "`${");
    for (Hs2Column *column = result->columns; column < result->columns + result->width; column++) {
        if (!strchr(column->name, '.'))
            continue;
        if (!names)
            names = collect_names(sql);
        const char *dot = find_table_end(column->name, names, has_quoted_variable);
        if (!dot)
            continue;
        g_free(column->table);
        column->table = g_strndup(column->name, (size_t)(dot - column->name));
        memmove(column->name, dot + 1, strlen(dot + 1) + 1);
    }
}
