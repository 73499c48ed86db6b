/* What the back ends behind HTTP share. A file is split into parts in memory, and threads send the parts of many files
 * at once, so that writers never wait for a round trip. remote.c describes the order in which files appear. */
#pragma once

#include "net/http/http.h"
#include "storage/driver.h"
#include "storage/location.h"

/* A file on its way. The back end sets `id`, `note` and `checksum`, and their texts are freed with the upload. */
typedef struct {
    char *path;
    char *id;            /* what the server knows the unfinished file by */
    char *note;          /* any other text that the back end needs from one step to the next */
    int checksum;        /* the kind that the server expects with each part */
    GPtrArray *receipts; /* what `send` left in each part, for `finish` */
    int64_t size;        /* of the whole file, for `finish` */
} RemoteUpload;

typedef struct {
    guint index;
    bool last;
    int64_t offset;
    char *data;
    size_t length;
    char *receipt; /* `send` may set it */
} RemotePart;

typedef struct RemoteStorage RemoteStorage;

/* For one upload, `begin` ends before any `send`, and every `send` before `finish`. */
typedef struct {
    size_t part_size;
    bool in_order; /* a file's parts go one after another */
    bool direct;   /* a file of one part appears as it is sent, and not by `finish` */
    bool (*begin)(RemoteStorage *remote, RemoteUpload *upload,
                  GError **error); /* only for several parts; may be NULL */
    bool (*send)(RemoteStorage *remote, RemoteUpload *upload, RemotePart *part, GError **error);
    bool (*finish)(RemoteStorage *remote, RemoteUpload *upload, GError **error); /* only once `id` is set */
    void (*discard)(RemoteStorage *remote, RemoteUpload *upload); /* only once `id` is set; ignores failures */
} RemoteUploadSteps;

typedef struct RemoteUploader RemoteUploader;

/* The first field of a back end's own struct. */
struct RemoteStorage {
    Storage base;
    HttpClient *http;
    RemoteUploader *uploader;
};

/* The HTTP settings that storage settings stand for, with defaults filled in. */
HttpSettings remote_http_settings(const StorageSettings *settings);

/* Makes the HTTP client, and starts the first thread. */
MUST_CHECK bool remote_start(RemoteStorage *remote, const StorageSettings *settings, const HttpSettings *http,
                             const RemoteUploadSteps *steps, GError **error);

/* Discards what is not yet sent and ends the threads. `http` is left for the back end to free. Safe before a start. */
void remote_stop(RemoteStorage *remote);

/* A back end puts these in its StorageDriver. */
StorageSink *remote_create(Storage *storage, const char *path, GError **error);
bool remote_write(StorageSink *base, const void *data, size_t length, GError **error);
bool remote_commit(StorageSink *base, GError **error);
void remote_release(StorageSink *base);
bool remote_flush(Storage *storage, GError **error);
void remote_fence(Storage *storage);

/* True when `fault` is NULL or ERROR_NOT_FOUND. Any other is copied to *error. */
MUST_CHECK bool remote_allow_missing(const GError *fault, GError **error);

/* Puts "cannot VERB URI: " before the error, and returns false. */
bool remote_prefix_error(const Storage *storage, const char *verb, const char *path, GError **error);

/* A read that can go on where a broken attempt left off. */
typedef struct {
    StorageConsumer consume;
    void *context;
    int64_t offset; /* the bytes passed on so far */
} RemoteDownload;

/* An HttpConsumer whose context is a RemoteDownload. */
bool remote_download_consume(void *context, const void *data, size_t length, GError **error);
