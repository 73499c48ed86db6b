/* Each setting is looked up in hive-site.xml and then in env.sh, checked, and written under its key in a JSON tree.
 * Only the first fault is kept, in the Converter, so the steps need not test for one. What cannot be converted, such as
 * a password, becomes a note for the user. */
#include "mr3env/convert.h"

#include "base/log.h"
#include "base/secret.h"
#include "config/config.h"
#include "db/db.h"
#include "hive/site/site.h"
#include "hive/url/url.h"
#include "mr3env/env_file.h"
#include "storage/location.h"
#include "storage/s3/settings.h"

#define JDO "javax.jdo.option.Connection"
#define HOST_PATTERN "[\\w.:-]+"

typedef struct {
    const Mr3envBenchmark *benchmark;
    EnvFile *script;
    Site *site;
    int hive_version;
    bool on_kubernetes;
    json_t *tree;
    GPtrArray *notes;
    GStringChunk *strings;
    GError *error; /* the first fault */
} Converter;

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

static GError **first_error(Converter *converter)
{
    return converter->error ? NULL : &converter->error;
}

/* Takes the text over, and returns a copy that lasts as long as the conversion. */
static const char *pool_string(Converter *converter, char *owned)
{
    g_autofree char *text = owned;
    return text ? g_string_chunk_insert(converter->strings, text) : NULL;
}

/* MR3 1 has HIVE3_X and HIVE4_X where MR3 2 has HIVE_X. */
static const char *name_in_script(Converter *converter, const char *name)
{
    if (!g_str_has_prefix(name, "HIVE_"))
        return name;
    const char *rest = g_str_equal(name, "HIVE_WAREHOUSE_DIR") ? "HDFS_WAREHOUSE" : name + strlen("HIVE_");
    const char *versioned = pool_string(converter, g_strdup_printf("HIVE%d_%s", converter->hive_version, rest));
    return env_file_sets(converter->script, versioned) ? versioned : name;
}

static const char *get_variable(Converter *converter, const char *name)
{
    return env_file_get(converter->script, name_in_script(converter, name), first_error(converter));
}

static const char *get_property(Converter *converter, const char *name)
{
    const char *raw = site_raw(converter->site, name);
    /* If the property comes from a variable whose value is unknown, report that variable: its message says more. */
    for (size_t i = 0; raw && i < G_N_ELEMENTS(java_properties); i++) {
        if (strstr(raw, java_properties[i].property))
            get_variable(converter, java_properties[i].variable);
    }
    char *value;
    return site_get(converter->site, name, &value, first_error(converter)) ? pool_string(converter, value) : NULL;
}

/* The property wins, since Hive reads hive-site.xml. Usually it only refers to the variable. */
static const char *get_setting(Converter *converter, const char *property_name, const char *variable_name)
{
    return get_property(converter, property_name) ?: get_variable(converter, variable_name);
}

static bool matches(const char *text, const char *pattern)
{
    g_autofree char *whole = g_strdup_printf("\\A(?:%s)\\z", pattern);
    return text && g_utf8_validate(text, -1, NULL) && g_regex_match_simple(whole, text, G_REGEX_CASELESS, 0);
}

/* ---- Writing */

static void add_note(Converter *converter, const char *text)
{
    g_ptr_array_add(converter->notes, (char *)text);
}

static void set_key(Converter *converter, const char *key, json_t *value)
{
    g_auto(GStrv) names = g_strsplit(key, ".", -1);
    json_t *section = converter->tree;
    char **name = names;
    for (; name[1]; section = json_object_get(section, *name++)) {
        if (!json_object_get(section, *name))
            json_object_set_new(section, *name, json_object());
    }
    json_object_set_new(section, *name, value);
}

static void refuse(Converter *converter, const char *key, const char *value)
{
    g_autofree char *shown =
        g_utf8_make_valid(secret_risk("", value) == SECRET_CERTAIN ? "a URL with a password" : value, -1);
    error_set(first_error(converter), ERROR_USAGE,
              "%s cannot be \"%.100s\"; mend that value in env.sh or hive-site.xml", key, shown);
}

