/* A listing of the tables' folders, compared with the manifest. It says which rows are finished, which are missing, and
 * what else lies in the folders. A file is "ours" when it has a name that file_range_path could have given it. */
#pragma once

#include "iceberg/identity.h"
#include "tpcds/dataset/manifest/manifest.h"

/* What an Iceberg or ACID table holds besides our data files. */
typedef struct {
    GPtrArray *metadata;     /* paths of the Iceberg metadata that we wrote, current or not */
    GPtrArray *engine_files; /* paths of the files that an engine wrote (engine_files.h) */
    /* The newest metadata file among those, if the table has not changed; or NULL. And whose metadata it continues. */
    const char *engine_metadata;
    IcebergIdentity engine_identity;
} DatasetListedTable;

typedef struct {
    GArray *records;       /* of ManifestRecord, sorted and disjoint: those whose file is in place */
    GArray *invalid;       /* of FileRange, sorted: our files that are unrecorded, damaged, or overlap one of those */
    GPtrArray *unknown;    /* paths of files that are not ours, and that a server would read as rows */
    GPtrArray *unfinished; /* paths of the hidden files that a writer left, or is still writing */
    DatasetTotals ours[TPCDS_TABLE_COUNT]; /* the number and bytes of all our files, valid or not */
    DatasetTotals all;                     /* the same of every file in the folders, ours or not */
    DatasetListedTable tables[TPCDS_TABLE_COUNT];
    TableSet changed; /* the tables whose rows or columns an engine has changed, and which are now the user's */
} DatasetListing;

/* Without a data set every file is unknown, and without a manifest none has a record. The records borrow from the
 * manifest. A local file is verified if it was not synced before it was recorded, or has changed since. */
MUST_CHECK DatasetListing *dataset_listing_read(Storage *storage, const Dataset *dataset, const Manifest *manifest,
                                                TableSet tables, GError **error);

/* The same, but it trusts every file that has the right size, and so opens none. */
MUST_CHECK DatasetListing *dataset_listing_read_unverified(Storage *storage, const Dataset *dataset,
                                                           const Manifest *manifest, TableSet tables, GError **error);

/* As dataset_listing_read, for one shard's sorted ranges: it lists their tables, but may skip the partitions that hold
 * none of them. Without a manifest every file is unknown. */
MUST_CHECK DatasetListing *dataset_listing_read_ranges(Storage *storage, const Dataset *dataset,
                                                       const Manifest *manifest, const GArray *ranges, GError **error);

void dataset_listing_free(DatasetListing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DatasetListing, dataset_listing_free)

/* Whether the path is one that the data set's own Iceberg metadata can have. */
bool dataset_listing_is_metadata(const Dataset *dataset, const char *path);

/* The parts of the sorted ranges that no record covers, as FileRange. */
GArray *dataset_listing_find_gaps(const DatasetListing *listing, const GArray *ranges);

/* Fails, and says what to do, unless the tables have all their rows and nothing else. */
MUST_CHECK bool dataset_listing_check_complete(const DatasetListing *listing, const Dataset *dataset,
                                               const Manifest *manifest, TableSet tables, GError **error);

/* Such as "a, b, c and 7 more". Free it with g_free. */
char *dataset_listing_join_names(const GPtrArray *names);
