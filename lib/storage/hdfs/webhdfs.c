/* A folder in HDFS, through WebHDFS. A file is written under a hidden name, a part at a time, and then renamed. */
#include <stdatomic.h>

#include "base/atomic_file.h"
#include "base/pool.h"
#include "storage/hdfs/datanodes.h"

#define WRONG_LENGTH "HDFS holds other bytes than were sent; run the command again"

/* A part is a whole number of stripes under each of HDFS's erasure codes. */
enum { PART_SIZE = 60 << 20, MAX_FOLDER_DEPTH = 100 };

typedef struct {
    RemoteStorage remote;
    HadoopCluster cluster;
    NameNode *namenode;
    char *root;                     /* as StorageLocation has it */
    atomic_bool saw_erasure_coding; /* some file was erasure-coded */
} HdfsStorage;

static char *absolute_path(const HdfsStorage *hdfs, const char *path)
{
    return g_strconcat(hdfs->root, *path ? "/" : "", path, NULL);
}

static json_t *try_call(HdfsStorage *hdfs, const char *method, const char *path, const char *query, GError **error)
{
    g_autofree char *full = absolute_path(hdfs, path);
    return namenode_call(hdfs->namenode, &(NameNodeOperation){ .method = method, .path = full, .query = query }, error);
}

static json_t *call_with_retries(HdfsStorage *hdfs, const char *method, const char *path, const char *query,
                                 GError **error)
{
    HttpRetry retry = { .client = hdfs->remote.http };
    json_t *result;
    while (!(result = try_call(hdfs, method, path, query, &retry.fault)) && http_retry(&retry, error))
        continue;
    return result;
}

/* The DataNode's URL for an operation. */
static char *locate(HdfsStorage *hdfs, DataNodes *datanodes, const char *method, const char *path, const char *query,
                    GError **error)
{
    g_autofree char *full = absolute_path(hdfs, path);
    NameNodeOperation operation = { .method = method, .path = full, .query = query };
    return datanodes_locate(datanodes, hdfs->namenode, &operation, error);
}

static bool send_to_datanode(HdfsStorage *hdfs, DataNodes *datanodes, const HttpRequest *request, GError **error)
{
    bool token_refused;
    bool sent = namenode_transfer(hdfs->namenode, request, &token_refused, error);
    if (!sent && !token_refused)
        datanodes_exclude(datanodes, request->url);
    return sent;
}

static bool transfer(HdfsStorage *hdfs, DataNodes *datanodes, const char *path, const char *query, HttpRequest request,
                     GError **error)
{
    g_autofree char *url = locate(hdfs, datanodes, request.method, path, query, error);
    request.url = url;
    return url && send_to_datanode(hdfs, datanodes, &request, error);
}

typedef struct {
    json_int_t length;
    int striped; /* by an erasure code */
} FileStatus;

static bool get_status(HdfsStorage *hdfs, const char *path, FileStatus *status, GError **error)
{
    *status = (FileStatus){ 0 };
    json_auto_t *result = call_with_retries(hdfs, "GET", path, "op=GETFILESTATUS", error);
    if (!result)
        return false;
    if (json_unpack(result, "{s:{s:I, s?b}}", "FileStatus", "length", &status->length, "ecBit", &status->striped) != 0)
        return fail(error, ERROR_PROTOCOL, "the NameNode gave no length");
    return true;
}

static bool check_length(HdfsStorage *hdfs, const char *path, int64_t expected, GError **error)
{
    FileStatus status;
    if (!get_status(hdfs, path, &status, error))
        return false;
    return status.length == expected || fail(error, ERROR_FAILED, WRONG_LENGTH);
}

/* A folder that is not empty is refused. */
static bool delete_path(HdfsStorage *hdfs, const char *path, GError **error)
{
    json_auto_t *result = call_with_retries(hdfs, "DELETE", path, "op=DELETE&recursive=false", error);
    return result != NULL;
}

/* `query` ends in the name of a parameter, whose value is to be the path `other`. */
static json_t *call_with_path(HdfsStorage *hdfs, const char *method, const char *path, const char *query,
                              const char *other, GError **error)
{
    g_autofree char *full = absolute_path(hdfs, other);
    g_autoptr(GString) whole = g_string_append_uri_escaped(g_string_new(query), full, "/", FALSE);
    return call_with_retries(hdfs, method, path, whole->str, error);
}

