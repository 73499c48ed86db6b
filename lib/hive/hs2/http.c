/* Thrift over HTTP, as a NetTransport: one POST for each call.
 *
 * Sending only prepares the request. The first read runs the transfer, through libcurl's multi interface so that a
 * cancel can interrupt the wait, and collects the whole reply. Once the server has set its login cookie, requests carry
 * that in place of the credentials. */
#include "hive/hs2/internal.h"

#include "net/curl.h"

enum { QUOTED_BYTES = 200 }; /* of a reply's body, in an error's message */
enum { HTTP_OK = 200, HTTP_UNAUTHORIZED = 401, HTTP_FORBIDDEN = 403 };

typedef struct {
    NetTransport transport;
    const Hs2Settings *settings;
    Hs2Cookies *cookies;
    CURLM *multi;
    CURL *curl;
    struct curl_slist *headers;
    GString *request;
    NetBuffer reply;
    size_t taken; /* the bytes of the reply that have been read */
    bool running, sent, sent_login_cookie;
    GError *cause; /* from inside a callback */
    char curl_message[CURL_ERROR_SIZE];
} HttpTransport;

static size_t on_body(char *data, size_t size, size_t count, void *context)
{
    HttpTransport *self = context;
    size_t length = self->reply.length + size * count;
    if (length > NET_MAX_MESSAGE)
        return fail(&self->cause, ERROR_PROTOCOL, "the reply is longer than the limit of 1 GiB");
    if (!net_buffer_reserve(&self->reply, length + 1, &self->cause))
        return 0;
    memcpy(self->reply.data + self->reply.length, data, size * count);
    self->reply.length = length;
    return size * count;
}

static size_t on_header(char *data, size_t size, size_t count, void *context)
{
    hs2_cookies_note(((HttpTransport *)context)->cookies, data, size * count);
    return size * count;
}

/* libcurl repeats a request when a reused connection dies without an answer, which could run a statement twice. */
static int on_request(void *context, G_GNUC_UNUSED char *remote, G_GNUC_UNUSED char *local,
                      G_GNUC_UNUSED int remote_port, G_GNUC_UNUSED int local_port)
{
    HttpTransport *self = context;
    if (self->sent && !self->cause)
        error_set(&self->cause, ERROR_LOST, "the server closed the connection");
    self->sent = true;
    return self->cause ? CURL_PREREQFUNC_ABORT : CURL_PREREQFUNC_OK;
}

static CURLcode on_tls(G_GNUC_UNUSED CURL *curl, void *tls_context, void *context)
{
    HttpTransport *self = context;
    bool ok = !self->cause && tls_load_files(tls_context, &self->settings->net.tls, &self->cause);
    return ok ? CURLE_OK : CURLE_SSL_CERTPROBLEM;
}

static bool add_header(HttpTransport *self, const char *name, const char *value, GError **error)
{
    g_autofree char *line = g_strconcat(name, ": ", value, NULL);
    if (strpbrk(line, "\r\n") || strchr(name, ':'))
        return fail(error, ERROR_USAGE, "the HTTP header %.*s is malformed: it must be one line",
                    (int)strcspn(name, ":\r\n"), name);
    self->headers = curl_slist_append(self->headers, line);
    return true;
}

static bool add_credentials(HttpTransport *self, GError **error)
{
    const NetSettings *net = &self->settings->net;
    const char *scheme = "Bearer ";
    g_autofree char *token = g_strdup(self->settings->jwt);
    if (!token && net->login == NET_LOGIN_KERBEROS) {
        scheme = "Negotiate ";
        token = kerberos_negotiate_token(&net->kerberos, net->host, error);
    } else if (!token) {
        scheme = "Basic ";
        g_autofree char *login =
            g_strconcat(net->user ? net->user : "anonymous", ":", net->password ? net->password : "anonymous", NULL);
        token = g_base64_encode((const guchar *)login, strlen(login));
    }
    g_autofree char *value = g_strconcat(scheme, token, NULL);
    return token && add_header(self, "Authorization", value, error);
}

