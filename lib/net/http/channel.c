/* Transfers run through libcurl's multi interface, so that a wait can also watch the descriptor that cancels it. */
#include "net/http/channel.h"

#include "net/curl.h"

enum { QUOTED_BYTES = 200, RECEIVE_BYTES = 256 * 1024, MOST_HEADER_BYTES = 16 << 20 };
enum { LONG_REPLY_BYTES = 64 * 1024, GATHER_MICROSECONDS = 1000 };

struct HttpChannel {
    const HttpChannelSettings *settings;
    CURLM *multi;
    CURL *curl;
    struct curl_slist *headers;
    HttpChannelReply reply;
    size_t header_bytes;
    bool is_running, was_sent, is_anonymous;
    CURLcode outcome;
    GError *cause; /* from inside a callback */
    char curl_message[CURL_ERROR_SIZE];
};

/* ---- libcurl's callbacks */

static size_t on_body(char *data, size_t size, size_t count, void *context)
{
    HttpChannel *channel = context;
    NetBuffer *body = &channel->reply.body;
    size_t length = body->length + size * count;
    if (length > NET_MAX_MESSAGE)
        return fail(&channel->cause, ERROR_PROTOCOL, "the reply is longer than the limit of 1 GiB");
    if (!net_buffer_reserve(body, length + HTTP_CHANNEL_PADDING, &channel->cause))
        return 0;
    memcpy(body->data + body->length, data, size * count);
    body->length = length;
    return size * count;
}

static size_t on_header(char *data, size_t size, size_t count, void *context)
{
    HttpChannel *channel = context;
    channel->header_bytes += size * count;
    if (channel->header_bytes > MOST_HEADER_BYTES)
        return fail(&channel->cause, ERROR_PROTOCOL, "the reply's headers are longer than the limit of 16 MiB");
    g_ptr_array_add(channel->reply.headers, g_strchomp(g_strndup(data, size * count)));
    return size * count;
}

/* libcurl repeats a request when a reused connection dies without an answer, which could run a statement twice. */
static int on_request(void *context, G_GNUC_UNUSED char *remote, G_GNUC_UNUSED char *local,
                      G_GNUC_UNUSED int remote_port, G_GNUC_UNUSED int local_port)
{
    HttpChannel *channel = context;
    if (channel->was_sent && !channel->cause)
        error_set(&channel->cause, ERROR_LOST, "the server closed the connection");
    channel->was_sent = true;
    return channel->cause ? CURL_PREREQFUNC_ABORT : CURL_PREREQFUNC_OK;
}

static CURLcode on_tls(G_GNUC_UNUSED CURL *curl, void *tls_context, void *context)
{
    HttpChannel *channel = context;
    TlsSettings tls = *channel->settings->tls;
    if (channel->is_anonymous)
        tls.key_file = tls.certificate_file = NULL;
    bool loaded = !channel->cause && tls_load_files(tls_context, &tls, &channel->cause);
    return loaded ? CURLE_OK : CURLE_SSL_CERTPROBLEM;
}

/* ---- The channel */

static bool configure(HttpChannel *channel)
{
    CURL *curl = channel->curl;
    const TlsSettings *tls = channel->settings->tls;
    curl_easy_setopt(curl, CURLOPT_PROXY, channel->settings->proxy ? channel->settings->proxy : "");
    curl_easy_setopt(curl, CURLOPT_NOPROXY, "");
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, channel->settings->compressed ? "gzip" : NULL);
    curl_easy_setopt(curl, CURLOPT_BUFFERSIZE, (long)RECEIVE_BYTES);
    curl_easy_setopt(curl, CURLOPT_MAXFILESIZE, (long)NET_MAX_MESSAGE);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, channel->curl_message);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, channel);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, channel);
    curl_easy_setopt(curl, CURLOPT_PREREQFUNCTION, on_request);
    curl_easy_setopt(curl, CURLOPT_PREREQDATA, channel);
    curl_easy_setopt(curl, CURLOPT_SSL_VERIFYPEER, tls->any_certificate ? 0L : 1L);
    curl_easy_setopt(curl, CURLOPT_SSL_VERIFYHOST, tls->any_certificate || tls->any_host_name ? 0L : 2L);
    return net_curl_configure(curl, on_tls, channel) || !tls->enabled;
}

