/* With Kerberos, SPNEGO is used once, to fetch a delegation token, as Hadoop's own client does. Otherwise the
 * NameNode would issue and log a new token for every file. */
#include "storage/hdfs/namenode.h"

#include <pthread.h>
#include <stdatomic.h>

#include "net/kerberos.h"

enum { MESSAGE_LIMIT = 400 };

/* HTTP's statuses. */
enum { STATUS_TEMPORARY_REDIRECT = 307, STATUS_FIRST_ERROR = 400, STATUS_UNAUTHORIZED = 401, STATUS_FORBIDDEN = 403 };

struct NameNode {
    const HadoopCluster *cluster;
    HttpClient *http;
    char *user, *principal, *keytab;
    atomic_uint active; /* an index in cluster->namenodes */

    pthread_mutex_t lock; /* guards the rest, and is held while logging in so that one thread does it for all */
    bool kerberos;
    char *token;    /* escaped; NULL until one is fetched, and empty when the cluster issues none */
    bool job_token; /* it was given to us, so it is neither replaced nor cancelled */
};

typedef struct {
    char *parameter; /* user.name=... or delegation=...; NULL for SPNEGO */
    bool is_token;
} Login;

static void login_clear(Login *login)
{
    g_free(login->parameter);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Login, login_clear)

/* ---- Faults */

static bool mentions_any(const char *exception, const char *message, const char *const *kinds)
{
    for (; *kinds; kinds++) {
        if (g_str_equal(exception, *kinds) || strstr(message, *kinds))
            return true;
    }
    return false;
}
#define MENTIONS(exception, message, ...) mentions_any(exception, message, (const char *const[]){ __VA_ARGS__, NULL })

typedef enum { FAULT_OTHER, FAULT_STANDBY, FAULT_TOKEN, FAULT_NO_LOGIN } FaultKind;

/* HDFS answers 403 for nearly every exception, so the name decides. One may be wrapped in another's message. */
static ErrorCode classify_fault(int status, const char *exception, const char *message, FaultKind *kind)
{
    if (MENTIONS(exception, message, "StandbyException", "ObserverRetryOnActiveException")) {
        *kind = FAULT_STANDBY;
        return ERROR_CONNECT;
    }
    if (status == STATUS_UNAUTHORIZED || MENTIONS(exception, message, "InvalidToken")) {
        *kind = status == STATUS_UNAUTHORIZED ? FAULT_NO_LOGIN : FAULT_TOKEN;
        return ERROR_LOGIN;
    }
    if (MENTIONS(exception, message, "AccessControlException", "AuthorizationException", "SecurityException"))
        return ERROR_LOGIN;
    /* The bare IOException is how a DataNode reports a broken pipeline, and a NameNode a lack of DataNodes. */
    if (MENTIONS(exception, "", "IOException", "EOFException", "ConnectException", "SocketException",
                 "SocketTimeoutException", "ConnectTimeoutException", "RetriableException", "SafeModeException",
                 "AlreadyBeingCreatedException", "RecoveryInProgressException", "NotReplicatedYetException",
                 "BlockMissingException"))
        return ERROR_LOST;
    return *exception && status == STATUS_FORBIDDEN ? ERROR_FAILED : http_status_error(status);
}

static char *without_tokens(const char *text)
{
    g_autoptr(GRegex) secret = g_regex_new("(delegation|token)=[A-Za-z0-9_-]{20,}", 0, 0, NULL);
    return g_regex_replace(secret, text, -1, 0, "\\1=...", 0, NULL);
}

static FaultKind set_reply_error(const HttpReply *reply, GError **error)
{
    json_auto_t *body = json_loads(reply->body->str, 0, NULL);
    const char *exception = "", *message = "";
    json_unpack(body, "{s:{s:s, s?s}}", "RemoteException", "exception", &exception, "message", &message);
    g_autofree char *first_line = without_tokens(message); /* a stack trace may follow */
    first_line[strcspn(first_line, "\n")] = '\0';
    g_autofree char *shown = g_utf8_substring(first_line, 0, MIN(g_utf8_strlen(first_line, -1), MESSAGE_LIMIT));

    FaultKind kind = FAULT_OTHER;
    ErrorCode code = classify_fault(reply->status, exception, shown, &kind);
    /* The authentication filter refuses a token with a page of HTML. */
    if (!*exception && reply->status == STATUS_FORBIDDEN)
        kind = FAULT_TOKEN;
    const char *advice = code == ERROR_LOGIN ? "; check the user (HADOOP_USER_NAME, or kinit) and its rights" : "";
    if (*exception)
        error_set(error, code, "%s (%s)%s", shown, exception, advice);
    else /* a bare 404 comes from a server that has no WebHDFS, and says nothing about the file */
        error_set(error, code == ERROR_NOT_FOUND ? ERROR_PROTOCOL : code, "the server answered with status %d%s",
                  reply->status, code == ERROR_NOT_FOUND ? "; is WebHDFS at this address?" : advice);
    return kind;
}

