/* Adds diagnostic records to handles. The application reads them through diagnostics_calls.c. */
#pragma once

#include "odbc/driver/handles.h"

/* Frees what a DriverDiagnostic holds. */
void driver_diagnostic_clear(void *diagnostic);

/* Adds a record to any kind of handle. Returns SQL_SUCCESS_WITH_INFO for a state of class 01, and otherwise SQL_ERROR.
 */
SQLRETURN driver_report(void *handle, const char *state, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* `row` and `column` count from 1; `noun` is "column" or "parameter". An exact outcome gives SQL_SUCCESS. */
SQLRETURN driver_report_outcome(DriverStatement *statement, DriverOutcome outcome, const char *noun, size_t row,
                                size_t column);

/* These take over the error, and return SQL_ERROR. */
SQLRETURN driver_report_connect_error(DriverConnection *connection, GError *error);
SQLRETURN driver_report_statement_error(DriverStatement *statement, GError *error);
