/* Building a data set: writing the files that are missing, and making them tables. This is `tpcds gen`.
 *
 * The life of a generation:
 *
 * 1. Open. The location is opened and the servers are connected to (target.h). The compression is chosen, which
 *    completes the parameters that decide every byte (dataset.h), and with them the name (naming.h).
 * 2. Plan. The tables are split into file ranges, and those are assigned to shards (plan/). This depends on the
 *    parameters alone, so every run and every machine arrives at the same files.
 * 3. Preflight. The manifest is read and compared with a listing of the folders (manifest/), which leaves the ranges
 *    that are missing. The database is inspected too. Whatever must be refused is refused here, before any change, and
 *    a dry run stops here.
 * 4. Clear the way. Tables that are in the way are dropped first, so that none ever shows the new rows. Then unknown
 *    files are moved aside, another data set's files are deleted, and the parameters are saved (write/generation.h).
 * 5. Write. Threads turn the missing ranges into files (write/file_writer.h), here or on a cluster (tpcds/launch). Each
 *    file appears whole or not at all, and its record reaches the manifest only after it. No connection is kept open.
 * 6. Load. The folders are listed again, and must now be complete. Iceberg tables get their metadata (metadata/), even
 *    if they are not to be loaded. The tables are registered with their partitions,
 *    statistics and constraints, and each is marked as finished last (load/).
 *
 * No state passes from one run to the next but the manifest and those marks. So after an interruption at any point,
 * the same build finds in step 3 what is left, and does that.
 *
 * rcfile differs, since only the server can write it. Step 5 writes text to a hidden folder, and in step 6 the server
 * copies the rows from there. */
#pragma once

#include "tpcds/dataset/removal.h"
#include "tpcds/dataset/target.h"
#include "tpcds/dataset/totals.h"

typedef struct {
    int shard_index, shard_count; /* 0 of 1 for the whole data set */
    int compression;              /* a FormatCompression, or DATASET_COMPRESSION_DEFAULT */
    bool load;                    /* make the tables too, unless the storage discards the files */
    bool force;                   /* replace another data set, drop tables in the way, and move unknown files aside */
    bool dry_run;                 /* for dataset_build_preview: go on where no server answers */

    /* Writes the missing files somewhere else than in this process, and counts them. NULL writes them here. */
    bool (*write_elsewhere)(void *context, const Dataset *dataset, DatasetTotals written[TPCDS_TABLE_COUNT],
                            GError **error);
    /* Is called between writing and loading. May be NULL. */
    void (*on_written)(void *context, const char *location, const DatasetTotals *written, double seconds);
    void *context;
} DatasetBuildSettings;

typedef struct DatasetBuild DatasetBuild;

/* Step 1. Sets the compression in target->spec. The target is borrowed. In a dry run, its storage and its loader may
 * both stay NULL. Follow it with one call of dataset_build_run, _preview or _prepare_shards. */
MUST_CHECK DatasetBuild *dataset_build_open(DatasetTarget *target, const DatasetBuildSettings *settings,
                                            GError **error);
void dataset_build_free(DatasetBuild *build);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DatasetBuild, dataset_build_free)

const Dataset *dataset_build_dataset(const DatasetBuild *build);

/* Whether it makes tables. */
bool dataset_build_loads(const DatasetBuild *build);

/* All further steps. Sets `written` to what this run wrote. */
MUST_CHECK bool dataset_build_run(DatasetBuild *build, DatasetTotals written[TPCDS_TABLE_COUNT], GError **error);

/* Steps 2 to 4, which must happen once before shards start elsewhere. Not for rcfile. */
MUST_CHECK bool dataset_build_prepare_shards(DatasetBuild *build, GError **error);

/* Steps 2 and 3, which change nothing. Fails as a real run would, or adds all that it would remove to `removals`. */
MUST_CHECK bool dataset_build_preview(DatasetBuild *build, GPtrArray *removals, GError **error);

/* After dataset_build_preview: estimates what is left to write, and warns if it will not fit on the disk. */
void dataset_build_estimate(const DatasetBuild *build, DatasetTotals tables[TPCDS_TABLE_COUNT]);
