#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <unistd.h>

#include "base/file.h"
#include "base/log.h"
#include "db/client.h"
#include "hive/url/url.h"

enum { CA_FILE_LIMIT = 16 << 20, KEEP_ALIVE_IDLE_SECONDS = 30, KEEP_ALIVE_INTERVAL_SECONDS = 10 };

struct Db {
    const DbDialect *dialect;
    void *connection;
    unsigned server_index, statement_seconds;
};

const char *db_system_ca_file(void)
{
    const char *red_hat = "/etc/pki/tls/cert.pem";
    return g_file_test(red_hat, G_FILE_TEST_EXISTS) ? red_hat : "/etc/ssl/certs/ca-certificates.crt";
}

static bool check_ca_file(const DbAddress *address, GError **error)
{
    if (!address->ca_file || address->tls < DB_TLS_VERIFY_CA)
        return true;
    g_autoptr(GString) text = file_read(address->ca_file, CA_FILE_LIMIT, error);
    if (text && !strstr(text->str, "CERTIFICATE-----"))
        return fail(error, ERROR_USAGE,
                    "%s holds no PEM certificate. If it is a Java trust store, export the certificate with "
                    "keytool -exportcert -rfc, and give that file to --ca-file",
                    address->ca_file);
    return text != NULL;
}

/* An upgrade's statement may be silent for hours: probes keep firewalls open, and notice a host that is gone. */
static void keep_alive(int socket)
{
    setsockopt(socket, SOL_SOCKET, SO_KEEPALIVE, &(int){ 1 }, sizeof(int));
    setsockopt(socket, IPPROTO_TCP, TCP_KEEPIDLE, &(int){ KEEP_ALIVE_IDLE_SECONDS }, sizeof(int));
    setsockopt(socket, IPPROTO_TCP, TCP_KEEPINTVL, &(int){ KEEP_ALIVE_INTERVAL_SECONDS }, sizeof(int));
}

static Db *open_server(const DbAddress *address, unsigned index, GError **error)
{
    const DbClient *client = address->dialect->client;
    void *connection = client->open(address, db_address_server(address, index), error);
    if (!connection)
        return NULL;
    g_autoptr(Db) db = g_new(Db, 1);
    *db = (Db){ .dialect = address->dialect,
                .connection = connection,
                .server_index = index,
                .statement_seconds = address->statement_seconds };
    if (client->socket)
        keep_alive(client->socket(connection));
    if (client->session_setup && !db_execute(db, client->session_setup, error))
        return NULL;
    if (client->prepare && !client->prepare(db, address, error))
        return NULL;
    return g_steal_pointer(&db);
}

/* The server is asked, since a write need not fail: MySQL lets an administrator write to a read-only replica, which
 * then differs from its source for good. */
static bool check_writable(Db *db, GError **error)
{
    const char *query = db->dialect->client->read_only_query;
    if (!query)
        return true;
    g_autoptr(GPtrArray) rows = db_query(db, query, error);
    if (rows && rows->len)
        return fail(error, ERROR_CONNECT, "the server is read-only");
    return rows != NULL;
}

static Db *open_one_of_several(const DbAddress *address, GError **error)
{
    g_autoptr(Db) replica = NULL;
    g_autoptr(GString) refusals = g_string_new("none of the servers will do");
    ErrorCode code = ERROR_CONNECT;
    for (unsigned i = 0; i < address->servers->len; i++) {
        g_autoptr(GError) refusal = NULL;
        g_autoptr(Db) db = open_server(address, i, &refusal);
        if (db && check_writable(db, &refusal))
            return g_steal_pointer(&db);

        const DbServer *server = db_address_server(address, i);
        g_autofree char *name = hive_address_format(server->host, (int)server->port);
        if (error_is(refusal, ERROR_LOGIN) || error_is(refusal, ERROR_USAGE) || error_is(refusal, ERROR_INTERRUPTED)) {
            g_propagate_prefixed_error(error, g_steal_pointer(&refusal), "%s: ", name);
            return NULL;
        }
        log_debug("Passing over %s: %s", name, refusal->message);
        g_string_append_printf(refusals, "\n  %s: %s", name, refusal->message);
        if (error_is(refusal, ERROR_NOT_FOUND))
            code = ERROR_NOT_FOUND;
        if (db && !replica && address->only_reads && error_is(refusal, ERROR_CONNECT))
            replica = g_steal_pointer(&db);
    }
    if (replica)
        log_warning("No server accepts writes, so this reads from a replica, which may be behind");
    else
        error_set(error, code, "%s", refusals->str);
    return g_steal_pointer(&replica);
}

