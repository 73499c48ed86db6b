#include "results/tolerance.h"

#include <glib.h>
#include <math.h>

static const double double_share = 1e-9, real_share = 1e-5;
/* 23 / 40 is 0.575, which a double holds as a little less, so engines round it to 0.57 or to 0.58. */
static const double quotient_amount = 0.01 + 1e-9;

/* An __int128 holds every number of MAX_DIGITS digits. No SQL type has an exponent near MAX_EXPONENT. */
enum { MAX_DIGITS = 38, MAX_EXPONENT = 1000000 };

/* ---- Types */

ToleranceType tolerance_parse_type(const char *spelling)
{
    if (g_str_has_prefix(spelling, "decimal(")) {
        guint64 scale = g_ascii_strtoull(spelling + strlen("decimal("), NULL, 10);
        return (ToleranceType){ .family = TOLERANCE_DECIMAL, .scale = (int)MIN(scale, MAX_EXPONENT) };
    }
    if (g_str_equal(spelling, "decimal"))
        return (ToleranceType){ .family = TOLERANCE_DECIMAL, .scale = TOLERANCE_SCALE_UNKNOWN };
    if (g_str_equal(spelling, "integer"))
        return (ToleranceType){ .family = TOLERANCE_INTEGER };
    if (g_str_equal(spelling, "double") || g_str_equal(spelling, "float"))
        return (ToleranceType){ .family = TOLERANCE_DOUBLE };
    return (ToleranceType){ .family = g_str_equal(spelling, "real") ? TOLERANCE_REAL : TOLERANCE_TEXT };
}

Tolerance tolerance_between(ToleranceType a, ToleranceType b, bool quotient)
{
    ToleranceType exacter = a.family < b.family ? a : b, looser = a.family < b.family ? b : a;
    Tolerance tolerance = { .numeric = exacter.family != TOLERANCE_TEXT, .place = -1 };
    if (!tolerance.numeric)
        return tolerance;
    if (looser.family == TOLERANCE_DOUBLE || looser.family == TOLERANCE_REAL)
        tolerance.relative = looser.family == TOLERANCE_REAL ? real_share : double_share;
    if (exacter.family == TOLERANCE_DECIMAL && looser.family == TOLERANCE_DECIMAL && a.scale != b.scale)
        tolerance.place = MIN(a.scale, b.scale);
    /* A decimal may be the other's value, rounded or cut short. That is less than a whole unit, so a cent counts. */
    if (exacter.family == TOLERANCE_DECIMAL && looser.family != TOLERANCE_DECIMAL)
        tolerance.absolute = 0.999 * pow(10, -exacter.scale);
    if (quotient)
        tolerance.absolute = MAX(tolerance.absolute, quotient_amount);
    return tolerance;
}

bool tolerance_is_exact(const Tolerance *tolerance)
{
    return tolerance->place < 0 && tolerance->relative == 0 && tolerance->absolute == 0;
}

/* ---- Numbers, read without rounding, since a decimal has more digits than any float */

/* The number is sign * 0.DIGITS * 10^exponent. Its digits start and end with one that is not 0. */
typedef struct {
    int sign;                /* -1, 0 or 1 */
    const char *first, *end; /* the digits in the text; the point may lie among them */
    const char *point;       /* the end of the whole part in the text */
    int exponent;
} Number;

static bool read_exponent(const char *text, gint64 *exponent)
{
    *exponent = 0;
    if (*text != 'e' && *text != 'E')
        return !*text;
    return g_ascii_string_to_signed(text + 1, 10, -MAX_EXPONENT, MAX_EXPONENT, exponent, NULL);
}

static bool read_number(const char *text, Number *number)
{
    const char *start = text + (*text == '-' || *text == '+');
    const char *point = start + strspn(start, G_CSET_DIGITS);
    const char *end = *point == '.' ? point + 1 + strspn(point + 1, G_CSET_DIGITS) : point;
    gint64 exponent;
    if (end - start <= (*point == '.') || end - start > MAX_EXPONENT || !read_exponent(end, &exponent))
        return false;
    const char *first = start + strspn(start, "0.");
    while (end > first && (end[-1] == '0' || end[-1] == '.'))
        end--;
    *number = (Number){ .first = first, .end = end, .point = point };
    if (first < end) {
        number->sign = *text == '-' ? -1 : 1;
        number->exponent = (int)(exponent + (point - first) + (first > point));
    }
    return true;
}

static bool has_point_inside(const Number *number)
{
    return number->first < number->point && number->point < number->end;
}

static int count_digits(const Number *number)
{
    return (int)(number->end - number->first) - has_point_inside(number);
}

/* 0 past the last digit. */
static int digit_at(const Number *number, int index)
{
    if (index >= count_digits(number))
        return 0;
    const char *at = number->first + index;
    return at[has_point_inside(number) && at >= number->point] - '0';
}

static int compare_numbers(const Number *a, const Number *b)
{
    if (a->sign != b->sign)
        return a->sign - b->sign;
    int order = a->exponent - b->exponent;
    for (int i = 0, count = MAX(count_digits(a), count_digits(b)); !order && i < count; i++)
        order = digit_at(a, i) - digit_at(b, i);
    return a->sign * order;
}

int tolerance_count_places(const char *text)
{
    Number number;
    return read_number(text, &number) ? MAX(count_digits(&number) - number.exponent, 0) : 0;
}

/* The number in units of a place, rounded down and rounded up. Fails when it has too many digits. */
static bool count_units(const Number *number, int place, __int128 *low, __int128 *high)
{
    int digits = number->sign ? number->exponent + place : 0;
    if (digits > MAX_DIGITS)
        return false;
    __int128 units = 0;
    for (int i = 0; i < digits; i++)
        units = 10 * units + digit_at(number, i);
    bool has_rest = count_digits(number) > digits;
    *low = number->sign < 0 ? -units - has_rest : units;
    *high = *low + has_rest;
    return true;
}

static bool within_one_unit(const Number *a, const Number *b, int place)
{
    __int128 a_low, a_high, b_low, b_high;
    if (!count_units(a, place, &a_low, &a_high) || !count_units(b, place, &b_low, &b_high))
        return false;
    return a_high <= b_low + 1 && b_high <= a_low + 1;
}

/* ---- Values */

bool tolerance_allows(const Tolerance *tolerance, const char *a, const char *b)
{
    if (g_str_equal(a, b))
        return true;
    Number x, y;
    if (!tolerance->numeric || !read_number(a, &x) || !read_number(b, &y))
        return false;
    if (compare_numbers(&x, &y) == 0 || (tolerance->place >= 0 && within_one_unit(&x, &y, tolerance->place)))
        return true;
    double left = g_ascii_strtod(a, NULL), right = g_ascii_strtod(b, NULL);
    double allowed = MAX(tolerance->absolute, tolerance->relative * MAX(fabs(left), fabs(right)));
    /* Between large decimals, a double is too coarse to measure a small allowance with. */
    double error = DBL_EPSILON * fabs(left);
    return fabs(left - right) + error < allowed;
}

int tolerance_order(const Tolerance *tolerance, const char *a, const char *b)
{
    Number x, y;
    bool a_is_number = tolerance->numeric && read_number(a, &x), b_is_number = tolerance->numeric && read_number(b, &y);
    if (a_is_number && b_is_number)
        return compare_numbers(&x, &y);
    return a_is_number != b_is_number ? a_is_number - b_is_number : strcmp(a, b);
}
