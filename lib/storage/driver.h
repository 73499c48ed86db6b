/* What a back end implements, and the list of them. storage.h has the contract of each call. Only lib/storage includes
 * this file. */
#pragma once

#include "storage/storage.h"

typedef struct {
    const char *const *schemes; /* ends in NULL */
    bool discards;              /* it keeps nothing that is written to it */

    Storage *(*open)(const char *location, const StorageSettings *settings, GError **error);
    void (*close)(Storage *storage);         /* releases what the back end's own fields hold; may be NULL */
    int64_t (*free_space)(Storage *storage); /* may be NULL */

    StorageSink *(*create)(Storage *storage, const char *path, GError **error);
    bool (*write)(StorageSink *sink, const void *data, size_t length, GError **error);
    bool (*commit)(StorageSink *sink, GError **error);
    void (*release)(StorageSink *sink);              /* frees the sink, or leaves it to an upload in flight */
    bool (*flush)(Storage *storage, GError **error); /* NULL when commits are immediate */
    void (*fence)(Storage *storage);                 /* NULL when commits are immediate */

    bool (*list)(Storage *storage, const char *folder, GHashTable *needed, GPtrArray *entries, GError **error);
    bool (*read)(Storage *storage, const char *path, StorageConsumer consume, void *context, GError **error);
    bool (*remove)(Storage *storage, const char *path, GError **error);
    bool (*move)(Storage *storage, const char *from, const char *to, GError **error); /* NULL to copy and remove */

    /* These are NULL when it has no folders. `remove_empty` takes "" for the storage's own, and then goes no deeper. */
    bool (*list_folders)(Storage *storage, GPtrArray *names, GError **error);
    void (*remove_empty)(Storage *storage, const char *folder);
} StorageDriver;

/* The first field of a back end's own struct, which `open` allocates with g_new0. `open` must set `uri`. */
struct Storage {
    const StorageDriver *driver;
    char *uri;
    char *server;    /* NULL for none */
    int connections; /* 0 without a server */
};

/* The first field of a back end's own sink. storage.c fills it in after `create`. */
struct StorageSink {
    Storage *storage;
    bool follows; /* it must appear only after every file committed before it; see storage_commit_after */
};

/* Every back end. Messages list their schemes in this order. */
#define STORAGE_DRIVERS(X) X(storage_local) X(storage_s3) X(storage_webhdfs) X(storage_null)

#define STORAGE_DRIVER_DECLARE(name) extern const StorageDriver name;
STORAGE_DRIVERS(STORAGE_DRIVER_DECLARE)

/* An empty array of StorageEntry *, which owns them. */
GPtrArray *storage_entries_new(void);

/* For `list`, in any order. Copies the path. */
StorageEntry *storage_add_entry(GPtrArray *entries, const char *path, int64_t size);
