/* A folder of files, wherever it is kept. Paths are relative to it, with / between names; folders inside it need no
 * making. Any number of threads may share a Storage. */
#pragma once

#include <stdint.h>

#include "base/error.h"

typedef struct Storage Storage;

typedef enum { S3_ADDRESSING_AUTO, S3_ADDRESSING_PATH, S3_ADDRESSING_VIRTUAL } S3Addressing;
typedef enum { S3_PROVIDER_KEYS, S3_PROVIDER_INSTANCE, S3_PROVIDER_WEB_IDENTITY, S3_PROVIDER_CONTAINER } S3Provider;

typedef enum {
    S3_CHECKSUM_AUTO, /* none, until the server demands one */
    S3_CHECKSUM_CRC32,
    S3_CHECKSUM_CRC32C,
    S3_CHECKSUM_SHA1,
    S3_CHECKSUM_SHA256,
    S3_CHECKSUM_MD5,
} S3Checksum;

typedef struct {
    const char *method;  /* one of s3_encryption_names; NULL for the bucket's default */
    const char *key;     /* a KMS key's id, alias or ARN; NULL lets the server choose */
    const char *context; /* for KMS, as KEY=VALUE,KEY=VALUE; NULL for none */
} S3Encryption;

typedef struct {
    const char *endpoint; /* NULL for AWS */
    const char *region;   /* NULL lets the server say */
    S3Addressing addressing;
    S3Provider provider;
    const char *access_key, *secret_key, *session_token; /* for S3_PROVIDER_KEYS, if the environment has no key */
    const char *sts_endpoint, *metadata_endpoint;        /* NULL for AWS's own */
    S3Encryption encryption;
    S3Checksum checksum;
} S3Settings;

typedef struct {
    const char *conf_dir;           /* holds core-site.xml and hdfs-site.xml */
    const GPtrArray *urls;          /* of char *: the NameNodes' web addresses, instead of those in conf_dir */
    const char *principal, *keytab; /* the client's; NULL uses the ticket cache */
} HdfsSettings;

#define STORAGE_CONNECTIONS 512
#define STORAGE_FEWEST_CONNECTIONS 2 /* a copy reads and writes at once */
#define STORAGE_ATTEMPTS 12
#define STORAGE_TIMEOUT_SECONDS 60

/* What remote back ends need to know. A zero or NULL takes the default. Only read while opening. */
typedef struct {
    int threads;     /* how many will write at once, for sizing buffers */
    int connections; /* the most requests in flight */
    int attempts;    /* for each request */
    double timeout;  /* seconds of silence after which an attempt fails */
    const char *ca_file;
    S3Settings s3;
    HdfsSettings hdfs;
} StorageSettings;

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
typedef struct Sink Sink;

MUST_CHECK Sink *storage_create(Storage *storage, const char *path, GError **error);

/* Callers write in pieces of 64 KB or more where they can. Blocks while too many bytes are in flight. */
MUST_CHECK bool sink_write(Sink *sink, const void *data, size_t length, GError **error);

/* Ends the file. A remote back end may return while the upload goes on, so that a thread has many files in flight;
 * should it then fail, storage_flush says so, and any other write may. */
MUST_CHECK bool sink_commit(Sink *sink, GError **error);

/* Discards the file unless it was committed. */
void sink_free(Sink *sink);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sink, sink_free)

/* Returns true once every file committed before this call is in place. Other threads may go on writing. */
MUST_CHECK bool storage_flush(Storage *storage, GError **error);

/* Creates, writes, commits and flushes. */
MUST_CHECK bool storage_put(Storage *storage, const char *path, const void *data, size_t length, GError **error);

/* Commits a file that appears only once every file committed before it has, and never if one of those fails. By then
 * those files would survive a power cut. */
MUST_CHECK bool storage_commit_after(Storage *storage, const char *path, const void *data, size_t length,
                                     GError **error);

/* Gives every later commit that same rule, for the files committed so far. Waits for no server. */
void storage_fence(Storage *storage);

/* ---- Reading */

typedef struct {
    char *path; /* relative to the storage, not to the folder listed */
    int64_t size;
    int64_t written, changed; /* a local file's mtime and ctime, in nanoseconds; 0 on a server */
} StorageEntry;

/* Every file at any depth under `folder` ("" for all), as StorageEntry *, sorted by path. A missing folder is empty. */
MUST_CHECK GPtrArray *storage_list(Storage *storage, const char *folder, GError **error);

/* The same, but of the subfolders only those in the set of paths `needed` are sure to be entered. */
MUST_CHECK GPtrArray *storage_list_some(Storage *storage, const char *folder, GHashTable *needed, GError **error);

/* Is given a file's bytes in order, each once. */
typedef bool (*StorageConsumer)(void *context, const void *data, size_t length, GError **error);

/* A missing file is ERROR_NOT_FOUND. */
MUST_CHECK bool storage_read(Storage *storage, const char *path, StorageConsumer consume, void *context,
                             GError **error);

/* The whole of a file of at most `limit` bytes. */
MUST_CHECK GString *storage_get(Storage *storage, const char *path, size_t limit, GError **error);

/* ---- Removing and moving */

/* Removes a file, and the folders inside the storage that this leaves empty. A missing file is no error. */
MUST_CHECK bool storage_remove(Storage *storage, const char *path, GError **error);

/* The same for an array of char *, in any order. */
MUST_CHECK bool storage_remove_all(Storage *storage, const GPtrArray *paths, GError **error);

/* Removes every file under a folder. */
MUST_CHECK bool storage_remove_folder(Storage *storage, const char *folder, GError **error);

/* Gives a file a new path, which must be free. Where folders are real, it keeps its owner and permissions. */
MUST_CHECK bool storage_move(Storage *storage, const char *from, const char *to, GError **error);
