/* Making the folders that results go to. Every failure is ERROR_USAGE. */
#pragma once

#include "base/error.h"

/* A new, empty folder under ./results, named by the prefix and the time. */
MUST_CHECK char *results_folder_make(const char *prefix, GError **error);

/* The folder for a comparison's page: `out`, which must not hold a run, or a new one when that is NULL. */
MUST_CHECK char *results_folder_make_for_comparison(const char *out, GError **error);
