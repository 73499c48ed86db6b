#include "base/decimal.h"

size_t decimal_format(char text[DECIMAL_TEXT_SIZE], DecimalUnscaled value, int scale)
{
    char reversed[DECIMAL_TEXT_SIZE];
    size_t count = 0;
    for (int place = 0; value.magnitude > 0 || place <= scale; place++) {
        if (place == scale && scale > 0)
            reversed[count++] = '.';
        reversed[count++] = (char)('0' + (int)(value.magnitude % 10));
        value.magnitude /= 10;
    }

    size_t length = 0;
    if (value.negative)
        text[length++] = '-';
    while (count > 0)
        text[length++] = reversed[--count];
    text[length] = '\0';
    return length;
}
