/* Splitting a data set into files, and assigning the files to shards. The result depends on the arguments alone, so
 * shards on different machines agree on it without talking to one another. */
#pragma once

#include "tpcds/dataset/plan/file_range.h"
#include "tpcds/dataset/totals.h"

enum { DATASET_MAX_SHARDS = 1000000 };

/* The part of a data set that one run is to write. */
typedef struct {
    TableSet tables;
    int index, count; /* 0 of 1 for the whole of those tables */
} DatasetShard;

/* Every file of the tables, as a sorted array of FileRange, each marked with its shard. The shards are consecutive and
 * of equal cost, so each has few tables and neighbouring dates. Only an external table without partitions gets an extra
 * file where two shards meet. */
GArray *dataset_plan_all(const Dataset *dataset, TableSet tables, int shards);

/* The same for the files of one shard. */
GArray *dataset_plan_shard(const Dataset *dataset, const DatasetShard *shard);

/* Estimates how much an array of FileRange adds to each table. */
void dataset_plan_estimate(const Dataset *dataset, const GArray *ranges, DatasetTotals tables[TPCDS_TABLE_COUNT]);
