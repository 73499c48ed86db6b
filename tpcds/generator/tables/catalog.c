/* catalog_sales and catalog_returns. */
#include "tpcds/generator/tables/definitions.h"
#include "tpcds/generator/tables/party.h"

static const Channel channel = {
    .number = 1,
    .sales = CATALOG_SALES,
    .min_lines = 4,
    .max_lines = 14,
    .max_markup = 200,
    .min_ship_delay = 2,
    .max_ship_delay = 90,
    .min_return_delay = 4,
    .max_return_delay = 180,
    .permutation = 110,
    .line_count = { 92, 1 },
    .first_item = { 90, 1 },
    .returned = { 112, 1 },
    .pricing = { 109, PRICE_DRAWS },
    .ship_delay = { 77, 1 },
    .return_delay = { 46, 2, 1 },
    .return_pricing = { 74, REFUND_DRAWS },
};

static void draw_parties(Sales *sales, Party *billed, Party *shipped)
{
    Lanes *tickets = &sales->tickets;
    Party buyer = party_draw(sales->fill, tickets, 78);
    Party other = party_draw_from(sales->fill, tickets, (Stream[]){ { 82, 2, 1 }, { 83, 1 }, { 84, 1 }, { 85, 1 } });
    const int32_t *gift = draw_uniform(tickets, STREAM(82, 2), 0, 99);
    *billed = party_per_line(sales, buyer);
    *shipped = party_per_line(sales, party_choose(tickets, gift, 11, other, buyer));
}

static int32_t *draw_call_centers(Sales *sales)
{
    return per_line(sales, draw_key_on(sales->fill, &sales->tickets, STREAM(86, 1), CALL_CENTER, sales->ticket_dates));
}

/* A page of the half-yearly, quarterly or monthly catalog that is current on the day before the sale. */
static int32_t *draw_pages(Sales *sales)
{
    /* This stream has room for three draws a line, but packs its pairs together. */
    Lanes packed;
    lanes_within(&packed, &sales->tickets, 3 * channel.max_lines / 2, sales->starts, sales->line_numbers);
    int32_t per_catalog = pages_per_catalog(sales->fill);
    const int32_t *types = draw_row(&packed, STREAM(87, 2), "catalog_page_types", "weight");
    int32_t *pages = draw_uniform(&packed, later(STREAM(87, 2), 1), 1, per_catalog);

    int32_t date = 0, first_pages[3] = { 0 };
    for (size_t i = 0; i < packed.count; i++) {
        if (sales->dates[i] != date) {
            date = sales->dates[i];
            int32_t day = (date - FIRST_DATE - 1) % 365, earlier = (date - FIRST_DATE - 1) / 365 * CATALOGS_PER_YEAR;
            first_pages[0] = (earlier + (day > 183)) * per_catalog;
            first_pages[1] = (earlier + day / 91) * per_catalog;
            first_pages[2] = (earlier + day / 31) * per_catalog;
        }
        pages[i] += first_pages[types[i]];
    }
    return pages;
}

static void fill_sales(Sales *sales)
{
    Fill *fill = sales->fill;
    Lanes *lines = &sales->lines;
    Party billed, shipped;
    draw_parties(sales, &billed, &shipped);
    put(fill, sales->dates);
    put(fill, per_line(sales, draw_time(&sales->tickets, STREAM(76, 2), "remote")));
    put(fill, sales_ship_dates(sales));
    put_party(fill, billed);
    put_party(fill, shipped);
    put(fill, draw_call_centers(sales));
    put(fill, draw_pages(sales));
    put(fill, draw_key(fill, lines, STREAM(88, 1), SHIP_MODE));
    put(fill, draw_key(fill, lines, STREAM(89, 1), WAREHOUSE));
    put(fill, sales_items(sales));
    put(fill, draw_key(fill, lines, STREAM(91, 1), PROMOTION));
    put_ticket_numbers(sales);
    put_prices(sales);
}

static void fill_returns(Sales *sales)
{
    Fill *fill = sales->fill;
    Lanes *returns = &sales->returns;
    Party billed, shipped;
    draw_parties(sales, &billed, &shipped);
    put(fill, sales_return_dates(sales));
    put(fill, draw_time(returns, STREAM(47, 2), "remote"));
    put(fill, sales_items(sales));
    put_party(fill, billed);

    /* One return in ten is made by the receiver, but never with the receiver's household. */
    Party other = party_draw_from(fill, returns, (Stream[]){ { 53, 2 }, { 54, 1 }, { 55, 1 }, { 56, 1 } });
    shipped.keys[PARTY_HOUSEHOLD] = other.keys[PARTY_HOUSEHOLD];
    put_party(fill, party_choose(returns, draw_uniform(returns, later(STREAM(53, 2), 1), 0, 99), 10, shipped, other));
    put(fill, draw_call_centers(sales));
    put(fill, draw_pages(sales));
    put(fill, draw_key(fill, returns, STREAM(59, 1), SHIP_MODE));
    put(fill, draw_key(fill, returns, STREAM(60, 1), WAREHOUSE));
    put(fill, draw_key(fill, returns, STREAM(61, 1), REASON));
    put_ticket_numbers(sales);
    put_refunds(sales);
}

static const uint8_t null_bits[] = { 0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15, 16,
                                     17, 18, 19, 20, 21, 24, 23, 25, 26, 27, 22, 28, 29, 30, 31, 32, 33 };

const TableDefinition catalog_sales_table = {
    .nulls = { { 111, 2 }, 100, 0x28000, null_bits },
    .fill_lines = fill_sales,
    .channel = &channel,
};

const TableDefinition catalog_returns_table = {
    .nulls = { { 73, 2 }, 400, 0x10007 },
    .fill_lines = fill_returns,
    .channel = &channel,
    .returns = true,
};
