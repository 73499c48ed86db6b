#include "hive/sql/text.h"

const SqlSyntax sql_syntax_hive = {
    .backslash_escapes = true,
    .has_raw_strings = true, /* only Spark has them */
    .follows_beeline = true,
};

const SqlSyntax sql_syntax_trino = { .has_directives = true };

void sql_append_quoted(GString *sql, const char *text, size_t length, char mark)
{
    g_string_append_c(sql, mark);
    for (const char *c = text; c < text + length; c++) {
        if (*c == mark)
            g_string_append_c(sql, mark);
        g_string_append_c(sql, *c);
    }
    g_string_append_c(sql, mark);
}

static size_t word_length(const char *at)
{
    size_t length = 0;
    while (g_ascii_isalnum(at[length]) || at[length] == '_' || (guchar)at[length] >= 0x80)
        length++;
    return length;
}

static const char *block_comment_end(const char *at)
{
    size_t depth = 0;
    while (*at) {
        if (at[0] == '/' && at[1] == '*') {
            at += 2;
            depth++;
        } else if (at[0] == '*' && at[1] == '/') {
            at += 2;
            if (--depth == 0)
                return at;
        } else {
            at++;
        }
    }
    return NULL;
}

/* A doubled quote stands for one. In Hive it is two strings in a row, which end at the same place. */
static const char *quoted_end(const char *at, bool backslash_escapes)
{
    for (const char *next = at + 1; *next; next++) {
        if (*next == *at && next[1] != *at)
            return next + 1;
        if (*next == *at || (*next == '\\' && backslash_escapes && next[1]))
            next++;
    }
    return NULL;
}

/* The length of PostgreSQL's $$ or $tag$ at `at`; 0 when there is none. */
static size_t dollar_tag_length(const char *at)
{
    if (*at != '$' || g_ascii_isdigit(at[1]))
        return 0;
    size_t length = word_length(at + 1);
    return at[length + 1] == '$' ? length + 2 : 0;
}

static const char *dollar_quoted_end(const char *at)
{
    g_autofree char *tag = g_strndup(at, dollar_tag_length(at));
    const char *closing = strstr(at + strlen(tag), tag);
    return closing ? closing + strlen(tag) : NULL;
}

static bool starts_line_comment(const char *at, const SqlSyntax *syntax)
{
    if (*at == '#')
        return syntax->has_hash_comments;
    return at[0] == '-' && at[1] == '-' && (!syntax->dashes_need_blank || (guchar)at[2] <= ' ');
}

/* A word, or a string that a letter introduces. */
static SqlToken word_token(const char *at, const SqlSyntax *syntax)
{
    char letter = g_ascii_tolower(*at);
    if (syntax->has_raw_strings && letter == 'r' && (at[1] == '\'' || at[1] == '"')) {
        const char *closing = strchr(at + 2, at[1]);
        return (SqlToken){ SQL_TOKEN_QUOTED, closing ? closing + 1 : NULL };
    }
    if (syntax->has_escape_strings && letter == 'e' && at[1] == '\'')
        return (SqlToken){ SQL_TOKEN_QUOTED, quoted_end(at + 1, true) };
    const char *end = at + word_length(at);
    while (syntax->has_dollar_quotes && *end == '$')
        end += 1 + word_length(end + 1);
    return (SqlToken){ SQL_TOKEN_WORD, end };
}

SqlToken sql_token_read(const char *at, const SqlSyntax *syntax)
{
    if (g_ascii_isspace(*at))
        return (SqlToken){ SQL_TOKEN_BLANK, at + 1 };
    if (starts_line_comment(at, syntax))
        return (SqlToken){ SQL_TOKEN_LINE_COMMENT, at + strcspn(at, "\r\n") };
    if (at[0] == '/' && at[1] == '*')
        return (SqlToken){ SQL_TOKEN_BLOCK_COMMENT, block_comment_end(at) };
    if (*at == '\'' || *at == '"')
        return (SqlToken){ SQL_TOKEN_QUOTED, quoted_end(at, syntax->backslash_escapes) };
    if (*at == '`')
        return (SqlToken){ SQL_TOKEN_QUOTED, quoted_end(at, false) };
    if (syntax->has_dollar_quotes && dollar_tag_length(at))
        return (SqlToken){ SQL_TOKEN_QUOTED, dollar_quoted_end(at) };
    if (g_ascii_isalnum(*at) || *at == '_' || (guchar)*at >= 0x80)
        return word_token(at, syntax);
    return (SqlToken){ SQL_TOKEN_SIGN, at + 1 };
}

const char *sql_token_end(const char *at)
{
    return sql_token_read(at, &sql_syntax_hive).end;
}

const char *sql_skip_blanks(const char *at)
{
    return sql_skip_blanks_in(at, &sql_syntax_hive);
}

const char *sql_skip_blanks_in(const char *at, const SqlSyntax *syntax)
{
    while (*at) {
        SqlToken token = sql_token_read(at, syntax);
        bool blank = token.kind == SQL_TOKEN_BLANK || token.kind == SQL_TOKEN_LINE_COMMENT ||
                     token.kind == SQL_TOKEN_BLOCK_COMMENT;
        if (!blank || !token.end)
            break;
        at = token.end;
    }
    return at;
}

bool sql_statement_starts_with(const char *statement, const char *const *words)
{
    size_t length = word_length(statement);
    for (; *words; words++) {
        if (strlen(*words) == length && g_ascii_strncasecmp(statement, *words, length) == 0)
            return true;
    }
    return false;
}

bool sql_statement_is_command(const char *statement)
{
    static const char *const commands[] = { "set", "reset", "dfs", "add", "list", "compile", "delete", NULL };
    static const char *const resources[] = { "jar", "jars", "file", "files", "archive", "archives", NULL };
    if (!sql_statement_starts_with(statement, commands))
        return false;
    const char *second = statement + word_length(statement);
    if (!g_ascii_isspace(*second))
        return *second == '\0' || *second == ';' || g_str_has_prefix(second, "--");
    second += strspn(second, " \t\r\n");
    if (sql_statement_starts_with(statement, (const char *const[]){ "delete", NULL }))
        return sql_statement_starts_with(second, resources);
    bool is_sql = sql_statement_starts_with(second, (const char *const[]){ "role", "autocommit", NULL }) &&
                  g_ascii_isspace(second[word_length(second)]);
    return !is_sql;
}

char *sql_quote_name(const char *name)
{
    GString *quoted = g_string_new(NULL);
    sql_append_quoted(quoted, name, strlen(name), '`');
    return g_string_free(quoted, false);
}

char *sql_quote_string(const char *text)
{
    GString *quoted = g_string_new("'");
    for (const char *at = text; *at; at++) {
        if (*at == '\'' || *at == '\\' || (*at == '{' && at > text && at[-1] == '$'))
            g_string_append_c(quoted, '\\');
        if ((unsigned char)*at < ' ')
            g_string_append_printf(quoted, "\\%03o", *at);
        else
            g_string_append_c(quoted, *at);
    }
    g_string_append_c(quoted, '\'');
    return g_string_free(quoted, false);
}
