/* PostgreSQL, through libpq. */
#include <errno.h>
#include <libpq-fe.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/log.h"
#include "db/postgres/postgres.h"

/* SQLSTATEs, and two of their classes. */
#define INVALID_PASSWORD "28P01"
#define NO_SUCH_DATABASE "3D000"
#define CLASS_OUT_OF_RESOURCES "53"
#define CLASS_STARTING_OR_STOPPING "57"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PGconn, PQfinish)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PGresult, PQclear)

static void log_notice(G_GNUC_UNUSED void *context, const PGresult *notice)
{
    log_debug("PostgreSQL: %s", PQresultErrorField(notice, PG_DIAG_MESSAGE_PRIMARY));
}

/* The first line names the cause; the rest are guesses, or the same again for another attempt. */
static bool fail_as_connection(const PGconn *connection, ErrorCode code, GError **error)
{
    const char *message = PQerrorMessage(connection);
    return fail(error, code, "%.*s", (int)strcspn(message, "\n"), message);
}

static bool postgres_run(void *connection, const char *sql, GPtrArray *rows, GError **error)
{
    g_autoptr(PGresult) result = PQexec(connection, sql);
    if (PQstatus(connection) != CONNECTION_OK)
        return fail_as_connection(connection, ERROR_LOST, error);
    if (PQresultStatus(result) == PGRES_FATAL_ERROR) {
        /* The full message quotes the statement, which may hold a password. */
        const char *message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
        const char *detail = PQresultErrorField(result, PG_DIAG_MESSAGE_DETAIL);
        if (!message)
            return fail_as_connection(connection, ERROR_LOST, error);
        return fail(error, ERROR_FAILED, "%s%s%s", message, detail ? ". " : "", detail ? detail : "");
    }
    for (int row = 0; rows && row < PQntuples(result); row++) {
        char **values = db_add_row(rows, (size_t)PQnfields(result));
        for (int column = 0; column < PQnfields(result); column++)
            values[column] = g_strdup(PQgetvalue(result, row, column));
    }
    return true;
}

/* The server's words may be in any language, but its SQLSTATE is not. libpq's own are in English. */
static ErrorCode classify_refusal(const PGconn *connection)
{
    const char *message = PQerrorMessage(connection);
    g_auto(GStrv) parts = g_regex_split_simple(":  ([0-9A-Z]{5}): ", message, G_REGEX_RAW, 0);
    const char *state = parts[0] ? parts[1] : NULL;
    if (g_strcmp0(state, NO_SUCH_DATABASE) == 0)
        return ERROR_NOT_FOUND;
    if (state &&
        (g_str_has_prefix(state, CLASS_OUT_OF_RESOURCES) || g_str_has_prefix(state, CLASS_STARTING_OR_STOPPING)))
        return ERROR_CONNECT;
    if (state)
        return ERROR_LOGIN;
    /* A server that merely goes away during the handshake may be back. */
    bool refused = g_regex_match_simple(
        "support SSL|SSL error(?!: unexpected eof)|certificate|key file|channel binding", message, G_REGEX_RAW, 0);
    return refused || PQconnectionNeedsPassword(connection) ? ERROR_LOGIN : ERROR_CONNECT;
}

static PGconn *start_connection(const DbAddress *address, const DbServer *server)
{
    g_autofree char *port = g_strdup_printf("%u", server->port);
    static const char *const modes[] = {
        [DB_TLS_OFF] = "disable",         [DB_TLS_PREFER] = "prefer",           [DB_TLS_REQUIRE] = "require",
        [DB_TLS_VERIFY_CA] = "verify-ca", [DB_TLS_VERIFY_FULL] = "verify-full",
    };
    const char *const settings[][2] = {
        { "host", server->host },
        { "port", port },
        { "dbname", address->database },
        { "user", address->user },
        { "password", address->password },
        { "sslmode", modes[address->tls] },
        { "sslrootcert", address->ca_file },
        { "sslcert", address->certificate_file },
        { "sslkey", address->key_file },
        { "sslpassword", address->key_password },
        { "channel_binding", address->binds_channel ? "require" : NULL },
        { "gssencmode", "disable" }, /* or it would take the place of the TLS that was asked for */
        { "options", address->server_options },
        { "target_session_attrs", "any" },
        { "client_encoding", "UTF8" },
        { "application_name", "mr3ctl" },
    };
    const char *keys[G_N_ELEMENTS(settings) + 1] = { 0 }, *values[G_N_ELEMENTS(settings) + 1] = { 0 };
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        keys[i] = settings[i][0];
        values[i] = settings[i][1];
    }
    /* Hive's driver reads none of these, which would take us to another server or schema than the URL's. */
    g_unsetenv("PGHOSTADDR");
    g_unsetenv("PGSERVICE");
    g_unsetenv("PGOPTIONS");
    return PQconnectStartParams(keys, values, false);
}

