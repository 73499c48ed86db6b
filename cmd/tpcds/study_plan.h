/* What `tpcds study --dry-run` prints. */
#pragma once

#include "base/error.h"

/* `all` are the study's Variant *. It asks their servers what data there is, and changes nothing. */
MUST_CHECK bool study_print_plan(const GPtrArray *all, bool as_json, GError **error);