static bool build_headers(HttpTransport *self, bool with_login_cookie, GError **error)
{
    static const char *const fixed[] = { "Content-Type: application/x-thrift", "Accept: application/x-thrift",
                                         "X-XSRF-HEADER: true", "X-CSRF-TOKEN: true", "Expect:" };
    g_clear_pointer(&self->headers, curl_slist_free_all);
    for (size_t i = 0; i < G_N_ELEMENTS(fixed); i++)
        self->headers = curl_slist_append(self->headers, fixed[i]);
    g_autoptr(GString) cookies = g_string_new(NULL);
    self->sent_login_cookie =
        hs2_cookies_append(self->cookies, cookies, self->settings->cookie_name, with_login_cookie);

    bool has_credentials = self->sent_login_cookie;
    const GArray *keys = self->settings->url->session;
    for (unsigned i = 0; i < keys->len; i++) {
        const HivePair *pair = &g_array_index(keys, HivePair, i);
        has_credentials |= g_ascii_strcasecmp(pair->key, "http.header.Authorization") == 0;
        if (g_str_has_prefix(pair->key, "http.cookie."))
            hs2_cookie_append(cookies, pair->key + strlen("http.cookie."), pair->value);
        if (g_str_has_prefix(pair->key, "http.header.") &&
            !add_header(self, pair->key + strlen("http.header."), pair->value, error))
            return false;
    }
    if (cookies->len > 0 && !add_header(self, "Cookie", cookies->str, error))
        return false;
    if (has_credentials)
        return true;
    return add_credentials(self, error);
}

static bool post(HttpTransport *self, bool with_login_cookie, GError **error)
{
    if (!build_headers(self, with_login_cookie, error))
        return false;
    self->reply.length = self->taken = 0;
    self->sent = false;
    curl_easy_setopt(self->curl, CURLOPT_HTTPHEADER, self->headers);
    curl_easy_setopt(self->curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)self->request->len);
    curl_easy_setopt(self->curl, CURLOPT_POSTFIELDS, self->request->str);
    self->running = curl_multi_add_handle(self->multi, self->curl) == CURLM_OK;
    if (!self->running)
        return fail(error, ERROR_FAILED, "libcurl cannot start a request");
    return true;
}

static bool http_send(NetTransport *transport, const void *data, size_t length, G_GNUC_UNUSED NetWait wait,
                      GError **error)
{
    HttpTransport *self = (HttpTransport *)transport;
    g_string_append_len(g_string_truncate(self->request, 0), data, (gssize)length);
    return post(self, self->settings->cookie_login, error);
}

static bool report_transfer(HttpTransport *self, CURLcode code, GError **error)
{
    const char *reason = *self->curl_message ? self->curl_message : curl_easy_strerror(code);
    if (self->cause) {
        g_propagate_error(error, g_steal_pointer(&self->cause));
        return false;
    }
    switch (code) {
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_CONNECT:
        return fail(error, ERROR_CONNECT, "%s. " NET_ADVICE, reason);
    case CURLE_PEER_FAILED_VERIFICATION:
        return fail(error, ERROR_CONNECT,
                    "the server's certificate is not trusted (%s); check the host name and the trust store", reason);
    default:
        return fail(error, ERROR_LOST, "%s", reason);
    }
}

static const char *credentials_name(const Hs2Settings *settings)
{
    if (settings->jwt)
        return "token";
    return settings->net.login == NET_LOGIN_KERBEROS ? "server's principal" : "user and password";
}

static bool report_status(HttpTransport *self, long status, GError **error)
{
    g_autofree char *body = g_utf8_make_valid(self->reply.length ? (const char *)self->reply.data : "",
                                              (gssize)MIN(self->reply.length, QUOTED_BYTES));
    /* The first line is quoted, unless the body is a page of HTML. */
    body[*body == '<' ? 0 : strcspn(body, "\r\n")] = '\0';
    if (status == HTTP_UNAUTHORIZED || status == HTTP_FORBIDDEN)
        return fail(error, ERROR_LOGIN, "the server refused the login (HTTP %ld%s%s); check the %s", status,
                    *body ? ": " : "", body, credentials_name(self->settings));
    return fail(error, ERROR_LOST, "the server answered HTTP %ld%s%s", status, *body ? ": " : "", body);
}

static bool await_transfer(HttpTransport *self, NetWait wait, GError **error)
{
    for (int active;;) {
        if (curl_multi_perform(self->multi, &active) != CURLM_OK)
            return fail(error, ERROR_LOST, "libcurl failed");
        if (!active)
            return true;
        int64_t left = wait.deadline - g_get_monotonic_time();
        if (left <= 0)
            return fail(error, ERROR_TIMEOUT, "the server did not answer in time");
        struct curl_waitfd wake = { .fd = wait.wake, .events = CURL_WAIT_POLLIN };
        curl_multi_poll(self->multi, &wake, wait.wake >= 0, (int)MIN(left / 1000 + 1, 1000), NULL);
        if (wake.revents)
            return fail(error, ERROR_INTERRUPTED, "interrupted");
    }
}

