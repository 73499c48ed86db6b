/* The keys that sign requests: fixed ones, or temporary ones from a service, which are renewed before they expire.
 * Only the provider that the settings name is used. There is no chain that ends at a metadata service. */
#include <arpa/inet.h>
#include <jansson.h>
#include <pthread.h>

#include "base/file.h"
#include "base/log.h"
#include "storage/s3/aws.h"

#define METADATA_ENDPOINT "http://169.254.169.254"
#define METADATA_ROLES "/latest/meta-data/iam/security-credentials/"
#define ECS_HOST "169.254.170.2"

enum {
    RENEW_EARLY_SECONDS = 300,
    LONGEST_PAUSE_SECONDS = 30, /* between tries at renewing keys that still last */
    LOCAL_TIMEOUT_SECONDS = 5,  /* for the services on this machine or beside it */
};

typedef struct {
    AwsKeys keys;
    gint64 expiry; /* Unix time */
} TemporaryKeys;

struct AwsCredentials {
    /* Makes one attempt, and changes nothing here. NULL when the keys are fixed. */
    bool (*fetch)(const AwsCredentials *credentials, TemporaryKeys *fetched, GError **error);
    HttpClient *http;
    char *endpoint;
    char *role, *token_file;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t fetch_ended;
    bool fetching; /* one thread does it for all */
    AwsKeys keys;
    gint64 renew_at, expiry; /* Unix time */
    int pause;               /* the seconds before the next try, should this one bring no lasting keys */
    bool warned;
    GError *failure; /* final, since it comes after every retry */
};

void aws_keys_clear(AwsKeys *keys)
{
    g_clear_pointer(&keys->access_key, g_free);
    g_clear_pointer(&keys->secret_key, g_free);
    g_clear_pointer(&keys->session_token, g_free);
}

/* A value that came through a file or a Kubernetes Secret often ends in a line break. */
static char *trimmed(const char *text)
{
    return text && *text ? g_strstrip(g_strdup(text)) : NULL;
}

static void set_keys(AwsKeys *keys, const char *access_key, const char *secret_key, const char *session_token)
{
    aws_keys_clear(keys);
    *keys = (AwsKeys){ .access_key = trimmed(access_key),
                       .secret_key = trimmed(secret_key),
                       .session_token = trimmed(session_token) };
}

/* ---- Fetching temporary keys */

static bool set_temporary_keys(TemporaryKeys *fetched, const char *access_key, const char *secret_key,
                               const char *token, const char *expiry, GError **error)
{
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) end = expiry ? g_date_time_new_from_iso8601(expiry, utc) : NULL;
    if (!access_key || !*access_key || !secret_key || !*secret_key || !end)
        return fail(error, ERROR_LOGIN, "the reply holds no keys");
    set_keys(&fetched->keys, access_key, secret_key, token);
    fetched->expiry = g_date_time_to_unix(end);
    return true;
}

static bool parse_json_keys(const HttpReply *reply, TemporaryKeys *fetched, GError **error)
{
    json_auto_t *role = json_loads(reply->body->str, 0, NULL);
    const char *access_key = NULL, *secret_key = NULL, *token = NULL, *expiry = NULL;
    json_unpack(role, "{s:s, s:s, s:s, s:s}", "AccessKeyId", &access_key, "SecretAccessKey", &secret_key, "Token",
                &token, "Expiration", &expiry);
    return set_temporary_keys(fetched, access_key, secret_key, token, expiry, error);
}

static HttpReply *call_service(const AwsCredentials *credentials, const char *method, const char *path,
                               const char *header, const char *body, GError **error)
{
    g_autofree char *url = g_strconcat(credentials->endpoint, path, NULL);
    g_autoptr(GPtrArray) headers = g_ptr_array_new();
    if (header)
        g_ptr_array_add(headers, (char *)header);
    HttpRequest request = { .method = method, .url = url, .headers = headers, .body = body, .length = strlen(body) };
    g_autoptr(HttpReply) reply = http_send(credentials->http, &request, error);
    if (!reply || http_reply_ok(reply))
        return g_steal_pointer(&reply);
    g_free(aws_reply_error(reply, error));
    return NULL;
}

