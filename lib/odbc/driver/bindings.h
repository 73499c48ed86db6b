/* Where an application's buffers lie. */
#pragma once

#include "odbc/driver/handles.h"

/* The record with that number, which counts from 1. Unbound records are added up to it. */
DriverBinding *driver_binding_at(DriverDescriptor *descriptor, size_t number);

/* The bytes from one row of a binding's data to the next. */
size_t driver_binding_stride(const DriverDescriptor *descriptor, const DriverBinding *binding, SQLSMALLINT c_type);

/* The bytes from one row of a binding's lengths or indicators to the next. */
static inline size_t driver_binding_length_stride(const DriverDescriptor *descriptor)
{
    return descriptor->bind_type == SQL_BIND_BY_COLUMN ? sizeof(SQLLEN) : (size_t)descriptor->bind_type;
}

/* The buffers of a binding for one row of its array; `c_type` is what SQL_C_DEFAULT stands for. */
DriverBuffer driver_binding_buffer(const DriverDescriptor *descriptor, const DriverBinding *binding, SQLSMALLINT c_type,
                                   size_t row);

/* Stores an SQLSMALLINT, SQLINTEGER or SQLLEN, unless `to` is NULL. */
void driver_number_write(void *to, size_t size, SQLLEN number);
