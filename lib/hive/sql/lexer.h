/* Splits one script's text into items: statements, and the orders that Beeline itself carries out. Only this folder
 * uses it; others use hive/sql/script.h. */
#pragma once

#include "hive/sql/text.h"

typedef enum {
    SCRIPT_ITEM_END,       /* the text is used up */
    SCRIPT_ITEM_STATEMENT, /* SQL, or a command such as SET */
    SCRIPT_ITEM_SOURCE,    /* source FILE */
    SCRIPT_ITEM_BEELINE,   /* a line that starts with an exclamation mark */
} ScriptItemKind;

typedef struct {
    const char *at; /* what is still to be read */
    int line;       /* the line that `at` is on, from 1 */
    const SqlSyntax *syntax;
    bool unfinished; /* the text ended inside a statement, quote or comment */

    /* The item that was read last. */
    ScriptItemKind kind;
    GString *item;
    int item_line;
} ScriptLexer;

void script_lexer_init(ScriptLexer *lexer, const char *text, const SqlSyntax *syntax);
void script_lexer_clear(ScriptLexer *lexer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScriptLexer, script_lexer_clear)

/* Reads the next item. A failure leaves `line` at the fault. */
MUST_CHECK bool script_lexer_next(ScriptLexer *lexer, GError **error);
