/* customer, and the tables that describe customers. */
#include "base/date.h"
#include "tpcds/generator/address.h"
#include "tpcds/generator/tables/definitions.h"
#include "tpcds/generator/tables/odometer.h"
#include "tpcds/generator/words.h"

enum { FIRST_BIRTH_DATE = 2423786, LAST_BIRTH_DATE = 2448988 }; /* 1924-01-01 and 1992-12-31 */

static void put_birth_date(Fill *fill, Stream stream)
{
    const int32_t *dates = draw_uniform(fill->rows, stream, FIRST_BIRTH_DATE, LAST_BIRTH_DATE);
    int32_t *days = put_column(fill)->int32, *months = put_column(fill)->int32, *years = put_column(fill)->int32;
    for (size_t i = 0; i < fill->rows->count; i++) {
        Date date = date_from_days(dates[i] - UNIX_EPOCH_DATE);
        days[i] = date.day;
        months[i] = date.month;
        years[i] = date.year;
    }
}

static void put_email(Fill *fill, Stream stream, const Text *first_names, const Text *last_names)
{
    Lanes *rows = fill->rows;
    const Text *domain_names = distribution_series("top_domains", "name")->texts;
    const int32_t *domains = draw_row(rows, stream, "top_domains", "weight");
    const int32_t *limits = draw_uniform(rows, later(stream, 1), 10, MAX_LETTERS);
    const int32_t *lengths = draw_uniform(rows, later(stream, 2), 1, MAX_LETTERS);
    Letters *companies = draw_letters(fill, later(stream, 3), ALPHANUMERIC);
    Text *out = put_column(fill)->text;
    for (size_t i = 0; i < rows->count; i++) {
        const char *start = fill->text_end;
        text_add(fill, first_names[i]);
        text_add_char(fill, '.');
        text_add(fill, last_names[i]);
        text_add_char(fill, '@');
        text_add(fill, (Text){ companies[i], (size_t)MIN(lengths[i], limits[i]) });
        text_add_char(fill, '.');
        text_add(fill, domain_names[domains[i]]);
        out[i] = text_since(fill, start);
    }
}

static void fill_customer(Fill *fill)
{
    Lanes *rows = fill->rows;
    put_business_key(fill, put(fill, row_keys(fill)));
    put(fill, draw_key(fill, rows, STREAM(116, 1), CUSTOMER_DEMOGRAPHICS));
    put(fill, draw_key(fill, rows, STREAM(117, 1), HOUSEHOLD_DEMOGRAPHICS));
    put(fill, draw_key(fill, rows, STREAM(118, 1), CUSTOMER_ADDRESS));
    const int32_t *first_sales = draw_uniform(rows, STREAM(120, 1), TODAY - 3650, TODAY);
    put(fill, lanes_add(rows, first_sales, lanes_constant(rows, 30)));
    put(fill, first_sales);

    /* A name that any woman bears gets a woman's salutation. */
    const int32_t *names = draw_row(rows, STREAM(122, 1), "first_names", "weight");
    put_cells(fill, "salutations", "name",
              lanes_choose(rows, lanes_look_up(rows, "first_names", "female", names), 1,
                           draw_row(rows, STREAM(121, 1), "salutations", "male"),
                           draw_row(rows, STREAM(121, 1), "salutations", "female")));
    const Text *first_names = put_cells(fill, "first_names", "name", names);
    const Text *last_names = put_drawn(fill, STREAM(123, 1), "last_names");
    put_flag(fill, draw_chance(rows, STREAM(124, 2), 49));
    put_birth_date(fill, STREAM(125, 1));
    put_drawn(fill, STREAM(128, 1), "countries");
    put_nulls(fill);
    put_email(fill, STREAM(130, 23), first_names, last_names);
    put(fill, draw_uniform(rows, STREAM(131, 1), TODAY - 365, TODAY));
}

static void fill_customer_address(Fill *fill)
{
    put_business_key(fill, put(fill, row_keys(fill)));
    put_address(fill, STREAM(147, 7), CUSTOMER_ADDRESS);
    put_drawn(fill, STREAM(145, 1), "location_types");
}

/* The demographic tables hold every combination of their attributes; the first attribute changes fastest. */
static void fill_customer_demographics(Fill *fill)
{
    Odometer odometer = odometer_new(fill, 0);
    put(fill, row_keys(fill));
    put_turned_name(&odometer, "genders");
    put_turned_name(&odometer, "marital_statuses");
    put_turned_name(&odometer, "education");
    put_turned_value(&odometer, "purchase_band");
    put_turned_name(&odometer, "credit_ratings");
    for (int dependants = 0; dependants < 3; dependants++)
        put(fill, odometer_turn(&odometer, 7, 0));
}

static void fill_household_demographics(Fill *fill)
{
    Odometer odometer = odometer_new(fill, 1);
    put(fill, row_keys(fill));
    put(fill, odometer_turn(&odometer, fill_size(fill, INCOME_BAND), 1));
    put_turned_name(&odometer, "buy_potential");
    put_turned_value(&odometer, "dep_count");
    put_turned_value(&odometer, "vehicle_count");
}

static void fill_income_band(Fill *fill)
{
    const int32_t *bands = count_rows(fill, 0, 1, 0, 0);
    put(fill, row_keys(fill));
    put(fill, lanes_look_up(fill->rows, "income_band", "min", bands));
    put(fill, lanes_look_up(fill->rows, "income_band", "max", bands));
}

const TableDefinition customer_table = { { { 132, 2 }, 700, 0x13 }, fill_customer };
const TableDefinition customer_address_table = { { { 146, 2 }, 600, 0x03 }, fill_customer_address };
const TableDefinition customer_demographics_table = { .fill_rows = fill_customer_demographics };
const TableDefinition household_demographics_table = { .fill_rows = fill_household_demographics };
const TableDefinition income_band_table = { .fill_rows = fill_income_band };
