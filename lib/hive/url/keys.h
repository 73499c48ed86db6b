/* ODBC connection strings: KEY=value;KEY={a value with ; or a doubled }} */
#pragma once

#include "hive/url/url.h"

/* Appends to an array from hive_pairs_new. As ODBC specifies, keys ignore letter case and the first of a name wins,
 * but what follows a colon in a key keeps its case. Fails with ERROR_USAGE, and the message quotes no value. */
MUST_CHECK bool odbc_keys_parse(GArray *pairs, const char *text, GError **error);

/* Appends the pair unless the key is there already. */
void odbc_keys_add(GArray *pairs, const char *key, const char *value);

/* NULL for a missing key. */
const char *odbc_keys_get(const GArray *pairs, const char *key);
