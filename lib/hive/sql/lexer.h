/* Cuts one script's text into pieces. Only this folder uses it; others use hive/sql/script.h. */
#pragma once

#include "hive/sql/sqltext.h"

typedef enum {
    PIECE_END,       /* the text is used up */
    PIECE_STATEMENT, /* SQL, or a command such as SET */
    PIECE_SOURCE,    /* source FILE */
    PIECE_BEELINE,   /* a line that starts with an exclamation mark */
} PieceKind;

typedef struct {
    const char *at; /* what is still to be read */
    int line;       /* that `at` is on, from 1 */
    const SqlSyntax *syntax;
    bool unfinished; /* the text ended inside a statement, quote or comment */

    /* The piece that was read last. */
    PieceKind kind;
    GString *piece;
    int piece_line;
} Lexer;

void lexer_init(Lexer *lexer, const char *text, const SqlSyntax *syntax);
void lexer_clear(Lexer *lexer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lexer, lexer_clear)

/* Reads the next piece. A failure leaves `line` at the fault. */
MUST_CHECK bool lexer_next(Lexer *lexer, GError **error);