HttpChannel *http_channel_new(const HttpChannelSettings *settings, GError **error)
{
    CURL *curl = net_curl_new();
    HttpChannel *channel = g_new(HttpChannel, 1);
    *channel = (HttpChannel){
        .settings = settings,
        .multi = curl_multi_init(),
        .curl = curl,
        .reply.headers = g_ptr_array_new_with_free_func(g_free),
    };
    if (channel->multi && channel->curl && configure(channel))
        return channel;
    http_channel_free(channel);
    error_set(error, ERROR_FAILED, "libcurl cannot start, or was not built with OpenSSL");
    return NULL;
}

static void end_transfer(HttpChannel *channel)
{
    if (channel->is_running)
        curl_multi_remove_handle(channel->multi, channel->curl);
    channel->is_running = false;
}

void http_channel_free(HttpChannel *channel)
{
    if (!channel)
        return;
    end_transfer(channel);
    curl_easy_cleanup(channel->curl);
    curl_multi_cleanup(channel->multi);
    curl_slist_free_all(channel->headers);
    g_ptr_array_unref(channel->reply.headers);
    g_free(channel->reply.body.data);
    g_clear_error(&channel->cause);
    g_free(channel);
}

static void set_request(HttpChannel *channel, const HttpChannelRequest *request)
{
    CURL *curl = channel->curl;
    /* Waiting for "100 Continue" would cost a round trip. */
    curl_slist_free_all(channel->headers);
    channel->headers = curl_slist_append(NULL, "Expect:");
    for (guint i = 0; i < request->headers->len; i++)
        channel->headers = curl_slist_append(channel->headers, request->headers->pdata[i]);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, channel->headers);
    curl_easy_setopt(curl, CURLOPT_URL, request->url);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request->method);
    if (request->body) {
        curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->length);
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request->body);
    } else {
        curl_easy_setopt(curl, CURLOPT_HTTPGET, 1L);
    }
}

bool http_channel_start(HttpChannel *channel, const HttpChannelRequest *request, GError **error)
{
    end_transfer(channel);
    g_clear_error(&channel->cause);
    g_ptr_array_set_size(channel->reply.headers, 0);
    channel->reply.body.length = channel->header_bytes = 0;
    channel->was_sent = false;
    channel->is_anonymous = request->is_anonymous;
    channel->outcome = CURLE_OK;
    set_request(channel, request);
    channel->is_running = curl_multi_add_handle(channel->multi, channel->curl) == CURLM_OK;
    if (!channel->is_running || curl_multi_perform(channel->multi, &(int){ 0 }) != CURLM_OK)
        return fail(error, ERROR_FAILED, "libcurl cannot start a request");
    return true;
}

static bool run_transfer(HttpChannel *channel, NetWait wait, GError **error)
{
    for (int active;;) {
        if (curl_multi_perform(channel->multi, &active) != CURLM_OK)
            return fail(error, ERROR_LOST, "libcurl failed");
        if (!active)
            return true;
        int64_t left = wait.deadline - g_get_monotonic_time();
        if (left <= 0)
            return fail(error, ERROR_TIMEOUT, "the server did not answer in time");
        /* A long reply comes in small parts, and waking for each costs more than reading it. */
        if (channel->reply.body.length > LONG_REPLY_BYTES)
            g_usleep(GATHER_MICROSECONDS);
        struct curl_waitfd wake = { .fd = wait.wake, .events = CURL_WAIT_POLLIN };
        curl_multi_poll(channel->multi, &wake, wait.wake >= 0, (int)MIN(left / 1000 + 1, 1000), NULL);
        if (wake.revents)
            return fail(error, ERROR_INTERRUPTED, "interrupted");
    }
}

