/* Hive names some columns table.column, and an alias such as `v1.2` has a dot of its own. Only the statement can tell
 * the two apart. */
#pragma once

#include "hive/sql/text.h"
#include "wire/result.h"

/* Moves the table's part of each such name to the column's `table`. */
void driver_column_names_split(WireResult *result, const SqlSyntax *syntax, const GString *sql);
