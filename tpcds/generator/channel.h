/* The three sales channels, and what each needs to know about the whole data set before it can make one ticket. */
#pragma once

#include "tpcds/generator/fill.h"

/* Days from FIRST_DATE that cover every sale and return. */
enum { DATE_SPAN = 2300, RETURN_PERCENT = 10 };

/* A ticket has max_lines positions, of which it uses a random number. The streams of lines have a budget for each
 * position. So have those of returns, where a ticket's nth return takes its nth position, whichever line it is. */
struct Channel {
    int number;
    TableId sales;
    int32_t min_lines, max_lines;
    int32_t max_markup;                     /* percent */
    int32_t min_ship_delay, max_ship_delay; /* days; 0 in stores */
    int32_t min_return_delay, max_return_delay;
    int permutation; /* the stream that shuffles the items */
    /* Of tickets. Without a date stream, the date rises with the ticket's number. */
    Stream line_count, date, first_item;
    /* Of lines. */
    Stream returned, pricing, ship_delay;
    /* Of returns. The draw before the delay is a year that dsdgen discards. */
    Stream return_delay, return_pricing;
};

struct Ledger {
    int32_t item_count;
    int32_t *items; /* shuffled entities; the first MAX_LINES come again at the end */
    /* For a channel with a date stream: the day of the year by weight, in common and leap years. */
    const Weights *days[2];
    struct {
        int32_t first_date;
        const uint16_t *day_of_level;
    } years[SALE_YEARS];
    /* For a channel without: how many tickets lie before each day. */
    int64_t tickets_before[DATE_SPAN + 1];
    /* The share of all tickets that is sold, and of all returns that is made, on each day. */
    double sold[DATE_SPAN], returned[DATE_SPAN];
};

Ledger *ledger_new(const Tpcds *tpcds, const Channel *channel);
void ledger_free(Ledger *ledger);

/* For a channel with a date stream; see DateDraws. */
static inline int32_t ledger_date_of_key(const Ledger *ledger, int32_t key)
{
    int32_t year = key >> DATE_KEY_SHIFT, level = key & ((1 << DATE_KEY_SHIFT) - 1);
    return ledger->years[year].first_date + ledger->years[year].day_of_level[level];
}

/* The lowest key whose date is not before `date`. */
int32_t ledger_first_key(const Ledger *ledger, int32_t date);

/* For a channel without. */
int32_t ledger_date_of_ticket(const Ledger *ledger, int64_t ticket);
int64_t ledger_first_ticket(const Ledger *ledger, int32_t date);
