/* store, call_center, web_site, web_page and warehouse.
 * dsdgen numbers an attribute for every column, but a revision never keeps those that it holds by pointer. */
#include <math.h>

#include "tpcds/generator/address.h"
#include "tpcds/generator/revisions.h"
#include "tpcds/generator/tables/definitions.h"
#include "tpcds/generator/words.h"

/* An address has nine attributes from `first` on. What is kept need not fit what is drawn anew. */
static void put_revised_address(Fill *fill, Stream stream, TableId table, int first)
{
    Column *address = put_address(fill, stream, table);
    keep(fill, first + 2, address[ADDRESS_GMT_OFFSET].int32);
    keep_text(fill, first + 7, address[ADDRESS_STREET_NUMBER].text);
    keep_text(fill, first + 8, address[ADDRESS_ZIP].text);
}

static void fill_store(Fill *fill)
{
    Lanes *rows = fill->rows;
    put_revisions(fill, STREAM(290, 1), 294);
    const int32_t *closings = draw_uniform(rows, later(STREAM(263, 2), 1), FIRST_DATE + 5, FIRST_DATE + 500);
    const int32_t *chances = draw_uniform(rows, STREAM(263, 2), 1, 100);
    put_optional(fill, keep(fill, 0, lanes_choose(rows, chances, 30, closings, lanes_constant(rows, -1))));
    keep_text(fill, 1, put_syllables(fill, row_keys(fill), 5));
    put(fill, keep(fill, 2, draw_uniform(rows, STREAM(265, 1), 200, 300)));
    put(fill, keep(fill, 3, draw_uniform(rows, STREAM(266, 1), 5000000, 10000000)));
    put_drawn(fill, STREAM(267, 1), "call_center_hours");
    keep_text(fill, 5, put_person(fill, STREAM(268, 2)));
    put(fill, keep(fill, 6, draw_uniform(rows, STREAM(269, 1), 1, 10)));
    put_constant(fill, "Unknown");
    keep_text(fill, 9, put_prose(fill, STREAM(272, 100), 15, 100));
    keep_text(fill, 10, put_person(fill, STREAM(273, 2)));
    /* One division, and one company. */
    for (int i = 0; i < 2; i++) {
        put(fill, lanes_constant(rows, 1));
        put_constant(fill, "Unknown");
    }
    put_revised_address(fill, STREAM(291, 7), STORE, 15);
    put(fill, keep(fill, 7, draw_uniform(rows, STREAM(270, 1), 0, 11)));
}

/* The market's number, class, description and manager: four attributes and four streams, each in sequence. */
static void put_market(Fill *fill, int attribute, int stream, int class_budget, int description_budget)
{
    put(fill, keep(fill, attribute, draw_uniform(fill->rows, STREAM(stream, 1), 1, 6)));
    keep_text(fill, attribute + 1, put_prose(fill, STREAM(stream + 1, class_budget), 20, 50));
    keep_text(fill, attribute + 2, put_prose(fill, STREAM(stream + 2, description_budget), 20, 100));
    keep_text(fill, attribute + 3, put_person(fill, STREAM(stream + 3, 2)));
}

/* A division or company: a number, and a name made from it. */
static void put_organisation(Fill *fill, Stream stream, int number_attribute, int name_attribute)
{
    const int32_t *numbers = put(fill, keep(fill, number_attribute, draw_uniform(fill->rows, stream, 1, 6)));
    keep_text(fill, name_attribute, put_syllables(fill, numbers, 10));
}

static Text *put_call_center_name(Fill *fill)
{
    const Series *names = distribution_series("call_centers", "name");
    const int32_t *keys = row_keys(fill);
    Text *out = put_column(fill)->text;
    for (size_t i = 0; i < fill->rows->count; i++) {
        const char *start = fill->text_end;
        text_add(fill, names->texts[keys[i] % names->count]);
        if (keys[i] >= names->count) {
            text_add_char(fill, '_');
            text_add_number(fill, keys[i] / names->count, 1);
        }
        out[i] = text_since(fill, start);
    }
    return out;
}

/* dsdgen's 32-bit products overflow at large scales, and the data shows it. */
static void put_staff_and_floor(Fill *fill)
{
    Lanes *rows = fill->rows;
    uint32_t scale = (uint32_t)ceil(fill->tpcds->scale);
    int64_t range = llabs((int32_t)(7 * scale * scale));
    int32_t *staff = put(fill, keep(fill, 1, draw_uniform(rows, STREAM(9, 1), 1, (int32_t)CLAMP(range, 1, INT32_MAX))));
    int32_t *floors = draw_uniform(rows, STREAM(10, 1), 100, 700);
    for (size_t i = 0; i < rows->count; i++)
        floors[i] = (int32_t)((uint32_t)floors[i] * (uint32_t)staff[i]);
    put(fill, keep(fill, 2, floors));
}

static void fill_call_center(Fill *fill)
{
    Lanes *rows = fill->rows;
    put_revisions(fill, STREAM(33, 1), 0);
    put_nulls(fill);
    int32_t *openings = draw_uniform(rows, STREAM(6, 10), -365, 0);
    for (size_t i = 0; i < rows->count; i++)
        openings[i] = FIRST_DATE - 23 - openings[i];
    put(fill, keep(fill, ALWAYS, openings));
    keep_text(fill, ALWAYS, put_call_center_name(fill));
    put_drawn(fill, STREAM(8, 2), "call_center_classes");
    put_staff_and_floor(fill);
    put_drawn(fill, STREAM(11, 1), "call_center_hours");
    keep_text(fill, 4, put_person(fill, STREAM(12, 2)));
    put_market(fill, 5, 13, 50, 50);
    put_organisation(fill, later(STREAM(19, 2), 1), 10, 11);
    put_organisation(fill, STREAM(19, 2), 9, 12);

    Column *address = put_address(fill, STREAM(31, 15), CALL_CENTER);
    for (int i = 0; i < ADDRESS_GMT_OFFSET; i++)
        keep_text(fill, ALWAYS, address[i].text);
    keep(fill, ALWAYS, address[ADDRESS_GMT_OFFSET].int32);
    put(fill, keep(fill, 13, draw_uniform(rows, STREAM(32, 1), 0, 12)));
}

