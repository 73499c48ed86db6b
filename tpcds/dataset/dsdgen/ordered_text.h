/* One table as a single stream of text, made on several threads and written in order. */
#pragma once

#include "tpcds/generator/tpcds.h"

typedef struct {
    const Tpcds *tpcds;
    const TpcdsTable *table;
    int64_t first, count; /* source rows */
    char delimiter;
    bool terminate; /* whether the last field is followed by the delimiter too */
    int threads;
} OrderedText;

/* `name` is for error messages. */
MUST_CHECK bool ordered_text_write(const OrderedText *text, int descriptor, const char *name, GError **error);
