/* date_dim and time_dim. */
#include "base/date.h"
#include "tpcds/generator/tables/definitions.h"
#include "tpcds/generator/words.h"

enum { FIRST_CALENDAR_DATE = 2415022, CURRENT_YEAR = 2003 }; /* 1900-01-02 */

/* What date_dim says of a day, with dsdgen's mistakes, which every answer set assumes. */
typedef enum {
    MONTH_SEQUENCE,
    WEEK_SEQUENCE,
    QUARTER_SEQUENCE,
    YEAR,
    WEEKDAY,
    MONTH,
    DAY,
    QUARTER,
    FIRST_OF_MONTH,
    LAST_OF_MONTH,
    SAME_DAY_LAST_YEAR,
    SAME_DAY_LAST_QUARTER,
    IS_HOLIDAY,
    IS_WEEKEND,
    FOLLOWS_HOLIDAY,
    IN_CURRENT_MONTH,
    IN_CURRENT_QUARTER,
    IN_CURRENT_YEAR,
    FACT_COUNT
} Fact;

static int32_t key_of(int32_t year, int32_t month, int32_t day)
{
    return date_to_days((Date){ year, month, day }) + GEN_UNIX_EPOCH_DATE;
}

/* dsdgen takes every fourth year for a leap year, 1900 and 2100 too. */
static int32_t days_before_month(Date date)
{
    static const int32_t days[] = { 0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334 };
    return days[date.month - 1] + (date.month > 2 && date.year % 4 == 0);
}

static void describe_day(int32_t key, const int32_t *quarters, const int32_t *holidays, GenNumbers *facts, size_t i)
{
    Date date = date_from_days(key - GEN_UNIX_EPOCH_DATE);
    bool false_leap = date.year % 100 == 0 && date.year % 400 != 0;
    int32_t row = days_before_month(date) + date.day - 1, quarter_month = (date.month - 1) / 3 * 3 + 1;
    int32_t last_quarter = quarter_month == 1 ? key_of(date.year - 1, 10, 1) : key_of(date.year, quarter_month - 3, 1);

    facts[MONTH_SEQUENCE][i] = (date.year - 1900) * 12 + date.month - 1;
    facts[WEEK_SEQUENCE][i] = (key - FIRST_CALENDAR_DATE) / 7 + 1;
    facts[QUARTER_SEQUENCE][i] = (date.year - 1900) * 4 + date.month / 3 + 1;
    facts[YEAR][i] = date.year;
    facts[WEEKDAY][i] = (key + 1 - (false_leap && date.month <= 2)) % 7;
    facts[MONTH][i] = date.month;
    facts[DAY][i] = date.day;
    facts[QUARTER][i] = quarters[row];
    facts[FIRST_OF_MONTH][i] = key - date.day + 1;
    facts[LAST_OF_MONTH][i] = key - date.day + days_before_month(date);
    facts[SAME_DAY_LAST_YEAR][i] = key_of(date.year - 1, date.month, date.month == 2 ? MIN(date.day, 28) : date.day);
    facts[SAME_DAY_LAST_QUARTER][i] = last_quarter + key - key_of(date.year, quarter_month, 1);
    facts[IS_HOLIDAY][i] = holidays[row];
    facts[IS_WEEKEND][i] = facts[WEEKDAY][i] >= 5;
    facts[FOLLOWS_HOLIDAY][i] = holidays[row > 0 ? row - 1 : 364 + ((date.year - 1) % 4 == 0)];
    facts[IN_CURRENT_MONTH][i] = date.year == CURRENT_YEAR && date.month == 1;
    facts[IN_CURRENT_QUARTER][i] = date.year == CURRENT_YEAR && quarters[row] == 1;
    facts[IN_CURRENT_YEAR][i] = date.year == CURRENT_YEAR;
}

static void add_quarter_name(GenFill *fill, GenNumbers *facts)
{
    FormatString *out = fill_add_column(fill)->strings;
    for (size_t i = 0; i < fill->rows->count; i++) {
        const char *start = fill->text_end;
        fill_digits_unchecked(fill, facts[YEAR][i], 4);
        fill_char_unchecked(fill, 'Q');
        fill_digits_unchecked(fill, facts[QUARTER][i], 1);
        out[i] = fill_text_since(fill, start);
    }
}

static void fill_date_dim(GenFill *fill)
{
    const int32_t *keys = fill_add_numbers(fill, fill_count_rows(fill, 0, 1, 0, FIRST_CALENDAR_DATE));
    const int32_t *quarters = distribution_column("calendar", "quarter")->numbers;
    const int32_t *holidays = distribution_column("calendar", "holiday")->numbers;
    GenNumbers *facts = workspace_take(&fill->workspace, FACT_COUNT);
    for (size_t i = 0; i < fill->rows->count; i++)
        describe_day(keys[i], quarters, holidays, facts, i);

    words_add_business_key(fill, keys);
    fill_add_numbers(fill, fill_count_rows(fill, 0, 1, 0, FIRST_CALENDAR_DATE - GEN_UNIX_EPOCH_DATE));
    for (int fact = MONTH_SEQUENCE; fact <= QUARTER; fact++)
        fill_add_numbers(fill, facts[fact]);
    /* The fiscal year is the calendar year. */
    fill_add_numbers(fill, facts[YEAR]);
    fill_add_numbers(fill, facts[QUARTER_SEQUENCE]);
    fill_add_numbers(fill, facts[WEEK_SEQUENCE]);
    words_add_cells(fill, "weekdays", "name", facts[WEEKDAY]);
    add_quarter_name(fill, facts);
    for (int fact = IS_HOLIDAY; fact <= FOLLOWS_HOLIDAY; fact++)
        words_add_flag(fill, facts[fact]);
    for (int fact = FIRST_OF_MONTH; fact <= SAME_DAY_LAST_QUARTER; fact++)
        fill_add_numbers(fill, facts[fact]);
    /* No day is ever the current day, or in the current week. */
    words_add_constant(fill, "N");
    words_add_constant(fill, "N");
    for (int fact = IN_CURRENT_MONTH; fact <= IN_CURRENT_YEAR; fact++)
        words_add_flag(fill, facts[fact]);
}

static void fill_time_dim(GenFill *fill)
{
    const int32_t *seconds = fill_add_numbers(fill, fill_count_rows(fill, 0, 1, 0, 0));
    words_add_business_key(fill, fill_row_keys(fill));
    fill_add_numbers(fill, seconds);
    const int32_t *hours = fill_add_numbers(fill, fill_count_rows(fill, 0, 3600, 24, 0));
    fill_add_numbers(fill, fill_count_rows(fill, 0, 60, 60, 0));
    fill_add_numbers(fill, fill_count_rows(fill, 0, 1, 60, 0));
    words_add_cells(fill, "hours", "am_pm", hours);
    words_add_cells(fill, "hours", "shift", hours);
    words_add_cells(fill, "hours", "sub_shift", hours);
    words_add_cells(fill, "hours", "meal", hours);
}

const GenTableDefinition gen_date_dim = { .fill_rows = fill_date_dim };
const GenTableDefinition gen_time_dim = { .fill_rows = fill_time_dim };
