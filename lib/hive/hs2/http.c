/* Thrift over HTTP, as a NetTransport: one POST for each call.
 *
 * Sending starts the request, and the first read collects the whole reply. Once the server has set its login cookie,
 * requests carry that in place of the credentials. */
#include "hive/hs2/internal.h"

#include "net/http/channel.h"

enum { HTTP_OK = 200, HTTP_UNAUTHORIZED = 401, HTTP_FORBIDDEN = 403 };

typedef struct {
    NetTransport transport;
    const Hs2Settings *settings;
    Hs2Cookies *cookies;
    HttpChannelSettings channel_settings;
    HttpChannel *channel;
    char *url;
    GString *request;
    const NetBuffer *reply; /* NULL until it has come */
    size_t taken;           /* the bytes of the reply that have been read */
    bool sent_login_cookie;
} HttpTransport;

static bool add_headers(HttpTransport *self, GPtrArray *headers, bool with_login_cookie, GError **error)
{
    static const char *const fixed[] = { "Content-Type: application/x-thrift", "Accept: application/x-thrift",
                                         "X-XSRF-HEADER: true", "X-CSRF-TOKEN: true" };
    for (size_t i = 0; i < G_N_ELEMENTS(fixed); i++)
        g_ptr_array_add(headers, g_strdup(fixed[i]));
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
            !http_headers_add(headers, pair->key + strlen("http.header."), pair->value, error))
            return false;
    }
    if (cookies->len > 0 && !http_headers_add(headers, "Cookie", cookies->str, error))
        return false;
    return has_credentials || http_headers_add_login(headers, &self->settings->net, self->settings->jwt, error);
}

static bool post(HttpTransport *self, bool with_login_cookie, GError **error)
{
    g_autoptr(GPtrArray) headers = g_ptr_array_new_with_free_func(g_free);
    if (!add_headers(self, headers, with_login_cookie, error))
        return false;
    self->reply = NULL;
    self->taken = 0;
    HttpChannelRequest request = {
        .method = "POST", .url = self->url, .headers = headers, .body = self->request->str, .length = self->request->len
    };
    return http_channel_start(self->channel, &request, error);
}

static bool http_send(NetTransport *transport, const void *data, size_t length, G_GNUC_UNUSED NetWait wait,
                      GError **error)
{
    HttpTransport *self = (HttpTransport *)transport;
    g_string_append_len(g_string_truncate(self->request, 0), data, (gssize)length);
    return post(self, self->settings->cookie_login, error);
}

static const char *credentials_name(const Hs2Settings *settings)
{
    if (settings->jwt)
        return "token";
    return settings->net.login == NET_LOGIN_KERBEROS ? "server's principal" : "user and password";
}

static bool report_status(const HttpTransport *self, const HttpChannelReply *reply, GError **error)
{
    g_autofree char *answer = http_channel_describe(reply);
    if (reply->status == HTTP_UNAUTHORIZED || reply->status == HTTP_FORBIDDEN)
        return fail(error, ERROR_LOGIN, "the server refused the login (%s); check the %s", answer,
                    credentials_name(self->settings));
    return fail(error, ERROR_LOST, "the server answered %s", answer);
}

static bool await_reply(HttpTransport *self, NetWait wait, GError **error)
{
    while (!self->reply) {
        const HttpChannelReply *reply = http_channel_await(self->channel, wait, error);
        if (!reply)
            return false;
        for (guint i = 0; i < reply->headers->len; i++)
            hs2_cookies_note(self->cookies, reply->headers->pdata[i], strlen(reply->headers->pdata[i]));
        if (reply->status == HTTP_OK) {
            self->reply = &reply->body;
            break;
        }
        if (reply->status != HTTP_UNAUTHORIZED || !self->sent_login_cookie)
            return report_status(self, reply, error);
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
    size_t got = MIN(capacity, self->reply->length - self->taken);
    if (got == 0)
        return fail(error, ERROR_PROTOCOL, "the server's reply is cut short");
    memcpy(buffer, self->reply->data + self->taken, got);
    self->taken += got;
    return got;
}

static void http_free(NetTransport *transport)
{
    HttpTransport *self = (HttpTransport *)transport;
    http_channel_free(self->channel);
    g_string_free(self->request, true);
    g_free(self->url);
    g_free(self);
}

static char *request_url(const Hs2Settings *settings)
{
    const char *path = settings->http_path + strspn(settings->http_path, "/");
    g_autofree char *escaped = g_uri_escape_string(path, G_URI_RESERVED_CHARS_ALLOWED_IN_PATH "?%", false);
    g_autofree char *address = hive_address_format(settings->net.host, settings->net.port);
    return g_strconcat(settings->net.tls.enabled ? "https://" : "http://", address, "/", escaped, NULL);
}

NetTransport *hs2_http_open(const Hs2Settings *settings, Hs2Cookies *cookies, GError **error)
{
    HttpTransport *self = g_new(HttpTransport, 1);
    *self = (HttpTransport){
        .transport = { .read = http_read, .send = http_send, .free = http_free },
        .settings = settings,
        .cookies = cookies,
        .channel_settings = { .tls = &settings->net.tls },
        .url = request_url(settings),
        .request = g_string_new(NULL),
    };
    self->channel = http_channel_new(&self->channel_settings, error);
    if (self->channel)
        return &self->transport;
    http_free(&self->transport);
    return NULL;
}
