/* The URIs of remote folders. */
#pragma once

#include "base/error.h"

/* SCHEME://AUTHORITY/PATH as Hadoop reads it: nothing is escaped. */
typedef struct {
    char *scheme;    /* in lower case */
    char *authority; /* may be empty */
    char *path;      /* empty, or a slash before each name */
} StorageLocation;

/* `text` must start with a scheme. */
MUST_CHECK bool storage_location_parse(const char *text, StorageLocation *location, GError **error);
void storage_location_clear(StorageLocation *location);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StorageLocation, storage_location_clear)

/* The location in its normal form. Free it with g_free. */
char *storage_location_text(const StorageLocation *location);

/* Whether a text, which need not be a URI, has one of the schemes below. */
bool location_on_s3(const char *text);
bool storage_location_on_hdfs(const char *text);

/* Each ends in NULL. */
extern const char *const location_s3_schemes[], *const location_hdfs_schemes[];
