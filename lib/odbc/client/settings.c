/* Settings are sent with SET, which works through any driver and with any value. Those that are sent with the login
 * cannot have line ends. The engine's row says how a value is escaped and how it is read back. */
#include "odbc/client/settings.h"

#include "base/secret.h"
#include "hive/sql/reference.h"
#include "odbc/client/internal.h"

/* This needs escaping on every engine. */
#define PROBE_VALUE " a--b; "

/* Passes on any failure except the server's refusal of a statement. Returns false when it has passed one on. */
static bool tolerate_refusal(GError **cause, GError **error)
{
    if (!*cause || error_is(*cause, ERROR_FAILED))
        return true;
    g_propagate_error(error, g_steal_pointer(cause));
    return false;
}

/* ---- Reading */

/* A column's values up to its first NULL, with a line for each. NULL when it has none. */
static char *join_column(const GPtrArray *rows, size_t column)
{
    if (!odbc_cell(rows, 0, column))
        return NULL;
    GString *text = g_string_new(odbc_cell(rows, 0, column));
    for (guint i = 1; odbc_cell(rows, i, column); i++)
        g_string_append_printf(text, "\n%s", odbc_cell(rows, i, column));
    return g_string_free(text, false);
}

bool odbc_read_setting(OdbcConnection *connection, const char *key, char **value, GError **error)
{
    *value = g_strdup(odbc_find_variable(connection, key));
    const SqlEngineSettings *settings = odbc_engine(connection)->settings;
    if (odbc_keeps_variable(connection, key) || !settings->read_statement || !sql_key_is_valid(key))
        return true;
    g_autofree char *sql = settings->read_statement(key);
    g_autoptr(GError) cause = NULL;
    g_autoptr(GPtrArray) rows = odbc_query_all(connection, sql, &cause);
    if (!rows)
        return tolerate_refusal(&cause, error);
    g_autofree char *answer = join_column(rows, settings->value_column);
    if (answer)
        *value = settings->parse_value(key, answer);
    return true;
}

bool odbc_find_dropped_reference(OdbcConnection *connection, const char *text, char **name, GError **error)
{
    *name = NULL;
    if (!strstr(text, "${"))
        return true;
    const SqlEngine *engine = odbc_engine(connection);
    if (!engine->variables || !engine->variables->drops_undefined)
        return true;
    g_autofree char *expands = NULL;
    if (!odbc_read_setting(connection, engine->variables->switch_key, &expands, error))
        return false;
    if (expands && g_ascii_strcasecmp(expands, "false") == 0)
        return true;
    const char *end = text + strlen(text);
    for (;;) {
        g_autofree char *next = sql_reference_next(&text, end);
        if (!next)
            return true;
        g_autofree char *key = sql_engine_reference_key(engine, next);
        g_autofree char *value = NULL;
        if (!odbc_read_setting(connection, key, &value, error))
            return false;
        if (!value) {
            *name = g_steal_pointer(&next);
            return true;
        }
    }
}

/* ---- Setting */

static bool send_value(OdbcConnection *connection, const char *key, const char *value, GError **error)
{
    g_autofree char *sql = sql_engine_set_statement(odbc_engine(connection), key, value);
    return odbc_execute(connection, sql, error);
}

static bool send_escaped(OdbcConnection *connection, const char *key, const char *value, GError **error)
{
    const SqlEngineSettings *settings = odbc_engine(connection)->settings;
    if (settings->escape_setup && !odbc_execute(connection, settings->escape_setup, error))
        return false;
    g_autofree char *escaped = settings->escape(value);
    return send_value(connection, key, escaped, error);
}

/* Checks that escaping works in this session. It uses a key of its own, since a server will not read back a key that it
 * holds to be secret. `key` is only for the message. */
static bool check_escaping(OdbcConnection *connection, const char *key, GError **error)
{
    const SqlEngineSettings *settings = odbc_engine(connection)->settings;
    g_autoptr(GError) cause = NULL;
    bool sent = settings->escape && send_escaped(connection, SQL_ENGINE_PROBE_KEY, PROBE_VALUE, &cause);
    if (!tolerate_refusal(&cause, error))
        return false;
    g_autofree char *arrived = NULL;
    if (sent && !odbc_read_setting(connection, SQL_ENGINE_PROBE_KEY, &arrived, error))
        return false;
    if (g_strcmp0(arrived, PROBE_VALUE) == 0)
        return true;
    const char *advice = settings->escape_advice;
    return fail(error, ERROR_USAGE,
                "the value of %s would not reach this server whole, because of a comment, semicolon, line end or outer "
                "blank in it; %s%sgive it in the URL or the connection string",
                key, advice ? advice : "", advice ? ", or " : "");
}

bool odbc_apply_setting(OdbcConnection *connection, const char *key, const char *value, GError **error)
{
    if (!sql_key_is_valid(key))
        return fail(error, ERROR_USAGE, "\"%s\" cannot be the name of a setting or variable; write KEY=VALUE", key);
    secret_collect_setting(connection->secrets, key, value);
    if (odbc_keeps_variable(connection, key)) {
        odbc_define_variable(connection, key, value);
        return true;
    }
    const SqlEngine *engine = odbc_engine(connection);
    g_autofree char *dropped = NULL;
    if (!odbc_find_dropped_reference(connection, value, &dropped, error))
        return false;
    if (dropped) /* The message leaves the name out, since it may be part of a secret. */
        return fail(error, ERROR_USAGE, "the value of %s has a ${...} that is not defined, and %s would drop it", key,
                    engine->name);
    bool needs_escaping = engine->settings->needs_escaping(value);
    if (needs_escaping && !check_escaping(connection, key, error))
        return false;

    g_autoptr(GError) cause = NULL;
    bool accepted;
    if (needs_escaping)
        accepted = send_escaped(connection, key, value, &cause);
    else
        accepted = send_value(connection, key, value, &cause);
    if (accepted)
        return true;
    if (!tolerate_refusal(&cause, error))
        return false;
    return fail(error, ERROR_USAGE, "the server refused the setting %s: %s", key, cause->message);
}
