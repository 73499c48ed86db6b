#include "hive/sql/set.h"

#include "hive/sql/text.h"

#define BLANKS " \t\r\n"

/* What Java's trim takes for a blank. */
static bool is_blank(char c)
{
    return (unsigned char)c <= ' ';
}

/* ---- Keys */

const char *sql_key_without_prefix(const char *key, const char *prefix)
{
    return g_str_has_prefix(key, prefix) ? key + strlen(prefix) : key;
}

bool sql_key_is_of_process(const char *key)
{
    return g_str_has_prefix(key, SQL_PREFIX_ENVIRONMENT) || g_str_has_prefix(key, SQL_PREFIX_PROPERTY);
}

bool sql_key_is_valid(const char *key)
{
    for (const char *at = key; *at; at++) {
        if (is_blank(*at) || strchr("=;'\"`${}", *at))
            return false;
    }
    return *key && !strstr(key, "--") && !strstr(key, "/*");
}

/* ---- Statements */

bool sql_set_split(const char *statement, char **key, char **value)
{
    if (!sql_statement_starts_with(statement, (const char *const[]){ "set", NULL }))
        return false;
    const char *start = statement + strlen("set");
    const char *equals = strchr(start, '=');
    if (!equals)
        return false;
    *key = g_strstrip(g_strndup(start, (size_t)(equals - start)));
    *value = g_strstrip(g_strdup(equals + 1));
    return true;
}

/* Moves *at past a word and the blanks after it, if that word is next. */
static bool take_word(const char **at, const char *word)
{
    size_t length = strlen(word);
    if (g_ascii_strncasecmp(*at, word, length) != 0 || !strchr(BLANKS, (*at)[length]))
        return false;
    *at += length + strspn(*at + length, BLANKS);
    return true;
}

static char *take_key(const char **at)
{
    size_t length = strcspn(*at, BLANKS "=");
    g_autofree char *key = g_strstrip(g_strdelimit(g_strndup(*at, length), "`\"", ' '));
    *at += length + strspn(*at + length, BLANKS);
    return g_strdup(sql_key_without_prefix(key, SQL_PREFIX_SETTING));
}

static void add_assignment(GArray *assignments, const char *key, const char *value)
{
    SqlAssignment assignment = { .key = g_strdup(key), .value = value ? g_strstrip(g_strdup(value)) : NULL };
    g_array_append_val(assignments, assignment);
}

static void clear_assignment(void *pointer)
{
    SqlAssignment *assignment = pointer;
    g_free(assignment->key);
    g_free(assignment->value);
}

static void parse_set(GArray *assignments, const char *at, const SqlSetSyntax *syntax)
{
    if (syntax->standard && !take_word(&at, "session"))
        take_word(&at, "local");
    g_autofree char *key = take_key(&at);
    if (g_ascii_strcasecmp(key, "time") == 0 && take_word(&at, "zone"))
        add_assignment(assignments, syntax->time_zone_key, at);
    else if (*at == '=')
        add_assignment(assignments, key, at + 1);
    else if (syntax->standard && take_word(&at, "to"))
        add_assignment(assignments, key, at);
}

/* Hive takes several keys, and with -d gives them their defaults. */
static void parse_reset(GArray *assignments, const char *at, const SqlSetSyntax *syntax)
{
    take_word(&at, "-d");
    if (!*at || g_str_has_prefix(at, "--") || (syntax->standard && take_word(&at, "all"))) {
        add_assignment(assignments, NULL, NULL);
        return;
    }
    while (*at && *at != '=') {
        g_autofree char *key = take_key(&at);
        add_assignment(assignments, key, NULL);
    }
}

GArray *sql_assignments_parse(const char *statement, const SqlSetSyntax *syntax)
{
    GArray *assignments = g_array_new(false, false, sizeof(SqlAssignment));
    g_array_set_clear_func(assignments, clear_assignment);
    if (take_word(&statement, "set"))
        parse_set(assignments, statement, syntax);
    else if (take_word(&statement, "reset"))
        parse_reset(assignments, statement, syntax);
    return assignments;
}

/* ---- Values */

bool sql_value_breaks_command(const char *value)
{
    if (!*value)
        return false;
    char last = value[strlen(value) - 1];
    return is_blank(*value) || is_blank(last) || last == ';' || strpbrk(value, "\r\n") || strstr(value, "--");
}

bool sql_value_breaks_sql(const char *value)
{
    return sql_value_breaks_command(value) || strpbrk(value, ";`") || strstr(value, "/*");
}
