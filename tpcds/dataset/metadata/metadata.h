/* Giving a data set's tables their Iceberg metadata, once all their files are written.
 *
 * The metadata is made from the manifest alone, and from nothing that differs between runs. So any run that finds the
 * files complete may write it, and two that do so at once write the same bytes. The calls that take DatasetFiles pass
 * over the tables that an engine has changed, and do nothing for a table format without metadata. */
#pragma once

#include "tpcds/dataset/files.h"

/* Writes what is missing, damaged, or was made for other files or another location. Sets files->receipts. */
MUST_CHECK bool dataset_metadata_write(DatasetFiles *files, int threads, GError **error);

/* Changes nothing, and fails if dataset_metadata_write would. */
MUST_CHECK bool dataset_metadata_verify(DatasetFiles *files, GError **error);

/* For a shard that has written all its files. If it is the last of them, it writes the metadata. */
MUST_CHECK bool dataset_metadata_finish_shard(Storage *storage, const DatasetShard *shard, int threads, GError **error);

/* The URI of the metadata file that dataset_metadata_write gives to the table. Free it with g_free. */
char *dataset_metadata_own_location(const DatasetFiles *files, const TpcdsTable *table);

/* The one to register: the same, unless an engine has written a later one. Free it with g_free. */
char *dataset_metadata_latest_location(const DatasetFiles *files, const TpcdsTable *table);
