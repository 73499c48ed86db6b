/* Copies of rows that the driver holds itself. A server decides how many, so a shortage of memory is an error. */
#pragma once

#include "net/transport.h"
#include "odbc/driver/values/value.h"

/* Start from all zeros. Values are numbered from 0, row after row. */
typedef struct {
    NetBuffer values, texts;
} DriverRowStore;

MUST_CHECK bool driver_row_store_append(DriverRowStore *store, DriverValue value, GError **error);

/* Its text lasts until the store changes. */
DriverValue driver_row_store_get(const DriverRowStore *store, size_t index);

/* `keys` are column numbers from 1, and end with 0. */
void driver_row_store_sort(DriverRowStore *store, size_t width, const int *keys);

/* Drops the rows, and keeps the memory for others. */
void driver_row_store_reset(DriverRowStore *store);

/* Frees the memory. */
void driver_row_store_clear(DriverRowStore *store);
