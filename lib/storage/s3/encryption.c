#include "storage/s3/encryption.h"

#include "base/json.h"
#include "storage/s3/aws.h"

#define HEADER "x-amz-server-side-encryption"
#define KMS_KEY_PATTERN "^[\\w:/+=,.@-]{1,2048}\\z"

/* After the first, the names come in pairs: the usual one, and the one that the header takes. */
const char *const s3_encryption_names[] = {
    "default", "SSE-S3", "AES256", "SSE-KMS", "aws:kms", "DSSE-KMS", "aws:kms:dsse", NULL,
};

/* NULL for the bucket's default, and for a method that we lack. */
static const char *header_value(const char *method)
{
    for (const char *const *pair = s3_encryption_names + 1; method && *pair; pair += 2) {
        if (g_ascii_strcasecmp(method, pair[0]) == 0 || g_ascii_strcasecmp(method, pair[1]) == 0)
            return pair[1];
    }
    return NULL;
}

bool s3_encryption_uses_kms(const char *method)
{
    return g_str_has_prefix(header_value(method) ?: "", "aws:kms");
}

/* The header holds the pairs as a JSON object in base 64. */
static char *context_header(const char *context, GError **error)
{
    g_autoptr(json_t) object = json_object();
    g_auto(GStrv) pairs = g_strsplit_set(context, ",", -1);
    for (char **pair = pairs; *pair; pair++) {
        if (!*g_strstrip(*pair))
            continue;
        g_auto(GStrv) parts = g_strsplit(*pair, "=", 2);
        if (!parts[1] || json_object_set_new(object, g_strstrip(parts[0]), json_string(g_strstrip(parts[1]))) != 0) {
            error_set(error, ERROR_USAGE, "write the KMS encryption context as KEY=VALUE,KEY=VALUE");
            return NULL;
        }
    }
    g_autofree char *text = json_dumps(object, JSON_COMPACT);
    g_autofree char *encoded = g_base64_encode((const guchar *)text, strlen(text));
    return g_strconcat(HEADER "-context:", encoded, NULL);
}

/* No message shows the key, or an unknown method: Hadoop keeps SSE-C's secret key in the same settings. */
static bool check_encryption(const S3Encryption *encryption, GError **error)
{
    const char *method = encryption->method;
    if (method && !header_value(method) && !g_str_equal(method, s3_encryption_names[0]))
        return fail(error, ERROR_USAGE,
                    "fs.s3a.encryption.algorithm is none of AES256, SSE-KMS and DSSE-KMS, and mr3ctl cannot encrypt "
                    "with keys that the client holds; write to another bucket, or choose with --s3-encryption");
    if ((encryption->key || encryption->context) && !s3_encryption_uses_kms(method))
        return fail(error, ERROR_USAGE, "a KMS key or context goes with --s3-encryption SSE-KMS or DSSE-KMS");
    if (encryption->key && !g_regex_match_simple(KMS_KEY_PATTERN, encryption->key, G_REGEX_RAW, 0))
        return fail(error, ERROR_USAGE, "give the KMS key by its id, its alias or its ARN");
    return true;
}

GStrv s3_encryption_headers(const S3Encryption *encryption, GError **error)
{
    if (!check_encryption(encryption, error))
        return NULL;
    g_autofree char *context = NULL;
    if (encryption->context && !(context = context_header(encryption->context, error)))
        return NULL;
    GPtrArray *headers = g_ptr_array_new();
    if (header_value(encryption->method))
        g_ptr_array_add(headers, g_strconcat(HEADER ":", header_value(encryption->method), NULL));
    if (encryption->key)
        g_ptr_array_add(headers, g_strconcat(HEADER "-aws-kms-key-id:", encryption->key, NULL));
    if (context)
        g_ptr_array_add(headers, g_steal_pointer(&context));
    g_ptr_array_add(headers, NULL);
    return (GStrv)g_ptr_array_free(headers, FALSE);
}

GStrv s3_encryption_default_headers(const xmlNode *configuration)
{
    g_autofree char *method = aws_xml_text(configuration, "SSEAlgorithm");
    g_autofree char *key = aws_xml_text(configuration, "KMSMasterKeyID");
    if (!header_value(method))
        return NULL;
    return s3_encryption_headers(&(S3Encryption){ .method = method, .key = key && *key ? key : NULL }, NULL);
}
