#include "results/rows.h"
#include "tests/unit/unit.h"

/* `complaint` is part of the difference, or NULL for none. */
static void check(const char *header, const char *expected, const char *actual, const char *order,
                  const char *complaint)
{
    g_autofree char *wanted = g_strconcat(header, "\n", expected, NULL);
    g_autofree char *got = g_strconcat(header, "\n", actual, NULL);
    g_autofree char *difference = rows_difference(wanted, got, &(RowRules){ .order_by = order, .quotients = "-" });
    if (complaint)
        assert_contains(difference, complaint);
    else if (difference)
        fail_msg("%s", difference);
}

/* Each side is a type, a space and a value. Which side is the reference makes no difference. */
static void check_values(const char *a, const char *b, bool same)
{
    g_autofree char *left = g_strdelimit(g_strconcat("v:", a, "\n", NULL), " ", '\n');
    g_autofree char *right = g_strdelimit(g_strconcat("v:", b, "\n", NULL), " ", '\n');
    RowRules rules = { .order_by = "-", .quotients = "-" };
    g_autofree char *forward = rows_difference(left, right, &rules), *backward = rows_difference(right, left, &rules);
    if (!forward != same || !backward != same)
        fail_msg("%s and %s should %s", a, b, same ? "agree" : "differ");
}

static void integers_and_decimals_of_one_scale_are_exact(void **state G_GNUC_UNUSED)
{
    check_values("integer 9007199254740993", "integer 9007199254740992", false);
    check_values("integer 5", "decimal(2) 5.00", true);
    check_values("integer 0", "decimal(6) 0.333333", false);
    check_values("decimal(0) 10000000001", "decimal(0) 10000999999", false);
    check_values("decimal(2) 5000000000", "decimal(2) 5000499999", false);
    check_values("decimal(4) 0.005", "decimal(4) -0.005", false);
    check_values("decimal(2) 1", "decimal(2) 1.01", false);
    check_values("decimal(0) 99999999999999999999999999999999999999",
                 "decimal(0) 99999999999999999999999999999999999998", false);
    check_values("decimal(10) 0E-10", "decimal(10) -0.0", true);
    check_values("decimal(10) 1.2E-7", "decimal(10) .00000012", true);
}

static void decimals_of_two_scales_may_differ_by_a_unit_of_the_coarser(void **state G_GNUC_UNUSED)
{
    check_values("decimal(2) 0.33", "decimal(6) 0.333333", true);
    check_values("decimal(2) 0.33", "decimal(6) 0.34", true);
    check_values("decimal(2) 0.33", "decimal(6) 0.340001", false);
    check_values("decimal(2) -0.33", "decimal(6) -0.32", true);
    check_values("decimal(2) -0.33", "decimal(6) -0.319999", false);
    check_values("decimal(2) 0", "decimal(6) -0.000001", true);
    check_values("decimal(2) 0.01", "decimal(6) -0.000001", false);
    check_values("decimal(2) 12345678901234567890123456789012.01", "decimal(6) 12345678901234567890123456789012.02",
                 true);
    check_values("decimal(2) 12345678901234567890123456789012.01", "decimal(6) 12345678901234567890123456789012.03",
                 false);
    check_values("decimal(6) 0.3333333333333333", "decimal(6) 0.333333",
                 true); /* as PostgreSQL's driver describes it */
}

static void floats_may_differ_by_a_share_of_their_size(void **state G_GNUC_UNUSED)
{
    check_values("double 0.0012", "double 0.0098", false);
    check_values("double 1E10", "double 10000000009", true);
    check_values("double 1E10", "double 10000000011", false);
    check_values("double 0", "double 1E-300", false);
    check_values("real 100000", "double 100000.9", true);
    check_values("real 100000", "real 100001.1", false);
    check_values("double 1", "double NaN", false);
    check_values("double 1", "double Infinity", false);
    check_values("double 1", "double 1E999", false);
    check_values("double 0.6666666666666666", "decimal(2) 0.66", true);
    check_values("double 0.6666666666666666", "decimal(2) 0.68", false);
    check_values("double 5.01", "decimal(2) 5", false);
}

static void rows_that_were_saved_without_scales_still_compare(void **state G_GNUC_UNUSED)
{
    check_values("decimal 0.5", "decimal 0.55", false);
    check_values("decimal 0.5", "decimal(2) 0.51", false);
    check_values("decimal 0.5", "decimal(2) 0.50", true);
    check_values("decimal 0.612440191388", "decimal 0.61244019138755980861", true);
    check_values("decimal 0.333333", "decimal(20) 0.33333333333333333333", true);
    check_values("float 0.0012", "float 0.0098", false);
    check_values("float 100000", "real 100000.5", true);
}

static void text_and_nulls_are_exact_but_for_padding(void **state G_GNUC_UNUSED)
{
    check("a:text", "01234\n", "1234\n", "-", "differs");
    check("a:text\tb:text", "x \t\n", "x\t  \n", "-", NULL);
    check("a:text", "\n", "\\N\n", "-", "differs");
    check("a:decimal", "\\N\n", "0\n", "-", "differs");
}

