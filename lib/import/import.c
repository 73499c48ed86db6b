#include "import/import.h"

#include "base/log.h"
#include "base/secret.h"
#include "config/config.h"
#include "db/db.h"
#include "hive/site/site.h"
#include "hive/url/url.h"
#include "import/env_file.h"
#include "storage/location.h"
#include "storage/s3_settings.h"

#define JDO "javax.jdo.option.Connection"
#define HOST_PATTERN "[\\w.:-]+"

typedef struct {
    EnvFile *script;
    Site *site;
    int hive_version;
    bool on_kubernetes;
    json_t *tree;
    GPtrArray *notes;
    GStringChunk *strings;
    GError *error; /* the first fault; what follows it is thrown away */
} Import;

/* The Java properties that MR3's scripts make from variables, and that its hive-site.xml refers to. */
static const struct {
    const char *property, *variable;
} java_properties[] = {
    { "hive.database.host", "HIVE_DATABASE_HOST" },
    { "hive.database.name", "HIVE_DATABASE_NAME" },
    { "hive.metastore.host", "HIVE_METASTORE_HOST" },
    { "hive.metastore.port", "HIVE_METASTORE_PORT" },
    { "hive.metastore.principal", "HIVE_METASTORE_KERBEROS_PRINCIPAL" },
    { "hive.metastore.secure.mode", "METASTORE_SECURE_MODE" },
    { "hive.secure.mode", "SECURE_MODE" },
    { "hive.warehouse.dir", "HIVE_WAREHOUSE_DIR" },
    { "hive.server2.host", "HIVE_SERVER2_HOST" },
    { "hive.server2.port", "HIVE_SERVER2_PORT" },
    { "hive.server2.http.port", "HIVE_SERVER2_HTTP_PORT" },
    { "hive.server2.authentication.mode", "HIVE_SERVER2_AUTHENTICATION" },
    { "hive.server2.principal", "HIVE_SERVER2_KERBEROS_PRINCIPAL" },
};

/* ---- Reading */

static GError **first_error(Import *import)
{
    return import->error ? NULL : &import->error;
}

static const char *keep(Import *import, char *owned)
{
    g_autofree char *text = owned;
    return text ? g_string_chunk_insert(import->strings, text) : NULL;
}

/* MR3 1 has HIVE3_X and HIVE4_X where MR3 2 has HIVE_X. */
static const char *name_in_script(Import *import, const char *name)
{
    if (!g_str_has_prefix(name, "HIVE_"))
        return name;
    const char *rest = g_str_equal(name, "HIVE_WAREHOUSE_DIR") ? "HDFS_WAREHOUSE" : name + strlen("HIVE_");
    const char *versioned = keep(import, g_strdup_printf("HIVE%d_%s", import->hive_version, rest));
    return env_file_sets(import->script, versioned) ? versioned : name;
}

static const char *variable(Import *import, const char *name)
{
    return env_file_get(import->script, name_in_script(import, name), first_error(import));
}

static const char *property(Import *import, const char *name)
{
    const char *raw = site_raw(import->site, name);
    for (size_t i = 0; raw && i < G_N_ELEMENTS(java_properties); i++) {
        if (strstr(raw, java_properties[i].property))
            variable(import, java_properties[i].variable); /* its fault says more than the property's would */
    }
    char *value;
    return site_get(import->site, name, &value, first_error(import)) ? keep(import, value) : NULL;
}

/* Hive obeys hive-site.xml, which as a rule passes the variable on. */
static const char *setting(Import *import, const char *property_name, const char *variable_name)
{
    return property(import, property_name) ?: variable(import, variable_name);
}

static bool matches(const char *text, const char *pattern)
{
    g_autofree char *whole = g_strdup_printf("\\A(?:%s)\\z", pattern);
    return text && g_utf8_validate(text, -1, NULL) && g_regex_match_simple(whole, text, G_REGEX_CASELESS, 0);
}

/* ---- Writing */

