/* SQL Server's JDBC URLs, which have the form //host\instance:port;key=value;key=value. */
#include "db/mssql/mssql.h"

/* Of two spellings of a key, the later in the URL wins. */
static void set_attribute(DbJdbcUrl *url, const char *key, char *value)
{
    static const char *const synonyms[][2] = { { "database", "databaseName" },
                                               { "userName", "user" },
                                               { "uid", "user" },
                                               { "server", "serverName" },
                                               { "port", "portNumber" },
                                               { "connectTimeout", "loginTimeout" },
                                               { "trusted_connection", "integratedSecurity" } };
    for (size_t i = 0; i < G_N_ELEMENTS(synonyms); i++) {
        if (!g_ascii_strcasecmp(key, synonyms[i][0]))
            key = synonyms[i][1];
    }
    db_jdbc_set(url, key, strlen(key), value);
}

/* Reads key=value;key={value}, where }} stands for }. The pattern's groups are the key, a value in braces, and a
 * value without them. */
static bool read_attributes(DbJdbcUrl *url, const char *text, GError **error)
{
    g_autoptr(GRegex) pattern =
        g_regex_new("[;\\s]*+([^=;]++)= *+(?:\\{((?:[^}]++|\\}\\})*+)\\}\\s*+|([^;{][^;]*+|))(?:;|\\z)",
                    G_REGEX_ANCHORED | G_REGEX_RAW, 0, NULL);
    for (int at = 0; text[(size_t)at + strspn(text + at, "; ")];) {
        g_autoptr(GMatchInfo) match = NULL;
        bool matches = g_regex_match_full(pattern, text, -1, at, 0, &match, NULL);
        g_auto(GStrv) parts = matches ? g_match_info_fetch_all(match) : NULL;
        if (!matches || (parts[3] && db_jdbc_hides_option(parts[3])))
            return fail(error, ERROR_USAGE,
                        "after the server, the URL must have ;key=value pairs. Put a value that "
                        "holds ; between { and }");
        GString *value = g_string_new(parts[3] ? g_strstrip(parts[3]) : parts[2]);
        if (!parts[3])
            g_string_replace(value, "}}", "}", 0);
        set_attribute(url, g_strstrip(parts[1]), g_string_free(value, false));
        g_match_info_fetch_pos(match, 0, NULL, &at);
    }
    return true;
}

/* The host, the instance and the port may each be given again as an attribute, which then wins. */
static bool read_servers_and_attributes(DbAddress *address, char *rest, DbJdbcUrl *url, GError **error)
{
    if (!g_str_has_prefix(rest, "//"))
        return fail(error, ERROR_USAGE, "the URL must go on with //HOST;databaseName=NAME");
    char *written_instance = strsep(&rest, ";") + strlen("//");
    char *written_port = strrchr(written_instance, ':');
    if (written_port && !strchr(written_port, ']')) {
        set_attribute(url, "portNumber", g_strdup(written_port + 1));
        *written_port = 0;
    }
    const char *written_name = strsep(&written_instance, "\\");
    if (rest && !read_attributes(url, rest, error))
        return false;

    const char *name = db_jdbc_get(url, "serverName") ?: written_name;
    const char *port = db_jdbc_get(url, "portNumber");
    const char *instance = db_jdbc_get(url, "instanceName") ?: written_instance;
    g_autofree char *host = NULL;
    if (instance && !port)
        host = g_strconcat(*name ? name : "localhost", "\\", instance, NULL);
    else
        host = g_strdup(name);
    if (!db_jdbc_add_host(address, host, port, error))
        return false;
    const char *partner = db_jdbc_get(url, "failoverPartner");
    return !partner || !*partner || db_jdbc_add_server(address, partner, error);
}

static void read_options(DbJdbcUrl *url, DbAddress *address)
{
    /* As in Microsoft's JDBC driver since 10.2, encryption is on unless it is turned off. */
    bool encrypted = db_jdbc_get_encrypt(url) != 0;
    int trust = db_jdbc_get_flag(url, "trustServerCertificate");
    if (encrypted)
        address->tls = trust == 1 ? DB_TLS_REQUIRE : DB_TLS_VERIFY_FULL;
    else
        address->tls = DB_TLS_PREFER;
    db_address_set(&address->ca_file, db_jdbc_get(url, "trustStore"));
    db_address_set(&address->ca_file, db_jdbc_get(url, "serverCertificate"));
    db_address_set(&address->database, db_jdbc_get(url, "databaseName"));
    db_jdbc_refuse(url, "clientCertificate|accessToken|accessTokenCallbackClass", "log in with a password");
    db_jdbc_refuse(url, "trustManagerClass", "give the certificates to trust with --ca-file");
    /* These two are read only so that any other value is a fault. */
    db_jdbc_get_choice(url, "integratedSecurity", "false");
    db_jdbc_get_choice(url, "authentication", "SqlPassword|NotSpecified");
    db_jdbc_read_timeout(url, "loginTimeout", 1);
}

static bool read_url(DbJdbcUrl *url, char *rest, GError **error)
{
    if (!read_servers_and_attributes(url->address, rest, url, error))
        return false;
    read_options(url, url->address);
    return true;
}

const DbJdbcSyntax db_mssql_url = {
    .has_instances = true,
    .read = read_url,
};
