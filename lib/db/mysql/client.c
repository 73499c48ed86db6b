/* MySQL and MariaDB, through either project's client library. */
#include <errmsg.h>
#include <mysql.h>
#include <mysqld_error.h>

#include "db/mysql/mysql.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MYSQL, mysql_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MYSQL_RES, mysql_free_result)

static bool is_broken(unsigned code)
{
    return code == CR_SERVER_GONE_ERROR || code == CR_SERVER_LOST || code == CR_SERVER_LOST_EXTENDED ||
           code == ER_SERVER_SHUTDOWN;
}

static bool fail_as_statement(MYSQL *connection, GError **error)
{
    unsigned code = mysql_errno(connection);
    /* Over TLS, MariaDB's library reports a broken connection as a fault of TLS. */
    bool lost = is_broken(code) || code == CR_SSL_CONNECTION_ERROR;
    return fail(error, lost ? ERROR_LOST : ERROR_FAILED, "%s", mysql_error(connection));
}

static bool run_statement(void *connection, const char *sql, GPtrArray *rows, GError **error)
{
    if (mysql_real_query(connection, sql, strlen(sql)) != 0)
        return fail_as_statement(connection, error);
    g_autoptr(MYSQL_RES) result = mysql_store_result(connection);
    if (!result)
        return mysql_field_count(connection) == 0 || fail_as_statement(connection, error);
    for (MYSQL_ROW row; rows && (row = mysql_fetch_row(result));) {
        char **values = db_add_row(rows, mysql_num_fields(result));
        for (unsigned column = 0; column < mysql_num_fields(result); column++)
            values[column] = g_strdup(row[column] ? row[column] : "");
    }
    return true;
}

static void ask_for_tls(MYSQL *connection, const DbAddress *address, DbTls tls)
{
#ifdef MARIADB_PACKAGE_VERSION
    mysql_options(connection, MYSQL_OPT_SSL_ENFORCE, &(my_bool){ (my_bool)(tls != DB_TLS_OFF) });
    mysql_options(connection, MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &(my_bool){ (my_bool)(tls >= DB_TLS_VERIFY_CA) });
#else
    static const unsigned modes[] = {
        [DB_TLS_OFF] = SSL_MODE_DISABLED,
        [DB_TLS_PREFER] = SSL_MODE_PREFERRED,
        [DB_TLS_REQUIRE] = SSL_MODE_REQUIRED,
        [DB_TLS_VERIFY_CA] = SSL_MODE_VERIFY_CA,
        [DB_TLS_VERIFY_FULL] = SSL_MODE_VERIFY_IDENTITY,
    };
    mysql_options(connection, MYSQL_OPT_SSL_MODE, &modes[tls]);
    mysql_options(connection, MYSQL_OPT_GET_SERVER_PUBLIC_KEY, &address->fetch_public_key);
    if (tls >= DB_TLS_VERIFY_CA && !address->ca_file)
        mysql_options(connection, MYSQL_OPT_SSL_CA, db_system_ca_file());
#endif
    if (tls >= DB_TLS_VERIFY_CA && address->ca_file)
        mysql_options(connection, MYSQL_OPT_SSL_CA, address->ca_file);
}

static ErrorCode classify_refusal(unsigned code)
{
    if (code == ER_BAD_DB_ERROR)
        return ERROR_NOT_FOUND;
    bool is_temporary = is_broken(code) || code == CR_CONNECTION_ERROR || code == CR_CONN_HOST_ERROR ||
                        code == CR_UNKNOWN_HOST || code == ER_CON_COUNT_ERROR || code == ER_TOO_MANY_USER_CONNECTIONS;
    return is_temporary ? ERROR_CONNECT : ERROR_LOGIN;
}

#ifdef MARIADB_PACKAGE_VERSION

/* Unless it verifies the server, this library goes on without TLS when there is none, and runs whichever login plugin
 * the server names. Its SHA-2 plugins even send the password as if TLS were in use whenever it was merely asked for. So
 * the login starts with a plugin that only hashes, and the others are allowed once the state of that very connection is
 * known. */
#define HASHING_PLUGINS "mysql_native_password,client_ed25519,parsec,auth_gssapi_client"
#define SHA2_PLUGINS "caching_sha2_password,sha256_password"
#define CLEARTEXT_PLUGINS "mysql_clear_password,dialog"

/* The library exports this for its tracing plugins, but does not install its header. */
int ma_pvio_register_callback(my_bool add, void (*after_transfer)(int, MYSQL *, const unsigned char *, size_t));

static void allow_fitting_plugins(int direction G_GNUC_UNUSED, MYSQL *connection,
                                  const unsigned char *data G_GNUC_UNUSED, size_t length G_GNUC_UNUSED)
{
    bool has_replied_to_greeting = connection->net.pkt_nr > 1;
    if (mysql_get_ssl_cipher(connection)) {
        mysql_options(connection, MARIADB_OPT_RESTRICTED_AUTH, HASHING_PLUGINS "," SHA2_PLUGINS "," CLEARTEXT_PLUGINS);
    } else if (has_replied_to_greeting && !(connection->client_flag & CLIENT_SSL)) {
        mysql_options(connection, MYSQL_OPT_SSL_ENFORCE, &(my_bool){ false });
        mysql_options(connection, MARIADB_OPT_RESTRICTED_AUTH, HASHING_PLUGINS "," SHA2_PLUGINS);
    }
}

