/* The Metastore's database: its keys, and what Hive must be told for each type that MR3's configuration allows. */
#include "config/rows.h"

/* ---- Each type's JDBC URL */

static void append_option(GString *url, const char *key, const char *value)
{
    g_string_append_printf(url, "%c%s=", strchr(url->str, '?') ? '&' : '?', key);
    g_string_append_uri_escaped(url, value, "/:", false);
}

static GString *start_url(const char *scheme, const ConfigDatabase *database, char **servers)
{
    g_autofree char *list = g_strjoinv(",", servers), *name = g_uri_escape_string(database->name, NULL, false);
    GString *url = g_string_new(NULL);
    g_string_printf(url, "jdbc:%s://%s/%s", scheme, list, name);
    return url;
}

static char *mysql_url(const ConfigDatabase *database, char **servers, ConfigTrustFiles trust)
{
    GString *url = start_url("mysql", database, servers);
    append_option(url, "createDatabaseIfNotExist", "true");
    if (!config_database_uses_tls(database)) {
        /* Without TLS, the default login of MySQL 8 and later encrypts the password with a key that the server sends.
         */
        g_string_append(url, "&useSSL=false&allowPublicKeyRetrieval=true");
        return g_string_free(url, false);
    }
    /* The driver goes by sslMode since 8.0.13, and by the other three before. */
    g_string_append(url, "&useSSL=true&requireSSL=true&verifyServerCertificate=true");
    if (database->ca_file)
        append_option(url, "sslMode", database->checks_host_name ? "VERIFY_IDENTITY" : "VERIFY_CA");
    if (trust.java_store) {
        g_autofree char *store = g_strconcat("file:", trust.java_store, NULL);
        append_option(url, "trustCertificateKeyStoreUrl", store);
    }
    return g_string_free(url, false);
}

static char *postgres_url(const ConfigDatabase *database, char **servers, ConfigTrustFiles trust)
{
    GString *url = start_url("postgresql", database, servers);
    /* Left to itself, the driver takes a standby too. Its old versions know the primary only as "master". */
    if (servers[1])
        append_option(url, "targetServerType", "master");
    if (config_database_uses_tls(database))
        append_option(url, "ssl", "true");
    /* Otherwise the driver looks only for ~/.postgresql/root.crt. */
    if (trust.java_default)
        append_option(url, "sslfactory", "org.postgresql.ssl.DefaultJavaSSLFactory");
    if (trust.pem) {
        append_option(url, "sslmode", database->checks_host_name ? "verify-full" : "verify-ca");
        append_option(url, "sslrootcert", trust.pem);
    }
    return g_string_free(url, false);
}

static char *mssql_url(const ConfigDatabase *database, char **servers, ConfigTrustFiles trust)
{
    /* The driver decodes no percent signs, but takes any text between braces. */
    g_autofree char *escaped = g_uri_escape_string(database->name, NULL, false);
    g_autoptr(GString) name = g_string_new(database->name);
    if (!g_str_equal(escaped, database->name)) {
        g_string_replace(name, "}", "}}", 0);
        g_string_prepend_c(name, '{');
        g_string_append_c(name, '}');
    }
    GString *url = g_string_new(NULL);
    g_string_printf(url, "jdbc:sqlserver://%s;DatabaseName=%s;encrypt=%s;", servers[0], name->str,
                    config_database_uses_tls(database) ? "true" : "false");
    if (trust.java_store)
        g_string_append_printf(url, "trustStore=%s;", trust.java_store);
    g_autofree char *others = g_strjoinv(",", servers + 1);
    if (*others)
        g_string_append_printf(url, "failoverPartner=%s;", others);
    return g_string_free(url, false);
}

static char *oracle_url(const ConfigDatabase *database, char **servers, ConfigTrustFiles trust G_GNUC_UNUSED)
{
    g_autofree char *list = g_strjoinv(",", servers);
    return g_strdup_printf("jdbc:oracle:thin:@%s//%s/%s", database->ssl ? "tcps:" : "", list, database->name);
}

static char *derby_url(const ConfigDatabase *database, char **servers G_GNUC_UNUSED,
                       ConfigTrustFiles trust G_GNUC_UNUSED)
{
    return g_strdup_printf("jdbc:derby:;databaseName=/opt/mr3-run/work-dir/derby/%s;create=true", database->name);
}

