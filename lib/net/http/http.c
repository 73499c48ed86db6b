/* A client is a pool of libcurl's easy handles, each with the connections that it has kept open. A request takes a
 * handle, runs on the caller's thread, and gives the handle back. The window limits how many are out at once. */
#include "net/http/http.h"

#include <openssl/ssl.h>
#include <pthread.h>
#include <stdatomic.h>

#include "base/backoff.h"
#include "base/interrupt.h"
#include "base/log.h"
#include "net/curl.h"

enum {
    BODY_LIMIT = 256 << 20,
    CONNECT_SECONDS = 10,
    CONNECTIONS_PER_HANDLE = 3,
    FIRST_WINDOW = 32,
    SMALLEST_WINDOW = 8,
    SLOW_SECONDS = 2, /* without progress, after which the server counts as overloaded */
    FIRST_CONTACT_RETRIES = 2,
    FAILURES_BEFORE_WARNING = 5,
    PAUSE_STEP_MICROSECONDS = 50 * 1000,
};
#define FIRST_PAUSE_SECONDS 0.1
#define LONGEST_PAUSE_SECONDS 20.0

struct HttpClient {
    double timeout;
    int connections, retries;
    bool direct;

    atomic_bool answered; /* some request has had a reply */
    atomic_bool warned, winding_down;
    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t returned;
    X509_STORE *trust; /* shared, so that hundreds of connections need not each parse the authorities */
    int in_flight, window;
    GQueue idle; /* of CURL *; the last one used comes first, since its connections are the likeliest to be open */
};

typedef struct {
    HttpClient *client;
    const HttpRequest *request;
    CURL *curl;
    HttpReply *reply;
    size_t sent;
    bool headers_ended, slow;
    curl_off_t moved; /* the bytes sent and received by `moved_at` */
    gint64 moved_at, wind_down_at;
    GError *error; /* why a callback stopped the transfer */
} Transfer;

static X509_STORE *load_trust(const TlsSettings *settings, GError **error)
{
    SSL_CTX *context = SSL_CTX_new(TLS_client_method());
    X509_STORE *store = NULL;
    if (tls_load_files(context, settings, error) && SSL_CTX_get0_verify_cert_store(context, &store))
        X509_STORE_up_ref(store);
    SSL_CTX_free(context);
    if (!store)
        g_prefix_error(error, "the CA certificates to trust: ");
    return store;
}

HttpClient *http_client_new(const HttpSettings *settings, GError **error)
{
    g_autoptr(HttpClient) client = g_new0(HttpClient, 1);
    client->timeout = settings->timeout;
    client->retries = settings->retries;
    client->direct = settings->direct;
    client->connections = settings->connections;
    client->window = MIN(FIRST_WINDOW, settings->connections);
    pthread_cond_init(&client->returned, NULL);
    pthread_mutex_init(&client->lock, NULL);
    if (settings->tls.trust_file && !(client->trust = load_trust(&settings->tls, error)))
        return NULL;
    return g_steal_pointer(&client);
}

void http_client_free(HttpClient *client)
{
    if (!client)
        return;
    g_queue_clear_full(&client->idle, curl_easy_cleanup);
    X509_STORE_free(client->trust);
    pthread_cond_destroy(&client->returned);
    pthread_mutex_destroy(&client->lock);
    g_free(client);
}

void http_client_wind_down(HttpClient *client)
{
    atomic_store(&client->winding_down, true);
}

static bool is_winding_down(HttpClient *client)
{
    return atomic_load(&client->winding_down) || interrupt_requested();
}

/* ---- libcurl's callbacks */

static CURLcode share_trust(CURL *curl G_GNUC_UNUSED, void *context, void *argument)
{
    HttpClient *client = argument;
    pthread_mutex_lock(&client->lock);
    if (!client->trust) { /* the system's are loaded late, since plain HTTP should not pay for them */
        client->trust = X509_STORE_new();
        X509_STORE_set_default_paths(client->trust);
    }
    pthread_mutex_unlock(&client->lock);
    SSL_CTX_set1_verify_cert_store(context, client->trust);
    return CURLE_OK;
}

