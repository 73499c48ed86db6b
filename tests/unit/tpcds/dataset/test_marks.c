#include "tests/unit/unit.h"

#include "tpcds/dataset/load/marks.h"

static const DatasetSpec spec = { .scale = 0.01, .format = &format_parquet, .compression = FORMAT_COMPRESSION_NONE };

static void test_the_description_is_not_parsed(void **state G_GNUC_UNUSED)
{
    g_autoptr(GHashTable) properties = catalog_properties_new();
    dataset_marks_write(properties, &spec, "file:///data");
    assert_false(dataset_marks_read(properties).finished);
    dataset_marks_write_finished(properties, table_set_of(tpcds_table_find("item")));
    catalog_properties_set(properties, "mr3ctl.dataset", "scale 5, orc, zstd, flat");
    DatasetMarks marks = dataset_marks_read(properties);
    assert_true(dataset_marks_match(&marks, &spec) && marks.finished);
    assert_true(marks.finished_before == table_set_of(tpcds_table_find("item")));
    assert_string_equal(marks.location, "file:///data");
}

static void test_a_table_of_version_0_1_0(void **state G_GNUC_UNUSED)
{
    g_autoptr(GHashTable) properties = catalog_properties_new();
    catalog_properties_set(properties, "mr3ctl.dataset", "scale 0.01, parquet, uncompressed, partitioned");
    catalog_properties_set(properties, "mr3ctl.finished", "002800");
    DatasetMarks marks = dataset_marks_read(properties);
    assert_true(dataset_marks_match(&marks, &spec) && marks.finished);
    g_autofree char *before = table_set_text(marks.finished_before);
    assert_string_equal(before, "item, reason");
}

static void test_other_tables_match_nothing(void **state G_GNUC_UNUSED)
{
    static const char *const descriptions[] = { "", "scale 0.01, parquet",
                                                "scale 0.01, avro, uncompressed, partitioned",
                                                "scale 0.01, parquet, uncompressed, flat" };
    for (size_t i = 0; i < G_N_ELEMENTS(descriptions); i++) {
        g_autoptr(GHashTable) properties = catalog_properties_new();
        assert_null(dataset_marks_read(properties).description);
        catalog_properties_set(properties, "mr3ctl.dataset", descriptions[i]);
        DatasetMarks marks = dataset_marks_read(properties);
        assert_true(marks.description && !dataset_marks_match(&marks, &spec));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_description_is_not_parsed),
        cmocka_unit_test(test_a_table_of_version_0_1_0),
        cmocka_unit_test(test_other_tables_match_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
