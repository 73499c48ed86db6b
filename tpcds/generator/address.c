#include "tpcds/generator/address.h"

#include "tpcds/generator/words.h"

static void add_numerals(GenFill *fill, const int32_t *numbers, int min_digits)
{
    FormatString *out = fill_add_column(fill)->strings;
    for (size_t i = 0; i < fill->batch->rows; i++) {
        const char *start = fill->text_end;
        fill_digits_unchecked(fill, numbers[i], min_digits);
        out[i] = fill_text_since(fill, start);
    }
}

/* The second word is empty half of the time, and dsdgen still writes the space before it. */
static void add_street_name(GenFill *fill, GenStream stream)
{
    const FormatString *names = distribution_column("street_names", "name")->texts;
    const int32_t *first = lanes_draw_row(fill->rows, stream, "street_names", "first");
    const int32_t *second = lanes_draw_row(fill->rows, stream_later(stream, 1), "street_names", "second");
    FormatString *out = fill_add_column(fill)->strings;
    for (size_t i = 0; i < fill->batch->rows; i++) {
        const char *start = fill->text_end;
        fill_text_unchecked(fill, names[first[i]]);
        fill_char_unchecked(fill, ' ');
        fill_text_unchecked(fill, names[second[i]]);
        out[i] = fill_text_since(fill, start);
    }
}

static void add_suite(GenFill *fill, GenStream stream)
{
    const int32_t *drawn = lanes_draw_uniform(fill->rows, stream, 1, 100);
    FormatString *out = fill_add_column(fill)->strings;
    for (size_t i = 0; i < fill->batch->rows; i++) {
        const char *start = fill->text_end;
        fill_string_unchecked(fill, "Suite ");
        if (drawn[i] % 2)
            fill_digits_unchecked(fill, drawn[i] / 2 * 10, 1);
        else
            fill_char_unchecked(fill, (char)('A' + drawn[i] / 2 % 25));
        out[i] = fill_text_since(fill, start);
    }
}

/* The county gives the first digit, and a hash of the city's name the other four. */
static int32_t zip_code(int32_t prefix, FormatString city)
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

static const int32_t *draw_place(GenFill *fill, GenStream stream, GenTableIndex table, const char *file,
                                 GenTableIndex active)
{
    if (table == GEN_CUSTOMER_ADDRESS)
        return lanes_draw_row(fill->rows, stream, file, "weight");
    return lanes_draw_uniform(fill->rows, stream, 0, MIN(fill_size(fill, table), fill_size(fill, active)) - 1);
}

FormatColumn *address_add_columns(GenFill *fill, GenStream stream, GenTableIndex table)
{
    GenLanes *rows = fill->rows;
    FormatColumn *first = &fill->batch->columns[fill->next_column];
    add_numerals(fill, lanes_draw_uniform(rows, stream, 1, 1000), 1);
    add_street_name(fill, stream_later(stream, 1));
    words_add_drawn(fill, stream_later(stream, 3), "street_types");
    add_suite(fill, stream_later(stream, 4));
    const FormatString *cities = words_add_cells(
        fill, "cities", "name", draw_place(fill, stream_later(stream, 5), table, "cities", GEN_ACTIVE_CITIES));
    const int32_t *counties = draw_place(fill, stream_later(stream, 6), table, "counties", GEN_ACTIVE_COUNTIES);
    words_add_cells(fill, "counties", "name", counties);
    words_add_cells(fill, "counties", "state", counties);

    int32_t *zips = lanes_look_up(rows, "counties", "zip_prefix", counties);
    int32_t *offsets = lanes_look_up(rows, "counties", "gmt_offset", counties);
    for (size_t i = 0; i < rows->count; i++) {
        zips[i] = zip_code(zips[i], cities[i]);
        offsets[i] *= 100;
    }
    add_numerals(fill, zips, 5);
    words_add_constant(fill, "United States");
    fill_add_numbers(fill, offsets);
    return first;
}
