/* Opening a session, at a server that the URL names or that ZooKeeper lists, and closing it. */
#include "hive/hs2/hs2.h"
#include "hive/hs2/internal.h"

#include <sys/eventfd.h>
#include <unistd.h>

enum { ENGINE_LAUNCH_SECONDS = 600, HASTY_CLOSE_SECONDS = 2 };

static void write_pairs(ThriftWriter *request, const char *prefix, const GArray *pairs)
{
    for (unsigned i = 0; i < pairs->len; i++) {
        g_autofree char *key = g_strconcat(prefix, g_array_index(pairs, HivePair, i).key, NULL);
        thrift_write_string(request, THRIFT_ITEM, key);
        thrift_write_string(request, THRIFT_ITEM, g_array_index(pairs, HivePair, i).value);
    }
}

static const ThriftValue *call_open(Hs2Session *session, int protocol, NetWait wait, GError **error)
{
    const Hs2Settings *settings = session->settings;
    const HiveUrl *url = settings->url;
    g_autoptr(GArray) others = hive_pairs_new();
    if (url->database)
        hive_pairs_set(others, "use:database", url->database);
    if (settings->proxy_user)
        hive_pairs_set(others, "hive.server2.proxy.user", settings->proxy_user);

    ThriftWriter *request = hs2_call_begin(session->client, "OpenSession", NULL);
    thrift_write_i32(request, TCLI_OPEN_PROTOCOL, protocol);
    if (settings->net.login == NET_LOGIN_NONE) {
        thrift_write_string(request, TCLI_OPEN_USER, settings->net.user);
        thrift_write_string(request, TCLI_OPEN_PASSWORD, settings->net.password);
    }
    thrift_begin_map(request, TCLI_OPEN_CONFIGURATION, THRIFT_STRING, THRIFT_STRING,
                     others->len + url->settings->len + url->variables->len);
    write_pairs(request, "", others);
    write_pairs(request, "set:hiveconf:", url->settings);
    write_pairs(request, "set:hivevar:", url->variables);
    return hs2_call(session->client, request, wait, error);
}

static const char *advice_when_unanswered(const Hs2Settings *settings)
{
    if (settings->http)
        return "check transportMode, ssl and httpPath";
    if (settings->net.login == NET_LOGIN_NONE)
        return settings->net.advice;
    return "check the server's log, or raise loginTimeout";
}

/* Turns the failure of OpenSession into one of the errors that hs2_session_open promises. */
static bool explain_refusal(const Hs2Settings *settings, const GError *cause, GError **error)
{
    const char *message = cause->message, *database = settings->url->database;
    if (net_is_unanswered(cause))
        return fail(error, ERROR_CONNECT, "%s; %s", message, advice_when_unanswered(settings));
    if (!error_is(cause, ERROR_FAILED))
        return fail(error, error_is(cause, ERROR_NOT_FOUND) ? ERROR_CONNECT : (ErrorCode)cause->code, "%s", message);
    if (database && g_regex_match_simple("(database|schema).*(does not exist|not.found)", message, G_REGEX_CASELESS, 0))
        return fail(error, ERROR_NOT_FOUND, "the database %s does not exist (%s)", database, message);
    return fail(error, strstr(message, "proxy privilege") ? ERROR_LOGIN : ERROR_FAILED, "%s", message);
}

/* Decodes the guid or the secret of the operation that launches Kyuubi's engine. Returns its length, or 0. */
static size_t decode_launch_part(const ThriftValue *configuration, const char *name, uint8_t *part, size_t capacity)
{
    g_autofree char *key = g_strconcat("kyuubi.session.engine.launch.handle.", name, NULL);
    g_autofree char *text = thrift_excerpt(thrift_lookup(configuration, key), HS2_MAX_WORD);
    size_t length = 0;
    g_autofree uint8_t *bytes = text ? g_base64_decode(text, &length) : NULL;
    if (!bytes || length > capacity)
        return 0;
    memcpy(part, bytes, length);
    return length;
}