static size_t give_body(char *buffer, size_t size, size_t count, void *argument)
{
    Transfer *transfer = argument;
    size_t length = MIN(size * count, transfer->request->length - transfer->sent);
    if (length)
        memcpy(buffer, (const char *)transfer->request->body + transfer->sent, length);
    transfer->sent += length;
    return length;
}

/* libcurl rewinds to send again when it finds that the server has closed a kept connection. */
static int rewind_body(void *argument, curl_off_t offset, int origin G_GNUC_UNUSED)
{
    ((Transfer *)argument)->sent = (size_t)offset;
    return CURL_SEEKFUNC_OK;
}

static size_t take_header(char *line, size_t size, size_t count, void *argument)
{
    Transfer *transfer = argument;
    size_t length = size * count;
    long status = 0;
    curl_easy_getinfo(transfer->curl, CURLINFO_RESPONSE_CODE, &status);
    transfer->reply->status = (int)status;
    transfer->headers_ended = status >= 200 && length && (line[0] == '\r' || line[0] == '\n');
    const char *colon = memchr(line, ':', length);
    if (colon)
        g_hash_table_insert(transfer->reply->headers, g_ascii_strdown(line, colon - line),
                            g_strstrip(g_strndup(colon + 1, (size_t)(line + length - colon - 1))));
    return length;
}

static size_t take_body(char *data, size_t size, size_t count, void *argument)
{
    Transfer *transfer = argument;
    const HttpRequest *request = transfer->request;
    size_t length = size * count;
    if (request->ranged && transfer->reply->status == 200)
        return fail(&transfer->error, ERROR_PROTOCOL, "the server cannot go on with a read that was cut short");
    if (request->consume && http_reply_ok(transfer->reply))
        return request->consume(request->context, data, length, &transfer->error) ? length : 0;
    if (transfer->reply->body->len + length > BODY_LIMIT) {
        error_set(&transfer->error, ERROR_PROTOCOL, "the server's reply is over %d MB", BODY_LIMIT >> 20);
        return 0;
    }
    g_string_append_len(transfer->reply->body, data, (gssize)length);
    return length;
}

/* Called at least once a second. Returns 1 to stop the transfer. */
static int check_progress(void *argument, curl_off_t to_get G_GNUC_UNUSED, curl_off_t got,
                          curl_off_t to_send G_GNUC_UNUSED, curl_off_t sent)
{
    Transfer *transfer = argument;
    gint64 now = g_get_monotonic_time();
    transfer->slow |= now - transfer->moved_at > SLOW_SECONDS * G_USEC_PER_SEC;
    if (got + sent != transfer->moved) {
        transfer->moved = got + sent;
        transfer->moved_at = now;
    }
    if (!transfer->wind_down_at && is_winding_down(transfer->client))
        transfer->wind_down_at = now;
    if (transfer->error)
        return 1;
    if (transfer->wind_down_at && now - transfer->wind_down_at > HTTP_WIND_DOWN_SECONDS * G_USEC_PER_SEC)
        error_set(&transfer->error, ERROR_INTERRUPTED, "interrupted");
    else if ((double)(now - transfer->moved_at) > transfer->client->timeout * G_USEC_PER_SEC)
        error_set(&transfer->error, ERROR_TIMEOUT, "the server was silent for %g s", transfer->client->timeout);
    return transfer->error != NULL;
}

/* ---- One request */

static CURL *take_handle(HttpClient *client)
{
    pthread_mutex_lock(&client->lock);
    while (client->in_flight >= client->window)
        pthread_cond_wait(&client->returned, &client->lock);
    CURL *curl = client->idle.length ? g_queue_pop_head(&client->idle) : net_curl_new();
    client->in_flight += curl != NULL;
    pthread_mutex_unlock(&client->lock);
    return curl;
}

