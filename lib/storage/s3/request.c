/* Single requests to S3: their addresses, their signatures, and what a refusal means. */
#include "storage/s3/s3.h"

const char *s3_scheme(const S3Storage *s3)
{
    return s3->endpoint ? g_uri_get_scheme(s3->endpoint) : "https";
}

char *s3_host(const S3Storage *s3, const char *region)
{
    g_autofree char *server = s3->endpoint ? http_authority(g_uri_get_host(s3->endpoint), g_uri_get_port(s3->endpoint))
                                           : g_strdup_printf("s3.%s.%s", region, aws_domain(region));
    return s3->path_style ? g_steal_pointer(&server) : g_strconcat(s3->bucket, ".", server, NULL);
}

static char *request_path(const S3Storage *s3, const char *path)
{
    GString *target = g_string_new(s3->endpoint ? g_uri_get_path(s3->endpoint) : "");
    g_string_truncate(target, target->len - (size_t)g_str_has_suffix(target->str, "/"));
    if (s3->path_style)
        g_string_append_printf(target, "/%s", s3->bucket);
    if (path || !s3->path_style)
        g_string_append_c(target, '/');
    if (path) {
        g_string_append_uri_escaped(target, s3->prefix, "/", FALSE);
        g_string_append_uri_escaped(target, path, "/", FALSE);
    }
    return g_string_free(target, FALSE);
}

static HttpReply *send_signed(S3Storage *s3, const S3Call *call, const AwsKeys *keys, const char *region,
                              GError **error)
{
    g_autofree char *host = s3_host(s3, region);
    g_autofree char *target = request_path(s3, call->path);
    /* TLS already guards the bytes on their way; without it the hash does. */
    bool tls = g_str_equal(s3_scheme(s3), "https");
    g_autofree char *hash = tls && call->length ? g_strdup("UNSIGNED-PAYLOAD") : aws_sha256(call->body, call->length);
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autoptr(GPtrArray) headers = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; call->headers && i < call->headers->len; i++)
        g_ptr_array_add(headers, g_strdup(call->headers->pdata[i]));
    bool ranged = call->download && call->download->offset;
    if (ranged)
        g_ptr_array_add(headers, g_strdup_printf("range:bytes=%" G_GINT64_FORMAT "-", call->download->offset));
    AwsRequest signing = { .method = call->method,
                           .host = host,
                           .path = target,
                           .query = call->query ? call->query : "",
                           .payload_hash = hash,
                           .region = region,
                           .time = now };
    aws_sign(&signing, keys, headers);

    g_autofree char *url = g_strconcat(s3_scheme(s3), "://", host, target, call->query ? "?" : NULL, call->query, NULL);
    HttpRequest request = { .method = call->method,
                            .url = url,
                            .headers = headers,
                            .body = call->body,
                            .length = call->length,
                            .consume = call->download ? remote_download_consume : NULL,
                            .context = call->download,
                            .ranged = ranged };
    return http_send(s3->remote.http, &request, error);
}

/* Takes the bucket's region from a refusal that names it. */
static bool correct_region(S3Storage *s3, const HttpReply *reply, const char *used)
{
    g_autoptr(xmlDoc) document = aws_xml_parse(reply->body);
    g_autofree char *in_body = aws_xml_text(xmlDocGetRootElement(document), "Region");
    const char *named = in_body ? in_body : http_reply_header(reply, "x-amz-bucket-region");
    if (!named || g_str_equal(named, used) || !g_regex_match_simple(S3_REGION_PATTERN, named, 0, 0))
        return false;
    atomic_store(&s3->region, g_intern_string(named));
    return true;
}

/* Turns a refusal into an error; one that another attempt may get past is ERROR_LOST, which is retried. */
static void set_refusal_error(S3Storage *s3, const S3Call *call, const HttpReply *reply, const AwsKeys *keys,
                              const char *region, GError **error)
{
    g_autoptr(GError) fault = NULL;
    g_autofree char *code = aws_reply_error(reply, &fault);
    if (call->refusal)
        *call->refusal = g_intern_string(code);
    bool expired = g_str_equal(code, "ExpiredToken") || g_str_equal(code, "TokenRefreshRequired");
    if (correct_region(s3, reply, region) || (expired && aws_credentials_expire(s3->credentials, keys)))
        error_set(error, ERROR_LOST, "%s", fault->message);
    else if (g_str_equal(code, "NoSuchBucket"))
        error_set(error, ERROR_USAGE, "there is no bucket %s; create it, or name another location", s3->bucket);
    else if (g_str_equal(code, "RequestTimeTooSkewed"))
        error_set(error, ERROR_LOGIN, "%s; set this machine's clock", fault->message);
    else if (expired || g_str_equal(code, "InvalidToken") || error_is(fault, ERROR_LOGIN))
        error_set(error, ERROR_LOGIN, "%s; check the S3 credentials and their rights to the bucket", fault->message);
    else
        g_propagate_error(error, g_steal_pointer(&fault));
}

HttpReply *s3_try_call(S3Storage *s3, const S3Call *call, GError **error)
{
    g_auto(AwsKeys) keys = { 0 };
    if (!aws_credentials_get(s3->credentials, &keys, error))
        return NULL;
    const char *region = atomic_load(&s3->region);
    g_autoptr(HttpReply) reply = send_signed(s3, call, &keys, region, error);
    if (!reply)
        return NULL;
    if (aws_reply_failed(reply)) {
        set_refusal_error(s3, call, reply, &keys, region, error);
        return NULL;
    }
    if (call->needs_body && strspn(reply->body->str, " \t\r\n") == reply->body->len) {
        error_set(error, ERROR_LOST, "the server's reply is empty");
        return NULL;
    }
    return g_steal_pointer(&reply);
}

HttpReply *s3_call(S3Storage *s3, const S3Call *call, GError **error)
{
    HttpRetry retry = { .client = s3->remote.http };
    HttpReply *reply;
    while (!(reply = s3_try_call(s3, call, &retry.fault)) && http_retry(&retry, error))
        continue;
    return reply;
}

bool s3_delete_if_there(S3Storage *s3, const char *path, const char *query, GError **error)
{
    g_autoptr(GError) fault = NULL;
    http_reply_free(s3_call(s3, &(S3Call){ .method = "DELETE", .path = path, .query = query }, &fault));
    return remote_allow_missing(fault, error);
}

xmlDoc *s3_parse_reply(const HttpReply *reply, const char *root_name, GError **error)
{
    if (!reply)
        return NULL;
    g_autoptr(xmlDoc) document = aws_xml_parse(reply->body);
    const xmlNode *root = xmlDocGetRootElement(document);
    if (root && g_str_equal(root->name, root_name))
        return g_steal_pointer(&document);
    error_set(error, ERROR_PROTOCOL, "the reply is not S3's %s; is the endpoint that of the S3 API?", root_name);
    return NULL;
}
