/* store, call_center, web_site, web_page and warehouse.
 * dsdgen numbers an attribute for every column, but a revision never inherits those that dsdgen holds by pointer, so
 * the numbers here have gaps. */
#include <math.h>

#include "tpcds/generator/address.h"
#include "tpcds/generator/revisions.h"
#include "tpcds/generator/tables/definitions.h"
#include "tpcds/generator/words.h"

/* An address has nine attributes from `first` on. The inherited ones need not match the new ones: a zip code may be
 * that of another city. */
static void add_revised_address(GenFill *fill, GenStream stream, GenTableIndex table, int first)
{
    FormatColumn *address = address_add_columns(fill, stream, table);
    revisions_inherit(fill, first + 2, address[ADDRESS_GMT_OFFSET].int32);
    revisions_inherit_text(fill, first + 7, address[ADDRESS_STREET_NUMBER].strings);
    revisions_inherit_text(fill, first + 8, address[ADDRESS_ZIP].strings);
}

static void fill_store(GenFill *fill)
{
    GenLanes *rows = fill->rows;
    revisions_add_columns(fill, STREAM(290, 1), 294);
    const int32_t *closings =
        lanes_draw_uniform(rows, stream_later(STREAM(263, 2), 1), GEN_FIRST_DATE + 5, GEN_FIRST_DATE + 500);
    const int32_t *chances = lanes_draw_uniform(rows, STREAM(263, 2), 1, 100);
    int32_t *closed = lanes_choose(rows, chances, 30, closings, lanes_constant(rows, -1));
    fill_add_optional(fill, revisions_inherit(fill, 0, closed));
    revisions_inherit_text(fill, 1, words_add_syllables(fill, fill_row_keys(fill), 5));
    fill_add_numbers(fill, revisions_inherit(fill, 2, lanes_draw_uniform(rows, STREAM(265, 1), 200, 300)));
    fill_add_numbers(fill, revisions_inherit(fill, 3, lanes_draw_uniform(rows, STREAM(266, 1), 5000000, 10000000)));
    words_add_drawn(fill, STREAM(267, 1), "call_center_hours");
    revisions_inherit_text(fill, 5, words_add_person(fill, STREAM(268, 2)));
    fill_add_numbers(fill, revisions_inherit(fill, 6, lanes_draw_uniform(rows, STREAM(269, 1), 1, 10)));
    words_add_constant(fill, "Unknown");
    revisions_inherit_text(fill, 9, words_add_prose(fill, STREAM(272, 100), 15, 100));
    revisions_inherit_text(fill, 10, words_add_person(fill, STREAM(273, 2)));
    /* One division, and one company. */
    for (int i = 0; i < 2; i++) {
        fill_add_numbers(fill, lanes_constant(rows, 1));
        words_add_constant(fill, "Unknown");
    }
    add_revised_address(fill, STREAM(291, 7), GEN_STORE, 15);
    fill_add_numbers(fill, revisions_inherit(fill, 7, lanes_draw_uniform(rows, STREAM(270, 1), 0, 11)));
}

/* The market's number, class, description and manager: four attributes and four streams, each in sequence. */
static void add_market(GenFill *fill, int attribute, int stream, int class_budget, int description_budget)
{
    fill_add_numbers(fill, revisions_inherit(fill, attribute, lanes_draw_uniform(fill->rows, STREAM(stream, 1), 1, 6)));
    revisions_inherit_text(fill, attribute + 1, words_add_prose(fill, STREAM(stream + 1, class_budget), 20, 50));
    revisions_inherit_text(fill, attribute + 2, words_add_prose(fill, STREAM(stream + 2, description_budget), 20, 100));
    revisions_inherit_text(fill, attribute + 3, words_add_person(fill, STREAM(stream + 3, 2)));
}

/* A division or company: a number, and a name made from it. */
static void add_organisation(GenFill *fill, GenStream stream, int number_attribute, int name_attribute)
{
    const int32_t *numbers =
        fill_add_numbers(fill, revisions_inherit(fill, number_attribute, lanes_draw_uniform(fill->rows, stream, 1, 6)));
    revisions_inherit_text(fill, name_attribute, words_add_syllables(fill, numbers, 10));
}

static FormatString *add_call_center_name(GenFill *fill)
{
    const DistributionColumn *names = distribution_column("call_centers", "name");
    const int32_t *keys = fill_row_keys(fill);
    FormatString *out = fill_add_column(fill)->strings;
    for (size_t i = 0; i < fill->rows->count; i++) {
        const char *start = fill->text_end;
        fill_text_unchecked(fill, names->texts[keys[i] % names->count]);
        if (keys[i] >= names->count) {
            fill_char_unchecked(fill, '_');
            fill_digits_unchecked(fill, keys[i] / names->count, 1);
        }
        out[i] = fill_text_since(fill, start);
    }
    return out;
}

