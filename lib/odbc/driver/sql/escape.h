/* Turns the text that ODBC programs write into the server's own. Quoted text and comments are never changed. */
#pragma once

#include "odbc/driver/sql/dialect.h"

enum { DRIVER_ESCAPE_MAX_DEPTH = 64 };

/* The statement with its escape sequences, such as {d '2001-02-03'} and {fn NOW()}, translated, and without a final
 * semicolon. Parameter markers keep their number and order. Braces that start no escape stay, and so does the text of a
 * command such as SET. Fails with ERROR_USAGE. */
MUST_CHECK GString *driver_escape_translate(const DriverDialect *dialect, const GString *sql, GError **error);

/* Whether a string has a doubled quote, as in 'O''Brien', which Hive takes for two strings and no quote. */
bool driver_escape_has_doubled_quote(const SqlSyntax *syntax, const GString *sql);
