/* Numbers as text, whatever the host program's locale is. Much of a large fetch is spent here, so an integer is written
 * eight digits at a time, from a table. */
#pragma once

#include "base/decimal.h"

#include <glib.h>

enum { DRIVER_INTEGER_TEXT_SIZE = sizeof "-9223372036854775808", DRIVER_NUMBER_TEXT_SIZE = 48 };
G_STATIC_ASSERT((int)DRIVER_NUMBER_TEXT_SIZE >= (int)DECIMAL_TEXT_SIZE);

/* Writes no NUL, and returns the length. It may overwrite up to 20 bytes, however short the number is. */
size_t driver_format_long_integer(char *text, int64_t value);

/* Likewise, in up to DRIVER_NUMBER_TEXT_SIZE bytes. The text reads back as exactly the same number. */
size_t driver_format_real(char *text, double value);

/* Writes two digits for each byte, and no NUL. Returns the length. */
size_t driver_format_hexadecimal(char *text, const char *bytes, size_t count);

#define DRIVER_EIGHT_DIGITS 100000000U         /* the first number with more than eight digits */
#define DRIVER_EIGHT_ZEROS 0x3030303030303030U /* "00000000", which turns eight digits into characters */

/* For each number below 10,000, a digit in each byte, the first in the lowest. */
extern uint32_t driver_four_digits[10000] __attribute__((visibility("hidden")));

/* The same for a number below DRIVER_EIGHT_DIGITS. */
static inline uint64_t driver_eight_digits(uint64_t value)
{
    return driver_four_digits[(uint32_t)value / 10000] | (uint64_t)driver_four_digits[(uint32_t)value % 10000] << 32;
}

/* Counts the leading zeros in what driver_eight_digits gives, but never the last digit. */
static inline size_t driver_leading_zeros(uint64_t digits)
{
    return (size_t)__builtin_ctzll(digits | 1ULL << 56) / 8;
}

/* driver_format_long_integer, with the usual case inline. */
G_ALWAYS_INLINE static inline size_t driver_format_integer(char *text, int64_t value)
{
    if (G_UNLIKELY((uint64_t)value >= DRIVER_EIGHT_DIGITS))
        return driver_format_long_integer(text, value);
    uint64_t digits = driver_eight_digits((uint64_t)value);
    size_t zeros = driver_leading_zeros(digits);
    memcpy(text, &(uint64_t){ GUINT64_TO_LE((digits | DRIVER_EIGHT_ZEROS) >> zeros * 8) }, 8);
    return 8 - zeros;
}
