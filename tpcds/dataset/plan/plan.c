#include "tpcds/dataset/plan/plan.h"

#include <math.h>

static void add_partition(const Dataset *dataset, const TpcdsTable *table, int32_t partition, GArray *ranges)
{
    FileRange whole = file_range_of_partition(dataset, table, partition);
    int64_t files = file_range_file_count(dataset, &whole);
    for (int64_t i = 0; i < files; i++) {
        FileRange range = file_range_of_file(&whole, i, files);
        g_array_append_val(ranges, range);
    }
}

static void add_table(const Dataset *dataset, const TpcdsTable *table, GArray *ranges)
{
    if (!dataset_partitions(dataset, table)) {
        add_partition(dataset, table, DATASET_PARTITION_NONE, ranges);
        return;
    }
    add_partition(dataset, table, DATASET_PARTITION_NULL, ranges);
    int32_t first, last;
    tpcds_date_bounds(dataset->tpcds, table, &first, &last);
    for (int32_t date = first; date <= last; date++)
        add_partition(dataset, table, date, ranges);
}

/* Splitting evens out the shards. It is kept to external tables, since the others are defined by their very files,
 * which must then be the same for any number of shards. */
static bool may_split(const Dataset *dataset, const FileRange *range)
{
    return range->partition == DATASET_PARTITION_NONE && dataset->spec.table_format == TABLE_FORMAT_EXTERNAL;
}

/* Think of all ranges laid end to end on a line, each as wide as its cost, on which shard i owns i..i + 1. A file goes
 * to the shard that owns its middle, unless it may be split where shards meet. */
static void assign_shards(const Dataset *dataset, const FileRange *whole, double start, double width, int shards,
                          GArray *assigned)
{
    FileRange range = *whole;
    if (!may_split(dataset, whole)) {
        range.shard = MIN((int)(start + width / 2), shards - 1);
        g_array_append_val(assigned, range);
        return;
    }
    for (range.shard = MIN((int)start, shards - 1); range.first < whole->end; range.shard++) {
        double fraction = range.shard == shards - 1 ? 1 : fmin(1, (range.shard + 1 - start) / width);
        range.end = whole->first + llround(fraction * (double)(whole->end - whole->first));
        if (range.end > range.first)
            g_array_append_val(assigned, range);
        range.first = range.end;
    }
}

GArray *dataset_plan_all(const Dataset *dataset, TableSet tables, int shards)
{
    g_autoptr(GArray) ranges = g_array_new(false, false, sizeof(FileRange));
    TABLE_SET_FOREACH (table, tables)
        add_table(dataset, table, ranges);
    if (shards == 1)
        return g_steal_pointer(&ranges);

    double total = 1, start = 0;
    for (guint i = 0; i < ranges->len; i++)
        total += file_range_cost(dataset, &g_array_index(ranges, FileRange, i));
    GArray *assigned = g_array_new(false, false, sizeof(FileRange));
    for (guint i = 0; i < ranges->len; i++) {
        const FileRange *range = &g_array_index(ranges, FileRange, i);
        double width = file_range_cost(dataset, range) / total * shards;
        assign_shards(dataset, range, start, width, shards, assigned);
        start += width;
    }
    return assigned;
}

GArray *dataset_plan_shard(const Dataset *dataset, const DatasetShard *shard)
{
    GArray *ranges = dataset_plan_all(dataset, shard->tables, shard->count);
    guint kept = 0;
    for (guint i = 0; i < ranges->len; i++) {
        if (g_array_index(ranges, FileRange, i).shard == shard->index)
            g_array_index(ranges, FileRange, kept++) = g_array_index(ranges, FileRange, i);
    }
    return g_array_set_size(ranges, kept);
}

void dataset_plan_estimate(const Dataset *dataset, const GArray *ranges, DatasetTotals tables[TPCDS_TABLE_COUNT])
{
    struct {
        double files, rows, bytes;
    } sums[TPCDS_TABLE_COUNT] = { 0 };
    for (guint i = 0; i < ranges->len; i++) {
        const FileRange *range = &g_array_index(ranges, FileRange, i);
        size_t table = tpcds_table_index(range->table);
        double rows = file_range_expected_rows(dataset, range);
        sums[table].files += fmin(rows, 1); /* a date that expects half a row has a file half the time */
        sums[table].rows += rows;
        sums[table].bytes += file_range_expected_bytes(dataset, range);
    }
    for (size_t i = 0; i < TPCDS_TABLE_COUNT; i++)
        tables[i] = (DatasetTotals){
            .files = llround(ceil(sums[i].files)),
            .rows = llround(sums[i].rows),
            .bytes = llround(sums[i].bytes),
        };
}
