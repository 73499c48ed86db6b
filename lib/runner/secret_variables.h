/* Variables that are secret by their use, whatever they are called, as `sk` is after SET fs.s3a.secret.key=${sk}. */
#pragma once

#include "runner/plan.h"

/* The values of the variables and settings from which the plan makes a secret, as an array that owns its strings. A
 * swept one is ERROR_USAGE, since reports show the values of a sweep. */
MUST_CHECK GPtrArray *run_secret_variables_find(const RunPlan *plan, GError **error);
