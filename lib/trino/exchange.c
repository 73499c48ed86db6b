#include "base/backoff.h"
#include "base/clock.h"
#include "trino/internal.h"

enum { HTTP_UNAUTHORIZED = 401, HTTP_FORBIDDEN = 403, HTTP_NOT_FOUND = 404, HTTP_GONE = 410, HTTP_TOO_MANY = 429 };
enum { HTTP_BAD_REQUEST = 400, HTTP_BAD_GATEWAY = 502, HTTP_GATEWAY_TIMEOUT = 504 };

/* For how long to go on when the server says that it is busy, and when the connection breaks. The server answers each
 * request within seconds, whether or not it has news, so long silence means that it is gone. */
enum { BUSY_SECONDS = 120, BROKEN_SECONDS = 10, SILENCE_SECONDS = 120 };

/* ---- Starting */

static int port_of(GUri *uri)
{
    if (g_uri_get_port(uri) > 0)
        return g_uri_get_port(uri);
    return g_str_equal(g_uri_get_scheme(uri), "https") ? 443 : 80;
}

/* Sets *is_own to whether the address is on the very server that the user named. Only plain addresses pass, so that
 * libcurl cannot find another host in one than is found here. */
static bool check_url(const TrinoSettings *settings, const char *url, bool *is_own, GError **error)
{
    static const char plain[] = "\\Ahttps?://([-\\w.]+|\\[[:.[:xdigit:]]+\\])(:\\d{1,5})?/[!-~]*\\z";
    g_autofree char *own_prefix = g_strconcat(settings->origin, "/", NULL);
    if ((*is_own = g_str_has_prefix(url, own_prefix)))
        return true;
    g_autoptr(GUri) uri =
        g_regex_match_simple(plain, url, G_REGEX_RAW, 0) ? g_uri_parse(url, G_URI_FLAGS_ENCODED, NULL) : NULL;
    if (!uri)
        return fail(error, ERROR_PROTOCOL, "the server's address for the next page is no plain http or https URL");
    bool has_tls = g_str_equal(g_uri_get_scheme(uri), "https");
    if (settings->net.tls.enabled && !has_tls)
        return fail(error, ERROR_PROTOCOL,
                    "the server's address for the next page has no TLS; behind a proxy, the server needs "
                    "http-server.process-forwarded=true");
    *is_own = has_tls == settings->net.tls.enabled && port_of(uri) == settings->net.port &&
              g_ascii_strcasecmp(g_uri_get_host(uri), settings->net.host) == 0;
    return true;
}

/* The servers read a user and a password as Latin-1. Text that has no such form is left for them to refuse. */
static char *as_latin1(const char *text)
{
    char *converted = text ? g_convert(text, -1, "ISO-8859-1", "UTF-8", NULL, NULL, NULL) : NULL;
    return converted ? converted : g_strdup(text);
}

static bool add_credentials(const TrinoSettings *settings, GPtrArray *headers, GError **error)
{
    for (guint i = 0; i < settings->extra_headers->len; i++) {
        const HivePair *pair = &g_array_index(settings->extra_headers, HivePair, i);
        if (!http_headers_add(headers, pair->key, pair->value, error))
            return false;
    }
    bool has_login = settings->token || settings->net.login != NET_LOGIN_NONE;
    g_autofree char *user = as_latin1(settings->net.user), *password = as_latin1(settings->net.password);
    NetSettings net = settings->net;
    net.user = user;
    net.password = password;
    return !has_login || http_headers_add_login(headers, &net, settings->token, error);
}

static bool add_state(TrinoSession *session, bool submits, GPtrArray *headers, GError **error)
{
    pthread_mutex_lock(&session->lock);
    bool added = trino_state_add_user(&session->state, headers, error) &&
                 (!submits || trino_state_add_session(&session->state, headers, error));
    pthread_mutex_unlock(&session->lock);
    if (submits)
        g_ptr_array_add(headers, g_strdup("Content-Type: text/plain; charset=utf-8"));
    return added;
}

