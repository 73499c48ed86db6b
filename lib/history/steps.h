/* Finding where a noisy series steps from one level to another. docs/history.md explains the method. */
#pragma once

#include <glib.h>

/* `values` are the logarithms of times, in order. Returns an array of size_t, with the index at which each level after
 * the first begins. A level has at least two values, so one wild value is no step. */
GArray *history_find_steps(const double *values, size_t count);
