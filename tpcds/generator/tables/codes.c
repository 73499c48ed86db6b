/* reason and ship_mode. */
#include "tpcds/generator/tables/definitions.h"
#include "tpcds/generator/tables/odometer.h"

static void fill_reason(Fill *fill)
{
    put_business_key(fill, put(fill, row_keys(fill)));
    put_cells(fill, "return_reasons", "name", count_rows(fill, 0, 1, 0, 0));
}

static void fill_ship_mode(Fill *fill)
{
    Odometer odometer = odometer_new(fill, 1);
    put_business_key(fill, put(fill, row_keys(fill)));
    put_turned_name(&odometer, "ship_mode_type");
    put_turned_name(&odometer, "ship_mode_code");
    put_cells(fill, "ship_mode_carrier", "name", count_rows(fill, 0, 1, 0, 0));

    const int32_t *lengths = draw_uniform(fill->rows, STREAM(256, 21), 1, MAX_LETTERS);
    Letters *letters = draw_letters(fill, later(STREAM(256, 21), 1), ALPHANUMERIC);
    Text *contracts = put_column(fill)->text;
    for (size_t i = 0; i < fill->rows->count; i++)
        contracts[i] = (Text){ letters[i], (size_t)lengths[i] };
}

const TableDefinition reason_table = { .fill_rows = fill_reason };
const TableDefinition ship_mode_table = { .fill_rows = fill_ship_mode };
