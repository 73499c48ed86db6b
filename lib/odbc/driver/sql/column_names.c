#include "odbc/driver/sql/column_names.h"

/* The statement's words and quoted names, in lower case. Double quotes count, since a setting can make them
 * quote names. */
static GHashTable *collect_names(const SqlSyntax *syntax, const GString *sql)
{
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const char *at = sql->str; at && at < sql->str + sql->len;) {
        SqlToken token = sql_token_read(at, syntax);
        if (token.kind == SQL_TOKEN_WORD) {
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
    /* The statement names no such table, but Hive makes some up, such as _u1 for a union. If it has a variable in
     * backquotes, though, that may have become an alias with a dot. */
    return has_quoted_variable ? NULL : first;
}

void driver_column_names_split(WireResult *result, const SqlSyntax *syntax, const GString *sql)
{
    g_autoptr(GHashTable) names = NULL;
    bool has_quoted_variable = strstr(sql->str, "`${");
    for (WireColumn *column = result->columns; column < result->columns + result->width; column++) {
        if (!strchr(column->name, '.'))
            continue;
        if (!names)
            names = collect_names(syntax, sql);
        const char *dot = find_table_end(column->name, names, has_quoted_variable);
        if (!dot)
            continue;
        g_free(column->table);
        column->table = g_strndup(column->name, (size_t)(dot - column->name));
        memmove(column->name, dot + 1, strlen(dot + 1) + 1);
    }
}
