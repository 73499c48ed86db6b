/* Hive refuses a key that starts with "hive." and that it does not know, and accepts any other. It cannot be asked
 * which keys Tez has, since it holds only those that someone has set, so a list of them is built in. */
#include "base/embedded.h"
#include "base/log.h"
#include "base/spelling.h"
#include "odbc/client/settings.h"

static GStrv read_tez_keys(void)
{
    const char *text = embedded_find("lib/odbc/client/data/tez-keys.txt")->text;
    while (*text == '#')
        text = strchr(text, '\n') + 1;
    return g_strsplit(text, "\n", -1);
}

/* For a key that looks like a misspelt one of Tez, returns the suggestion to add to a warning, which may be empty. For
 * any other key, returns NULL. */
static char *suggest_for_tez_key(const char *key)
{
    if (!strchr(key, '.') || strchr(key, ':') || g_str_has_prefix(key, "hive.") || g_str_has_prefix(key, "mr3."))
        return NULL;
    g_auto(GStrv) keys = read_tez_keys();
    if (g_strv_contains((const char *const *)keys, key))
        return NULL;
    g_autofree char *suggestion = spelling_suggest(key, (const char *const *)keys);
    if (*suggestion || g_ascii_strncasecmp(key, "tez.", strlen("tez.")) == 0)
        return g_steal_pointer(&suggestion);
    return NULL;
}

static void warn(const char *key, const char *suggestion)
{
    log_warning("the server does not know the setting %s, which may therefore have no effect.%s", key, suggestion);
}

void odbc_warn_of_unknown_tez_key(const char *key)
{
    g_autofree char *suggestion = suggest_for_tez_key(key);
    if (suggestion)
        warn(key, suggestion);
}

static bool has_any_prefix(const char *key, const char *const *prefixes)
{
    for (; *prefixes; prefixes++) {
        if (g_str_has_prefix(key, *prefixes))
            return true;
    }
    return false;
}

bool odbc_warn_of_unknown_key(OdbcConnection *connection, const char *key, GError **error)
{
    const char *const *prefixes = odbc_engine(connection)->settings->checked_prefixes;
    if (!prefixes)
        return true;
    g_autofree char *suggestion = has_any_prefix(key, prefixes) ? g_strdup("") : suggest_for_tez_key(key);
    if (!suggestion)
        return true;
    g_autofree char *value = NULL;
    if (!odbc_read_setting(connection, key, &value, error))
        return false;
    if (!value)
        warn(key, suggestion);
    return true;
}
