/* Cursors: fetching rowsets into bound buffers, and reading single values. */
#pragma once

#include "odbc/driver/handles.h"

/* Closes the cursor, and the statement on the server. */
void driver_cursor_close(DriverStatement *statement);

/* Fetches the next rowset. */
SQLRETURN driver_cursor_fetch(DriverStatement *statement);