static void note(Import *import, const char *text)
{
    g_ptr_array_add(import->notes, (char *)text);
}

static void put(Import *import, const char *key, json_t *value)
{
    g_auto(GStrv) names = g_strsplit(key, ".", -1);
    json_t *section = import->tree;
    char **name = names;
    for (; name[1]; section = json_object_get(section, *name++)) {
        if (!json_object_get(section, *name))
            json_object_set_new(section, *name, json_object());
    }
    json_object_set_new(section, *name, value);
}

static void refuse(Import *import, const char *key, const char *value)
{
    g_autofree char *shown =
        g_utf8_make_valid(secret_risk("", value) == SECRET_CERTAIN ? "a URL with a password" : value, -1);
    error_set(first_error(import), ERROR_USAGE, "%s cannot be \"%.100s\"; mend that value in env.sh or hive-site.xml",
              key, shown);
}

static void put_text(Import *import, const char *key, const char *value, const char *pattern)
{
    if (matches(value, pattern ?: ".+") && secret_risk("", value) != SECRET_CERTAIN)
        put(import, key, json_string(value));
    else if (value)
        refuse(import, key, value);
}

static void put_number(Import *import, const char *key, const char *value, int64_t max)
{
    gint64 number;
    if (value && g_ascii_string_to_signed(value, 10, 1, max, &number, NULL))
        put(import, key, json_integer(number));
    else if (value)
        refuse(import, key, value);
}

/* ---- Each part of the installation */

/* The keys go where both mr3ctl and a stack's Hive find them. A stack takes the KMS key only through a variable. */
static void import_s3_encryption(Import *import, const char *bucket)
{
    S3Encryption encryption = { 0 };
    if (!s3_settings_read_encryption(&encryption, import->site, bucket, first_error(import)) || !encryption.method)
        return;
    put(import, "config.s3",
        json_pack("{s:s, s:s*, s:s*}", "fs.s3a.encryption.algorithm", encryption.method, "fs.s3a.encryption.key",
                  encryption.key ? "${env.S3_KMS_KEY}" : NULL, "fs.s3a.encryption.context", encryption.context));
    if (encryption.key)
        put(import, "secret.secretEnvVars", json_pack("[{s:s, s:s}]", "name", "S3_KMS_KEY", "value", encryption.key));
}

static void import_warehouse(Import *import)
{
    const char *folder = setting(import, "hive.metastore.warehouse.dir", "HIVE_WAREHOUSE_DIR");
    if (folder && secret_risk("", folder) == SECRET_CERTAIN) {
        note(import, "The warehouse's URL holds a login, so it is left out. Set basics.warehouseDir.");
        return;
    }
    bool on_yarn = !import->on_kubernetes && !env_file_sets(import->script, "PROCESS_CONTAINER_WORKER_ENABLED");
    if (on_yarn && folder && *folder == '/')
        folder = keep(import, g_strconcat("hdfs://", folder, NULL));
    put_text(import, "basics.warehouseDir", folder, NULL);

    if (on_yarn && matches(folder, "hdfs:.*")) {
        const char *home = env_file_get(import->script, "HADOOP_HOME", NULL);
        const char *conf = env_file_get(import->script, "HADOOP_CONF_DIR", NULL);
        put_text(import, "storage.hadoopConfDir",
                 conf || !home ? conf : keep(import, g_build_filename(home, "etc/hadoop", NULL)), NULL);
    }
    g_auto(Location) location = { 0 };
    if (!matches(folder, "s3a?:.*") || !location_parse(folder, &location, first_error(import)))
        return;
    import_s3_encryption(import, location.authority);
    g_autofree char *bucket_key = g_strdup_printf("fs.s3a.bucket.%s.endpoint", location.authority);
    const char *endpoint = property(import, bucket_key) ?: property(import, "fs.s3a.endpoint");
    if (matches(endpoint, ".*@.*"))
        note(import, "fs.s3a.endpoint holds a login, so it is left out. Set basics.s3aEndpoint.");
    else
        put_text(import, "basics.s3aEndpoint", endpoint, NULL);
    if (endpoint && !strstr(endpoint, "://"))
        put(import, "basics.s3aEnableSsl",
            json_boolean(!matches(property(import, "fs.s3a.connection.ssl.enabled"), "false")));
    put_text(import, "basics.s3aRegion", setting(import, "fs.s3a.endpoint.region", "AWS_REGION"), NULL);
    const char *provider = property(import, "fs.s3a.aws.credentials.provider");
    if (matches(provider, "[\\w.]*InstanceProfile\\w*"))
        put_text(import, "basics.s3aCredentialProvider", "InstanceProfile", NULL);
    else if (matches(provider, "[\\w.]*WebIdentityToken\\w*"))
        put_text(import, "basics.s3aCredentialProvider", "WebIdentityToken", NULL);
    else if (matches(provider, "[\\w.]*Container\\w*"))
        put_text(import, "basics.s3aCredentialProvider", "Container", NULL);
    else
        note(import, "Put the S3 keys in $AWS_ACCESS_KEY_ID and $AWS_SECRET_ACCESS_KEY.");
}

