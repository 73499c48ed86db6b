/* The contract that every back end keeps. STORAGE_TEST_LOCATION names an empty folder to test instead of a local one;
 * AWS_ENDPOINT_URL or HADOOP_CONF_DIR then says where its server is. */
#include "tests/unit/unit.h"

#include <glib/gstdio.h>

#include "base/atomic_file.h"
#include "storage/storage.h"

static const StorageSettings settings = { .threads = 2 };

typedef struct {
    char *folder;
    Storage *storage;
} Fixture;

static int set_up(void **state)
{
    Fixture *fixture = *state = g_new0(Fixture, 1);
    fixture->folder = g_dir_make_tmp("storage test-XXXXXX", NULL);
    const char *location = g_getenv("STORAGE_TEST_LOCATION");
    StorageSettings remote = { .s3.endpoint = g_getenv("AWS_ENDPOINT_URL"),
                               .hdfs.conf_dir = g_getenv("HADOOP_CONF_DIR") };
    g_autoptr(GError) error = NULL;
    fixture->storage = storage_open(location ? location : fixture->folder, &remote, &error);
    g_autoptr(GPtrArray) entries = fixture->storage ? storage_list(fixture->storage, "", &error) : NULL;
    if (!entries)
        print_error("%s\n", error->message);
    return !entries;
}

static int tear_down(void **state)
{
    Fixture *fixture = *state;
    assert_true(storage_remove_folder(fixture->storage, "", NULL));
    storage_free(fixture->storage);
    assert_int_equal(g_rmdir(fixture->folder), 0);
    g_free(fixture->folder);
    g_free(fixture);
    return 0;
}

static void assert_listing(Storage *storage, const char *folder, const char *expected)
{
    g_autoptr(GPtrArray) entries = storage_list(storage, folder, NULL);
    assert_non_null(entries);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < entries->len; i++) {
        const StorageEntry *entry = entries->pdata[i];
        g_string_append_printf(text, "%s:%d ", entry->path, (int)entry->size);
    }
    assert_string_equal(text->str, expected);
}

static void a_file_appears_only_when_committed(void **state)
{
    Storage *storage = ((Fixture *)*state)->storage;
    g_autoptr(StorageSink) sink = storage_create(storage, "t/d=1/a", NULL);
    assert_true(storage_sink_write(sink, "abc", 3, NULL));
    g_autoptr(GError) error = NULL;
    assert_null(storage_read_whole(storage, "t/d=1/a", 10, &error));
    assert_true(error_is(error, ERROR_NOT_FOUND));
    assert_true(storage_sink_commit(sink, NULL) && storage_flush(storage, NULL));
    assert_listing(storage, "", "t/d=1/a:3 ");
}

static void an_abandoned_file_leaves_the_old_one(void **state)
{
    Storage *storage = ((Fixture *)*state)->storage;
    assert_true(storage_write_whole(storage, "a", "first", 5, NULL) &&
                storage_write_whole(storage, "a", "old", 3, NULL));
    StorageSink *sink = storage_create(storage, "a", NULL);
    assert_true(storage_sink_write(sink, "newer", 5, NULL));
    storage_sink_free(sink);
    assert_true(storage_flush(storage, NULL));
    assert_listing(storage, "", "a:3 ");
}

static void listings_are_sorted_and_keep_to_their_folder(void **state)
{
    Storage *storage = ((Fixture *)*state)->storage;
    assert_listing(storage, "missing", "");
    const char *paths[] = { "store_sales/d=2/x", "store/b +%&é", "store/_a", "store_sales/d=1/x" };
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        assert_true(storage_write_whole(storage, paths[i], "123", i, NULL));
    assert_listing(storage, "store", "store/_a:2 store/b +%&é:1 ");
    assert_true(storage_remove(storage, "store/_a", NULL) && storage_remove(storage, "store/never", NULL));
    assert_listing(storage, "", "store/b +%&é:1 store_sales/d=1/x:3 store_sales/d=2/x:0 ");
}

