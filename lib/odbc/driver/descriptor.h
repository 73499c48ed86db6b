/* Reading and writing the fields of descriptors. `id` is an SQL_DESC_ constant, and records count from 1. */
#pragma once

#include "odbc/driver/handles.h"
#include "odbc/driver/text.h"

/* A field that is a number goes to out.buffer, in the size that ODBC gives it. */
SQLRETURN driver_descriptor_get(DriverDescriptor *descriptor, int record, int id, DriverTextOut out);
SQLRETURN driver_descriptor_set(DriverDescriptor *descriptor, int record, int id, SQLLEN value);
