/* What the folders of some tables hold, set against the manifest. */
#pragma once

#include "tpcds/dataset/manifest.h"

typedef struct {
    GArray *records;       /* of Record: sorted, disjoint, and in place with the recorded size */
    GArray *strays;        /* of Piece, sorted: other files with our names; unrecorded, damaged or overlapping */
    GPtrArray *foreign;    /* paths of files that a server would read as data, and that we did not write */
    GPtrArray *unfinished; /* paths of the hidden files that a writer left, or is still writing */
    Totals ours[TPCDS_TABLE_COUNT]; /* the files and bytes of all files with our names */
} Census;

/* Without a data set every file is foreign, and without a manifest none has a record. The records borrow from the
 * manifest. A local file that was not synced before it was recorded, or has changed since, is read. */
MUST_CHECK Census *census_take(Storage *storage, const Dataset *dataset, const Manifest *manifest, TableSet tables,
                               GError **error);

/* The same for the tables of some sorted pieces, but of their partitions it may see only those of the pieces. Here,
 * without a manifest every file is foreign. */
MUST_CHECK Census *census_take_around(Storage *storage, const Dataset *dataset, const Manifest *manifest,
                                      const GArray *pieces, GError **error);

void census_free(Census *census);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Census, census_free)

/* The parts of the sorted pieces that no record covers, as Piece. */
GArray *census_gaps(const Census *census, const GArray *pieces);

/* Fails, and says what to do, unless the tables have all their rows and nothing else. */
MUST_CHECK bool census_check_whole(const Census *census, const Dataset *dataset, const Manifest *manifest,
                                   TableSet tables, GError **error);

/* Such as "a, b, c and 7 more". Free it with g_free. */
char *census_list_names(const GPtrArray *names);
