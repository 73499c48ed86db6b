#include "hive/hs2/internal.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

/* V8 has every type, and is the last in which rows cannot come as a serialized blob. V6 is the first with columns. */
enum { PROTOCOL_V6 = 5, PROTOCOL_V8 = 7, INFO_DBMS_NAME = 17, INFO_DBMS_VERSION = 18, UNKNOWN_OPERATION = 8 };
enum { ENGINE_LAUNCH_SECONDS = 600, HASTY_CLOSE_SECONDS = 2 };

ThriftClient *hs2_connect(Hs2Session *session, NetWait wait, GError **error)
{
    const Hs2Settings *settings = session->settings;
    Transport *transport =
        settings->http ? hs2_http_open(settings, &session->cookies, error) : net_open(&settings->net, wait, error);
    return transport ? thrift_client_new(transport) : NULL;
}

bool hs2_take_turn(Hs2Session *session, NetWait wait, GError **error)
{
    for (eventfd_t count; eventfd_read(session->turn, &count) != 0;) {
        if (!net_poll(session->turn, POLLIN, wait, error))
            return false;
    }
    return true;
}

void hs2_end_turn(Hs2Session *session)
{
    eventfd_write(session->turn, 1);
}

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
    thrift_write_i32(request, 1, protocol);
    if (settings->net.login == NET_LOGIN_NONE) {
        thrift_write_string(request, 2, settings->net.user);
        thrift_write_string(request, 3, settings->net.password);
    }
    thrift_begin_map(request, 4, THRIFT_STRING, THRIFT_STRING, others->len + url->settings->len + url->variables->len);
    write_pairs(request, "", others);
    write_pairs(request, "set:hiveconf:", url->settings);
    write_pairs(request, "set:hivevar:", url->variables);
    return hs2_call(session->client, request, wait, error);
}

static bool explain_refusal(const Hs2Settings *settings, const GError *cause, GError **error)
{
    const char *message = cause->message, *database = settings->url->database;
    if (net_is_unanswered(cause)) {
        const char *advice = settings->http                          ? "check transportMode, ssl and httpPath"
                             : settings->net.login == NET_LOGIN_NONE ? settings->net.advice
                                                                     : "check the server's log, or raise loginTimeout";
        return fail(error, ERROR_CONNECT, "%s; %s", message, advice);
    }
    if (!error_is(cause, ERROR_FAILED))
        return fail(error, error_is(cause, ERROR_NOT_FOUND) ? ERROR_CONNECT : (ErrorCode)cause->code, "%s", message);
    if (database && g_regex_match_simple("(database|schema).*(does not exist|not.found)", message, G_REGEX_CASELESS, 0))
        return fail(error, ERROR_NOT_FOUND, "the database %s does not exist (%s)", database, message);
    return fail(error, strstr(message, "proxy privilege") ? ERROR_LOGIN : ERROR_FAILED, "%s", message);
}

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
    Hs2Handle launch = { .kind = UNKNOWN_OPERATION };
    launch.guid_length = decode_launch_part(configuration, "guid", launch.guid, sizeof launch.guid);
    launch.secret_length = decode_launch_part(configuration, "secret", launch.secret, sizeof launch.secret);
    if (!launch.guid_length)
        return true;
    Hs2Operation *operation = hs2_operation_new(session, error);
    if (!operation)
        return false;
    operation->timeout = ENGINE_LAUNCH_SECONDS;
    bool ok = hs2_await(operation, &launch, error);
    hs2_operation_free(operation);
    return ok;
}

/* A server that will not say gives "". */
static char *ask_info(Hs2Session *session, int what)
{
    ThriftWriter *request = hs2_call_begin(session->client, "GetInfo", &session->handle);
    thrift_write_i32(request, 2, what);
    const ThriftValue *response =
        hs2_call(session->client, request, net_wait(session->settings->login_seconds, -1), NULL);
    char *text = thrift_excerpt(thrift_field(thrift_field(response, 2), 1), HS2_MAX_WORD);
    return text ? text : g_strdup("");
}

