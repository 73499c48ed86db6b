/* The signer is our own because libcurl's differs from release to release in what it escapes, sorts and hashes. */
#include "storage/s3/aws.h"

#include <libxml/parser.h>
#include <openssl/evp.h>

#include "base/text.h"

enum { SHA256_SIZE = 32 };

const char *aws_variable(const char *name)
{
    const char *value = g_getenv(name);
    return value && *value ? value : NULL;
}

const char *aws_domain(const char *region)
{
    return g_str_has_prefix(region, "cn-") ? "amazonaws.com.cn" : "amazonaws.com";
}

/* ---- Signatures */

/* OpenSSL's SHA-256 uses the CPU's instructions, which matters for payloads. GLib's is quicker to set up for keys. */
char *aws_sha256(const void *data, size_t length)
{
    guint8 digest[SHA256_SIZE];
    EVP_Digest(data, length, digest, NULL, EVP_sha256(), NULL);
    return text_to_hex(digest, SHA256_SIZE);
}

static void hmac(const void *key, size_t key_length, const char *text, guint8 digest[SHA256_SIZE])
{
    GHmac *state = g_hmac_new(G_CHECKSUM_SHA256, key, key_length);
    g_hmac_update(state, (const guchar *)text, -1);
    g_hmac_get_digest(state, digest, &(gsize){ SHA256_SIZE });
    g_hmac_unref(state);
}

/* By name alone: a name sorts before the longer ones that start with it. */
static int compare_headers(const void *a, const void *b)
{
    const char *left = *(char *const *)a, *right = *(char *const *)b;
    size_t left_length = strcspn(left, ":"), right_length = strcspn(right, ":");
    int order = strncmp(left, right, MIN(left_length, right_length));
    return order ? order : (int)left_length - (int)right_length;
}

void aws_sign(const AwsRequest *request, const AwsKeys *keys, GPtrArray *headers)
{
    g_autofree char *day = g_date_time_format(request->time, "%Y%m%d");
    g_autofree char *time = g_date_time_format(request->time, "%Y%m%dT%H%M%SZ");
    g_ptr_array_add(headers, g_strconcat("host:", request->host, NULL));
    g_ptr_array_add(headers, g_strconcat("x-amz-content-sha256:", request->payload_hash, NULL));
    g_ptr_array_add(headers, g_strconcat("x-amz-date:", time, NULL));
    if (keys->session_token)
        g_ptr_array_add(headers, g_strconcat("x-amz-security-token:", keys->session_token, NULL));
    g_ptr_array_sort(headers, compare_headers);

    g_autoptr(GString) canonical = g_string_new(NULL);
    g_autoptr(GString) names = g_string_new(NULL);
    g_string_printf(canonical, "%s\n%s\n%s\n", request->method, request->path, request->query);
    for (guint i = 0; i < headers->len; i++) {
        const char *header = headers->pdata[i];
        g_string_append_printf(canonical, "%s\n", header);
        g_string_append_printf(names, "%s%.*s", i ? ";" : "", (int)strcspn(header, ":"), header);
    }
    g_string_append_printf(canonical, "\n%s\n%s", names->str, request->payload_hash);

    g_autofree char *scope = g_strdup_printf("%s/%s/s3/aws4_request", day, request->region);
    g_autofree char *hash = aws_sha256(canonical->str, canonical->len);
    g_autofree char *string_to_sign = g_strdup_printf("AWS4-HMAC-SHA256\n%s\n%s\n%s", time, scope, hash);
    g_autofree char *secret = g_strconcat("AWS4", keys->secret_key, NULL);
    guint8 digest[SHA256_SIZE];
    hmac(secret, strlen(secret), day, digest);
    const char *chain[] = { request->region, "s3", "aws4_request", string_to_sign };
    for (size_t i = 0; i < G_N_ELEMENTS(chain); i++)
        hmac(digest, sizeof digest, chain[i], digest);
    g_autofree char *signature = text_to_hex(digest, SHA256_SIZE);
    g_ptr_array_add(headers, g_strdup_printf("authorization:AWS4-HMAC-SHA256 Credential=%s/%s, SignedHeaders=%s, "
                                             "Signature=%s",
                                             keys->access_key, scope, names->str, signature));
}

/* ---- Replies */

/* S3 sends blanks to keep a slow reply alive, and XML allows none before its declaration. */
xmlDoc *aws_xml_parse(const GString *body)
{
    size_t blanks = strspn(body->str, " \t\r\n");
    g_autoptr(xmlDoc) document = xmlReadMemory(body->str + blanks, (int)(body->len - blanks), NULL, "UTF-8",
                                               XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING);
    /* AWS declares no entities, with which a small reply could unfold without limit. */
    return document && !document->intSubset ? g_steal_pointer(&document) : NULL;
}

char *aws_xml_text(const xmlNode *node, const char *name)
{
    for (const xmlNode *child = node ? node->children : NULL; child; child = child->next) {
        if (child->type != XML_ELEMENT_NODE)
            continue;
        if (g_str_equal(child->name, name)) {
            xmlChar *content = xmlNodeGetContent(child);
            char *text = g_strdup((const char *)content);
            xmlFree(content);
            return text;
        }
        char *deeper = aws_xml_text(child, name);
        if (deeper)
            return deeper;
    }
    return NULL;
}

bool aws_reply_failed(const HttpReply *reply)
{
    return !http_reply_ok(reply) || strstr(reply->body->str, "<Error>");
}

static bool is_transient(const char *code)
{
    static const char *const transient[] = { "InternalError",
                                             "OperationAborted",
                                             "RequestTimeout",
                                             "ServiceUnavailable",
                                             "SlowDown",
                                             "Throttling",
                                             "IDPCommunicationError",
                                             "XAmzContentSHA256Mismatch",
                                             "XAmzContentChecksumMismatch",
                                             "BadDigest",
                                             "KMS.ThrottlingException",
                                             "ThrottlingException",
                                             NULL };
    return g_strv_contains(transient, code);
}

/* Only the code and the message are shown: other elements repeat the request, session token and all. */
char *aws_reply_error(const HttpReply *reply, GError **error)
{
    g_autoptr(xmlDoc) document = aws_xml_parse(reply->body);
    char *code = aws_xml_text(xmlDocGetRootElement(document), "Code");
    g_autofree char *message = aws_xml_text(xmlDocGetRootElement(document), "Message");
    if (!code) {
        error_set(error, http_status_error(reply->status), "the server answered with status %d", reply->status);
        return g_strdup("");
    }
    error_set(error, is_transient(code) ? ERROR_LOST : http_status_error(reply->status), "%s (%s, status %d)",
              message ? message : "the server refused", code, reply->status);
    return code;
}
