/* What the back ends behind HTTP share. A file is cut into parts in memory, and threads send the parts of many files
 * at once, so that writers never wait for a round trip. */
#pragma once

#include "net/http/http.h"
#include "storage/driver.h"
#include "storage/location.h"

/* A file on its way. The back end's fields are freed with it. */
typedef struct {
    char *path;
    char *id;            /* the back end's: what the server knows the unfinished file by */
    char *note;          /* the back end's */
    int checksum;        /* the back end's: the kind that the server expects with each part */
    GPtrArray *receipts; /* by part, for `finish` */
    int64_t size;        /* for `finish` */
} Upload;

typedef struct {
    guint index;
    bool last;
    int64_t offset;
    char *data;
    size_t length;
    char *receipt; /* `send` may set it */
} Part;

typedef struct Remote Remote;

/* For one upload, `begin` ends before any `send`, and every `send` before `finish`. */
typedef struct {
    size_t part_size;
    bool in_order; /* a file's parts go one after another */
    bool direct;   /* a file of one part appears as it is sent, and not by `finish` */
    bool (*begin)(Remote *remote, Upload *upload, GError **error); /* only for several parts; may be NULL */
    bool (*send)(Remote *remote, Upload *upload, Part *part, GError **error);
    bool (*finish)(Remote *remote, Upload *upload, GError **error); /* only once `id` is set */
    void (*discard)(Remote *remote, Upload *upload);                /* likewise; does what it can */
} UploadSteps;

typedef struct Uploader Uploader;

/* The first member of a back end's own struct. */
struct Remote {
    Storage base;
    HttpClient *http;
    Uploader *uploader;
};

/* The HTTP settings that storage settings stand for, with defaults filled in. */
HttpSettings remote_http_settings(const StorageSettings *settings);

MUST_CHECK bool remote_start(Remote *remote, const StorageSettings *settings, const HttpSettings *http,
                             const UploadSteps *steps, GError **error);

/* Discards what is not yet sent and ends the threads. `http` is left for the back end to free. Safe before a start. */
void remote_stop(Remote *remote);

/* For a StorageDriver. */
Sink *remote_create(Storage *storage, const char *path, GError **error);
bool remote_write(Sink *base, const void *data, size_t length, GError **error);
bool remote_commit(Sink *base, GError **error);
void remote_release(Sink *base);
bool remote_flush(Storage *storage, GError **error);
void remote_fence(Storage *storage);

/* Passes a fault on, unless it is NULL or ERROR_NOT_FOUND. Returns whether it was one of those. */
MUST_CHECK bool remote_allow_missing(const GError *fault, GError **error);

/* Puts "cannot VERB URI: " before the error, and returns false. */
bool remote_blame(const Storage *storage, const char *verb, const char *path, GError **error);

/* A read that can go on where a broken attempt left off. */
typedef struct {
    StorageConsumer consume;
    void *context;
    int64_t offset; /* the bytes passed on so far */
} Download;

/* An HttpConsumer whose context is a Download. */
bool download_consume(void *context, const void *data, size_t length, GError **error);
