/* A single value of a result, and how converting one went. */
#pragma once

#include "wire/result.h"

typedef enum { DRIVER_VALUE_NULL, DRIVER_VALUE_INTEGER, DRIVER_VALUE_REAL, DRIVER_VALUE_TEXT } DriverValueKind;

typedef struct {
    DriverValueKind kind;
    uint32_t length; /* of a text */
    union {
        int64_t integer;
        double real;
        const char *text; /* borrowed, and without a NUL */
    };
} DriverValue;

static inline DriverValue driver_value_text(const char *text, size_t length)
{
    return (DriverValue){ .kind = DRIVER_VALUE_TEXT, .length = (uint32_t)length, .text = text };
}

static inline DriverValue driver_value_at(const WireVector *vector, size_t row)
{
    if (wire_vector_is_null(vector, row))
        return (DriverValue){ .kind = DRIVER_VALUE_NULL };
    if (vector->item == WIRE_ITEM_DOUBLE)
        return (DriverValue){ .kind = DRIVER_VALUE_REAL, .real = wire_vector_double_unchecked(vector, row) };
    if (vector->item != WIRE_ITEM_STRING)
        return (DriverValue){ .kind = DRIVER_VALUE_INTEGER,
                              .integer = wire_vector_int_unchecked(vector, vector->item, row) };
    size_t length;
    const char *text = wire_vector_string_unchecked(vector, row, &length);
    return driver_value_text(text, length);
}

/* Worse ones come later, and those from DRIVER_OUTCOME_OUT_OF_RANGE on are errors. diagnostics.c has their SQLSTATEs.
 */
typedef enum {
    DRIVER_OUTCOME_EXACT,
    DRIVER_OUTCOME_TRUNCATED,
    DRIVER_OUTCOME_FRACTION_LOST,
    DRIVER_OUTCOME_OUT_OF_RANGE,
    DRIVER_OUTCOME_MALFORMED,
    DRIVER_OUTCOME_NO_CONVERSION,
    DRIVER_OUTCOME_NO_INDICATOR,
    DRIVER_OUTCOME_NO_MEMORY,
    DRIVER_OUTCOME_SIZE_TOO_SMALL, /* truncated, although the buffer has the size that the driver gave for the column */
    /* The rest are for parameters alone. */
    DRIVER_OUTCOME_UNFIT_FOR_COLUMN,
    DRIVER_OUTCOME_DIGITS_LOST,
    DRIVER_OUTCOME_TIME_LOST,
    DRIVER_OUTCOME_BAD_DATETIME,
    DRIVER_OUTCOME_BAD_LENGTH,
    DRIVER_OUTCOME_NO_DEFAULT,
} DriverOutcome;
