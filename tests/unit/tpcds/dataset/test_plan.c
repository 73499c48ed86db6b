#include "tests/unit/unit.h"

#include "tpcds/dataset/census.h"

static Dataset *open_dataset(double scale, DatasetFormat format, bool flat)
{
    Compression compression = format == DATASET_TEXTFILE ? COMPRESSION_NONE : COMPRESSION_ZSTD;
    return dataset_new(&(DatasetSpec){ scale, format, compression, flat }, NULL);
}

/* Returns the number of partitions. */
static int assert_pieces_tile(const GArray *pieces)
{
    int partitions = 0;
    for (guint i = 0; i < pieces->len; i++) {
        const Piece *piece = &g_array_index(pieces, Piece, i);
        const Piece *previous = i ? piece - 1 : NULL;
        assert_true(piece->first < piece->end);
        assert_true(!previous || (piece_precedes(previous, piece) && previous->shard <= piece->shard));
        assert_int_equal(piece->first, previous && previous->end < previous->extent ? previous->end : 0);
        assert_true(i + 1 < pieces->len || piece->end == piece->extent);
        partitions += piece->first == 0;
    }
    return partitions;
}

static void shards_are_disjoint_balanced_and_add_few_files(void **state G_GNUC_UNUSED)
{
    static const double scales[] = { 0.01, 1, 37, 1000, 10000, 100000 };
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (size_t round = 0; round < 4 * G_N_ELEMENTS(scales); round++) {
        g_autoptr(Dataset) dataset =
            open_dataset(scales[round / 4], (DatasetFormat)g_rand_int_range(random, 0, 3), round % 2);
        int shards = g_rand_int_range(random, 1, round % 4 < 2 ? 10 : 5000);
        g_autoptr(GArray) whole = plan_all(dataset, ALL_TABLES, 1);
        g_autoptr(GArray) pieces = plan_all(dataset, ALL_TABLES, shards);
        int partitions = assert_pieces_tile(pieces);
        assert_int_equal(partitions, assert_pieces_tile(whole));

        g_autofree double *costs = g_new0(double, (size_t)shards);
        double total = 0, bytes = 0, grain = 0;
        for (guint i = 0; i < pieces->len; i++) {
            const Piece *piece = &g_array_index(pieces, Piece, i);
            double cost = piece_cost(dataset, piece);
            assert_in_range(piece->shard, 0, shards - 1);
            assert_true(piece_expected_bytes(dataset, piece) < 1.01 * (256 << 20));
            costs[piece->shard] += cost;
            total += cost;
            bytes += piece_expected_bytes(dataset, piece);
            grain = MAX(grain, piece->partition == PARTITION_NONE ? 10000 : cost);
        }
        assert_true(pieces->len <= partitions + shards + bytes / (256 << 20));
        for (int shard = 0; shard < shards; shard++)
            assert_true(ABS(costs[shard] - total / shards) <= grain + 0.02 * total / shards);
    }
}

static void paths_name_their_pieces_and_sort_like_them(void **state G_GNUC_UNUSED)
{
    g_autoptr(Dataset) dataset = open_dataset(3000, DATASET_TEXTFILE, false);
    g_autoptr(GArray) pieces = plan_all(dataset, ALL_TABLES, 7);
    g_autofree char *previous = NULL;
    for (guint i = 0; i < pieces->len; i++) {
        const Piece *piece = &g_array_index(pieces, Piece, i);
        char *path = piece_path(dataset, piece);
        Piece parsed;
        assert_true(piece_parse(dataset, path, &parsed) && piece_compare(piece, &parsed) == 0);
        assert_true(piece->first == 0 || g_strcmp0(previous, path) < 0);
        g_free(previous);
        previous = path;
    }
}

static void other_paths_are_not_ours(void **state G_GNUC_UNUSED)
{
    g_autoptr(Dataset) dataset = open_dataset(1, DATASET_TEXTFILE, false);
    Piece piece;
    assert_true(piece_parse(dataset, "reason/part-00-75-of-75.txt", &piece));
    const char *paths[] = { "reason/part-00-75-of-75.orc",
                            "reason/part-00-76-of-75.txt",
                            "reason/part-0-75-of-75.txt",
                            "reason/part-00-35-of-35.txt",
                            "reason/part-",
                            "reason/copy/part-00-75-of-75.txt",
                            "reason/part--1-75-of-75.txt",
                            "store_sales/part-0-1-of-1.txt",
                            "store_sales/ss_sold_date_sk=7/part-0-1-of-1.txt",
                            "" };
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        assert_false(piece_parse(dataset, paths[i], &piece));
}

enum { POSITIONS = 60 };

/* Random disjoint pieces; `covered` gets a bit for each of their positions. */
static GArray *random_pieces(GRand *random, guint element_size, uint64_t *covered)
{
    GArray *array = g_array_new(false, false, element_size);
    for (int first = 0, end; first < POSITIONS; first = end) {
        end = g_rand_int_range(random, first + 1, MIN(first + 12, POSITIONS) + 1);
        if (g_rand_boolean(random)) {
            g_array_append_vals(array, &(Record){ .piece = { tpcds_tables, PARTITION_NONE, 0, first, end, POSITIONS } },
                                1);
            *covered |= (1ULL << end) - (1ULL << first);
        }
    }
    return array;
}

static void gaps_are_what_is_wanted_and_not_recorded(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (int round = 0; round < 1000; round++) {
        uint64_t wanted = 0, recorded = 0, missing = 0;
        g_autoptr(GArray) pieces = random_pieces(random, sizeof(Piece), &wanted);
        g_autoptr(GArray) records = random_pieces(random, sizeof(Record), &recorded);
        g_autoptr(GArray) gaps = census_gaps(&(Census){ .records = records }, pieces);
        for (guint i = 0; i < gaps->len; i++)
            missing += (1ULL << g_array_index(gaps, Piece, i).end) - (1ULL << g_array_index(gaps, Piece, i).first);
        assert_int_equal(missing, wanted & ~recorded);
    }
}

static void database_names_round_trip(void **state G_GNUC_UNUSED)
{
    g_autofree char *small = dataset_database_name(0.01, DATASET_TEXTFILE, true);
    g_autofree char *large = dataset_database_name(100000, DATASET_ORC, false);
    assert_string_equal(small, "tpcds_flat_textfile_0_01");
    assert_string_equal(large, "tpcds_bin_partitioned_orc_100000");
    DatasetSpec spec;
    assert_true(dataset_database_parse(small, &spec.scale, &spec.format, &spec.flat));
    assert_true(spec.scale == 0.01 && spec.format == DATASET_TEXTFILE && spec.flat);
    assert_false(dataset_database_parse("tpcds_text_10", &spec.scale, &spec.format, &spec.flat));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shards_are_disjoint_balanced_and_add_few_files),
        cmocka_unit_test(paths_name_their_pieces_and_sort_like_them),
        cmocka_unit_test(other_paths_are_not_ours),
        cmocka_unit_test(gaps_are_what_is_wanted_and_not_recorded),
        cmocka_unit_test(database_names_round_trip),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
