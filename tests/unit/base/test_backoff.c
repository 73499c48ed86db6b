#include "base/backoff.h"
#include "tests/unit/unit.h"

static void pauses_grow_up_to_the_longest(void **state G_GNUC_UNUSED)
{
    Backoff backoff = { .first = 0.5, .longest = 3, .growth = 2 };
    const double expected[] = { 0.5, 1, 2, 3, 3 };
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        assert_true(backoff_next(&backoff) == expected[i]);
    backoff.pauses = INT_MAX;
    assert_true(backoff_next(&backoff) == 3);
}

static void jitter_takes_at_most_half_off(void **state G_GNUC_UNUSED)
{
    g_random_set_seed(1);
    Backoff backoff = { .first = 2, .longest = 2, .growth = 2, .jitter = true };
    double shortest = 2, longest = 0;
    for (int i = 0; i < 100; i++) {
        double pause = backoff_next(&backoff);
        shortest = MIN(shortest, pause);
        longest = MAX(longest, pause);
    }
    assert_true(shortest >= 1 && shortest < 1.2);
    assert_true(longest > 1.8 && longest <= 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pauses_grow_up_to_the_longest),
        cmocka_unit_test(jitter_takes_at_most_half_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