/* dsdgen's 32-bit products overflow at large scales, and the data shows it. */
static void add_staff_and_floor(GenFill *fill)
{
    GenLanes *rows = fill->rows;
    uint32_t scale = (uint32_t)ceil(fill->tpcds->scale);
    int64_t range = llabs((int32_t)(7 * scale * scale));
    int32_t *staff = lanes_draw_uniform(rows, STREAM(9, 1), 1, (int32_t)CLAMP(range, 1, INT32_MAX));
    fill_add_numbers(fill, revisions_inherit(fill, 1, staff));
    int32_t *floors = lanes_draw_uniform(rows, STREAM(10, 1), 100, 700);
    for (size_t i = 0; i < rows->count; i++)
        floors[i] = (int32_t)((uint32_t)floors[i] * (uint32_t)staff[i]);
    fill_add_numbers(fill, revisions_inherit(fill, 2, floors));
}

static void fill_call_center(GenFill *fill)
{
    GenLanes *rows = fill->rows;
    revisions_add_columns(fill, STREAM(33, 1), 0);
    fill_add_nulls(fill);
    int32_t *openings = lanes_draw_uniform(rows, STREAM(6, 10), -365, 0);
    for (size_t i = 0; i < rows->count; i++)
        openings[i] = GEN_FIRST_DATE - 23 - openings[i];
    fill_add_numbers(fill, revisions_inherit(fill, REVISIONS_ALWAYS, openings));
    revisions_inherit_text(fill, REVISIONS_ALWAYS, add_call_center_name(fill));
    words_add_drawn(fill, STREAM(8, 2), "call_center_classes");
    add_staff_and_floor(fill);
    words_add_drawn(fill, STREAM(11, 1), "call_center_hours");
    revisions_inherit_text(fill, 4, words_add_person(fill, STREAM(12, 2)));
    add_market(fill, 5, 13, 50, 50);
    add_organisation(fill, stream_later(STREAM(19, 2), 1), 10, 11);
    add_organisation(fill, STREAM(19, 2), 9, 12);

    FormatColumn *address = address_add_columns(fill, STREAM(31, 15), GEN_CALL_CENTER);
    for (int i = 0; i < ADDRESS_GMT_OFFSET; i++)
        revisions_inherit_text(fill, REVISIONS_ALWAYS, address[i].strings);
    revisions_inherit(fill, REVISIONS_ALWAYS, address[ADDRESS_GMT_OFFSET].int32);
    fill_add_numbers(fill, revisions_inherit(fill, 13, lanes_draw_uniform(rows, STREAM(32, 1), 0, 12)));
}

static int32_t site_lifetime(const GenFill *fill)
{
    return (GEN_LAST_SALE_DATE - GEN_FIRST_DATE) * fill_size(fill, GEN_CONCURRENT_WEB_SITES);
}

static int32_t site_opening(const GenFill *fill, int32_t site)
{
    return GEN_FIRST_DATE - site * 17 % site_lifetime(fill) / 2;
}

static void fill_web_site(GenFill *fill)
{
    GenLanes *rows = fill->rows;
    const int32_t *ends = revisions_add_columns(fill, STREAM(475, 70), 138), *keys = fill_row_keys(fill);
    int32_t *openings = lanes_array(rows), *closings = lanes_array(rows);
    FormatString *names = fill_add_column(fill)->strings;
    for (size_t i = 0; i < rows->count; i++) {
        const char *start = fill->text_end;
        fill_string_unchecked(fill, "site_");
        fill_digits_unchecked(fill, keys[i] / 6, 1);
        names[i] = fill_text_since(fill, start);
        /* dsdgen subtracts the lifetime, so sites close before they open. */
        openings[i] = site_opening(fill, keys[i]);
        int32_t closing = openings[i] - site_lifetime(fill) + (keys[i] % 4 == 0 ? site_lifetime(fill) / 2 : 0);
        closings[i] = closing > ends[i] ? -1 : closing;
    }
    revisions_inherit_text(fill, REVISIONS_ALWAYS, names);
    fill_add_numbers(fill, revisions_inherit(fill, REVISIONS_ALWAYS, openings));
    fill_add_optional(fill, revisions_inherit(fill, REVISIONS_ALWAYS, closings));
    words_add_constant(fill, "Unknown");
    revisions_inherit_text(fill, 0, words_add_person(fill, STREAM(455, 2)));
    add_market(fill, 1, 456, 20, 100);
    add_organisation(fill, STREAM(460, 1), 5, 6);
    add_revised_address(fill, STREAM(474, 7), GEN_WEB_SITE, 7);
    fill_add_numbers(fill, revisions_inherit(fill, 16, lanes_draw_uniform(rows, STREAM(472, 1), 0, 12)));
}

