/* What the files of the S3 back end share. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "storage/remote.h"
#include "storage/s3/aws.h"

#define S3_REGION_PATTERN "^[A-Za-z0-9_.-]{1,64}\\z"

typedef struct {
    RemoteStorage remote;
    AwsCredentials *credentials;
    GUri *endpoint; /* NULL for AWS */
    char *bucket;
    char *prefix; /* empty, or ends in a slash */
    bool path_style;
    _Atomic(const char *) region; /* from g_intern_string, so that it can change while threads read it */

    bool checksum_chosen;        /* by the user; otherwise `checksum` follows the server's demands */
    _Atomic S3Checksum checksum; /* S3_CHECKSUM_AUTO while uploads need none */

    pthread_mutex_t lock; /* is held while asking for the bucket's default encryption, and guards the next field */
    bool asked_for_encryption;
    _Atomic(GStrv) encryption; /* the headers of a request that makes an object; NULL for none. It is set only once */
    atomic_bool repeats_encryption; /* the server wants them with each part too */
} S3Storage;

typedef struct {
    const char *method;
    const char *path;   /* of the file; NULL for the bucket */
    const char *query;  /* as AwsRequest has it; NULL for none */
    GPtrArray *headers; /* further ones, as aws_sign takes them; NULL for none */
    const void *body;
    size_t length;
    RemoteDownload *download;
    bool needs_body;      /* an empty reply is a failure: S3 may send status 200 early, and then break off */
    const char **refusal; /* is set to the static code of the last refusal, such as AccessDenied; may be NULL */
} S3Call;

/* ---- request.c */

const char *s3_scheme(const S3Storage *s3);

/* Free it with g_free. */
char *s3_host(const S3Storage *s3, const char *region);

/* Makes one attempt. A refusal is an error. */
MUST_CHECK HttpReply *s3_try_call(S3Storage *s3, const S3Call *call, GError **error);

/* The same with retries. */
MUST_CHECK HttpReply *s3_call(S3Storage *s3, const S3Call *call, GError **error);

bool s3_delete_if_there(S3Storage *s3, const char *path, const char *query, GError **error);

/* Fails unless the reply is XML with this root, as when it is a page from a proxy or from the server's console. `reply`
 * may be the NULL of a call that has already set the error. */
MUST_CHECK xmlDoc *s3_parse_reply(const HttpReply *reply, const char *root_name, GError **error);

/* ---- upload.c */

extern const RemoteUploadSteps s3_upload_steps;

/* The query that names a multipart upload. Free it with g_free. */
char *s3_upload_query(const char *id);