/* Kyuubi opens the session before its engine is up, and the first statement's time must not include the launch. */
static bool await_engine(Hs2Session *session, const ThriftValue *configuration, GError **error)
{
    Hs2Handle launch = { .kind = TCLI_OPERATION_TYPE_UNKNOWN };
    launch.guid_length = decode_launch_part(configuration, "guid", launch.guid, sizeof launch.guid);
    launch.secret_length = decode_launch_part(configuration, "secret", launch.secret, sizeof launch.secret);
    if (!hs2_handle_is_set(&launch))
        return true;
    WireOperation *operation = hs2_operation_new(&session->base, error);
    if (!operation)
        return false;
    operation->timeout = ENGINE_LAUNCH_SECONDS;
    bool ok = hs2_operation_await(operation, &launch, error);
    hs2_operation_free(operation);
    return ok;
}

/* Returns "" if the server does not answer. */
static char *ask_info(Hs2Session *session, int what)
{
    ThriftWriter *request = hs2_call_begin(session->client, "GetInfo", &session->handle);
    thrift_write_i32(request, TCLI_INFO_REQUEST_TYPE, what);
    const ThriftValue *response =
        hs2_call(session->client, request, net_wait(session->settings->login_seconds, -1), NULL);
    char *text = thrift_excerpt(thrift_field(thrift_field(response, TCLI_INFO_RESPONSE_VALUE), TCLI_INFO_VALUE_STRING),
                                HS2_MAX_WORD);
    return text ? text : g_strdup("");
}

static void describe_session(Hs2Session *session)
{
    const Hs2Settings *settings = session->settings;
    const char *user = settings->proxy_user ? settings->proxy_user : settings->net.user;
    WireSession *base = &session->base;
    base->product = ask_info(session, TCLI_INFO_DBMS_NAME);
    base->version = ask_info(session, TCLI_INFO_DBMS_VERSION);
    base->host = settings->net.host;
    base->user = user ? user : "";
    base->database = settings->url->database ? settings->url->database : "default";
    base->string_length = settings->string_length;
    base->keeps_column_names =
        hive_pairs_get(settings->url->settings, "hive.resultset.use.unique.column.names") != NULL;
}

static bool log_in(Hs2Session *session, GError **error)
{
    if (session->turn < 0 || session->closing < 0)
        return fail(error, ERROR_FAILED, "the process has too many open files");
    NetWait wait = net_wait(session->settings->login_seconds, -1);
    session->client = hs2_connection_open(session, wait, error);
    if (!session->client)
        return false;
    g_autoptr(GError) cause = NULL;
    const ThriftValue *response = call_open(session, TCLI_PROTOCOL_V8, wait, &cause);
    /* An old server takes a version that it does not know for a missing field. */
    if (cause && strstr(cause->message, "client_protocol")) {
        g_clear_error(&cause);
        response = call_open(session, TCLI_PROTOCOL_V6, wait, &cause);
    }
    if (!response || !hs2_handle_read(&session->handle, thrift_field(response, TCLI_OPENED_SESSION), &cause))
        return explain_refusal(session->settings, cause, error);
    if (thrift_int(thrift_field(response, TCLI_OPENED_PROTOCOL)) < TCLI_PROTOCOL_V6)
        return fail(error, ERROR_CONNECT, "the server's protocol is older than Hive 0.13's, and is not supported");
    if (!await_engine(session, thrift_field(response, TCLI_OPENED_CONFIGURATION), error))
        return false;
    describe_session(session);
    if (hs2_session_is_lost(&session->base) || thrift_client_pending(session->client))
        return fail(error, ERROR_CONNECT, "the server opened a session and then stopped answering; check its log");
    return true;
}