/* Looks at what the server has sent before libpq reads it, since libpq cannot be told to refuse a method before its
 * version 16. `seen` keeps the last bytes, in case the request arrives in parts. */
static bool asks_for_cleartext(PGconn *connection, GByteArray *seen)
{
    static const guint8 request[] = { 'R', 0, 0, 0, 8, 0, 0, 0, 3 }; /* AuthenticationCleartextPassword */
    if (PQstatus(connection) != CONNECTION_AWAITING_RESPONSE || PQsslInUse(connection))
        return false;
    guint8 waiting[16 * 1024];
    ssize_t length = recv(PQsocket(connection), waiting, sizeof waiting, MSG_PEEK | MSG_DONTWAIT);
    if (length <= 0)
        return false;
    if (seen->len > sizeof request)
        g_byte_array_remove_range(seen, 0, seen->len - (guint)sizeof request);
    g_byte_array_append(seen, waiting, (guint)length);
    return memmem(seen->data, seen->len, request, sizeof request) != NULL;
}

static void refuse_cleartext(const PGconn *connection, GError **error)
{
    /* When a login over TLS is refused, libpq tries again without. The first refusal is then the one to report. */
    if (strstr(PQerrorMessage(connection), INVALID_PASSWORD))
        fail_as_connection(connection, ERROR_LOGIN, error);
    else
        db_refuse_cleartext("Use TLS, or scram-sha-256 in pg_hba.conf; on a network that you trust, pass "
                            "--allow-cleartext-password or set MR3CTL_DB_ALLOW_CLEARTEXT_PASSWORD=true",
                            error);
}

/* Connects step by step, since that is the only way to have libpq put the SQLSTATE in a refusal. */
static void *postgres_open(const DbAddress *address, const DbServer *server, GError **error)
{
    g_autoptr(PGconn) connection = start_connection(address, server);
    g_autoptr(GByteArray) seen = g_byte_array_new();
    PQsetErrorVerbosity(connection, PQERRORS_VERBOSE);
    PQsetNoticeReceiver(connection, log_notice, NULL);
    int milliseconds = (int)MIN(address->connect_seconds * 1000LL, INT_MAX);
    PostgresPollingStatusType next = PGRES_POLLING_WRITING;
    while (next != PGRES_POLLING_OK && PQstatus(connection) != CONNECTION_BAD) {
        struct pollfd socket = { .fd = PQsocket(connection),
                                 .events = next == PGRES_POLLING_READING ? POLLIN : POLLOUT };
        if (TEMP_FAILURE_RETRY(poll(&socket, 1, milliseconds)) <= 0) {
            error_set(error, ERROR_CONNECT, "%s gave no answer in %u s", server->host, address->connect_seconds);
            return NULL;
        }
        if (!address->allows_cleartext && asks_for_cleartext(connection, seen)) {
            refuse_cleartext(connection, error);
            return NULL;
        }
        next = PQconnectPoll(connection);
    }
    if (next == PGRES_POLLING_OK)
        return g_steal_pointer(&connection);
    fail_as_connection(connection, classify_refusal(connection), error);
    return NULL;
}

static bool postgres_prepare(Db *db, const DbAddress *address, GError **error)
{
    /* Without these, a server whose client is gone goes on with its statement, or waits, and holds its locks.
     * The last setting may fail: it came in version 14, and does not work on Windows. */
    g_autoptr(GError) fault = NULL;
    if (!db_execute(db, "SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10", error))
        return false;
    if (!db_execute(db, "SET client_connection_check_interval = '1s'", &fault) && !error_is(fault, ERROR_FAILED)) {
        g_propagate_error(error, g_steal_pointer(&fault));
        return false;
    }
    g_autofree char *path = address->search_path ? address->dialect->quote_text(address->search_path) : NULL;
    return !path || db_executef(db, error, "SELECT set_config('search_path', %s, false)", path);
}

static int postgres_socket(void *connection)
{
    return PQsocket(connection);
}

static char *postgres_hash_password(void *connection, const char *user, const char *password)
{
    char *hash = PQencryptPasswordConn(connection, password, user, NULL);
    char *copy = g_strdup(hash);
    PQfreemem(hash);
    return copy;
}

static void postgres_close(void *connection)
{
    PQfinish(connection);
}

const DbClient db_postgres_client = { .open = postgres_open,
                                      .read_only_query =
                                          "SELECT 1 WHERE current_setting('transaction_read_only') = 'on'",
                                      .prepare = postgres_prepare,
                                      .socket = postgres_socket,
                                      .run = postgres_run,
                                      .hash_password = postgres_hash_password,
                                      .close = postgres_close };
