/* Gathering S3's settings from the places where users already keep them. From the strongest to the weakest:
 *
 *   1. mr3ctl's own flags
 *   2. AWS's environment variables
 *   3. the configuration file, Hadoop's fs.s3a.* keys in it included
 *   4. Hadoop's core-site.xml
 *   5. the profile in AWS's shared files */
#pragma once

#include "hive/site/site.h"
#include "storage/storage.h"

typedef struct {
    const char *ca_file; /* the configuration file's; NULL for none */
    const Site *site;    /* the configuration file's settings, under Hadoop's names */
} S3Configured;

/* Fills in what `encryption` leaves unset from Hadoop's keys for one bucket. The strings last as long as the process.
 */
MUST_CHECK bool s3_settings_read_encryption(S3Encryption *encryption, const Site *site, const char *bucket,
                                            GError **error);

/* Fills in what `settings` leaves unset for a location on S3, and checks the result. It reads core-site.xml from
 * settings->hdfs.conf_dir, and contacts nothing. The strings that it adds last as long as the process. */
MUST_CHECK bool s3_settings_complete(StorageSettings *settings, const char *location, const S3Configured *configured,
                                     GError **error);
