/* The JDBC URLs of Trino and Presto: jdbc:trino://host[:port][/catalog[/schema]][?key=value&...] */
#pragma once

#include "hive/url/url.h"

/* Presto and Trino speak one protocol under two names. */
typedef struct {
    const char *product, *scheme, *header_prefix;
} TrinoFlavour;

typedef struct {
    const TrinoFlavour *flavour;
    char *host;
    int port;               /* 0 when the URL names none */
    char *catalog, *schema; /* each is NULL when the URL names none */
    GArray *keys;           /* of HivePair, as odbc_keys_get takes them */
} TrinoUrl;

/* Whether the text starts as such a URL does. */
bool trino_is_url(const char *text);

/* Percent escapes are decoded after splitting, so %26 puts an & in a value. Fails with ERROR_USAGE, and the message
 * quotes no value. */
MUST_CHECK TrinoUrl *trino_url_parse(const char *text, GError **error);
void trino_url_free(TrinoUrl *url);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TrinoUrl, trino_url_free)

/* Takes the host, and any port, from "host[:port]". */
MUST_CHECK bool trino_url_set_address(TrinoUrl *url, const char *address, GError **error);

/* The URL up to the end of its address, which names the server and can hold no secret. */
char *trino_url_format_address(const TrinoUrl *url);

/* Without `with_secrets`, any value that may be secret is written as ***. */
char *trino_url_format(const TrinoUrl *url, bool with_secrets);
