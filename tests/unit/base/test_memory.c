#include "base/file.h"
#include "base/memory.h"
#include "tests/unit/unit.h"

/* `files` are pairs of a path and its text, and end in NULL. */
static int64_t limit_with(const char *const *files)
{
    g_autofree char *root = g_dir_make_tmp("cgroup-XXXXXX", NULL);
    for (; *files; files += 2) {
        g_autofree char *path = g_build_filename(root, files[0], NULL);
        g_autofree char *folder = g_path_get_dirname(path);
        assert_int_equal(g_mkdir_with_parents(folder, 0700), 0);
        assert_true(g_file_set_contents_full(path, files[1], -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    }
    int64_t limit = memory_cgroup_limit(root);
    assert_true(file_remove_folder(root, NULL));
    return limit;
}

#define LIMIT_WITH(...) limit_with((const char *const[]){ __VA_ARGS__, NULL })

static void the_lowest_limit_on_the_way_up_counts(void **state G_GNUC_UNUSED)
{
    /* clang-format off */
    assert_int_equal(LIMIT_WITH("proc/self/cgroup", "0::/user.slice/a:b/job\n",
                                "sys/fs/cgroup/user.slice/memory.max", "3000\n",
                                "sys/fs/cgroup/user.slice/a:b/memory.max", "2000\n",
                                "sys/fs/cgroup/user.slice/a:b/job/memory.max", "max\n"), 2000);
    assert_int_equal(LIMIT_WITH("proc/self/cgroup", "0::/\n", "sys/fs/cgroup/memory.max", "1000\n"), 1000);
    /* clang-format on */
}

static void a_container_of_version_1_sees_its_group_at_the_top(void **state G_GNUC_UNUSED)
{
    /* clang-format off */
    assert_int_equal(LIMIT_WITH("proc/self/cgroup", "5:cpu,cpuacct:/docker/1\n4:memory:/docker/1\n0::/\n",
                                "sys/fs/cgroup/memory/memory.limit_in_bytes", "4096\n"), 4096);
    /* clang-format on */
}

static void no_limit_is_no_limit(void **state G_GNUC_UNUSED)
{
    /* clang-format off */
    assert_int_equal(LIMIT_WITH("proc/self/cgroup", "4:memory:/\nnonsense\n",
                                "sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n"), MEMORY_UNLIMITED);
    assert_int_equal(LIMIT_WITH("proc/other", ""), MEMORY_UNLIMITED);
    /* clang-format on */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_lowest_limit_on_the_way_up_counts),
        cmocka_unit_test(a_container_of_version_1_sees_its_group_at_the_top),
        cmocka_unit_test(no_limit_is_no_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
