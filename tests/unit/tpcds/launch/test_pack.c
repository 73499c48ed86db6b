#include "tests/unit/unit.h"

#include "tpcds/launch/pack.h"

static LaunchPack *random_pack(GRand *random)
{
    LaunchPack *pack = launch_pack_new();
    for (int files = g_rand_int_range(random, 0, 6); files > 0; files--) {
        g_autofree char *path = g_strdup_printf("folder/\xff %d.sql", g_rand_int_range(random, 0, 1000));
        char bytes[400];
        size_t length = (size_t)g_rand_int_range(random, 0, 2) * (size_t)g_rand_int_range(random, 0, sizeof bytes);
        for (size_t i = 0; i < length; i++)
            bytes[i] = (char)g_rand_int(random);
        assert_true(launch_pack_add(pack, path, bytes, length, NULL));
    }
    return pack;
}

static void any_files_come_back_in_order(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 200; round++) {
        g_autoptr(LaunchPack) pack = random_pack(random);
        g_autoptr(GBytes) bytes = launch_pack_encode(pack);
        g_autoptr(LaunchPack) again = launch_pack_decode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), NULL);
        assert_non_null(again);
        assert_true(g_strv_equal(launch_pack_paths(pack), launch_pack_paths(again)));
        for (const char *const *path = launch_pack_paths(pack); *path; path++)
            assert_true(g_bytes_equal(launch_pack_get(pack, *path), launch_pack_get(again, *path)));
    }
}

static void a_pack_that_is_cut_short_or_changed_is_refused(void **state G_GNUC_UNUSED)
{
    g_autoptr(LaunchPack) pack = launch_pack_new();
    assert_true(launch_pack_add(pack, "a", "select 42", 9, NULL));
    size_t length;
    g_autofree char *bytes = g_bytes_unref_to_data(launch_pack_encode(pack), &length);
    for (size_t cut = 0; cut < length; cut++)
        assert_null(launch_pack_decode(bytes, cut, NULL));
    char *number = memmem(bytes, length, "42", 2);
    assert_non_null(number);
    number[1] = '3';
    assert_null(launch_pack_decode(bytes, length, NULL));
}

static void no_path_leads_out_of_the_folder(void **state G_GNUC_UNUSED)
{
    g_autoptr(LaunchPack) pack = launch_pack_new();
    const char *paths[] = { "", "/a", "..", "../a", "a/../../b", "a/.." };
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        assert_false(launch_pack_add(pack, paths[i], "", 0, NULL));
    assert_true(launch_pack_add(pack, "./a..b/..c", "", 0, NULL));
    assert_false(launch_pack_has_room(pack, "large", LAUNCH_PACK_MAX_BYTES));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_files_come_back_in_order),
        cmocka_unit_test(a_pack_that_is_cut_short_or_changed_is_refused),
        cmocka_unit_test(no_path_leads_out_of_the_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
