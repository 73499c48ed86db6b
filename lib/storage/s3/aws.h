/* What AWS's services have in common: credentials, signatures and replies in XML. */
#pragma once

#include <libxml/tree.h>

#include "net/http/http.h"
#include "storage/storage.h"

typedef struct {
    char *access_key, *secret_key;
    char *session_token; /* NULL for none */
} AwsKeys;

void aws_keys_clear(AwsKeys *keys);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AwsKeys, aws_keys_clear)

/* A source of keys, which fetches new ones before the old expire. While the old ones last, a service that fails or is
 * slow stops nothing. Safe from any thread. */
typedef struct AwsCredentials AwsCredentials;

/* Checks that what the provider needs is there, but contacts nothing. */
MUST_CHECK AwsCredentials *aws_credentials_new(const S3Settings *settings, const HttpSettings *http, GError **error);
void aws_credentials_free(AwsCredentials *credentials);

MUST_CHECK bool aws_credentials_get(AwsCredentials *credentials, AwsKeys *keys, GError **error);

/* Notes that a server called these keys expired. Returns whether others can be had. */
bool aws_credentials_expire(AwsCredentials *credentials, const AwsKeys *keys);

/* An environment variable, or NULL when it is unset or empty. */
const char *aws_variable(const char *name);

/* The domain of a region's services, such as amazonaws.com. */
const char *aws_domain(const char *region);

typedef struct {
    const char *method, *host;
    const char *path;  /* escaped */
    const char *query; /* escaped, sorted by name, with = after every name */
    const char *payload_hash;
    const char *region;
    GDateTime *time; /* in UTC */
} AwsRequest;

/* Adds the headers of a version 4 signature for S3. `headers` holds "name:value" with names in lower case, frees its
 * strings, and is signed whole. */
void aws_sign(const AwsRequest *request, const AwsKeys *keys, GPtrArray *headers);

/* In lower-case hexadecimal. Free it with g_free. */
char *aws_sha256(const void *data, size_t length);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlDoc, xmlFreeDoc)

/* NULL when the body is not XML. */
xmlDoc *aws_xml_parse(const GString *body);

/* The text of the first element of that name at any depth under `node`, or NULL. Free it with g_free. */
char *aws_xml_text(const xmlNode *node, const char *name);

/* Whether the reply reports a fault, as even one with status 200 may. */
bool aws_reply_failed(const HttpReply *reply);

/* Sets the error for a failed reply, and returns its code, such as NoSuchKey, or "". Free that with g_free. */
char *aws_reply_error(const HttpReply *reply, GError **error);
