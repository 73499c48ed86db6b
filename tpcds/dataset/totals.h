/* Counts of files, rows and bytes. An array with one for each table is indexed by tpcds_table_index. */
#pragma once

#include "tpcds/generator/tpcds.h"

typedef struct {
    int64_t files, rows, bytes;
} DatasetTotals;

void dataset_totals_add(DatasetTotals *into, const DatasetTotals *other);
void dataset_totals_subtract(DatasetTotals *from, const DatasetTotals *other);
DatasetTotals dataset_totals_sum(const DatasetTotals tables[TPCDS_TABLE_COUNT]);
