#include "hive/url/keys.h"
#include "odbc/client/client.h"
#include "tests/unit/unit.h"

static void any_value_comes_back_whole(void **state G_GNUC_UNUSED)
{
    static const char alphabet[] = "{};= \t\na'&";
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 5000; round++) {
        char value[8] = "";
        for (int i = g_rand_int_range(random, 0, sizeof value) - 1; i >= 0; i--)
            value[i] = alphabet[g_rand_int_range(random, 0, sizeof alphabet - 1)];
        g_autoptr(GString) string = g_string_new("DSN=d");
        odbc_append_attribute(string, "PWD", value);
        odbc_append_attribute(string, "UID", "u");
        g_autoptr(GArray) pairs = hive_pairs_new();
        assert_true(odbc_keys_parse(pairs, string->str, NULL));
        assert_string_equal(odbc_keys_get(pairs, "pwd"), value);
        assert_string_equal(odbc_keys_get(pairs, "UID"), "u");
    }
}

static void a_missing_driver_is_a_usage_error(void **state G_GNUC_UNUSED)
{
    g_autoptr(GError) error = NULL;
    assert_null(odbc_connect("Driver=/no/such/driver.so", &error));
    assert_true(error_is(error, ERROR_USAGE));
    assert_contains(error->message, "/no/such/driver.so");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_value_comes_back_whole),
        cmocka_unit_test(a_missing_driver_is_a_usage_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
