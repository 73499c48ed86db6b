#include "odbc/driver/values/parse.h"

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

/* Reads up to nine digits. Returns -1 when there is none. */
static int accept_number(Scan *scan)
{
    int number = at_digit(scan) ? 0 : -1;
    for (int count = 0; count < 9 && at_digit(scan); count++)
        number = number * 10 + (*scan->at++ - '0');
    return number;
}

/* Returns false if the number then has more than DECIMAL_MAX_DIGITS digits. */
static bool push_digit(DecimalUnscaled *value, unsigned digit)
{
    const unsigned __int128 limit = (unsigned __int128)10000000000000000000U * 1000000000000000000U;
    bool fits = value->magnitude < limit;
    value->magnitude = value->magnitude * 10 + digit;
    return fits;
}

DriverOutcome driver_parse_decimal(const char *text, size_t length, int scale, DecimalUnscaled *value)
{
    Scan scan = scan_trimmed(text, length);
    *value = (DecimalUnscaled){ .negative = accept_minus(&scan) };
    Scan digits = scan;
    int64_t whole = skip_digits(&scan);
    int64_t fraction = accept_char(&scan, '.') ? skip_digits(&scan) : 0;
    int64_t kept = whole + scale; /* the digits that lie before the point once the number is scaled */
    digits.end = scan.at;
    if (accept_char(&scan, 'e') || accept_char(&scan, 'E')) {
        int sign = accept_minus(&scan) ? -1 : 1, exponent = accept_number(&scan);
        if (exponent < 0)
            return DRIVER_OUTCOME_MALFORMED;
        kept += sign * exponent;
    }
    if (whole + fraction == 0 || scan.at != scan.end)
        return DRIVER_OUTCOME_MALFORMED;

    DriverOutcome outcome = DRIVER_OUTCOME_EXACT;
    for (; digits.at < digits.end; digits.at++) {
        if (*digits.at == '.')
            continue;
        if (kept-- <= 0)
            outcome = *digits.at == '0' ? outcome : DRIVER_OUTCOME_FRACTION_LOST;
        else if (!push_digit(value, (unsigned)(*digits.at - '0')))
            return DRIVER_OUTCOME_OUT_OF_RANGE;
    }
    for (; kept > 0 && value->magnitude > 0; kept--) {
        if (!push_digit(value, 0))
            return DRIVER_OUTCOME_OUT_OF_RANGE;
    }
    value->negative &= value->magnitude > 0 || outcome == DRIVER_OUTCOME_FRACTION_LOST;
    return outcome;
}

/* Reads the separator, unless that is 0, and then a number within the limits. */
static bool accept_part(Scan *scan, char separator, int lowest, int highest, SQLUSMALLINT *part)
{
    int number = !separator || accept_char(scan, separator) ? accept_number(scan) : -1;
    *part = (SQLUSMALLINT)number;
    return number >= lowest && number <= highest;
}

static bool accept_time(Scan *scan, SQL_TIMESTAMP_STRUCT *datetime, DriverOutcome *outcome)
{
    if (!accept_part(scan, 0, 0, 23, &datetime->hour) || !accept_part(scan, ':', 0, 59, &datetime->minute) ||
        !accept_part(scan, ':', 0, 59, &datetime->second))
        return false;
    if (accept_char(scan, '.')) {
        for (int place = 0; place < 9; place++)
            datetime->fraction = datetime->fraction * 10 + (at_digit(scan) ? (unsigned)(*scan->at++ - '0') : 0);
        while (at_digit(scan))
            *outcome = *scan->at++ == '0' ? *outcome : DRIVER_OUTCOME_FRACTION_LOST;
    }
    return true;
}

static bool accept_date(Scan *scan, SQL_TIMESTAMP_STRUCT *datetime)
{
    int sign = accept_minus(scan) ? -1 : 1;
    SQLUSMALLINT year;
    if (!accept_part(scan, 0, 0, G_MAXINT16, &year) || !accept_part(scan, '-', 1, 12, &datetime->month))
        return false;
    datetime->year = (SQLSMALLINT)(sign * year);
    /* The calendar repeats every 400 years, and GLib has no year 0. */
    int days = g_date_get_days_in_month(datetime->month, (GDateYear)(year % 400 + 400));
    return accept_part(scan, '-', 1, days, &datetime->day);
}

DriverOutcome driver_parse_datetime(const char *text, size_t length, SQL_TIMESTAMP_STRUCT *datetime)
{
    Scan scan = scan_trimmed(text, length);
    *datetime = (SQL_TIMESTAMP_STRUCT){ 0 };
    DriverOutcome outcome = DRIVER_OUTCOME_EXACT;
    bool only_time = scan.end - scan.at > 2 && scan.at[2] == ':';
    bool ok = only_time || accept_date(&scan, datetime);
    if (ok && (only_time || accept_char(&scan, ' ') || accept_char(&scan, 'T')))
        ok = accept_time(&scan, datetime, &outcome);
    return ok && scan.at == scan.end ? outcome : DRIVER_OUTCOME_MALFORMED;
}
