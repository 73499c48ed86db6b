/* reason and ship_mode. */
#include "tpcds/generator/tables/definitions.h"
#include "tpcds/generator/tables/odometer.h"

static void fill_reason(GenFill *fill)
{
    words_add_business_key(fill, fill_add_numbers(fill, fill_row_keys(fill)));
    words_add_cells(fill, "return_reasons", "name", fill_count_rows(fill, 0, 1, 0, 0));
}

static void fill_ship_mode(GenFill *fill)
{
    GenOdometer odometer = odometer_new(fill, 1);
    words_add_business_key(fill, fill_add_numbers(fill, fill_row_keys(fill)));
    odometer_add_name(&odometer, "ship_mode_type");
    odometer_add_name(&odometer, "ship_mode_code");
    words_add_cells(fill, "ship_mode_carrier", "name", fill_count_rows(fill, 0, 1, 0, 0));

    const int32_t *lengths = lanes_draw_uniform(fill->rows, STREAM(256, 21), 1, WORDS_MAX_LETTERS);
    GenLetters *letters = words_draw_letters(fill, stream_later(STREAM(256, 21), 1), WORDS_ALPHANUMERIC);
    FormatString *contracts = fill_add_column(fill)->strings;
    for (size_t i = 0; i < fill->rows->count; i++)
        contracts[i] = (FormatString){ .bytes = letters[i], .length = (size_t)lengths[i] };
}

const GenTableDefinition gen_reason = { .fill_rows = fill_reason };
const GenTableDefinition gen_ship_mode = { .fill_rows = fill_ship_mode };
