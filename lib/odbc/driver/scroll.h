/* Static cursors, which hold all their rows and move among them by the rules of SQLFetchScroll. */
#pragma once

#include "odbc/driver/handles.h"

/* Reads all the rows of the result that has just been opened. After a failure, it is closed. */
SQLRETURN driver_scroll_open(DriverStatement *statement);
