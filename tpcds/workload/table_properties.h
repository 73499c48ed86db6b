/* Asking a server for the properties of a table, among which are the marks of `tpcds gen`. */
#pragma once

#include "odbc/client/client.h"

/* Sets *properties, or leaves it NULL when the server has no such table, refuses to say, or cannot be asked. The name
 * needs no quotes. Fails only when the session cannot go on. */
MUST_CHECK bool tpcds_table_properties_read(OdbcConnection *connection, const char *table, GHashTable **properties,
                                            GError **error);
