#include "tpcds/generator/sales.h"

#include <pthread.h>

/* For each byte, the places of its set bits, a byte each. */
static uint64_t places_in_byte[256];

static void tabulate_places(void)
{
    for (unsigned byte = 0; byte < 256; byte++) {
        uint8_t *places = (uint8_t *)&places_in_byte[byte];
        for (unsigned rest = byte; rest; rest &= rest - 1)
            *places++ = (uint8_t)__builtin_ctz(rest);
    }
}

/* Lists the lines without a branch on the masks, which no predictor could learn. */
static void number_lines(Sales *sales)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, tabulate_places);
    const Choice *choice = sales->choice;
    uint8_t *numbers = sales->line_numbers;
    int32_t *starts = sales->starts;
    unsigned row = 0;
    for (size_t i = 0; i < choice->count; i++) {
        uint32_t mask = choice->masks[i];
        uint64_t low = places_in_byte[mask & 0xFF], high = places_in_byte[mask >> 8] + UINT64_C(0x0808080808080808);
        memcpy(numbers + row, &low, sizeof low);
        memcpy(numbers + row + count_lines(mask & 0xFF), &high, sizeof high);
        starts[i] = (int32_t)row;
        row += count_lines(mask);
    }
    starts[choice->count] = (int32_t)row;
}

int32_t *draw_date_keys(Lanes *tickets, const Channel *channel, const Ledger *ledger)
{
    uint32_t seeds[2];
    lanes_seeds(tickets, channel->date, 1, seeds, 2);
    DateDraws draws = { seeds[0], seeds[1], divisor_new(ledger->days[false]->total),
                        divisor_new(ledger->days[true]->total) };
    int32_t *keys = lanes_array(tickets);
    tickets->workspace->arithmetic->date_keys(lanes_factors(tickets, channel->date.budget), &draws, keys,
                                              tickets->count);
    return keys;
}

int32_t *date_tickets(const Choice *choice, Lanes *tickets, const Channel *channel, const Ledger *ledger)
{
    if (channel->date.id) {
        int32_t *dates = draw_date_keys(tickets, channel, ledger);
        for (size_t i = 0; i < choice->count; i++)
            dates[i] = ledger_date_of_key(ledger, dates[i]);
        return dates;
    }
    /* A choice lists its tickets in rising order. */
    int32_t *dates = lanes_array(tickets), date = ledger_date_of_ticket(ledger, choice->tickets[0]);
    for (size_t i = 0; i < choice->count; i++) {
        while (ledger->tickets_before[date - FIRST_DATE + 1] <= choice->tickets[i])
            date++;
        dates[i] = date;
    }
    return dates;
}

void sales_open(Sales *sales, Fill *fill, const TableDefinition *table, const Choice *choice)
{
    const Channel *channel = sales->channel = table->channel;
    sales->fill = fill;
    sales->ledger = fill->tpcds->ledgers[channel->number];
    sales->choice = choice;
    lanes_at(&sales->tickets, &fill->workspace, choice->tickets, choice->count);
    sales->starts = lanes_array(&sales->tickets);
    sales->line_numbers = (uint8_t *)lanes_array(&sales->tickets);
    number_lines(sales);
    lanes_within(&sales->lines, &sales->tickets, channel->max_lines, sales->starts, sales->line_numbers);

    if (table->returns) {
        const int32_t *returned = per_line(sales, (const int32_t *)choice->returned);
        sales->return_numbers = (uint8_t *)lanes_array(&sales->lines);
        for (size_t i = 0; i < sales->lines.count; i++)
            sales->return_numbers[i] =
                (uint8_t)count_lines((uint32_t)returned[i] & ((1u << sales->line_numbers[i]) - 1));
        lanes_within(&sales->returns, &sales->tickets, channel->max_lines, sales->starts, sales->return_numbers);
    }
    sales->ticket_dates = date_tickets(choice, &sales->tickets, channel, sales->ledger);
    sales->dates = per_line(sales, sales->ticket_dates);
}

