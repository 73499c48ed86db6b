#include <math.h>

#include "results/paired.h"
#include "tests/unit/unit.h"

enum { ITEMS = 12, PASSES = 4, TIMES = ITEMS * PASSES };

#define assert_near(actual, expected, share) assert_true(fabs((actual) / (expected)-1) < (share))

static PairedRatios *compare(const double *base, const double *other, size_t items, size_t passes, size_t comparisons)
{
    PairedTimings timings = { .items = items,
                              .passes = passes,
                              .base = { .seconds = base },
                              .other = { .seconds = other },
                              .interleaved = true };
    g_autoptr(PairedFit) fit = paired_fit_new(&timings, comparisons);
    return paired_fit_ratios(fit, passes);
}

/* The logarithms of the ratios have a mean of 0.4810 and a standard error of 0.0858, and Student's t is 4.303. */
static void one_item_gets_the_paired_t_interval(void **state G_GNUC_UNUSED)
{
    const double base[] = { 1, 1, 1 }, other[] = { 1.92, 1.47, 1.50 };
    g_autofree PairedRatios *ratios = compare(base, other, 1, 3, 1);
    const PairedRatio all[] = { ratios->total, ratios->geometric_mean, ratios->items[0] };
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++) {
        assert_near(all[i].ratio, 1.63, 1e-9);
        assert_near(all[i].low, exp(0.4810 - 4.303 * 0.0858), 1e-3);
        assert_near(all[i].high, 1.63 * exp(4.303 * 0.0858), 1e-3);
    }
}

static void draw_times(GRand *random, double *seconds)
{
    for (int item = 0; item < ITEMS; item++) {
        for (int pass = 0; pass < PASSES; pass++)
            seconds[item * PASSES + pass] = (1 + item) * g_rand_double_range(random, 1, 1.5);
    }
}

static void swapping_the_sides_inverts_every_interval(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 50; trial++) {
        double a[TIMES], b[TIMES];
        draw_times(random, a);
        draw_times(random, b);
        g_autofree PairedRatios *forth = compare(a, b, ITEMS, PASSES, 1), *back = compare(b, a, ITEMS, PASSES, 1);
        assert_near(forth->total.low, 1 / back->total.high, 1e-9);
        assert_near(forth->geometric_mean.low, 1 / back->geometric_mean.high, 1e-9);
        for (size_t i = 0; i < ITEMS; i++)
            assert_near(forth->items[i].low, 1 / back->items[i].high, 1e-9);
    }
}

static void what_both_sides_share_cancels(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    double a[TIMES], b[TIMES];
    for (size_t i = 0; i < TIMES; i++) {
        a[i] = g_rand_double_range(random, 1, 3) * (i % PASSES ? 1 : 10);
        b[i] = a[i] * 1.1;
    }
    g_autofree PairedRatios *ratios = compare(a, b, ITEMS, PASSES, 1);
    assert_near(ratios->total.low, 1.1, 0.01);
    assert_near(ratios->geometric_mean.high, 1.1, 0.01);
    assert_int_equal(paired_ratio_change(ratios->items[0]), PAIRED_SLOWER);
}

static void more_comparisons_widen_the_intervals(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    double a[TIMES], b[TIMES];
    draw_times(random, a);
    draw_times(random, b);
    g_autofree PairedRatios *one = compare(a, b, ITEMS, PASSES, 1), *five = compare(a, b, ITEMS, PASSES, 5);
    assert_true(five->total.low < one->total.low && five->items[0].high > one->items[0].high);
}

static void one_pass_calls_nothing_faster_that_it_would_not_call_slower(void **state G_GNUC_UNUSED)
{
    double usual[TIMES], slow[TIMES];
    for (size_t i = 0; i < TIMES; i++) {
        usual[i] = 1;
        slow[i] = 1.2;
    }
    g_autofree PairedRatios *up = compare(usual, slow, TIMES, 1, 1), *down = compare(slow, usual, TIMES, 1, 1);
    assert_int_equal(paired_ratio_change(up->total), PAIRED_WITHIN_NOISE);
    assert_int_equal(paired_ratio_change(down->total), PAIRED_WITHIN_NOISE);
    assert_near(up->total.high, 1.2 * exp(1.96 * 0.1 * sqrt(2.0 / TIMES)), 1e-3);
}

static void the_wildest_times_give_finite_intervals(void **state G_GNUC_UNUSED)
{
    const double base[] = { 1e-6, 1e9, 1e9, 1e-6 }, other[] = { 1e9, 1e-6, 1e9, 1e-6 };
    g_autofree PairedRatios *ratios = compare(base, other, 2, 2, 31);
    const PairedRatio all[] = { ratios->total, ratios->geometric_mean, ratios->items[0], ratios->items[1] };
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        assert_true(all[i].low > 0 && all[i].low < all[i].ratio && all[i].ratio < all[i].high && isfinite(all[i].high));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_item_gets_the_paired_t_interval),
        cmocka_unit_test(swapping_the_sides_inverts_every_interval),
        cmocka_unit_test(what_both_sides_share_cancels),
        cmocka_unit_test(more_comparisons_widen_the_intervals),
        cmocka_unit_test(one_pass_calls_nothing_faster_that_it_would_not_call_slower),
        cmocka_unit_test(the_wildest_times_give_finite_intervals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
