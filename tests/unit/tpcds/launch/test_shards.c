#include "tests/unit/unit.h"
#include "tpcds/launch/shards.h"

static void any_list_survives_its_text(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 500; round++) {
        int count = g_rand_int_range(random, 1, 40);
        double density = g_rand_double(random);
        g_autoptr(GArray) shards = launch_shards_all(0);
        for (int shard = 0; shard < count; shard++) {
            if (g_rand_double(random) < density)
                g_array_append_val(shards, shard);
        }
        g_autofree char *text = launch_shards_text(shards);
        g_autoptr(GArray) parsed = launch_shards_parse(text, count);
        assert_non_null(parsed);
        assert_int_equal(parsed->len, shards->len);
        assert_memory_equal(parsed->data, shards->data, shards->len * sizeof(int));
    }
}

static void runs_are_joined(void **state G_GNUC_UNUSED)
{
    g_autoptr(GArray) shards = launch_shards_parse("0,1,2-3,7,8-8", 9);
    g_autofree char *text = launch_shards_text(shards);
    assert_string_equal(text, "0-3,7-8");
}

static void other_text_is_no_list(void **state G_GNUC_UNUSED)
{
    const char *texts[] = { "", ",", "1,", "-1", "1-", "3-2", "2,1", "1,1", "9", "0-9", "8,8", "1-2-3", "error: 1" };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        assert_null(launch_shards_parse(texts[i], 9));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_list_survives_its_text),
        cmocka_unit_test(runs_are_joined),
        cmocka_unit_test(other_text_is_no_list),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