Db *db_open(const DbAddress *address, GError **error)
{
    if (!check_ca_file(address, error))
        return NULL;
    if (address->servers->len == 1)
        return open_server(address, 0, error);
    return open_one_of_several(address, error);
}

void db_close(Db *db)
{
    if (db)
        db->dialect->client->close(db->connection);
    g_free(db);
}

const DbDialect *db_dialect(const Db *db)
{
    return db->dialect;
}

unsigned db_server_index(const Db *db)
{
    return db->server_index;
}

/* libpq cannot limit a statement's time. So an alarm shuts the socket, which makes any library return. */
static volatile sig_atomic_t watched_socket, is_overdue;

static void on_alarm(int number G_GNUC_UNUSED)
{
    int saved = errno;
    is_overdue = true;
    shutdown(watched_socket, SHUT_RDWR);
    errno = saved;
}

static bool run(Db *db, const char *sql, GPtrArray *rows, GError **error)
{
    const DbClient *client = db->dialect->client;
    is_overdue = false;
    if (client->socket) {
        watched_socket = client->socket(db->connection);
        sigaction(SIGALRM, &(struct sigaction){ .sa_handler = on_alarm, .sa_flags = SA_RESTART }, NULL);
        alarm(db->statement_seconds);
    }
    g_autoptr(GError) fault = NULL;
    bool done = client->run(db->connection, sql, rows, &fault);
    alarm(0);
    if (done)
        return true;
    if (is_overdue || error_is(fault, ERROR_TIMEOUT))
        return fail(error, ERROR_TIMEOUT,
                    "the database gave no answer in %u s; see whether it hangs, or raise --timeout",
                    db->statement_seconds);
    if (error_is(fault, ERROR_LOST))
        return fail(error, ERROR_LOST, "the connection to the database broke: %s", fault->message);
    g_propagate_error(error, g_steal_pointer(&fault));
    return false;
}

bool db_execute(Db *db, const char *sql, GError **error)
{
    return run(db, sql, NULL, error);
}

bool db_executef(Db *db, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sql = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return db_execute(db, sql, error);
}

void db_refuse_cleartext(const char *advice, GError **error)
{
    error_set(error, ERROR_LOGIN,
              "the server asks for the password in clear text, without TLS, so it was not sent" DB_ADVICE_MARK "%s",
              advice);
}

char **db_add_row(GPtrArray *rows, size_t width)
{
    char **row = g_new0(char *, width + 1);
    g_ptr_array_add(rows, (void *)row);
    return row;
}

GPtrArray *db_query(Db *db, const char *sql, GError **error)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    return run(db, sql, rows, error) ? g_steal_pointer(&rows) : NULL;
}

char *db_query_value(Db *db, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sql = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GPtrArray) rows = db_query(db, sql, error);
    if (!rows)
        return NULL;
    return g_strdup(rows->len ? *(char **)rows->pdata[0] : "");
}

bool db_query_integer(Db *db, const char *sql, int64_t *number, GError **error)
{
    g_autofree char *value = db_query_value(db, error, "%s", sql);
    *number = value ? g_ascii_strtoll(value, NULL, 10) : 0;
    return value != NULL;
}

char *db_quote_password(Db *db, const char *user, const char *password)
{
    const DbClient *client = db->dialect->client;
    g_autofree char *hash = client->hash_password ? client->hash_password(db->connection, user, password) : NULL;
    return db->dialect->quote_text(hash ? hash : password);
}
