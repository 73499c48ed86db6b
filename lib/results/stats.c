#include "results/stats.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

double stats_mean(const double *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return count ? sum / (double)count : 0;
}

double stats_variance(const double *values, size_t count)
{
    double mean = stats_mean(values, count), sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += (values[i] - mean) * (values[i] - mean);
    return count > 1 ? sum / (double)(count - 1) : 0;
}

static int compare_numbers(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double stats_median(const double *values, size_t count)
{
    if (count == 0)
        return 0;
    g_autofree double *sorted = g_memdup2(values, count * sizeof *values);
    qsort(sorted, count, sizeof *sorted, compare_numbers);
    return (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
}

double stats_robust_deviation(const double *values, size_t count)
{
    const double between_normal_quartiles = 1.349;
    if (count == 0)
        return 0;
    g_autofree double *sorted = g_memdup2(values, count * sizeof *values);
    qsort(sorted, count, sizeof *sorted, compare_numbers);
    return (sorted[count - 1 - count / 4] - sorted[count / 4]) / between_normal_quartiles;
}

double stats_slope(const double *values, size_t count)
{
    double products = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        double place = (double)i - (double)(count - 1) / 2;
        products += place * values[i];
        squares += place * place;
    }
    return count > 1 ? products / squares : 0;
}

double stats_autocorrelation(const double *values, size_t count)
{
    double mean = stats_mean(values, count), products = 0;
    for (size_t i = 1; i < count; i++)
        products += (values[i - 1] - mean) * (values[i] - mean);
    double variance = stats_variance(values, count);
    return variance > 0 ? products / variance / (double)(count - 1) : 0;
}

/* The logarithm of the chance that Student's distribution exceeds t in size, and that chance's ratio to t times the
 * density of the size at t. The chance is an incomplete beta function, here as its continued fraction, which converges
 * quickly in the tails. */
static double log_t_tail(double t, double freedom, double *ratio)
{
    const int pairs_of_terms = 24;
    double a = freedom / 2, b = 0.5, x = freedom / (freedom + t * t), fraction = 1;
    for (int m = pairs_of_terms; m > 0; m--) {
        double even = m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m));
        double odd = -(a + m - 1) * (a + b + m - 1) * x / ((a + 2 * m - 2) * (a + 2 * m - 1));
        fraction = 1 + odd / (1 + even / fraction);
    }
    *ratio = 1 / (freedom * fraction);
    return a * log(x) + b * log1p(-x) - log(a * fraction) + lgamma(a + b) - lgamma(a) - lgamma(b);
}

/* Newton's method, on the logarithms of both t and the chance. That curve is concave, so after the first step each one
 * comes nearer from above. */
double stats_t_quantile(double alpha, double freedom)
{
    double t = 2;
    for (int step = 0; step < 50; step++) {
        double ratio, excess = log_t_tail(t, freedom, &ratio) - log(alpha);
        t *= exp(excess * ratio);
        if (fabs(excess) < 1e-6)
            break;
    }
    return t;
}
