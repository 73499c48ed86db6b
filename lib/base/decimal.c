#include "base/decimal.h"

/* Dividing 128 bits is several times slower than dividing 64, and few numbers need it. */
static char take_last_digit(unsigned __int128 *magnitude)
{
    unsigned __int128 rest = *magnitude <= UINT64_MAX ? (uint64_t)*magnitude / 10 : *magnitude / 10;
    char digit = (char)('0' + (int)(*magnitude - rest * 10));
    *magnitude = rest;
    return digit;
}

size_t decimal_format(char text[DECIMAL_TEXT_SIZE], DecimalUnscaled value, int scale)
{
    char reversed[DECIMAL_TEXT_SIZE];
    size_t count = 0;
    for (int place = 0; value.magnitude > 0 || place <= scale; place++) {
        if (place == scale && scale > 0)
            reversed[count++] = '.';
        reversed[count++] = take_last_digit(&value.magnitude);
    }

    size_t length = 0;
    if (value.negative)
        text[length++] = '-';
    while (count > 0)
        text[length++] = reversed[--count];
    text[length] = '\0';
    return length;
}