/* Hundreds of requests in flight hide a distant server's delay, but at a small or busy one they would only queue until
 * they time out. So the window grows while it is in use and answers are prompt, and shrinks when they are not. */
static void return_handle(HttpClient *client, CURL *curl, bool overloaded)
{
    curl_easy_reset(curl);
    pthread_mutex_lock(&client->lock);
    g_queue_push_head(&client->idle, curl);
    if (overloaded) {
        if (client->window > SMALLEST_WINDOW)
            client->window--;
    } else if (client->in_flight * 2 > client->window && client->window < client->connections) {
        client->window++;
        pthread_cond_signal(&client->returned);
    }
    client->in_flight--;
    pthread_cond_signal(&client->returned);
    pthread_mutex_unlock(&client->lock);
}

static void set_connection(CURL *curl, HttpClient *client)
{
    net_curl_configure(curl, share_trust, client);
    curl_easy_setopt(curl, CURLOPT_PATH_AS_IS, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_MAXCONNECTS, (long)CONNECTIONS_PER_HANDLE);
    if (client->direct)
        curl_easy_setopt(curl, CURLOPT_PROXY, "");
}

static void set_transfer(CURL *curl, Transfer *transfer)
{
    const HttpRequest *request = transfer->request;
    curl_easy_setopt(curl, CURLOPT_URL, request->url);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request->method);
    curl_easy_setopt(curl, CURLOPT_FRESH_CONNECT, (long)request->at_most_once);
    curl_easy_setopt(curl, CURLOPT_FORBID_REUSE, (long)request->at_most_once);
    if (g_str_equal(request->method, "HEAD")) {
        curl_easy_setopt(curl, CURLOPT_NOBODY, 1L);
    } else if (g_str_equal(request->method, "PUT") || g_str_equal(request->method, "POST")) {
        curl_easy_setopt(curl, CURLOPT_UPLOAD, 1L);
        curl_easy_setopt(curl, CURLOPT_INFILESIZE_LARGE, (curl_off_t)request->length);
        curl_easy_setopt(curl, CURLOPT_READFUNCTION, give_body);
        curl_easy_setopt(curl, CURLOPT_READDATA, transfer);
        curl_easy_setopt(curl, CURLOPT_SEEKFUNCTION, rewind_body);
        curl_easy_setopt(curl, CURLOPT_SEEKDATA, transfer);
    }
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, take_header);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, transfer);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, take_body);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, transfer);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, check_progress);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, transfer);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
}

static ErrorCode error_of(CURLcode result)
{
    switch (result) {
    case CURLE_COULDNT_RESOLVE_PROXY:
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_CONNECT:
    case CURLE_SSL_CONNECT_ERROR:
    case CURLE_OPERATION_TIMEDOUT: /* only connecting has a time limit of libcurl's */
        return ERROR_CONNECT;
    case CURLE_PEER_FAILED_VERIFICATION:
        return ERROR_LOGIN;
    case CURLE_URL_MALFORMAT:
        return ERROR_USAGE;
    default:
        return ERROR_LOST;
    }
}

/* A line end would let a value, such as a token from the environment, start a header of its own. */
static bool check_request(const HttpRequest *request, GError **error)
{
    if (!g_str_has_prefix(request->url, "http://") && !g_str_has_prefix(request->url, "https://"))
        return fail(error, ERROR_PROTOCOL, "the address is neither http:// nor https://");
    for (guint i = 0; request->headers && i < request->headers->len; i++) {
        const char *header = request->headers->pdata[i];
        if (strpbrk(header, "\r\n"))
            return fail(error, ERROR_USAGE, "the value for %.*s holds a line break", (int)strcspn(header, ":"), header);
    }
    return true;
}