static bool rename_file(HdfsStorage *hdfs, const char *from, const char *to, int64_t length, GError **error)
{
    g_autoptr(GError) fault = NULL;
    json_auto_t *result =
        call_with_path(hdfs, "PUT", from, "op=RENAME&renameoptions=OVERWRITE&destination=", to, &fault);
    /* If an attempt worked and its reply was lost, the next finds nothing to rename. */
    if (error_is(fault, ERROR_NOT_FOUND) && check_length(hdfs, to, length, NULL))
        return true;
    if (!result) {
        g_propagate_error(error, g_steal_pointer(&fault));
        return false;
    }
    /* HttpFS ignores the option, and answers false rather than replace a file. */
    return !json_is_false(json_object_get(result, "boolean")) ||
           fail(error, ERROR_FAILED, "the server would not rename over an existing file; use a NameNode's own address");
}

/* ---- Uploads. `id` is the hidden path, and `note` the DataNode's URL for appending to it, while that works. */

/* Writes a part as a hidden file beside `path`, and sets *hidden even on failure.
 *
 * A DataNode may still act on an attempt that we have given up. So each takes a new name, and the old names are
 * removed as late as they can be. */
static bool create_hidden(HdfsStorage *hdfs, const char *path, const RemotePart *part, char **hidden, GError **error)
{
    HttpRequest request = { .method = "PUT", .body = part->data, .length = part->length };
    HttpRetry retry = { .client = hdfs->remote.http };
    g_autoptr(GPtrArray) given_up = g_ptr_array_new_with_free_func(g_free);
    g_auto(DataNodes) datanodes = { 0 };
    bool sent;
    do {
        if (*hidden)
            g_ptr_array_add(given_up, *hidden);
        *hidden = atomic_file_hidden_path(path);
        sent = transfer(hdfs, &datanodes, *hidden, "op=CREATE&overwrite=false", request, &retry.fault);
    } while (!sent && http_retry(&retry, error));
    /* After a failure the server is in no state to be asked, and the next run removes them. */
    for (guint i = 0; sent && i < given_up->len; i++)
        delete_path(hdfs, given_up->pdata[i], NULL);
    return sent;
}

static bool try_append(HdfsStorage *hdfs, DataNodes *datanodes, RemoteUpload *upload, const RemotePart *part,
                       size_t from, size_t to, GError **error)
{
    if (!upload->note && !(upload->note = locate(hdfs, datanodes, "POST", upload->id, "op=APPEND", error)))
        return false;
    HttpRequest request = { .method = "POST", .url = upload->note, .body = part->data + from, .length = to - from };
    bool sent = send_to_datanode(hdfs, datanodes, &request, error);
    if (!sent)
        g_clear_pointer(&upload->note, g_free);
    return sent;
}

/* A broken append may have written any part of its bytes. An empty append comes first, since it succeeds only once the
 * broken one's writer is gone. The file's length is then final, and tells what is left to send. */
static bool try_append_the_rest(HdfsStorage *hdfs, DataNodes *datanodes, RemoteUpload *upload, const RemotePart *part,
                                GError **error)
{
    FileStatus status;
    if (!try_append(hdfs, datanodes, upload, part, 0, 0, error) || !get_status(hdfs, upload->id, &status, error))
        return false;
    if (status.length < part->offset || status.length > part->offset + (int64_t)part->length)
        return fail(error, ERROR_FAILED, WRONG_LENGTH);
    return try_append(hdfs, datanodes, upload, part, (size_t)(status.length - part->offset), part->length, error);
}

static bool concatenate(HdfsStorage *hdfs, const RemoteUpload *upload, const RemotePart *part, GError **error)
{
    if (strchr(upload->id, ',') || strchr(hdfs->root, ','))
        return fail(error, ERROR_USAGE,
                    "WebHDFS cannot join the parts of an erasure-coded file whose path has a "
                    "comma; choose another --location");
    g_autofree char *hidden = NULL;
    g_autoptr(GError) fault = NULL;
    if (create_hidden(hdfs, upload->path, part, &hidden, &fault))
        json_decref(call_with_path(hdfs, "POST", upload->id, "op=CONCAT&sources=", hidden, &fault));
    if (fault)
        delete_path(hdfs, hidden, NULL);
    /* If an attempt worked and its reply was lost, the next finds nothing to add. The length tells, at the end. */
    return remote_allow_missing(fault, error);
}

