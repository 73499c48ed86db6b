#include "catalog/folder.h"
#include "tests/unit/unit.h"
#include "tpcds/dataset/threads.h"

static bool overlap(const char *one, const char *other)
{
    g_autofree char *first = catalog_folder_normalize(one), *second = catalog_folder_normalize(other);
    assert_int_equal(catalog_folder_overlaps(first, second), catalog_folder_overlaps(second, first));
    return catalog_folder_overlaps(first, second);
}

static void spellings_of_one_folder_overlap(void **state G_GNUC_UNUSED)
{
    assert_true(overlap("file:/no/such/item", "file:///no//such/item/"));
    assert_true(overlap("s3://bucket/a/item", "S3A://bucket/a/item"));
    assert_true(overlap("hdfs://NameNode:8020/a", "hdfs://namenode/a"));
    assert_true(overlap("abfs://data@account/a", "abfs://data@account/a"));
}

static void a_table_reads_the_visible_folders_below_it(void **state G_GNUC_UNUSED)
{
    assert_true(overlap("s3a://bucket", "s3a://bucket/a/item"));
    assert_true(overlap("file:/no/item", "file:/no/item/day=1"));
    assert_false(overlap("file:/no/item", "file:/no/item/_scratch/item"));
    assert_false(overlap("file:/no/store", "file:/no/store_sales"));
    assert_false(overlap("s3a://one/item", "s3a://other/item"));
    assert_false(overlap("hdfs://namenode:9000/a", "hdfs://namenode:9001/a"));
    assert_false(overlap("hdfs://namenode/a", "file:/a"));
}

static void a_folder_holds_its_hidden_ones_too(void **state G_GNUC_UNUSED)
{
    assert_string_equal(catalog_folder_path_in("s3a://b/item", "s3a://b/item/_mine/x"), "_mine/x");
    assert_string_equal(catalog_folder_path_in("s3a://b/item", "s3a://b/item"), "");
    assert_null(catalog_folder_path_in("s3a://b/store", "s3a://b/store_sales"));
    assert_null(catalog_folder_path_in("s3a://b/item", "s3a://b"));
    assert_true(catalog_folder_is_of_table("file:/no/data/item", "file:///no/data", "item"));
    assert_false(catalog_folder_is_of_table("file:/no/data/item/1", "file:///no/data", "item"));
    assert_false(catalog_folder_is_of_table(NULL, "file:///no/data", "item"));
}

static void threads_fit_the_cores_and_the_memory(void **state G_GNUC_UNUSED)
{
    assert_int_equal(threads_fitting(64, INT64_MAX), 64);
    assert_int_equal(threads_fitting(64, (int64_t)2 << 30), 4);
    assert_int_equal(threads_fitting(64, 0), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spellings_of_one_folder_overlap),
        cmocka_unit_test(a_table_reads_the_visible_folders_below_it),
        cmocka_unit_test(a_folder_holds_its_hidden_ones_too),
        cmocka_unit_test(threads_fit_the_cores_and_the_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
