/* How far two values of a result may differ and still be the same answer. It follows from their columns' types. */
#pragma once

#include <stdbool.h>

/* From the most exact to the least. */
typedef enum {
    TOLERANCE_TEXT,
    TOLERANCE_INTEGER,
    TOLERANCE_DECIMAL,
    TOLERANCE_DOUBLE,
    TOLERANCE_REAL, /* a float of four bytes */
} ToleranceFamily;

enum { TOLERANCE_SCALE_UNKNOWN = -1 };

typedef struct {
    ToleranceFamily family;
    int scale; /* a decimal's digits after the point, or TOLERANCE_SCALE_UNKNOWN */
} ToleranceType;

/* Reads a type as saved rows spell it: text, boolean, integer, decimal(SCALE), double or real. A bare "decimal" has an
 * unknown scale, "float" is a double, and any other word is text. */
ToleranceType tolerance_parse_type(const char *spelling);

typedef struct {
    bool numeric;    /* When false, the texts must be equal. */
    int place;       /* Decimals may differ by one unit in this place after the point; -1 for no such allowance. */
    double relative; /* Numbers may differ by this share of their size, */
    double absolute; /* or by this amount. */
} Tolerance;

/* A `quotient` is a division that the query rounds to two places. Engines break its ties differently, so it may differ
 * by 0.01 whatever its type. */
Tolerance tolerance_between(ToleranceType a, ToleranceType b, bool quotient);

bool tolerance_is_exact(const Tolerance *tolerance);
bool tolerance_allows(const Tolerance *tolerance, const char *a, const char *b);

/* A total order on such values, in which equal numbers tie however they are written. */
int tolerance_order(const Tolerance *tolerance, const char *a, const char *b);

/* The digits that a number needs after the point; 0 for text that is no number. */
int tolerance_count_places(const char *text);
