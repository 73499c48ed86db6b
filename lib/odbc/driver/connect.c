/* Connecting, and what little there is of transactions. */
#include "hive/url/keys.h"
#include "odbc/driver/diagnostics.h"
#include "odbc/driver/handles.h"
#include "odbc/driver/protocols/protocol.h"
#include "odbc/driver/sql/escape.h"
#include "odbc/driver/text.h"

#include <odbcinst.h>
#include <stdatomic.h>

/* unixODBC silently truncates a line of odbc.ini at 1,000 bytes, so a long entry is refused. */
enum { PROFILE_SIZE = 16 * 1024, LONGEST_ENTRY = 950 };

/* Adds the entries of a data source in odbc.ini. Keys that are there already win. */
static bool add_data_source(GArray *keys, const char *name, GError **error)
{
    g_autofree char *names = g_malloc0(PROFILE_SIZE + 1);
    g_autofree char *value = g_malloc(PROFILE_SIZE);
    SQLGetPrivateProfileString(name, NULL, "", names, PROFILE_SIZE - 1, "odbc.ini");
    for (const char *key = names; *key; key += strlen(key) + 1) {
        SQLGetPrivateProfileString(name, key, "", value, PROFILE_SIZE, "odbc.ini");
        if (strlen(key) + strlen(value) > LONGEST_ENTRY && !odbc_keys_get(keys, key))
            return fail(error, ERROR_USAGE,
                        "in odbc.ini, %s is longer than the limit of %d bytes; give it in the connection string", key,
                        LONGEST_ENTRY);
        odbc_keys_add(keys, key, value);
    }
    return true;
}

static SQLRETURN open_session(DriverConnection *connection, GArray *keys)
{
    const char *name = odbc_keys_get(keys, "DSN");
    g_free(connection->data_source);
    connection->data_source = g_strdup(name ? name : "");
    GError *error = NULL;
    if (name && !add_data_source(keys, connection->data_source, &error))
        return driver_report_connect_error(connection, error);

    g_autoptr(GString) ignored = g_string_new(NULL);
    int login_seconds = connection->has_login_timeout ? (int)MIN(connection->login_timeout, G_MAXINT) : -1;
    connection->protocol = driver_protocol_find(odbc_keys_get(keys, "URL"));
    connection->session = connection->protocol->open_session(keys, login_seconds, ignored, &error);
    if (!connection->session)
        return driver_report_connect_error(connection, error);
    connection->engine = sql_engine_find(connection->session->product);
    if (ignored->len)
        return driver_report(connection, "01S00", "these keys are not known, and were ignored: %s. %s", ignored->str,
                             connection->protocol->ignored_keys_advice);
    return SQL_SUCCESS;
}

static SQLRETURN connect_with_string(SQLHDBC handle, const void *text, SQLSMALLINT length, DriverTextOut completed)
{
    DRIVER_ENTER(DriverConnection, connection, handle);
    g_autofree char *string = driver_text_dup(text, length, completed.encoding);
    g_autoptr(GArray) keys = hive_pairs_new();
    GError *error = NULL;
    if (!odbc_keys_parse(keys, string ? string : "", &error))
        return driver_report_connect_error(connection, error);
    SQLRETURN status = open_session(connection, keys);
    if (status != SQL_ERROR && driver_text_write(connection, string, completed) != SQL_SUCCESS)
        return SQL_SUCCESS_WITH_INFO;
    return status;
}

SQLRETURN SQLDriverConnect(SQLHDBC handle, G_GNUC_UNUSED SQLHWND window, SQLCHAR *text, SQLSMALLINT length,
                           SQLCHAR *completed, SQLSMALLINT capacity, SQLSMALLINT *completed_length,
                           G_GNUC_UNUSED SQLUSMALLINT prompting)
{
    return connect_with_string(handle, text, length,
                               driver_text_out(completed, capacity, DRIVER_NARROW, completed_length));
}

