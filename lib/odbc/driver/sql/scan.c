#include "odbc/driver/sql/scan.h"

const char *driver_sql_token_end(const SqlSyntax *syntax, const char *at, const char *end)
{
    const char *next = sql_token_read(at, syntax).end;
    return next ? next : end;
}

static size_t token_end_offset(const SqlSyntax *syntax, const GString *sql, size_t at)
{
    return (size_t)(driver_sql_token_end(syntax, sql->str + at, sql->str + sql->len) - sql->str);
}

size_t driver_sql_find_marker(const SqlSyntax *syntax, const GString *sql, size_t from)
{
    while (from < sql->len && sql->str[from] != '?')
        from = token_end_offset(syntax, sql, from);
    return from;
}

/* Moves `*at` past the next word, and tells whether that is one of `words`, which are in lower case. */
static bool next_word_is_any(const SqlSyntax *syntax, const GString *sql, size_t *at, const char *const *words)
{
    while (*at < sql->len) {
        size_t start = *at;
        *at = token_end_offset(syntax, sql, start);
        if (g_ascii_isalpha(sql->str[start])) {
            g_autofree char *word = g_ascii_strdown(sql->str + start, (gssize)(*at - start));
            return g_strv_contains(words, word);
        }
    }
    return false;
}

bool driver_sql_only_reads(const SqlSyntax *syntax, const GString *sql)
{
    static const char *const readers[] = { "select", "with", "values", "show", "describe", "desc", "explain", NULL };
    static const char *const writers[] = { "insert", "merge", "update", "delete", "analyze", NULL };
    size_t at = 0;
    bool reads = next_word_is_any(syntax, sql, &at, readers);
    while (reads && at < sql->len)
        reads = !next_word_is_any(syntax, sql, &at, writers);
    return reads;
}

bool driver_sql_updates_or_deletes(const SqlSyntax *syntax, const GString *sql)
{
    size_t at = 0;
    return next_word_is_any(syntax, sql, &at, (const char *const[]){ "update", "delete", NULL });
}

void driver_sql_separate(GString *sql, char neighbour)
{
    if (neighbour && !strchr(" \t\r\n(),=<>", neighbour))
        g_string_append_c(sql, ' ');
}