/* Version 2 of EC2's instance metadata service. */
static bool fetch_from_instance(const AwsCredentials *credentials, TemporaryKeys *fetched, GError **error)
{
    g_autoptr(HttpReply) session =
        call_service(credentials, "PUT", "/latest/api/token", "x-aws-ec2-metadata-token-ttl-seconds:300", "", error);
    if (!session)
        return false;
    g_autofree char *header = g_strconcat("x-aws-ec2-metadata-token:", g_strstrip(session->body->str), NULL);
    g_autoptr(HttpReply) roles = call_service(credentials, "GET", METADATA_ROLES, header, "", error);
    if (!roles)
        return false;
    g_autofree char *path =
        g_strdup_printf(METADATA_ROLES "%.*s", (int)strcspn(roles->body->str, "\r\n"), roles->body->str);
    g_autoptr(HttpReply) reply = call_service(credentials, "GET", path, header, "", error);
    return reply && parse_json_keys(reply, fetched, error);
}

/* The agent of EKS Pod Identity, or that of ECS. The file is read each time, since Kubernetes replaces its token. */
static bool fetch_from_container_agent(const AwsCredentials *credentials, TemporaryKeys *fetched, GError **error)
{
    g_autofree char *token = NULL;
    if (!credentials->token_file)
        token = trimmed(aws_variable("AWS_CONTAINER_AUTHORIZATION_TOKEN"));
    else if (!(token = file_read_secret(credentials->token_file, error)))
        return false;
    g_autofree char *header = token ? g_strconcat("authorization:", token, NULL) : NULL;
    g_autoptr(HttpReply) reply = call_service(credentials, "GET", "", header, "", error);
    return reply && parse_json_keys(reply, fetched, error);
}

/* The file is read each time, since Kubernetes replaces the token in it. */
static bool fetch_for_web_identity(const AwsCredentials *credentials, TemporaryKeys *fetched, GError **error)
{
    g_autofree char *identity = file_read_secret(credentials->token_file, error);
    if (!identity)
        return false;
    const char *session = aws_variable("AWS_ROLE_SESSION_NAME");
    g_autoptr(GString) form = g_string_new("Action=AssumeRoleWithWebIdentity&Version=2011-06-15&RoleArn=");
    g_string_append_uri_escaped(form, credentials->role, NULL, FALSE);
    g_string_append_uri_escaped(g_string_append(form, "&RoleSessionName="), session ? session : "mr3ctl", NULL, FALSE);
    g_string_append_uri_escaped(g_string_append(form, "&WebIdentityToken="), identity, NULL, FALSE);
    g_autoptr(HttpReply) reply =
        call_service(credentials, "POST", "/", "content-type:application/x-www-form-urlencoded", form->str, error);
    if (!reply)
        return false;
    g_autoptr(xmlDoc) document = aws_xml_parse(reply->body);
    const xmlNode *root = xmlDocGetRootElement(document);
    g_autofree char *access_key = aws_xml_text(root, "AccessKeyId");
    g_autofree char *secret_key = aws_xml_text(root, "SecretAccessKey");
    g_autofree char *token = aws_xml_text(root, "SessionToken");
    g_autofree char *expiry = aws_xml_text(root, "Expiration");
    return set_temporary_keys(fetched, access_key, secret_key, token, expiry, error);
}

/* ---- Choosing the provider */

/* The keys come from one source: half a pair from each would never work. */
static bool use_fixed_keys(AwsKeys *keys, const S3Settings *settings, GError **error)
{
    if (aws_variable("AWS_ACCESS_KEY_ID"))
        set_keys(keys, aws_variable("AWS_ACCESS_KEY_ID"), aws_variable("AWS_SECRET_ACCESS_KEY"),
                 aws_variable("AWS_SESSION_TOKEN"));
    else
        set_keys(keys, settings->access_key, settings->secret_key, settings->session_token);
    if (keys->access_key && keys->secret_key)
        return true;
    return fail(
        error, ERROR_USAGE,
        "S3 needs keys: set both AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, in the environment or under "
        "secret.secretEnvVars, name a profile in AWS_PROFILE, or choose another provider with --s3-credentials");
}

/* `url` is a server's, to which paths are added. */
static bool use_service(AwsCredentials *credentials, const char *url, const char *what, const HttpSettings *http,
                        GError **error)
{
    g_autoptr(GUri) checked = http_parse_server(url, what, error);
    if (!checked)
        return false;
    credentials->endpoint = g_strndup(url, strlen(url) - (size_t)g_str_has_suffix(url, "/"));
    credentials->http = http_client_new(http, error);
    return credentials->http != NULL;
}

static HttpSettings local_http_settings(const HttpSettings *http)
{
    return (HttpSettings){
        .tls = http->tls, .timeout = LOCAL_TIMEOUT_SECONDS, .connections = 1, .retries = http->retries, .direct = true
    };
}

