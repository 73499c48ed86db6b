/* The URIs of remote folders. */
#pragma once

#include "base/error.h"

/* SCHEME://AUTHORITY/PATH as Hadoop reads it: nothing is escaped. */
typedef struct {
    char *scheme;    /* in lower case */
    char *authority; /* may be empty */
    char *path;      /* empty, or a slash before each name */
} Location;

/* `text` must start with a scheme. */
MUST_CHECK bool location_parse(const char *text, Location *location, GError **error);
void location_clear(Location *location);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Location, location_clear)

/* The location in its normal form. Free it with g_free. */
char *location_text(const Location *location);

/* Whether a text, which need not be a URI, has one of the schemes below. */
bool location_on_s3(const char *text);
bool location_on_hdfs(const char *text);

/* Each ends in NULL. */
extern const char *const location_s3_schemes[], *const location_hdfs_schemes[];
