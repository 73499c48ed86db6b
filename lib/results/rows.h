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
    unsigned limit;        /* the statement's LIMIT, which keeps the first rows in that order; 0 for none */
} RowRules;

/* NULL when two sets of saved rows agree, within the tolerance of their types. Otherwise, a description of the first
 * difference. */
char *rows_difference(const char *expected, const char *actual, const RowRules *rules);

/* For messages about answers of which the next call is true. */
#define ROWS_NOT_COMPARABLE "not comparable, since the order of NULLs or a tie decides which rows pass the LIMIT"

/* Whether two sets of rows that differ may both be right, as other rows passed the LIMIT. That is so when they differ
 * only in rows that tie with the last, or when the servers sort NULLs differently and a sort key is NULL. */
bool rows_limit_explains_difference(const char *expected, const char *actual, const RowRules *rules, bool nulls_differ);

typedef enum { ROWS_AGREE, ROWS_ARE_NOT_COMPARABLE, ROWS_DIFFER } RowsAgreement;

/* Judges the rows that two servers gave, of which neither is known to be right. Either is NULL if it was not saved.
 * Their order counts only with `in_order`, and as far as it is known. Sets *difference if they differ. */
RowsAgreement rows_judge(const char *first, const char *second, const RowRules *known, bool nulls_differ, bool in_order,
                         char **difference);
