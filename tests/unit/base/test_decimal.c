#include "base/decimal.h"

#include "tests/unit/unit.h"

static void assert_formats(DecimalUnscaled value, int scale, const char *expected)
{
    char text[DECIMAL_TEXT_SIZE];
    assert_int_equal(decimal_format(text, value, scale), strlen(expected));
    assert_string_equal(text, expected);
}

static void the_scale_places_the_point(G_GNUC_UNUSED void **state)
{
    assert_formats(decimal_from_int64(12345), 0, "12345");
    assert_formats(decimal_from_int64(12345), 2, "123.45");
    assert_formats(decimal_from_int64(-12300), 2, "-123.00");
}

static void small_numbers_are_padded_with_zeros(G_GNUC_UNUSED void **state)
{
    assert_formats(decimal_from_int64(0), 0, "0");
    assert_formats(decimal_from_int64(0), 2, "0.00");
    assert_formats(decimal_from_int64(-5), 2, "-0.05");
    assert_formats(decimal_from_int64(-1), DECIMAL_MAX_DIGITS, "-0.00000000000000000000000000000000000001");
}

static void the_largest_numbers_fit(G_GNUC_UNUSED void **state)
{
    assert_formats(decimal_from_int64(INT64_MIN), 2, "-92233720368547758.08");
    DecimalUnscaled lowest = { .negative = true, .magnitude = ~(unsigned __int128)0 };
    assert_formats(lowest, 0, "-340282366920938463463374607431768211455");
    assert_formats(lowest, DECIMAL_MAX_DIGITS, "-3.40282366920938463463374607431768211455");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_scale_places_the_point),
        cmocka_unit_test(small_numbers_are_padded_with_zeros),
        cmocka_unit_test(the_largest_numbers_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
