/* The files that an engine, such as Hive, Spark or Trino, has written into an Iceberg or ACID table of ours. Once it
 * has changed the rows or the columns, the table is the user's. */
#pragma once

#include "tpcds/dataset/manifest/listing.h"

/* For the listing. `paths` borrows the table's files that are not ours. Takes those of an engine out of them and adds
 * them to the listing, and finds out whether the table has changed. The table's own metadata must have been listed. */
MUST_CHECK bool engine_files_find(Storage *storage, const Dataset *dataset, const TpcdsTable *table, GPtrArray *paths,
                                  DatasetListing *listing, GError **error);

/* The paths of the engine's files in these tables, which the array borrows. */
GPtrArray *engine_files_of(const DatasetListing *listing, TableSet tables);

/* Such as "the table item has changed since it was loaded". Free it with g_free. */
char *engine_files_describe_changes(TableSet changed);

/* Fails with ERROR_USAGE, and names the engine's files, if any table has changed. */
MUST_CHECK bool engine_files_refuse_changes(Storage *storage, const DatasetListing *listing, GError **error);
