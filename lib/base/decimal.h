/* Decimal numbers as text, whatever the locale is. A decimal is an unscaled integer and a scale, which is the number of
 * its digits that lie after the point: 12345 with a scale of 2 is 123.45. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    DECIMAL_MAX_DIGITS = 38, /* the largest precision, and the largest scale, that SQL engines have */
    DECIMAL_TEXT_SIZE = 42,  /* a sign, the 39 digits of the largest magnitude, a point and a NUL */
};

typedef struct {
    bool negative;
    unsigned __int128 magnitude;
} DecimalUnscaled;

static inline DecimalUnscaled decimal_from_int64(int64_t unscaled)
{
    return (DecimalUnscaled){ .negative = unscaled < 0,
                              .magnitude = unscaled < 0 ? 0 - (uint64_t)unscaled : (uint64_t)unscaled };
}

/* Writes exactly `scale` digits after the point and at least one before it, then a NUL. The scale is from 0, which
 * gives no point, to DECIMAL_MAX_DIGITS. Returns the length without the NUL. */
size_t decimal_format(char text[DECIMAL_TEXT_SIZE], DecimalUnscaled value, int scale);
