/* Bytes as a location, as a Hadoop token file, and as the replies of S3, WebHDFS and AWS's credential services.
 *
 * This file takes the place of the HTTP client and of Kerberos, so nothing is contacted. The first byte picks the
 * server. Each reply starts with a byte that picks its status, and ends at a byte of value 1. */
#include "tests/fuzz/fuzz.h"

#include <pthread.h>

#include "net/kerberos.h"
#include "storage/hdfs/hadoop.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const uint8_t *unread, *end;

HttpClient *http_client_new(const HttpSettings *settings G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    return g_malloc(1);
}

void http_client_free(HttpClient *client)
{
    g_free(client);
}

void http_client_wind_down(HttpClient *client G_GNUC_UNUSED)
{
}

bool http_retry(HttpRetry *retry, GError **error)
{
    g_assert_nonnull(retry->fault);
    bool again = error_is(retry->fault, ERROR_LOST);
    g_propagate_error(again ? NULL : error, g_steal_pointer(&retry->fault));
    return again;
}

char *kerberos_negotiate_token(const KerberosSettings *settings G_GNUC_UNUSED, const char *host G_GNUC_UNUSED,
                               GError **error G_GNUC_UNUSED)
{
    return g_strdup("proof");
}

static HttpReply *next_reply(void)
{
    static const int statuses[] = { 200, 307, 400, 401, 403, 404, 500, 204 };
    HttpReply *reply = g_new(HttpReply, 1);
    reply->status = statuses[*unread++ % G_N_ELEMENTS(statuses)];
    const uint8_t *stop = memchr(unread, 1, (size_t)(end - unread)) ?: end;
    reply->body = g_string_new_len((const char *)unread, stop - unread);
    unread = stop + (stop < end);
    reply->headers = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_insert(reply->headers, "etag", "tag");
    g_hash_table_insert(reply->headers, "location", "http://datanode.invalid/");
    return reply;
}

HttpReply *http_send(HttpClient *client G_GNUC_UNUSED, const HttpRequest *request G_GNUC_UNUSED, GError **error)
{
    pthread_mutex_lock(&lock);
    HttpReply *reply = unread < end ? next_reply() : NULL;
    pthread_mutex_unlock(&lock);
    if (!reply)
        error_set(error, ERROR_FAILED, "no more replies");
    return reply;
}

static bool act(Storage *storage, int action, GError **error)
{
    if (action == 0) {
        g_autoptr(GPtrArray) entries = storage_list(storage, "t", error);
        for (guint i = 0; entries && i < entries->len; i++)
            g_assert_true(g_str_has_prefix(((StorageEntry *)entries->pdata[i])->path, "t/"));
        return entries != NULL;
    }
    return action == 1   ? storage_write_whole(storage, "t/a", "abc", 3, error)
           : action == 2 ? storage_move(storage, "t/a", "t/b", error)
                         : storage_remove(storage, "t/.a.0123456789abcdef.mr3ctl-part", error);
}

static void use_replies(uint8_t choice)
{
    StorageSettings settings = {
        .connections = STORAGE_FEWEST_CONNECTIONS,
        .s3 = { .endpoint = "http://s3.invalid",
                .sts_endpoint = "http://sts.invalid",
                .metadata_endpoint = "http://metadata.invalid",
                .provider = choice / 16 % 4,
                .access_key = "a",
                .secret_key = "b" },
    };
    g_autoptr(Storage) storage = storage_open(choice % 4 == 3 ? "webhdfs://nn.invalid/d" : "s3a://b", &settings, NULL);
    g_autoptr(GError) error = NULL;
    bool done = act(storage, choice / 4 % 4, &error);
    g_assert_true(done == !error);
}

static void use_location(const char *text)
{
    g_auto(StorageLocation) once = { 0 }, twice = { 0 };
    if (!storage_location_parse(text, &once, NULL))
        return;
    g_autofree char *spelt = storage_location_text(&once);
    g_assert_true(storage_location_parse(spelt, &twice, NULL));
    g_assert_cmpstr(once.path, ==, twice.path);
    HadoopCluster cluster = { 0 };
    g_assert_true(!hadoop_find_cluster(&once, &(HdfsSettings){ 0 }, &cluster, NULL) || cluster.namenodes->len);
    hadoop_cluster_clear(&cluster);
}

static void set_environment(void)
{
    g_unsetenv("HADOOP_TOKEN_FILE_LOCATION");
    g_unsetenv("AWS_ACCESS_KEY_ID");
    g_unsetenv("AWS_EC2_METADATA_DISABLED");
    g_setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", "https://agent.invalid", true);
    g_setenv("AWS_ROLE_ARN", "role", true);
    g_setenv("AWS_WEB_IDENTITY_TOKEN_FILE", "/dev/null", true);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_environment);
    if (!size)
        return 0;
    unread = data + 1;
    end = data + size;
    if (*data < 128) {
        use_replies(*data);
        return 0;
    }
    g_autoptr(GString) location = g_string_append_len(g_string_new("hdfs:/"), (const char *)unread, end - unread);
    use_location(location->str);
    g_autoptr(GString) file = g_string_append_len(g_string_new("HDTS"), (const char *)unread, end - unread);
    g_autofree char *token = NULL;
    g_assert_true(hadoop_token_find(file, (const char *[]){ "host", NULL }, &token, NULL) || !token);
    return 0;
}
