/* Numbers and times as text, whatever the host program's locale is. */
#include "odbc/driver/value.h"

#include <math.h>

uint32_t four_digits[10000];

__attribute__((constructor)) static void fill_four_digits(void)
{
    for (uint32_t n = 0; n < G_N_ELEMENTS(four_digits); n++)
        four_digits[n] = n / 1000 | n / 100 % 10 << 8 | n / 10 % 10 << 16 | n % 10 << 24;
}

size_t format_long_integer(char *text, int64_t value)
{
    uint64_t size = value < 0 ? -(uint64_t)value : (uint64_t)value;
    size_t length = value < 0;
    *text = '-';
    if (size < EIGHT_DIGITS)
        return length + format_integer(text + length, (int64_t)size);
    length += format_integer(text + length, (int64_t)(size / EIGHT_DIGITS));
    memcpy(text + length, &(uint64_t){ GUINT64_TO_LE(eight_digits(size % EIGHT_DIGITS) | EIGHT_ZEROS) }, 8);
    return length + 8;
}

size_t format_hexadecimal(char *text, const char *bytes, size_t count)
{
    for (size_t i = 0; i < 2 * count; i++)
        text[i] = "0123456789ABCDEF"[(guchar)bytes[i / 2] >> (i % 2 ? 0 : 4) & 15];
    return 2 * count;
}

/* Digits and a scale that read back as `size`, and are the fewest that do apart from final zeros. It is from 1e-5 to
 * below 1e15. There the arithmetic is exact in 128 bits, at a fraction of the cost of printf and strtod. */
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

