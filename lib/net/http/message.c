/* Replies and addresses: what needs no connection. */
#include "net/http/http.h"

void http_reply_free(HttpReply *reply)
{
    if (!reply)
        return;
    g_hash_table_unref(reply->headers);
    g_string_free(reply->body, TRUE);
    g_free(reply);
}

bool http_reply_ok(const HttpReply *reply)
{
    return reply->status / 100 == 2;
}

const char *http_reply_header(const HttpReply *reply, const char *lower_case_name)
{
    return g_hash_table_lookup(reply->headers, lower_case_name);
}

ErrorCode http_status_error(int status)
{
    switch (status) {
    case 401:
    case 403:
        return ERROR_LOGIN;
    case 404:
        return ERROR_NOT_FOUND;
    case 408:
    case 429:
    case 500:
    case 502:
    case 503:
    case 504:
        return ERROR_LOST;
    default:
        return ERROR_FAILED;
    }
}

GUri *http_parse_server(const char *url, const char *what, GError **error)
{
    g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_ENCODED, NULL);
    const char *host = uri ? g_uri_get_host(uri) : NULL;
    if (host && *host && g_strv_contains((const char *[]){ "http", "https", NULL }, g_uri_get_scheme(uri)) &&
        !g_uri_get_userinfo(uri) && !g_uri_get_query(uri) && !g_uri_get_fragment(uri))
        return g_steal_pointer(&uri);
    /* The URL is not shown, as it may hold a password. */
    error_set(error, ERROR_USAGE, "%s must be http://HOST[:PORT] or https://HOST[:PORT], with no login or query", what);
    return NULL;
}

char *http_authority(const char *host, int port)
{
    GString *authority = g_string_new(NULL);
    g_string_printf(authority, strchr(host, ':') ? "[%s]" : "%s", host);
    if (port > 0)
        g_string_append_printf(authority, ":%d", port);
    return g_string_free(authority, FALSE);
}
