/* Looping over a GPtrArray. */
#pragma once

#include <glib.h>

/* Runs the next statement with `item` set to each element of a GPtrArray. */
#define FOR_EACH(Type, item, array)                                                                                    \
    for (typeof(Type) *(item), **item##_at = (typeof(Type) **)(array)->pdata;                                          \
         item##_at && item##_at < (typeof(Type) **)(array)->pdata + (array)->len && ((item) = *item##_at);             \
         item##_at++)