static void guard_password(MYSQL *connection, DbTls tls G_GNUC_UNUSED)
{
    mysql_options(connection, MYSQL_DEFAULT_AUTH, "mysql_native_password");
    mysql_options(connection, MARIADB_OPT_RESTRICTED_AUTH, HASHING_PLUGINS);
    ma_pvio_register_callback(true, allow_fitting_plugins);
}

static void end_guard(void)
{
    ma_pvio_register_callback(false, allow_fitting_plugins);
}

/* The library's message is of no use here: it can hold stray bytes in place of the plugin's name. */
static bool refused_plugin(MYSQL *connection)
{
    return mysql_errno(connection) == CR_PLUGIN_NOT_ALLOWED;
}

#else

/* This library keeps to the TLS that it is told to require, and has its clear-text plugin off unless it is asked. */
static void guard_password(MYSQL *connection, DbTls tls)
{
    mysql_options(connection, MYSQL_ENABLE_CLEARTEXT_PLUGIN, &(bool){ tls >= DB_TLS_REQUIRE });
}

static void end_guard(void)
{
}

static bool refused_plugin(MYSQL *connection)
{
    const char *message = mysql_error(connection);
    return mysql_errno(connection) == CR_AUTH_PLUGIN_CANNOT_LOAD &&
           (strstr(message, "mysql_clear_password") || strstr(message, "dialog"));
}

#endif

/* Returns a handle even when it fails, so the caller must check mysql_errno. */
static MYSQL *try_connection(const DbAddress *address, const DbServer *server, DbTls tls)
{
    /* Oracle's library reads this as it starts, and would then send clear text on any connection. */
    g_unsetenv("LIBMYSQL_ENABLE_CLEARTEXT_PLUGIN");
    MYSQL *connection = mysql_init(NULL);
    mysql_options(connection, MYSQL_OPT_PROTOCOL, &(unsigned){ MYSQL_PROTOCOL_TCP });
    mysql_options(connection, MYSQL_OPT_CONNECT_TIMEOUT, &address->connect_seconds);
    mysql_options(connection, MYSQL_OPT_LOCAL_INFILE, &(unsigned){ 0 });
    mysql_options(connection, MYSQL_SET_CHARSET_NAME, "utf8mb4");
    ask_for_tls(connection, address, tls);
    guard_password(connection, tls);
    mysql_real_connect(connection, server->host, address->user, address->password ? address->password : "",
                       address->database, server->port, NULL, 0);
    end_guard();
    return connection;
}

static MYSQL *connect_as_asked(const DbAddress *address, const DbServer *server)
{
#ifdef MARIADB_PACKAGE_VERSION
    /* Unless it verifies, this library logs in without TLS when the server has none. So first see that it has. */
    if (address->tls == DB_TLS_REQUIRE) {
        MYSQL *verified = try_connection(address, server, DB_TLS_VERIFY_FULL);
        if (mysql_errno(verified) != CR_SSL_CONNECTION_ERROR || strstr(mysql_error(verified), "does not support"))
            return verified;
        mysql_close(verified);
    }
    return try_connection(address, server, address->tls);
#else
    MYSQL *connection = try_connection(address, server, address->tls);
    if (address->tls != DB_TLS_PREFER || !refused_plugin(connection) || !(connection->server_capabilities & CLIENT_SSL))
        return connection;
    mysql_close(connection);
    return try_connection(address, server, DB_TLS_REQUIRE);
#endif
}

static void *open_connection(const DbAddress *address, const DbServer *server, GError **error)
{
    g_autoptr(MYSQL) connection = connect_as_asked(address, server);
    bool had_tls = address->tls != DB_TLS_OFF && (connection->server_capabilities & CLIENT_SSL);
    if (refused_plugin(connection) && !had_tls)
        db_refuse_cleartext("Turn on TLS, in the server and in the URL, or give the user a password plugin that hashes",
                            error);
    else if (refused_plugin(connection))
        error_set(error, ERROR_LOGIN,
                  "the server asks for a login plugin that mr3ctl cannot use" DB_ADVICE_MARK
                  "Give the user a password plugin, such as caching_sha2_password or mysql_native_password");
    else if (mysql_errno(connection))
        error_set(error, classify_refusal(mysql_errno(connection)), "%s", mysql_error(connection));
    else if (address->tls >= DB_TLS_REQUIRE && !mysql_get_ssl_cipher(connection))
        error_set(error, ERROR_LOGIN, "the URL asks for TLS, but the server does not support it");
    else
        return g_steal_pointer(&connection);
    return NULL;
}

static int find_socket(void *connection)
{
    return ((MYSQL *)connection)->net.fd;
}

static void close_connection(void *connection)
{
    mysql_close(connection);
}

const DbClient db_mysql_client = {
    .open = open_connection,
    .read_only_query = "SHOW VARIABLES WHERE Variable_name IN ('read_only', 'innodb_read_only') AND Value <> 'OFF'",
    .session_setup = DB_MYSQL_SESSION,
    .socket = find_socket,
    .run = run_statement,
    .close = close_connection,
};
