/* Lines of tickets: choosing them, and the values that the three channels make in the same way. */
#pragma once

#include "tpcds/generator/channel.h"

/* Tickets, each with a mask of some of its lines. */
typedef struct {
    size_t count;
    int64_t tickets[BATCH_CAPACITY];
    uint32_t masks[BATCH_CAPACITY + BATCH_PADDING];
    /* For a returns table: below each line of the mask, a bit for each earlier return of the ticket. */
    uint32_t returned[BATCH_CAPACITY + BATCH_PADDING];
} Choice;

/* A table serves every CPU; the baseline of x86-64 has no instruction for this. */
static inline unsigned count_lines(uint32_t mask)
{
    extern const uint8_t bits_in_byte[256];
    return bits_in_byte[mask & 0xFF] + bits_in_byte[mask >> 8];
}

typedef enum { ALL_LINES, DATED_LINES, UNDATED_LINES } LineFilter;

/* Sets the masks of `choice` to the lines that are rows of the table and pass the filter. `tickets` holds the same
 * tickets as lanes. */
void choice_find_lines(Choice *choice, Lanes *tickets, const TableDefinition *table, LineFilter filter);

/* For a returns table: empties the masks of tickets that can have no return in the `days` from `first_date` on. */
void choice_keep_timely(Choice *choice, Lanes *tickets, const TableDefinition *table, const int32_t *sale_dates,
                        int32_t first_date, int32_t days);

/* Keeps bit j of each mask only where the row at the lane's position j has no date. Lanes lie `stride` apart. */
void keep_undated(Lanes *lanes, const NullRule *rule, int stride, int positions, uint32_t *masks);

/* Moves tickets that have lines from `from`, starting at *next, to `to`, while *rows stays within a batch.
 * Returns whether `from` was used up. */
bool choice_move(const Choice *from, size_t *next, Choice *to, size_t *rows);

/* The keys of the tickets' dates, for a channel with a date stream. */
int32_t *draw_date_keys(Lanes *tickets, const Channel *channel, const Ledger *ledger);

/* The dates on which the tickets were sold, for any channel. */
int32_t *date_tickets(const Choice *choice, Lanes *tickets, const Channel *channel, const Ledger *ledger);

/* A batch of chosen lines. */
struct Sales {
    Fill *fill;
    const Channel *channel;
    const Ledger *ledger;
    const Choice *choice;
    Lanes tickets;
    Lanes lines, returns; /* a lane for each row; `returns` only for a returns table */
    int32_t *starts;      /* each ticket's first row */
    uint8_t *line_numbers, *return_numbers;
    int32_t *ticket_dates, *dates; /* of the sale, for each ticket and for each row */
};

/* The choice must have at most BATCH_CAPACITY lines. */
void sales_open(Sales *sales, Fill *fill, const TableDefinition *table, const Choice *choice);

/* Gives each row the value of its ticket. */
int32_t *per_line(Sales *sales, const int32_t *ticket_values);

/* A second of the day: an hour by the weights in a column of "hours", and a second in it. */
int32_t *draw_time(Lanes *lanes, Stream stream, const char *weights);

/* These have a value for each row. */
int32_t *sales_items(Sales *sales);
int32_t *sales_ship_dates(Sales *sales);
int32_t *sales_return_dates(Sales *sales);
Numbers *sales_prices(Sales *sales); /* indexed by Price */

void put_ticket_numbers(Sales *sales);

/* The last sixteen columns of catalog_sales and web_sales. */
void put_prices(Sales *sales);

/* The last ten columns of a returns table. */
void put_refunds(Sales *sales);