static bool log_in(Hs2Session *session, GError **error)
{
    if (session->turn < 0 || session->closing < 0)
        return fail(error, ERROR_FAILED, "the process has too many open files");
    NetWait wait = net_wait(session->settings->login_seconds, -1);
    session->client = hs2_connect(session, wait, error);
    if (!session->client)
        return false;
    g_autoptr(GError) cause = NULL;
    const ThriftValue *response = call_open(session, PROTOCOL_V8, wait, &cause);
    if (cause && strstr(cause->message, "client_protocol")) {
        g_clear_error(&cause);
        response = call_open(session, PROTOCOL_V6, wait, &cause);
    }
    if (!response || !hs2_handle_read(&session->handle, thrift_field(response, 3), &cause))
        return explain_refusal(session->settings, cause, error);
    if (thrift_int(thrift_field(response, 2)) < PROTOCOL_V6)
        return fail(error, ERROR_CONNECT, "the server's protocol is older than Hive 0.13's, and is not supported");
    if (!await_engine(session, thrift_field(response, 4), error))
        return false;
    session->product = ask_info(session, INFO_DBMS_NAME);
    session->version = ask_info(session, INFO_DBMS_VERSION);
    return (!hs2_session_lost(session) && !thrift_client_pending(session->client)) ||
           fail(error, ERROR_CONNECT, "the server opened a session and then stopped answering; check its log");
}

/* Takes over the settings, which may be NULL after a failure. */
static Hs2Session *open_at(Hs2Settings *settings, GError **error)
{
    if (!settings)
        return NULL;
    Hs2Session *session = g_new(Hs2Session, 1);
    *session = (Hs2Session){
        .settings = settings,
        .cookies = { PTHREAD_MUTEX_INITIALIZER, hive_pairs_new() },
        .turn = eventfd(1, EFD_NONBLOCK | EFD_CLOEXEC),
        .stoppers = g_ptr_array_new(),
        .closing = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC),
    };
    if (log_in(session, error))
        return session;
    g_autofree char *address = hive_address_format(settings->net.host, settings->net.port);
    g_prefix_error(error, "%s: ", address);
    hs2_session_close(session);
    return NULL;
}

/* A server that refuses the login is not passed over: a wrong password tried on each could lock the account. */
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

Hs2Session *hs2_session_open(const HiveUrl *url, GError **error)
{
    g_autoptr(Hs2Settings) settings = hs2_settings_new(url, error);
    for (int attempt = 1; settings; attempt++) {
        g_autoptr(GError) cause = NULL;
        Hs2Session *session =
            settings->discovery ? open_discovered(settings, &cause) : open_at(hs2_settings_new(url, &cause), &cause);
        if (session)
            return session;
        if (attempt >= settings->attempts || !error_is(cause, ERROR_CONNECT)) {
            g_propagate_error(error, g_steal_pointer(&cause));
            break;
        }
        g_usleep((gulong)settings->attempt_pause_ms * 1000);
    }
    return NULL;
}

/* When the first connection is stuck, closing the session from a second is also what makes Hive stop compiling. */
static void close_on_server(Hs2Session *session, bool is_busy)
{
    NetWait wait = net_wait(is_busy ? HASTY_CLOSE_SECONDS : HS2_TIDY_SECONDS, -1);
    if (!thrift_client_pending(session->client) && !thrift_client_broken(session->client)) {
        hs2_tell(session->client, "CloseSession", &session->handle, wait);
    } else if (session->settings->http || is_busy) {
        g_autoptr(ThriftClient) client = hs2_connect(session, wait, NULL);
        hs2_tell(client, "CloseSession", &session->handle, wait);
    }
}

void hs2_session_close(Hs2Session *session)
{
    if (!session)
        return;
    eventfd_write(session->closing, 1);
    bool is_busy = !hs2_stoppers_collect(session, true);
    if (session->handle.guid_length)
        close_on_server(session, is_busy);
    g_ptr_array_unref(session->stoppers);
    thrift_client_free(session->client);
    thrift_client_free(session->opener);
    thrift_client_free(session->progress_client);
    close(session->turn);
    close(session->closing);
    g_array_unref(session->cookies.pairs);
    hs2_settings_free(session->settings);
    g_free(session->product);
    g_free(session->version);
    g_free(session);
}

const Hs2Settings *hs2_session_settings(const Hs2Session *session)
{
    return session->settings;
}

const char *hs2_session_product(const Hs2Session *session)
{
    return session->product;
}

const char *hs2_session_version(const Hs2Session *session)
{
    return session->version;
}

bool hs2_session_is_hive(const Hs2Session *session)
{
    return strstr(session->product, "Hive") != NULL;
}

bool hs2_session_lost(const Hs2Session *session)
{
    return session->expired || thrift_client_broken(session->client);
}