static void only_tied_rows_may_move(void **state G_GNUC_UNUSED)
{
    const char *header = "a:integer\tb:text", *expected = "1\tx\n1\ty\n2\tz\n";
    check(header, expected, "1\ty\n1\tx\n2\tz\n", "1", NULL);
    check(header, expected, "2\tz\n1\tx\n1\ty\n", "1", "differs");
    check(header, expected, "1\ty\n1\tx\n2\tz\n", "1,?", "row 1 differs");
    check(header, expected, "2\tz\n1\ty\n1\tx\n", "-", NULL);
    check(header, expected, "1\tx\n1\tx\n2\tz\n", "-", "differs");
    check("a:real\tb:real", "1.000000\t5\n1.000001\t9\n", "1.000002\t5\n0.999999\t9\n", "-", NULL);
}

static void sizes_must_agree(void **state G_GNUC_UNUSED)
{
    check("a:text", "x\ny\n", "x\n", "1", "expected 2 rows, got 1; row 2 is missing: y");
    check("a:text", "", "x\n", "1", "row 1 is extra: x");
    check("a:text", "x\n", "", "-", "expected 1 rows, got 0");
    check("a:text", "x\ty\n", "x\n", "-", "damaged");
    g_autofree char *difference = rows_difference("a:text\tb:text\n", "a:text\n", &(RowRules){ "-", "-" });
    assert_contains(difference, "expected 2 columns, got 1");
}

static void a_shuffle_agrees_and_one_changed_value_does_not(void **state G_GNUC_UNUSED)
{
    enum { COUNT = 200 };
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int round = 0; round < 40; round++) {
        int values[COUNT], changed = g_rand_int_range(random, 0, COUNT);
        g_autoptr(GString) expected = g_string_new(NULL);
        g_autoptr(GString) actual = g_string_new(NULL);
        for (int i = 0; i < COUNT; i++) {
            values[i] = g_rand_int_range(random, 0, 100);
            g_string_append_printf(expected, "%d.5\tk%d\n", values[i], values[i] % 7);
        }
        for (int i = 0; i < COUNT; i++) {
            int value = values[(i * 37 + round) % COUNT];
            g_string_append_printf(actual, "%d.%d\tk%d\n", value, round % 2 && i == changed ? 6 : 500001, value % 7);
        }
        check("a:real\tb:text", expected->str, actual->str, "-", round % 2 ? "differs" : NULL);
    }
}

/* The rows are sorted by their first column, and cut at three. */
static bool limit_explains(const char *expected, const char *actual, bool nulls_differ)
{
    g_autofree char *wanted = g_strconcat("k:integer\tv:text\n", expected, NULL);
    g_autofree char *got = g_strconcat("k:integer\tv:text\n", actual, NULL);
    RowRules rules = { .order_by = "1", .quotients = "-", .limit = 3 };
    return rows_limit_explains_difference(wanted, got, &rules, nulls_differ);
}

static void only_a_tie_with_the_last_row_explains_other_rows(void **state G_GNUC_UNUSED)
{
    static const char expected[] = "1\ta\n2\tb\n2\tc\n";
    assert_true(limit_explains(expected, "1\ta\n2\td\n2\tb\n", false));
    assert_false(limit_explains(expected, "1\tx\n2\td\n2\tb\n", false));
    assert_false(limit_explains(expected, "1\ta\n2\tb\n3\tc\n", false));
    assert_false(limit_explains(expected, "1\ta\n2\tb\n", false));
    assert_false(limit_explains("1\ta\n2\tb\n", "1\ta\n2\tc\n", false));
    assert_false(limit_explains("1\ta\n2\tb\n3\tc\n", "2\tb\n1\ta\n3\tc\n", false));
}

static void another_order_of_nulls_explains_other_rows_only_where_a_key_is_null(void **state G_GNUC_UNUSED)
{
    static const char high[] = "1\ta\n2\tb\n3\tc\n", low[] = "\\N\tz\n1\ta\n2\tb\n";
    assert_true(limit_explains(high, low, true));
    assert_true(limit_explains(low, high, true));
    assert_false(limit_explains(high, low, false));
    assert_false(limit_explains(high, "1\t\\N\n2\tb\n3\tc\n", true));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_and_decimals_of_one_scale_are_exact),
        cmocka_unit_test(decimals_of_two_scales_may_differ_by_a_unit_of_the_coarser),
        cmocka_unit_test(floats_may_differ_by_a_share_of_their_size),
        cmocka_unit_test(rows_that_were_saved_without_scales_still_compare),
        cmocka_unit_test(text_and_nulls_are_exact_but_for_padding),
        cmocka_unit_test(only_tied_rows_may_move),
        cmocka_unit_test(sizes_must_agree),
        cmocka_unit_test(only_a_tie_with_the_last_row_explains_other_rows),
        cmocka_unit_test(another_order_of_nulls_explains_other_rows_only_where_a_key_is_null),
        cmocka_unit_test(a_shuffle_agrees_and_one_changed_value_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
