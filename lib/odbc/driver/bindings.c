#include "odbc/driver/bindings.h"

#include "odbc/driver/values/types.h"

DriverBinding *driver_binding_at(DriverDescriptor *descriptor, size_t number)
{
    const DriverBinding unbound = { .type = SQL_C_DEFAULT, .direction = SQL_PARAM_INPUT };
    while (descriptor->bindings->len < number)
        g_array_append_val(descriptor->bindings, unbound);
    return &g_array_index(descriptor->bindings, DriverBinding, number - 1);
}

size_t driver_binding_stride(const DriverDescriptor *descriptor, const DriverBinding *binding, SQLSMALLINT c_type)
{
    if (descriptor->bind_type != SQL_BIND_BY_COLUMN)
        return (size_t)descriptor->bind_type;
    size_t size = driver_type_c_size(c_type);
    return size ? size : (size_t)binding->capacity;
}

/* The address of one row's element in an array of the application's, with the descriptor's offset added. */
static void *element(const DriverDescriptor *descriptor, void *first, size_t stride, size_t row)
{
    if (!first)
        return NULL;
    size_t offset = descriptor->offset ? (size_t)*descriptor->offset : 0;
    return (void *)((uintptr_t)first + offset + row * stride);
}

DriverBuffer driver_binding_buffer(const DriverDescriptor *descriptor, const DriverBinding *binding, SQLSMALLINT c_type,
                                   size_t row)
{
    if (binding->type != SQL_C_DEFAULT)
        c_type = binding->type;
    size_t length_stride = driver_binding_length_stride(descriptor);
    return (DriverBuffer){
        .c_type = c_type,
        .data = element(descriptor, binding->data, driver_binding_stride(descriptor, binding, c_type), row),
        .capacity = MAX(binding->capacity, 0),
        .length = element(descriptor, binding->length, length_stride, row),
        .indicator = element(descriptor, binding->indicator, length_stride, row),
    };
}

void driver_number_write(void *to, size_t size, SQLLEN number)
{
    if (!to)
        return;
    if (size == sizeof(SQLSMALLINT))
        *(SQLSMALLINT *)to = (SQLSMALLINT)number;
    else if (size == sizeof(SQLINTEGER))
        *(SQLINTEGER *)to = (SQLINTEGER)number;
    else
        memcpy(to, &number, sizeof number);
}