static void folders_are_listed_and_only_empty_ones_removed(void **state)
{
    Storage *storage = ((Fixture *)*state)->storage;
    const char *paths[] = { "a +%&é.db/t/x", "a +%&é.db/t/y", "b/x", "file" };
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        assert_true(storage_write_whole(storage, paths[i], "1", 1, NULL));
    storage_remove_empty_folders(storage, "a +%&é.db");
    storage_remove_empty_folders(storage, "missing");
    storage_remove_if_empty(storage);
    assert_listing(storage, "", "a +%&é.db/t/x:1 a +%&é.db/t/y:1 b/x:1 file:1 ");

    g_autoptr(GPtrArray) names = storage_list_folders(storage, NULL);
    assert_true(g_ptr_array_find_with_equal_func(names, "a +%&é.db", g_str_equal, NULL));
    assert_true(g_ptr_array_find_with_equal_func(names, "b", g_str_equal, NULL));
    assert_false(g_ptr_array_find_with_equal_func(names, "file", g_str_equal, NULL));
}

static void a_moved_file_is_only_at_its_new_path(void **state)
{
    Storage *storage = ((Fixture *)*state)->storage;
    assert_true(storage_write_whole(storage, "t/a b", "abc", 3, NULL) &&
                storage_move(storage, "t/a b", "new/t/a+b", NULL));
    assert_listing(storage, "", "new/t/a+b:3 ");
    assert_false(storage_move(storage, "t/a b", "other", NULL));
}

static void bytes_come_back_however_they_were_cut(void **state)
{
    Storage *storage = ((Fixture *)*state)->storage;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    size_t size = 70 << 20; /* two parts on HDFS */
    g_autofree guint32 *words = g_malloc(size);
    for (size_t i = 0; i < size / sizeof *words; i++)
        words[i] = (guint32)i * 2654435761U;
    g_autoptr(StorageSink) sink = storage_create(storage, "big", NULL);
    for (size_t done = 0, piece; done < size; done += piece) {
        piece = (size_t)g_rand_int_range(random, 0, 3 << 20);
        piece = MIN(piece, size - done);
        assert_true(storage_sink_write(sink, (char *)words + done, piece, NULL));
    }
    assert_true(storage_sink_commit(sink, NULL) && storage_flush(storage, NULL));
    g_autoptr(GString) back = storage_read_whole(storage, "big", size, NULL);
    assert_true(back && back->len == size && memcmp(back->str, words, size) == 0);
    assert_null(storage_read_whole(storage, "big", size - 1, NULL));
}

static void unfinished_files_name_their_target(void **state G_GNUC_UNUSED)
{
    g_autofree char *unfinished = atomic_file_hidden_path("t/d=1/a.orc");
    g_autofree char *target = atomic_file_final_path(unfinished);
    assert_true(g_str_has_prefix(unfinished, "t/d=1/."));
    assert_string_equal(target, "t/d=1/a.orc");
    assert_null(atomic_file_final_path("t/.a.orc.crc"));
}

static void locations_are_spelt_as_hadoop_does(void **state G_GNUC_UNUSED)
{
    const char *same[] = { "/no/such folder/", "file:/no/such folder", "FILE:///no/./such folder" };
    for (size_t i = 0; i < G_N_ELEMENTS(same); i++) {
        g_autoptr(Storage) storage = storage_open(same[i], &settings, NULL);
        assert_string_equal(storage_uri(storage), "file:///no/such folder");
    }
    const char *refused[] = { "", "file://host/folder", "gopher://host/folder", "/dev/null" };
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(storage_open(refused[i], &settings, &error));
        assert_true(error_is(error, ERROR_USAGE));
    }
}

static void null_keeps_nothing(void **state G_GNUC_UNUSED)
{
    g_autoptr(Storage) storage = storage_open("null://", &settings, NULL);
    assert_true(storage_discards(storage) && storage_write_whole(storage, "a", "abc", 3, NULL));
    assert_listing(storage, "", "");
    assert_null(storage_read_whole(storage, "a", 10, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_file_appears_only_when_committed, set_up, tear_down),
        cmocka_unit_test_setup_teardown(an_abandoned_file_leaves_the_old_one, set_up, tear_down),
        cmocka_unit_test_setup_teardown(listings_are_sorted_and_keep_to_their_folder, set_up, tear_down),
        cmocka_unit_test_setup_teardown(folders_are_listed_and_only_empty_ones_removed, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_moved_file_is_only_at_its_new_path, set_up, tear_down),
        cmocka_unit_test_setup_teardown(bytes_come_back_however_they_were_cut, set_up, tear_down),
        cmocka_unit_test(unfinished_files_name_their_target),
        cmocka_unit_test(locations_are_spelt_as_hadoop_does),
        cmocka_unit_test(null_keeps_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
