#include "tests/unit/unit.h"

#include "tpcds/dataset/manifest/listing.h"

static Dataset *open_dataset(double scale, const Format *format, bool flat)
{
    FormatCompression compression = format == &format_textfile ? FORMAT_COMPRESSION_NONE : FORMAT_COMPRESSION_ZSTD;
    return dataset_new(&(DatasetSpec){ scale, format, compression, flat }, NULL);
}

/* Returns the number of partitions. */
static int assert_ranges_tile(const GArray *ranges)
{
    int partitions = 0;
    for (guint i = 0; i < ranges->len; i++) {
        const FileRange *range = &g_array_index(ranges, FileRange, i);
        const FileRange *previous = i ? range - 1 : NULL;
        assert_true(range->first < range->end);
        assert_true(!previous || (file_range_precedes(previous, range) && previous->shard <= range->shard));
        assert_int_equal(range->first, previous && previous->end < previous->extent ? previous->end : 0);
        assert_true(i + 1 < ranges->len || range->end == range->extent);
        partitions += range->first == 0;
    }
    return partitions;
}

static void shards_are_disjoint_balanced_and_add_few_files(void **state G_GNUC_UNUSED)
{
    static const double scales[] = { 0.01, 1, 37, 1000, 10000, 100000 };
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (size_t round = 0; round < 4 * G_N_ELEMENTS(scales); round++) {
        g_autoptr(Dataset) dataset =
            open_dataset(scales[round / 4], format_at(g_rand_int_range(random, 0, 3)), round % 2);
        int shards = g_rand_int_range(random, 1, round % 4 < 2 ? 10 : 5000);
        g_autoptr(GArray) whole = dataset_plan_all(dataset, TABLE_SET_ALL, 1);
        g_autoptr(GArray) ranges = dataset_plan_all(dataset, TABLE_SET_ALL, shards);
        int partitions = assert_ranges_tile(ranges);
        assert_int_equal(partitions, assert_ranges_tile(whole));

        g_autofree double *costs = g_new0(double, (size_t)shards);
        double total = 0, bytes = 0, grain = 0;
        for (guint i = 0; i < ranges->len; i++) {
            const FileRange *range = &g_array_index(ranges, FileRange, i);
            double cost = file_range_cost(dataset, range);
            assert_in_range(range->shard, 0, shards - 1);
            assert_true(file_range_expected_bytes(dataset, range) < 1.01 * (256 << 20));
            costs[range->shard] += cost;
            total += cost;
            bytes += file_range_expected_bytes(dataset, range);
            grain = MAX(grain, range->partition == DATASET_PARTITION_NONE ? 10000 : cost);
        }
        assert_true(ranges->len <= partitions + shards + bytes / (256 << 20));
        for (int shard = 0; shard < shards; shard++)
            assert_true(ABS(costs[shard] - total / shards) <= grain + 0.02 * total / shards);
    }
}

static void paths_name_their_ranges_and_sort_like_them(void **state G_GNUC_UNUSED)
{
    g_autoptr(Dataset) dataset = open_dataset(3000, &format_textfile, false);
    g_autoptr(GArray) ranges = dataset_plan_all(dataset, TABLE_SET_ALL, 7);
    g_autofree char *previous = NULL;
    for (guint i = 0; i < ranges->len; i++) {
        const FileRange *range = &g_array_index(ranges, FileRange, i);
        char *path = file_range_path(dataset, range);
        FileRange parsed;
        assert_true(file_range_parse(dataset, path, &parsed) && file_range_compare(range, &parsed) == 0);
        assert_true(range->first == 0 || g_strcmp0(previous, path) < 0);
        g_free(previous);
        previous = path;
    }
}

static void other_paths_are_not_ours(void **state G_GNUC_UNUSED)
{
    g_autoptr(Dataset) dataset = open_dataset(1, &format_textfile, false);
    FileRange range;
    assert_true(file_range_parse(dataset, "reason/part-00-75-of-75.txt", &range));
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
        assert_false(file_range_parse(dataset, paths[i], &range));
}

enum { POSITIONS = 60 };

/* Random disjoint ranges; `covered` gets a bit for each of their positions. */
static GArray *random_ranges(GRand *random, guint element_size, uint64_t *covered)
{
    GArray *array = g_array_new(false, false, element_size);
    for (int first = 0, end; first < POSITIONS; first = end) {
        end = g_rand_int_range(random, first + 1, MIN(first + 12, POSITIONS) + 1);
        if (g_rand_boolean(random)) {
            g_array_append_vals(
                array, &(ManifestRecord){ .range = { tpcds_tables, DATASET_PARTITION_NONE, 0, first, end, POSITIONS } },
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
        g_autoptr(GArray) ranges = random_ranges(random, sizeof(FileRange), &wanted);
        g_autoptr(GArray) records = random_ranges(random, sizeof(ManifestRecord), &recorded);
        g_autoptr(GArray) gaps = dataset_listing_find_gaps(&(DatasetListing){ .records = records }, ranges);
        for (guint i = 0; i < gaps->len; i++)
            missing +=
                (1ULL << g_array_index(gaps, FileRange, i).end) - (1ULL << g_array_index(gaps, FileRange, i).first);
        assert_int_equal(missing, wanted & ~recorded);
    }
}

static void database_names_round_trip(void **state G_GNUC_UNUSED)
{
    g_autofree char *small =
        dataset_spec_database_name(&(DatasetSpec){ .scale = 0.01, .format = &format_textfile, .flat = true });
    g_autofree char *large = dataset_spec_database_name(&(DatasetSpec){ .scale = 100000, .format = &format_orc });
    assert_string_equal(small, "tpcds_flat_textfile_0_01");
    assert_string_equal(large, "tpcds_bin_partitioned_orc_100000");
    DatasetSpec spec;
    assert_true(dataset_spec_parse_database_name(small, &spec, NULL));
    assert_true(spec.scale == 0.01 && spec.format == &format_textfile && spec.flat);

    DatasetSpec iceberg = { .scale = 0.5,
                            .format = &format_parquet,
                            .compression = FORMAT_COMPRESSION_LZ4,
                            .table_format = TABLE_FORMAT_ICEBERG };
    g_autofree char *suffixed = dataset_spec_database_name_with_codec(&iceberg);
    assert_string_equal(suffixed, "tpcds_bin_partitioned_parquet_0_5_iceberg_lz4");
    bool has_codec;
    assert_true(dataset_spec_parse_database_name(suffixed, &spec, &has_codec));
    assert_true(has_codec && dataset_spec_equal(&spec, &iceberg));
    assert_true(dataset_spec_parse_database_name("tpcds_flat_orc_1_acid", &spec, &has_codec));
    assert_true(!has_codec && spec.table_format == TABLE_FORMAT_ACID);

    const char *others[] = { "tpcds_text_10", "tpcds_flat_orc_1_mine", "tpcds_flat_orc_1_zlib_acid",
                             "tpcds_flat_orc_1_zlib_", "" };
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        assert_false(dataset_spec_parse_database_name(others[i], &spec, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shards_are_disjoint_balanced_and_add_few_files),
        cmocka_unit_test(paths_name_their_ranges_and_sort_like_them),
        cmocka_unit_test(other_paths_are_not_ours),
        cmocka_unit_test(gaps_are_what_is_wanted_and_not_recorded),
        cmocka_unit_test(database_names_round_trip),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
