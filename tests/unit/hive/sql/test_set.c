#include "hive/sql/reference.h"
#include "hive/sql/set.h"
#include "tests/unit/unit.h"

/* `expected` has KEY=VALUE| for each assignment, with a star for what is NULL. */
static void assert_assigns(bool standard, const char *statement, const char *expected)
{
    SqlSetSyntax syntax = { .standard = standard, .time_zone_key = "zone" };
    g_autoptr(GArray) assignments = sql_assignments_parse(statement, &syntax);
    g_autoptr(GString) actual = g_string_new(NULL);
    for (guint i = 0; i < assignments->len; i++) {
        const SqlAssignment *one = &g_array_index(assignments, SqlAssignment, i);
        g_string_append_printf(actual, "%s=%s|", one->key ? one->key : "*", one->value ? one->value : "*");
    }
    assert_string_equal(actual->str, expected);
}

static void parses_set_and_reset(void **state G_GNUC_UNUSED)
{
    assert_assigns(false, "SET hiveconf:a = b=c ", "a=b=c|");
    assert_assigns(false, "set `a`=1", "a=1|");
    assert_assigns(false, "set time zone 'UTC'", "zone='UTC'|");
    assert_assigns(false, "set a", "");
    assert_assigns(false, "set a to 1", "");
    assert_assigns(true, "set session a to 1", "a=1|");
    assert_assigns(false, "reset -d a b", "a=*|b=*|");
    assert_assigns(false, "reset", "*=*|");
    assert_assigns(true, "reset all", "*=*|");
    assert_assigns(false, "settle a=1", "");
}

static void splits_at_the_first_equals_sign(void **state G_GNUC_UNUSED)
{
    g_autofree char *key = NULL, *value = NULL;
    assert_false(sql_set_split("select a=1", &key, &value));
    assert_false(sql_set_split("set a", &key, &value));
    assert_true(sql_set_split("Set\thivevar:a b = c=d\n", &key, &value));
    assert_string_equal(key, "hivevar:a b");
    assert_string_equal(value, "c=d");
}

static void finds_references(void **state G_GNUC_UNUSED)
{
    const char *const text = "${} ${a b} '${env:C}' ${open";
    const char *end = text + strlen(text), *at = text, *start;
    g_autofree char *name = sql_reference_next(&at, end);
    assert_string_equal(name, "env:C");
    assert_null(sql_reference_next(&at, end));
    assert_string_equal(at, "' ${open");

    at = text + 1;
    g_autofree char *any = sql_reference_next_any(&at, end, &start);
    assert_string_equal(any, "a b");
    assert_ptr_equal(start, text + 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parses_set_and_reset),
        cmocka_unit_test(splits_at_the_first_equals_sign),
        cmocka_unit_test(finds_references),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