/* ---- Requests to the active NameNode */

/* HttpFS insists on the first, and a cluster with dfs.webhdfs.rest-csrf.enabled on the second. */
static GPtrArray *usual_headers(void)
{
    GPtrArray *headers = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(headers, g_strdup("Content-Type: application/octet-stream"));
    g_ptr_array_add(headers, g_strdup("X-XSRF-HEADER: mr3ctl"));
    return headers;
}

static HttpReply *send_to(NameNode *namenode, GUri *server, const NameNodeOperation *operation, const Login *login,
                          GError **error)
{
    g_autofree char *base = g_uri_to_string(server);
    g_autoptr(GString) url = g_string_new_len(base, (gssize)strlen(base) - g_str_has_suffix(base, "/"));
    g_string_append(url, "/webhdfs/v1");
    g_string_append_uri_escaped(url, *operation->path ? operation->path : "/", "/", FALSE);
    g_string_append_printf(url, "?%s", operation->query);
    g_autoptr(GPtrArray) headers = usual_headers();
    if (login->parameter) {
        g_string_append_printf(url, "&%s", login->parameter);
    } else {
        KerberosSettings kerberos = { .service = namenode->cluster->principal,
                                      .keytab = namenode->keytab,
                                      .client = namenode->principal };
        g_autofree char *proof = kerberos_negotiate_token(&kerberos, g_uri_get_host(server), error);
        if (!proof)
            return NULL;
        g_ptr_array_add(headers, g_strconcat("Authorization: Negotiate ", proof, NULL));
    }
    HttpRequest request = { .method = operation->method, .url = url->str, .headers = headers };
    return http_send(namenode->http, &request, error);
}

/* Goes round the NameNodes once, from the one that last worked, past those that are down or on standby. */
static HttpReply *send_to_active(NameNode *namenode, const NameNodeOperation *operation, const Login *login,
                                 FaultKind *kind, GError **error)
{
    const GPtrArray *servers = namenode->cluster->namenodes;
    guint first = atomic_load(&namenode->active);
    for (guint tried = 1;; tried++) {
        guint index = (first + tried - 1) % servers->len;
        g_autoptr(GError) fault = NULL;
        g_autoptr(HttpReply) reply = send_to(namenode, servers->pdata[index], operation, login, &fault);
        *kind = reply && reply->status >= STATUS_FIRST_ERROR ? set_reply_error(reply, &fault) : FAULT_OTHER;
        bool absent = *kind == FAULT_STANDBY || (!reply && !error_is(fault, ERROR_INTERRUPTED));
        if (!absent)
            atomic_store(&namenode->active, index);
        if (!fault)
            return g_steal_pointer(&reply);
        if (!absent || tried == servers->len) {
            g_propagate_error(error, g_steal_pointer(&fault));
            return NULL;
        }
    }
}

static json_t *parse_reply(const HttpReply *reply, GError **error)
{
    json_t *result = NULL;
    if (http_reply_ok(reply))
        result = reply->body->len ? json_loads(reply->body->str, 0, NULL) : json_object();
    if (!result)
        error_set(error, ERROR_PROTOCOL,
                  "the reply (status %d) is not WebHDFS's; is the address that of a NameNode's web port?",
                  reply->status);
    return result;
}

/* ---- Logging in */

/* A cluster without Kerberos may still guard its web port with SPNEGO. It issues no token, so the token is then
 * left empty, and every request uses SPNEGO. */
static bool fetch_token(NameNode *namenode, GError **error)
{
    FaultKind kind;
    NameNodeOperation operation = { .method = "GET", .path = "", .query = "op=GETDELEGATIONTOKEN" };
    g_autoptr(HttpReply) reply = send_to_active(namenode, &operation, &(Login){ 0 }, &kind, error);
    json_auto_t *result = reply ? parse_reply(reply, error) : NULL;
    const char *token = "";
    json_unpack(result, "{s:{s:s}}", "Token", "urlString", &token);
    if (result)
        namenode->token = g_uri_escape_string(token, NULL, FALSE);
    return result != NULL;
}

static bool log_in(NameNode *namenode, Login *login, GError **error)
{
    pthread_mutex_lock(&namenode->lock);
    bool ready = namenode->token || !namenode->kerberos || fetch_token(namenode, error);
    login->is_token = namenode->token && *namenode->token;
    if (login->is_token)
        login->parameter = g_strconcat("delegation=", namenode->token, NULL);
    else if (!namenode->kerberos)
        login->parameter = g_strconcat("user.name=", namenode->user, NULL);
    pthread_mutex_unlock(&namenode->lock);
    return ready;
}

