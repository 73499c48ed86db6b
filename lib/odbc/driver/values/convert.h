/* Stores values in applications' buffers, by the conversion rules of ODBC's appendix D. Buffers need not be aligned. */
#pragma once

#include "net/transport.h"
#include "odbc/driver/values/value.h"

#include <sqlext.h>

/* An application's buffer for one value. Any pointer may be NULL. */
typedef struct {
    SQLSMALLINT c_type;   /* never SQL_C_DEFAULT */
    int precision, scale; /* for SQL_C_NUMERIC */
    char *data;
    SQLLEN capacity;
    SQLLEN *length, *indicator;
} DriverBuffer;

/* How much of a value has been stored, since SQLGetData gives a long one in parts. Start from all zeros, clear
 * `started` to begin another value, and free scratch.data at the end. */
typedef struct {
    bool started, finished;
    const char *rest; /* the bytes that are still to be stored, in the buffer's encoding */
    size_t left;
    NetBuffer scratch;
} DriverTransfer;

/* Stores a value of a column of that type, or its next part. */
DriverOutcome driver_value_store(DriverValue value, WireType type, const DriverBuffer *target,
                                 DriverTransfer *transfer);
