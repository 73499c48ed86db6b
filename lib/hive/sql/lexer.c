/* SQL is read as the server's parser reads it. Commands such as SET never reach that parser, and are read as Beeline
 * and HiveServer2 read them: as plain text with quotes, from which whatever follows -- on a line is removed. Where that
 * would silently do something else than the author may have meant, the script is refused. */
#include "hive/sql/lexer.h"

#define LINE_ENDS "\r\n"

void script_lexer_init(ScriptLexer *lexer, const char *text, const SqlSyntax *syntax)
{
    *lexer = (ScriptLexer){ .at = text, .line = 1, .syntax = syntax, .item = g_string_new(NULL) };
}

void script_lexer_clear(ScriptLexer *lexer)
{
    g_string_free(lexer->item, true);
}

/* Moves on to `end`, and counts the lines on the way. */
static void skip_to(ScriptLexer *lexer, const char *end)
{
    for (; lexer->at < end; lexer->at++)
        lexer->line += *lexer->at == '\n' || (*lexer->at == '\r' && lexer->at[1] != '\n');
}

static void copy_to(ScriptLexer *lexer, const char *end)
{
    g_string_append_len(lexer->item, lexer->at, end - lexer->at);
    skip_to(lexer, end);
}

static const char *line_end(const char *at)
{
    return at + strcspn(at, LINE_ENDS);
}

static bool range_contains(const char *start, const char *end, const char *wanted)
{
    return memmem(start, (size_t)(end - start), wanted, strlen(wanted)) != NULL;
}

static void trim_item(ScriptLexer *lexer)
{
    g_string_truncate(lexer->item, strlen(g_strchomp(lexer->item->str)));
}

/* Whether only blanks precede `at` on its line. It must be past an item's first byte. */
static bool starts_line(const char *at)
{
    while (at[-1] == ' ' || at[-1] == '\t')
        at--;
    return at[-1] == '\n' || at[-1] == '\r';
}

/* Handles what Beeline does inside any item: it drops a line that starts with #, and takes \; for a semicolon. */
static bool read_beeline_syntax(ScriptLexer *lexer)
{
    const char *at = lexer->at;
    if (*at == '#' && lexer->syntax->follows_beeline && starts_line(at)) {
        skip_to(lexer, line_end(at));
        return true;
    }
    if (at[0] == '\\' && at[1] == ';') {
        g_string_append_c(lexer->item, ';');
        skip_to(lexer, at + 2);
        return true;
    }
    return false;
}

static bool fail_unclosed(ScriptLexer *lexer, SqlTokenKind kind, GError **error)
{
    lexer->unfinished = true;
    if (kind == SQL_TOKEN_QUOTED)
        return fail(error, ERROR_USAGE, "the quote that starts here is never closed");
    return fail(error, ERROR_USAGE,
                "the comment that starts here is never closed; each /* in it needs a */ of its own");
}

/* ---- SQL */

/* Whether a comment starts here that the server may take as an order, so that it must be sent even before a statement's
 * first word. */
static bool is_directive(const ScriptLexer *lexer)
{
    return lexer->syntax->has_directives && (g_str_has_prefix(lexer->at, "/*+") || g_str_has_prefix(lexer->at, "/*!"));
}

/* Whether a server might find another end to this comment. Variables are substituted before comments are looked for,
 * Spark continues a line comment after a backslash, and not every server nests every comment. */
static bool is_unsafe_comment(const char *start, SqlToken comment)
{
    if (comment.kind == SQL_TOKEN_LINE_COMMENT)
        return comment.end[-1] == '\\' || range_contains(start, comment.end, "${");
    bool is_hint = start[2] == '+';
    return !is_hint && (range_contains(start, comment.end, "${") || range_contains(start + 2, comment.end - 2, "/*"));
}

/* Whether the string would end elsewhere on a server where a backslash escapes a quote. */
static bool depends_on_backslash(const char *start, SqlToken quoted)
{
    return sql_token_end(start) != quoted.end;
}

static bool check_sql_token(ScriptLexer *lexer, SqlToken token, GError **error)
{
    const char *at = lexer->at;
    if (!token.end)
        return fail_unclosed(lexer, token.kind, error);
    if (at[0] == '*' && at[1] == '/' && at[2] != '*')
        return fail(error, ERROR_USAGE,
                    "this */ closes no comment; note that /* opens none after --, or in a command such as SET");
    if (token.kind == SQL_TOKEN_QUOTED && lexer->syntax->backslash_may_escape && depends_on_backslash(at, token))
        return fail(
            error, ERROR_USAGE,
            "this server may or may not take a backslash to escape a quote; write the string without one there");
    return true;
}

