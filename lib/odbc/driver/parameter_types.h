/* The types of parameters. The servers cannot describe them, so the driver works out those that it can, from where each
 * marker stands and from a query for the types of the columns beside it. */
#pragma once

#include "odbc/driver/handles.h"

/* Fills in the statement's `parameter_list`, once. For an INSERT, that takes a query. */
SQLRETURN driver_parameter_types_find(DriverStatement *statement);

/* Gives each DRIVER_PARAMETER_COMPARED its final role, which takes a query. */
SQLRETURN driver_parameter_types_find_compared(DriverStatement *statement);
