/* Handing the shards of a data set to a cluster that the user already has: kubernetes.h and yarn.h. Each shard runs
 * there as `mr3ctl tpcds gen --shard`. This file has what the two share. */
#pragma once

enum { LAUNCH_MAX_SHARDS = 10000 };

/* All text is UTF-8, and holds no secret. */
typedef struct {
    const char *location;
    char **flags;         /* name the data set and its location, for both `tpcds gen` and `tpcds load` */
    char **gen_flags;     /* for `tpcds gen` alone */
    char **storage_flags; /* lead to the location's server */
    const char *ca_file;  /* on this machine, to be taken along; NULL for none */
    int shards;
    int parallelism; /* 0 leaves it to the cluster */
    int threads;     /* of each shard */
} Launch;

/* It depends on the scale alone, so that a repeated command splits the data set in the same way. */
int launch_default_shards(double scale);

/* What to reserve for a process that works on a data set with that many threads. */
int launch_memory_mb(int threads);