static bool find_channel(TrinoExchange *exchange, GError **error)
{
    TrinoSession *session = exchange->session;
    pthread_mutex_lock(&session->lock);
    if (!exchange->channel)
        exchange->channel = g_steal_pointer(&session->spare);
    pthread_mutex_unlock(&session->lock);
    if (!exchange->channel)
        exchange->channel = http_channel_new(&session->settings->channel, error);
    return exchange->channel != NULL;
}

/* A page's address holds a key of its own, so another host, as behind a gateway, can serve it without our login. */
static bool send_request(TrinoExchange *exchange, GError **error)
{
    const TrinoSettings *settings = exchange->session->settings;
    g_autoptr(GPtrArray) headers = g_ptr_array_new_with_free_func(g_free);
    bool is_own;
    if (!check_url(settings, exchange->url, &is_own, error) ||
        !add_state(exchange->session, exchange->body != NULL, headers, error))
        return false;
    if (is_own && !add_credentials(settings, headers, error))
        return false;
    HttpChannelRequest request = {
        .method = exchange->method,
        .url = exchange->url,
        .headers = headers,
        .body = exchange->body,
        .length = exchange->length,
        .is_anonymous = !is_own,
    };
    return find_channel(exchange, error) && http_channel_start(exchange->channel, &request, error);
}

bool trino_exchange_start(TrinoExchange *exchange, const char *method, const char *url, const char *body, size_t length,
                          GError **error)
{
    g_free(exchange->url);
    exchange->url = g_strdup(url);
    exchange->method = method;
    exchange->body = body;
    exchange->length = length;
    if (send_request(exchange, error))
        return true;
    exchange->method = NULL;
    return false;
}

void trino_exchange_end(TrinoExchange *exchange)
{
    TrinoSession *session = exchange->session;
    pthread_mutex_lock(&session->lock);
    if (!session->spare && !exchange->method)
        session->spare = g_steal_pointer(&exchange->channel);
    pthread_mutex_unlock(&session->lock);
    http_channel_free(exchange->channel);
    g_free(exchange->url);
    *exchange = (TrinoExchange){ .session = session };
}

/* ---- Finishing */

static const char *find_header(const HttpChannelReply *reply, const char *name)
{
    for (guint i = 0; i < reply->headers->len; i++) {
        if (http_header_value(reply->headers->pdata[i], name))
            return http_header_value(reply->headers->pdata[i], name);
    }
    return "";
}

static const char *login_advice(const TrinoSettings *settings)
{
    if (settings->token)
        return "check the token";
    if (settings->net.login == NET_LOGIN_KERBEROS)
        return "check the service's name and your ticket";
    if (settings->net.login == NET_LOGIN_PLAIN)
        return "check the user and password";
    return "give a login, and check that the URL starts with jdbc:trino: for Trino and jdbc:presto: for Presto";
}

static void explain_status(const TrinoExchange *exchange, const HttpChannelReply *reply, GError **error)
{
    g_autofree char *answer = http_channel_describe(reply);
    bool lacks_user = reply->status == HTTP_BAD_REQUEST && strstr(answer, "User must be set");
    if (reply->status == HTTP_UNAUTHORIZED || reply->status == HTTP_FORBIDDEN || lacks_user)
        error_set(error, ERROR_LOGIN, "the server refused the login (%s); %s", answer,
                  login_advice(exchange->session->settings));
    else if (!exchange->body && (reply->status == HTTP_NOT_FOUND || reply->status == HTTP_GONE))
        error_set(error, ERROR_LOST, "the server no longer knows the statement (%s), as after a restart", answer);
    else if (reply->status / 100 == 3)
        error_set(error, ERROR_PROTOCOL, "the server redirects elsewhere (%s); name that server in the URL", answer);
    else if (exchange->body && reply->status / 100 == 4 && reply->status != HTTP_TOO_MANY)
        error_set(error, ERROR_FAILED, "the server refused the request (%s)", answer);
    else
        error_set(error, ERROR_LOST, "the server answered %s", answer);
}

