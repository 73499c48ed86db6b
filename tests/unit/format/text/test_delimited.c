/* The text encoder against printf and GDate, on every CPU variant. */
#include "tests/unit/unit.h"

#include "base/cpu.h"
#include "base/date.h"
#include "format/text/delimited.h"

static const FormatField fields[] = {
    { "integer", FORMAT_TYPE_INT, FORMAT_VALUES_INT32 },
    { "money", FORMAT_TYPE_DECIMAL, FORMAT_VALUES_INT32, 15, 2 },
    { "name", FORMAT_TYPE_VARCHAR, FORMAT_VALUES_STRING, 200 },
    { "ticket", FORMAT_TYPE_BIGINT, FORMAT_VALUES_INT64 },
    { "offset", FORMAT_TYPE_DECIMAL, FORMAT_VALUES_INT32, 5, 2, .text_omits_fraction = true },
    { "day", FORMAT_TYPE_DATE, FORMAT_VALUES_INT32 },
};

enum { JULIAN_1970 = 719163 };

/* Mostly at or beside a power of ten, where lengths change. */
static int64_t draw_number(GRand *random, int most_digits, int64_t limit)
{
    int64_t power = 1;
    for (int digits = g_rand_int_range(random, 0, most_digits + 1); digits > 0; digits--)
        power *= 10;
    int64_t number = g_rand_boolean(random) ? power - g_rand_int_range(random, 0, 2)
                                            : (int64_t)(g_rand_double(random) * (double)power);
    return MIN(number, limit);
}

static void fill_row(FormatBatch *batch, size_t i, GRand *random, int digits, bool negative, GString *expected)
{
    static const char letters[200 + FORMAT_BATCH_PADDING] =
        "the quick brown fox jumps over the lazy dog, again and again and "
        "again and again and again and again and again and again";
    FormatColumn *columns = batch->columns;
    int32_t sign = negative && g_rand_boolean(random) ? -1 : 1;
    int32_t integer = columns[0].int32[i] = sign * (int32_t)draw_number(random, digits, INT32_MAX);
    int32_t cents = columns[1].int32[i] = sign * (int32_t)draw_number(random, digits, INT32_MAX);
    FormatString name = columns[2].strings[i] = (FormatString){ letters, (size_t)g_rand_int_range(random, 1, 110) };
    int64_t ticket = columns[3].int64[i] = draw_number(random, digits, INT64_C(99999999999));
    int32_t offset = columns[4].int32[i] = g_rand_int_range(random, -12, 13) * 100;
    GDate day;
    g_date_clear(&day, 1);
    g_date_set_julian(&day, (guint32)(JULIAN_1970 + (columns[5].int32[i] = g_rand_int_range(random, -30000, 50000))));

    char *cells[] = {
        g_strdup_printf("%d", integer),
        g_strdup_printf("%.2f", cents / 100.0),
        g_strndup(name.bytes, name.length),
        g_strdup_printf("%" G_GINT64_FORMAT, ticket),
        g_strdup_printf("%d", offset / 100),
        g_strdup_printf("%d-%02d-%02d", g_date_get_year(&day), g_date_get_month(&day), g_date_get_day(&day)),
    };
    for (size_t c = 0; c < G_N_ELEMENTS(cells); c++) {
        columns[c].has_nulls = true;
        columns[c].nulls[i] = g_rand_int_range(random, 0, 10) == 0;
        g_string_append_printf(expected, "%s%c", columns[c].nulls[i] ? "" : cells[c], c == 5 ? '\n' : ',');
        g_free(cells[c]);
    }
}

static void random_batches_match_printf(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(FormatTextEncoder) encoder = format_text_encoder_new(',', false);
    for (int round = 0; round < 48; round++) {
        FormatBatch *batch = format_batch_new(fields, G_N_ELEMENTS(fields));
        g_autoptr(GString) expected = g_string_new("kept");
        batch->rows = round == 0 ? FORMAT_BATCH_CAPACITY : (size_t)g_rand_int_range(random, 1, 600);
        for (size_t i = 0; i < batch->rows; i++)
            fill_row(batch, i, random, round % 12, round / 12 % 2, expected);
        for (int variant = CPU_PORTABLE; variant <= CPU_AVX512; variant++) {
            cpu_limit_variant((CpuVariant)variant);
            g_autoptr(GString) text = g_string_new("kept");
            format_text_encoder_append(encoder, batch, text);
            assert_string_equal(text->str, expected->str);
        }
        format_batch_free(batch);
    }
}

/* The encoder divides in single precision, so every place where a quotient steps is checked. */
static void every_carry_is_right(void **state G_GNUC_UNUSED)
{
    g_autoptr(FormatTextEncoder) encoder = format_text_encoder_new('|', true);
    FormatBatch *batch = format_batch_new(fields, 2);
    batch->rows = 2000;
    for (int32_t first = 1; first < 10000; first += 1000) {
        g_autoptr(GString) expected = g_string_new(NULL), text = g_string_new(NULL);
        for (int32_t i = 0; i < 2000; i++) {
            int32_t integer = batch->columns[0].int32[i] = (first + i / 2) * 1000 - i % 2;
            int32_t cents = batch->columns[1].int32[i] = (first + i / 2) * 100 - i % 2;
            g_string_append_printf(expected, "%d|%d.%02d|\n", integer, cents / 100, cents % 100);
        }
        format_text_encoder_append(encoder, batch, text);
        assert_string_equal(text->str, expected->str);
    }
    format_batch_free(batch);
}

static void dates_convert_both_ways(void **state G_GNUC_UNUSED)
{
    for (int32_t days = -30000; days < 50000; days++) {
        Date date = date_from_days(days);
        GDate known;
        g_date_clear(&known, 1);
        g_date_set_dmy(&known, (GDateDay)date.day, (GDateMonth)date.month, (GDateYear)date.year);
        assert_int_equal(g_date_get_julian(&known), days + JULIAN_1970);
        assert_int_equal(date_to_days(date), days);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_batches_match_printf),
        cmocka_unit_test(every_carry_is_right),
        cmocka_unit_test(dates_convert_both_ways),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
