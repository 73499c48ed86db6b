#include "storage/s3/settings.h"

#include "storage/hdfs/hadoop.h"
#include "storage/s3/aws.h"
#include "storage/s3/aws_profile.h"
#include "storage/s3/checksum.h"
#include "storage/s3/encryption.h"

/* Sources are read from the strongest to the weakest, so the first to set a field wins. */
static void set_if_unset(const char **field, const char *value)
{
    if (!*field && value && *value)
        *field = g_intern_string(value);
}

static bool equals_ignoring_case(const char *value, const char *word)
{
    return value && g_ascii_strcasecmp(value, word) == 0;
}

static bool lacks_keys(const S3Settings *s3)
{
    return s3->provider == S3_PROVIDER_KEYS && !s3->access_key && !aws_variable("AWS_ACCESS_KEY_ID");
}

/* Keys come from one source, since half a pair from each would never work. */
static void fill_keys(S3Settings *s3, const char *access_key, const char *secret_key, const char *session_token)
{
    if (!access_key)
        return;
    s3->access_key = g_intern_string(access_key);
    s3->secret_key = g_intern_string(secret_key);
    s3->session_token = g_intern_string(session_token);
}

/* ---- AWS's variables and profile */

static bool ignores_endpoints(const AwsProfile *profile)
{
    const char *variable = aws_variable("AWS_IGNORE_CONFIGURED_ENDPOINT_URLS");
    return equals_ignoring_case(variable ?: aws_profile_get(profile, "ignore_configured_endpoint_urls"), "true");
}

static void read_environment(StorageSettings *settings, const AwsProfile *profile)
{
    S3Settings *s3 = &settings->s3;
    if (!ignores_endpoints(profile)) {
        set_if_unset(&s3->endpoint, aws_variable("AWS_ENDPOINT_URL_S3"));
        set_if_unset(&s3->endpoint, aws_variable("AWS_ENDPOINT_URL"));
        set_if_unset(&s3->sts_endpoint, aws_variable("AWS_ENDPOINT_URL_STS"));
        set_if_unset(&s3->sts_endpoint, aws_variable("AWS_ENDPOINT_URL"));
    }
    set_if_unset(&s3->metadata_endpoint, aws_variable("AWS_EC2_METADATA_SERVICE_ENDPOINT"));
    set_if_unset(&s3->region, aws_variable("AWS_REGION"));
    set_if_unset(&s3->region, aws_variable("AWS_DEFAULT_REGION"));
    set_if_unset(&settings->ca_file, aws_variable("AWS_CA_BUNDLE"));
}

static bool read_profile_endpoint(const AwsProfile *profile, const char *service, const char **field, GError **error)
{
    if (*field || ignores_endpoints(profile))
        return true;
    const char *url;
    if (!aws_profile_endpoint(profile, service, &url, error))
        return false;
    set_if_unset(field, url);
    return true;
}

/* A profile that logs in by a means we lack is refused. Ignoring it would make us write as another user than AWS's own
 * tools would. */
static bool read_profile_keys(S3Settings *s3, const AwsProfile *profile, GError **error)
{
    const char *access_key = aws_profile_get(profile, "aws_access_key_id");
    static const char *const logins[] = { "role_arn", "sso_session", "sso_start_url", "credential_process" };
    for (size_t i = 0; i < G_N_ELEMENTS(logins); i++) {
        if (aws_profile_get(profile, logins[i]))
            return fail(error, ERROR_USAGE,
                        "the AWS profile \"%s\" logs in with %s, which mr3ctl cannot; first run: "
                        "eval \"$(aws configure export-credentials --format env)\"",
                        aws_profile_name(profile), logins[i]);
    }
    fill_keys(s3, access_key, aws_profile_get(profile, "aws_secret_access_key"),
              aws_profile_get(profile, "aws_session_token"));
    return true;
}

