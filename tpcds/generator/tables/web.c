/* web_sales and web_returns. */
#include "tpcds/generator/tables/definitions.h"
#include "tpcds/generator/tables/party.h"

static const Channel channel = {
    .number = 2,
    .sales = WEB_SALES,
    .min_lines = 8,
    .max_lines = 16,
    .max_markup = 200,
    .min_ship_delay = 1,
    .max_ship_delay = 120,
    .min_return_delay = 2,
    .max_return_delay = 240,
    .permutation = 446,
    .line_count = { 426, 1 },
    .date = { 409, 2 },
    .first_item = { 412, 1 },
    .returned = { 445, 1 },
    .pricing = { 443, PRICE_DRAWS },
    .ship_delay = { 411, 1 },
    .return_delay = { 383, 2, 1 },
    .return_pricing = { 407, REFUND_DRAWS },
};

enum { BUYER_STREAMS = 413 };

/* dsdgen's test is the wrong way round, so that most orders are gifts. */
static Party draw_receivers(Sales *sales, Party buyer)
{
    Lanes *tickets = &sales->tickets;
    Party other =
        party_draw_from(sales->fill, tickets, (Stream[]){ { 417, 2, 1 }, { 418, 2 }, { 419, 1 }, { 420, 1 } });
    return party_per_line(sales, party_choose(tickets, draw_uniform(tickets, STREAM(417, 2), 0, 99), 8, buyer, other));
}

static int32_t *draw_pages(Sales *sales)
{
    return draw_key_on(sales->fill, &sales->lines, STREAM(421, 1), WEB_PAGE, sales->dates);
}

static void fill_sales(Sales *sales)
{
    Fill *fill = sales->fill;
    Lanes *lines = &sales->lines;
    Party buyer = party_draw(fill, &sales->tickets, BUYER_STREAMS);
    put(fill, sales->dates);
    put(fill, per_line(sales, draw_time(&sales->tickets, STREAM(410, 2), "remote")));
    put(fill, sales_ship_dates(sales));
    put(fill, sales_items(sales));
    put_party(fill, party_per_line(sales, buyer));
    put_party(fill, draw_receivers(sales, buyer));
    put(fill, draw_pages(sales));
    put(fill, draw_key_on(fill, lines, STREAM(422, 1), WEB_SITE, sales->dates));
    put(fill, draw_key(fill, lines, STREAM(423, 1), SHIP_MODE));
    put(fill, draw_key(fill, lines, STREAM(424, 1), WAREHOUSE));
    put(fill, draw_key(fill, lines, STREAM(425, 1), PROMOTION));
    put_ticket_numbers(sales);
    put_prices(sales);
}

static void fill_returns(Sales *sales)
{
    Fill *fill = sales->fill;
    Lanes *returns = &sales->returns;
    put(fill, sales_return_dates(sales));
    put(fill, draw_time(returns, STREAM(384, 2), "remote"));
    put(fill, sales_items(sales));

    /* The same party returns the goods and is refunded. */
    Party receiver = draw_receivers(sales, party_draw(fill, &sales->tickets, BUYER_STREAMS));
    Party party = party_choose(returns, draw_uniform(returns, STREAM(390, 1), 0, 99), 7, receiver,
                               party_draw(fill, returns, 386));
    put_party(fill, party);
    put_party(fill, party);
    put(fill, draw_pages(sales));
    put(fill, draw_key(fill, returns, STREAM(395, 1), REASON));
    put_ticket_numbers(sales);
    put_refunds(sales);
}

const TableDefinition web_sales_table = {
    .nulls = { { 444, 2 }, 5, 0x20008 },
    .fill_lines = fill_sales,
    .channel = &channel,
};

const TableDefinition web_returns_table = {
    .nulls = { { 408, 2 }, 900, 0x2004 },
    .fill_lines = fill_returns,
    .channel = &channel,
    .returns = true,
};
