#include "trino/internal.h"

static void close_session(WireSession *base)
{
    TrinoSession *session = (TrinoSession *)base;
    if (!session)
        return;
    http_channel_free(session->spare);
    trino_state_clear(&session->state);
    trino_settings_free(session->settings);
    g_free(base->product);
    g_free(base->version);
    g_free(session);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WireSession, close_session)

static bool is_lost(const WireSession *base)
{
    return ((const TrinoSession *)base)->is_lost;
}

static char *current_name(WireSession *base, WireName which)
{
    TrinoSession *session = (TrinoSession *)base;
    pthread_mutex_lock(&session->lock);
    char *name = g_strdup(which == WIRE_CURRENT_CATALOG ? session->state.catalog : session->state.schema);
    pthread_mutex_unlock(&session->lock);
    return name;
}

const WireProtocol trino_protocol = {
    .session_close = close_session,
    .session_is_lost = is_lost,
    .current_name = current_name,
    .operation_new = trino_operation_new,
    .operation_free = trino_operation_free,
    .execute = trino_operation_execute,
    .list = trino_operation_list,
    .fetch = trino_operation_fetch,
    .steal_batch = trino_operation_steal_batch,
    .cancel = trino_operation_cancel,
    .facts = trino_operation_facts,
    .profile = trino_operation_profile,
    .close = trino_operation_close,
};

/* ---- Opening */

/* It fails if the catalog or the schema does not exist, or a session property is wrong. */
static const char *first_statement(const TrinoUrl *url)
{
    if (url->schema)
        return "SHOW TABLES LIKE 'mr3ctl'";
    return url->catalog ? "SHOW SCHEMAS LIKE 'mr3ctl'" : "SELECT 1";
}

static bool check_login(TrinoSession *session, GError **error)
{
    g_autoptr(WireOperation) operation = trino_operation_new(&session->base, error);
    if (!operation)
        return false;
    const char *sql = first_statement(session->settings->url);
    operation->timeout = session->settings->login_seconds;
    g_autoptr(GError) cause = NULL;
    bool is_ok = trino_operation_execute(operation, sql, strlen(sql), &cause);
    do
        is_ok = is_ok && trino_operation_fetch(operation, &cause);
    while (is_ok && operation->result.rows > 0);
    if (is_ok)
        return true;
    if (error_is(cause, ERROR_TIMEOUT))
        return fail(error, ERROR_TIMEOUT, "the server did not run a first statement within %d s; raise loginTimeout",
                    session->settings->login_seconds);
    if (g_str_equal(operation->fault.state, "3D000"))
        cause->code = ERROR_NOT_FOUND;
    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
}

/* A gateway may not pass this request on, and the session works without the answer. */
static char *ask_version(TrinoSession *session)
{
    enum { PATIENCE_SECONDS = 5 };
    g_autofree char *reply = trino_exchange_ask(session, "/v1/info", PATIENCE_SECONDS);
    g_autoptr(json_t) info = reply ? json_loads(reply, 0, NULL) : NULL;
    return g_strndup(json_get_text(info, "nodeVersion.version"), 100);
}

WireSession *trino_session_open(const GArray *keys, int login_seconds, GString *ignored, GError **error)
{
    TrinoSettings *settings = trino_settings_new(keys, ignored, error);
    if (!settings)
        return NULL;
    if (login_seconds >= 0 && !hive_pairs_get(settings->url->keys, "loginTimeout"))
        settings->login_seconds = login_seconds;
    TrinoSession *session = g_new(TrinoSession, 1);
    *session = (TrinoSession){
        .base = {
            .product = g_strdup(settings->url->flavour->product),
            .host = settings->net.host,
            .user = settings->user ? settings->user : "",
            .database = settings->url->catalog ? settings->url->catalog : "",
            .string_length = settings->string_length,
        },
        .settings = settings,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .state = trino_state_new(settings),
    };
    g_autoptr(WireSession) owner = &session->base;
    if (!check_login(session, error)) {
        g_prefix_error(error, "%s: ", settings->origin);
        return NULL;
    }
    session->base.version = ask_version(session);
    return g_steal_pointer(&owner);
}
