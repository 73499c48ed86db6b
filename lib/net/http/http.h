/* HTTP requests over libcurl, with connections kept alive, and the rule for trying again. Any number of threads may
 * share a client. No message shows a URL's query, which may hold a token. */
#pragma once

#include "net/tls.h"

typedef struct {
    TlsSettings tls; /* only the trust file and its password are used */
    double timeout;  /* seconds without progress after which a request fails */
    int connections; /* the most requests in flight, or fewer while the server is slow; others wait */
    int retries;     /* see http_retry */
    bool direct;     /* ignore the proxies that the environment names */
} HttpSettings;

enum { HTTP_WIND_DOWN_SECONDS = 3 };

typedef struct HttpClient HttpClient;

MUST_CHECK HttpClient *http_client_new(const HttpSettings *settings, GError **error);
void http_client_free(HttpClient *client);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HttpClient, http_client_free)

/* From now on, as after Ctrl-C, a request gets a few seconds and no retry: enough to tidy up, too few to hang. */
void http_client_wind_down(HttpClient *client);

typedef bool (*HttpConsumer)(void *context, const void *data, size_t length, GError **error);

typedef struct {
    const char *method, *url;
    const GPtrArray *headers; /* of "Name: value"; NULL for none */
    const void *body;         /* sent with PUT and POST */
    size_t length;
    bool at_most_once; /* takes a new connection, since libcurl silently repeats a request when a kept one breaks */
    /* Takes the body of a 2xx reply as it comes. Without it, and for other replies, up to 256 MB is collected. */
    HttpConsumer consume;
    void *context;
    bool ranged; /* a header asks for part of the body, so a reply with the whole is ERROR_PROTOCOL */
} HttpRequest;

typedef struct {
    int status;
    GHashTable *headers; /* by name in lower case */
    GString *body;
} HttpReply;

/* Makes one attempt and follows no redirect. Any status is a success. A refused certificate is ERROR_LOGIN. */
MUST_CHECK HttpReply *http_send(HttpClient *client, const HttpRequest *request, GError **error);
void http_reply_free(HttpReply *reply);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HttpReply, http_reply_free)

bool http_reply_ok(const HttpReply *reply);

/* NULL when absent. */
const char *http_reply_header(const HttpReply *reply, const char *lower_case_name);

/* The error that a status stands for when the body says no more. A fault that may pass is ERROR_LOST. */
ErrorCode http_status_error(int status);

/* The state of a loop:
 *     HttpRetry retry = { .client = client };
 *     while (!attempt(&retry.fault))
 *         if (!http_retry(&retry, error))
 *             return false;
 */
typedef struct {
    HttpClient *client;
    GError *fault; /* of the last attempt */
    int failures;
} HttpRetry;

/* If the fault may pass (ERROR_CONNECT, ERROR_LOST, ERROR_TIMEOUT) and retries are left, backs off and returns true.
 * Otherwise moves the fault to `error`. A client that has never had a reply gives up early, with ERROR_CONNECT. */
MUST_CHECK bool http_retry(HttpRetry *retry, GError **error);

/* Parses the base URL of a server, as a user gave it: http or https, with no login, query or fragment. */
MUST_CHECK GUri *http_parse_server(const char *url, const char *what, GError **error);

/* HOST or HOST:PORT, as the Host header has it. Free it with g_free. */
char *http_authority(const char *host, int port);
