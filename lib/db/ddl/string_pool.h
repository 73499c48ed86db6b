/* Pooled strings, which last as long as the process. Equal texts have equal addresses, so they can be compared with ==,
 * and a struct that holds them can be copied freely. For one thread only. */
#pragma once

#include <glib.h>

/* Returns the pool's copy of a text. NULL gives NULL. */
const char *db_string(const char *text);
const char *db_stringf(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* db_string, for a text that it then frees. */
const char *db_string_take(char *text);
