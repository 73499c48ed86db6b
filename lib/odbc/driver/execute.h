/* Preparing, executing and cancelling statements. */
#pragma once

#include "odbc/driver/handles.h"

/* Closes the cursor, and forgets the statement's text and what was learnt about it. */
void driver_statement_reset(DriverStatement *statement);

/* Makes the columns of a prepared statement known, if that can be done without changing any data. */
SQLRETURN driver_statement_describe(DriverStatement *statement);
