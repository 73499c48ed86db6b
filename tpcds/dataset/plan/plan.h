/* Cutting a data set into files, and dealing them to shards. The result depends on the arguments alone. */
#pragma once

#include "tpcds/dataset/plan/file_range.h"

enum { DATASET_MAX_SHARDS = 1000000 };

/* The part of a data set that one run is to write. */
typedef struct {
    TableSet tables;
    int index, count; /* 0 of 1 for all of those tables */
} DatasetShard;

/* Every piece of the tables, as FileRange, sorted and marked with its shard. Shards are consecutive runs of equal cost,
 * so each has few tables and neighbouring dates. Only a table without partitions is cut where two shards meet. */
GArray *dataset_plan_all(const Dataset *dataset, TableSet tables, int shards);

/* The pieces of one shard. */
GArray *dataset_plan_shard(const Dataset *dataset, const DatasetShard *shard);

typedef struct {
    int64_t files, rows, bytes;
} DatasetTotals;

void dataset_totals_add(DatasetTotals *into, const DatasetTotals *other);

/* Arrays of totals are indexed like tpcds_tables. */
DatasetTotals dataset_totals_sum(const DatasetTotals tables[TPCDS_TABLE_COUNT]);

/* Estimates each table's part of the pieces. */
void dataset_plan_estimate(const Dataset *dataset, const GArray *ranges, DatasetTotals tables[TPCDS_TABLE_COUNT]);
