/* HTTP for a SQL session: one request at a time, over a connection that is kept alive. Unlike http.h, it can be made to
 * stop waiting at once, it never repeats a request by itself, and it ignores the proxies that the environment names,
 * which would be shown the password. One thread uses a channel at a time. */
#pragma once

#include "net/net.h"

/* It is borrowed for the life of the channel. */
typedef struct {
    const TlsSettings *tls;
    const char *proxy; /* as libcurl spells one; NULL for none */
    bool compressed;   /* ask for replies in gzip */
} HttpChannelSettings;

typedef struct {
    const char *method, *url;
    const GPtrArray *headers; /* from http_headers_add */
    const void *body;         /* NULL for none; it is borrowed until the reply has come */
    size_t length;
    bool is_anonymous; /* a new connection is made without the client's certificate */
} HttpChannelRequest;

/* This many zeros follow a reply's body. */
enum { HTTP_CHANNEL_PADDING = 32 };

/* It lasts until the next request starts. */
typedef struct {
    int status;
    GPtrArray *headers; /* of lines such as "Name: value", without their ends */
    NetBuffer body;
} HttpChannelReply;

typedef struct HttpChannel HttpChannel;

MUST_CHECK HttpChannel *http_channel_new(const HttpChannelSettings *settings, GError **error);
void http_channel_free(HttpChannel *channel);

/* Abandons any earlier request, and sends as much of this one as it can without waiting. */
MUST_CHECK bool http_channel_start(HttpChannel *channel, const HttpChannelRequest *request, GError **error);

/* Collects the whole reply, whatever its status. A wait that ended early loses nothing, and can be made again.
 * ERROR_CONNECT means that nothing was sent. */
MUST_CHECK const HttpChannelReply *http_channel_await(HttpChannel *channel, NetWait wait, GError **error);

/* Whether the last failure was the refusal of the server's certificate, which another try would not mend. */
bool http_channel_distrusts_server(const HttpChannel *channel);

/* ---- Headers, as an array that owns its strings */

/* Refuses a name or a value that could start a header of its own. */
MUST_CHECK bool http_headers_add(GPtrArray *headers, const char *name, const char *value, GError **error);

/* Adds Authorization: with the token if there is one, and otherwise with Kerberos or the password, as `net` says. */
MUST_CHECK bool http_headers_add_login(GPtrArray *headers, const NetSettings *net, const char *token, GError **error);

/* The value in a reply's line, if it is a header of that name; otherwise NULL. */
const char *http_header_value(const char *line, const char *name);

/* Such as "HTTP 401: Unauthorized", with the first line of a body that is not HTML. Free it with g_free. */
char *http_channel_describe(const HttpChannelReply *reply);
