/* What the back ends need to know, beyond a location. */
#pragma once

#include <glib.h>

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

/* A zero or NULL takes the default. They are read only while a storage is being opened. */
typedef struct {
    int threads;     /* how many will write at once, for sizing buffers */
    int connections; /* the most requests in flight */
    int attempts;    /* for each request */
    double timeout;  /* seconds of silence after which an attempt fails */
    const char *ca_file;
    S3Settings s3;
    HdfsSettings hdfs;
} StorageSettings;
