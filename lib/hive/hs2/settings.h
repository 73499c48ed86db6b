/* What the keys of a URL, or of an ODBC data source, mean. docs/driver.md lists them. */
#pragma once

#include "hive/url/url.h"
#include "net/net.h"

typedef struct {
    HiveUrl *url; /* its keys have their standard spellings, and it owns the strings below */
    NetSettings net;
    const char *jwt, *proxy_user;
    bool http;         /* Thrift goes over HTTP, and not over a socket of its own */
    bool cookie_login; /* the cookie called `cookie_name` may stand in for the credentials */
    const char *http_path, *cookie_name;
    bool discovery; /* the URL's addresses are ZooKeeper's */
    const char *zookeeper_namespace;
    int attempts, attempt_pause_ms;
    int login_seconds; /* 0 is no limit */
    int silence_ms;    /* the limit for the reply to one call; 0 when the URL sets none */
    int fetch_rows;    /* in a batch; 0 adapts it to the length of the rows */
    int string_length; /* the size to claim for text of unknown length, or 0 */
} Hs2Settings;

/* A key or value that is not supported is ERROR_USAGE, and is named. So is an unknown key that looks misspelt or
 * concerns security; other unknown keys are dropped. `net` points at the URL's first address. */
MUST_CHECK Hs2Settings *hs2_settings_new(const HiveUrl *url, GError **error);
void hs2_settings_free(Hs2Settings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hs2Settings, hs2_settings_free)

/* The settings for one server that registered `node` in ZooKeeper. The user's own keys win. */
MUST_CHECK Hs2Settings *hs2_settings_for_node(const Hs2Settings *settings, const char *node, GError **error);

/* The standard spelling of a URL's key, matched in any letter case; NULL for an unknown one. */
const char *hs2_key_name(const char *key);

/* " Did you mean X?", or "". */
char *hs2_key_suggest(const char *key);

/* Turns the keys of a connection string, vendors' among them, into a URL. Unknown ones, and the unknown keys
 * of its URL, are listed in `ignored`. */
MUST_CHECK HiveUrl *hs2_url_from_keys(const GArray *keys, GString *ignored, GError **error);
