#include "tpcds/dataset/plan.h"

#include <math.h>

static void add_partition(const Dataset *dataset, const TpcdsTable *table, int32_t partition, GArray *pieces)
{
    Piece whole = piece_whole(dataset, table, partition);
    int64_t files = MIN(piece_file_count(dataset, &whole), whole.extent);
    for (int64_t i = 0; i < files; i++) {
        Piece piece = whole;
        piece.first = whole.extent * i / files;
        piece.end = whole.extent * (i + 1) / files;
        g_array_append_val(pieces, piece);
    }
}

static void add_table(const Dataset *dataset, const TpcdsTable *table, GArray *pieces)
{
    if (!dataset_partitions(dataset, table)) {
        add_partition(dataset, table, PARTITION_NONE, pieces);
        return;
    }
    add_partition(dataset, table, PARTITION_NULL, pieces);
    int32_t first, last;
    tpcds_date_bounds(dataset->tpcds, table, &first, &last);
    for (int32_t date = first; date <= last; date++)
        add_partition(dataset, table, date, pieces);
}

/* `start` and `width` place the piece on a line on which shard i owns i..i + 1. */
static void deal(const Piece *whole, double start, double width, int shards, GArray *dealt)
{
    Piece piece = *whole;
    if (whole->partition != PARTITION_NONE) {
        piece.shard = MIN((int)(start + width / 2), shards - 1);
        g_array_append_val(dealt, piece);
        return;
    }
    for (piece.shard = MIN((int)start, shards - 1); piece.first < whole->end; piece.shard++) {
        double fraction = piece.shard == shards - 1 ? 1 : fmin(1, (piece.shard + 1 - start) / width);
        piece.end = whole->first + llround(fraction * (double)(whole->end - whole->first));
        if (piece.end > piece.first)
            g_array_append_val(dealt, piece);
        piece.first = piece.end;
    }
}

GArray *plan_all(const Dataset *dataset, TableSet tables, int shards)
{
    g_autoptr(GArray) pieces = g_array_new(false, false, sizeof(Piece));
    FOR_EACH_TABLE (table, tables)
        add_table(dataset, table, pieces);
    if (shards == 1)
        return g_steal_pointer(&pieces);

    double total = 1, start = 0;
    for (guint i = 0; i < pieces->len; i++)
        total += piece_cost(dataset, &g_array_index(pieces, Piece, i));
    GArray *dealt = g_array_new(false, false, sizeof(Piece));
    for (guint i = 0; i < pieces->len; i++) {
        const Piece *piece = &g_array_index(pieces, Piece, i);
        double width = piece_cost(dataset, piece) / total * shards;
        deal(piece, start, width, shards, dealt);
        start += width;
    }
    return dealt;
}

GArray *plan_share(const Dataset *dataset, const Share *share)
{
    GArray *pieces = plan_all(dataset, share->tables, share->shards);
    guint kept = 0;
    for (guint i = 0; i < pieces->len; i++) {
        if (g_array_index(pieces, Piece, i).shard == share->shard)
            g_array_index(pieces, Piece, kept++) = g_array_index(pieces, Piece, i);
    }
    return g_array_set_size(pieces, kept);
}

void totals_add(Totals *into, const Totals *other)
{
    into->files += other->files;
    into->rows += other->rows;
    into->bytes += other->bytes;
}

Totals totals_sum(const Totals tables[TPCDS_TABLE_COUNT])
{
    Totals total = { 0 };
    for (size_t i = 0; i < TPCDS_TABLE_COUNT; i++)
        totals_add(&total, &tables[i]);
    return total;
}

void plan_estimate(const Dataset *dataset, const GArray *pieces, Totals tables[TPCDS_TABLE_COUNT])
{
    struct {
        double files, rows, bytes;
    } sums[TPCDS_TABLE_COUNT] = { 0 };
    for (guint i = 0; i < pieces->len; i++) {
        const Piece *piece = &g_array_index(pieces, Piece, i);
        size_t table = table_index(piece->table);
        double rows = piece_expected_rows(dataset, piece);
        sums[table].files += fmin(rows, 1);
        sums[table].rows += rows;
        sums[table].bytes += piece_expected_bytes(dataset, piece);
    }
    for (size_t i = 0; i < TPCDS_TABLE_COUNT; i++)
        tables[i] = (Totals){ llround(ceil(sums[i].files)), llround(sums[i].rows), llround(sums[i].bytes) };
}
