#include "tests/unit/unit.h"

#include <glib/gstdio.h>

#include "tpcds/dataset/load/staging.h"
#include "tpcds/dataset/write/generation.h"
#include "tpcds/dataset/write/unknown_files.h"

static void stage(Storage *target, TableSet tables)
{
    g_autoptr(Dataset) rcfile = dataset_new(&(DatasetSpec){ .scale = 0.01, .format = &format_rcfile }, NULL);
    g_autoptr(Dataset) text = staging_dataset(rcfile, NULL);
    g_autofree char *location = staging_location(target);
    g_autoptr(Storage) storage = storage_open(location, &(StorageSettings){ 0 }, NULL);
    GenerationSettings settings = { .shard = { tables, 0, 1 }, .threads = 1 };
    g_autoptr(Generation) generation = generation_prepare(text, storage, &settings, NULL);
    DatasetTotals written[TPCDS_TABLE_COUNT];
    assert_true(generation_run(generation, written, NULL));
    assert_int_equal(dataset_totals_sum(written).files, 1);
}

static void the_text_goes_and_the_users_file_stays(void **state G_GNUC_UNUSED)
{
    g_autofree char *folder = g_dir_make_tmp("staging-XXXXXX", NULL);
    g_autoptr(Storage) target = storage_open(folder, &(StorageSettings){ 0 }, NULL);
    TableSet tables = table_set_of(tpcds_table_find("reason"));
    assert_true(storage_write_whole(target, "reason/mine", "precious", 8, NULL));
    g_autoptr(GError) error = NULL;
    assert_null(staging_find_foreign(target, tables, false, &error));
    assert_contains(error->message, "reason/mine");
    g_autoptr(GPtrArray) foreign = staging_find_foreign(target, tables, true, NULL);
    assert_true(unknown_files_set_aside(target, foreign, NULL));

    stage(target, tables);
    assert_true(staging_remove(target, NULL));
    g_autoptr(GPtrArray) left = storage_list(target, "", NULL);
    assert_int_equal(left->len, 1);
    assert_true(g_pattern_match_simple("_set_aside/*/reason/mine", ((StorageEntry *)left->pdata[0])->path));
    assert_true(storage_remove_folder(target, "", NULL) && g_rmdir(folder) == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(the_text_goes_and_the_users_file_stays) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
