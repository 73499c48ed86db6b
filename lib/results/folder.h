/* Making the folders that results go to. Every failure is ERROR_USAGE. */
#pragma once

#include "base/error.h"

/* A new, empty folder under ./results, named by the prefix and the time. */
MUST_CHECK char *results_folder_make(const char *prefix, GError **error);

/* Makes the folder if need be, and locks it against other runs. Returns its descriptor, or -1. */
MUST_CHECK int results_folder_lock(const char *folder, GError **error);

/* The folder for a page on several runs: `out`, which must hold no run or study, or a new one when that is NULL. */
MUST_CHECK char *results_folder_make_for_page(const char *prefix, const char *out, GError **error);
