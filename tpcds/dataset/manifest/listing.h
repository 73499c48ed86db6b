/* What the folders of some tables hold, set against the manifest. */
#pragma once

#include "tpcds/dataset/manifest/manifest.h"

typedef struct {
    GArray *records;       /* of ManifestRecord: sorted, disjoint, and in place with the recorded size */
    GArray *invalid;       /* of FileRange, sorted: other files with our names; unrecorded, damaged or overlapping */
    GPtrArray *unknown;    /* paths of files that a server would read as data, and that we did not write */
    GPtrArray *unfinished; /* paths of the hidden files that a writer left, or is still writing */
    DatasetTotals ours[TPCDS_TABLE_COUNT]; /* the files and bytes of all files with our names */
} DatasetListing;

/* Without a data set every file is foreign, and without a manifest none has a record. The records borrow from the
 * manifest. A local file that was not synced before it was recorded, or has changed since, is read. */
MUST_CHECK DatasetListing *dataset_listing_read(Storage *storage, const Dataset *dataset, const Manifest *manifest,
                                                TableSet tables, GError **error);

/* The same for the tables of some sorted pieces, but of their partitions it may see only those of the pieces. Here,
 * without a manifest every file is foreign. */
MUST_CHECK DatasetListing *dataset_listing_read_around(Storage *storage, const Dataset *dataset,
                                                       const Manifest *manifest, const GArray *ranges, GError **error);

void dataset_listing_free(DatasetListing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DatasetListing, dataset_listing_free)

/* The parts of the sorted pieces that no record covers, as FileRange. */
GArray *dataset_listing_find_gaps(const DatasetListing *listing, const GArray *ranges);

/* Fails, and says what to do, unless the tables have all their rows and nothing else. */
MUST_CHECK bool dataset_listing_check_complete(const DatasetListing *listing, const Dataset *dataset,
                                               const Manifest *manifest, TableSet tables, GError **error);

/* Such as "a, b, c and 7 more". Free it with g_free. */
char *dataset_listing_join_names(const GPtrArray *names);