SQLRETURN SQLDriverConnectW(SQLHDBC handle, G_GNUC_UNUSED SQLHWND window, SQLWCHAR *text, SQLSMALLINT length,
                            SQLWCHAR *completed, SQLSMALLINT capacity, SQLSMALLINT *completed_length,
                            G_GNUC_UNUSED SQLUSMALLINT prompting)
{
    return connect_with_string(handle, text, length,
                               driver_text_out(completed, capacity, DRIVER_WIDE, completed_length));
}

static SQLRETURN connect_named(SQLHDBC handle, DriverEncoding encoding, const DriverTextIn *arguments)
{
    static const char *const names[] = { "DSN", "UID", "PWD" };
    DRIVER_ENTER(DriverConnection, connection, handle);
    g_autoptr(GArray) keys = hive_pairs_new();
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *value = driver_text_dup(arguments[i].text, arguments[i].length, encoding);
        if (value && *value)
            odbc_keys_add(keys, names[i], value);
    }
    return open_session(connection, keys);
}

SQLRETURN SQLConnect(SQLHDBC handle, SQLCHAR *name, SQLSMALLINT name_length, SQLCHAR *user, SQLSMALLINT user_length,
                     SQLCHAR *password, SQLSMALLINT password_length)
{
    return connect_named(
        handle, DRIVER_NARROW,
        (DriverTextIn[]){ { name, name_length }, { user, user_length }, { password, password_length } });
}

SQLRETURN SQLConnectW(SQLHDBC handle, SQLWCHAR *name, SQLSMALLINT name_length, SQLWCHAR *user, SQLSMALLINT user_length,
                      SQLWCHAR *password, SQLSMALLINT password_length)
{
    return connect_named(
        handle, DRIVER_WIDE,
        (DriverTextIn[]){ { name, name_length }, { user, user_length }, { password, password_length } });
}

SQLRETURN SQLDisconnect(SQLHDBC handle)
{
    DRIVER_ENTER(DriverConnection, connection, handle);
    driver_connection_free_children(connection);
    connection->protocol->wire->session_close(g_steal_pointer(&connection->session));
    return SQL_SUCCESS;
}

/* The servers commit each statement as it ends. Many programs turn auto-commit off without being asked to, so a
 * rollback is an error only when there was a change to undo. */
SQLRETURN SQLEndTran(SQLSMALLINT kind, SQLHANDLE handle, SQLSMALLINT completion)
{
    if (kind != SQL_HANDLE_DBC)
        return SQL_SUCCESS;
    DRIVER_ENTER(DriverConnection, connection, handle);
    bool changed = atomic_exchange(&connection->changed, false);
    if (completion == SQL_ROLLBACK && changed && connection->wants_transactions)
        return driver_report(connection, "HYC00",
                             "nothing was rolled back: the server commits each statement as it ends");
    return SQL_SUCCESS;
}

static SQLRETURN native_sql(SQLHDBC handle, const void *text, SQLINTEGER length, DriverTextOut out)
{
    DRIVER_ENTER(DriverConnection, connection, handle);
    g_autoptr(GString) sql = driver_text_read(text, length, out.encoding);
    if (!sql)
        return driver_report(connection, "22018", "the statement is not valid UTF-16");
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) native = driver_escape_translate(connection->protocol->dialect, sql, &error);
    if (!native)
        return driver_report(connection, "42000", "%s", error->message);
    return driver_text_write(connection, native->str, out);
}

SQLRETURN SQLNativeSql(SQLHDBC handle, SQLCHAR *text, SQLINTEGER length, SQLCHAR *native, SQLINTEGER capacity,
                       SQLINTEGER *native_length)
{
    return native_sql(handle, text, length, driver_text_out_long(native, capacity, DRIVER_NARROW, native_length));
}

SQLRETURN SQLNativeSqlW(SQLHDBC handle, SQLWCHAR *text, SQLINTEGER length, SQLWCHAR *native, SQLINTEGER capacity,
                        SQLINTEGER *native_length)
{
    return native_sql(handle, text, length, driver_text_out_long(native, capacity, DRIVER_WIDE, native_length));
}
