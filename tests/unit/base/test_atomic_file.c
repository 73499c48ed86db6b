#include <errno.h>
#include <unistd.h>

#include "base/atomic_file.h"
#include "base/file.h"
#include "base/folder_lock.h"
#include "tests/unit/unit.h"

static char *folder, *path;

static int make_folder(void **state G_GNUC_UNUSED)
{
    folder = g_dir_make_tmp(NULL, NULL);
    path = g_build_filename(folder, "file", NULL);
    return g_file_set_contents(path, "old", -1, NULL) ? 0 : 1;
}

static int remove_folder(void **state G_GNUC_UNUSED)
{
    bool removed = file_remove_folder(folder, NULL);
    g_free(folder);
    g_free(path);
    return removed ? 0 : 1;
}

static void assert_file_holds(const char *expected)
{
    g_autofree char *text = file_read_text(path, 100, NULL);
    assert_string_equal(text, expected);
}

static AtomicFile *write_new_text(const char *hidden_path)
{
    AtomicFile *file = atomic_file_create(path, hidden_path, 0600, NULL);
    assert_non_null(file);
    assert_true(file_write_all(file->descriptor, "new", 3, path, NULL));
    assert_true(atomic_file_close(file, true, NULL));
    return file;
}

static void a_file_changes_only_when_it_is_committed(void **state G_GNUC_UNUSED)
{
    g_autofree char *hidden_path = atomic_file_hidden_path(path);
    atomic_file_free(write_new_text(hidden_path));
    assert_file_holds("old");
    assert_false(g_file_test(hidden_path, G_FILE_TEST_EXISTS));

    AtomicFile *file = write_new_text(hidden_path);
    assert_file_holds("old");
    assert_true(atomic_file_commit(file, NULL));
    atomic_file_free(file);
    assert_file_holds("new");
}

static void another_writers_hidden_file_is_left_alone(void **state G_GNUC_UNUSED)
{
    g_autofree char *hidden_path = atomic_file_hidden_path(path);
    g_autoptr(AtomicFile) first = write_new_text(hidden_path);
    g_autoptr(GError) error = NULL;
    assert_null(atomic_file_create(path, hidden_path, 0600, &error));
    assert_int_equal(errno, EEXIST);
    assert_true(atomic_file_commit(first, NULL));
}

static void a_vanished_file_is_explained(void **state G_GNUC_UNUSED)
{
    g_autofree char *hidden_path = atomic_file_hidden_path(path);
    g_autoptr(AtomicFile) file = write_new_text(hidden_path);
    unlink(hidden_path);
    g_autoptr(GError) error = NULL;
    assert_false(atomic_file_commit(file, &error));
    assert_contains(error->message, "another copy of this command");
    assert_file_holds("old");
}

static void a_folder_has_one_holder_at_a_time(void **state G_GNUC_UNUSED)
{
    g_autofree char *inner = g_build_filename(folder, "a", "b", NULL);
    g_autoptr(GError) missing = NULL, busy = NULL;
    assert_int_equal(folder_lock(inner, (FolderLockOptions){ .patience = 60 }, &missing), -1);
    assert_true(error_is(missing, ERROR_NOT_FOUND));

    int lock = folder_lock(inner, (FolderLockOptions){ .create_mode = 0700 }, NULL);
    assert_true(lock >= 0);
    assert_int_equal(folder_lock(inner, (FolderLockOptions){ .patience = 0.02, .best_effort = true }, &busy), -1);
    assert_true(error_is(busy, ERROR_TIMEOUT));
    close(lock);

    lock = folder_lock(inner, (FolderLockOptions){ 0 }, NULL);
    assert_true(lock >= 0);
    close(lock);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_file_changes_only_when_it_is_committed, make_folder, remove_folder),
        cmocka_unit_test_setup_teardown(another_writers_hidden_file_is_left_alone, make_folder, remove_folder),
        cmocka_unit_test_setup_teardown(a_vanished_file_is_explained, make_folder, remove_folder),
        cmocka_unit_test_setup_teardown(a_folder_has_one_holder_at_a_time, make_folder, remove_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
