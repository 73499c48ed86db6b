/* A comparison as JSON, for --json and for the page. docs/comparing.md describes the keys. */
#pragma once

#include "results/comparison.h"

json_t *comparison_to_json(const Comparison *comparison, const char *disclaimer);
