/* Lists of shards: arrays of int, in ascending order. A repeated launch runs only the shards that are unfinished. */
#pragma once

#include "tpcds/dataset/manifest/manifest.h"

GArray *launch_shards_all(int count);

/* Those of `count` shards with files to write or to remove. `present`, unless NULL, gets the totals of the finished
 * files. The storage must hold no other data set. */
MUST_CHECK GArray *launch_shards_unfinished(const Dataset *dataset, Storage *storage, TableSet tables, int count,
                                            DatasetTotals present[TPCDS_TABLE_COUNT], GError **error);

/* Such as "0-3,7", or "none". Free it with g_free. */
char *launch_shards_text(const GArray *shards);

/* The reverse. NULL unless the text is such a list, of shards below `count`. */
GArray *launch_shards_parse(const char *text, int count);

/* Writes that text to a file, which must be missing or empty. This is how the Pod that prepares tells the launching
 * machine which of the `count` shards to run. A list too long for Kubernetes to pass on is replaced by all shards. */
MUST_CHECK bool launch_shards_report(const GArray *shards, int count, const char *path, GError **error);
