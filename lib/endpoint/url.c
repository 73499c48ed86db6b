#include "endpoint/url.h"

#include "hive/url/keys.h"
#include "trino/url.h"

char *endpoint_url_address(const char *text, GError **error)
{
    if (trino_is_url(text)) {
        g_autoptr(TrinoUrl) url = trino_url_parse(text, error);
        return url ? trino_url_format_address(url) : NULL;
    }
    g_autoptr(HiveUrl) url = hive_url_parse(text, error);
    return url ? hive_url_format_addresses(url) : NULL;
}

char *endpoint_url_redact(const char *text)
{
    g_autoptr(TrinoUrl) url = trino_url_parse(text, NULL);
    return url ? trino_url_format(url, false) : hive_url_redact(text);
}

bool endpoint_url_has_key(const char *text, const char *key)
{
    if (trino_is_url(text)) {
        g_autoptr(TrinoUrl) url = trino_url_parse(text, NULL);
        return url && odbc_keys_get(url->keys, key);
    }
    g_autoptr(HiveUrl) url = hive_url_parse(text, NULL);
    return url && odbc_keys_get(url->session, key);
}

const SqlSyntax *endpoint_url_syntax(const char *text)
{
    return trino_is_url(text) ? &sql_syntax_trino : &sql_syntax_hive;
}
