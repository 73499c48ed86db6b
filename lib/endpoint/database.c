#include "endpoint/database.h"

#include "hive/site/site.h"

#define JDO "javax.jdo.option.Connection"
#define KEY_STORE_PLACEHOLDER "_" /* what MR3 writes in place of a password that is in the key store */

void endpoint_database_free(EndpointDatabase *database)
{
    if (!database)
        return;
    db_address_free(database->address);
    g_free(database->source);
    g_free(database);
}

static const char *const java_flag_variables[] = { "HADOOP_OPTS", "HADOOP_CLIENT_OPTS", "SERVICE_OPTS" };

/* Hive's container image is given its database in this way, and then needs no site file. */
static bool java_flags_name_database(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(java_flag_variables); i++) {
        if (strstr(g_getenv(java_flag_variables[i]) ?: "", "-D" JDO "URL="))
            return true;
    }
    return false;
}

static void define_from_mr3(Site *site, const char *property, const char *variable, const char *configured)
{
    if (g_getenv(variable))
        site_define(site, property, g_getenv(variable));
    else if (configured && !site_raw(site, property))
        site_define(site, property, configured);
}

/* Defines the properties that a JVM would be given. MR3's scripts make two from variables in env.sh, and Hadoop's
 * scripts pass on the -D flags in their own variables. */
static void define_java_properties(Site *site, const ConfigDatabase *configured)
{
    define_from_mr3(site, "hive.database.host", "HIVE_DATABASE_HOST", configured->host);
    define_from_mr3(site, "hive.database.name", "HIVE_DATABASE_NAME", configured->name);
    for (size_t i = 0; i < G_N_ELEMENTS(java_flag_variables); i++) {
        g_auto(GStrv) words = g_strsplit_set(g_getenv(java_flag_variables[i]) ?: "", " \t\n", -1);
        for (char **word = words; *word; word++) {
            char *value = *word;
            const char *name = strsep(&value, "=");
            if (value && g_str_has_prefix(name, "-D"))
                site_define(site, name + 2, value);
        }
    }
}

static Site *read_site(const EndpointDatabaseRequest *request, GError **error)
{
    g_autoptr(Site) site = site_new();
    for (char **file = request->site_files; file && *file; file++) {
        if (!site_read(site, *file, error))
            return NULL;
    }
    define_java_properties(site, request->configured);
    for (guint i = 0; request->defines && i < request->defines->len; i++) {
        const OptionPair *pair = request->defines->pdata[i];
        site_define(site, pair->key, pair->value);
    }
    return g_steal_pointer(&site);
}

/* Fills in only what the URL left out. */
static void fill_login(EndpointDatabase *database, const char *user, const char *password)
{
    bool is_placeholder = g_strcmp0(password, KEY_STORE_PLACEHOLDER) == 0;
    database->has_key_store |= is_placeholder;
    if (!database->address->user)
        db_address_set(&database->address->user, user);
    if (!database->address->password && !is_placeholder)
        db_address_set(&database->address->password, password);
}

static bool use_url(EndpointDatabase *database, const char *url, const char *origin, GError **error)
{
    database->source = g_strdup_printf("from %s", origin);
    database->address = db_address_parse(url, error);
    if (!database->address)
        g_prefix_error(error, "%s: ", origin);
    return database->address != NULL;
}

static bool has_site_file(const EndpointDatabaseRequest *request)
{
    return request->site_files && *request->site_files;
}