const ConfigDatabaseKind config_database_kinds[] = {
    [CONFIG_MYSQL] = { .name = "MYSQL",
                       .format_url = mysql_url,
                       .driver = "com.mysql.jdbc.Driver",
                       .ranger_connector = "mysql-connector-java-8.0.28.jar",
                       .trust_form = CONFIG_TRUST_JAVA_STORE,
                       .may_skip_host_name = true,
                       .our_image_connects = true },
    [CONFIG_POSTGRES] = { .name = "POSTGRES",
                          .format_url = postgres_url,
                          .driver = "org.postgresql.Driver",
                          .ranger_connector = "postgresql-42.3.2.jar",
                          .trust_form = CONFIG_TRUST_PEM,
                          .may_skip_host_name = true,
                          .we_may_skip_host_name = true,
                          .may_reveal_password = true,
                          .our_image_connects = true },
    [CONFIG_MSSQL] = { .name = "MSSQL",
                       .format_url = mssql_url,
                       .driver = "com.microsoft.sqlserver.jdbc.SQLServerDriver",
                       .ranger_connector = "mssql-jdbc-10.2.0.jre8.jar",
                       .trust_form = CONFIG_TRUST_JAVA_STORE,
                       .may_reveal_password = true,
                       .takes_only_a_mirror = true },
    [CONFIG_ORACLE] = { .name = "ORACLE",
                        .format_url = oracle_url,
                        .driver = "oracle.jdbc.OracleDriver",
                        .ranger_connector = "ojdbc6.jar" },
    [CONFIG_DERBY] = { .name = "DERBY",
                       .format_url = derby_url,
                       .driver = "org.apache.derby.jdbc.EmbeddedDriver",
                       .is_embedded = true },
};

/* ---- The keys */

static const char *kind_name(int index)
{
    return (size_t)index < G_N_ELEMENTS(config_database_kinds) ? config_database_kinds[index].name : NULL;
}

/* clang-format off */
#define SECTION ConfigDatabase
static const Option database_rows[] = {
    { .key = "metastore.dbType", .type = OPTION_CHOICE, AT(type), .choice_name = kind_name, .fallback = "MYSQL",
      .help = "The kind of database behind the Metastore" },
    { TEXT("metastore.databaseHost", host), .help =
      "The database's address; or several, to be tried in turn, as in a,b:3307" },
    { PORT("metastore.databasePortRaw", port), .help = "The port of each that names none, if not the usual one" },
    { TEXT("metastore.databaseName", name), .help = "The database's name" },
    { TEXT("metastore.userName", user), .help = "The database's user" },
    { STACK_SECRET("metastore.password", password), .env = "MR3CTL_DB_PASSWORD",
      .help = "That user's password; _ leaves it to the key store in secret.ssl" },
    { FLAG("metastore.enableMetastoreDatabaseSsl", ssl),
      .help = "Reach the database over TLS, checked against the trust store in secret.ssl" },
    { FILE_PATH("metastore.databaseCaFile", ca_file),
      .help = "Reach the database over TLS, checked against these PEM certificates" },
    { FLAG("metastore.databaseCheckHostName", checks_host_name), .fallback = "true",
      .help = "With databaseCaFile, the server's certificate must name databaseHost" },
};
/* clang-format on */

const OptionGroup config_database_group = OPTION_GROUP("Metastore database", ConfigDatabase, database_rows);

/* Each of the database's servers as a URL has it: HOST or HOST:PORT. */
static GStrv list_database_servers(const ConfigDatabase *database)
{
    GStrv servers = g_strsplit(database->host, ",", -1);
    for (char **server = servers; *server; server++) {
        g_autofree char *written = g_strstrip(*server);
        bool has_port = g_regex_match_simple("^(\\[.*\\]|[^:]*):\\d+$", written, G_REGEX_RAW, 0);
        *server = config_authority(written, has_port ? 0 : database->port);
    }
    return servers;
}

bool config_database_names_host(const ConfigDatabase *database, const char *host)
{
    g_autofree char *wanted = config_authority(host, 0);
    size_t length = strlen(wanted);
    g_auto(GStrv) servers = list_database_servers(database);
    for (char **server = servers; *server; server++) {
        if (g_ascii_strncasecmp(*server, wanted, length) == 0 && (!(*server)[length] || (*server)[length] == ':'))
            return true;
    }
    return false;
}

bool config_database_uses_tls(const ConfigDatabase *database)
{
    return database->ssl || database->ca_file;
}

char *config_database_url(const ConfigDatabase *database)
{
    g_autofree char *pem = database->ca_file ? g_canonicalize_filename(database->ca_file, NULL) : NULL;
    return config_database_url_trusting(database, (ConfigTrustFiles){ .pem = pem });
}

char *config_database_url_trusting(const ConfigDatabase *database, ConfigTrustFiles trust)
{
    const ConfigDatabaseKind *kind = &config_database_kinds[database->type];
    if (!database->name)
        return NULL;
    if (kind->is_embedded)
        return kind->format_url(database, NULL, trust);
    if (!database->host || !*database->host)
        return NULL;
    g_auto(GStrv) servers = list_database_servers(database);
    return kind->format_url(database, servers, trust);
}
