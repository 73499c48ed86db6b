/* The warnings that come with a summary or a comparison. */
#pragma once

#include <stdbool.h>

#include "base/json.h"

typedef struct {
    bool grave; /* it puts the figures in doubt */
    char *text;
} ResultsNotice;

/* An empty array of ResultsNotice, which owns their texts. */
GArray *results_notices_new(void);
void results_notices_add(GArray *notices, bool grave, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Such as "query 3" or "queries 3, 7 and 12", for an array of at least one name. A long list is cut short. */
char *results_name_queries(const GPtrArray *names);

/* The same for any texts, as in "a, b and c". */
char *results_join_names(const GPtrArray *names);

json_t *results_notices_to_json(const GArray *notices);
