/* Trino's and Presto's types. */
#pragma once

#include "wire/result.h"

/* The type, size and scale of a column, from a name such as "decimal(7, 2)". One that is not known, or that ODBC's
 * counterpart cannot hold exactly, becomes text. */
WireColumn trino_type_parse(const char *name);