/* An erasure-coded file takes no appends. Other files are not concatenated, since that leaves short blocks, and an
 * encryption zone forbids it. Asking which kind a file is costs a round trip, so an append is tried first until an
 * erasure-coded file has been seen. */
static bool add_part(HdfsStorage *hdfs, RemoteUpload *upload, const RemotePart *part, GError **error)
{
    HttpRetry retry = { .client = hdfs->remote.http };
    g_auto(DataNodes) datanodes = { 0 };
    if (!hdfs->saw_erasure_coding && try_append(hdfs, &datanodes, upload, part, 0, part->length, &retry.fault))
        return true;
    FileStatus status;
    if (get_status(hdfs, upload->id, &status, NULL) && status.striped) {
        g_clear_error(&retry.fault);
        hdfs->saw_erasure_coding = true;
        return concatenate(hdfs, upload, part, error);
    }
    bool sent = !retry.fault && try_append(hdfs, &datanodes, upload, part, 0, part->length, &retry.fault);
    while (!sent && http_retry(&retry, error))
        sent = try_append_the_rest(hdfs, &datanodes, upload, part, &retry.fault);
    return sent;
}

static bool hdfs_send(RemoteStorage *remote, RemoteUpload *upload, RemotePart *part, GError **error)
{
    if (part->index == 0)
        return create_hidden((HdfsStorage *)remote, upload->path, part, &upload->id, error);
    return add_part((HdfsStorage *)remote, upload, part, error);
}

static bool hdfs_finish(RemoteStorage *remote, RemoteUpload *upload, GError **error)
{
    HdfsStorage *hdfs = (HdfsStorage *)remote;
    /* A DataNode may still have applied an append that we gave up and sent again. That shows in the length. */
    if (upload->receipts->len > 1 && !check_length(hdfs, upload->id, upload->size, error))
        return false;
    return rename_file(hdfs, upload->id, upload->path, upload->size, error);
}

static void hdfs_discard(RemoteStorage *remote, RemoteUpload *upload)
{
    delete_path((HdfsStorage *)remote, upload->id, NULL);
}

static const RemoteUploadSteps steps = {
    .part_size = PART_SIZE,
    .in_order = true,
    .send = hdfs_send,
    .finish = hdfs_finish,
    .discard = hdfs_discard,
};

/* ---- Listing. Each folder takes a request, so those at one depth are listed side by side. */

typedef struct {
    HdfsStorage *hdfs;
    const GPtrArray *folders; /* of char * */
    json_t **listings;        /* by folder; NULL for one that is gone */
} Level;

static bool list_folder(void *context, size_t task, int worker G_GNUC_UNUSED, GError **error)
{
    Level *level = context;
    g_autoptr(GError) fault = NULL;
    json_auto_t *result = call_with_retries(level->hdfs, "GET", level->folders->pdata[task], "op=LISTSTATUS", &fault);
    if (!result)
        return remote_allow_missing(fault, error);
    level->listings[task] = json_incref(json_object_get(json_object_get(result, "FileStatuses"), "FileStatus"));
    return json_is_array(level->listings[task]) || fail(error, ERROR_PROTOCOL, "the reply is not a listing");
}

static bool add_listing(const char *folder, const json_t *listing, GHashTable *needed, GPtrArray *entries,
                        GPtrArray *subfolders, GError **error)
{
    for (size_t i = 0; i < json_array_size(listing); i++) {
        const char *name, *type;
        json_int_t length;
        if (json_unpack(json_array_get(listing, i), "{s:s, s:s, s:I}", "pathSuffix", &name, "type", &type, "length",
                        &length) != 0)
            return fail(error, ERROR_PROTOCOL, "the reply is not a listing");
        if (!*name) /* the listing of a file is the file itself */
            continue;
        g_autofree char *path = g_strconcat(folder, *folder ? "/" : "", name, NULL);
        if (!g_str_equal(type, "DIRECTORY"))
            storage_add_entry(entries, path, length);
        else if (!needed || g_hash_table_contains(needed, path))
            g_ptr_array_add(subfolders, g_steal_pointer(&path));
    }
    return true;
}

