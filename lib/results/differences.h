/* How runs differ in what may explain their times: their tags, servers, data and settings. */
#pragma once

#include "results/record.h"

typedef struct {
    char *key;
    GPtrArray *values; /* of char *: one for each run, and NULL where it has none */
} ResultsDifference;

/* In these two, `records` are RunRecord *. The result is an array of ResultsDifference. */
GArray *results_find_differences(const GPtrArray *records);
bool results_have_several_engines(const GPtrArray *records);

json_t *results_differences_to_json(const GArray *differences);
