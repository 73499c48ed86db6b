/* Elapsed time. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* `start` is a reading of g_get_monotonic_time. */
static inline double clock_seconds_since(int64_t start)
{
    return (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
}
