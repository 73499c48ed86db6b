/* The flat text from which the server makes rcfile tables. It lies in a hidden folder of their location. */
#pragma once

#include "tpcds/dataset/manifest/manifest.h"

MUST_CHECK Dataset *staging_dataset(const Dataset *target, GError **error);

/* Free it with g_free. */
char *staging_location(const Storage *target);

/* The paths of all files in the folders of these tables, which the server will overwrite. Any is ERROR_USAGE, unless
 * forced. */
MUST_CHECK GPtrArray *staging_find_foreign(Storage *target, TableSet tables, bool force, GError **error);

MUST_CHECK bool staging_remove(Storage *target, GError **error);
