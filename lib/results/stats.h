/* Summaries of samples, and Student's distribution. */
#pragma once

#include <stddef.h>

double stats_mean(const double *values, size_t count);

/* 0 for no values. */
double stats_median(const double *values, size_t count);

/* The sample variance; 0 for fewer than two values. */
double stats_variance(const double *values, size_t count);

/* An estimate of the standard deviation that a quarter of the values cannot move, however wild they are. */
double stats_robust_deviation(const double *values, size_t count);

/* The rise from one value to the next, by least squares; 0 for fewer than two values. */
double stats_slope(const double *values, size_t count);

/* The correlation of each value with the next, which is under 1; 0 when the values are all equal. */
double stats_autocorrelation(const double *values, size_t count);

/* The t that Student's distribution exceeds in size with probability `alpha`, which is at most 0.1. */
double stats_t_quantile(double alpha, double freedom);