static bool use_site(EndpointDatabase *database, const EndpointDatabaseRequest *request, GError **error)
{
    g_autoptr(Site) site = read_site(request, error);
    if (!site)
        return false;
    g_autofree char *names =
        has_site_file(request) ? g_strjoinv(" and ", request->site_files) : g_strdup("Java's flags");

    /* A value that was given some other way is not looked up, since it may refer to a property that nothing defines. */
    g_autofree char *url = NULL, *user = NULL, *password = NULL;
    g_autoptr(GError) fault = NULL;
    bool resolved = database->address || site_get(site, JDO "URL", &url, &fault);
    if (resolved && !request->user)
        resolved = site_get(site, JDO "UserName", &user, &fault);
    if (!resolved || !site_get_secret(site, JDO "Password", &password, &fault))
        return fail(error, ERROR_USAGE, "%s: %s, or pass --define NAME=VALUE", names, fault->message);

    if (!database->address && !url) {
        g_autofree char *products = db_dialect_list_products();
        return fail(error, ERROR_USAGE,
                    "%s sets no " JDO "URL, which means Derby; give a %s database there or with --url", names,
                    products);
    }
    if (!database->address && !use_url(database, url, names, error))
        return false;
    database->has_key_store = site_raw(site, "hadoop.security.credential.provider.path") != NULL;
    fill_login(database, user, password);
    return true;
}

static bool names_every_server(const ConfigDatabase *configured, const DbAddress *address)
{
    for (unsigned i = 0; i < address->servers->len; i++) {
        if (!config_database_names_host(configured, db_address_server(address, i)->host))
            return false;
    }
    return true;
}

static bool use_configuration(EndpointDatabase *database, const EndpointDatabaseRequest *request, GError **error)
{
    const ConfigDatabase *configured = request->configured;
    g_autofree char *url = config_database_url(configured);
    if (!database->address && !url)
        return fail(error, ERROR_USAGE,
                    "%s names no database; set metastore.databaseHost and metastore.databaseName, or "
                    "pass --url or --local",
                    request->config_path);
    if (!database->address && !use_url(database, url, request->config_path, error))
        return false;
    /* A URL from the command line may name other servers, which must not get the file's login. */
    DbAddress *address = database->address;
    if (configured->host && !names_every_server(configured, address))
        return true;
    fill_login(database, configured->user, configured->password);
    if (!address->ca_file && address->tls >= DB_TLS_VERIFY_CA)
        db_address_set(&address->ca_file, configured->ca_file);
    return true;
}

static bool find_address(EndpointDatabase *database, const EndpointDatabaseRequest *request, GError **error)
{
    bool has_site = has_site_file(request) || (request->obeys_java_flags && java_flags_name_database());
    if (request->local && (request->url || has_site))
        return fail(error, ERROR_USAGE, "--local means the sandbox, so it cannot go with --url or --hive-site");
    if (!request->url && !has_site && !request->config_path) {
        g_autofree char *url = request->find_sandbox_url(error);
        return url && use_url(database, url, "the sandbox", error);
    }
    if (request->url && !use_url(database, request->url, "the command line", error))
        return false;

    bool url_has_password = database->address && database->address->password;
    if (has_site && !use_site(database, request, error))
        return false;
    if (!has_site && request->config_path && !use_configuration(database, request, error))
        return false;
    /* A password from the environment overrides one from a file, but not one that was typed in the URL. */
    if (!url_has_password)
        db_address_set(&database->address->password, request->password.text);
    return true;
}

EndpointDatabase *endpoint_database_choose(const EndpointDatabaseRequest *request, GError **error)
{
    g_autoptr(EndpointDatabase) database = g_new0(EndpointDatabase, 1);
    if (!find_address(database, request, error))
        return NULL;

    DbAddress *address = database->address;
    db_address_set(&address->user, request->user);
    if (request->password.by_flag)
        db_address_set(&address->password, request->password.text);
    db_address_set(&address->ca_file, request->ca_file);
    db_address_set(&address->odbc_driver, request->odbc_driver);
    address->allows_cleartext = request->allows_cleartext;

    /* For an empty name, the libraries would log in as whoever runs them. */
    if (!address->user || !*address->user)
        error_set(error, ERROR_USAGE, "no user is named for the database; pass --user");
    else if (request->ca_file && address->tls < DB_TLS_VERIFY_CA)
        error_set(error, ERROR_USAGE, "--ca-file would go unused, because the URL does not ask for verified TLS");
    else
        return g_steal_pointer(&database);
    return NULL;
}
