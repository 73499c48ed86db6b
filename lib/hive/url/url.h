/* HiveServer2's URLs: jdbc:hive2://host[:port][,...][/[database][;key=value...]][?conf=value;...][#var=value;...] */
#pragma once

#include "base/error.h"

enum { HIVE_URL_MAX_LENGTH = 64 * 1024 };

typedef struct {
    char *host; /* an IPv6 address has no brackets */
    int port;   /* 0 when the URL names none */
} HiveAddress;

typedef struct {
    char *key, *value;
} HivePair;

typedef struct {
    GArray *addresses; /* HiveAddress; a parsed URL has at least one */
    char *database;    /* NULL when the URL names none */
    GArray *session;   /* HivePair: the keys after the database */
    GArray *settings;  /* HivePair: after ?, for hiveconf */
    GArray *variables; /* HivePair: after #, for hivevar */
} HiveUrl;

HiveUrl *hive_url_new(void);
void hive_url_free(HiveUrl *url);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HiveUrl, hive_url_free)

/* Percent escapes are decoded after splitting, so %3B puts a semicolon in a value. Fails with ERROR_USAGE, and the
 * message quotes no value. */
MUST_CHECK HiveUrl *hive_url_parse(const char *text, GError **error);

/* A % that starts no escape stands for itself, since people paste passwords as they are. Free it with g_free. */
char *hive_url_decode(const char *text);

/* Adds the addresses of "host[:port][,host[:port]...]". */
MUST_CHECK bool hive_url_add_addresses(HiveUrl *url, const char *list, GError **error);

/* Without `with_secrets`, any value that may be secret is written as ***. */
char *hive_url_format(const HiveUrl *url, bool with_secrets);

/* The URL up to the end of its addresses, which names the server and can hold no secret. */
char *hive_url_format_addresses(const HiveUrl *url);

/* The text of a URL, fit to print or record. One that does not parse gives a placeholder. */
char *hive_url_redact(const char *text);

/* "host:port", with brackets around an IPv6 address, and without a port of 0. */
char *hive_address_format(const char *host, int port);

GArray *hive_pairs_new(void);

/* Keys are matched in their exact letter case. Getting gives NULL for a missing one; setting replaces or appends. */
const char *hive_pairs_get(const GArray *pairs, const char *key);
void hive_pairs_set(GArray *pairs, const char *key, const char *value);
