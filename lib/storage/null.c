/* null:// discards what is written, so that generation can be measured alone. */
#include "storage/driver.h"

#define UNUSED G_GNUC_UNUSED

static Storage *null_open(const char *location UNUSED, const StorageSettings *settings UNUSED, GError **error UNUSED)
{
    Storage *storage = g_new0(Storage, 1);
    storage->uri = g_strdup("null://");
    return storage;
}

static StorageSink *null_create(Storage *storage UNUSED, const char *path UNUSED, GError **error UNUSED)
{
    return g_new0(StorageSink, 1);
}

static bool null_write(StorageSink *sink UNUSED, const void *data UNUSED, size_t length UNUSED, GError **error UNUSED)
{
    return true;
}

static bool null_commit(StorageSink *sink UNUSED, GError **error UNUSED)
{
    return true;
}

static void null_release(StorageSink *sink)
{
    g_free(sink);
}

static bool null_list(Storage *storage UNUSED, const char *folder UNUSED, GHashTable *needed UNUSED,
                      GPtrArray *entries UNUSED, GError **error UNUSED)
{
    return true;
}

static bool null_read(Storage *storage UNUSED, const char *path, StorageConsumer consume UNUSED, void *context UNUSED,
                      GError **error)
{
    return fail(error, ERROR_NOT_FOUND, "cannot read %s: null:// keeps nothing", path);
}

static bool null_remove(Storage *storage UNUSED, const char *path UNUSED, GError **error UNUSED)
{
    return true;
}

const StorageDriver storage_null = {
    .schemes = (const char *const[]){ "null", NULL },
    .discards = true,
    .open = null_open,
    .create = null_create,
    .write = null_write,
    .commit = null_commit,
    .release = null_release,
    .list = null_list,
    .read = null_read,
    .remove = null_remove,
};