static void import_hiveserver2_address(Import *import)
{
    const char *options = variable(import, "HIVE_SERVER2_JDBC_OPTS");
    bool http = matches(property(import, "hive.server2.transport.mode"), "http") ||
                matches(options, "(.*;)?transportMode=http(;.*)?");
    const char *host = variable(import, "HIVE_SERVER2_HOST") ?: property(import, "hive.server2.thrift.bind.host");
    /* In a Pod the host is the Pod's own name. */
    if (import->on_kubernetes || !host || g_str_equal(host, "0.0.0.0"))
        note(import, "Set basics.hiveserver2Ip to the address at which this machine reaches HiveServer2.");
    else
        put_text(import, "basics.hiveserver2IpHostname", host, HOST_PATTERN);
    /* Hive's default ports are not ours. */
    put_number(import, "basics.hiveserver2Port",
               setting(import, "hive.server2.thrift.port", "HIVE_SERVER2_PORT") ?: "10000", G_MAXUINT16);
    if (http) {
        put_number(import, "basics.hiveserver2HttpPort",
                   setting(import, "hive.server2.thrift.http.port", "HIVE_SERVER2_HTTP_PORT"), G_MAXUINT16);
        put_text(import, "hive.transportMode", "http", NULL);
        put_text(import, "hive.httpPath", property(import, "hive.server2.thrift.http.path"), NULL);
    }
    if (matches(property(import, "hive.server2.use.SSL"), "true") || matches(options, "(.*;)?ssl=true(;.*)?")) {
        put(import, "hive.enableSsl", json_true());
        note(import, "If the system does not trust HiveServer2's certificate, name it, in PEM, as hive.login.caFile.");
    }
}

/* Returns whether HiveServer2 wants Kerberos. */
static bool import_authentication(Import *import)
{
    const char *mode = setting(import, "hive.server2.authentication", "HIVE_SERVER2_AUTHENTICATION") ?: "NONE";
    bool password = matches(mode, "LDAP|PAM|CUSTOM"), kerberos = matches(mode, "KERBEROS");
    /* NONE is the default, and written out it would let a stack admit anyone. A client logs in to LDAP, PAM and CUSTOM
     * alike. */
    if (!matches(mode, "NONE"))
        put_text(import, "hive.authentication", password ? "LDAP" : keep(import, g_ascii_strup(mode, -1)),
                 "NONE|NOSASL|LDAP|KERBEROS");
    if (matches(mode, "NOSASL"))
        note(import, "NOSASL checks no login: a stack made from this file admits anyone at basics.hiveserver2Ip.");
    if (matches(mode, "NONE") && import->on_kubernetes)
        note(import, "HiveServer2 checks no login, so a stack made from this file keeps it inside the cluster.");
    if (password)
        note(import, "Put the login to HiveServer2 in $MR3CTL_USER and $MR3CTL_PASSWORD, or in hive.login.");
    if (kerberos)
        put_text(import, "secret.kerberosSecret.server.principal",
                 setting(import, "hive.server2.authentication.kerberos.principal", "HIVE_SERVER2_KERBEROS_PRINCIPAL"),
                 NULL);
    return kerberos;
}

