#include "hive/sql/file_names.h"

#include <limits.h>

#include "hive/sql/sqltext.h"

#define HIVEVAR "hivevar:"
#define ENV "env:"

GHashTable *file_names_new_variables(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

static const char *look_up(GHashTable *variables, const char *key, bool with_environment)
{
    if (g_str_has_prefix(key, ENV))
        return with_environment ? g_getenv(key + strlen(ENV)) : NULL;
    return g_hash_table_lookup(variables, g_str_has_prefix(key, HIVEVAR) ? key + strlen(HIVEVAR) : key);
}

static char *substitute(GHashTable *variables, const char *text, bool with_environment, GError **error)
{
    g_autoptr(GString) result = g_string_new(NULL);
    const char *start, *end;
    while (result->len < PATH_MAX && (start = strstr(text, "${")) && (end = strchr(start, '}'))) {
        g_autofree char *key = g_strndup(start + 2, (size_t)(end - start - 2));
        const char *value = look_up(variables, key, with_environment);
        if (!value || strstr(value, "${")) {
            error_set(error, ERROR_USAGE,
                      "${%s} has no value before the script runs; a file name can use the environment, --hivevar, and "
                      "what SET hivevar: makes of plain text and other hivevars",
                      key);
            return NULL;
        }
        g_string_append_len(result, text, start - text);
        g_string_append(result, value);
        text = end + 1;
    }
    if (result->len + strlen(text) >= PATH_MAX) {
        error_set(error, ERROR_USAGE, "this file name has more than %d bytes", PATH_MAX - 1);
        return NULL;
    }
    g_string_append(result, text);
    return g_string_free(g_steal_pointer(&result), false);
}

void file_names_follow(GHashTable *variables, const char *statement)
{
    if (!sqltext_starts_with(statement, (const char *const[]){ "set", NULL }))
        return;
    const char *key = sqltext_skip_blanks(sqltext_token_end(statement));
    const char *equals = strchr(key, '=');
    if (!equals || !g_str_has_prefix(key, HIVEVAR))
        return;
    key += strlen(HIVEVAR);
    g_autofree char *name = g_strchomp(g_strndup(key, (size_t)(equals - key)));
    g_autofree char *written = g_strstrip(g_strdup(equals + 1));
    /* In a SET, ${env:KEY} means the server's environment. */
    char *value = substitute(variables, written, false, NULL);
    if (value)
        g_hash_table_insert(variables, g_steal_pointer(&name), value);
    else
        g_hash_table_remove(variables, name);
}

char *file_names_substitute(GHashTable *variables, const char *name, GError **error)
{
    if (!strstr(name, "${"))
        return g_strdup(name);
    if (variables)
        return substitute(variables, name, true, error);
    error_set(error, ERROR_USAGE, "only mr3ctl sql substitutes variables in a file name; write %s out", name);
    return NULL;
}
