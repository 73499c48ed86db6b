/* SQL Server, through unixODBC and either FreeTDS or Microsoft's driver. */
#include <errno.h>
#include <fcntl.h>
#include <odbcinst.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "db/mssql/mssql.h"
#include "odbc/client/client.h"

/* The file of the driver that odbcinst.ini lists under that name; NULL when there is none. */
static char *find_library(const char *driver)
{
    char path[PATH_MAX];
    int length = SQLGetPrivateProfileString(driver, "Driver", "", path, sizeof path, "odbcinst.ini");
    return length > 0 ? g_strdup(path) : NULL;
}

static const char *find_driver(GError **error)
{
    static const char *const drivers[] = { "ODBC Driver 18 for SQL Server", "ODBC Driver 17 for SQL Server",
                                           "FreeTDS" };
    for (size_t i = 0; i < G_N_ELEMENTS(drivers); i++) {
        g_autofree char *library = find_library(drivers[i]);
        if (library)
            return drivers[i];
    }
    error_set(error, ERROR_USAGE,
              "SQL Server needs an ODBC driver: install tdsodbc or msodbcsql18, or name one with --odbc-driver");
    return NULL;
}

/* When FreeTDS gives no cause for a refusal over TLS, a greeting tells whether the server is up; see mssql.h. */
static OdbcConnection *log_in(const DbAddress *address, const DbServer *server, const GString *connection_string,
                              GError **error)
{
    g_autoptr(GArray) numbers = g_array_new(false, false, sizeof(int));
    g_autoptr(GError) refusal = NULL;
    OdbcConnection *connection = odbc_connect_with_numbers(connection_string->str, numbers, &refusal);
    if (!connection && address->tls >= DB_TLS_REQUIRE && db_mssql_refusal_lacks_cause(numbers)) {
        if (!db_mssql_answers_greeting(server, address->connect_seconds)) {
            g_propagate_error(error, g_steal_pointer(&refusal));
            return NULL;
        }
        /* The server may have come up only just now. */
        g_clear_error(&refusal);
        g_array_set_size(numbers, 0);
        connection = odbc_connect_with_numbers(connection_string->str, numbers, &refusal);
    }
    if (connection)
        return connection;
    db_mssql_classify_refusal(refusal, numbers, address->tls);
    g_propagate_error(error, g_steal_pointer(&refusal));
    return NULL;
}

/* With `escapes_braces`, a } in a value is written twice. */
static GString *start_connection_string(const DbAddress *address, const char *driver, bool escapes_braces)
{
    GString *text = g_string_new(NULL);
    odbc_append_attribute(text, "DRIVER", driver);
    odbc_append_attribute(text, "APP", "mr3ctl");
    const char *const login[][2] = { { "Database", address->database },
                                     { "UID", address->user },
                                     { "PWD", address->password } };
    for (size_t i = 0; i < G_N_ELEMENTS(login); i++) {
        if (escapes_braces)
            odbc_append_attribute(text, login[i][0], login[i][1]);
        else if (login[i][1])
            g_string_append_printf(text, "%s={%s};", login[i][0], login[i][1]);
    }
    return text;
}

static OdbcConnection *connect_microsoft(const DbAddress *address, const DbServer *server, const char *driver,
                                         GError **error)
{
    if (address->ca_file && address->tls >= DB_TLS_VERIFY_CA) {
        error_set(error, ERROR_USAGE,
                  "Microsoft's driver trusts only the system's certificates; add %s to those, "
                  "or pass --odbc-driver FreeTDS",
                  address->ca_file);
        return NULL;
    }
    g_autoptr(GString) text = start_connection_string(address, driver, true);
    g_autofree char *place = server->port ? g_strdup_printf("tcp:%s,%u", server->host, server->port)
                                          : g_strconcat("tcp:", server->host, NULL);
    odbc_append_attribute(text, "Server", place);
    odbc_append_attribute(text, "Encrypt", address->tls >= DB_TLS_REQUIRE ? "yes" : "no");
    odbc_append_attribute(text, "TrustServerCertificate", address->tls >= DB_TLS_VERIFY_CA ? "no" : "yes");
    odbc_append_attribute(text, "ConnectRetryCount", "0");
    OdbcConnection *connection = log_in(address, server, text, error);
    if (connection)
        odbc_set_timeout(connection, address->statement_seconds);
    return connection;
}

/* An open file, and a path to it that holds no character which FreeTDS would misread. */
typedef struct {
    int descriptor;
    char path[32];
} OpenFile;

static bool open_file_set(OpenFile *file, int descriptor, const char *name, GError **error)
{
    file->descriptor = descriptor;
    g_snprintf(file->path, sizeof file->path, "/proc/self/fd/%d", descriptor);
    return descriptor >= 0 || fail(error, ERROR_USAGE, "cannot open %s: %s", name, g_strerror(errno));
}

static void open_file_clear(OpenFile *file)
{
    if (*file->path && file->descriptor >= 0)
        close(file->descriptor);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OpenFile, open_file_clear)

/* FreeTDS checks a certificate only when its configuration file says so, and there a # or ; ends a path. The section
 * has the host's name because the login carries that name, and Azure's gateways route by it. */
