#include "tpcds/dataset/totals.h"

void dataset_totals_add(DatasetTotals *into, const DatasetTotals *other)
{
    into->files += other->files;
    into->rows += other->rows;
    into->bytes += other->bytes;
}

void dataset_totals_subtract(DatasetTotals *from, const DatasetTotals *other)
{
    from->files -= other->files;
    from->rows -= other->rows;
    from->bytes -= other->bytes;
}

DatasetTotals dataset_totals_sum(const DatasetTotals tables[TPCDS_TABLE_COUNT])
{
    DatasetTotals total = { 0 };
    for (size_t i = 0; i < TPCDS_TABLE_COUNT; i++)
        dataset_totals_add(&total, &tables[i]);
    return total;
}