static bool read_sql(ScriptLexer *lexer, GError **error)
{
    size_t length = 0; /* without the blanks and comments at the end */
    while (*lexer->at && *lexer->at != ';') {
        if (read_beeline_syntax(lexer)) {
            if (lexer->item->str[lexer->item->len - 1] == ';')
                length = lexer->item->len;
            continue;
        }
        SqlToken token = sql_token_read(lexer->at, lexer->syntax);
        if (!check_sql_token(lexer, token, error))
            return false;
        bool is_comment =
            (token.kind == SQL_TOKEN_LINE_COMMENT || token.kind == SQL_TOKEN_BLOCK_COMMENT) && !is_directive(lexer);
        if (is_comment && is_unsafe_comment(lexer->at, token)) {
            g_string_append(lexer->item, token.kind == SQL_TOKEN_BLOCK_COMMENT ? "/* */" : "-- ");
            skip_to(lexer, token.end);
            continue;
        }
        copy_to(lexer, token.end);
        if (!is_comment && token.kind != SQL_TOKEN_BLANK)
            length = lexer->item->len;
    }
    g_string_truncate(lexer->item, length);
    return true;
}

/* ---- Commands */

#define USE_A_FLAG "give the value with --hiveconf or --hivevar"

/* HiveServer2 removes comments from a command by a simpler rule than Beeline splits by: no quote after a backslash
 * counts, even when that backslash is itself escaped. */
static bool server_would_truncate(const char *command)
{
    char quote = '\0';
    for (const char *at = command + 1; *at; at++) {
        if (!quote && (g_str_has_prefix(at, "--") || (*at == '#' && starts_line(at))))
            return true;
        if (at[-1] == '\\')
            continue;
        if (*at == quote)
            quote = '\0';
        else if (!quote && (*at == '\'' || *at == '"'))
            quote = *at;
    }
    return false;
}

/* Beeline passes over semicolons in quotes, but a lone apostrophe in a value must not swallow what follows. */
static bool read_command_quote(ScriptLexer *lexer, GError **error)
{
    const char *at = lexer->at, *end = sql_token_end(at);
    if (!end) {
        lexer->unfinished = !strchr(at, ';');
        return fail(error, ERROR_USAGE, "the quote that starts here is never closed; if it is meant so, " USE_A_FLAG);
    }
    if (range_contains(at, end, ";") && (g_ascii_isalnum(at[-1]) || range_contains(at, end, "\n")))
        return fail(error, ERROR_USAGE,
                    "it is unclear whether the semicolon after this quote ends the command; " USE_A_FLAG);
    copy_to(lexer, end);
    return true;
}

/* Two dashes are certainly a comment only when they stand apart, and do not hide the command's semicolon. */
static bool skip_command_comment(ScriptLexer *lexer, GError **error)
{
    const char *at = lexer->at, *end = line_end(at);
    const char *after_dashes = at + strspn(at, "-");
    bool stands_apart = g_ascii_isspace(at[-1]) && (after_dashes == end || g_ascii_isspace(*after_dashes));
    if (!stands_apart || (range_contains(at, end, ";") && !starts_line(at)))
        return fail(
            error, ERROR_USAGE,
            "Hive would drop the rest of this line from -- on; put a comment after the semicolon, or " USE_A_FLAG);
    skip_to(lexer, end);
    return true;
}

/* Whether the line before `at` ends as a value might, and not in a sign that asks for more. */
static bool follows_whole_value(const char *at)
{
    while (g_ascii_isspace(at[-1]))
        at--;
    return !strchr("=,+(", at[-1]);
}

/* Whether a line inside a command looks like the next statement. A variable may hold a query of several lines. */
static bool starts_next_statement(const char *at, bool value_is_query)
{
    static const char *const queries[] = { "select", "with", "from", NULL };
    static const char *const others[] = { "add",    "alter",  "analyze",  "create", "delete", "desc",   "describe",
                                          "dfs",    "drop",   "explain",  "export", "grant",  "import", "insert",
                                          "load",   "merge",  "msck",     "reset",  "revoke", "set",    "show",
                                          "source", "update", "truncate", "use",    NULL };
    if (*at == '!')
        return g_ascii_isalpha(at[1]) && !value_is_query;
    if (*at == '(' && !value_is_query)
        return sql_statement_starts_with(at + strspn(at, "( \t" LINE_ENDS), queries) && follows_whole_value(at);
    if (g_str_has_prefix(at, "${") && !value_is_query)
        return follows_whole_value(at);
    if (!sql_statement_starts_with(at, others) && (value_is_query || !sql_statement_starts_with(at, queries)))
        return false;
    char after = *sql_token_end(at);
    return g_ascii_isspace(after) || after == ';' || after == '\0';
}

static bool starts_query(const char *value)
{
    value += strspn(value, " \t" LINE_ENDS);
    return *value == '(' || sql_statement_starts_with(value, (const char *const[]){ "select", "with", "case", NULL });
}

/* Refuses what means one thing in SQL and another in a command. */
static bool check_command_byte(const char *at, bool value_is_query, GError **error)
{
    if (at[0] == '/' && at[1] == '*' && g_ascii_isspace(at[-1]) && (g_ascii_isspace(at[2]) || g_ascii_isalpha(at[2])))
        return fail(
            error, ERROR_USAGE,
            "in a command such as SET, Hive keeps /* as text; put a comment after the semicolon, or a path in quotes");
    if (!g_ascii_isspace(*at) && starts_line(at) && starts_next_statement(at, value_is_query))
        return fail(error, ERROR_USAGE,
                    "this line would become part of the command before it; end that with a semicolon");
    return true;
}