static size_t format_ordinary_real(char *text, double value)
{
    int scale = 0;
    char digits[NUMBER_TEXT_SIZE], *at = text;
    int count = (int)format_integer(digits, value == 0 ? 0 : round_real(fabs(value), &scale)), whole = count - scale;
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

size_t format_real(char *text, double value)
{
    static const char *const formats[] = { "%.15g", "%.16g", "%.17g" };
    if (!isfinite(value))
        return g_strlcpy(text, isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity", NUMBER_TEXT_SIZE);
    if (value == 0 || (fabs(value) >= 1e-5 && fabs(value) < 1e15))
        return format_ordinary_real(text, value);
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (g_ascii_strtod(g_ascii_formatd(text, NUMBER_TEXT_SIZE, formats[i], value), NULL) == value)
            break;
    }
    return g_strlcat(text, strpbrk(text, ".e") ? "" : ".0", NUMBER_TEXT_SIZE);
}

typedef struct {
    const char *at, *end;
} Scan;

static Scan scan_trimmed(const char *text, size_t length)
{
    Scan scan = { text, text + length };
    while (scan.at < scan.end && *scan.at == ' ')
        scan.at++;
    while (scan.at < scan.end && scan.end[-1] == ' ')
        scan.end--;
    return scan;
}

static bool accept_char(Scan *scan, char wanted)
{
    bool found = scan->at < scan->end && *scan->at == wanted;
    scan->at += found;
    return found;
}

static bool accept_minus(Scan *scan)
{
    return !accept_char(scan, '+') && accept_char(scan, '-');
}

static bool at_digit(const Scan *scan)
{
    return scan->at < scan->end && (unsigned)(*scan->at - '0') <= 9;
}

static int64_t skip_digits(Scan *scan)
{
    const char *start = scan->at;
    while (at_digit(scan))
        scan->at++;
    return scan->at - start;
}

/* -1 when there is no digit. It reads nine at most. */
static int accept_number(Scan *scan)
{
    int number = at_digit(scan) ? 0 : -1;
    for (int count = 0; count < 9 && at_digit(scan); count++)
        number = number * 10 + (*scan->at++ - '0');
    return number;
}

static bool push_digit(DecimalUnscaled *value, unsigned digit)
{
    const unsigned __int128 limit = (unsigned __int128)10000000000000000000U * 1000000000000000000U;
    bool fits = value->magnitude < limit;
    value->magnitude = value->magnitude * 10 + digit;
    return fits;
}

Outcome parse_decimal(const char *text, size_t length, int scale, DecimalUnscaled *value)
{
    Scan scan = scan_trimmed(text, length);
    *value = (DecimalUnscaled){ .negative = accept_minus(&scan) };
    Scan digits = scan;
    int64_t whole = skip_digits(&scan), fraction = accept_char(&scan, '.') ? skip_digits(&scan) : 0,
            kept = whole + scale;
    digits.end = scan.at;
    if (accept_char(&scan, 'e') || accept_char(&scan, 'E')) {
        int sign = accept_minus(&scan) ? -1 : 1, exponent = accept_number(&scan);
        if (exponent < 0)
            return OUTCOME_MALFORMED;
        kept += sign * exponent;
    }
    if (whole + fraction == 0 || scan.at != scan.end)
        return OUTCOME_MALFORMED;

    Outcome outcome = OUTCOME_EXACT;
    for (; digits.at < digits.end; digits.at++) {
        if (*digits.at == '.')
            continue;
        if (kept-- <= 0)
            outcome = *digits.at == '0' ? outcome : OUTCOME_FRACTION_LOST;
        else if (!push_digit(value, (unsigned)(*digits.at - '0')))
            return OUTCOME_OUT_OF_RANGE;
    }
    for (; kept > 0 && value->magnitude > 0; kept--) {
        if (!push_digit(value, 0))
            return OUTCOME_OUT_OF_RANGE;
    }
    value->negative &= value->magnitude > 0 || outcome == OUTCOME_FRACTION_LOST;
    return outcome;
}

static bool accept_part(Scan *scan, char separator, int lowest, int highest, SQLUSMALLINT *part)
{
    int number = !separator || accept_char(scan, separator) ? accept_number(scan) : -1;
    *part = (SQLUSMALLINT)number;
    return number >= lowest && number <= highest;
}

static bool accept_time(Scan *scan, SQL_TIMESTAMP_STRUCT *moment, Outcome *outcome)
{
    if (!accept_part(scan, 0, 0, 23, &moment->hour) || !accept_part(scan, ':', 0, 59, &moment->minute) ||
        !accept_part(scan, ':', 0, 59, &moment->second))
        return false;
    if (accept_char(scan, '.')) {
        for (int place = 0; place < 9; place++)
            moment->fraction = moment->fraction * 10 + (at_digit(scan) ? (unsigned)(*scan->at++ - '0') : 0);
        while (at_digit(scan))
            *outcome = *scan->at++ == '0' ? *outcome : OUTCOME_FRACTION_LOST;
    }
    return true;
}

static bool accept_date(Scan *scan, SQL_TIMESTAMP_STRUCT *moment)
{
    int sign = accept_minus(scan) ? -1 : 1;
    SQLUSMALLINT year;
    if (!accept_part(scan, 0, 0, G_MAXINT16, &year) || !accept_part(scan, '-', 1, 12, &moment->month))
        return false;
    moment->year = (SQLSMALLINT)(sign * year);
    /* The calendar repeats every 400 years, and GLib has no year 0. */
    int days = g_date_get_days_in_month(moment->month, (GDateYear)(year % 400 + 400));
    return accept_part(scan, '-', 1, days, &moment->day);
}

Outcome parse_moment(const char *text, size_t length, SQL_TIMESTAMP_STRUCT *moment)
{
    Scan scan = scan_trimmed(text, length);
    *moment = (SQL_TIMESTAMP_STRUCT){ 0 };
    Outcome outcome = OUTCOME_EXACT;
    bool only_time = scan.end - scan.at > 2 && scan.at[2] == ':';
    bool ok = only_time || accept_date(&scan, moment);
    if (ok && (only_time || accept_char(&scan, ' ') || accept_char(&scan, 'T')))
        ok = accept_time(&scan, moment, &outcome);
    return ok && scan.at == scan.end ? outcome : OUTCOME_MALFORMED;
}
