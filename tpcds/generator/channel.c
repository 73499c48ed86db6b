#include "tpcds/generator/channel.h"

enum { DAYS_IN_CALENDAR = 366 };

/* Counts from FIRST_DATE; the first leap day lies in the third year. */
static int32_t new_years_day(int32_t year)
{
    return 365 * year + (year + 1) / 4;
}

static bool is_leap(int32_t year)
{
    return year % 4 == LEAP_YEAR_INDEX;
}

static void shuffle_items(Ledger *ledger, uint32_t state)
{
    int32_t count = ledger->item_count, *items = ledger->items = g_new(int32_t, (size_t)count + MAX_LINES);
    for (int32_t i = 0; i < count; i++)
        items[i] = i + 1;
    for (int32_t i = 0; i < count; i++) {
        state = random_multiply(state, RANDOM_MULTIPLIER);
        int32_t other = (int32_t)state % count, item = items[i];
        items[i] = items[other];
        items[other] = item;
    }
    memcpy(items + count, items, MAX_LINES * sizeof *items);
}

static int32_t weight_of_row(const Weights *weights, int32_t row)
{
    return weights->ends[row] - (row > 0 ? weights->ends[row - 1] : 0);
}

/* The calendar always has a row for 29 February, and dsdgen adds the row's number from 1 to New Year's Day. */
static int32_t day_of_row(int32_t year, int32_t row)
{
    return new_years_day(year) + row + 1;
}

static void share_drawn_dates(Ledger *ledger)
{
    for (int32_t year = 0; year < SALE_YEARS; year++) {
        const Weights *days = ledger->days[is_leap(year)];
        g_assert(days->shift == 0);
        ledger->years[year].first_date = FIRST_DATE + day_of_row(year, 0);
        ledger->years[year].day_of_level = days->guide;
        for (int32_t row = 0; row < DAYS_IN_CALENDAR; row++)
            ledger->sold[day_of_row(year, row)] += (double)weight_of_row(days, row) / days->total / SALE_YEARS;
    }
}

/* Each day gets a rounded quota, the first day one more, and the days go on until the tickets run out. */
static void share_rising_dates(Ledger *ledger, int64_t tickets)
{
    int64_t given = 1;
    for (int32_t day = 0, year = 0; day < DATE_SPAN; day++) {
        year += day == new_years_day(year + 1);
        const Weights *days = ledger->days[is_leap(year)];
        int64_t total = (int64_t)days->total * SALE_YEARS;
        given += (tickets * weight_of_row(days, day - new_years_day(year)) + total / 2) / total;
        ledger->tickets_before[day + 1] = MIN(given, tickets);
        ledger->sold[day] = (double)(ledger->tickets_before[day + 1] - ledger->tickets_before[day]) / (double)tickets;
    }
}

static void delay(const double *shares, int32_t min, int32_t max, double *delayed)
{
    for (int32_t day = 0; day + max < DATE_SPAN; day++) {
        double share = shares[day] / (max - min + 1);
        for (int32_t days = min; days <= max; days++)
            delayed[day + days] += share;
    }
}

Ledger *ledger_new(const Tpcds *tpcds, const Channel *channel)
{
    Ledger *ledger = g_new0(Ledger, 1);
    ledger->item_count = entities_in(tpcds->sizes[ITEM]);
    shuffle_items(ledger, stream_origin(tpcds->seed, channel->permutation));

    ledger->days[false] = distribution_weights("calendar", "sales");
    ledger->days[true] = distribution_weights("calendar", "leap_sales");
    if (channel->date.id)
        share_drawn_dates(ledger);
    else
        share_rising_dates(ledger, tpcds->sizes[channel->sales]);
    double shipped[DATE_SPAN] = { 0 };
    delay(ledger->sold, channel->min_ship_delay, channel->max_ship_delay, shipped);
    delay(shipped, channel->min_return_delay, channel->max_return_delay, ledger->returned);
    return ledger;
}

void ledger_free(Ledger *ledger)
{
    g_free(ledger->items);
    g_free(ledger);
}

int32_t ledger_first_key(const Ledger *ledger, int32_t date)
{
    for (int32_t year = 0; year < SALE_YEARS; year++) {
        int32_t row = date - FIRST_DATE - day_of_row(year, 0);
        if (row < DAYS_IN_CALENDAR)
            return year << DATE_KEY_SHIFT | (row > 0 ? ledger->days[is_leap(year)]->ends[row - 1] : 0);
    }
    return SALE_YEARS << DATE_KEY_SHIFT;
}

int32_t ledger_date_of_ticket(const Ledger *ledger, int64_t ticket)
{
    int32_t low = 0, high = DATE_SPAN;
    while (high - low > 1) {
        int32_t middle = (low + high) / 2;
        *(ledger->tickets_before[middle] <= ticket ? &low : &high) = middle;
    }
    return FIRST_DATE + low;
}

int64_t ledger_first_ticket(const Ledger *ledger, int32_t date)
{
    return ledger->tickets_before[CLAMP(date - FIRST_DATE, 0, DATE_SPAN)];
}
