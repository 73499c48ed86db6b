#include "cmd/flags/storage.h"

#include "base/log.h"
#include "storage/location.h"
#include "storage/s3/checksum.h"
#include "storage/s3/encryption.h"
#include "storage/s3/settings.h"
#include "tpcds/launch/pod_access.h"

const char *const storage_addressing_names[] = { "auto", "path", "virtual", NULL };
const char *const storage_provider_names[] = { "EnvironmentVariable", "InstanceProfile", "WebIdentityToken",
                                               "Container", NULL };

#define AT(field) .offset = offsetof(StorageOptions, field)

/* clang-format off */
static const Option rows[] = {
    { .name = "s3-endpoint", AT(s3_endpoint), .placeholder = "URL",
      .help = "An S3 server other than AWS (default: $AWS_ENDPOINT_URL_S3, $AWS_ENDPOINT_URL or basics.s3aEndpoint)" },
    { .name = "s3-region", AT(s3_region), .placeholder = "REGION",
      .help = "The bucket's region (default: $AWS_REGION, $AWS_DEFAULT_REGION, basics.s3aRegion, or what the server says)" },
    { .name = "s3-addressing", .key = "storage.s3Addressing", .type = OPTION_CHOICE, AT(s3_addressing),
      .choices = storage_addressing_names,
      .fallback = "auto", .help = "Put the bucket in the path, or in the host name as on AWS" },
    { .name = "s3-credentials", .type = OPTION_CHOICE, .choices = storage_provider_names, AT(s3_provider),
      .help = "Where S3 keys come from (default: basics.s3aCredentialProvider)" },
    { .name = "sts-endpoint", AT(sts_endpoint), .placeholder = "URL",
      .help = "Where a web identity is exchanged for keys (default: $AWS_ENDPOINT_URL_STS, or $AWS_ENDPOINT_URL)" },
    { .name = "s3-encryption", .key = "storage.s3Encryption", .type = OPTION_CHOICE, AT(s3_encryption),
      .choices = s3_encryption_names,
      .help = "How the server encrypts new files, if not as fs.s3a.encryption.algorithm or the bucket's default says" },
    { .name = "s3-kms-key", .key = "storage.s3KmsKey", .env = LAUNCH_KMS_KEY_VARIABLE, AT(s3_kms_key),
      .placeholder = "KEY", .help = "The id, alias or ARN of the KMS key to encrypt with" },
    { .name = "s3-kms-context", .key = "storage.s3KmsContext", .env = LAUNCH_KMS_CONTEXT_VARIABLE, AT(s3_kms_context),
      .placeholder = "K=V,K=V", .help = "The encryption context for that key" },
    { .name = "s3-checksum", .key = "storage.s3Checksum", .type = OPTION_CHOICE, AT(s3_checksum),
      .choices = s3_checksum_names, .fallback = "auto",
      .help = "The checksum to send with each upload; auto sends one when the bucket demands it" },
    { .name = "hadoop-conf", .key = "storage.hadoopConfDir", .env = "HADOOP_CONF_DIR", .type = OPTION_PATH,
      AT(hadoop_conf), .placeholder = "DIR", .help = "The folder of core-site.xml and hdfs-site.xml" },
    { .name = "webhdfs-url", .key = "storage.webhdfsUrls", .type = OPTION_WORDS, AT(webhdfs_urls),
      .placeholder = "URL", .help = "A NameNode's web address, instead of those in Hadoop's files; repeat it for HA" },
    { .name = "storage-ca-file", .key = "storage.caFile", .type = OPTION_PATH, AT(ca_file), .placeholder = "FILE",
      .help = "The certificates, in PEM, by which to trust S3 or WebHDFS" },
    { .name = "storage-connections", .key = "storage.connections", .type = OPTION_INTEGER, AT(connections),
      .fallback = G_STRINGIFY(STORAGE_CONNECTIONS), .min = STORAGE_FEWEST_CONNECTIONS, .max = 4096,
      .help = "The most requests in flight" },
    { .name = "storage-attempts", .key = "storage.attempts", .type = OPTION_INTEGER, AT(attempts),
      .fallback = G_STRINGIFY(STORAGE_ATTEMPTS), .min = 1, .max = 1000, .help = "How often to try each request" },
    { .name = "storage-timeout", .key = "storage.timeout", .type = OPTION_DURATION, AT(timeout),
      .fallback = G_STRINGIFY(STORAGE_TIMEOUT_SECONDS), .min = 0.1, .max = 86400,
      .help = "How long a server may be silent before the request is tried again" },
};
/* clang-format on */