int32_t *per_line(Sales *sales, const int32_t *ticket_values)
{
    int32_t *values = lanes_array(&sales->lines);
    sales->fill->workspace.arithmetic->repeat(ticket_values, sales->starts, values, sales->tickets.count);
    return values;
}

int32_t *draw_time(Lanes *lanes, Stream stream, const char *weights)
{
    const int32_t *hours = draw_row(lanes, stream, "hours", weights);
    int32_t *seconds = draw_uniform(lanes, later(stream, 1), 0, 3599);
    for (size_t i = 0; i < lanes->count; i++)
        seconds[i] += hours[i] * 3600;
    return seconds;
}

/* A ticket's lines take consecutive items of the shuffled list, from a random place on. */
int32_t *sales_items(Sales *sales)
{
    const int32_t *shuffled = sales->ledger->items;
    const uint8_t *lines = sales->line_numbers;
    int32_t *items =
        per_line(sales, draw_uniform(&sales->tickets, sales->channel->first_item, 1, sales->ledger->item_count));
    for (size_t i = 0; i < sales->lines.count; i++)
        items[i] = shuffled[items[i] + lines[i]];
    return revise_keys(sales->fill, &sales->lines, ITEM, items, sales->dates);
}

int32_t *sales_ship_dates(Sales *sales)
{
    const Channel *channel = sales->channel;
    if (!channel->ship_delay.id)
        return sales->dates;
    return lanes_add(
        &sales->lines, sales->dates,
        draw_uniform(&sales->lines, channel->ship_delay, channel->min_ship_delay, channel->max_ship_delay));
}

int32_t *sales_return_dates(Sales *sales)
{
    const Channel *channel = sales->channel;
    const int32_t *delays =
        draw_uniform(&sales->returns, channel->return_delay, channel->min_return_delay, channel->max_return_delay);
    return lanes_add(&sales->returns, sales_ship_dates(sales), delays);
}

Numbers *sales_prices(Sales *sales)
{
    Workspace *workspace = &sales->fill->workspace;
    uint32_t seeds[PRICE_DRAWS];
    lanes_seeds(&sales->lines, sales->channel->pricing, 1, seeds, PRICE_DRAWS);
    Numbers *prices = workspace_take(workspace, PRICE_COUNT);
    workspace->arithmetic->price_sales(lanes_factors(&sales->lines, PRICE_DRAWS), seeds,
                                       divisor_new(sales->channel->max_markup + 1), prices, sales->lines.count);
    return prices;
}

void put_prices(Sales *sales)
{
    Numbers *prices = sales_prices(sales);
    for (int price = QUANTITY; price <= NET_PROFIT; price++)
        put(sales->fill, prices[price]);
}

void put_refunds(Sales *sales)
{
    Workspace *workspace = &sales->fill->workspace;
    uint32_t seeds[REFUND_DRAWS];
    lanes_seeds(&sales->returns, sales->channel->return_pricing, 1, seeds, REFUND_DRAWS);
    Numbers *refunds = workspace_take(workspace, REFUND_COUNT);
    workspace->arithmetic->price_returns(lanes_factors(&sales->returns, REFUND_DRAWS), seeds, sales_prices(sales),
                                         refunds, sales->returns.count);
    for (int i = 0; i < REFUND_COUNT; i++)
        put(sales->fill, refunds[i]);
}

void put_ticket_numbers(Sales *sales)
{
    int64_t *numbers = put_column(sales->fill)->int64;
    for (size_t i = 0; i < sales->tickets.count; i++) {
        /* Always a whole ticket's worth: the next ticket overwrites the excess. */
        int64_t *lines = numbers + sales->starts[i], number = sales->choice->tickets[i] + 1;
#pragma GCC unroll 16
        for (int line = 0; line < MAX_LINES; line++)
            lines[line] = number;
    }
}