static bool use_instance(AwsCredentials *credentials, const S3Settings *settings, const HttpSettings *http,
                         GError **error)
{
    const char *disabled = aws_variable("AWS_EC2_METADATA_DISABLED");
    if (disabled && g_ascii_strcasecmp(disabled, "true") == 0)
        return fail(error, ERROR_USAGE,
                    "the InstanceProfile provider is chosen, but AWS_EC2_METADATA_DISABLED is true");
    credentials->fetch = fetch_from_instance;
    HttpSettings local = local_http_settings(http);
    return use_service(credentials, settings->metadata_endpoint ?: METADATA_ENDPOINT,
                       "AWS_EC2_METADATA_SERVICE_ENDPOINT", &local, error);
}

/* Without TLS, AWS lets the token and the keys travel only on loopback, or to the agents of ECS and EKS. */
static bool is_container_agent(GUri *uri)
{
    static const char *const hosts[] = { "localhost", "::1", ECS_HOST, "169.254.170.23", "fd00:ec2::23", NULL };
    if (g_str_equal(g_uri_get_scheme(uri), "https"))
        return true;
    const char *host = g_uri_get_host(uri);
    struct in_addr address;
    bool loopback = inet_pton(AF_INET, host, &address) == 1 && g_str_has_prefix(host, "127.");
    return g_str_equal(g_uri_get_scheme(uri), "http") && (loopback || g_strv_contains(hosts, host));
}

static bool use_container(AwsCredentials *credentials, const HttpSettings *http, GError **error)
{
    const char *relative = aws_variable("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI");
    const char *full = aws_variable("AWS_CONTAINER_CREDENTIALS_FULL_URI");
    if (!relative && !full)
        return fail(error, ERROR_USAGE,
                    "the Container provider needs AWS_CONTAINER_CREDENTIALS_FULL_URI, which a Pod gets when its "
                    "service account has an EKS Pod Identity association");
    credentials->fetch = fetch_from_container_agent;
    credentials->endpoint = relative ? g_strconcat("http://" ECS_HOST, relative, NULL) : g_strdup(full);
    credentials->token_file = g_strdup(aws_variable("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE"));
    g_autoptr(GUri) uri = g_uri_parse(credentials->endpoint, G_URI_FLAGS_ENCODED, NULL);
    if (!uri || !g_uri_get_host(uri) || g_uri_get_userinfo(uri) || !is_container_agent(uri))
        return fail(error, ERROR_USAGE,
                    "AWS_CONTAINER_CREDENTIALS_%s_URI must lead to an https:// address, to loopback, or to the agent "
                    "of ECS or EKS",
                    relative ? "RELATIVE" : "FULL");
    HttpSettings local = local_http_settings(http);
    credentials->http = http_client_new(&local, error);
    return credentials->http != NULL;
}

static bool use_web_identity(AwsCredentials *credentials, const S3Settings *settings, const HttpSettings *http,
                             GError **error)
{
    credentials->fetch = fetch_for_web_identity;
    credentials->role = g_strdup(aws_variable("AWS_ROLE_ARN"));
    credentials->token_file = g_strdup(aws_variable("AWS_WEB_IDENTITY_TOKEN_FILE"));
    if (!credentials->role || !credentials->token_file)
        return fail(error, ERROR_USAGE,
                    "the WebIdentityToken provider needs AWS_ROLE_ARN and AWS_WEB_IDENTITY_TOKEN_FILE, which a Pod "
                    "gets from its service account");
    const char *region = settings->region;
    g_autofree char *usual = region ? g_strdup_printf("https://sts.%s.%s", region, aws_domain(region))
                                    : g_strdup("https://sts.amazonaws.com");
    return use_service(credentials, settings->sts_endpoint ?: usual, "the STS endpoint", http, error);
}

static bool use_provider(AwsCredentials *credentials, const S3Settings *settings, const HttpSettings *http,
                         GError **error)
{
    switch (settings->provider) {
    case S3_PROVIDER_INSTANCE:
        return use_instance(credentials, settings, http, error);
    case S3_PROVIDER_WEB_IDENTITY:
        return use_web_identity(credentials, settings, http, error);
    case S3_PROVIDER_CONTAINER:
        return use_container(credentials, http, error);
    default:
        return use_fixed_keys(&credentials->keys, settings, error);
    }
}

AwsCredentials *aws_credentials_new(const S3Settings *settings, const HttpSettings *http, GError **error)
{
    AwsCredentials *credentials = g_new0(AwsCredentials, 1);
    credentials->pause = 1;
    pthread_mutex_init(&credentials->lock, NULL);
    pthread_cond_init(&credentials->fetch_ended, NULL);
    if (!use_provider(credentials, settings, http, error))
        g_clear_pointer(&credentials, aws_credentials_free);
    return credentials;
}

