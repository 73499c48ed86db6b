/* Asking an S3 server to encrypt the objects that it stores. */
#pragma once

#include <libxml/tree.h>

#include "storage/storage.h"

/* Every spelling of a method, as AWS's documents, its API and Hadoop have them. It ends in NULL. */
extern const char *const s3_encryption_names[];

/* Whether the method, which may be NULL or unknown, takes a key in AWS's Key Management Service. */
bool s3_encryption_uses_kms(const char *method);

/* The headers of a request that makes an object, as aws_sign takes them; none for the bucket's default. A method that
 * we lack, or a key or context that does not go with it, is ERROR_USAGE. */
MUST_CHECK GStrv s3_encryption_headers(const S3Encryption *encryption, GError **error);

/* The headers that spell out a bucket's default, from the reply to GetBucketEncryption. NULL when it has none. */
GStrv s3_encryption_default_headers(const xmlNode *configuration);
