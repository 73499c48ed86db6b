/* A prefix in an S3 bucket. */
#include "storage/s3/s3.h"

#include <libxml/parser.h>

#include "base/atomic_file.h"
#include "base/interrupt.h"
#include "storage/s3/encryption.h"

#define DEFAULT_REGION "us-east-1"
#define BUCKET_PATTERN "^[A-Za-z0-9][A-Za-z0-9_.-]{0,254}\\z"

enum { MARKER_LIMIT = 64 * 1024 };

/* ---- Listing, reading and removing */

/* Apache's Hadoop and Amazon's each mark an empty folder with an object of their own. */
static bool is_folder_marker(const char *key)
{
    return g_str_has_suffix(key, "/") || g_str_has_suffix(key, "_$folder$");
}

/* Adds one page's files, and moves *next to the next page's token, or to NULL. */
static bool list_page(S3Storage *s3, const char *prefix, char **next, GPtrArray *entries, GError **error)
{
    g_autofree char *token = g_steal_pointer(next);
    g_autoptr(GString) query = g_string_new(NULL);
    if (token) {
        g_string_append(query, "continuation-token=");
        g_string_append_uri_escaped(query, token, NULL, FALSE);
        g_string_append_c(query, '&');
    }
    g_string_append(query, "list-type=2&prefix=");
    g_string_append_uri_escaped(query, prefix, NULL, FALSE);
    g_autoptr(HttpReply) reply = s3_call(s3, &(S3Call){ .method = "GET", .query = query->str }, error);
    g_autoptr(xmlDoc) page = s3_parse_reply(reply, "ListBucketResult", error);
    if (!page)
        return false;
    xmlNode *root = xmlDocGetRootElement(page);
    for (xmlNode *node = xmlFirstElementChild(root); node; node = xmlNextElementSibling(node)) {
        g_autofree char *key = aws_xml_text(node, "Key");
        g_autofree char *size = aws_xml_text(node, "Size");
        if (key && size && g_str_has_prefix(key, prefix) && !is_folder_marker(key))
            storage_add_entry(entries, key + strlen(s3->prefix), g_ascii_strtoll(size, NULL, 10));
    }
    g_autofree char *truncated = aws_xml_text(root, "IsTruncated");
    if (g_strcmp0(truncated, "true") != 0)
        return true;
    *next = aws_xml_text(root, "NextContinuationToken");
    return (*next && g_strcmp0(*next, token) != 0) ||
           fail(error, ERROR_PROTOCOL, "the server cut the listing short and did not say how to go on");
}

/* A page holds a thousand files, so it would cost more to list subfolders one by one than to list them all. */
static bool s3_list(Storage *storage, const char *folder, GHashTable *needed G_GNUC_UNUSED, GPtrArray *entries,
                    GError **error)
{
    S3Storage *s3 = (S3Storage *)storage;
    g_autofree char *prefix = g_strconcat(s3->prefix, folder, *folder ? "/" : "", NULL);
    g_autofree char *next = NULL;
    do {
        if (!interrupt_check(error) || !list_page(s3, prefix, &next, entries, error))
            return remote_prefix_error(storage, "list", folder, error);
    } while (next);
    return true;
}

static bool s3_read(Storage *storage, const char *path, StorageConsumer consume, void *context, GError **error)
{
    RemoteDownload download = { .consume = consume, .context = context };
    g_autoptr(HttpReply) reply =
        s3_call((S3Storage *)storage, &(S3Call){ .method = "GET", .path = path, .download = &download }, error);
    return reply || remote_prefix_error(storage, "read", path, error);
}

/* A marker holds the id of an unfinished multipart upload to `target`; see upload.c. */
static bool abort_marked_upload(S3Storage *s3, const char *marker, const char *target, GError **error)
{
    g_autoptr(GError) fault = NULL;
    g_autoptr(GString) id = storage_read_whole(&s3->remote.base, marker, MARKER_LIMIT, &fault);
    /* With an empty id, a server might take the request for one to delete the file. */
    if (!id || !*id->str)
        return remote_allow_missing(fault, error);
    g_autofree char *query = s3_upload_query(id->str);
    return s3_delete_if_there(s3, target, query, error);
}

