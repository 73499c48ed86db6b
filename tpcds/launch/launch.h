/* Handing the shards of a data set to an engine that the user already has. Each runs as `mr3ctl tpcds gen --shard`. */
#pragma once

#include "tpcds/dataset/write/generation.h"

enum { LAUNCH_MAX_SHARDS = 10000 };

/* All text is UTF-8, and holds no secret. */
typedef struct {
    const char *location;
    char **flags;        /* name the data set and its storage, for both `tpcds gen` and `tpcds load` */
    char **gen_flags;    /* for `tpcds gen` alone */
    const char *ca_file; /* on this machine, to be taken along; NULL for none */
    int shards;
    int parallelism; /* 0 leaves it to the engine */
    int threads;     /* of each shard */
} Launch;

/* It depends on the scale alone, so that a repeated command cuts the data set in the same way. */
int launch_default_shards(double scale);

/* What to reserve for one shard. */
int launch_memory_mb(const Launch *launch);

/* ---- Lists of shards: arrays of int, in ascending order */

GArray *shards_all(int count);

/* Those with files to write or to remove. `present`, unless NULL, gets the totals of the finished files. The storage
 * must hold no other data set. */
MUST_CHECK GArray *shards_unfinished(const Dataset *dataset, Storage *storage, TableSet tables, int count,
                                     DatasetTotals present[TPCDS_TABLE_COUNT], GError **error);

/* Such as "0-3,7", or "none". Free it with g_free. */
char *shards_text(const GArray *shards);

/* The reverse. NULL unless the text is such a list, of shards below `count`. */
GArray *shards_parse(const char *text, int count);
