/* Writing one shard of a data set: finding what is missing, refusing what is in the way, and writing the rest. It
 * involves no server. tpcds/dataset/build.h shows where this stands in the life of a generation. */
#pragma once

#include "tpcds/dataset/manifest/listing.h"
#include "tpcds/dataset/removal.h"

typedef struct {
    DatasetShard shard;
    int threads;
    bool force;                 /* replace another data set of ours, and set aside files that are not ours */
    TableSet replaceable;       /* the tables of that other data set that may go; any further one is an error */
    bool summarize;             /* gather column statistics */
    const DatasetSpec *present; /* what manifest_read_spec has just given; NULL to read it */
} GenerationSettings;

typedef struct Generation Generation;

/* Reads the folder and changes nothing. Another data set, unknown files or a table that an engine has changed are
 * ERROR_USAGE, unless forced. The data set and the storage are borrowed. */
MUST_CHECK Generation *generation_prepare(const Dataset *dataset, Storage *storage, const GenerationSettings *settings,
                                          GError **error);
void generation_free(Generation *generation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Generation, generation_free)

/* The folders as they were found. */
const DatasetListing *generation_listing(const Generation *generation);

/* Estimates what is left to write. */
void generation_estimate(const Generation *generation, DatasetTotals tables[TPCDS_TABLE_COUNT]);

/* Adds every file that the run will delete, overwrite or move. */
void generation_list_removals(const Generation *generation, GPtrArray *removals);

/* The shard's tables of which the folder holds no file of ours yet. */
TableSet generation_new_tables(const Generation *generation);

/* Whether any file is left to write. */
bool generation_has_work(const Generation *generation);

/* Fails when what is left will not fit on the disk. */
MUST_CHECK bool generation_check_space(const Generation *generation, GError **error);

/* Only clears the way and records the parameters, for shards that will run elsewhere. */
MUST_CHECK bool generation_claim(const Generation *generation, GError **error);

/* Writes what is missing, and counts it by table. Call it once. */
MUST_CHECK bool generation_run(Generation *generation, DatasetTotals written[TPCDS_TABLE_COUNT], GError **error);