static int32_t site_lifetime(const Fill *fill)
{
    return (LAST_SALE_DATE - FIRST_DATE) * fill_size(fill, CONCURRENT_WEB_SITES);
}

static int32_t site_opening(const Fill *fill, int32_t site)
{
    return FIRST_DATE - site * 17 % site_lifetime(fill) / 2;
}

static void fill_web_site(Fill *fill)
{
    Lanes *rows = fill->rows;
    const int32_t *ends = put_revisions(fill, STREAM(475, 70), 138), *keys = row_keys(fill);
    int32_t *openings = lanes_array(rows), *closings = lanes_array(rows);
    Text *names = put_column(fill)->text;
    for (size_t i = 0; i < rows->count; i++) {
        const char *start = fill->text_end;
        text_add_string(fill, "site_");
        text_add_number(fill, keys[i] / 6, 1);
        names[i] = text_since(fill, start);
        /* dsdgen subtracts the lifetime, so sites close before they open. */
        openings[i] = site_opening(fill, keys[i]);
        int32_t closing = openings[i] - site_lifetime(fill) + (keys[i] % 4 == 0 ? site_lifetime(fill) / 2 : 0);
        closings[i] = closing > ends[i] ? -1 : closing;
    }
    keep_text(fill, ALWAYS, names);
    put(fill, keep(fill, ALWAYS, openings));
    put_optional(fill, keep(fill, ALWAYS, closings));
    put_constant(fill, "Unknown");
    keep_text(fill, 0, put_person(fill, STREAM(455, 2)));
    put_market(fill, 1, 456, 20, 100);
    put_organisation(fill, STREAM(460, 1), 5, 6);
    put_revised_address(fill, STREAM(474, 7), WEB_SITE, 7);
    put(fill, keep(fill, 16, draw_uniform(rows, STREAM(472, 1), 0, 12)));
}

static void fill_web_page(Fill *fill)
{
    Lanes *rows = fill->rows;
    put_revisions(fill, STREAM(382, 1), 120);
    const int32_t *links = keep(fill, 6, draw_uniform(rows, STREAM(378, 1), 2, 25));
    const int32_t *images = keep(fill, 7, draw_uniform(rows, STREAM(379, 1), 1, 7));
    int32_t *openings = count_rows(fill, 1, 123, 0, 1), *accesses = draw_uniform(rows, STREAM(372, 1), 0, 100);
    int32_t *fewest_characters = lanes_array(rows), *most_characters = lanes_array(rows);
    for (size_t i = 0; i < rows->count; i++) {
        openings[i] = site_opening(fill, openings[i]);
        accesses[i] = TODAY - accesses[i];
        fewest_characters[i] = links[i] * 125 + images[i] * 50;
        most_characters[i] = links[i] * 300 + images[i] * 150;
    }
    put(fill, keep(fill, 0, draw_between(rows, later(STREAM(371, 2), 1), openings, lanes_constant(rows, FIRST_DATE))));
    put(fill, keep(fill, 1, accesses));

    /* Only a generated page has a customer. */
    const int32_t *generated = keep(fill, 2, draw_chance(rows, STREAM(373, 1), 30));
    const int32_t *customers = keep(fill, 3, draw_key(fill, rows, STREAM(374, 1), CUSTOMER));
    put_flag(fill, generated);
    put_optional(fill, lanes_choose(rows, generated, 1, lanes_constant(rows, -1), customers));
    put_constant(fill, "http://www.foo.com");
    put_drawn(fill, STREAM(376, 1), "web_page_use");
    put(fill, keep(fill, 9, draw_between(rows, STREAM(377, 1), fewest_characters, most_characters)));
    put(fill, links);
    put(fill, images);
    put(fill, keep(fill, 8, draw_uniform(rows, STREAM(380, 1), 0, 4)));
}

static void fill_warehouse(Fill *fill)
{
    put_business_key(fill, put(fill, row_keys(fill)));
    put_prose(fill, STREAM(353, 80), 10, 20);
    put(fill, draw_uniform(fill->rows, STREAM(354, 1), 50000, 1000000));
    put_address(fill, STREAM(366, 7), WAREHOUSE);
}

static const uint8_t store_null_bits[] = { 0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 12, 13, 14, 15,
                                           16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 11 };
static const uint8_t call_center_null_bits[] = { 0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
                                                 16, 17, 18, 19, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 31 };

const TableDefinition store_table = { { { 288, 2 }, 100, 0x0B, store_null_bits }, fill_store, .versioned = true };
const TableDefinition call_center_table = { { { 34, 2 }, 100, 0x0B, call_center_null_bits },
                                            fill_call_center,
                                            .versioned = true };
const TableDefinition web_site_table = { { { 473, 2 }, 100, 0x0B }, fill_web_site, .versioned = true };
const TableDefinition web_page_table = { { { 381, 2 }, 250, 0x0B }, fill_web_page, .versioned = true };
const TableDefinition warehouse_table = { { { 365, 2 }, 200, 0x03 }, fill_warehouse };