static void set_text(Converter *converter, const char *key, const char *value, const char *pattern)
{
    if (matches(value, pattern ?: ".+") && secret_risk("", value) != SECRET_CERTAIN)
        set_key(converter, key, json_string(value));
    else if (value)
        refuse(converter, key, value);
}

static void set_number(Converter *converter, const char *key, const char *value, int64_t max)
{
    gint64 number;
    if (value && g_ascii_string_to_signed(value, 10, 1, max, &number, NULL))
        set_key(converter, key, json_integer(number));
    else if (value)
        refuse(converter, key, value);
}

/* ---- Each part of the installation */

/* The keys go where both mr3ctl and a stack's Hive find them. A stack takes the KMS key only through a variable. */
static void convert_s3_encryption(Converter *converter, const char *bucket)
{
    S3Encryption encryption = { 0 };
    if (!s3_settings_read_encryption(&encryption, converter->site, bucket, first_error(converter)) ||
        !encryption.method)
        return;
    set_key(converter, "config.s3",
            json_pack("{s:s, s:s*, s:s*}", "fs.s3a.encryption.algorithm", encryption.method, "fs.s3a.encryption.key",
                      encryption.key ? "${env.S3_KMS_KEY}" : NULL, "fs.s3a.encryption.context", encryption.context));
    if (encryption.key)
        set_key(converter, "secret.secretEnvVars",
                json_pack("[{s:s, s:s}]", "name", "S3_KMS_KEY", "value", encryption.key));
}

static void convert_s3(Converter *converter, const char *folder)
{
    g_auto(StorageLocation) location = { 0 };
    if (!storage_location_parse(folder, &location, first_error(converter)))
        return;
    convert_s3_encryption(converter, location.authority);
    g_autofree char *bucket_key = g_strdup_printf("fs.s3a.bucket.%s.endpoint", location.authority);
    const char *endpoint = get_property(converter, bucket_key) ?: get_property(converter, "fs.s3a.endpoint");
    if (matches(endpoint, ".*@.*"))
        add_note(converter, "fs.s3a.endpoint holds a login, so it is left out. Set basics.s3aEndpoint.");
    else
        set_text(converter, "basics.s3aEndpoint", endpoint, NULL);
    if (endpoint && !strstr(endpoint, "://"))
        set_key(converter, "basics.s3aEnableSsl",
                json_boolean(!matches(get_property(converter, "fs.s3a.connection.ssl.enabled"), "false")));
    set_text(converter, "basics.s3aRegion", get_setting(converter, "fs.s3a.endpoint.region", "AWS_REGION"), NULL);
    const char *provider = get_property(converter, "fs.s3a.aws.credentials.provider");
    if (matches(provider, "[\\w.]*InstanceProfile\\w*"))
        set_text(converter, "basics.s3aCredentialProvider", "InstanceProfile", NULL);
    else if (matches(provider, "[\\w.]*WebIdentityToken\\w*"))
        set_text(converter, "basics.s3aCredentialProvider", "WebIdentityToken", NULL);
    else if (matches(provider, "[\\w.]*Container\\w*"))
        set_text(converter, "basics.s3aCredentialProvider", "Container", NULL);
    else
        add_note(converter, "Put the S3 keys in $AWS_ACCESS_KEY_ID and $AWS_SECRET_ACCESS_KEY.");
}

static void convert_warehouse(Converter *converter)
{
    const char *folder = get_setting(converter, "hive.metastore.warehouse.dir", "HIVE_WAREHOUSE_DIR");
    if (folder && secret_risk("", folder) == SECRET_CERTAIN) {
        add_note(converter, "The warehouse's URL holds a login, so it is left out. Set basics.warehouseDir.");
        return;
    }
    bool on_yarn = !converter->on_kubernetes && !env_file_sets(converter->script, "PROCESS_CONTAINER_WORKER_ENABLED");
    if (on_yarn && folder && *folder == '/')
        folder = pool_string(converter, g_strconcat("hdfs://", folder, NULL));
    set_text(converter, "basics.warehouseDir", folder, NULL);

    if (on_yarn && matches(folder, "hdfs:.*")) {
        const char *home = env_file_get(converter->script, "HADOOP_HOME", NULL);
        const char *conf = env_file_get(converter->script, "HADOOP_CONF_DIR", NULL);
        if (!conf && home)
            conf = pool_string(converter, g_build_filename(home, "etc/hadoop", NULL));
        set_text(converter, "storage.hadoopConfDir", conf, NULL);
    }
    if (matches(folder, "s3a?:.*"))
        convert_s3(converter, folder);
}

