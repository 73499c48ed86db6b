/* The saved rows of a statement: checking their digest, and comparing two sets of them.
 *
 * As text, rows are lines of tab-separated values, with \N for NULL and \\, \t, \n, \r and \0 as escapes. Saved rows
 * start with a line of NAME:TYPE for each column. */
#pragma once

#include <stdbool.h>

enum { ROWS_MAX_KEPT_BYTES = 16 << 20 };

/* Whether saved rows are those that gave this digest, which is the sum of the XXH3 hashes of their lines, in hex. */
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

/* The difference to report when two digests differ, and the rows of either are not at hand. */
char *rows_describe_missing(void);
