/* SQL as text: its tokens, and quoting. hive/sql/script.h splits scripts into statements. */
#pragma once

#include "base/error.h"

/* Servers disagree on where a string or a comment ends. Each engine in hive/engine has one of these. */
typedef struct {
    bool backslash_escapes;    /* in a string, a quote after a backslash does not end it */
    bool backslash_may_escape; /* that is not known, so a script whose meaning depends on it is refused */
    bool has_raw_strings;      /* r'...', in which a backslash is an ordinary character */
    bool has_escape_strings;   /* E'...', in which a backslash escapes */
    bool has_dollar_quotes;    /* $$...$$ and $tag$...$tag$ */
    bool has_hash_comments;    /* # starts a comment */
    bool dashes_need_blank;    /* -- starts a comment only before a blank */
    bool has_directives;       /* a block comment that starts with + or ! may be an order, even before the first word */
    bool follows_beeline;      /* a line that starts with # is dropped, and SET and other commands are plain text */
} SqlSyntax;

/* That of Hive, Spark and Impala. */
extern const SqlSyntax sql_syntax_hive;

/* That of Trino and Presto. */
extern const SqlSyntax sql_syntax_trino;

/* Appends text, which may hold NULs, between two marks as standard SQL does: only the mark means anything inside, and
 * is doubled. Hive's strings do not follow this rule. */
void sql_append_quoted(GString *sql, const char *text, size_t length, char mark);

typedef enum {
    SQL_TOKEN_BLANK,
    SQL_TOKEN_LINE_COMMENT,
    SQL_TOKEN_BLOCK_COMMENT,
    SQL_TOKEN_QUOTED,
    SQL_TOKEN_WORD,
    SQL_TOKEN_SIGN
} SqlTokenKind;

typedef struct {
    SqlTokenKind kind;
    const char *end; /* just past it; NULL for a quote or comment that is never closed */
} SqlToken;

/* The token that starts at `at`, which is not the end of the text. Block comments nest, and a hint is one of them. */
SqlToken sql_token_read(const char *at, const SqlSyntax *syntax);

/* The end of that token in Hive's syntax. */
const char *sql_token_end(const char *at);

/* Past any blanks and comments, in Hive's syntax. It stops at a comment that is never closed. */
const char *sql_skip_blanks(const char *at);

/* The same in any syntax. */
const char *sql_skip_blanks_in(const char *at, const SqlSyntax *syntax);

/* Whether a statement's first word, in any letter case, is one of `words`, which end in NULL. */
bool sql_statement_starts_with(const char *statement, const char *const *words);

/* Whether a statement is a command: SET, DFS, ADD JAR or another that HiveServer2 keeps from its SQL parser. The rest
 * of a command is plain text, so it has no block comments and need not be made of tokens. */
bool sql_statement_is_command(const char *statement);

/* `name`, in backquotes. */
char *sql_quote_name(const char *name);

/* 'text', escaped so that Hive and Spark read it back unchanged, and substitute no ${variable} in it. */
char *sql_quote_string(const char *text);
