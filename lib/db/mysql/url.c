/* The JDBC URLs of MySQL's driver and of MariaDB's. */
#include "db/mysql/mysql.h"

/* Either project's driver may be reading the URL, so every spelling of the mode counts. */
static int read_tls_mode(DbJdbcUrl *url)
{
    static const int modes[] = { DB_TLS_OFF,         DB_TLS_PREFER,      DB_TLS_REQUIRE, DB_TLS_VERIFY_CA,
                                 DB_TLS_VERIFY_FULL, DB_TLS_OFF,         DB_TLS_REQUIRE, DB_TLS_VERIFY_CA,
                                 DB_TLS_VERIFY_FULL, DB_TLS_VERIFY_FULL, DB_TLS_OFF,     DB_TLS_VERIFY_FULL };
    int choice = db_jdbc_get_choice(url, "sslMode",
                                    "DISABLED|PREFERRED|REQUIRED|VERIFY_CA|VERIFY_IDENTITY|"
                                    "disable|trust|verify-ca|verify-full|VERIFY_FULL|false|true");
    return choice == DB_JDBC_UNSET ? DB_JDBC_UNSET : modes[choice];
}

static DbTls choose_tls(DbJdbcUrl *url, const DbAddress *address, bool mariadb)
{
    int mode = read_tls_mode(url), use = db_jdbc_get_flag(url, "useSSL");
    int verify = db_jdbc_get_flag(url, "verifyServerCertificate");
    bool asked = use == 1 || db_jdbc_get_flag(url, "requireSSL") == 1;
    if (mode != DB_JDBC_UNSET)
        return (DbTls)mode;
    if (!asked && (use == 0 || mariadb))
        return DB_TLS_OFF;
    if (db_jdbc_get_flag(url, "trustServerCertificate") == 1 && verify != 1)
        return asked ? DB_TLS_REQUIRE : DB_TLS_PREFER;
    if (mariadb)
        return db_jdbc_get_flag(url, "disableSslHostnameVerification") == 1 ? DB_TLS_VERIFY_CA : DB_TLS_VERIFY_FULL;
    /* MySQL's driver before 8, and MariaDB's, check the certificates that such a URL names. */
    if (verify == 1 || (verify == DB_JDBC_UNSET && asked && address->ca_file))
        return DB_TLS_VERIFY_CA;
    return asked ? DB_TLS_REQUIRE : DB_TLS_PREFER;
}

static void read_options(DbJdbcUrl *url, DbAddress *address, bool mariadb)
{
    address->fetch_public_key = db_jdbc_get_flag(url, "allowPublicKeyRetrieval") == 1;
    const char *store = db_jdbc_get(url, "trustCertificateKeyStoreUrl");
    db_address_set(&address->ca_file, store && g_str_has_prefix(store, "file:") ? store + strlen("file:") : store);
    db_address_set(&address->ca_file, db_jdbc_get(url, "trustStore"));
    db_address_set(&address->ca_file, db_jdbc_get(url, "serverSslCert"));
    address->tls = choose_tls(url, address, mariadb);
    db_jdbc_refuse(url, "clientCertificateKeyStoreUrl|keyStore|credentialType", "log in with a password");
    db_jdbc_read_timeout(url, "connectTimeout", 1000);
}

/* MySQL's long forms: address=(host=h)(port=p) and (host=h,port=p). The server itself says whether it takes writes, so
 * `type` is not needed. Any other key may be a login or a TLS option. */
static bool add_described_server(DbAddress *address, const char *description, GError **error)
{
    g_auto(GStrv) pairs = g_strsplit_set(strchr(description, '('), "(),", -1);
    const char *host = "", *port = NULL;
    for (char **pair = pairs; *pair; pair++) {
        char *value = g_strstrip(*pair);
        if (!*value)
            continue;
        const char *key = g_strchomp(strsep(&value, "="));
        if (value && !g_ascii_strcasecmp(key, "host"))
            host = g_strchug(value);
        else if (value && !g_ascii_strcasecmp(key, "port"))
            port = g_strchug(value);
        else if (g_ascii_strcasecmp(key, "type") != 0)
            return fail(error, ERROR_USAGE,
                        "in the URL, a server's brackets may hold only host, port and type; other options follow a ?");
    }
    return db_jdbc_add_host(address, host, port, error);
}

static bool add_server(DbAddress *address, const char *server, GError **error)
{
    if (g_regex_match_simple("^(address=)?\\(.*\\)$", server, G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return add_described_server(address, server, error);
    return db_jdbc_add_server(address, server, error);
}

/* A failover mode says how Hive's driver spreads its connections over the servers. It can be ignored, since we need
 * only one connection, to a server that takes writes. */
static char *skip_failover_mode(char *rest)
{
    bool has_mode = g_regex_match_simple("^(load-?balance(-read)?|replication|sequential|failover|aurora)://", rest,
                                         G_REGEX_CASELESS | G_REGEX_RAW, 0);
    return has_mode ? strchr(rest, ':') + 1 : rest;
}

static bool read_url(DbJdbcUrl *url, char *rest, GError **error)
{
    bool mariadb = !g_ascii_strcasecmp(url->scheme, "mariadb");
    DbJdbcPathForm form = { .has_escapes = !mariadb, .add_server = add_server };
    if (!db_jdbc_read_path(url, skip_failover_mode(rest), form, error))
        return false;
    read_options(url, url->address, mariadb);
    return true;
}

const DbJdbcSyntax db_mysql_url = {
    .read = read_url,
};
