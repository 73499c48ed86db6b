/* A session's settings and variables: sending values whole, and asking what the server has. */
#pragma once

#include "odbc/client/client.h"

/* Gives a key its value, byte for byte, except that the server expands each ${name} that it knows. A value that cannot
 * arrive whole, and one that the server refuses, are ERROR_USAGE. The message names the key. */
MUST_CHECK bool odbc_apply_setting(OdbcConnection *connection, const char *key, const char *value, GError **error);

/* Sets *value to what the server has for a key, or to NULL when it has nothing or will not say. The value's line ends
 * may have changed, and its empty lines may be missing. */
MUST_CHECK bool odbc_read_setting(OdbcConnection *connection, const char *key, char **value, GError **error);

/* Some engines silently drop a ${name} that is not defined. Sets *name to the first name in the text that the server
 * would drop, or to NULL. */
MUST_CHECK bool odbc_find_dropped_reference(OdbcConnection *connection, const char *text, char **name, GError **error);

/* Servers accept most misspelt keys, and ignore them. This warns of a key that the server does not know,
 * and must be called before the key is set. */
MUST_CHECK bool odbc_warn_of_unknown_key(OdbcConnection *connection, const char *key, GError **error);

/* The same for a key that has been set already, about which the server can no longer be asked. */
void odbc_warn_of_unknown_tez_key(const char *key);