static bool read_profile(StorageSettings *settings, const AwsProfile *profile, GError **error)
{
    S3Settings *s3 = &settings->s3;
    set_if_unset(&s3->region, aws_profile_get(profile, "region"));
    set_if_unset(&s3->metadata_endpoint, aws_profile_get(profile, "ec2_metadata_service_endpoint"));
    set_if_unset(&settings->ca_file, aws_profile_get(profile, "ca_bundle"));

    const char *style = aws_profile_get(profile, "s3.addressing_style");
    if (s3->addressing == S3_ADDRESSING_AUTO && equals_ignoring_case(style, "path"))
        s3->addressing = S3_ADDRESSING_PATH;
    if (s3->addressing == S3_ADDRESSING_AUTO && equals_ignoring_case(style, "virtual"))
        s3->addressing = S3_ADDRESSING_VIRTUAL;

    /* This setting asks for a checksum but names no algorithm, so any source that names one wins. */
    const char *when = aws_variable("AWS_REQUEST_CHECKSUM_CALCULATION");
    when = when ?: aws_profile_get(profile, "request_checksum_calculation");
    if (s3->checksum == S3_CHECKSUM_AUTO && equals_ignoring_case(when, "when_supported"))
        s3->checksum = S3_CHECKSUM_CRC32;

    if (lacks_keys(s3) && !read_profile_keys(s3, profile, error))
        return false;
    return read_profile_endpoint(profile, "s3", &s3->endpoint, error) &&
           read_profile_endpoint(profile, "sts", &s3->sts_endpoint, error);
}

/* ---- Hadoop's keys */

typedef struct {
    const Site *site;
    const char *bucket;
    GError *error; /* the first fault */
} S3aKeys;

/* Looks for fs.s3a.NAME, or for `old_name` in its place unless that is NULL. As in Hadoop, the bucket's own keys come
 * before the general ones. The result is static; it is NULL when the key is unset or empty, and after a fault. */
static const char *s3a_get(S3aKeys *keys, const char *name, const char *old_name)
{
    g_autofree char *for_bucket = g_strdup_printf("fs.s3a.bucket.%s.", keys->bucket);
    const char *const prefixes[] = { for_bucket, "fs.s3a." };
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        for (const char *const *each = (const char *const[]){ name, old_name, NULL }; *each; each++) {
            g_autofree char *key = g_strconcat(prefixes[i], *each, NULL);
            g_autofree char *value = NULL;
            if (keys->error || !site_get(keys->site, key, &value, &keys->error))
                return NULL;
            if (value && *value)
                return g_intern_string(value);
        }
    }
    return NULL;
}

static void read_s3a_endpoint(S3Settings *s3, S3aKeys *keys)
{
    const char *endpoint = s3a_get(keys, "endpoint", NULL);
    if (!endpoint)
        return;
    const char *scheme =
        equals_ignoring_case(s3a_get(keys, "connection.ssl.enabled", NULL), "false") ? "http://" : "https://";
    g_autofree char *url = g_strconcat(strstr(endpoint, "://") ? "" : scheme, endpoint, NULL);
    set_if_unset(&s3->endpoint, url);
}

/* Hadoop's key is taken only beside a method that uses KMS. Beside SSE-C it is a secret, and of no use to us. */
static void read_s3a_encryption(S3Encryption *encryption, S3aKeys *keys)
{
    const char *method = s3a_get(keys, "encryption.algorithm", "server-side-encryption-algorithm");
    bool uses_kms = s3_encryption_uses_kms(method);
    if (uses_kms || !encryption->key)
        set_if_unset(&encryption->method, method);
    if (!uses_kms || !s3_encryption_uses_kms(encryption->method))
        return;
    if (!encryption->key)
        encryption->key = s3a_get(keys, "encryption.key", "server-side-encryption.key");
    if (!encryption->context)
        encryption->context = s3a_get(keys, "encryption.context", NULL);
}

static bool s3a_finish(S3aKeys *keys, GError **error)
{
    if (!keys->error)
        return true;
    g_propagate_error(error, keys->error);
    return false;
}

