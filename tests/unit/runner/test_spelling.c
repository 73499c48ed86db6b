#include "runner/queries.h"
#include "runner/spelling.h"
#include "tests/unit/unit.h"

static void check(const char *script, const char *product, const char *expected)
{
    g_autofree char *spelt = run_spelling_apply(script, "q.sql", product ? sql_engine_find(product) : NULL, NULL);
    assert_string_equal(spelt, expected);
}

static void each_engine_gets_its_own_marks_and_no_comment(void **state G_GNUC_UNUSED)
{
    static const char script[] = "select\r\n"
                                 "  -- @trino a / => cast(a as double) /\r\n"
                                 "  -- @Trino c desc => c desc nulls first \r\n"
                                 "  -- @spark / b => / `b`\r\n"
                                 "  a / b order by c desc\r\n"
                                 "a / b";
    check(script, "Trino", "select\r\n  cast(a as double) / b order by c desc nulls first\r\na / b");
    check(script, "Presto", "select\r\n  cast(a as double) / b order by c desc nulls first\r\na / b");
    check(script, "Spark SQL", "select\r\n  a / `b` order by c desc\r\na / b");
    check(script, "Apache Hive", "select\r\n  a / b order by c desc\r\na / b");
    check(script, NULL, "select\r\n  a / b order by c desc\r\na / b");
}

static void other_comments_stay(void **state G_GNUC_UNUSED)
{
    static const char script[] = "-- @param a => b\n-- @trino is slow here\nselect a -- @trino a => b\n-- @\n";
    check(script, "Trino", script);
}

static void a_mark_that_does_not_fit_is_refused_on_any_engine(void **state G_GNUC_UNUSED)
{
    static const char *const scripts[] = { "select\n-- @trino a => b\nc", "select\n-- @trino a => b\na + a",
                                           "select a\n-- @trino a => b", "select\n-- @trino  => b\na" };
    for (size_t i = 0; i < G_N_ELEMENTS(scripts); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(run_spelling_apply(scripts[i], "q.sql", NULL, &error));
        assert_contains(error->message, "q.sql: line 2: the line below this mark must hold");
    }
    g_autoptr(GString) many = g_string_new(NULL);
    for (int i = 0; i <= RUN_SPELLING_MAX_MARKS_FOR_A_LINE; i++)
        g_string_append(many, "-- @trino a => a\n");
    g_autoptr(GError) error = NULL;
    assert_null(run_spelling_apply(many->str, "q.sql", NULL, &error));
    assert_contains(error->message, "at most 16 marks");
}

static RunStatement *statement_at(const RunQuery *query, guint index)
{
    return query->statements->pdata[index];
}

static void a_statement_keeps_its_hash_in_another_spelling(void **state G_GNUC_UNUSED)
{
    g_autoptr(RunQuery) plain = run_query_parse("q", "q", "select 1;\nselect 2;", &sql_syntax_hive, NULL);
    g_autoptr(RunQuery) marked =
        run_query_parse("q", "q", "select 1;\n-- @trino 2 => 2.0\nselect 2;", &sql_syntax_hive, NULL);
    assert_true(run_query_respell(marked, sql_engine_find("Trino"), NULL));
    assert_null(statement_at(marked, 0)->spelling);
    assert_string_equal(statement_at(marked, 1)->text, "select 2.0");
    assert_string_equal(statement_at(marked, 1)->hash, statement_at(plain, 1)->hash);
    assert_string_not_equal(statement_at(marked, 1)->spelling, statement_at(plain, 1)->hash);
}

static void a_mark_cannot_add_a_statement(void **state G_GNUC_UNUSED)
{
    g_autoptr(RunQuery) query =
        run_query_parse("q", "q", "-- @trino 1 => 1; select 2\nselect 1;", &sql_syntax_hive, NULL);
    g_autoptr(GError) error = NULL;
    assert_false(run_query_respell(query, sql_engine_find("Trino"), &error));
    assert_contains(error->message, "add or remove a statement");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_engine_gets_its_own_marks_and_no_comment),
        cmocka_unit_test(other_comments_stay),
        cmocka_unit_test(a_mark_that_does_not_fit_is_refused_on_any_engine),
        cmocka_unit_test(a_statement_keeps_its_hash_in_another_spelling),
        cmocka_unit_test(a_mark_cannot_add_a_statement),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
