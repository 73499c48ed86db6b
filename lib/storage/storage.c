/* Finds the back end for a location, and builds the rest of storage.h from the few calls that a back end has. */
#include "base/pool.h"
#include "storage/driver.h"

#define ADDRESS_OF(name) &(name),
static const StorageDriver *const drivers[] = { STORAGE_DRIVERS(ADDRESS_OF) };

static const StorageDriver *find_driver(const char *location, GError **error)
{
    const char *scheme = g_uri_peek_scheme(location);
    /* A colon alone makes no URI: "run:1/data" is a folder. */
    if (!scheme || location[strlen(scheme) + 1] != '/')
        return &storage_local;
    g_autoptr(GString) known = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(drivers); i++) {
        if (g_strv_contains(drivers[i]->schemes, scheme))
            return drivers[i];
        for (const char *const *name = drivers[i]->schemes; *name; name++)
            g_string_append_printf(known, ", %s://", *name);
    }
    error_set(error, ERROR_USAGE, "%s:// locations are not supported; use a local folder%s", scheme, known->str);
    return NULL;
}

Storage *storage_open(const char *location, const StorageSettings *settings, GError **error)
{
    const StorageDriver *driver = find_driver(location, error);
    Storage *storage = driver ? driver->open(location, settings, error) : NULL;
    if (storage)
        storage->driver = driver;
    return storage;
}

void storage_free(Storage *storage)
{
    if (!storage)
        return;
    if (storage->driver->close)
        storage->driver->close(storage);
    g_free(storage->server);
    g_free(storage->uri);
    g_free(storage);
}

const char *storage_uri(const Storage *storage)
{
    return storage->uri;
}

const char *storage_server(const Storage *storage)
{
    return storage->server;
}

int storage_parallelism(const Storage *storage)
{
    return MAX(storage->connections, 1);
}

bool storage_discards(const Storage *storage)
{
    return storage->driver->discards;
}

int64_t storage_free_space(Storage *storage)
{
    return storage->driver->free_space ? storage->driver->free_space(storage) : -1;
}

StorageSink *storage_create(Storage *storage, const char *path, GError **error)
{
    StorageSink *sink = storage->driver->create(storage, path, error);
    if (sink)
        sink->storage = storage;
    return sink;
}

bool storage_sink_write(StorageSink *sink, const void *data, size_t length, GError **error)
{
    return sink->storage->driver->write(sink, data, length, error);
}

bool storage_sink_commit(StorageSink *sink, GError **error)
{
    return sink->storage->driver->commit(sink, error);
}

void storage_sink_free(StorageSink *sink)
{
    if (sink)
        sink->storage->driver->release(sink);
}

bool storage_flush(Storage *storage, GError **error)
{
    return !storage->driver->flush || storage->driver->flush(storage, error);
}

bool storage_commit_whole(Storage *storage, const char *path, const void *data, size_t length, GError **error)
{
    g_autoptr(StorageSink) sink = storage_create(storage, path, error);
    return sink && storage_sink_write(sink, data, length, error) && storage_sink_commit(sink, error);
}

bool storage_write_whole(Storage *storage, const char *path, const void *data, size_t length, GError **error)
{
    return storage_commit_after(storage, path, data, length, error) && storage_flush(storage, error);
}

bool storage_commit_after(Storage *storage, const char *path, const void *data, size_t length, GError **error)
{
    g_autoptr(StorageSink) sink = storage_create(storage, path, error);
    if (!sink)
        return false;
    sink->follows = true;
    return storage_sink_write(sink, data, length, error) && storage_sink_commit(sink, error);
}

void storage_fence(Storage *storage)
{
    if (storage->driver->fence)
        storage->driver->fence(storage);
}

static void entry_free(void *entry)
{
    g_free(((StorageEntry *)entry)->path);
    g_free(entry);
}

static int entry_compare(const void *a, const void *b)
{
    return strcmp((*(StorageEntry *const *)a)->path, (*(StorageEntry *const *)b)->path);
}