static void convert_hiveserver2_address(Converter *converter)
{
    const char *options = get_variable(converter, "HIVE_SERVER2_JDBC_OPTS");
    bool http = matches(get_property(converter, "hive.server2.transport.mode"), "http") ||
                matches(options, "(.*;)?transportMode=http(;.*)?");
    const char *host =
        get_variable(converter, "HIVE_SERVER2_HOST") ?: get_property(converter, "hive.server2.thrift.bind.host");
    /* In a Pod the host is the Pod's own name. */
    if (converter->on_kubernetes || !host || g_str_equal(host, "0.0.0.0"))
        add_note(converter, "Set basics.hiveserver2Ip to the address at which this machine reaches HiveServer2.");
    else
        set_text(converter, "basics.hiveserver2IpHostname", host, HOST_PATTERN);
    /* Hive's default ports are not ours. */
    set_number(converter, "basics.hiveserver2Port",
               get_setting(converter, "hive.server2.thrift.port", "HIVE_SERVER2_PORT") ?: "10000", G_MAXUINT16);
    if (http) {
        set_number(converter, "basics.hiveserver2HttpPort",
                   get_setting(converter, "hive.server2.thrift.http.port", "HIVE_SERVER2_HTTP_PORT"), G_MAXUINT16);
        set_text(converter, "hive.transportMode", "http", NULL);
        set_text(converter, "hive.httpPath", get_property(converter, "hive.server2.thrift.http.path"), NULL);
    }
    if (matches(get_property(converter, "hive.server2.use.SSL"), "true") || matches(options, "(.*;)?ssl=true(;.*)?")) {
        set_key(converter, "hive.enableSsl", json_true());
        add_note(converter,
                 "If the system does not trust HiveServer2's certificate, name it, in PEM, as hive.login.caFile.");
    }
}

/* Returns whether HiveServer2 wants Kerberos. */
static bool convert_authentication(Converter *converter)
{
    const char *mode = get_setting(converter, "hive.server2.authentication", "HIVE_SERVER2_AUTHENTICATION") ?: "NONE";
    bool password = matches(mode, "LDAP|PAM|CUSTOM"), kerberos = matches(mode, "KERBEROS");
    /* NONE is left out: it is the default, and writing it would open a stack to anyone. PAM and CUSTOM become LDAP,
     * since a client logs in to all three in the same way. */
    if (!matches(mode, "NONE"))
        set_text(converter, "hive.authentication", password ? "LDAP" : pool_string(converter, g_ascii_strup(mode, -1)),
                 "NONE|NOSASL|LDAP|KERBEROS");
    if (matches(mode, "NOSASL"))
        add_note(converter,
                 "NOSASL checks no login: a stack made from this file admits anyone at basics.hiveserver2Ip.");
    if (matches(mode, "NONE") && converter->on_kubernetes)
        add_note(converter, "HiveServer2 checks no login, so a stack made from this file keeps it inside the cluster.");
    if (password)
        add_note(converter, "Put the login to HiveServer2 in $MR3CTL_USER and $MR3CTL_PASSWORD, or in hive.login.");
    if (kerberos)
        set_text(
            converter, "secret.kerberosSecret.server.principal",
            get_setting(converter, "hive.server2.authentication.kerberos.principal", "HIVE_SERVER2_KERBEROS_PRINCIPAL"),
            NULL);
    return kerberos;
}

