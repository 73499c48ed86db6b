/* Keeping a run from timing wrong answers, on an engine that returns the rows that Hive deleted from an ACID table.
 *
 * No statement shows such an engine's client what was deleted, so this looks at the table's folder. */
#pragma once

#include "storage/storage.h"

/* `storage` is the data set's location. ERROR_USAGE when rows of the table were deleted or updated, and also when its
 * files cannot be seen from here. */
MUST_CHECK bool tpcds_deleted_rows_check(Storage *storage, const char *table, const char *engine, GError **error);

/* Turns a failure to look at the files into that second refusal. */
void tpcds_deleted_rows_explain(const char *table, const char *engine, GError **error);
