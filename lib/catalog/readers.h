/* Which engines can read a table format, and whether one server can. */
#pragma once

#include "catalog/table_format.h"
#include "odbc/client/client.h"

/* A sentence that names the engines, without its full stop. NULL when every engine reads the format. */
const char *catalog_readers_describe(TableFormat format);

/* ERROR_USAGE when the server cannot read such tables, with what it lacks and the engines that can. A server that will
 * not say is taken to read them. */
MUST_CHECK bool catalog_readers_check(OdbcConnection *connection, TableFormat format, GError **error);