/* All of hive.metastore.uris but the first. */
static void convert_metastore_fallbacks(Converter *converter, const char *uris)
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
            refuse(converter, "hive.metastore.uris", uris);
    }
    if (json_array_size(fallbacks))
        set_key(converter, "metastore.fallbackUris", g_steal_pointer(&fallbacks));
}

/* Returns whether the Metastore wants Kerberos. */
static bool convert_metastore(Converter *converter)
{
    const char *uris = get_property(converter, "hive.metastore.uris");
    g_autofree char *first = uris ? g_strstrip(g_strndup(uris, strcspn(uris, ","))) : NULL;
    g_autoptr(GUri) uri = first ? g_uri_parse(first, G_URI_FLAGS_NONE, NULL) : NULL;
    if (uris && !(uri && g_uri_get_host(uri)))
        refuse(converter, "hive.metastore.uris", uris);
    const char *host = uri ? g_uri_get_host(uri) : get_variable(converter, "HIVE_METASTORE_HOST");
    if (host && !g_str_has_suffix(host, ".svc.cluster.local")) {
        set_text(converter, "metastore.kind", "external", NULL);
        set_text(converter, "metastore.host", host, HOST_PATTERN);
        if (!uri)
            set_number(converter, "metastore.port", get_variable(converter, "HIVE_METASTORE_PORT"), G_MAXUINT16);
        else if (g_uri_get_port(uri) > 0)
            set_key(converter, "metastore.port", json_integer(g_uri_get_port(uri)));
        if (uris)
            convert_metastore_fallbacks(converter, uris);
    }
    if (matches(get_property(converter, "hive.metastore.use.SSL"), "true"))
        add_note(converter, converter->benchmark->metastore_tls_note);

    const char *secure = get_setting(converter, "hive.metastore.sasl.enabled", "METASTORE_SECURE_MODE");
    bool kerberos = matches(secure ?: get_variable(converter, "SECURE_MODE"), "true");
    if (kerberos)
        set_text(converter, "metastore.principal",
                 get_setting(converter, "hive.metastore.kerberos.principal", "HIVE_METASTORE_KERBEROS_PRINCIPAL"),
                 NULL);
    return kerberos;
}

static void convert_keytab(Converter *converter)
{
    if (converter->on_kubernetes || !env_file_sets(converter->script, "USER_KEYTAB")) {
        add_note(converter, "Run kinit first, or set hive.login.principal and hive.login.keytab.");
        return;
    }
    set_text(converter, "hive.login.principal", get_variable(converter, "USER_PRINCIPAL"), NULL);
    set_text(converter, "hive.login.keytab", get_variable(converter, "USER_KEYTAB"), NULL);
    add_note(converter, "To use kinit's ticket instead of the keytab, delete hive.login.");
}

static void set_database_server(Converter *converter, const char *host, int port)
{
    set_text(converter, "metastore.databaseHost", host, NULL);
    if (port)
        set_key(converter, "metastore.databasePortRaw", json_integer(port));
}

static void convert_database_url(Converter *converter, const char *url)
{
    g_autoptr(DbAddress) address = db_address_parse(url, NULL);
    if (!address || address->search_path || address->certificate_file) {
        add_note(converter,
                 "The database is left out, since this file cannot describe its URL. Try schema --hive-site.");
        return;
    }
    g_autofree char *type = g_ascii_strup(address->dialect->name, -1);
    set_text(converter, "metastore.dbType", type, NULL);
    g_autofree char *list = db_address_list_servers(address);
    const DbServer *first = db_address_server(address, 0);
    if (address->servers->len > 1)
        set_text(converter, "metastore.databaseHost", list, NULL);
    else
        set_database_server(converter, first->host, (int)first->port);
    set_text(converter, "metastore.databaseName", address->database, NULL);
    set_text(converter, "metastore.userName", address->user ?: get_property(converter, JDO "UserName"), NULL);
    if (address->tls >= DB_TLS_REQUIRE) {
        set_key(converter, "metastore.enableMetastoreDatabaseSsl", json_true());
        add_note(converter,
                 "If the system does not trust the database's certificate, give it to schema with --ca-file.");
    }
    if (address->password || site_raw(converter->site, JDO "Password")) {
        set_text(converter, "metastore.password.env", "MR3CTL_DB_PASSWORD", NULL);
        add_note(converter, "Put the database's password in $MR3CTL_DB_PASSWORD.");
    }
}

