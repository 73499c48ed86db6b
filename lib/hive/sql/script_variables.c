#include "hive/sql/script_variables.h"

#include <limits.h>

#include "hive/sql/reference.h"
#include "hive/sql/set.h"
#include "hive/sql/text.h"

GHashTable *script_variables_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

static const char *look_up(GHashTable *variables, const char *key, bool with_environment)
{
    if (g_str_has_prefix(key, SQL_PREFIX_ENVIRONMENT))
        return with_environment ? g_getenv(key + strlen(SQL_PREFIX_ENVIRONMENT)) : NULL;
    return g_hash_table_lookup(variables, sql_key_without_prefix(key, SQL_PREFIX_VARIABLE));
}

static char *substitute(GHashTable *variables, const char *text, bool with_environment, GError **error)
{
    g_autoptr(GString) result = g_string_new(NULL);
    const char *end = text + strlen(text);
    while (result->len < PATH_MAX) {
        const char *before = text, *start;
        g_autofree char *key = sql_reference_next_any(&text, end, &start);
        if (!key)
            break;
        const char *value = look_up(variables, key, with_environment);
        if (!value || strstr(value, "${")) {
            error_set(error, ERROR_USAGE,
                      "${%s} has no value before the script runs; a file name can use the environment, --hivevar, and "
                      "what SET hivevar: makes of plain text and other hivevars",
                      key);
            return NULL;
        }
        g_string_append_len(result, before, start - before);
        g_string_append(result, value);
    }
    if (result->len + strlen(text) >= PATH_MAX) {
        error_set(error, ERROR_USAGE, "this file name has more than %d bytes", PATH_MAX - 1);
        return NULL;
    }
    g_string_append(result, text);
    return g_string_free(g_steal_pointer(&result), false);
}

void script_variables_record_set(GHashTable *variables, const char *statement)
{
    g_autofree char *before_equals = NULL, *written = NULL;
    if (!sql_set_split(statement, &before_equals, &written))
        return;
    const char *key = sql_skip_blanks(before_equals);
    if (!g_str_has_prefix(key, SQL_PREFIX_VARIABLE))
        return;
    const char *name = key + strlen(SQL_PREFIX_VARIABLE);
    /* In a SET, ${env:KEY} means the server's environment. */
    char *value = substitute(variables, written, false, NULL);
    if (value)
        g_hash_table_insert(variables, g_strdup(name), value);
    else
        g_hash_table_remove(variables, name);
}

char *script_variables_substitute(GHashTable *variables, const char *name, GError **error)
{
    if (!strstr(name, "${"))
        return g_strdup(name);
    if (variables)
        return substitute(variables, name, true, error);
    error_set(error, ERROR_USAGE, "only mr3ctl sql substitutes variables in a file name; write %s out", name);
    return NULL;
}
