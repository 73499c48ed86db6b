#include "tpcds/launch/pod_access.h"

#include "storage/location.h"

#define VOLUME_FOLDER "/opt/mr3-run/work-dir/"

/* ---- The location */

bool launch_location_is_on_volume(const char *location)
{
    bool starts_there = g_regex_match_simple("^(file:(//)?)?" VOLUME_FOLDER, location, G_REGEX_RAW, 0);
    bool climbs = g_regex_match_simple("/\\.\\.(/|$)", location, G_REGEX_RAW, 0);
    return starts_there && !climbs;
}

bool launch_location_discards(const char *location)
{
    return g_strcmp0(g_uri_peek_scheme(location), "null") == 0;
}

char *launch_pod_location(DatasetTarget *target, const LaunchStack *stack, GError **error)
{
    g_autofree char *location = dataset_target_known_location(target);
    if (!location) {
        error_set(error, ERROR_USAGE,
                  "--on kubernetes needs --location, or basics.warehouseDir in a configuration file");
        return NULL;
    }
    /* Opening completes hdfs:///PATH from Hadoop's files on this machine, which the Pods lack. */
    if (storage_location_on_hdfs(location) || launch_location_discards(location))
        return dataset_target_open_storage(target, error) ? g_strdup(storage_uri(target->storage)) : NULL;
    if (location_on_s3(location)) {
        g_auto(StorageLocation) parts = { 0 };
        return storage_location_parse(location, &parts, error) ? storage_location_text(&parts) : NULL;
    }
    if (launch_location_is_on_volume(location) && stack->basics->volume_mode != CONFIG_VOLUME_NONE)
        return g_canonicalize_filename(strstr(location, VOLUME_FOLDER), NULL);
    error_set(
        error, ERROR_USAGE,
        "Pods cannot write to %s; give a --location on S3, on HDFS, or on the stack's volume under " VOLUME_FOLDER,
        location);
    dataset_target_explain_location(target, error);
    return NULL;
}

/* ---- The Metastore */

char *launch_metastore_uri(const LaunchStack *stack, const LaunchMetastore *given)
{
    g_autofree char *uri = g_strdup(given->uri);
    if (!uri)
        uri = config_metastore_uri(stack->metastore);
    if (!uri)
        uri = config_metastore_cluster_uri(stack->basics, stack->metastore);
    return uri && g_str_has_prefix(uri, "thrift://") ? g_steal_pointer(&uri) : NULL;
}

static bool uses_kerberos(const LaunchStack *stack)
{
    return stack->hive->authentication == CONFIG_AUTH_KERBEROS;
}

char *launch_metastore_principal(const LaunchStack *stack, const LaunchMetastore *given)
{
    /* The stack's principal does not apply once the user has named another Metastore, or another login. */
    if (given->principal || given->user || given->uri)
        return g_strdup(given->principal);
    if (stack->metastore->principal || !uses_kerberos(stack))
        return g_strdup(stack->metastore->principal);
    return g_strdup_printf("hive/hiveserver2-internal.%s.svc.cluster.local@%s", stack->basics->namespace,
                           stack->basics->kerberos.realm ?: "");
}

/* ---- The credentials */

/* Adds nothing for a value that is NULL. */
static void add_variable(LaunchCredentials *credentials, const char *name, const char *value)
{
    if (value)
        json_object_set_new(credentials->variables, name, json_string(value));
}

static bool add_s3_keys(LaunchCredentials *credentials, const ConfigVariables *variables, GError **error)
{
    const char *access_key = config_variable(variables, "AWS_ACCESS_KEY_ID");
    const char *secret_key = config_variable(variables, "AWS_SECRET_ACCESS_KEY");
    if (!access_key || !secret_key)
        return fail(error, ERROR_USAGE,
                    "the Pods need AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY under secret.secretEnvVars; a value may "
                    "be {env: NAME}");
    add_variable(credentials, "AWS_ACCESS_KEY_ID", access_key);
    add_variable(credentials, "AWS_SECRET_ACCESS_KEY", secret_key);
    add_variable(credentials, "AWS_SESSION_TOKEN", config_variable(variables, "AWS_SESSION_TOKEN"));
    return true;
}

static bool needs_kerberos(const LaunchStack *stack, const char *location, const LaunchMetastore *metastore)
{
    g_autofree char *metastore_principal = metastore ? launch_metastore_principal(stack, metastore) : NULL;
    return metastore_principal || (uses_kerberos(stack) && storage_location_on_hdfs(location));
}

bool launch_credentials_choose(LaunchCredentials *credentials, const LaunchStack *stack, const char *location,
                               const S3Settings *s3, const LaunchMetastore *metastore, GError **error)
{
    *credentials = (LaunchCredentials){
        .variables = json_object(),
        .as_worker = s3->provider == S3_PROVIDER_WEB_IDENTITY || s3->provider == S3_PROVIDER_CONTAINER,
    };
    if (metastore && metastore->tls)
        credentials->metastore_ca_file = stack->login->ca_file;
    if (metastore && metastore->user)
        add_variable(credentials, "MR3CTL_METASTORE_PASSWORD", metastore->password);

    add_variable(credentials, LAUNCH_KMS_KEY_VARIABLE, s3->encryption.key);
    add_variable(credentials, LAUNCH_KMS_CONTEXT_VARIABLE, s3->encryption.context);
    bool needs_s3_keys = location_on_s3(location) && s3->provider == S3_PROVIDER_KEYS;
    if (needs_s3_keys && !add_s3_keys(credentials, stack->variables, error))
        return false;

    if (!needs_kerberos(stack, location, metastore))
        return true;
    if (!stack->login->keytab)
        return fail(error, ERROR_USAGE,
                    "the Pods need a Kerberos login; set hive.login.keytab and hive.login.principal");
    credentials->principal = stack->login->principal;
    credentials->keytab = stack->login->keytab;
    return true;
}

void launch_credentials_clear(LaunchCredentials *credentials)
{
    g_clear_pointer(&credentials->variables, json_decref);
}
