/* Variables in the names of the files that a script includes. The server substitutes those of a statement, but files
 * are read before anything runs, so their names can use only the values that are certain by then. */
#pragma once

#include "base/error.h"

/* An empty table from each hivevar's name to its value. It owns both. */
GHashTable *script_variables_new(void);

/* Records the value from a statement that is SET hivevar:NAME=VALUE, and ignores any other. A variable is forgotten
 * when only the server can tell its new value, or when that is too long for a path. */
void script_variables_record_set(GHashTable *variables, const char *statement);

/* `name` with values in place of ${KEY}, ${hivevar:KEY} and ${env:KEY}. Without `variables`, any of them is refused. */
MUST_CHECK char *script_variables_substitute(GHashTable *variables, const char *name, GError **error);
