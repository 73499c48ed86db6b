#include "stack/client.h"

#include "base/log.h"
#include "base/secret.h"
#include "config/export.h"
#include "kube/kubectl.h"
#include "stack/internal.h"

static const StackClient clients[] = {
    { .name = "spark", .file = "spark.properties", .uses_metastore = true, .has_hive_jars = true },
    { .name = "trino", .file = "trino.properties", .uses_metastore = true },
    { .name = "presto", .file = "presto.properties", .uses_metastore = true },
    { .name = "impala", .file = "impala.xml", .uses_metastore = true },
    { .name = "hue", .file = "hue.ini" },
    { .name = "beeline", .file = "beeline.properties" },
    { .name = "odbc", .file = "odbc.ini", .uses_our_driver = true },
};

const StackClient *stack_client_get(int index)
{
    return (size_t)index < G_N_ELEMENTS(clients) ? &clients[index] : NULL;
}

const char *stack_client_name(int index)
{
    const StackClient *client = stack_client_get(index);
    return client ? client->name : NULL;
}

ConfigInstallation stack_client_read_installation(const StackClient *client, const Options *options)
{
    ConfigInstallation servers = config_installation_read(options);
    if (client->uses_metastore || !config_hiveserver2_is_forwarded(options))
        return servers;
    ConfigBasics *basics = &servers.basics;
    if (basics->hiveserver2_ip) {
        log_warning("the stack opens %s only once hive.authentication is set", basics->hiveserver2_ip);
        return servers;
    }
    log_info("HiveServer2 is inside the cluster. Reach it with: kubectl port-forward -n %s service/hiveserver2 %d",
             basics->namespace, config_hiveserver2_port(basics, &servers.hive));
    basics->hiveserver2_ip = KUBECTL_TUNNEL_HOST;
    return servers;
}

/* Takes `text` over. */
static void set_text(json_t *values, const char *name, char *text)
{
    json_object_set_new(values, name, text && *text ? json_string_nocheck(text) : json_null());
    g_free(text);
}

static char *copy_secret(const StackClientRequest *request, const char *text)
{
    return g_strdup(text && !request->show_secrets ? STACK_CLIENT_HIDDEN : text);
}

static bool check_direct(const ConfigDatabase *database, const StackClient *client, GError **error)
{
    if (!client->has_hive_jars)
        return fail(error, ERROR_USAGE, "--direct is for Spark alone");
    if (config_database_kinds[database->type].is_embedded || !database->host || !database->name)
        return fail(error, ERROR_USAGE,
                    "--direct needs a database server: set metastore.dbType, databaseHost and databaseName");
    if (!database->password || g_str_equal(database->password, "_"))
        return fail(error, ERROR_USAGE, "--direct needs the database's password: set $MR3CTL_DB_PASSWORD");
    if (database->ca_file && config_database_kinds[database->type].trust_form != CONFIG_TRUST_PEM)
        log_warning("this database's driver reads no PEM file, so Spark's Java must itself trust %s",
                    database->ca_file);
    return true;
}

static bool check_request(const ConfigInstallation *servers, const StackClientRequest *request, GError **error)
{
    const char *name = request->client->name;
    const ConfigBasics *basics = &servers->basics;
    if (secret_risk("", basics->warehouse_dir ?: "") == SECRET_CERTAIN ||
        secret_risk("", basics->s3_endpoint ?: "") == SECRET_CERTAIN)
        return fail(error, ERROR_USAGE, "move the login in warehouseDir or s3aEndpoint to secret.secretEnvVars");
    if (request->direct)
        return check_direct(&servers->database, request->client, error);
    if (!request->client->uses_metastore) {
        if (!config_hiveserver2_host(basics, &servers->hive))
            return fail(error, ERROR_USAGE, "%s needs HiveServer2's address: set basics.hiveserver2Ip", name);
        return true;
    }
    g_autofree char *uri = config_metastore_cluster_uri(&servers->basics, &servers->metastore);
    if (!uri)
        return fail(error, ERROR_USAGE, "%s needs the Metastore's address: set metastore.host", name);
    if (servers->metastore_password && !request->client->has_hive_jars)
        return fail(error, ERROR_USAGE,
                    "%s cannot send the Metastore's password. To let every user of this machine in without one, run: "
                    "mr3ctl local up --open-metastore",
                    name);
    return true;
}

