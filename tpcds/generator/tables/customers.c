/* customer, and the tables that describe customers. */
#include "base/date.h"
#include "tpcds/generator/address.h"
#include "tpcds/generator/tables/definitions.h"
#include "tpcds/generator/tables/odometer.h"
#include "tpcds/generator/words.h"

enum { FIRST_BIRTH_DATE = 2423786, LAST_BIRTH_DATE = 2448988 }; /* 1924-01-01 and 1992-12-31 */

static void add_birth_date(GenFill *fill, GenStream stream)
{
    const int32_t *dates = lanes_draw_uniform(fill->rows, stream, FIRST_BIRTH_DATE, LAST_BIRTH_DATE);
    int32_t *days = fill_add_column(fill)->int32, *months = fill_add_column(fill)->int32,
            *years = fill_add_column(fill)->int32;
    for (size_t i = 0; i < fill->rows->count; i++) {
        Date date = date_from_days(dates[i] - GEN_UNIX_EPOCH_DATE);
        days[i] = date.day;
        months[i] = date.month;
        years[i] = date.year;
    }
}

static void add_email(GenFill *fill, GenStream stream, const FormatString *first_names, const FormatString *last_names)
{
    GenLanes *rows = fill->rows;
    const FormatString *domain_names = distribution_column("top_domains", "name")->texts;
    const int32_t *domains = lanes_draw_row(rows, stream, "top_domains", "weight");
    const int32_t *limits = lanes_draw_uniform(rows, stream_later(stream, 1), 10, WORDS_MAX_LETTERS);
    const int32_t *lengths = lanes_draw_uniform(rows, stream_later(stream, 2), 1, WORDS_MAX_LETTERS);
    GenLetters *companies = words_draw_letters(fill, stream_later(stream, 3), WORDS_ALPHANUMERIC);
    FormatString *out = fill_add_column(fill)->strings;
    for (size_t i = 0; i < rows->count; i++) {
        const char *start = fill->text_end;
        fill_text_unchecked(fill, first_names[i]);
        fill_char_unchecked(fill, '.');
        fill_text_unchecked(fill, last_names[i]);
        fill_char_unchecked(fill, '@');
        fill_text_unchecked(fill,
                            (FormatString){ .bytes = companies[i], .length = (size_t)MIN(lengths[i], limits[i]) });
        fill_char_unchecked(fill, '.');
        fill_text_unchecked(fill, domain_names[domains[i]]);
        out[i] = fill_text_since(fill, start);
    }
}

static void fill_customer(GenFill *fill)
{
    GenLanes *rows = fill->rows;
    words_add_business_key(fill, fill_add_numbers(fill, fill_row_keys(fill)));
    fill_add_numbers(fill, fill_draw_key(fill, rows, STREAM(116, 1), GEN_CUSTOMER_DEMOGRAPHICS));
    fill_add_numbers(fill, fill_draw_key(fill, rows, STREAM(117, 1), GEN_HOUSEHOLD_DEMOGRAPHICS));
    fill_add_numbers(fill, fill_draw_key(fill, rows, STREAM(118, 1), GEN_CUSTOMER_ADDRESS));
    const int32_t *first_sales = lanes_draw_uniform(rows, STREAM(120, 1), GEN_TODAY - 3650, GEN_TODAY);
    fill_add_numbers(fill, lanes_add(rows, first_sales, lanes_constant(rows, 30)));
    fill_add_numbers(fill, first_sales);

    /* A name that any woman bears gets a woman's salutation. */
    const int32_t *names = lanes_draw_row(rows, STREAM(122, 1), "first_names", "weight");
    words_add_cells(fill, "salutations", "name",
                    lanes_choose(rows, lanes_look_up(rows, "first_names", "female", names), 1,
                                 lanes_draw_row(rows, STREAM(121, 1), "salutations", "male"),
                                 lanes_draw_row(rows, STREAM(121, 1), "salutations", "female")));
    const FormatString *first_names = words_add_cells(fill, "first_names", "name", names);
    const FormatString *last_names = words_add_drawn(fill, STREAM(123, 1), "last_names");
    words_add_flag(fill, lanes_draw_chance(rows, STREAM(124, 2), 49));
    add_birth_date(fill, STREAM(125, 1));
    words_add_drawn(fill, STREAM(128, 1), "countries");
    fill_add_nulls(fill);
    add_email(fill, STREAM(130, 23), first_names, last_names);
    fill_add_numbers(fill, lanes_draw_uniform(rows, STREAM(131, 1), GEN_TODAY - 365, GEN_TODAY));
}

static void fill_customer_address(GenFill *fill)
{
    words_add_business_key(fill, fill_add_numbers(fill, fill_row_keys(fill)));
    address_add_columns(fill, STREAM(147, 7), GEN_CUSTOMER_ADDRESS);
    words_add_drawn(fill, STREAM(145, 1), "location_types");
}

/* The demographic tables hold every combination of their attributes; the first attribute changes fastest. */
static void fill_customer_demographics(GenFill *fill)
{
    GenOdometer odometer = odometer_new(fill, 0);
    fill_add_numbers(fill, fill_row_keys(fill));
    odometer_add_name(&odometer, "genders");
    odometer_add_name(&odometer, "marital_statuses");
    odometer_add_name(&odometer, "education");
    odometer_add_value(&odometer, "purchase_band");
    odometer_add_name(&odometer, "credit_ratings");
    for (int dependants = 0; dependants < 3; dependants++)
        fill_add_numbers(fill, odometer_turn(&odometer, 7, 0));
}

static void fill_household_demographics(GenFill *fill)
{
    GenOdometer odometer = odometer_new(fill, 1);
    fill_add_numbers(fill, fill_row_keys(fill));
    fill_add_numbers(fill, odometer_turn(&odometer, fill_size(fill, GEN_INCOME_BAND), 1));
    odometer_add_name(&odometer, "buy_potential");
    odometer_add_value(&odometer, "dep_count");
    odometer_add_value(&odometer, "vehicle_count");
}

static void fill_income_band(GenFill *fill)
{
    const int32_t *bands = fill_count_rows(fill, 0, 1, 0, 0);
    fill_add_numbers(fill, fill_row_keys(fill));
    fill_add_numbers(fill, lanes_look_up(fill->rows, "income_band", "min", bands));
    fill_add_numbers(fill, lanes_look_up(fill->rows, "income_band", "max", bands));
}

const GenTableDefinition gen_customer = {
    .nulls = { .stream = { .id = 132, .budget = 2 }, .per_10000 = 700, .never = 0x13 },
    .fill_rows = fill_customer,
};

const GenTableDefinition gen_customer_address = {
    .nulls = { .stream = { .id = 146, .budget = 2 }, .per_10000 = 600, .never = 0x03 },
    .fill_rows = fill_customer_address,
};

const GenTableDefinition gen_customer_demographics = { .fill_rows = fill_customer_demographics };
const GenTableDefinition gen_household_demographics = { .fill_rows = fill_household_demographics };
const GenTableDefinition gen_income_band = { .fill_rows = fill_income_band };
