/* Describing a result's columns. */
#pragma once

#include "odbc/driver/handles.h"

/* Gets a field of the result's description: a text if it sets `*text`, and otherwise a number. Columns count from 1.
 * `handle` is the statement or its descriptor, and is told of bad arguments. */
SQLRETURN driver_column_get_field(DriverStatement *statement, void *handle, int column, int field, const char **text,
                                  SQLLEN *number);