GPtrArray *storage_entries_new(void)
{
    return g_ptr_array_new_with_free_func(entry_free);
}

StorageEntry *storage_add_entry(GPtrArray *entries, const char *path, int64_t size)
{
    StorageEntry *entry = g_new(StorageEntry, 1);
    *entry = (StorageEntry){ .path = g_strdup(path), .size = size };
    g_ptr_array_add(entries, entry);
    return entry;
}

GPtrArray *storage_list(Storage *storage, const char *folder, GError **error)
{
    return storage_list_some(storage, folder, NULL, error);
}

GPtrArray *storage_list_some(Storage *storage, const char *folder, GHashTable *needed, GError **error)
{
    g_autoptr(GPtrArray) entries = storage_entries_new();
    if (!storage->driver->list(storage, folder, needed, entries, error))
        return NULL;
    g_ptr_array_sort(entries, entry_compare);
    return g_steal_pointer(&entries);
}

GPtrArray *storage_list_folders(Storage *storage, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    if (storage->driver->list_folders && !storage->driver->list_folders(storage, names, error))
        return NULL;
    return g_steal_pointer(&names);
}

bool storage_read(Storage *storage, const char *path, StorageConsumer consume, void *context, GError **error)
{
    return storage->driver->read(storage, path, consume, context, error);
}

typedef struct {
    GString *bytes;
    size_t limit;
    const char *path;
} Collector;

static bool collect(void *context, const void *data, size_t length, GError **error)
{
    Collector *collector = context;
    if (length > collector->limit - collector->bytes->len)
        return fail(error, ERROR_FAILED, "%s is larger than the limit of %zu bytes", collector->path, collector->limit);
    g_string_append_len(collector->bytes, data, (gssize)length);
    return true;
}

GString *storage_read_whole(Storage *storage, const char *path, size_t limit, GError **error)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    Collector collector = { .bytes = bytes, .limit = limit, .path = path };
    return storage_read(storage, path, collect, &collector, error) ? g_steal_pointer(&bytes) : NULL;
}

bool storage_remove(Storage *storage, const char *path, GError **error)
{
    return storage->driver->remove(storage, path, error);
}

typedef struct {
    Storage *storage;
    const GPtrArray *paths;
} Removal;

static bool remove_one(void *context, size_t task, int worker G_GNUC_UNUSED, GError **error)
{
    const Removal *removal = context;
    return storage_remove(removal->storage, removal->paths->pdata[task], error);
}

bool storage_remove_all(Storage *storage, const GPtrArray *paths, GError **error)
{
    Removal removal = { .storage = storage, .paths = paths };
    return pool_run(storage_parallelism(storage), paths->len, remove_one, &removal, error);
}

bool storage_remove_folder(Storage *storage, const char *folder, GError **error)
{
    g_autoptr(GPtrArray) entries = storage_list(storage, folder, error);
    if (!entries)
        return false;
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (guint i = 0; i < entries->len; i++)
        g_ptr_array_add(paths, ((StorageEntry *)entries->pdata[i])->path);
    return storage_remove_all(storage, paths, error);
}

void storage_remove_empty_folders(Storage *storage, const char *folder)
{
    g_assert(*folder);
    if (storage->driver->remove_empty)
        storage->driver->remove_empty(storage, folder);
}

void storage_remove_if_empty(Storage *storage)
{
    if (storage->driver->remove_empty)
        storage->driver->remove_empty(storage, "");
}

static bool copy_to_sink(void *sink, const void *data, size_t length, GError **error)
{
    return storage_sink_write(sink, data, length, error);
}

bool storage_move(Storage *storage, const char *from, const char *to, GError **error)
{
    if (storage->driver->move)
        return storage->driver->move(storage, from, to, error);
    g_autoptr(StorageSink) sink = storage_create(storage, to, error);
    if (!sink || !storage_read(storage, from, copy_to_sink, sink, error))
        return false;
    /* The original goes only once the copy is in place. */
    if (!storage_sink_commit(sink, error) || !storage_flush(storage, error))
        return false;
    return storage_remove(storage, from, error);
}
