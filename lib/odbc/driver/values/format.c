#include "odbc/driver/values/format.h"

#include <math.h>

uint32_t driver_four_digits[10000];

__attribute__((constructor)) static void fill_four_digits(void)
{
    for (uint32_t n = 0; n < G_N_ELEMENTS(driver_four_digits); n++)
        driver_four_digits[n] = n / 1000 | n / 100 % 10 << 8 | n / 10 % 10 << 16 | n % 10 << 24;
}

size_t driver_format_long_integer(char *text, int64_t value)
{
    uint64_t size = value < 0 ? -(uint64_t)value : (uint64_t)value;
    size_t length = value < 0;
    *text = '-';
    if (size < DRIVER_EIGHT_DIGITS)
        return length + driver_format_integer(text + length, (int64_t)size);
    length += driver_format_integer(text + length, (int64_t)(size / DRIVER_EIGHT_DIGITS));
    memcpy(text + length,
           &(uint64_t){ GUINT64_TO_LE(driver_eight_digits(size % DRIVER_EIGHT_DIGITS) | DRIVER_EIGHT_ZEROS) }, 8);
    return length + 8;
}

size_t driver_format_hexadecimal(char *text, const char *bytes, size_t count)
{
    for (size_t i = 0; i < 2 * count; i++)
        text[i] = "0123456789ABCDEF"[(guchar)bytes[i / 2] >> (i % 2 ? 0 : 4) & 15];
    return 2 * count;
}

/* Finds an integer and a scale that read back as `size`, which is from 1e-5 to below 1e15. It tries one more digit at a
 * time, until the rounded number is nearer to `size` than to the next double; so the digits are the fewest that do,
 * apart from final zeros. In this range the arithmetic is exact in 128 bits, and much faster than printf and strtod. */
static int64_t round_real(double size, int *scale)
{
    static const double powers[] = { 1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,
                                     1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19 };
    int exponent;
    uint64_t mantissa = (uint64_t)(frexp(size, &exponent) * 0x1p53);
    int shift = 53 - exponent;
    /* 1233 / 4096 is log10(2). The first try has 14 or 15 significant digits. */
    *scale = CLAMP(13 - ((exponent - 1) * 1233 >> 12), 0, 19);
    for (unsigned __int128 power = (uint64_t)powers[*scale];; power *= 10, ++*scale) {
        unsigned __int128 exact = mantissa * power, half = (unsigned __int128)1 << (shift - 1);
        unsigned __int128 digits = (exact + half - 1 + (exact >> shift & 1)) >> shift; /* a tie goes to the even one */
        unsigned __int128 rounded = digits << shift, miss = rounded > exact ? rounded - exact : exact - rounded;
        /* Below a power of two, doubles lie twice as close. */
        if (miss * (mantissa == 1ULL << 52 && rounded < exact ? 4 : 2) < power)
            return (int64_t)digits;
    }
}

/* Writes no exponent, and at least one digit on each side of the point. */
static size_t format_ordinary_real(char *text, double value)
{
    int scale = 0;
    char digits[DRIVER_NUMBER_TEXT_SIZE], *at = text;
    int count = (int)driver_format_integer(digits, value == 0 ? 0 : round_real(fabs(value), &scale)),
        whole = count - scale;
    while (count > MAX(whole, 1) && digits[count - 1] == '0')
        count--;
    if (signbit(value))
        *at++ = '-';
    if (whole > 0)
        at = (char *)mempcpy(mempcpy(at, digits, (size_t)whole), ".0", 2) - (count > whole);
    else
        at = mempcpy(at, "0.00000", (size_t)(2 - whole));
    whole = MAX(whole, 0);
    return (size_t)((char *)mempcpy(at, digits + whole, (size_t)(count - whole)) - text);
}

size_t driver_format_real(char *text, double value)
{
    static const char *const formats[] = { "%.15g", "%.16g", "%.17g" };
    if (isnan(value))
        return g_strlcpy(text, "NaN", DRIVER_NUMBER_TEXT_SIZE);
    if (isinf(value))
        return g_strlcpy(text, value > 0 ? "Infinity" : "-Infinity", DRIVER_NUMBER_TEXT_SIZE);
    if (value == 0 || (fabs(value) >= 1e-5 && fabs(value) < 1e15))
        return format_ordinary_real(text, value);
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (g_ascii_strtod(g_ascii_formatd(text, DRIVER_NUMBER_TEXT_SIZE, formats[i], value), NULL) == value)
            break;
    }
    return g_strlcat(text, strpbrk(text, ".e") ? "" : ".0", DRIVER_NUMBER_TEXT_SIZE);
}