static bool configure_freetds(const DbAddress *address, const DbServer *server, const char *host, OpenFile *file,
                              OpenFile *trusted, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "[%s]\nhost = %s\ntds version = 7.4\nclient charset = UTF-8\n", host, host);
    if (server->port)
        g_string_append_printf(text, "port = %u\n", server->port);
    else
        g_string_append_printf(text, "instance = %s\n", strchr(server->host, '\\') + 1);
    g_string_append_printf(text, "connect timeout = %u\ntimeout = %u\nencryption = %s\n", address->connect_seconds,
                           address->statement_seconds, address->tls >= DB_TLS_REQUIRE ? "require" : "request");
    if (address->tls >= DB_TLS_VERIFY_CA) {
        const char *path = address->ca_file ? address->ca_file : db_system_ca_file();
        if (!open_file_set(trusted, open(path, O_RDONLY | O_CLOEXEC), path, error))
            return false;
        g_string_append_printf(text, "ca file = %s\ncheck certificate hostname = yes\n", trusted->path);
    }
    const char *name = "FreeTDS's configuration";
    if (!open_file_set(file, memfd_create("freetds.conf", MFD_CLOEXEC), name, error) ||
        !file_write_all(file->descriptor, text->str, text->len, name, error))
        return false;
    g_setenv("FREETDSCONF", file->path, true);
    /* These variables would override the file. */
    g_unsetenv("TDSHOST");
    g_unsetenv("TDSPORT");
    g_unsetenv("TDSVER");
    return true;
}

static OdbcConnection *try_freetds(const DbAddress *address, const DbServer *server, const char *driver,
                                   const char *section, bool escapes_braces, GError **error)
{
    g_autoptr(GString) text = start_connection_string(address, driver, escapes_braces);
    odbc_append_attribute(text, "ServerName", section);
    return log_in(address, server, text, error);
}

/* Until it has connected, FreeTDS takes text to be Latin-1, whatever the client's character set. */
static bool convert_for_freetds(char **text, const char *what, GError **error)
{
    if (!*text)
        return true;
    char *converted = strstr(*text, "};") ? NULL : g_convert(*text, -1, "ISO-8859-1", "UTF-8", NULL, NULL, NULL);
    g_free(*text);
    *text = converted;
    if (!converted)
        return fail(error, ERROR_USAGE,
                    "FreeTDS cannot send a %s that holds }; or a character outside Latin-1; "
                    "change it, or install msodbcsql18",
                    what);
    return true;
}

static OdbcConnection *connect_freetds(const DbAddress *given, const DbServer *server, const char *driver,
                                       GError **error)
{
    g_autoptr(DbAddress) address = db_address_copy(given);
    if (!convert_for_freetds(&address->database, "database's name", error) ||
        !convert_for_freetds(&address->user, "user's name", error) ||
        !convert_for_freetds(&address->password, "password", error))
        return NULL;
    g_autofree char *host = g_strndup(server->host, strcspn(server->host, "\\"));
    g_auto(OpenFile) file = { 0 }, trusted = { 0 };
    if (!configure_freetds(address, server, host, &file, &trusted, error))
        return NULL;

    /* Older versions want a } in a value written once. Later ones reject that before they connect. */
    g_autofree char *login = g_strconcat(address->database, address->user, address->password, NULL);
    g_autoptr(GError) first = NULL;
    OdbcConnection *connection = try_freetds(address, server, driver, host, !strchr(login, '}'), &first);
    if (!connection && strstr(first->message, "Syntax error in connection string"))
        return try_freetds(address, server, driver, host, true, error);
    if (!connection)
        g_propagate_error(error, g_steal_pointer(&first));
    return connection;
}

static void *mssql_open(const DbAddress *address, const DbServer *server, GError **error)
{
    const char *driver = address->odbc_driver ? address->odbc_driver : find_driver(error);
    if (!driver)
        return NULL;
    g_autofree char *library = find_library(driver);
    bool is_freetds = strstr(library ? library : driver, "tdsodbc") != NULL;
    if (is_freetds)
        return connect_freetds(address, server, driver, error);
    return connect_microsoft(address, server, driver, error);
}

static bool run_statement(OdbcConnection *connection, const char *sql, GPtrArray *rows, GError **error)
{
    if (!rows)
        return odbc_execute(connection, sql, error);
    g_autoptr(GPtrArray) result = odbc_query_all(connection, sql, error);
    for (guint i = 0; result && i < result->len; i++) {
        const GPtrArray *row = result->pdata[i];
        char **values = db_add_row(rows, row->len);
        for (guint column = 0; column < row->len; column++)
            values[column] = g_strdup(row->pdata[column] ? row->pdata[column] : "");
    }
    return result != NULL;
}

static bool mssql_run(void *connection, const char *sql, GPtrArray *rows, GError **error)
{
    g_autoptr(GError) fault = NULL;
    if (run_statement(connection, sql, rows, &fault))
        return true;
    /* When its cancel goes unanswered too, FreeTDS closes the connection. */
    if (strstr(fault->message, "Timeout expired"))
        fault->code = ERROR_TIMEOUT;
    g_propagate_error(error, g_steal_pointer(&fault));
    return false;
}

static void mssql_close(void *connection)
{
    odbc_close(connection);
}

const DbClient db_mssql_client = { .open = mssql_open, .run = mssql_run, .close = mssql_close };
