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

/* ---- Single keys, of a connection string or a URL */

/* Whether the key is one of the driver manager's, which no driver needs. */
bool odbc_key_is_for_manager(const char *key);

/* The setting that a key such as hiveconf:NAME or SSP_NAME gives; NULL for any other key. */
const char *odbc_key_as_setting(const char *key);

/* Whether an unknown key may have been meant to ask for TLS, or to say who logs in and how. */
bool odbc_key_may_concern_security(const char *key);

/* They fail with ERROR_USAGE. */
MUST_CHECK bool odbc_key_read_flag(const char *key, const char *value, bool *flag, GError **error);
MUST_CHECK bool odbc_key_read_number(const char *key, const char *value, int *number, GError **error);
