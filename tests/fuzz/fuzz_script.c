/* Any text as a script in each syntax, and as a value to be quoted. */
#include "hive/engine/engine.h"
#include "hive/sql/lexer.h"
#include "hive/sql/script.h"
#include "hive/sql/script_variables.h"
#include "tests/fuzz/fuzz.h"

/* A statement, read again, is itself, unless it had an escaped semicolon. */
static void check_statement(const char *text, const SqlSyntax *syntax)
{
    g_autofree char *script = g_strconcat(text, g_str_has_suffix(text, "\\") ? "" : ";", NULL);
    g_auto(ScriptLexer) lexer;
    script_lexer_init(&lexer, script, syntax);
    g_assert_true(script_lexer_next(&lexer, NULL) && lexer.kind == SCRIPT_ITEM_STATEMENT);
    g_assert_cmpstr(lexer.item->str, ==, text);
}

/* Returns whether the script could name a file to include. */
static bool check_items(const char *script, const SqlSyntax *syntax)
{
    bool includes = false;
    g_auto(ScriptLexer) lexer;
    script_lexer_init(&lexer, script, syntax);
    for (const char *before = script; script_lexer_next(&lexer, NULL) && lexer.kind != SCRIPT_ITEM_END;
         before = lexer.at) {
        g_assert_true(lexer.at > before && lexer.item->len > 0 && lexer.line >= lexer.item_line);
        includes |= lexer.kind == SCRIPT_ITEM_SOURCE || g_ascii_strncasecmp(lexer.item->str, "!run", 4) == 0;
        if (lexer.kind == SCRIPT_ITEM_STATEMENT && !strstr(script, "\\;"))
            check_statement(lexer.item->str, syntax);
    }
    return includes;
}

static void check_script(const char *script, const SqlSyntax *syntax)
{
    if (check_items(script, syntax))
        return;
    g_autoptr(GError) error = NULL;
    g_autoptr(GHashTable) variables = script_variables_new();
    g_autoptr(GPtrArray) steps = script_parse(script, "name", syntax, 0, variables, &error);
    g_autofree char *name = script_variables_substitute(variables, script, NULL);
    g_assert_true(name || strstr(script, "${"));
    g_assert_true(steps || g_str_has_prefix(error->message, "name: line "));
    script_is_complete(script, syntax);
}

static void check_quoting(const char *text)
{
    g_autofree char *string = sql_quote_string(text), *name = sql_quote_name(text);
    g_autofree char *script = g_strdup_printf("%s; %s", string, name);
    g_autoptr(GPtrArray) steps = script_parse(script, NULL, &sql_syntax_hive, 0, NULL, NULL);
    g_assert_true(steps && steps->len == 2 && !strstr(string, "${"));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup((const char *)data, size);
    for (size_t i = 0; sql_engine_at(i); i++)
        check_script(text, sql_engine_at(i)->syntax);
    check_quoting(text);
    return 0;
}
