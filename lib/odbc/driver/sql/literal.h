/* Writes the value of a parameter as a literal, since the protocols send a statement only as text.
 *
 * The value is first turned from its C type into text. That is checked against the SQL type that the application named,
 * because a server may turn what it cannot cast into NULL. Only then is it appended to the statement. */
#pragma once

#include "odbc/driver/sql/dialect.h"
#include "odbc/driver/values/value.h"

#include <sqlext.h>

/* Appends an application's value, of `length` bytes, as an expression that no content can break out of. */
DriverOutcome driver_literal_append(const DriverDialect *dialect, GString *sql, const void *data, size_t length,
                                    SQLSMALLINT c_type, SQLSMALLINT sql_type);

/* Whether a column can hold an application's value, apart from rounding a decimal or real number. */
bool driver_literal_fits_column(const void *data, size_t length, SQLSMALLINT c_type, const WireColumn *column);

/* Drops the zeros at the end of the fraction. */
void driver_literal_trim_numeric(SQL_NUMERIC_STRUCT *numeric);
