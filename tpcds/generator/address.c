#include "tpcds/generator/address.h"

#include "tpcds/generator/words.h"

static void put_numerals(Fill *fill, const int32_t *numbers, int min_digits)
{
    Text *out = put_column(fill)->text;
    for (size_t i = 0; i < fill->batch->rows; i++) {
        const char *start = fill->text_end;
        text_add_number(fill, numbers[i], min_digits);
        out[i] = text_since(fill, start);
    }
}

/* The second word is empty half the time; the space before it stays. */
static void put_street_name(Fill *fill, Stream stream)
{
    const Text *names = distribution_series("street_names", "name")->texts;
    const int32_t *first = draw_row(fill->rows, stream, "street_names", "first");
    const int32_t *second = draw_row(fill->rows, later(stream, 1), "street_names", "second");
    Text *out = put_column(fill)->text;
    for (size_t i = 0; i < fill->batch->rows; i++) {
        const char *start = fill->text_end;
        text_add(fill, names[first[i]]);
        text_add_char(fill, ' ');
        text_add(fill, names[second[i]]);
        out[i] = text_since(fill, start);
    }
}

static void put_suite(Fill *fill, Stream stream)
{
    const int32_t *drawn = draw_uniform(fill->rows, stream, 1, 100);
    Text *out = put_column(fill)->text;
    for (size_t i = 0; i < fill->batch->rows; i++) {
        const char *start = fill->text_end;
        text_add_string(fill, "Suite ");
        if (drawn[i] % 2)
            text_add_number(fill, drawn[i] / 2 * 10, 1);
        else
            text_add_char(fill, (char)('A' + drawn[i] / 2 % 25));
        out[i] = text_since(fill, start);
    }
}

/* The county gives the first digit, and a hash of the city's name the other four. */
static int32_t zip_code(int32_t prefix, Text city)
{
    int32_t sum = 0, running = 0;
    for (size_t i = 0; i < city.length; i++) {
        /* A space can send the hash below zero, where it wraps. */
        running = (int32_t)((uint32_t)running * 26 + (uint32_t)(city.bytes[i] - 'A'));
        if (running > 1000000) {
            sum += running % 10000;
            running = 0;
        }
    }
    int32_t local = (sum + running % 1000) % 10000;
    return prefix * 10000 + local + (prefix == 0 && local < 9400 ? 600 : 0);
}

static const int32_t *draw_place(Fill *fill, Stream stream, TableId table, const char *file, TableId active)
{
    if (table == CUSTOMER_ADDRESS)
        return draw_row(fill->rows, stream, file, "weight");
    return draw_uniform(fill->rows, stream, 0, MIN(fill_size(fill, table), fill_size(fill, active)) - 1);
}

Column *put_address(Fill *fill, Stream stream, TableId table)
{
    Lanes *rows = fill->rows;
    Column *first = &fill->batch->columns[fill->next_column];
    put_numerals(fill, draw_uniform(rows, stream, 1, 1000), 1);
    put_street_name(fill, later(stream, 1));
    put_drawn(fill, later(stream, 3), "street_types");
    put_suite(fill, later(stream, 4));
    const Text *cities =
        put_cells(fill, "cities", "name", draw_place(fill, later(stream, 5), table, "cities", ACTIVE_CITIES));
    const int32_t *counties = draw_place(fill, later(stream, 6), table, "counties", ACTIVE_COUNTIES);
    put_cells(fill, "counties", "name", counties);
    put_cells(fill, "counties", "state", counties);

    int32_t *zips = lanes_look_up(rows, "counties", "zip_prefix", counties);
    int32_t *offsets = lanes_look_up(rows, "counties", "gmt_offset", counties);
    for (size_t i = 0; i < rows->count; i++) {
        zips[i] = zip_code(zips[i], cities[i]);
        offsets[i] *= 100;
    }
    put_numerals(fill, zips, 5);
    put_constant(fill, "United States");
    put(fill, offsets);
    return first;
}
