/* Cutting a data set into files, and dealing them to shards. The result depends on the arguments alone. */
#pragma once

#include "tpcds/dataset/piece.h"

enum { PLAN_MAX_SHARDS = 1000000 };

/* The part of a data set that one run is to write. */
typedef struct {
    TableSet tables;
    int shard, shards; /* 0 of 1 for all of those tables */
} Share;

/* Every piece of the tables, as Piece, sorted and marked with its shard. Shards are consecutive runs of equal cost,
 * so each has few tables and neighbouring dates. Only a table without partitions is cut where two shards meet. */
GArray *plan_all(const Dataset *dataset, TableSet tables, int shards);

/* The pieces of one shard. */
GArray *plan_share(const Dataset *dataset, const Share *share);

typedef struct {
    int64_t files, rows, bytes;
} Totals;

void totals_add(Totals *into, const Totals *other);

/* Arrays of totals are indexed like tpcds_tables. */
Totals totals_sum(const Totals tables[TPCDS_TABLE_COUNT]);

/* Estimates each table's part of the pieces. */
void plan_estimate(const Dataset *dataset, const GArray *pieces, Totals tables[TPCDS_TABLE_COUNT]);
