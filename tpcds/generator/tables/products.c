/* item, inventory, promotion and catalog_page. */
#include "tpcds/generator/revisions.h"
#include "tpcds/generator/tables/definitions.h"
#include "tpcds/generator/words.h"

/* First a band by weight, then a number in the band. */
static int32_t *draw_banded(Lanes *rows, Stream stream, const char *file)
{
    const int32_t *bands = draw_row(rows, stream, file, "weight");
    return draw_between(rows, later(stream, 1), lanes_look_up(rows, file, "min", bands),
                        lanes_look_up(rows, file, "max", bands));
}

/* Brand, class and category, each as a number and a name. A revision may keep a number, but never the name. */
static const int32_t *put_hierarchy(Fill *fill)
{
    Lanes *rows = fill->rows;
    const int32_t *categories =
        draw_uniform(rows, STREAM(215, 1), 0, distribution_series("categories", "name")->count - 1);
    const int32_t *ones = lanes_constant(rows, 1), *category_ids = lanes_add(rows, categories, ones);
    int32_t *class_ids =
        draw_between(rows, STREAM(213, 1), ones, lanes_look_up(rows, "categories", "classes", categories));
    int32_t *classes = lanes_look_up(rows, "categories", "first_class", categories);
    const int32_t *brand_counts = distribution_series("classes", "brands")->numbers;
    const Series *syllables = distribution_series("brand_syllables", "name");

    int32_t *brand_ids = put_column(fill)->int32;
    Text *brands = put_column(fill)->text;
    for (size_t i = 0; i < rows->count; i++) {
        classes[i] += class_ids[i] - 1;
        int32_t brand = ((int32_t)fill->first + (int32_t)i + 1) % brand_counts[classes[i]] + 1;
        brand_ids[i] = (category_ids[i] * 1000 + class_ids[i]) * 1000 + brand;
        const char *start = fill->text_end;
        text_add_syllables(fill, syllables, category_ids[i] * 10 + class_ids[i], 45);
        text_add_string(fill, " #");
        text_add_number(fill, brand, 1);
        brands[i] = text_since(fill, start);
    }
    keep(fill, 4, brand_ids);
    put(fill, keep(fill, 3, class_ids));
    put_cells(fill, "classes", "name", classes);
    put(fill, category_ids);
    put_cells(fill, "categories", "name", categories);
    return categories;
}

/* Digits, with a colour written over some of them. */
static Text *put_formulation(Fill *fill, Stream stream)
{
    Letters *letters = draw_letters(fill, later(stream, 1), "0123456789");
    const int32_t *colours = draw_row(fill->rows, later(stream, MAX_LETTERS + 1), "colors", "weight");
    const int32_t *places = draw_raw(fill->rows, later(stream, MAX_LETTERS + 2));
    const Text *names = distribution_series("colors", "name")->texts;
    Text *out = put_column(fill)->text;
    for (size_t i = 0; i < fill->rows->count; i++) {
        Text colour = names[colours[i]];
        memcpy(letters[i] + (size_t)places[i] % (MAX_LETTERS - colour.length), colour.bytes, colour.length);
        out[i] = (Text){ letters[i], MAX_LETTERS };
    }
    return out;
}

static void fill_item(Fill *fill)
{
    Lanes *rows = fill->rows;
    put_revisions(fill, STREAM(226, 1), 66);
    keep_text(fill, 0, put_prose(fill, STREAM(207, 200), 1, 200));
    const int32_t *prices = put(fill, draw_banded(rows, STREAM(208, 2), "item_prices"));
    int32_t *costs = draw_uniform(rows, STREAM(209, 1), 30, 90);
    for (size_t i = 0; i < rows->count; i++)
        costs[i] = costs[i] * prices[i] / 100;
    put(fill, keep(fill, 2, costs));

    const int32_t *categories = put_hierarchy(fill);
    const int32_t *makers = put(fill, keep(fill, 6, draw_banded(rows, STREAM(216, 2), "item_manufacturers")));
    keep_text(fill, 7, put_syllables(fill, makers, 50));
    put_cells(fill, "sizes", "name",
              lanes_choose(rows, lanes_look_up(rows, "categories", "sized", categories), 1,
                           draw_row(rows, STREAM(218, 1), "sizes", "unsized"),
                           draw_row(rows, STREAM(218, 1), "sizes", "sized")));
    keep_text(fill, 8, put_formulation(fill, STREAM(219, 50)));
    put_drawn(fill, STREAM(220, 1), "colors");
    put_drawn(fill, STREAM(221, 1), "units");
    put_constant(fill, "Unknown");
    put(fill, draw_banded(rows, STREAM(223, 2), "item_managers"));
    put_syllables(fill, row_keys(fill), 50);
}

