/* Connecting, and what little there is of transactions. */
#include "odbc/driver/driver.h"

#include "hive/url/keys.h"
#include "odbc/driver/escape.h"

#include <odbcinst.h>
#include <stdatomic.h>

/* unixODBC cuts a line of odbc.ini at 1,000 bytes, and says nothing. */
enum { PROFILE_SIZE = 16 * 1024, LONGEST_ENTRY = 950 };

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

static SQLRETURN open_session(Connection *connection, GArray *keys)
{
    const char *name = odbc_keys_get(keys, "DSN");
    g_free(connection->data_source);
    connection->data_source = g_strdup(name ? name : "");
    GError *error = NULL;
    if (name && !add_data_source(keys, connection->data_source, &error))
        return report_connect_error(connection, error);

    g_autoptr(GString) ignored = g_string_new(NULL);
    g_autoptr(HiveUrl) url = hs2_url_from_keys(keys, ignored, &error);
    if (url && connection->has_login_timeout) {
        g_autofree char *seconds = g_strdup_printf("%d", (int)MIN(connection->login_timeout, G_MAXINT));
        odbc_keys_add(url->session, "loginTimeout", seconds);
    }
    connection->session = url ? hs2_session_open(url, &error) : NULL;
    if (!connection->session)
        return report_connect_error(connection, error);
    if (ignored->len)
        return report(connection, "01S00",
                      "these keys are not known, and were ignored: %s. A setting for Hive goes after ? in a URL, "
                      "and after hiveconf: in a connection string",
                      ignored->str);
    return SQL_SUCCESS;
}

static SQLRETURN driver_connect(SQLHDBC handle, const void *text, SQLSMALLINT length, TextOut completed)
{
    ENTER(Connection, connection, handle);
    g_autofree char *string = text_dup(text, length, completed.encoding);
    g_autoptr(GArray) keys = hive_pairs_new();
    GError *error = NULL;
    if (!odbc_keys_parse(keys, string ? string : "", &error))
        return report_connect_error(connection, error);
    SQLRETURN status = open_session(connection, keys);
    if (status != SQL_ERROR && text_write(connection, string, completed) != SQL_SUCCESS)
        return SQL_SUCCESS_WITH_INFO;
    return status;
}

SQLRETURN SQLDriverConnect(SQLHDBC handle, G_GNUC_UNUSED SQLHWND window, SQLCHAR *text, SQLSMALLINT length,
                           SQLCHAR *completed, SQLSMALLINT capacity, SQLSMALLINT *completed_length,
                           G_GNUC_UNUSED SQLUSMALLINT prompting)
{
    return driver_connect(handle, text, length, (TextOut){ completed, capacity, NARROW, completed_length });
}

SQLRETURN SQLDriverConnectW(SQLHDBC handle, G_GNUC_UNUSED SQLHWND window, SQLWCHAR *text, SQLSMALLINT length,
                            SQLWCHAR *completed, SQLSMALLINT capacity, SQLSMALLINT *completed_length,
                            G_GNUC_UNUSED SQLUSMALLINT prompting)
{
    return driver_connect(handle, text, length, (TextOut){ completed, capacity, WIDE, completed_length });
}

static SQLRETURN connect_named(SQLHDBC handle, Encoding encoding, const TextIn *arguments)
{
    static const char *const names[] = { "DSN", "UID", "PWD" };
    ENTER(Connection, connection, handle);
    g_autoptr(GArray) keys = hive_pairs_new();
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *value = text_dup(arguments[i].text, arguments[i].length, encoding);
        if (value && *value)
            odbc_keys_add(keys, names[i], value);
    }
    return open_session(connection, keys);
}

SQLRETURN SQLConnect(SQLHDBC handle, SQLCHAR *name, SQLSMALLINT name_length, SQLCHAR *user, SQLSMALLINT user_length,
                     SQLCHAR *password, SQLSMALLINT password_length)
{
    return connect_named(handle, NARROW,
                         (TextIn[]){ { name, name_length }, { user, user_length }, { password, password_length } });
}

SQLRETURN SQLConnectW(SQLHDBC handle, SQLWCHAR *name, SQLSMALLINT name_length, SQLWCHAR *user, SQLSMALLINT user_length,
                      SQLWCHAR *password, SQLSMALLINT password_length)
{
    return connect_named(handle, WIDE,
                         (TextIn[]){ { name, name_length }, { user, user_length }, { password, password_length } });
}

SQLRETURN SQLDisconnect(SQLHDBC handle)
{
    ENTER(Connection, connection, handle);
    connection_free_children(connection);
    g_clear_pointer(&connection->session, hs2_session_close);
    return SQL_SUCCESS;
}

/* Servers commit each statement. Many programs turn that off unasked, so it is an error only when it matters. */
SQLRETURN SQLEndTran(SQLSMALLINT kind, SQLHANDLE handle, SQLSMALLINT completion)
{
    if (kind != SQL_HANDLE_DBC)
        return SQL_SUCCESS;
    ENTER(Connection, connection, handle);
    bool changed = atomic_exchange(&connection->changed, false);
    if (completion == SQL_ROLLBACK && changed && connection->wants_transactions)
        return report(connection, "HYC00", "nothing was rolled back: the server commits each statement as it ends");
    return SQL_SUCCESS;
}

static SQLRETURN native_sql(SQLHDBC handle, const void *text, SQLINTEGER length, TextOut out)
{
    ENTER(Connection, connection, handle);
    g_autoptr(GString) sql = text_read(text, length, out.encoding);
    if (!sql)
        return report(connection, "22018", "the statement is not valid UTF-16");
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) native = escape_translate(sql, &error);
    if (!native)
        return report(connection, "42000", "%s", error->message);
    return text_write(connection, native->str, out);
}

SQLRETURN SQLNativeSql(SQLHDBC handle, SQLCHAR *text, SQLINTEGER length, SQLCHAR *native, SQLINTEGER capacity,
                       SQLINTEGER *native_length)
{
    return native_sql(handle, text, length, (TextOut){ native, capacity, NARROW, .long_length = native_length });
}

SQLRETURN SQLNativeSqlW(SQLHDBC handle, SQLWCHAR *text, SQLINTEGER length, SQLWCHAR *native, SQLINTEGER capacity,
                        SQLINTEGER *native_length)
{
    return native_sql(handle, text, length, (TextOut){ native, capacity, WIDE, .long_length = native_length });
}
