/* Binding parameters, and reading their values. A set is one row of the parameters' arrays, and counts from 0. */
#pragma once

#include "odbc/driver/handles.h"

/* The statement with one set of parameters written in; for `all_null`, NULLs. NULL after a reported failure. */
GString *driver_parameters_substitute(DriverStatement *statement, size_t set, bool all_null);

/* The buffers of a parameter, whose index counts from 0. */
DriverBuffer driver_parameter_buffer(DriverStatement *statement, size_t set, size_t index);

/* Whether its value comes through SQLPutData. */
bool driver_parameter_is_streamed(const DriverBuffer *source);

/* The bytes of a value whose length is given as ODBC does; negative when that makes no sense. */
SQLLEN driver_parameter_length(SQLSMALLINT c_type, const void *data, SQLLEN length);
