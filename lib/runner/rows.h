/* A statement's rows: taking them in, their digest, and comparing two sets of them.
 *
 * As text, rows are lines of tab-separated values, with \N for NULL and \\, \t, \n, \r and \0 as escapes. Saved rows
 * start with a line of NAME:TYPE for each column. */
#pragma once

#include "odbc/client/odbcclient.h"

enum { ROWS_MAX_KEPT_BYTES = 16 << 20 };

typedef struct {
    int64_t count;
    bool vacant;     /* no row, or a single one of NULLs and zeros: what empty tables give */
    char digest[17]; /* ignores the order of rows, trailing spaces, and the zeros that end a fraction */
    char *text;      /* with its first line; NULL above ROWS_MAX_KEPT_BYTES */
} Capture;

/* Reads a result to its end. */
MUST_CHECK bool capture_rows(Capture *capture, OdbcResult *result, GError **error);
void capture_clear(Capture *capture);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Capture, capture_clear)

/* Whether saved rows are those that gave this digest. */
bool rows_have_digest(const char *saved, const char *digest);

/* What is known of a statement, beyond its rows. */
typedef struct {
    /* The columns that the rows are sorted by, such as "2,1": rows that tie on them may come in any order. A ? stands
     * for a key that is not a column, and then no row may move. With "-", any row may. */
    const char *order_by;
    const char *quotients; /* the columns that are quotients, such as "3,5", or "-"; see tolerance.h */
    bool exact_decimals;   /* The expected decimals were never rounded, so more digits after them must be zeros. */
} RowRules;

/* NULL when two sets of saved rows agree, within the tolerance of their types. Otherwise, a description of the first
 * difference. */
char *rows_difference(const char *expected, const char *actual, const RowRules *rules);

/* What follows the first line of saved rows. */
const char *rows_body(const char *saved);