void aws_credentials_free(AwsCredentials *credentials)
{
    if (!credentials)
        return;
    g_clear_error(&credentials->failure);
    aws_keys_clear(&credentials->keys);
    pthread_cond_destroy(&credentials->fetch_ended);
    pthread_mutex_destroy(&credentials->lock);
    http_client_free(credentials->http);
    g_free(credentials->token_file);
    g_free(credentials->role);
    g_free(credentials->endpoint);
    g_free(credentials);
}

/* ---- Renewing. The lock is held on entry to each of these, and released only around a fetch. */

static gint64 unix_time(void)
{
    return g_get_real_time() / G_USEC_PER_SEC;
}

static void try_again_later(AwsCredentials *credentials)
{
    credentials->renew_at = unix_time() + credentials->pause;
    credentials->pause = MIN(2 * credentials->pause, LONGEST_PAUSE_SECONDS);
}

static void store_keys(AwsCredentials *credentials, const TemporaryKeys *fetched)
{
    aws_keys_clear(&credentials->keys);
    credentials->keys = fetched->keys;
    credentials->renew_at = fetched->expiry - RENEW_EARLY_SECONDS;
    if (credentials->renew_at > unix_time())
        credentials->pause = 1;
    else
        try_again_later(credentials);
    /* Keys that look expired get their chance, since our clock may be fast, and AWS extends keys during an outage. */
    credentials->expiry = MAX(fetched->expiry, credentials->renew_at);
}

static bool fetch_keys(AwsCredentials *credentials, bool with_retries, GError **error)
{
    credentials->fetching = true;
    pthread_mutex_unlock(&credentials->lock);
    TemporaryKeys fetched = { 0 };
    HttpRetry retry = { .client = credentials->http };
    bool done = credentials->fetch(credentials, &fetched, with_retries ? &retry.fault : error);
    while (!done && with_retries && http_retry(&retry, error))
        done = credentials->fetch(credentials, &fetched, &retry.fault);
    pthread_mutex_lock(&credentials->lock);
    credentials->fetching = false;
    pthread_cond_broadcast(&credentials->fetch_ended);
    if (done)
        store_keys(credentials, &fetched);
    else /* A query may hold a token. */
        g_prefix_error(error, "cannot get S3 credentials from %.*s: ", (int)strcspn(credentials->endpoint, "?"),
                       credentials->endpoint);
    return done;
}

static void renew_early(AwsCredentials *credentials)
{
    g_autoptr(GError) fault = NULL;
    if (fetch_keys(credentials, false, &fault))
        return;
    try_again_later(credentials);
    if (!credentials->warned && !error_is(fault, ERROR_INTERRUPTED))
        log_warning("%s; going on with the present keys, and trying again", fault->message);
    credentials->warned = true;
}

static void renew_expired(AwsCredentials *credentials)
{
    GError *fault = NULL;
    if (fetch_keys(credentials, true, &fault))
        return;
    if (!error_is(fault, ERROR_INTERRUPTED))
        fault->code = ERROR_LOGIN;
    credentials->failure = fault;
}

static void renew_if_due(AwsCredentials *credentials)
{
    if (!credentials->fetching && unix_time() >= credentials->renew_at && unix_time() < credentials->expiry)
        renew_early(credentials);
    while (credentials->fetching && unix_time() >= credentials->expiry)
        pthread_cond_wait(&credentials->fetch_ended, &credentials->lock);
    if (!credentials->fetching && !credentials->failure && unix_time() >= credentials->expiry)
        renew_expired(credentials);
}

bool aws_credentials_get(AwsCredentials *credentials, AwsKeys *keys, GError **error)
{
    pthread_mutex_lock(&credentials->lock);
    if (credentials->fetch)
        renew_if_due(credentials);
    bool usable = !credentials->failure;
    if (usable)
        set_keys(keys, credentials->keys.access_key, credentials->keys.secret_key, credentials->keys.session_token);
    else
        g_propagate_error(error, g_error_copy(credentials->failure));
    pthread_mutex_unlock(&credentials->lock);
    return usable;
}

bool aws_credentials_expire(AwsCredentials *credentials, const AwsKeys *keys)
{
    pthread_mutex_lock(&credentials->lock);
    if (g_strcmp0(keys->session_token, credentials->keys.session_token) == 0)
        credentials->expiry = 0;
    pthread_mutex_unlock(&credentials->lock);
    return credentials->fetch != NULL;
}
