#include "hive/engine/engine.h"
#include "hive/sql/text.h"
#include "tests/unit/unit.h"

static void assert_token(const char *text, const SqlSyntax *syntax, SqlTokenKind kind, const char *rest)
{
    SqlToken token = sql_token_read(text, syntax);
    assert_int_equal(token.kind, kind);
    assert_string_equal(token.end ? token.end : "never closed", rest);
}

static void ends_tokens_where_each_server_does(void **state G_GNUC_UNUSED)
{
    assert_token("/* a /* b */ c */d", &sql_syntax_hive, SQL_TOKEN_BLOCK_COMMENT, "d");
    assert_token("/*/ a */* b", &sql_syntax_hive, SQL_TOKEN_BLOCK_COMMENT, "* b");
    assert_token("/* /a/* */", &sql_syntax_hive, SQL_TOKEN_BLOCK_COMMENT, "never closed");
    assert_token("--a\rb", &sql_syntax_hive, SQL_TOKEN_LINE_COMMENT, "\rb");
    assert_token("'a\\'b'c", &sql_syntax_hive, SQL_TOKEN_QUOTED, "c");
    assert_token("r'a\\'b'c", &sql_syntax_hive, SQL_TOKEN_QUOTED, "b'c");
    assert_token("'a\\'b'c", sql_engine_find("PostgreSQL")->syntax, SQL_TOKEN_QUOTED, "b'c");
    assert_token("E'a''\\'b'c", sql_engine_find("PostgreSQL")->syntax, SQL_TOKEN_QUOTED, "c");
    assert_token("$f$ $$ ' $f$c", sql_engine_find("PostgreSQL")->syntax, SQL_TOKEN_QUOTED, "c");
    assert_token("$1$", sql_engine_find("PostgreSQL")->syntax, SQL_TOKEN_SIGN, "1$");
    assert_token("a$b$ c", sql_engine_find("PostgreSQL")->syntax, SQL_TOKEN_WORD, " c");
    assert_token("$$a$$", &sql_syntax_hive, SQL_TOKEN_SIGN, "$a$$");
    assert_token("--1", sql_engine_find("MySQL")->syntax, SQL_TOKEN_SIGN, "-1");
    assert_token("#a\nb", sql_engine_find("MySQL")->syntax, SQL_TOKEN_LINE_COMMENT, "\nb");
    assert_string_equal(sql_skip_blanks(" /* a /* b */ */ -- c\n d "), "d ");
    assert_string_equal(sql_skip_blanks(" /* a"), "/* a");
}

static void tells_commands_from_sql(void **state G_GNUC_UNUSED)
{
    const char *commands[] = { "SET", "set\na=b", "set role.x=1", "dfs -ls", "Add jar x", "delete jar x", "reset;" };
    const char *others[] = { "set role admin", "set autocommit true", "delete from t", "set/**/a=b", "settle", "" };
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        assert_true(sql_statement_is_command(commands[i]));
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        assert_false(sql_statement_is_command(others[i]));
}

static void matches_whole_first_words(void **state G_GNUC_UNUSED)
{
    const char *const words[] = { "set", "use", NULL };
    assert_true(sql_statement_starts_with("SET a=b", words));
    assert_true(sql_statement_starts_with("use`a`", words));
    assert_false(sql_statement_starts_with("settle", words));
}

static void quotes(void **state G_GNUC_UNUSED)
{
    g_autofree char *name = sql_quote_name("a`b");
    g_autofree char *text = sql_quote_string("it's \\ ${x} {\n");
    assert_string_equal(name, "`a``b`");
    assert_string_equal(text, "'it\\'s \\\\ $\\{x} {\\012'");
}

static void quoted_text_is_one_token(void **state G_GNUC_UNUSED)
{
    static const char alphabet[] = "'\"`\\;-/*\n${a";
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 5000; round++) {
        char raw[12] = "";
        for (int i = g_rand_int_range(random, 0, sizeof raw) - 1; i >= 0; i--)
            raw[i] = alphabet[g_rand_int_range(random, 0, sizeof alphabet - 1)];
        g_autofree char *name = sql_quote_name(raw);
        g_autofree char *text = sql_quote_string(raw);
        assert_token(name, &sql_syntax_hive, SQL_TOKEN_QUOTED, "");
        assert_token(text, &sql_syntax_hive, SQL_TOKEN_QUOTED, "");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ends_tokens_where_each_server_does), cmocka_unit_test(tells_commands_from_sql),
        cmocka_unit_test(matches_whole_first_words),          cmocka_unit_test(quotes),
        cmocka_unit_test(quoted_text_is_one_token),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