/* All of hive.metastore.uris but the first. */
static void import_metastore_fallbacks(Import *import, const char *uris)
{
    g_auto(GStrv) items = g_strsplit(strchrnul(uris, ','), ",", -1);
    g_autoptr(json_t) fallbacks = json_array();
    for (char **item = items; *item; item++) {
        if (!*g_strstrip(*item))
            continue;
        g_autoptr(GUri) uri = config_metastore_parse_uri(*item);
        if (uri)
            json_array_append_new(fallbacks, json_string(*item));
        else
            refuse(import, "hive.metastore.uris", uris);
    }
    if (json_array_size(fallbacks))
        put(import, "metastore.fallbackUris", g_steal_pointer(&fallbacks));
}

/* Returns whether the Metastore wants Kerberos. */
static bool import_metastore(Import *import)
{
    const char *uris = property(import, "hive.metastore.uris");
    g_autofree char *first = uris ? g_strstrip(g_strndup(uris, strcspn(uris, ","))) : NULL;
    g_autoptr(GUri) uri = first ? g_uri_parse(first, G_URI_FLAGS_NONE, NULL) : NULL;
    if (uris && !(uri && g_uri_get_host(uri)))
        refuse(import, "hive.metastore.uris", uris);
    const char *host = uri ? g_uri_get_host(uri) : variable(import, "HIVE_METASTORE_HOST");
    if (host && !g_str_has_suffix(host, ".svc.cluster.local")) {
        put_text(import, "metastore.kind", "external", NULL);
        put_text(import, "metastore.host", host, HOST_PATTERN);
        if (!uri)
            put_number(import, "metastore.port", variable(import, "HIVE_METASTORE_PORT"), G_MAXUINT16);
        else if (g_uri_get_port(uri) > 0)
            put(import, "metastore.port", json_integer(g_uri_get_port(uri)));
        if (uris)
            import_metastore_fallbacks(import, uris);
    }
    if (matches(property(import, "hive.metastore.use.SSL"), "true"))
        note(import, "The Metastore speaks TLS: give --metastore-tls to tpcds gen and tpcds load.");

    const char *secure = setting(import, "hive.metastore.sasl.enabled", "METASTORE_SECURE_MODE");
    bool kerberos = matches(secure ?: variable(import, "SECURE_MODE"), "true");
    if (kerberos)
        put_text(import, "metastore.principal",
                 setting(import, "hive.metastore.kerberos.principal", "HIVE_METASTORE_KERBEROS_PRINCIPAL"), NULL);
    return kerberos;
}

static void import_keytab(Import *import)
{
    if (import->on_kubernetes || !env_file_sets(import->script, "USER_KEYTAB")) {
        note(import, "Run kinit first, or set hive.login.principal and hive.login.keytab.");
        return;
    }
    put_text(import, "hive.login.principal", variable(import, "USER_PRINCIPAL"), NULL);
    put_text(import, "hive.login.keytab", variable(import, "USER_KEYTAB"), NULL);
    note(import, "To use kinit's ticket instead of the keytab, delete hive.login.");
}

static void put_database_server(Import *import, const char *host, int port)
{
    put_text(import, "metastore.databaseHost", host, NULL);
    if (port)
        put(import, "metastore.databasePortRaw", json_integer(port));
}

