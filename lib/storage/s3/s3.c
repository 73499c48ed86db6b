/* A prefix in an S3 bucket. */
#include "storage/s3/s3.h"

#include <libxml/parser.h>

#include "base/atomic_file.h"
#include "base/for_each.h"
#include "base/interrupt.h"
#include "base/log.h"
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

typedef enum { LIST_FILES, LIST_MARKERS, LIST_FOLDERS } ListKind;

/* A folder's entry has a final slash. */
static void add_listed(const S3Storage *s3, const xmlNode *node, const char *prefix, ListKind kind, GPtrArray *entries)
{
    g_autofree char *key = aws_xml_text(node, kind == LIST_FOLDERS ? "Prefix" : "Key");
    g_autofree char *size = kind == LIST_FOLDERS ? g_strdup("0") : aws_xml_text(node, "Size");
    if (key && size && g_str_has_prefix(key, prefix) && is_folder_marker(key) == (kind != LIST_FILES))
        storage_add_entry(entries, key + strlen(s3->prefix), g_ascii_strtoll(size, NULL, 10));
}

/* Adds one page's entries, and moves *next to the next page's token, or to NULL. */
static bool list_page(S3Storage *s3, const char *prefix, ListKind kind, char **next, GPtrArray *entries, GError **error)
{
    g_autofree char *token = g_steal_pointer(next);
    g_autoptr(GString) query = g_string_new(NULL);
    if (token) {
        g_string_append(query, "continuation-token=");
        g_string_append_uri_escaped(query, token, NULL, FALSE);
        g_string_append_c(query, '&');
    }
    if (kind == LIST_FOLDERS)
        g_string_append(query, "delimiter=%2F&");
    g_string_append(query, "list-type=2&prefix=");
    g_string_append_uri_escaped(query, prefix, NULL, FALSE);
    g_autoptr(HttpReply) reply = s3_call(s3, &(S3Call){ .method = "GET", .query = query->str }, error);
    g_autoptr(xmlDoc) page = s3_parse_reply(reply, "ListBucketResult", error);
    if (!page)
        return false;
    xmlNode *root = xmlDocGetRootElement(page);
    for (xmlNode *node = xmlFirstElementChild(root); node; node = xmlNextElementSibling(node))
        add_listed(s3, node, prefix, kind, entries);
    g_autofree char *truncated = aws_xml_text(root, "IsTruncated");
    if (g_strcmp0(truncated, "true") != 0)
        return true;
    *next = aws_xml_text(root, "NextContinuationToken");
    return (*next && g_strcmp0(*next, token) != 0) ||
           fail(error, ERROR_PROTOCOL, "the server cut the listing short and did not say how to go on");
}

static bool list_pages(Storage *storage, const char *folder, ListKind kind, GPtrArray *entries, GError **error)
{
    S3Storage *s3 = (S3Storage *)storage;
    g_autofree char *prefix = g_strconcat(s3->prefix, folder, *folder ? "/" : "", NULL);
    g_autofree char *next = NULL;
    do {
        if (!interrupt_check(error) || !list_page(s3, prefix, kind, &next, entries, error))
            return remote_prefix_error(storage, "list", folder, error);
    } while (next);
    return true;
}

/* A page holds a thousand files, so it would cost more to list subfolders one by one than to list them all. */
static bool s3_list(Storage *storage, const char *folder, GHashTable *needed G_GNUC_UNUSED, GPtrArray *entries,
                    GError **error)
{
    return list_pages(storage, folder, LIST_FILES, entries, error);
}

static bool s3_list_folders(Storage *storage, GPtrArray *names, GError **error)
{
    g_autoptr(GPtrArray) entries = storage_entries_new();
    if (!list_pages(storage, "", LIST_FOLDERS, entries, error))
        return false;
    FOR_EACH (const StorageEntry, entry, entries) {
        if (g_str_has_suffix(entry->path, "/"))
            g_ptr_array_add(names, g_strndup(entry->path, strlen(entry->path) - 1));
    }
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

/* A folder that holds files needs no marker, so all the markers can go. */
static void s3_remove_empty(Storage *storage, const char *folder)
{
    S3Storage *s3 = (S3Storage *)storage;
    if (!*folder) {
        /* Without a prefix, this path would be the bucket. */
        if (*s3->prefix)
            s3_delete_if_there(s3, "", NULL, NULL);
        return;
    }
    g_autoptr(GPtrArray) markers = storage_entries_new();
    if (!list_pages(storage, folder, LIST_MARKERS, markers, NULL))
        return;
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    FOR_EACH (const StorageEntry, marker, markers) {
        if (marker->size == 0)
            g_ptr_array_add(paths, marker->path);
    }
    if (!storage_remove_all(storage, paths, NULL))
        log_debug("Some markers of folders stay in %s/%s", storage->uri, folder);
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
    .list_folders = s3_list_folders,
    .remove_empty = s3_remove_empty,
};