/* In a command, Spark takes backquotes as quotes and Beeline does not, so they disagree on a semicolon inside them. */
static bool check_backquotes(const ScriptLexer *lexer, GError **error)
{
    bool open = false;
    for (const char *at = lexer->item->str; *at; at++)
        open ^= *at == '`';
    if (open && *lexer->at == ';' && lexer->at[strcspn(lexer->at, "`" LINE_ENDS)] == '`')
        return fail(error, ERROR_USAGE,
                    "it is unclear whether the semicolon in backquotes ends the command; write \\; to keep it");
    return true;
}

/* Whether a backslash here escapes a quote, or another backslash that does not itself escape a semicolon. */
static bool starts_command_escape(const char *at)
{
    if (at[0] != '\\')
        return false;
    return at[1] == '\'' || at[1] == '"' || (at[1] == '\\' && at[2] != ';');
}

static bool read_command(ScriptLexer *lexer, GError **error)
{
    bool has_value = false, value_is_query = false;
    copy_to(lexer, sql_token_end(lexer->at));
    while (*lexer->at && *lexer->at != ';') {
        const char *at = lexer->at;
        if (read_beeline_syntax(lexer))
            continue;
        if (*at == '\'' || *at == '"') {
            if (!read_command_quote(lexer, error))
                return false;
        } else if (at[0] == '-' && at[1] == '-') {
            if (!skip_command_comment(lexer, error))
                return false;
        } else if (!check_command_byte(at, value_is_query, error)) {
            return false;
        } else {
            if (*at == '=' && !has_value)
                value_is_query = starts_query(at + 1);
            has_value |= *at == '=';
            copy_to(lexer, at + (starts_command_escape(at) ? 2 : 1));
        }
    }
    trim_item(lexer);
    if (server_would_truncate(lexer->item->str))
        return fail(error, ERROR_USAGE, "Hive would take part of this command for a comment; " USE_A_FLAG);
    return check_backquotes(lexer, error);
}

/* ---- Items */

/* A line for Beeline itself needs no semicolon, but may have one, and a comment. */
static void read_beeline_line(ScriptLexer *lexer)
{
    const char *end = lexer->at + 1;
    while (*end && !strchr(";" LINE_ENDS, *end) && !(g_ascii_isspace(end[-1]) && g_str_has_prefix(end, "--")))
        end++;
    copy_to(lexer, end);
    trim_item(lexer);
}

/* Files that were joined on Windows keep each one's byte order mark, and Windows's copy command adds a Ctrl-Z. */
static bool skip_file_mark(ScriptLexer *lexer)
{
    static const char *const marks[] = { "\xEF\xBB\xBF", "\x1A" };
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
        if (g_str_has_prefix(lexer->at, marks[i])) {
            lexer->at += strlen(marks[i]);
            return true;
        }
    }
    return false;
}

static bool skip_to_item(ScriptLexer *lexer, GError **error)
{
    while (*lexer->at && !is_directive(lexer)) {
        if (skip_file_mark(lexer))
            continue;
        SqlToken token = sql_token_read(lexer->at, lexer->syntax);
        if (*lexer->at == '#')
            token.end = line_end(lexer->at);
        else if (*lexer->at != ';' &&
                 (token.kind == SQL_TOKEN_QUOTED || token.kind == SQL_TOKEN_WORD || token.kind == SQL_TOKEN_SIGN))
            break;
        if (!token.end)
            return fail_unclosed(lexer, token.kind, error);
        skip_to(lexer, token.end);
    }
    return true;
}

static ScriptItemKind item_kind(const char *at)
{
    if (*at == '\0')
        return SCRIPT_ITEM_END;
    if (*at == '!')
        return SCRIPT_ITEM_BEELINE;
    if (sql_statement_starts_with(at, (const char *const[]){ "source", NULL }) && g_ascii_isspace(at[strlen("source")]))
        return SCRIPT_ITEM_SOURCE;
    return SCRIPT_ITEM_STATEMENT;
}

bool script_lexer_next(ScriptLexer *lexer, GError **error)
{
    if (!skip_to_item(lexer, error))
        return false;
    g_string_truncate(lexer->item, 0);
    lexer->item_line = lexer->line;
    lexer->kind = item_kind(lexer->at);
    if (lexer->kind == SCRIPT_ITEM_END)
        return true;
    if (lexer->kind == SCRIPT_ITEM_BEELINE) {
        read_beeline_line(lexer);
        return true;
    }
    bool is_command =
        lexer->kind == SCRIPT_ITEM_SOURCE || (lexer->syntax->follows_beeline && sql_statement_is_command(lexer->at));
    bool was_read;
    if (is_command)
        was_read = read_command(lexer, error);
    else
        was_read = read_sql(lexer, error);
    if (was_read)
        lexer->unfinished = *lexer->at == '\0';
    return was_read;
}