static void set_metastore(json_t *values, const ConfigInstallation *servers, const StackClientRequest *request)
{
    const ConfigBasics *basics = &servers->basics;
    const ConfigMetastore *metastore = &servers->metastore;
    char *outside = config_metastore_uri(metastore);
    json_object_set_new(values, "insideCluster", json_boolean(!outside));
    set_text(values, "metastoreUri", outside ?: config_metastore_cluster_uri(basics, metastore));
    set_text(values, "metastorePassword", copy_secret(request, servers->metastore_password));
    char *principal = g_strdup(metastore->principal);
    if (!principal && servers->hive.authentication == CONFIG_AUTH_KERBEROS) {
        g_autofree char *server = config_hiveserver2_principal(basics, &servers->hive);
        principal = g_strdup_printf("%.*s/hiveserver2-internal.%s.svc.cluster.local%s", (int)strcspn(server, "/@"),
                                    server, basics->namespace, strchrnul(server, '@'));
    }
    set_text(values, "metastorePrincipal", principal);

    set_text(values, "databaseUrl", request->direct ? config_database_url(&servers->database) : NULL);
    set_text(values, "databaseDriver", g_strdup(config_database_kinds[servers->database.type].driver));
    set_text(values, "databaseUser", g_strdup(servers->database.user));
    set_text(values, "databasePassword", copy_secret(request, servers->database.password));
    set_text(values, "hiveRelease", g_strdup(servers->hive_release));
    json_object_set_new(values, "hive3", json_boolean(g_str_has_prefix(servers->hive_release, "3.")));
    set_text(values, "hiveJars", request->hive_jars ? g_canonicalize_filename(request->hive_jars, NULL) : NULL);
}

static void set_storage(json_t *values, const ConfigInstallation *servers, const StackClientRequest *request)
{
    const ConfigBasics *basics = &servers->basics;
    bool s3 = basics->warehouse_dir && g_str_has_prefix(basics->warehouse_dir, "s3a://");
    bool keys = s3 && basics->s3_provider == CONFIG_S3_ENVIRONMENT;
    const GPtrArray *variables = servers->variables.variables;
    for (guint i = 0; keys && i < variables->len; i++) {
        const ConfigVariable *variable = variables->pdata[i];
        if (!variable->value && g_str_has_prefix(variable->name, "AWS_"))
            log_warning("only the cluster has %s, so give it to this program yourself", variable->name);
    }
    json_object_set_new(values, "s3", json_boolean(s3));
    set_text(values, "warehouse", g_strdup(basics->warehouse_dir));
    set_text(values, "s3Url", s3 ? config_s3_url(basics) : NULL);
    set_text(values, "s3Region", s3 ? g_strdup(basics->s3_region) : NULL);
    set_text(values, "s3Key",
             keys ? copy_secret(request, config_variable(&servers->variables, "AWS_ACCESS_KEY_ID")) : NULL);
    set_text(values, "s3Secret",
             keys ? copy_secret(request, config_variable(&servers->variables, "AWS_SECRET_ACCESS_KEY")) : NULL);
}

static void set_hiveserver2(json_t *values, const ConfigInstallation *servers, const StackClientRequest *request)
{
    const ConfigHive *hive = &servers->hive;
    config_export_values(values, &config_hive_group, hive);
    set_text(values, "url", config_hiveserver2_url(&servers->basics, hive));
    set_text(values, "host", g_strdup(config_hiveserver2_host(&servers->basics, hive)));
    json_object_set_new(values, "port", json_integer(config_hiveserver2_port(&servers->basics, hive)));
    set_text(values, "principal", config_hiveserver2_principal(&servers->basics, hive));
    set_text(values, "user", g_strdup(servers->login.user));
    set_text(values, "password", copy_secret(request, servers->login.password));
    set_text(values, "caFile", servers->login.ca_file ? g_canonicalize_filename(servers->login.ca_file, NULL) : NULL);
    set_text(values, "odbcDriver", g_strdup(request->odbc_driver));
}

/* INI files have no way to quote a line end; their readers drop blanks around a value, and Hue's fills in %(name)s. */
static bool check_fits(json_t *values, bool ini, GError **error)
{
    const char *name;
    json_t *value;
    json_object_foreach (values, name, value) {
        const char *text = json_string_value(value) ?: "";
        if (!stack_text_is_printable(text))
            return fail(error, ERROR_USAGE, "the %s must be UTF-8 text with no control characters", name);
        if (ini && g_regex_match_simple("\\n|'''|^\\s|\\s$|%\\(.*\\)s", text, 0, 0))
            return fail(error, ERROR_USAGE,
                        "an INI file cannot hold this %s, with its line end, ''', %%(...)s or outer blank", name);
    }
    return true;
}

char *stack_client_render(const ConfigInstallation *servers, const StackClientRequest *request, GError **error)
{
    if (!check_request(servers, request, error))
        return NULL;
    g_autofree char *path = g_strconcat(STACK_DATA "clients/", request->client->file, NULL);
    g_autoptr(json_t) values = json_object();
    set_hiveserver2(values, servers, request);
    if (request->client->uses_metastore) {
        set_metastore(values, servers, request);
        set_storage(values, servers, request);
    }
    if (!check_fits(values, g_str_has_suffix(path, ".ini"), error))
        return NULL;
    return template_fill(path, values);
}
