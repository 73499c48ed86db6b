#include "endpoint/connection_string.h"

#include "endpoint/url.h"
#include "hive/hs2/settings.h"
#include "hive/sql/set.h"
#include "hive/url/keys.h"
#include "odbc/client/client.h"

/* Another driver may read more than we can, so a string that we cannot read gives the keys before the fault. */
static GArray *read_keys(const char *connection_string)
{
    GArray *pairs = hive_pairs_new();
    G_GNUC_UNUSED bool whole = odbc_keys_parse(pairs, connection_string, NULL);
    return pairs;
}

char *endpoint_string_describe(const char *connection_string)
{
    static const char *const keys[] = { "DSN", "Driver", "Host", "Server", "Servername", "Port", "Database" };
    GString *description = g_string_new(NULL);
    g_autoptr(GArray) pairs = read_keys(connection_string);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        odbc_append_attribute(description, keys[i], odbc_keys_get(pairs, keys[i]));
    const char *text = odbc_keys_get(pairs, "URL");
    g_autofree char *addresses = text ? endpoint_url_address(text, NULL) : NULL;
    odbc_append_attribute(description, "URL", addresses);
    if (description->len)
        g_string_truncate(description, description->len - 1); /* the last semicolon */
    g_string_prepend(description, "ODBC ");
    return g_string_free(description, false);
}

bool endpoint_string_has_key(const char *connection_string, const char *key)
{
    g_autoptr(GArray) pairs = read_keys(connection_string);
    return odbc_keys_get(pairs, key) != NULL;
}

static void add_with_prefix(GArray *pairs, const char *prefix, const GArray *more)
{
    for (guint i = 0; i < more->len; i++) {
        const HivePair *pair = &g_array_index(more, HivePair, i);
        g_autofree char *key = g_strconcat(prefix, pair->key, NULL);
        hive_pairs_set(pairs, key, pair->value);
    }
}

static bool check_setting(const HivePair *pair, GError **error)
{
    if (!g_utf8_validate(pair->key, -1, NULL) || !g_utf8_validate(pair->value, -1, NULL))
        return fail(error, ERROR_USAGE, "a setting or variable of the URL is not UTF-8 text; give it as UTF-8");
    if (strchr(pair->value, '\n'))
        return fail(error, ERROR_USAGE,
                    "the value of %s has a line end, on which a server fails the login; give it with --hiveconf or "
                    "--hivevar",
                    pair->key);
    return true;
}

bool endpoint_string_read_settings(const char *connection_string, GArray *pairs, GError **error)
{
    g_autoptr(GArray) keys = read_keys(connection_string);
    g_autoptr(GString) ignored = g_string_new(NULL);
    /* hs2_url_from_keys needs an address, and a data source keeps its own in odbc.ini. Any host will do here. */
    if (!odbc_keys_get(keys, "URL"))
        odbc_keys_add(keys, "Host", "unused");
    g_autoptr(HiveUrl) url = hs2_url_from_keys(keys, ignored, NULL);
    if (!url)
        return true;
    add_with_prefix(pairs, "", url->settings);
    add_with_prefix(pairs, SQL_PREFIX_VARIABLE, url->variables);
    for (guint i = 0; i < pairs->len; i++) {
        if (!check_setting(&g_array_index(pairs, HivePair, i), error))
            return false;
    }
    return true;
}
