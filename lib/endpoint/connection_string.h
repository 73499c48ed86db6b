/* What can be read from a connection string without connecting. It may be meant for any ODBC driver. */
#pragma once

#include "hive/url/url.h"

/* Names a server by the few keys that are known to hold no secret. */
char *endpoint_string_describe(const char *connection_string);

bool endpoint_string_has_key(const char *connection_string, const char *key);

/* Adds to `pairs` the settings and variables that our driver sends as it logs in. A variable's key starts with
 * SQL_PREFIX_VARIABLE. One that no server would take is ERROR_USAGE. */
MUST_CHECK bool endpoint_string_read_settings(const char *connection_string, GArray *pairs, GError **error);
