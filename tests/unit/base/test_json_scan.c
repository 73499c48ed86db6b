#include "base/json_scan.h"
#include "tests/unit/unit.h"

static void numbers_are_read_as_strtod_reads_them(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 100000; i++) {
        double number = g_rand_double_range(random, -1, 1) * (double)(1LL << g_rand_int_range(random, 0, 62)), value;
        g_autofree char *text = g_strdup_printf(i % 8 ? "%.*f," : "%.*e,", g_rand_int_range(random, 0, 17), number);
        assert_string_equal(json_scan_number(text, &value), ",");
        assert_memory_equal(&value, &(double){ g_ascii_strtod(text, NULL) }, sizeof value);
    }
}

/* The keys of an object with commas between them, or NULL when it is not one. */
static char *list_keys(const char *json)
{
    g_autofree char *text = json_scan_pad(g_strdup(json), strlen(json));
    GString *keys = g_string_new(NULL);
    JsonCursor cursor = { .at = text };
    while (json_cursor_next_member(&cursor)) {
        g_string_append_printf(keys, "%.*s,", (int)cursor.key_length, cursor.key);
        cursor.at = json_scan_value(cursor.at);
    }
    return g_string_free(keys, !cursor.at || *cursor.at);
}

static void a_cursor_visits_the_members_of_an_object_and_nothing_else(void **state G_GNUC_UNUSED)
{
    g_autofree char *keys = list_keys(" { \"a\" : [1, {\"x\": \"}\"}] ,\n\"b\":null}"), *none = list_keys("{ }");
    assert_string_equal(keys, "a,b,");
    assert_string_equal(none, "");
    static const char *const broken[] = { "",      "[]", "{", "{\"a\"}", "{\"a\":}", "{\"a\":1,}", "{\"a\":1 \"b\":2}",
                                          "{a:1}", "}" };
    for (size_t i = 0; i < G_N_ELEMENTS(broken); i++)
        assert_null(list_keys(broken[i]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_read_as_strtod_reads_them),
        cmocka_unit_test(a_cursor_visits_the_members_of_an_object_and_nothing_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