bool http_channel_distrusts_server(const HttpChannel *channel)
{
    return channel->outcome == CURLE_PEER_FAILED_VERIFICATION;
}

static bool check_outcome(HttpChannel *channel, GError **error)
{
    const char *reason = *channel->curl_message ? channel->curl_message : curl_easy_strerror(channel->outcome);
    if (channel->cause) {
        g_propagate_error(error, g_error_copy(channel->cause));
        return false;
    }
    if (channel->outcome == CURLE_OK)
        return true;
    if (http_channel_distrusts_server(channel))
        return fail(error, ERROR_CONNECT,
                    "the server's certificate is not trusted (%s); check the host name and the trust store", reason);
    bool is_away = channel->outcome == CURLE_COULDNT_RESOLVE_HOST || channel->outcome == CURLE_COULDNT_CONNECT;
    if (is_away && !channel->was_sent)
        return fail(error, ERROR_CONNECT, "%s. " NET_ADVICE, reason);
    return fail(error, ERROR_LOST, "%s", reason);
}

const HttpChannelReply *http_channel_await(HttpChannel *channel, NetWait wait, GError **error)
{
    if (channel->is_running) {
        if (!run_transfer(channel, wait, error))
            return NULL;
        const CURLMsg *message = curl_multi_info_read(channel->multi, &(int){ 0 });
        channel->outcome = message ? message->data.result : CURLE_RECV_ERROR;
        long status = 0;
        curl_easy_getinfo(channel->curl, CURLINFO_RESPONSE_CODE, &status);
        channel->reply.status = (int)status;
        end_transfer(channel);
    }
    NetBuffer *body = &channel->reply.body;
    if (!check_outcome(channel, error) || !net_buffer_reserve(body, body->length + HTTP_CHANNEL_PADDING, error))
        return NULL;
    memset(body->data + body->length, 0, HTTP_CHANNEL_PADDING);
    return &channel->reply;
}

/* ---- Headers */

bool http_headers_add(GPtrArray *headers, const char *name, const char *value, GError **error)
{
    if (strpbrk(name, ":\r\n") || strpbrk(value, "\r\n"))
        return fail(error, ERROR_USAGE, "the HTTP header %.*s is malformed: it must be one line",
                    (int)strcspn(name, ":\r\n"), name);
    g_ptr_array_add(headers, g_strconcat(name, ": ", value, NULL));
    return true;
}

bool http_headers_add_login(GPtrArray *headers, const NetSettings *net, const char *token, GError **error)
{
    const char *scheme = "Bearer ";
    g_autofree char *proof = g_strdup(token);
    if (!token && net->login == NET_LOGIN_KERBEROS) {
        scheme = "Negotiate ";
        proof = kerberos_negotiate_token(&net->kerberos, net->host, error);
    } else if (!token) {
        scheme = "Basic ";
        g_autofree char *login =
            g_strconcat(net->user ? net->user : "anonymous", ":", net->password ? net->password : "anonymous", NULL);
        proof = g_base64_encode((const guchar *)login, strlen(login));
    }
    g_autofree char *value = g_strconcat(scheme, proof, NULL);
    return proof && http_headers_add(headers, "Authorization", value, error);
}

const char *http_header_value(const char *line, const char *name)
{
    size_t length = strlen(name);
    if (g_ascii_strncasecmp(line, name, length) != 0 || line[length] != ':')
        return NULL;
    return line + length + 1 + strspn(line + length + 1, " \t");
}

char *http_channel_describe(const HttpChannelReply *reply)
{
    g_autofree char *body =
        g_utf8_make_valid((const char *)reply->body.data, (gssize)MIN(reply->body.length, QUOTED_BYTES));
    body[*body == '<' ? 0 : strcspn(body, "\r\n")] = '\0';
    return g_strdup_printf("HTTP %d%s%s", reply->status, *body ? ": " : "", body);
}
