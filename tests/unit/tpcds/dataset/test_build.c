#include "tests/unit/unit.h"

#include "base/file.h"
#include "tpcds/dataset/build.h"

typedef struct {
    char *folder;
    int servers_asked_for;
    int64_t reported_files;
} Fixture;

static int set_up(void **state)
{
    Fixture *fixture = *state = g_new0(Fixture, 1);
    fixture->folder = g_dir_make_tmp("build-XXXXXX", NULL);
    return 0;
}

static int tear_down(void **state)
{
    Fixture *fixture = *state;
    bool removed = file_remove_folder(fixture->folder, NULL);
    g_free(fixture->folder);
    g_free(fixture);
    return !removed;
}

static CatalogServers *choose_no_servers(void *context, bool sql_only G_GNUC_UNUSED, GError **error)
{
    ((Fixture *)context)->servers_asked_for++;
    error_set(error, ERROR_CONNECT, "there is no server");
    return NULL;
}

static Storage *open_storage(void *context G_GNUC_UNUSED, const char *location, int threads, GError **error)
{
    return storage_open(location, &(StorageSettings){ .threads = threads }, error);
}

static DatasetTarget target_in(Fixture *fixture, double scale)
{
    return (DatasetTarget){
        .access = { .choose_servers = choose_no_servers, .open_storage = open_storage, .context = fixture },
        .spec = { .scale = scale, .format = &format_orc },
        .named_tables = table_set_of(tpcds_table_find("reason")) | table_set_of(tpcds_table_find("item")),
        .threads = 1,
        .database = g_strdup("d"),
        .location = fixture->folder,
        .assumed_hive_version = 4,
    };
}

static void note_written(void *context, const char *location G_GNUC_UNUSED, const DatasetTotals *written,
                         double seconds G_GNUC_UNUSED)
{
    ((Fixture *)context)->reported_files = written->files;
}

static DatasetBuildSettings files_only(Fixture *fixture)
{
    return (DatasetBuildSettings){
        .shard_count = 1,
        .compression = DATASET_COMPRESSION_DEFAULT,
        .on_written = note_written,
        .context = fixture,
    };
}

/* Returns the number of files written, or -1. */
static int64_t run(DatasetTarget *target, DatasetBuildSettings settings, GError **error)
{
    g_autoptr(DatasetBuild) build = dataset_build_open(target, &settings, error);
    DatasetTotals written[TPCDS_TABLE_COUNT];
    if (!build || !dataset_build_run(build, written, error))
        return -1;
    return dataset_totals_sum(written).files;
}

static void a_second_build_writes_only_what_is_missing(void **state)
{
    Fixture *fixture = *state;
    g_auto(DatasetTarget) target = target_in(fixture, 0.01);
    assert_int_equal(run(&target, files_only(fixture), NULL), 2);
    assert_int_equal(fixture->reported_files, 2);
    assert_int_equal(run(&target, files_only(fixture), NULL), 0);
    assert_true(storage_remove_folder(target.storage, "reason", NULL));
    assert_int_equal(run(&target, files_only(fixture), NULL), 1);
    assert_int_equal(fixture->servers_asked_for, 0);
}

static void a_data_set_keeps_the_compression_that_it_began_with(void **state)
{
    g_auto(DatasetTarget) for_hive_3 = target_in(*state, 0.01), for_hive_4 = target_in(*state, 0.01);
    for_hive_3.assumed_hive_version = 3;
    assert_int_equal(run(&for_hive_3, files_only(*state), NULL), 2);
    assert_int_equal(run(&for_hive_4, files_only(*state), NULL), 0);
    assert_int_equal(for_hive_4.spec.compression, FORMAT_COMPRESSION_ZLIB);
}

static void another_data_set_is_replaced_only_by_force(void **state)
{
    g_auto(DatasetTarget) first = target_in(*state, 0.01), second = target_in(*state, 0.02);
    assert_int_equal(run(&first, files_only(*state), NULL), 2);
    g_autoptr(GError) error = NULL;
    DatasetBuildSettings settings = files_only(*state);
    assert_int_equal(run(&second, settings, &error), -1);
    assert_true(error_is(error, ERROR_USAGE));
    settings.force = true;
    assert_int_equal(run(&second, settings, NULL), 2);
}

static void nothing_is_written_when_the_tables_cannot_be_loaded(void **state)
{
    g_auto(DatasetTarget) target = target_in(*state, 0.01);
    DatasetBuildSettings settings = files_only(*state);
    settings.load = true;
    g_autoptr(GError) error = NULL;
    assert_int_equal(run(&target, settings, &error), -1);
    assert_true(error_is(error, ERROR_CONNECT));
    g_autoptr(GPtrArray) entries = storage_list(target.storage, "", NULL);
    assert_int_equal(entries->len, 0);
}

static void a_preview_needs_no_server_and_changes_nothing(void **state)
{
    g_auto(DatasetTarget) target = target_in(*state, 0.01);
    assert_true(dataset_target_open_storage(&target, NULL));
    assert_true(storage_write_whole(target.storage, "item/mine", "precious", 8, NULL));
    DatasetBuildSettings settings = files_only(*state);
    settings.load = settings.force = settings.dry_run = true;
    g_autoptr(DatasetBuild) build = dataset_build_open(&target, &settings, NULL);
    g_autoptr(GPtrArray) removals = removals_new();
    assert_true(dataset_build_preview(build, removals, NULL));
    g_autofree char *text = removals_text(removals);
    assert_contains(text, "move aside item/mine");

    DatasetTotals left[TPCDS_TABLE_COUNT];
    dataset_build_estimate(build, left);
    assert_int_equal(dataset_totals_sum(left).files, 2);
    g_autoptr(GPtrArray) entries = storage_list(target.storage, "", NULL);
    assert_int_equal(entries->len, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_second_build_writes_only_what_is_missing, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_data_set_keeps_the_compression_that_it_began_with, set_up, tear_down),
        cmocka_unit_test_setup_teardown(another_data_set_is_replaced_only_by_force, set_up, tear_down),
        cmocka_unit_test_setup_teardown(nothing_is_written_when_the_tables_cannot_be_loaded, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_preview_needs_no_server_and_changes_nothing, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