/* The result of one try. */
typedef struct {
    const HttpChannelReply *reply; /* NULL unless it succeeded */
    GError *cause;
    double patience; /* the seconds, from the first failure on, for which another try is worthwhile */
    double pause;    /* the least that the server has asked for */
} Attempt;

/* Asking for the latest page again gives the same rows, so that may be repeated after any fault. A statement is
 * submitted again only after the statuses that the protocol lists. The server runs none until its first page is asked
 * for, and so never runs the one whose answer was a refusal. */
static Attempt await_attempt(TrinoExchange *exchange, NetWait wait)
{
    NetWait silence = net_wait(SILENCE_SECONDS, wait.wake);
    Attempt attempt = { 0 };
    const HttpChannelReply *reply =
        http_channel_await(exchange->channel, silence.deadline < wait.deadline ? silence : wait, &attempt.cause);
    if (error_is(attempt.cause, ERROR_TIMEOUT) && silence.deadline < wait.deadline)
        attempt.cause->code = ERROR_LOST;
    if (!reply) {
        bool is_broken = error_is(attempt.cause, ERROR_LOST) || error_is(attempt.cause, ERROR_CONNECT);
        bool is_page = g_str_equal(exchange->method, "GET");
        exchange->session->is_lost = is_broken;
        attempt.patience =
            is_broken && is_page && !http_channel_distrusts_server(exchange->channel) ? BROKEN_SECONDS : 0;
        return attempt;
    }
    exchange->session->is_lost = false;
    if (reply->status / 100 == 2)
        return (Attempt){ .reply = reply };
    explain_status(exchange, reply, &attempt.cause);
    if (reply->status == HTTP_TOO_MANY || (reply->status >= HTTP_BAD_GATEWAY && reply->status <= HTTP_GATEWAY_TIMEOUT))
        attempt.patience = BUSY_SECONDS;
    attempt.pause = (double)CLAMP(g_ascii_strtoll(find_header(reply, "Retry-After"), NULL, 10), 0, BUSY_SECONDS);
    return attempt;
}

/* Fails if `wait` ends first. */
static bool pause_within(double seconds, NetWait wait, GError **error)
{
    NetWait pause = net_wait(seconds, wait.wake);
    if (wait.deadline <= pause.deadline)
        return net_poll(-1, 0, wait, error);
    g_autoptr(GError) end = NULL;
    if (net_poll(-1, 0, pause, &end) || error_is(end, ERROR_TIMEOUT))
        return true;
    g_propagate_error(error, g_steal_pointer(&end));
    return false;
}

const HttpChannelReply *trino_exchange_finish(TrinoExchange *exchange, NetWait wait, GError **error)
{
    Backoff backoff = { .first = 0.1, .longest = 2, .growth = 1.5, .jitter = true };
    for (int64_t failing_since = 0;;) {
        Attempt attempt = await_attempt(exchange, wait);
        if (attempt.reply) {
            exchange->method = NULL;
            return attempt.reply;
        }
        failing_since = failing_since ? failing_since : g_get_monotonic_time();
        if (clock_seconds_since(failing_since) >= attempt.patience) {
            g_propagate_error(error, attempt.cause);
            return NULL;
        }
        g_error_free(attempt.cause);
        double pause = backoff_next(&backoff);
        if (!pause_within(MAX(pause, attempt.pause), wait, error) || !send_request(exchange, error))
            return NULL;
    }
}

char *trino_exchange_ask(TrinoSession *session, const char *path, double seconds)
{
    TrinoExchange exchange = { .session = session };
    g_autofree char *url = g_strconcat(session->settings->origin, path, NULL);
    const HttpChannelReply *reply = NULL;
    if (trino_exchange_start(&exchange, "GET", url, NULL, 0, NULL))
        reply = trino_exchange_finish(&exchange, net_wait(seconds, -1), NULL);
    char *text = reply ? g_strndup((const char *)reply->body.data, reply->body.length) : NULL;
    trino_exchange_end(&exchange);
    session->is_lost = false;
    return text;
}
