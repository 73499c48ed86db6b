/* Reads numbers, dates and times from text, whatever the host program's locale is. Blanks around them are ignored. */
#pragma once

#include "base/decimal.h"
#include "odbc/driver/values/value.h"

#include <sql.h>

/* Reads a number such as -1.5e3 as a decimal of that scale. Further digits are dropped, and a number that so becomes 0
 * keeps its sign. */
DriverOutcome driver_parse_decimal(const char *text, size_t length, int scale, DecimalUnscaled *value);

/* Reads a date, a time or both; what is missing is 0. Digits beyond nanoseconds are lost. */
DriverOutcome driver_parse_datetime(const char *text, size_t length, SQL_TIMESTAMP_STRUCT *datetime);