static void fill_web_page(GenFill *fill)
{
    GenLanes *rows = fill->rows;
    revisions_add_columns(fill, STREAM(382, 1), 120);
    const int32_t *links = revisions_inherit(fill, 6, lanes_draw_uniform(rows, STREAM(378, 1), 2, 25));
    const int32_t *images = revisions_inherit(fill, 7, lanes_draw_uniform(rows, STREAM(379, 1), 1, 7));
    int32_t *openings = fill_count_rows(fill, 1, 123, 0, 1);
    int32_t *accesses = lanes_draw_uniform(rows, STREAM(372, 1), 0, 100);
    int32_t *fewest_characters = lanes_array(rows), *most_characters = lanes_array(rows);
    for (size_t i = 0; i < rows->count; i++) {
        openings[i] = site_opening(fill, openings[i]);
        accesses[i] = GEN_TODAY - accesses[i];
        fewest_characters[i] = links[i] * 125 + images[i] * 50;
        most_characters[i] = links[i] * 300 + images[i] * 150;
    }
    int32_t *created =
        lanes_draw_between(rows, stream_later(STREAM(371, 2), 1), openings, lanes_constant(rows, GEN_FIRST_DATE));
    fill_add_numbers(fill, revisions_inherit(fill, 0, created));
    fill_add_numbers(fill, revisions_inherit(fill, 1, accesses));

    /* Only a generated page has a customer. */
    const int32_t *generated = revisions_inherit(fill, 2, lanes_draw_chance(rows, STREAM(373, 1), 30));
    const int32_t *customers = revisions_inherit(fill, 3, fill_draw_key(fill, rows, STREAM(374, 1), GEN_CUSTOMER));
    words_add_flag(fill, generated);
    fill_add_optional(fill, lanes_choose(rows, generated, 1, lanes_constant(rows, -1), customers));
    words_add_constant(fill, "http://www.foo.com");
    words_add_drawn(fill, STREAM(376, 1), "web_page_use");
    int32_t *characters = lanes_draw_between(rows, STREAM(377, 1), fewest_characters, most_characters);
    fill_add_numbers(fill, revisions_inherit(fill, 9, characters));
    fill_add_numbers(fill, links);
    fill_add_numbers(fill, images);
    fill_add_numbers(fill, revisions_inherit(fill, 8, lanes_draw_uniform(rows, STREAM(380, 1), 0, 4)));
}

static void fill_warehouse(GenFill *fill)
{
    words_add_business_key(fill, fill_add_numbers(fill, fill_row_keys(fill)));
    words_add_prose(fill, STREAM(353, 80), 10, 20);
    fill_add_numbers(fill, lanes_draw_uniform(fill->rows, STREAM(354, 1), 50000, 1000000));
    address_add_columns(fill, STREAM(366, 7), GEN_WAREHOUSE);
}

static const uint8_t store_null_bits[] = { 0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 12, 13, 14, 15,
                                           16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 11 };
static const uint8_t call_center_null_bits[] = { 0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
                                                 16, 17, 18, 19, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 31 };

const GenTableDefinition gen_store = {
    .nulls = { .stream = { .id = 288, .budget = 2 }, .per_10000 = 100, .never = 0x0B, .bits = store_null_bits },
    .fill_rows = fill_store,
    .versioned = true,
};

const GenTableDefinition gen_call_center = {
    .nulls = { .stream = { .id = 34, .budget = 2 }, .per_10000 = 100, .never = 0x0B, .bits = call_center_null_bits },
    .fill_rows = fill_call_center,
    .versioned = true,
};

const GenTableDefinition gen_web_site = {
    .nulls = { .stream = { .id = 473, .budget = 2 }, .per_10000 = 100, .never = 0x0B },
    .fill_rows = fill_web_site,
    .versioned = true,
};

const GenTableDefinition gen_web_page = {
    .nulls = { .stream = { .id = 381, .budget = 2 }, .per_10000 = 250, .never = 0x0B },
    .fill_rows = fill_web_page,
    .versioned = true,
};

const GenTableDefinition gen_warehouse = {
    .nulls = { .stream = { .id = 365, .budget = 2 }, .per_10000 = 200, .never = 0x03 },
    .fill_rows = fill_warehouse,
};
