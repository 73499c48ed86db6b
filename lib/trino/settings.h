/* How to reach a Trino server and log in, worked out from a URL and the other keys of a connection string. */
#pragma once

#include "net/http/channel.h"
#include "trino/url.h"

/* Its strings point into `url`, and one that is not given is NULL. */
typedef struct {
    TrinoUrl *url; /* with the connection string's keys, under the names that JDBC gives them */
    char *origin;  /* such as https://host:8443 */
    NetSettings net;
    HttpChannelSettings channel;
    const char *token;
    const char *user; /* whom statements run as; NULL leaves that to the login */
    const char *source, *client_info, *client_tags, *trace_token, *time_zone, *path;
    GArray *properties, *roles, *extra_credentials, *extra_headers; /* of HivePair */
    int login_seconds, string_length;
    char *kerberos_service, *proxy; /* own what `net` and `channel` point to */
} TrinoSettings;

/* `keys` hold URL, and win over that URL's own. Those that it ignores are added to the list in `ignored`. Fails with
 * ERROR_USAGE. */
MUST_CHECK TrinoSettings *trino_settings_new(const GArray *keys, GString *ignored, GError **error);
void trino_settings_free(TrinoSettings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TrinoSettings, trino_settings_free)