/* Returns the next level's folders. */
static GPtrArray *list_level(HdfsStorage *hdfs, const GPtrArray *folders, GHashTable *needed, GPtrArray *entries,
                             GError **error)
{
    g_autofree json_t **listings = g_new0(json_t *, folders->len);
    Level level = { .hdfs = hdfs, .folders = folders, .listings = listings };
    bool listed = pool_run(hdfs->remote.base.connections, folders->len, list_folder, &level, error);
    g_autoptr(GPtrArray) subfolders = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < folders->len; i++) {
        listed = listed && add_listing(folders->pdata[i], listings[i], needed, entries, subfolders, error);
        json_decref(listings[i]);
    }
    return listed ? g_steal_pointer(&subfolders) : NULL;
}

static bool hdfs_list(Storage *storage, const char *folder, GHashTable *needed, GPtrArray *entries, GError **error)
{
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    g_ptr_array_add(folders, (char *)folder);
    for (int depth = 0; folders->len; depth++) {
        if (depth > MAX_FOLDER_DEPTH) {
            error_set(error, ERROR_FAILED, "its folders are over %d deep", MAX_FOLDER_DEPTH);
            return remote_prefix_error(storage, "list", folder, error);
        }
        g_autoptr(GPtrArray) level = folders;
        folders = list_level((HdfsStorage *)storage, level, needed, entries, error);
        if (!folders)
            return remote_prefix_error(storage, "list", folder, error);
    }
    return true;
}

/* The folders directly inside any of these. */
static GPtrArray *list_subfolders(HdfsStorage *hdfs, const GPtrArray *folders, GError **error)
{
    g_autoptr(GPtrArray) files = storage_entries_new();
    return list_level(hdfs, folders, NULL, files, error);
}

static bool hdfs_list_folders(Storage *storage, GPtrArray *names, GError **error)
{
    g_autoptr(GPtrArray) top = g_ptr_array_new();
    g_ptr_array_add(top, (char *)"");
    GPtrArray *folders = list_subfolders((HdfsStorage *)storage, top, error);
    if (!folders)
        return remote_prefix_error(storage, "list", "", error);
    g_ptr_array_extend_and_steal(names, folders);
    return true;
}

/* ---- Reading, removing and moving */

static bool try_read(HdfsStorage *hdfs, DataNodes *datanodes, const char *path, RemoteDownload *download,
                     GError **error)
{
    g_autofree char *query = g_strdup_printf("op=OPEN&offset=%" G_GINT64_FORMAT, download->offset);
    return transfer(hdfs, datanodes, path, query,
                    (HttpRequest){ .method = "GET", .consume = remote_download_consume, .context = download }, error);
}

static bool hdfs_read(Storage *storage, const char *path, StorageConsumer consume, void *context, GError **error)
{
    HdfsStorage *hdfs = (HdfsStorage *)storage;
    RemoteDownload download = { .consume = consume, .context = context };
    HttpRetry retry = { .client = hdfs->remote.http };
    g_auto(DataNodes) datanodes = { 0 };
    while (!try_read(hdfs, &datanodes, path, &download, &retry.fault)) {
        if (!http_retry(&retry, error))
            return remote_prefix_error(storage, "read", path, error);
    }
    return true;
}