/* Takes over the settings, which may be NULL after a failure. */
static Hs2Session *open_at(Hs2Settings *settings, GError **error)
{
    if (!settings)
        return NULL;
    Hs2Session *session = g_new(Hs2Session, 1);
    *session = (Hs2Session){
        .settings = settings,
        .cookies = { .lock = PTHREAD_MUTEX_INITIALIZER, .pairs = hive_pairs_new() },
        .turn = eventfd(1, EFD_NONBLOCK | EFD_CLOEXEC),
        .cancellers = g_ptr_array_new(),
        .closing = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC),
    };
    if (log_in(session, error))
        return session;
    g_autofree char *address = hive_address_format(settings->net.host, settings->net.port);
    g_prefix_error(error, "%s: ", address);
    hs2_session_close(&session->base);
    return NULL;
}

/* Tries each server that ZooKeeper lists. It stops when one refuses the login, because a wrong password that is tried
 * on them all could lock the account. */
static Hs2Session *open_discovered(const Hs2Settings *settings, GError **error)
{
    g_autoptr(GPtrArray) nodes = hs2_zookeeper_nodes(settings, net_wait(settings->login_seconds, -1), error);
    for (unsigned i = 0; nodes && i < nodes->len; i++) {
        g_autoptr(GError) cause = NULL;
        Hs2Session *session = open_at(hs2_settings_for_node(settings, nodes->pdata[i], &cause), &cause);
        if (session)
            return session;
        if (i + 1 == nodes->len || error_is(cause, ERROR_LOGIN)) {
            g_propagate_error(error, g_steal_pointer(&cause));
            break;
        }
    }
    return NULL;
}

WireSession *hs2_session_open(const HiveUrl *url, GError **error)
{
    g_autoptr(Hs2Settings) settings = hs2_settings_new(url, error);
    for (int attempt = 1; settings; attempt++) {
        g_autoptr(GError) cause = NULL;
        Hs2Session *session;
        if (settings->discovery)
            session = open_discovered(settings, &cause);
        else
            session = open_at(hs2_settings_new(url, &cause), &cause);
        if (session)
            return &session->base;
        if (attempt >= settings->attempts || !error_is(cause, ERROR_CONNECT)) {
            g_propagate_error(error, g_steal_pointer(&cause));
            break;
        }
        g_usleep((gulong)settings->attempt_pause_ms * 1000);
    }
    return NULL;
}

/* When the main connection is unusable, a new one is opened only if that is needed: over HTTP, where the server does
 * not tie the session to a connection, and when a statement is still busy, since this makes Hive stop compiling it. */
static void close_on_server(Hs2Session *session, bool is_busy)
{
    NetWait wait = net_wait(is_busy ? HASTY_CLOSE_SECONDS : HS2_CLEANUP_SECONDS, -1);
    if (!thrift_client_pending(session->client) && !thrift_client_broken(session->client)) {
        hs2_call_quietly(session->client, "CloseSession", &session->handle, wait);
    } else if (session->settings->http || is_busy) {
        g_autoptr(ThriftClient) client = hs2_connection_open(session, wait, NULL);
        hs2_call_quietly(client, "CloseSession", &session->handle, wait);
    }
}

void hs2_session_close(WireSession *base)
{
    Hs2Session *session = (Hs2Session *)base;
    if (!session)
        return;
    eventfd_write(session->closing, 1);
    bool is_busy = !hs2_cancellers_join(session, true);
    if (hs2_handle_is_set(&session->handle))
        close_on_server(session, is_busy);
    g_ptr_array_unref(session->cancellers);
    thrift_client_free(session->client);
    thrift_client_free(session->stuck_opener);
    thrift_client_free(session->progress_client);
    close(session->turn);
    close(session->closing);
    g_array_unref(session->cookies.pairs);
    hs2_settings_free(session->settings);
    g_free(base->product);
    g_free(base->version);
    g_free(session);
}

bool hs2_session_is_lost(const WireSession *base)
{
    const Hs2Session *session = (const Hs2Session *)base;
    return session->expired || thrift_client_broken(session->client);
}
