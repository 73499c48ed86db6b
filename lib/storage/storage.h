/* A folder of files, wherever it is kept. Paths are relative to it, with / between names; folders inside it need no
 * making. Any number of threads may share a Storage. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "storage/settings.h"

typedef struct Storage Storage;

/* `location` is a local path or a URI. The folder need not exist, and opening neither creates it nor
 * contacts a server. */
MUST_CHECK Storage *storage_open(const char *location, const StorageSettings *settings, GError **error);

/* Abandons commits that storage_flush has not waited for. */
void storage_free(Storage *storage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Storage, storage_free)

/* The folder as Hadoop's file systems name it, for a table's LOCATION: absolute, unescaped, with no final slash. */
const char *storage_uri(const Storage *storage);

/* The kind and address of the server, for people; NULL when there is none. */
const char *storage_server(const Storage *storage);

/* How many threads it pays to read or remove with, because each call waits for a server; 1 when none does. */
int storage_parallelism(const Storage *storage);

/* True for null://, which keeps nothing. */
bool storage_discards(const Storage *storage);

/* The bytes that may still be written, or -1 when that is unknown. */
int64_t storage_free_space(Storage *storage);

/* ---- Writing. A file appears whole or not at all, and replaces any file of its name. */

/* A file being written, by one thread at a time. */
typedef struct StorageSink StorageSink;

MUST_CHECK StorageSink *storage_create(Storage *storage, const char *path, GError **error);

/* Callers write 64 KB or more at a time where they can. Blocks while too many bytes are in flight. */
MUST_CHECK bool storage_sink_write(StorageSink *sink, const void *data, size_t length, GError **error);

/* Ends the file. A remote back end may return while the upload goes on, so that a thread has many files in flight.
 * If the upload then fails, storage_flush reports that, and any later write may too. */
MUST_CHECK bool storage_sink_commit(StorageSink *sink, GError **error);

/* Discards the file unless it was committed. */
void storage_sink_free(StorageSink *sink);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StorageSink, storage_sink_free)

/* Returns true once every file committed before this call is in place. Other threads may go on writing. */
MUST_CHECK bool storage_flush(Storage *storage, GError **error);

/* Creates, writes and commits a file. */
MUST_CHECK bool storage_commit_whole(Storage *storage, const char *path, const void *data, size_t length,
                                     GError **error);

/* Does storage_commit_after, and then storage_flush. */
MUST_CHECK bool storage_write_whole(Storage *storage, const char *path, const void *data, size_t length,
                                    GError **error);

/* Commits a file that appears only once every file committed before it has, and never if one of those fails. By then
 * those files would survive a power cut. */
MUST_CHECK bool storage_commit_after(Storage *storage, const char *path, const void *data, size_t length,
                                     GError **error);

/* No file that is committed after this call appears until all those committed before it have. Waits for no server. */
void storage_fence(Storage *storage);

/* ---- Reading */

typedef struct {
    char *path; /* relative to the storage, not to the folder listed */
    int64_t size;
    int64_t written, changed; /* a local file's mtime and ctime, in nanoseconds; 0 on a server */
    bool behind_link;         /* one of its folders inside the storage is a symbolic link */
} StorageEntry;

/* Every file at any depth under `folder` ("" for all), as StorageEntry *, sorted by path. A missing folder is empty. */
MUST_CHECK GPtrArray *storage_list(Storage *storage, const char *folder, GError **error);

/* The same, but it may skip any subfolder whose path is not in the set `needed`. */
MUST_CHECK GPtrArray *storage_list_some(Storage *storage, const char *folder, GHashTable *needed, GError **error);

/* The names of the folders directly inside the storage, as char *, in any order. */
MUST_CHECK GPtrArray *storage_list_folders(Storage *storage, GError **error);

/* Is given a file's bytes in order, each once. */
typedef bool (*StorageConsumer)(void *context, const void *data, size_t length, GError **error);

/* A missing file is ERROR_NOT_FOUND. */
MUST_CHECK bool storage_read(Storage *storage, const char *path, StorageConsumer consume, void *context,
                             GError **error);

/* The whole of a file of at most `limit` bytes. */
MUST_CHECK GString *storage_read_whole(Storage *storage, const char *path, size_t limit, GError **error);

/* ---- Removing and moving */

/* Removes a file, and the folders inside the storage that this leaves empty. A missing file is no error. */
MUST_CHECK bool storage_remove(Storage *storage, const char *path, GError **error);

/* The same for an array of char *, in any order. */
MUST_CHECK bool storage_remove_all(Storage *storage, const GPtrArray *paths, GError **error);

/* Removes every file under a folder. */
MUST_CHECK bool storage_remove_folder(Storage *storage, const char *folder, GError **error);

/* Removes the folders at any depth under `folder` that hold no file, and then that one if it is empty. It follows no
 * link, and leaves whatever it cannot remove. */
void storage_remove_empty_folders(Storage *storage, const char *folder);

/* The same for the storage's own folder alone. */
void storage_remove_if_empty(Storage *storage);

/* Gives a file a new path, which must be free. Where folders are real, it keeps its owner and permissions. */
MUST_CHECK bool storage_move(Storage *storage, const char *from, const char *to, GError **error);
