#include <math.h>

#include "results/stats.h"
#include "tests/unit/unit.h"

static void quantiles_match_the_printed_tables(void **state G_GNUC_UNUSED)
{
    static const struct {
        double alpha, freedom, t;
    } table[] = { { 0.05, 1, 12.706 },   { 0.05, 2, 4.303 },    { 0.01, 4, 4.604 },      { 0.001, 10, 4.587 },
                  { 0.001, 1, 636.619 }, { 0.05, 1000, 1.962 }, { 0.05, 100000, 1.960 }, { 0.05, 1.5, 6.017 },
                  { 1e-8, 3, 604.165 },  { 1e-8, 1000, 5.780 } };
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++)
        assert_true(fabs(stats_t_quantile(table[i].alpha, table[i].freedom) / table[i].t - 1) < 1e-3);
}

static void summarizes_samples(void **state G_GNUC_UNUSED)
{
    const double values[] = { 2, 4, 9 };
    assert_true(fabs(stats_mean(values, 3) - 5) < 1e-6);
    assert_true(fabs(stats_variance(values, 3) - 13) < 1e-6);
    assert_true(fabs(stats_variance(values, 1) - 0) < 1e-6);
    assert_true(fabs(stats_autocorrelation(values, 3) + 1.0 / 26) < 1e-6);
    assert_true(fabs(stats_robust_deviation((const double[]){ 1e9, 2, 0, 3.349 }, 4) - 1) < 1e-6);
    assert_true(fabs(stats_slope(values, 3) - 3.5) < 1e-6);
    assert_true(fabs(stats_slope(values, 1) - 0) < 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantiles_match_the_printed_tables),
        cmocka_unit_test(summarizes_samples),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
