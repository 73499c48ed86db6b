/* The settings of S3 and HDFS, for every command that opens a data set's location. */
#pragma once

#include "cmd/cli/command.h"
#include "config/deployment.h"
#include "storage/storage.h"

typedef struct {
    char *s3_endpoint, *s3_region;
    int s3_addressing; /* S3Addressing */
    int s3_provider;   /* S3Provider, or -1 */
    char *sts_endpoint;
    int s3_encryption; /* an index in s3_encryption_names, or -1 */
    char *s3_kms_key, *s3_kms_context;
    int s3_checksum; /* S3Checksum */
    char *hadoop_conf;
    GPtrArray *webhdfs_urls;
    char *ca_file;
    int64_t connections, attempts;
    double timeout;
} StorageOptions;

extern const OptionGroup storage_group;

/* Indexed by S3Addressing and S3Provider; they end in NULL. */
extern const char *const storage_addressing_names[], *const storage_provider_names[];

/* For a command that also lists CONNECTION_GROUPS, which has the rest: config_basics_group and config_login_group. */
#define STORAGE_GROUPS &storage_group, &config_variables_group, &config_overrides_group

/* Combines the flags, the environment and the file into the settings for one location. The result borrows from the
 * options. */
MUST_CHECK bool storage_options_settle(const Options *options, const char *location, StorageSettings *settings,
                                       GError **error);

/* Opens a location with those settings, and says which server, if any, it is on. */
MUST_CHECK Storage *storage_options_open(const CommandInvocation *invocation, const char *location, int threads,
                                         GError **error);
