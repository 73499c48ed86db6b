#include "storage/location.h"

const char *const location_s3_schemes[] = { "s3a", "s3", NULL };
const char *const location_hdfs_schemes[] = { "hdfs", "webhdfs", "swebhdfs", NULL };

bool location_on_s3(const char *text)
{
    return g_strv_contains(location_s3_schemes, g_uri_peek_scheme(text) ?: "");
}

bool storage_location_on_hdfs(const char *text)
{
    return g_strv_contains(location_hdfs_schemes, g_uri_peek_scheme(text) ?: "");
}

bool storage_location_parse(const char *text, StorageLocation *location, GError **error)
{
    location->scheme = g_strdup(g_uri_peek_scheme(text));
    const char *rest = text + strlen(location->scheme) + 1;
    bool has_authority = g_str_has_prefix(rest, "//");
    const char *path = has_authority ? strchrnul(rest + 2, '/') : rest;
    location->authority = has_authority ? g_strndup(rest + 2, (size_t)(path - rest - 2)) : g_strdup("");
    /* A secret key may itself hold a slash, which ends the authority before the @. */
    const char *port = strrchr(location->authority, ':');
    bool odd_port = port && !strchr(port, ']') && port[1 + strspn(port + 1, "0123456789")];
    if (strchr(location->authority, '@') || odd_port)
        return fail(error, ERROR_USAGE, "a location must be %s://NAME[:PORT]/FOLDER, with no login", location->scheme);
    if (!g_utf8_validate(text, -1, NULL))
        return fail(error, ERROR_USAGE, "the location is not UTF-8 text");
    location->path = g_canonicalize_filename(path + strspn(path, "/"), "/");
    if (!location->path[1])
        location->path[0] = '\0';
    return true;
}

void storage_location_clear(StorageLocation *location)
{
    g_free(location->scheme);
    g_free(location->authority);
    g_free(location->path);
}

char *storage_location_text(const StorageLocation *location)
{
    return g_strconcat(location->scheme, "://", location->authority, location->path, NULL);
}