static bool await_reply(HttpTransport *self, NetWait wait, GError **error)
{
    while (self->running) {
        if (!await_transfer(self, wait, error))
            return false;
        const CURLMsg *outcome = curl_multi_info_read(self->multi, &(int){ 0 });
        CURLcode code = outcome ? outcome->data.result : CURLE_RECV_ERROR;
        long status = 0;
        curl_easy_getinfo(self->curl, CURLINFO_RESPONSE_CODE, &status);
        curl_multi_remove_handle(self->multi, self->curl);
        self->running = false;
        if (code != CURLE_OK)
            return report_transfer(self, code, error);
        if (status == HTTP_OK)
            break;
        if (status != HTTP_UNAUTHORIZED || !self->sent_login_cookie)
            return report_status(self, status, error);
        /* The login cookie has expired. The server did nothing with the request, so it may be sent again. */
        if (!post(self, false, error))
            return false;
    }
    return true;
}

static size_t http_read(NetTransport *transport, void *buffer, size_t capacity, NetWait wait, GError **error)
{
    HttpTransport *self = (HttpTransport *)transport;
    if (!await_reply(self, wait, error))
        return 0;
    size_t got = MIN(capacity, self->reply.length - self->taken);
    if (got == 0)
        return fail(error, ERROR_PROTOCOL, "the server's reply is cut short");
    memcpy(buffer, self->reply.data + self->taken, got);
    self->taken += got;
    return got;
}

static void http_free(NetTransport *transport)
{
    HttpTransport *self = (HttpTransport *)transport;
    if (self->running)
        curl_multi_remove_handle(self->multi, self->curl);
    curl_easy_cleanup(self->curl);
    curl_multi_cleanup(self->multi);
    curl_slist_free_all(self->headers);
    g_string_free(self->request, true);
    g_clear_error(&self->cause);
    g_free(self->reply.data);
    g_free(self);
}

static char *request_url(const Hs2Settings *settings)
{
    const char *path = settings->http_path + strspn(settings->http_path, "/");
    g_autofree char *escaped = g_uri_escape_string(path, G_URI_RESERVED_CHARS_ALLOWED_IN_PATH "?%", false);
    g_autofree char *address = hive_address_format(settings->net.host, settings->net.port);
    return g_strconcat(settings->net.tls.enabled ? "https://" : "http://", address, "/", escaped, NULL);
}

static bool configure(HttpTransport *self)
{
    CURL *curl = self->curl;
    const TlsSettings *tls = &self->settings->net.tls;
    g_autofree char *url = request_url(self->settings);
    curl_easy_setopt(curl, CURLOPT_URL, url);
    /* Like the binary transport and Beeline, this ignores http_proxy, which would be shown the password. */
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_BUFFERSIZE, 256L * 1024);
    curl_easy_setopt(curl, CURLOPT_MAXFILESIZE, (long)NET_MAX_MESSAGE);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, self->curl_message);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, self);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, self);
    curl_easy_setopt(curl, CURLOPT_PREREQFUNCTION, on_request);
    curl_easy_setopt(curl, CURLOPT_PREREQDATA, self);
    curl_easy_setopt(curl, CURLOPT_SSL_VERIFYPEER, tls->any_certificate ? 0L : 1L);
    curl_easy_setopt(curl, CURLOPT_SSL_VERIFYHOST, tls->any_certificate || tls->any_host_name ? 0L : 2L);
    return net_curl_configure(curl, on_tls, self) || !tls->enabled;
}

NetTransport *hs2_http_open(const Hs2Settings *settings, Hs2Cookies *cookies, GError **error)
{
    CURL *curl = net_curl_new();
    HttpTransport *self = g_new(HttpTransport, 1);
    *self = (HttpTransport){
        .transport = { .read = http_read, .send = http_send, .free = http_free },
        .settings = settings,
        .cookies = cookies,
        .multi = curl_multi_init(),
        .curl = curl,
        .request = g_string_new(NULL),
    };
    if (self->multi && self->curl && configure(self))
        return &self->transport;
    http_free(&self->transport);
    error_set(error, ERROR_FAILED, "libcurl cannot start, or was not built with OpenSSL");
    return NULL;
}