HttpReply *http_send(HttpClient *client, const HttpRequest *request, GError **error)
{
    if (!check_request(request, error))
        return NULL;
    CURL *curl = take_handle(client);
    if (!curl) {
        error_set(error, ERROR_FAILED, "libcurl cannot start a transfer");
        return NULL;
    }
    g_autoptr(HttpReply) reply = g_new0(HttpReply, 1);
    reply->headers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    reply->body = g_string_new(NULL);
    Transfer transfer = {
        .client = client, .request = request, .curl = curl, .reply = reply, .moved_at = g_get_monotonic_time()
    };

    /* Waiting for "100 Continue" would cost a round trip. */
    struct curl_slist *headers = curl_slist_append(NULL, "Expect:");
    for (guint i = 0; request->headers && i < request->headers->len; i++)
        headers = curl_slist_append(headers, request->headers->pdata[i]);
    char detail[CURL_ERROR_SIZE] = "";
    set_connection(curl, client);
    set_transfer(curl, &transfer);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, detail);
    CURLcode result = curl_easy_perform(curl);
    return_handle(client, curl, transfer.slow || reply->status == 429 || reply->status == 503);
    curl_slist_free_all(headers);

    if (reply->status)
        atomic_store(&client->answered, true);
    if (transfer.error) {
        g_propagate_error(error, transfer.error);
        return NULL;
    }
    /* libcurl takes a connection that ends among the headers for a whole reply. */
    if (result == CURLE_OK && !transfer.headers_ended)
        result = CURLE_PARTIAL_FILE;
    /* A server that refuses an upload may hang up before it has all been sent. Its reply says more than the error. */
    if (result != CURLE_OK && !(result == CURLE_SEND_ERROR && reply->status >= 300)) {
        error_set(error, error_of(result), "%s%s", *detail ? detail : curl_easy_strerror(result),
                  error_of(result) == ERROR_LOGIN ? "; name the authority to trust with --storage-ca-file" : "");
        return NULL;
    }
    return g_steal_pointer(&reply);
}

/* ---- Trying again */

/* Returns false if the client is wound down, or the process interrupted, before the pause is over. */
static bool back_off(HttpClient *client, int failures)
{
    Backoff backoff = { .first = FIRST_PAUSE_SECONDS,
                        .longest = LONGEST_PAUSE_SECONDS,
                        .growth = 2,
                        .jitter = true,
                        .pauses = failures - 1 };
    gint64 end = g_get_monotonic_time() + (gint64)(backoff_next(&backoff) * G_USEC_PER_SEC);
    for (gint64 left; !is_winding_down(client) && (left = end - g_get_monotonic_time()) > 0;)
        g_usleep((gulong)MIN(left, PAUSE_STEP_MICROSECONDS));
    return !is_winding_down(client);
}

bool http_retry(HttpRetry *retry, GError **error)
{
    HttpClient *client = retry->client;
    g_autoptr(GError) fault = g_steal_pointer(&retry->fault);
    if (!backoff_is_worthwhile(fault)) {
        g_propagate_error(error, g_steal_pointer(&fault));
        return false;
    }
    bool answered = atomic_load(&client->answered);
    int allowed = answered ? client->retries : MIN(client->retries, FIRST_CONTACT_RETRIES);
    if (++retry->failures <= allowed) {
        if (retry->failures == FAILURES_BEFORE_WARNING && !atomic_exchange(&client->warned, true))
            log_warning("a request keeps failing, and is being tried again: %s", fault->message);
        else
            log_debug("trying again after: %s", fault->message);
        if (back_off(client, retry->failures))
            return true;
    }
    if (!interrupt_check(error))
        return false;
    return fail(error, answered ? (ErrorCode)fault->code : ERROR_CONNECT, "%s (%d %s); check that the server is up %s",
                fault->message, retry->failures, retry->failures == 1 ? "try" : "tries",
                answered ? "and run the command again" : "and that its address is right");
}
