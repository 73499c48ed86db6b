/* The sizes of columns whose type has none, such as STRING. Programs that read values in parts do best with a size of
 * 0, which means unknown. Programs that bind buffers need a number, and multiply it by up to 65,535 rows. So the size
 * is 0 until a program shows that it needs one, and is then measured on the rows themselves. */
#pragma once

#include "odbc/driver/handles.h"
#include "odbc/driver/values/types.h"

/* Reads ahead in an open result to find the sizes that its types leave open, if that is still possible. */
SQLRETURN driver_sizes_measure(DriverStatement *statement);

/* The type of a column of the open result, with any size that has been measured. The index counts from 0. */
DriverColumnType driver_sizes_column_type(const DriverStatement *statement, size_t index);

/* Whether the application made a bound buffer as large as the driver said that the column needs. It then has no reason
 * to look for values that were truncated. */
bool driver_sizes_were_trusted(const DriverStatement *statement, size_t index, const DriverBuffer *target);
