#include "odbc/client/target.h"

#include "base/backoff.h"
#include "base/clock.h"
#include "base/interrupt.h"
#include "base/log.h"
#include "base/secret.h"
#include "odbc/client/internal.h"

OdbcTarget *odbc_target_new(void)
{
    OdbcTarget *target = g_new0(OdbcTarget, 1);
    target->login_settings = hive_pairs_new();
    target->keys_checked = g_new0(atomic_bool, 1);
    target->reached = g_new0(atomic_bool, 1);
    return target;
}

void odbc_target_free(OdbcTarget *target)
{
    if (!target)
        return;
    if (target->tunnel.state)
        target->tunnel.free(target->tunnel.state);
    g_free(target->connection_string);
    g_free(target->label);
    g_free(target->advice);
    g_array_unref(target->login_settings);
    g_free(target->keys_checked);
    g_free(target->reached);
    g_free(target);
}

static bool check_version(const OdbcTarget *target, OdbcConnection *connection, GError **error)
{
    if (!target->hive_version)
        return true;
    const OdbcServer *server = odbc_server(connection);
    if (sql_engine_hive_version(odbc_engine(connection), server->version) == target->hive_version)
        return true;
    return fail(error, ERROR_USAGE, "--hivesrc%d asks for Hive %d, but the server is %s %s", target->hive_version,
                target->hive_version, server->name, server->version);
}

static const char *advice_for(const OdbcTarget *target, const GError *cause)
{
    if (error_is(cause, ERROR_LOGIN) && !strstr(cause->message, "Kerberos"))
        return "The login comes from --user and --password-file, else the URL, else MR3CTL_USER and MR3CTL_PASSWORD, "
               "else hive.login in the configuration file.";
    if (!error_is(cause, ERROR_CONNECT))
        return NULL;
    if (target->advice)
        return target->advice;
    bool has_advice = g_regex_match_simple("\\b(check|try)\\b", cause->message, G_REGEX_CASELESS, 0);
    return has_advice ? NULL : "Check the address, and that the server is up.";
}

/* A tunnel to a server that has been replaced breaks only when it is next used, so it gets a second try. */
static OdbcConnection *connect_through_tunnel(const OdbcTarget *target, GError **error)
{
    for (bool last = false;; last = true) {
        if (!target->tunnel.ensure_open(target->tunnel.state, error))
            return NULL;
        g_autoptr(GError) cause = NULL;
        OdbcConnection *connection = odbc_connect(target->connection_string, &cause);
        if (connection)
            return connection;
        /* The driver takes a closed connection for the server's answer, and its advice would mislead. */
        g_autofree char *complaint =
            last && error_is(cause, ERROR_CONNECT) ? target->tunnel.complaint(target->tunnel.state) : NULL;
        if (complaint) {
            error_set(error, ERROR_CONNECT, "%s", complaint);
            return NULL;
        }
        if (last || !error_is(cause, ERROR_CONNECT)) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return NULL;
        }
        if (!interrupt_sleep(1, error))
            return NULL;
    }
}

static bool apply_settings(const OdbcTarget *target, OdbcConnection *connection, GError **error)
{
    bool first = !atomic_exchange(target->keys_checked, true);
    for (guint i = 0; first && i < target->login_settings->len; i++)
        odbc_warn_of_unknown_tez_key(g_array_index(target->login_settings, HivePair, i).key);
    for (guint i = 0; target->settings && i < target->settings->len; i++) {
        const OptionPair *setting = target->settings->pdata[i];
        if (first && !odbc_warn_of_unknown_key(connection, setting->key, error))
            return false;
        if (!odbc_apply_setting(connection, setting->key, setting->value, error))
            return false;
    }
    for (guint i = 0; target->variables && i < target->variables->len; i++) {
        const OptionPair *variable = target->variables->pdata[i];
        g_autofree char *key = g_strconcat(SQL_PREFIX_VARIABLE, variable->key, NULL);
        if (!odbc_apply_setting(connection, key, variable->value, error))
            return false;
    }
    return true;
}

static void collect_secrets(const OdbcTarget *target, GPtrArray *secrets)
{
    for (guint i = 0; i < target->login_settings->len; i++) {
        const HivePair *pair = &g_array_index(target->login_settings, HivePair, i);
        secret_collect_setting(secrets, pair->key, pair->value);
    }
    for (guint i = 0; target->secrets && i < target->secrets->len; i++)
        g_ptr_array_add(secrets, g_strdup(target->secrets->pdata[i]));
}

static OdbcConnection *connect_once(const OdbcTarget *target, GError **error)
{
    if (target->tunnel.state)
        return connect_through_tunnel(target, error);
    return odbc_connect(target->connection_string, error);
}

static OdbcConnection *connect_with_patience(const OdbcTarget *target, GError **error)
{
    int64_t start = g_get_monotonic_time();
    Backoff backoff = { .first = 0.25, .longest = 4, .growth = 2 };
    do {
        g_autoptr(GError) cause = NULL;
        OdbcConnection *connection = connect_once(target, &cause);
        if (connection) {
            *target->reached = true;
            return connection;
        }
        if (*target->reached || !backoff_is_worthwhile(cause) || clock_seconds_since(start) >= target->first_wait) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return NULL;
        }
        if (backoff.pauses == 0)
            log_info("Waiting up to %.0f s for %s", target->first_wait, target->label);
    } while (backoff_sleep(&backoff, error));
    return NULL;
}

OdbcConnection *odbc_target_open(const OdbcTarget *target, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(OdbcConnection) connection = connect_with_patience(target, &cause);
    if (!connection) {
        const char *advice = advice_for(target, cause);
        g_autoptr(GPtrArray) secrets = g_ptr_array_new_with_free_func(g_free);
        collect_secrets(target, secrets);
        g_autofree char *message = secret_mask(cause->message, secrets);
        error_set(error, (ErrorCode)cause->code, "%s%s%s", message, advice ? "\n" : "", advice ? advice : "");
        return NULL;
    }
    collect_secrets(target, connection->secrets);
    if (!check_version(target, connection, error) || !apply_settings(target, connection, error))
        return NULL;
    return g_steal_pointer(&connection);
}