/* After a refusal: turns to Kerberos, or drops a token that has expired. Returns whether that may help. */
static bool change_login(NameNode *namenode, const Login *refused)
{
    if (namenode->job_token || !refused->parameter)
        return false;
    pthread_mutex_lock(&namenode->lock);
    namenode->kerberos = true;
    if (refused->is_token && namenode->token && g_str_has_suffix(refused->parameter, namenode->token))
        g_clear_pointer(&namenode->token, g_free);
    pthread_mutex_unlock(&namenode->lock);
    return true;
}

static HttpReply *send_logged_in(NameNode *namenode, const NameNodeOperation *operation, GError **error)
{
    for (bool first = true;; first = false) {
        g_auto(Login) login = { 0 };
        if (!log_in(namenode, &login, error))
            return NULL;
        g_autoptr(GError) fault = NULL;
        FaultKind kind;
        HttpReply *reply = send_to_active(namenode, operation, &login, &kind, &fault);
        if (reply)
            return reply;
        bool login_refused = kind == FAULT_NO_LOGIN || (kind == FAULT_TOKEN && login.is_token);
        if (!first || !login_refused || !change_login(namenode, &login)) {
            g_propagate_error(error, g_steal_pointer(&fault));
            return NULL;
        }
    }
}

/* ---- Operations */

json_t *namenode_call(NameNode *namenode, const NameNodeOperation *operation, GError **error)
{
    g_autoptr(HttpReply) reply = send_logged_in(namenode, operation, error);
    return reply ? parse_reply(reply, error) : NULL;
}

char *namenode_locate(NameNode *namenode, const NameNodeOperation *operation, GError **error)
{
    g_autoptr(HttpReply) reply = send_logged_in(namenode, operation, error);
    if (!reply)
        return NULL;
    const char *url = http_reply_header(reply, "location");
    bool tls = g_str_equal(g_uri_get_scheme(namenode->cluster->namenodes->pdata[0]), "https");
    if (reply->status != STATUS_TEMPORARY_REDIRECT || !url) {
        error_set(error, ERROR_PROTOCOL,
                  "the reply (status %d) names no DataNode; is the address that of a NameNode's web port?",
                  reply->status);
        return NULL;
    }
    if (tls && !g_str_has_prefix(url, "https://")) {
        error_set(error, ERROR_PROTOCOL, "the NameNode uses TLS but names a DataNode that does not");
        return NULL;
    }
    return g_strdup(url);
}

bool namenode_transfer(NameNode *namenode, const HttpRequest *request, bool *token_refused, GError **error)
{
    *token_refused = false;
    g_autoptr(GPtrArray) headers = usual_headers();
    HttpRequest complete = *request;
    complete.headers = headers;
    complete.at_most_once = true; /* this costs nothing: a DataNode keeps no connection open */
    g_autoptr(GError) fault = NULL;
    g_autoptr(HttpReply) reply = http_send(namenode->http, &complete, &fault);
    if (reply && http_reply_ok(reply))
        return true;
    /* A token that expired on the way is found out, and replaced, when the NameNode is next asked. */
    *token_refused = reply && set_reply_error(reply, &fault) == FAULT_TOKEN;
    if (*token_refused)
        fault->code = ERROR_LOST;
    g_propagate_prefixed_error(error, g_steal_pointer(&fault), "at a DataNode: ");
    return false;
}

NameNode *namenode_new(const HadoopCluster *cluster, const HdfsSettings *settings, HttpClient *http, GError **error)
{
    char *token = NULL;
    if (!hadoop_job_token(cluster, &token, error))
        return NULL;
    const char *user = g_getenv("HADOOP_USER_NAME");
    NameNode *namenode = g_new(NameNode, 1);
    *namenode = (NameNode){
        .cluster = cluster,
        .http = http,
        .user = g_uri_escape_string(user && *user ? user : g_get_user_name(), NULL, FALSE),
        .principal = g_strdup(settings->principal),
        .keytab = g_strdup(settings->keytab),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .kerberos = cluster->kerberos,
        .token = token,
        .job_token = token != NULL,
    };
    return namenode;
}

void namenode_free(NameNode *namenode)
{
    if (!namenode)
        return;
    if (namenode->token && *namenode->token && !namenode->job_token) {
        g_autofree char *query = g_strconcat("op=CANCELDELEGATIONTOKEN&token=", namenode->token, NULL);
        FaultKind kind;
        http_reply_free(send_to_active(namenode, &(NameNodeOperation){ .method = "PUT", .path = "", .query = query },
                                       &(Login){ 0 }, &kind, NULL));
    }
    pthread_mutex_destroy(&namenode->lock);
    g_free(namenode->token);
    g_free(namenode->keytab);
    g_free(namenode->principal);
    g_free(namenode->user);
    g_free(namenode);
}
