/* SQL as text: its tokens, and quoting. hive/sql/script.h splits scripts into statements. */
#pragma once

#include "base/error.h"

/* Servers disagree on where a string or a comment ends. */
typedef enum {
    DIALECT_HIVE,     /* also Spark's and Impala's: a backslash escapes a quote, except in Spark's r'...' */
    DIALECT_POSTGRES, /* a backslash escapes only in E'...', and $tag$ quotes */
    DIALECT_MYSQL,    /* a backslash escapes, # starts a comment, and -- does only before a blank */
    DIALECT_STANDARD, /* any other server's: a backslash is an ordinary character */
} SqlDialect;

/* The dialect of the server that ODBC calls by this name, such as "Apache Hive" or "PostgreSQL". */
SqlDialect sqltext_dialect_of(const char *server_name);

typedef enum {
    TOKEN_BLANK,
    TOKEN_LINE_COMMENT,
    TOKEN_BLOCK_COMMENT,
    TOKEN_QUOTED,
    TOKEN_WORD,
    TOKEN_SIGN
} SqlTokenKind;

typedef struct {
    SqlTokenKind kind;
    const char *end; /* just past it; NULL for a quote or comment that is never closed */
} SqlToken;

/* The token that starts at `at`, which is not the end of the text. Block comments nest, and a hint is one of them. */
SqlToken sqltext_token(const char *at, SqlDialect dialect);

/* The end of that token in Hive's dialect. */
const char *sqltext_token_end(const char *at);

/* Past any blanks and comments, in Hive's dialect. It stops at a comment that is never closed. */
const char *sqltext_skip_blanks(const char *at);

/* Whether a statement's first word, in any letter case, is one of `words`, which end in NULL. */
bool sqltext_starts_with(const char *statement, const char *const *words);

/* Whether a statement is a command: SET, DFS, ADD JAR or another that HiveServer2 keeps from its SQL parser. The rest
 * of a command is plain text, so it has no block comments and need not be made of tokens. */
bool sqltext_is_command(const char *statement);

/* `name`, in backquotes. */
char *sqltext_quote_name(const char *name);

/* 'text', escaped so that Hive and Spark read it back unchanged, and substitute no ${variable} in it. */
char *sqltext_quote_string(const char *text);
