#include <math.h>

#include "history/steps.h"
#include "tests/unit/unit.h"

enum { TRIALS = 300 };

static double gauss(GRand *random)
{
    return sqrt(-2 * log(1 - g_rand_double(random))) * cos(2 * G_PI * g_rand_double(random));
}

/* With 3% of noise, and a step of `factor` at `at`. A stall makes one run twice as slow. */
static GArray *find_in_series(GRand *random, size_t count, size_t at, double factor, double stall_chance)
{
    g_autofree double *values = g_new(double, count);
    for (size_t i = 0; i < count; i++) {
        bool stalls = g_rand_double(random) < stall_chance;
        values[i] = 0.03 * gauss(random) + (i >= at ? log(factor) : 0) + (stalls ? log(2) : 0);
    }
    return history_find_steps(values, count);
}

static void noise_and_stalls_are_seldom_taken_for_steps(void **state G_GNUC_UNUSED)
{
    static const size_t counts[] = { 4, 6, 12, 30, 100, 1000 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        int alarms = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            g_autoptr(GArray) steps = find_in_series(random, counts[i], 0, 1, trial % 2 ? 0.01 : 0);
            alarms += steps->len > 0;
        }
        if (alarms > TRIALS * 4 / 100)
            fail_msg("%d of %d series of %zu runs got a step", alarms, TRIALS, counts[i]);
    }
}

static void a_step_is_found_at_its_run(void **state G_GNUC_UNUSED)
{
    static const struct {
        size_t count, at;
        double factor;
    } cases[] = { { 6, 3, 1.5 }, { 6, 4, 2 }, { 30, 28, 1.3 }, { 30, 2, 0.7 }, { 60, 20, 1.2 }, { 1000, 990, 1.2 } };
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        int found = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            g_autoptr(GArray) steps = find_in_series(random, cases[i].count, cases[i].at, cases[i].factor, 0);
            found += steps->len == 1 && g_array_index(steps, size_t, 0) == cases[i].at;
        }
        if (found < TRIALS * 9 / 10)
            fail_msg("case %zu: found in %d of %d", i, found, TRIALS);
    }
}

static void a_step_that_is_undone_is_two_steps(void **state G_GNUC_UNUSED)
{
    double values[200] = { 0 };
    for (size_t i = 100; i < 104; i++)
        values[i] = log(1.2);
    g_autoptr(GArray) steps = history_find_steps(values, G_N_ELEMENTS(values));
    assert_int_equal(steps->len, 2);
    assert_memory_equal(steps->data, ((size_t[]){ 100, 104 }), 2 * sizeof(size_t));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noise_and_stalls_are_seldom_taken_for_steps),
        cmocka_unit_test(a_step_is_found_at_its_run),
        cmocka_unit_test(a_step_that_is_undone_is_two_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