/* Every item in every warehouse, once a week. */
static void fill_inventory(Fill *fill)
{
    Lanes *rows = fill->rows;
    int32_t items = entities_in(fill_size(fill, ITEM)), warehouses = fill_size(fill, WAREHOUSE);
    int32_t *dates = put_column(fill)->int32;
    for (size_t i = 0, end; i < rows->count; i = end) {
        int64_t week = (fill->first + (int64_t)i) / (items * warehouses);
        end = MIN((size_t)((week + 1) * items * warehouses - fill->first), rows->count);
        numbers_fill(dates + i, FIRST_DATE + 7 * (int32_t)week, end - i);
    }
    put(fill, revise_keys(fill, rows, ITEM, count_rows(fill, 0, 1, items, 1), dates));
    put(fill, count_rows(fill, 0, items, warehouses, 1));
    put(fill, draw_uniform(rows, STREAM(201, 1), 0, 1000));
}

static void fill_promotion(Fill *fill)
{
    Lanes *rows = fill->rows;
    const int32_t *keys = put(fill, row_keys(fill));
    put_business_key(fill, keys);
    const int32_t *starts = put(fill, draw_uniform(rows, STREAM(230, 1), FIRST_DATE - 720, FIRST_DATE + 100));
    put(fill, lanes_add(rows, starts, draw_uniform(rows, STREAM(231, 1), 1, 60)));
    put(fill, draw_key_on(fill, rows, STREAM(232, 1), ITEM, lanes_constant(rows, FIRST_DATE)));
    put(fill, lanes_constant(rows, 100000));
    put(fill, lanes_constant(rows, 1));
    put_syllables(fill, keys, 5);

    /* dsdgen draws nine flags and shifts them the wrong way: only direct mail, the lowest bit, is ever set. */
    put_flag(fill, draw_uniform(rows, STREAM(236, 1), 0, 1));
    for (int channel = 0; channel < 7; channel++)
        put_constant(fill, "N");
    put_prose(fill, STREAM(244, 100), 20, 60);
    put_constant(fill, "Unknown");
    put_constant(fill, "N");
}

/* A year has two half-yearly, four quarterly and twelve monthly catalogs, in that order. */
static void fill_catalog_page(Fill *fill)
{
    static const struct {
        int32_t first, days;
    } kinds[] = { { 0, 182 }, { 2, 91 }, { 6, 30 } };

    Lanes *rows = fill->rows;
    const int32_t *catalogs = count_rows(fill, 0, pages_per_catalog(fill), 0, 1);
    put_business_key(fill, put(fill, row_keys(fill)));
    int32_t *starts = put_column(fill)->int32, *ends = put_column(fill)->int32, *types = lanes_array(rows);
    for (size_t i = 0; i < rows->count; i++) {
        int32_t year = (catalogs[i] - 1) / CATALOGS_PER_YEAR, number = (catalogs[i] - 1) % CATALOGS_PER_YEAR;
        int32_t type = types[i] = (number >= kinds[1].first) + (number >= kinds[2].first);
        starts[i] = FIRST_DATE + 365 * year + (number - kinds[type].first) * kinds[type].days;
        ends[i] = starts[i] + kinds[type].days - 1;
    }
    put_constant(fill, "DEPARTMENT");
    put(fill, catalogs);
    put(fill, count_rows(fill, 0, 1, pages_per_catalog(fill), 1));
    put_prose(fill, STREAM(43, 100), 50, 99);
    put_cells(fill, "catalog_page_types", "name", types);
}

const TableDefinition item_table = { { { 225, 2 }, 50, 0x0B }, fill_item, .versioned = true };
const TableDefinition inventory_table = { { { 202, 2 }, 1000, 0x07 }, fill_inventory };
const TableDefinition promotion_table = { { { 247, 2 }, 200, 0x03 }, fill_promotion };

static const uint8_t catalog_page_null_bits[] = { 0, 1, 2, 3, 5, 6, 7, 8, 9 };
const TableDefinition catalog_page_table = { { { 45, 2 }, 200, 0x03, catalog_page_null_bits }, fill_catalog_page };