static void convert_database(Converter *converter)
{
    const char *url = get_property(converter, JDO "URL");
    if (url) {
        convert_database_url(converter, url);
        return;
    }
    const char *type = get_variable(converter, "HIVE_METASTORE_DB_TYPE") ?: "mysql";
    set_text(converter, "metastore.dbType",
             matches(type, "postgresql") ? "POSTGRES" : pool_string(converter, g_ascii_strup(type, -1)),
             "MYSQL|POSTGRES|MSSQL|ORACLE|DERBY");
    g_autoptr(HiveUrl) server = hive_url_new();
    const char *host = get_variable(converter, "HIVE_DATABASE_HOST");
    if (host && hive_url_add_addresses(server, host, first_error(converter))) {
        const HiveAddress *address = &g_array_index(server->addresses, HiveAddress, 0);
        if (server->addresses->len > 1)
            set_text(converter, "metastore.databaseHost", host, NULL);
        else
            set_database_server(converter, address->host, address->port);
    }
    set_text(converter, "metastore.databaseName", get_variable(converter, "HIVE_DATABASE_NAME"), NULL);
    add_note(converter, "No hive-site.xml gave the database's login. Set metastore.userName and $MR3CTL_DB_PASSWORD.");
}

static void convert_benchmark(Converter *converter)
{
    for (const Mr3envVariable *variable = converter->benchmark->variables; variable->name; variable++) {
        const char *value = get_variable(converter, variable->name);
        if (variable->pattern)
            set_text(converter, variable->key, value, variable->pattern);
        else
            set_number(converter, variable->key, value, variable->max);
    }
}

static void convert_all(Converter *converter)
{
    set_key(converter, "basics.hiveVersion", json_integer(converter->hive_version));
    if (converter->on_kubernetes) {
        set_text(converter, "basics.namespace", get_variable(converter, "MR3_NAMESPACE"), NULL);
        add_note(converter, "Volumes, images and sizes are not imported. See mr3ctl stack validate before deploying.");
    }
    convert_hiveserver2_address(converter);
    bool kerberos = convert_authentication(converter);
    kerberos |= convert_metastore(converter);
    if (kerberos)
        convert_keytab(converter);
    convert_database(converter);
    convert_warehouse(converter);
    convert_benchmark(converter);
    if (env_file_sources_others(converter->script))
        add_note(converter, "env.sh runs other scripts, which were not read. Check that they change none of this.");
}

/* ---- Finding the files */

static bool sets_variable(const Converter *converter, const char *prefix, const char *ending)
{
    g_autofree char *name = g_strconcat(prefix, ending, NULL);
    return env_file_sets(converter->script, name);
}

/* Whether the script sets any of MR3's variables that start with `prefix`, which is HIVE, HIVE3 or HIVE4. */
static bool describes_hive(const Converter *converter, const char *prefix)
{
    static const char *const endings[] = { "_DATABASE_NAME", "_DATABASE_HOST",  "_METASTORE_HOST",
                                           "_SERVER2_HOST",  "_HDFS_WAREHOUSE", "_WAREHOUSE_DIR" };
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        if (sets_variable(converter, prefix, endings[i]))
            return true;
    }
    for (const Mr3envVariable *variable = converter->benchmark->variables; variable->name; variable++) {
        if (variable->identifies_script && sets_variable(converter, prefix, variable->name + strlen("HIVE")))
            return true;
    }
    return false;
}