bool s3_settings_read_encryption(S3Encryption *encryption, const Site *site, const char *bucket, GError **error)
{
    S3aKeys keys = { .site = site, .bucket = bucket };
    read_s3a_encryption(encryption, &keys);
    return s3a_finish(&keys, error);
}

/* Readers do not depend on the algorithm, so CRC32 stands in for one that we lack. */
static S3Checksum checksum_named(const char *name)
{
    if (!name || equals_ignoring_case(name, "NONE"))
        return S3_CHECKSUM_AUTO;
    for (int i = 0; s3_checksum_names[i]; i++) {
        if (equals_ignoring_case(name, s3_checksum_names[i]))
            return (S3Checksum)i;
    }
    return S3_CHECKSUM_CRC32;
}

/* A key is looked up only when it is needed, since its value may refer to a variable that only the cluster has. */
static bool read_s3a_keys(S3Settings *s3, const Site *site, const char *bucket, GError **error)
{
    S3aKeys keys = { .site = site, .bucket = bucket };
    if (!s3->endpoint)
        read_s3a_endpoint(s3, &keys);
    if (!s3->region)
        s3->region = s3a_get(&keys, "endpoint.region", NULL);
    if (s3->checksum == S3_CHECKSUM_AUTO)
        s3->checksum = checksum_named(s3a_get(&keys, "create.checksum.algorithm", NULL));
    read_s3a_encryption(&s3->encryption, &keys);
    if (lacks_keys(s3))
        fill_keys(s3, s3a_get(&keys, "access.key", NULL), s3a_get(&keys, "secret.key", NULL),
                  s3a_get(&keys, "session.token", NULL));
    return s3a_finish(&keys, error);
}

static bool read_core_site(StorageSettings *settings, const char *bucket, GError **error)
{
    if (!settings->hdfs.conf_dir)
        return true;
    g_autoptr(Site) site = site_new();
    if (!hadoop_read_site(site, settings->hdfs.conf_dir, "core-site.xml", error))
        return false;
    return read_s3a_keys(&settings->s3, site, bucket, error);
}

/* ---- All together */

/* AWS's tools would try a web identity before the container's keys, while we use one only when the user chooses it. So
 * where there is one, taking the container's keys would make us another user than those tools. */
static bool finds_container_keys(const S3Settings *s3)
{
    if (!lacks_keys(s3) || aws_variable("AWS_WEB_IDENTITY_TOKEN_FILE"))
        return false;
    return aws_variable("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI") || aws_variable("AWS_CONTAINER_CREDENTIALS_FULL_URI");
}

static bool apply_defaults(S3Settings *s3, GError **error)
{
    if (finds_container_keys(s3))
        s3->provider = S3_PROVIDER_CONTAINER;
    /* Many files spell out Hadoop's old default, which stands for every region of AWS. */
    if (equals_ignoring_case(s3->endpoint, "https://s3.amazonaws.com"))
        s3->endpoint = NULL;
    if (s3->encryption.key || s3->encryption.context)
        set_if_unset(&s3->encryption.method, "SSE-KMS");
    g_auto(GStrv) headers = s3_encryption_headers(&s3->encryption, error);
    return headers != NULL;
}

bool s3_settings_complete(StorageSettings *settings, const char *location, const S3Configured *configured,
                          GError **error)
{
    g_auto(StorageLocation) parts = { 0 };
    if (!storage_location_parse(location, &parts, error))
        return false;
    g_autoptr(AwsProfile) profile = aws_profile_load(error);
    if (!profile)
        return false;

    read_environment(settings, profile);
    set_if_unset(&settings->ca_file, configured->ca_file);
    if (!read_s3a_keys(&settings->s3, configured->site, parts.authority, error))
        return false;
    if (!read_core_site(settings, parts.authority, error))
        return false;
    if (!read_profile(settings, profile, error))
        return false;
    return apply_defaults(&settings->s3, error);
}