static bool s3_remove(Storage *storage, const char *path, GError **error)
{
    S3Storage *s3 = (S3Storage *)storage;
    g_autofree char *target = atomic_file_final_path(path);
    if (target && !abort_marked_upload(s3, path, target, error))
        return remote_prefix_error(storage, "remove", path, error);
    if (!s3_delete_if_there(s3, path, NULL, error))
        return remote_prefix_error(storage, "remove", path, error);
    return true;
}

/* ---- Opening */

static void s3_close(Storage *storage)
{
    S3Storage *s3 = (S3Storage *)storage;
    remote_stop(&s3->remote);
    http_client_free(s3->remote.http);
    aws_credentials_free(s3->credentials);
    g_clear_pointer(&s3->endpoint, g_uri_unref);
    g_strfreev(s3->encryption);
    pthread_mutex_destroy(&s3->lock);
    g_free(s3->prefix);
    g_free(s3->bucket);
}

static bool find_bucket(S3Storage *s3, const char *text, const S3Settings *settings, GError **error)
{
    g_auto(StorageLocation) location = { 0 };
    if (!storage_location_parse(text, &location, error))
        return false;
    if (!g_regex_match_simple(BUCKET_PATTERN, location.authority, 0, 0))
        return fail(error, ERROR_USAGE, "an S3 location is s3a://BUCKET/FOLDER; give the server with --s3-endpoint");
    if (settings->region && !g_regex_match_simple(S3_REGION_PATTERN, settings->region, 0, 0))
        return fail(error, ERROR_USAGE, "\"%s\" is not the name of an S3 region", settings->region);
    const char *endpoint_name =
        "the S3 endpoint (from --s3-endpoint, $AWS_ENDPOINT_URL_S3, $AWS_ENDPOINT_URL or a file)";
    if (settings->endpoint && !(s3->endpoint = http_parse_server(settings->endpoint, endpoint_name, error)))
        return false;
    s3->bucket = g_strdup(location.authority);
    s3->prefix = *location.path ? g_strconcat(location.path + 1, "/", NULL) : g_strdup("");
    s3->region = g_intern_string(settings->region ? settings->region : DEFAULT_REGION);
    /* AWS's certificate does not cover a bucket's name with dots in it, and old names are not all host names. */
    bool fits_host = !s3->bucket[strspn(s3->bucket, G_CSET_a_2_z G_CSET_DIGITS "-")];
    if (settings->addressing == S3_ADDRESSING_AUTO)
        s3->path_style = s3->endpoint || !fits_host;
    else
        s3->path_style = settings->addressing == S3_ADDRESSING_PATH;
    /* The scheme stays as given: Apache Hadoop reads s3a://, and Amazon's reads s3://. */
    s3->remote.base.uri = storage_location_text(&location);
    g_autofree char *host = s3_host(s3, s3->region);
    s3->remote.base.server = g_strdup_printf("S3 at %s://%s", s3_scheme(s3), host);
    return true;
}

static bool prepare_uploads(S3Storage *s3, const S3Settings *settings, GError **error)
{
    s3->checksum = settings->checksum;
    s3->checksum_chosen = settings->checksum != S3_CHECKSUM_AUTO;
    g_auto(GStrv) headers = s3_encryption_headers(&settings->encryption, error);
    if (!headers)
        return false;
    if (*headers)
        s3->encryption = g_steal_pointer(&headers);
    return true;
}

static Storage *s3_open(const char *location, const StorageSettings *settings, GError **error)
{
    xmlInitParser(); /* before any thread parses */
    S3Storage *s3 = g_new0(S3Storage, 1);
    pthread_mutex_init(&s3->lock, NULL);
    g_autoptr(Storage) storage = &s3->remote.base;
    storage->driver = &storage_s3; /* so that a failure below closes it */
    if (!find_bucket(s3, location, &settings->s3, error) || !prepare_uploads(s3, &settings->s3, error))
        return NULL;
    HttpSettings http = remote_http_settings(settings);
    s3->credentials = aws_credentials_new(&settings->s3, &http, error);
    if (!s3->credentials || !remote_start(&s3->remote, settings, &http, &s3_upload_steps, error))
        return NULL;
    return g_steal_pointer(&storage);
}

const StorageDriver storage_s3 = {
    .schemes = location_s3_schemes,
    .open = s3_open,
    .close = s3_close,
    .create = remote_create,
    .write = remote_write,
    .commit = remote_commit,
    .release = remote_release,
    .flush = remote_flush,
    .fence = remote_fence,
    .list = s3_list,
    .read = s3_read,
    .remove = s3_remove,
};