const OptionGroup storage_group = OPTION_GROUP("S3 and HDFS", StorageOptions, rows);

static const char *unless_empty(const char *text)
{
    return text && *text ? text : NULL;
}

/* What the stack's Hive finds in its site files and its environment, as far as S3 goes. */
static Site *configured_site(const Options *options)
{
    const ConfigBasics *basics = options_get(options, &config_basics_group);
    const ConfigVariables *variables = options_get(options, &config_variables_group);
    Site *site = site_new();
    g_autofree char *endpoint = config_s3_url(basics);
    if (endpoint)
        site_define(site, "fs.s3a.endpoint", endpoint);
    if (basics->s3_region)
        site_define(site, "fs.s3a.endpoint.region", basics->s3_region);
    config_define_site_keys(options, site);
    for (guint i = 0; i < variables->variables->len; i++) {
        const ConfigVariable *variable = variables->variables->pdata[i];
        if (variable->value)
            site_define_variable(site, variable->name, variable->value);
    }
    return site;
}

static bool settle_s3(const Options *options, const char *location, StorageSettings *settings, GError **error)
{
    const StorageOptions *given = options_get(options, &storage_group);
    const ConfigBasics *basics = options_get(options, &config_basics_group);
    const ConfigVariables *variables = options_get(options, &config_variables_group);
    static const S3Provider providers[] = {
        [CONFIG_S3_ENVIRONMENT] = S3_PROVIDER_KEYS,
        [CONFIG_S3_INSTANCE] = S3_PROVIDER_INSTANCE,
        [CONFIG_S3_WEB_IDENTITY] = S3_PROVIDER_WEB_IDENTITY,
        [CONFIG_S3_CONTAINER] = S3_PROVIDER_CONTAINER,
    };
    if (given->s3_provider < 0 && basics->s3_provider == CONFIG_S3_NONE)
        return fail(error, ERROR_USAGE, "the location is on S3, but basics.s3aCredentialProvider is DoNotUseS3");

    settings->s3 = (S3Settings){
        .endpoint = unless_empty(given->s3_endpoint),
        .region = unless_empty(given->s3_region),
        .addressing = (S3Addressing)given->s3_addressing,
        .provider = given->s3_provider < 0 ? providers[basics->s3_provider] : (S3Provider)given->s3_provider,
        .access_key = config_variable(variables, "AWS_ACCESS_KEY_ID"),
        .secret_key = config_variable(variables, "AWS_SECRET_ACCESS_KEY"),
        .session_token = config_variable(variables, "AWS_SESSION_TOKEN"),
        .sts_endpoint = unless_empty(given->sts_endpoint),
        .encryption = {
            .method = given->s3_encryption < 0 ? NULL : s3_encryption_names[given->s3_encryption],
            .key = unless_empty(given->s3_kms_key),
            .context = unless_empty(given->s3_kms_context),
        },
        .checksum = (S3Checksum)given->s3_checksum,
    };
    /* --storage-ca-file beats $AWS_CA_BUNDLE, which beats the same setting from the configuration file. */
    g_autoptr(Site) site = configured_site(options);
    S3Configured configured = { .site = site };
    if (!options_given_by_flag(options, &given->ca_file))
        configured.ca_file = g_steal_pointer(&settings->ca_file);
    return s3_settings_complete(settings, location, &configured, error);
}

bool storage_options_settle(const Options *options, const char *location, StorageSettings *settings, GError **error)
{
    const StorageOptions *given = options_get(options, &storage_group);
    const ConfigLogin *login = options_get(options, &config_login_group);
    *settings = (StorageSettings){
        .connections = (int)given->connections,
        .attempts = (int)given->attempts,
        .timeout = given->timeout,
        .ca_file = given->ca_file,
        .hdfs = {
            .conf_dir = unless_empty(given->hadoop_conf),
            .urls = given->webhdfs_urls,
            .principal = login->principal,
            .keytab = login->keytab,
        },
    };
    return !location_on_s3(location) || settle_s3(options, location, settings, error);
}

Storage *storage_options_open(const CommandInvocation *invocation, const char *location, int threads, GError **error)
{
    StorageSettings settings;
    if (!storage_options_settle(invocation->options, location, &settings, error))
        return NULL;
    settings.threads = threads;
    Storage *storage = storage_open(location, &settings, error);
    const char *path = invocation->config_path;
    if (storage && storage_server(storage))
        log_info("Using %s, with %s%s", storage_server(storage),
                 path ? "the configuration in " : "no configuration file", path ? path : "");
    return storage;
}