static void remove_empty_parents(HdfsStorage *hdfs, const char *path)
{
    g_autofree char *folder = g_strdup(path);
    for (char *slash; (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        if (!delete_path(hdfs, folder, NULL))
            break;
    }
}

static bool hdfs_remove(Storage *storage, const char *path, GError **error)
{
    if (!delete_path((HdfsStorage *)storage, path, error))
        return remote_prefix_error(storage, "remove", path, error);
    remove_empty_parents((HdfsStorage *)storage, path);
    return true;
}

static void remove_empty_levels(HdfsStorage *hdfs, const GPtrArray *folders, int levels_below)
{
    g_autoptr(GPtrArray) inner = levels_below > 0 ? list_subfolders(hdfs, folders, NULL) : NULL;
    if (inner && inner->len)
        remove_empty_levels(hdfs, inner, levels_below - 1);
    for (guint i = 0; i < folders->len; i++)
        delete_path(hdfs, folders->pdata[i], NULL);
}

static void hdfs_remove_empty(Storage *storage, const char *folder)
{
    g_autoptr(GPtrArray) top = g_ptr_array_new();
    g_ptr_array_add(top, (char *)folder);
    remove_empty_levels((HdfsStorage *)storage, top, *folder ? MAX_FOLDER_DEPTH : 0);
}

static bool hdfs_move(Storage *storage, const char *from, const char *to, GError **error)
{
    HdfsStorage *hdfs = (HdfsStorage *)storage;
    g_autofree char *folder = g_path_get_dirname(to);
    json_auto_t *made = call_with_retries(hdfs, "PUT", strchr(to, '/') ? folder : "", "op=MKDIRS", error);
    FileStatus status;
    if (!made || !get_status(hdfs, from, &status, error) || !rename_file(hdfs, from, to, status.length, error))
        return remote_prefix_error(storage, "move", from, error);
    remove_empty_parents(hdfs, from);
    return true;
}

/* ---- Opening */

static void hdfs_close(Storage *storage)
{
    HdfsStorage *hdfs = (HdfsStorage *)storage;
    remote_stop(&hdfs->remote);
    namenode_free(hdfs->namenode);
    http_client_free(hdfs->remote.http);
    hadoop_cluster_clear(&hdfs->cluster);
    g_free(hdfs->root);
}

static char *describe_server(const HadoopCluster *cluster)
{
    GString *text = g_string_new("WebHDFS at ");
    for (guint i = 0; i < cluster->namenodes->len; i++) {
        g_autofree char *url = g_uri_to_string(cluster->namenodes->pdata[i]);
        g_string_append_printf(text, "%s%s", i ? " or " : "", url);
    }
    return g_string_free(text, FALSE);
}

static Storage *hdfs_open(const char *text, const StorageSettings *settings, GError **error)
{
    HdfsStorage *hdfs = g_new0(HdfsStorage, 1);
    g_autoptr(Storage) storage = &hdfs->remote.base;
    storage->driver = &storage_webhdfs; /* so that a failure below closes it */
    g_auto(StorageLocation) location = { 0 };
    if (!storage_location_parse(text, &location, error) ||
        !hadoop_find_cluster(&location, &settings->hdfs, &hdfs->cluster, error))
        return NULL;
    hdfs->root = g_strdup(location.path);
    storage->uri = g_strconcat(location.scheme, "://", hdfs->cluster.authority, location.path, NULL);
    storage->server = describe_server(&hdfs->cluster);

    HttpSettings http = remote_http_settings(settings);
    if (!http.tls.trust_file) {
        http.tls.trust_file = hdfs->cluster.trust_file;
        http.tls.trust_password = hdfs->cluster.trust_password;
    }
    if (!remote_start(&hdfs->remote, settings, &http, &steps, error)) {
        if (!settings->ca_file && http.tls.trust_file)
            g_prefix_error(error,
                           "the trust store in ssl-client.xml, which --storage-ca-file can replace, is of no use: ");
        return NULL;
    }
    hdfs->namenode = namenode_new(&hdfs->cluster, &settings->hdfs, hdfs->remote.http, error);
    return hdfs->namenode ? g_steal_pointer(&storage) : NULL;
}

const StorageDriver storage_webhdfs = {
    .schemes = location_hdfs_schemes,
    .open = hdfs_open,
    .close = hdfs_close,
    .create = remote_create,
    .write = remote_write,
    .commit = remote_commit,
    .release = remote_release,
    .flush = remote_flush,
    .fence = remote_fence,
    .list = hdfs_list,
    .read = hdfs_read,
    .remove = hdfs_remove,
    .move = hdfs_move,
    .list_folders = hdfs_list_folders,
    .remove_empty = hdfs_remove_empty,
};