static bool choose_version(Converter *converter, const char *env_path, int asked)
{
    const EnvFile *script = converter->script;
    bool has3 = describes_hive(converter, "HIVE3"), has4 = describes_hive(converter, "HIVE4");
    if (!has3 && !has4 && !describes_hive(converter, "HIVE"))
        return fail(&converter->error, ERROR_USAGE, "%s sets none of MR3's variables, such as HIVE_METASTORE_HOST",
                    env_path);
    if ((has3 || has4) && asked && !(asked == 3 ? has3 : has4))
        return fail(&converter->error, ERROR_USAGE, "%s has no HIVE%d_ variables; leave out --hivesrc%d", env_path,
                    asked, asked);
    if (has3 && has4 && !asked)
        add_note(converter, "This is Hive 3, the default of MR3's scripts. Import with --hivesrc4 for Hive 4.");
    bool is3 = has3 || matches(env_file_get(script, "HIVE_REV", NULL), "3\\..*") ||
               matches(env_file_get(script, "DOCKER_HIVE_IMG", NULL), ".*hive(3:|:3\\.).*");
    int found = is3 ? 3 : 4;
    converter->hive_version = asked ?: found;
    return true;
}

static char *find_hive_site(const char *base, const Mr3envSettings *settings, int version)
{
    g_autofree char *hive = g_strdup_printf("hive%d", version);
    const char *first = settings->conf_folder ?: settings->benchmark->conf_folder;
    const char *second = settings->conf_folder ?: "cluster";
    const char *const folders[][3] = {
        { "conf", first, hive }, { "conf", first, "" }, { "conf", second, hive },
        { "conf", second, "" },  { "conf", "", "" },    { "", "", "" },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *path =
            g_build_filename(base, folders[i][0], folders[i][1], folders[i][2], "hive-site.xml", NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
    return NULL;
}

static bool read_site(Converter *converter, const char *path)
{
    for (size_t i = 0; i < G_N_ELEMENTS(java_properties); i++) {
        const char *value =
            env_file_get(converter->script, name_in_script(converter, java_properties[i].variable), NULL);
        if (value)
            site_define(converter->site, java_properties[i].property, value);
    }
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *core = g_build_filename(folder, "core-site.xml", NULL);
    if (g_file_test(core, G_FILE_TEST_EXISTS) && !site_read(converter->site, core, &converter->error))
        return false;
    return site_read(converter->site, path, &converter->error);
}

static bool read_files(Converter *converter, const char *env_path, const Mr3envSettings *settings)
{
    g_autofree char *absolute = g_canonicalize_filename(env_path, NULL);
    g_autofree char *base = g_path_get_dirname(absolute);
    env_file_define(converter->script, "BASE_DIR", base);
    for (guint i = 0; i < settings->defines->len; i++) {
        const OptionPair *pair = settings->defines->pdata[i];
        env_file_define(converter->script, pair->key, pair->value);
    }
    if (!env_file_read(converter->script, env_path, &converter->error) ||
        !choose_version(converter, env_path, settings->hive_version))
        return false;
    converter->on_kubernetes = env_file_sets(converter->script, "MR3_NAMESPACE");

    g_autofree char *site = g_strdup(settings->hive_site) ?: find_hive_site(base, settings, converter->hive_version);
    log_info("Reading %s and %s; $HOSTNAME is %s", env_path, site ?: "no hive-site.xml (--hive-site names one)",
             env_file_get(converter->script, "HOSTNAME", NULL) ?: g_get_host_name());
    return !site || read_site(converter, site);
}

json_t *mr3env_convert(const char *env_path, const Mr3envSettings *settings, GPtrArray *notes, GError **error)
{
    g_autoptr(EnvFile) script = env_file_new();
    g_autoptr(Site) site = site_new();
    g_autoptr(GStringChunk) strings = g_string_chunk_new(1024);
    g_autoptr(json_t) tree = json_object();
    Converter converter = { .benchmark = settings->benchmark,
                            .script = script,
                            .site = site,
                            .tree = tree,
                            .notes = notes,
                            .strings = strings };
    if (read_files(&converter, env_path, settings))
        convert_all(&converter);
    if (!converter.error)
        return g_steal_pointer(&tree);
    g_propagate_error(error, converter.error);
    return NULL;
}