static void import_database_url(Import *import, const char *url)
{
    g_autoptr(DbAddress) address = db_address_parse(url, NULL);
    if (!address || address->search_path || address->certificate_file) {
        note(import, "The database is left out, since this file cannot describe its URL. Try schema --hive-site.");
        return;
    }
    static const char *const types[] = { [DB_POSTGRES] = "POSTGRES", [DB_MYSQL] = "MYSQL", [DB_MSSQL] = "MSSQL" };
    put_text(import, "metastore.dbType", types[address->dialect], NULL);
    g_autofree char *list = db_address_list_servers(address);
    const DbServer *first = db_address_server(address, 0);
    if (address->servers->len > 1)
        put_text(import, "metastore.databaseHost", list, NULL);
    else
        put_database_server(import, first->host, (int)first->port);
    put_text(import, "metastore.databaseName", address->database, NULL);
    put_text(import, "metastore.userName", address->user ?: property(import, JDO "UserName"), NULL);
    if (address->tls >= DB_TLS_REQUIRE) {
        put(import, "metastore.enableMetastoreDatabaseSsl", json_true());
        note(import, "If the system does not trust the database's certificate, give it to schema with --ca-file.");
    }
    if (address->password || site_raw(import->site, JDO "Password")) {
        put_text(import, "metastore.password.env", "MR3CTL_DB_PASSWORD", NULL);
        note(import, "Put the database's password in $MR3CTL_DB_PASSWORD.");
    }
}

static void import_database(Import *import)
{
    const char *url = property(import, JDO "URL");
    if (url) {
        import_database_url(import, url);
        return;
    }
    const char *type = variable(import, "HIVE_METASTORE_DB_TYPE") ?: "mysql";
    put_text(import, "metastore.dbType",
             matches(type, "postgresql") ? "POSTGRES" : keep(import, g_ascii_strup(type, -1)),
             "MYSQL|POSTGRES|MSSQL|ORACLE|DERBY");
    g_autoptr(HiveUrl) server = hive_url_new();
    const char *host = variable(import, "HIVE_DATABASE_HOST");
    if (host && hive_url_add_addresses(server, host, first_error(import))) {
        const HiveAddress *address = &g_array_index(server->addresses, HiveAddress, 0);
        if (server->addresses->len > 1)
            put_text(import, "metastore.databaseHost", host, NULL);
        else
            put_database_server(import, address->host, address->port);
    }
    put_text(import, "metastore.databaseName", variable(import, "HIVE_DATABASE_NAME"), NULL);
    note(import, "No hive-site.xml gave the database's login. Set metastore.userName and $MR3CTL_DB_PASSWORD.");
}

static void import_all(Import *import)
{
    put(import, "basics.hiveVersion", json_integer(import->hive_version));
    if (import->on_kubernetes) {
        put_text(import, "basics.namespace", variable(import, "MR3_NAMESPACE"), NULL);
        note(import, "Volumes, images and sizes are not imported. See mr3ctl stack validate before deploying.");
    }
    import_hiveserver2_address(import);
    bool kerberos = import_authentication(import);
    kerberos |= import_metastore(import);
    if (kerberos)
        import_keytab(import);
    import_database(import);
    import_warehouse(import);
    put_number(import, "tpcds.scale", variable(import, "HIVE_DS_SCALE_FACTOR"), 100000);
    put_text(import, "tpcds.format", variable(import, "HIVE_DS_FORMAT"), "orc|parquet|textfile|rcfile");
    if (env_file_sources_others(import->script))
        note(import, "env.sh runs other scripts, which were not read. Check that they change none of this.");
}

/* ---- Finding the files */

static bool describes_hive(const EnvFile *script, const char *prefix)
{
    static const char *const signs[] = { "DATABASE_NAME",  "DATABASE_HOST", "METASTORE_HOST", "SERVER2_HOST",
                                         "HDFS_WAREHOUSE", "WAREHOUSE_DIR", "DS_SCALE_FACTOR" };
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++) {
        g_autofree char *name = g_strconcat(prefix, "_", signs[i], NULL);
        if (env_file_sets(script, name))
            return true;
    }
    return false;
}

