/* store_sales and store_returns. */
#include "tpcds/generator/tables/definitions.h"
#include "tpcds/generator/tables/party.h"

static const Channel channel = {
    .number = 0,
    .sales = STORE_SALES,
    .min_lines = 8,
    .max_lines = 16,
    .max_markup = 100,
    .min_return_delay = 4,
    .max_return_delay = 180,
    .permutation = 339,
    .line_count = { 323, 1 },
    .date = { 314, 2 },
    .first_item = { 316, 1 },
    .returned = { 336, 1 },
    .pricing = { 337, PRICE_DRAWS },
    .return_delay = { 292, 2, 1 },
    .return_pricing = { 312, REFUND_DRAWS },
};

enum { BUYER_STREAMS = 317 };

/* Always a store's first revision, whatever the date. */
static int32_t *draw_store(Fill *fill, Lanes *lanes, Stream stream)
{
    return draw_key_on(fill, lanes, stream, STORE, lanes_constant(lanes, FIRST_DATE));
}

static void fill_sales(Sales *sales)
{
    Fill *fill = sales->fill;
    Lanes *tickets = &sales->tickets;
    put(fill, sales->dates);
    put(fill, per_line(sales, draw_time(tickets, STREAM(315, 2), "store")));
    put(fill, sales_items(sales));
    put_party(fill, party_per_line(sales, party_draw(fill, tickets, BUYER_STREAMS)));
    put(fill, per_line(sales, draw_store(fill, tickets, STREAM(321, 1))));
    put(fill, draw_key(fill, &sales->lines, STREAM(322, 1), PROMOTION));
    put_ticket_numbers(sales);

    /* ss_ext_discount_amt holds the coupon. */
    static const Price amounts[] = { QUANTITY,        WHOLESALE_COST,     LIST_PRICE,     SALES_PRICE, COUPON,
                                     EXT_SALES_PRICE, EXT_WHOLESALE_COST, EXT_LIST_PRICE, EXT_TAX,     COUPON,
                                     NET_PAID,        NET_PAID_WITH_TAX,  NET_PROFIT };
    Numbers *prices = sales_prices(sales);
    for (size_t i = 0; i < G_N_ELEMENTS(amounts); i++)
        put(fill, prices[amounts[i]]);
}

static void fill_returns(Sales *sales)
{
    Fill *fill = sales->fill;
    Lanes *returns = &sales->returns;
    put(fill, sales_return_dates(sales));

    /* This stream has room for two draws a return, but packs its single ones together. */
    Lanes packed;
    lanes_within(&packed, &sales->tickets, 2 * channel.max_lines, sales->starts, sales->return_numbers);
    put(fill, draw_uniform(&packed, STREAM(293, 1), 8 * 3600 - 1, 17 * 3600 - 1));
    put(fill, sales_items(sales));

    Party party = party_draw(fill, returns, 295);
    const int32_t *buyers = per_line(sales, draw_key(fill, &sales->tickets, STREAM(BUYER_STREAMS, 1), CUSTOMER));
    party.keys[PARTY_CUSTOMER] =
        lanes_choose(returns, draw_uniform(returns, STREAM(301, 1), 1, 100), 80, buyers, party.keys[PARTY_CUSTOMER]);
    put_party(fill, party);
    put(fill, draw_store(fill, returns, STREAM(299, 1)));
    put(fill, draw_key(fill, returns, STREAM(300, 1), REASON));
    put_ticket_numbers(sales);
    put_refunds(sales);
}

static const uint8_t null_bits[] = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 14, 19, 20, 21 };

const TableDefinition store_sales_table = {
    .nulls = { { 338, 2 }, 900, 0x204, null_bits },
    .fill_lines = fill_sales,
    .channel = &channel,
};

const TableDefinition store_returns_table = {
    .nulls = { { 313, 2 }, 700, 0x204 },
    .fill_lines = fill_returns,
    .channel = &channel,
    .returns = true,
};
