/* The Gregorian calendar as arithmetic, for loops in which GDate's calls would cost more than the rest of the row.
 * Years are counted from 1 March here, so that the leap day comes last. For the years 1 to 9999. */
#pragma once

#include <stdint.h>

typedef struct {
    int32_t year, month, day; /* month and day count from 1 */
} Date;

enum { DATE_DAYS_FROM_MARCH_0000_TO_1970 = 719468, DAYS_IN_400_YEARS = 146097, DAYS_IN_4_YEARS = 1461 };

/* `days` counts from 1970-01-01. */
static inline Date date_from_days(int32_t days)
{
    uint32_t quarter_days = 4 * (uint32_t)(days + DATE_DAYS_FROM_MARCH_0000_TO_1970) + 3;
    uint32_t century = quarter_days / DAYS_IN_400_YEARS, in_century = quarter_days % DAYS_IN_400_YEARS | 3;
    uint32_t year = 100 * century + in_century / DAYS_IN_4_YEARS, day = in_century % DAYS_IN_4_YEARS / 4;
    uint32_t month = (5 * day + 2) / 153, next_year = month >= 10;
    return (Date){ .year = (int32_t)(year + next_year),
                   .month = (int32_t)(month + 3 - 12 * next_year),
                   .day = (int32_t)(day - (153 * month + 2) / 5 + 1) };
}

static inline int32_t date_to_days(Date date)
{
    int32_t year = date.year - (date.month <= 2), month = (date.month + 9) % 12;
    return 365 * year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + date.day - 1 -
           DATE_DAYS_FROM_MARCH_0000_TO_1970;
}