static bool choose_version(Import *import, const char *env_path, int asked)
{
    const EnvFile *script = import->script;
    bool has3 = describes_hive(script, "HIVE3"), has4 = describes_hive(script, "HIVE4");
    if (!has3 && !has4 && !describes_hive(script, "HIVE"))
        return fail(&import->error, ERROR_USAGE, "%s sets none of MR3's variables, such as HIVE_METASTORE_HOST",
                    env_path);
    if ((has3 || has4) && asked && !(asked == 3 ? has3 : has4))
        return fail(&import->error, ERROR_USAGE, "%s has no HIVE%d_ variables; leave out --hivesrc%d", env_path, asked,
                    asked);
    if (has3 && has4 && !asked)
        note(import, "This is Hive 3, the default of MR3's scripts. Import with --hivesrc4 for Hive 4.");
    bool is3 = has3 || matches(env_file_get(script, "HIVE_REV", NULL), "3\\..*") ||
               matches(env_file_get(script, "DOCKER_HIVE_IMG", NULL), ".*hive(3:|:3\\.).*");
    import->hive_version = asked ?: is3 ? 3 : 4;
    return true;
}

static char *find_hive_site(const char *base, const char *mode, int version)
{
    g_autofree char *hive = g_strdup_printf("hive%d", version);
    const char *const folders[][3] = {
        { "conf", mode ?: "tpcds", hive },
        { "conf", mode ?: "tpcds", "" },
        { "conf", mode ?: "cluster", hive },
        { "conf", mode ?: "cluster", "" },
        { "conf", "", "" },
        { "", "", "" },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *path =
            g_build_filename(base, folders[i][0], folders[i][1], folders[i][2], "hive-site.xml", NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
    return NULL;
}

static bool read_site(Import *import, const char *path)
{
    for (size_t i = 0; i < G_N_ELEMENTS(java_properties); i++) {
        const char *value = env_file_get(import->script, name_in_script(import, java_properties[i].variable), NULL);
        if (value)
            site_define(import->site, java_properties[i].property, value);
    }
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *core = g_build_filename(folder, "core-site.xml", NULL);
    return (!g_file_test(core, G_FILE_TEST_EXISTS) || site_read(import->site, core, &import->error)) &&
           site_read(import->site, path, &import->error);
}

static bool read_files(Import *import, const char *env_path, const ImportSettings *settings)
{
    g_autofree char *absolute = g_canonicalize_filename(env_path, NULL);
    g_autofree char *base = g_path_get_dirname(absolute);
    env_file_define(import->script, "BASE_DIR", base);
    for (guint i = 0; i < settings->defines->len; i++) {
        const OptionPair *pair = settings->defines->pdata[i];
        env_file_define(import->script, pair->key, pair->value);
    }
    if (!env_file_read(import->script, env_path, &import->error) ||
        !choose_version(import, env_path, settings->hive_version))
        return false;
    import->on_kubernetes = env_file_sets(import->script, "MR3_NAMESPACE");

    g_autofree char *site = g_strdup(settings->hive_site) ?: find_hive_site(base, settings->mode, import->hive_version);
    log_info("Reading %s and %s; $HOSTNAME is %s", env_path, site ?: "no hive-site.xml (--hive-site names one)",
             env_file_get(import->script, "HOSTNAME", NULL) ?: g_get_host_name());
    return !site || read_site(import, site);
}

json_t *import_mr3(const char *env_path, const ImportSettings *settings, GPtrArray *notes, GError **error)
{
    g_autoptr(EnvFile) script = env_file_new();
    g_autoptr(Site) site = site_new();
    g_autoptr(GStringChunk) strings = g_string_chunk_new(1024);
    g_autoptr(json_t) tree = json_object();
    Import import = { .script = script, .site = site, .tree = tree, .notes = notes, .strings = strings };
    if (read_files(&import, env_path, settings))
        import_all(&import);
    if (!import.error)
        return g_steal_pointer(&tree);
    g_propagate_error(error, import.error);
    return NULL;
}
