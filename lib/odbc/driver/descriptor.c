/* Descriptors: where bound buffers lie, and the calls that read and write their fields. */
#include "odbc/driver/driver.h"

Binding *descriptor_binding(Descriptor *descriptor, size_t number)
{
    const Binding unbound = { SQL_C_DEFAULT, .direction = SQL_PARAM_INPUT };
    while (descriptor->bindings->len < number)
        g_array_append_val(descriptor->bindings, unbound);
    return &g_array_index(descriptor->bindings, Binding, number - 1);
}

size_t descriptor_stride(const Descriptor *descriptor, const Binding *binding, SQLSMALLINT c_type)
{
    if (descriptor->bind_type != SQL_BIND_BY_COLUMN)
        return (size_t)descriptor->bind_type;
    size_t size = type_c_size(c_type);
    return size ? size : (size_t)binding->capacity;
}

static void *element(const Descriptor *descriptor, void *first, size_t stride, size_t row)
{
    return first ? (void *)((uintptr_t)first + (descriptor->offset ? (size_t)*descriptor->offset : 0) + row * stride)
                 : NULL;
}

Target descriptor_target(const Descriptor *descriptor, const Binding *binding, SQLSMALLINT c_type, size_t row)
{
    if (binding->type != SQL_C_DEFAULT)
        c_type = binding->type;
    size_t length_stride = descriptor->bind_type ? (size_t)descriptor->bind_type : sizeof(SQLLEN);
    return (Target){
        .c_type = c_type,
        .data = element(descriptor, binding->data, descriptor_stride(descriptor, binding, c_type), row),
        .capacity = MAX(binding->capacity, 0),
        .length = element(descriptor, binding->length, length_stride, row),
        .indicator = element(descriptor, binding->indicator, length_stride, row),
    };
}

typedef struct {
    int id;
    bool in_header;
    size_t offset, size;
} Field;

#define HEADER(id, member)                                                                                             \
    {                                                                                                                  \
        id, true, offsetof(Descriptor, member), G_SIZEOF_MEMBER(Descriptor, member)                                    \
    }
#define RECORD(id, member)                                                                                             \
    {                                                                                                                  \
        id, false, offsetof(Binding, member), G_SIZEOF_MEMBER(Binding, member)                                         \
    }

static const Field stored_fields[] = {
    HEADER(SQL_DESC_ARRAY_SIZE, array_size),        HEADER(SQL_DESC_ARRAY_STATUS_PTR, statuses),
    HEADER(SQL_DESC_BIND_OFFSET_PTR, offset),       HEADER(SQL_DESC_BIND_TYPE, bind_type),
    HEADER(SQL_DESC_ROWS_PROCESSED_PTR, processed), RECORD(SQL_DESC_CONCISE_TYPE, type),
    RECORD(SQL_DESC_PRECISION, precision),          RECORD(SQL_DESC_SCALE, scale),
    RECORD(SQL_DESC_PARAMETER_TYPE, direction),     RECORD(SQL_DESC_LENGTH, size),
    RECORD(SQL_DESC_OCTET_LENGTH, capacity),        RECORD(SQL_DESC_DATA_PTR, data),
    RECORD(SQL_DESC_OCTET_LENGTH_PTR, length),      RECORD(SQL_DESC_INDICATOR_PTR, indicator),
};

static const Field *find_field(int id)
{
    for (size_t i = 0; i < G_N_ELEMENTS(stored_fields); i++) {
        if (stored_fields[i].id == id)
            return &stored_fields[i];
    }
    return NULL;
}

/* The size of a number, whether it is stored or worked out. */
static size_t field_size(int id)
{
    const Field *field = find_field(id);
    if (field || id == SQL_DESC_DISPLAY_SIZE)
        return field ? field->size : sizeof(SQLLEN);
    bool is_integer = id == SQL_DESC_AUTO_UNIQUE_VALUE || id == SQL_DESC_CASE_SENSITIVE ||
                      id == SQL_DESC_NUM_PREC_RADIX || id == SQL_DESC_DATETIME_INTERVAL_PRECISION;
    return is_integer ? sizeof(SQLINTEGER) : sizeof(SQLSMALLINT);
}

void number_write(void *to, size_t size, SQLLEN number)
{
    if (to && size == sizeof(SQLSMALLINT))
        *(SQLSMALLINT *)to = (SQLSMALLINT)number;
    else if (to && size == sizeof(SQLINTEGER))
        *(SQLINTEGER *)to = (SQLINTEGER)number;
    else if (to)
        memcpy(to, &number, sizeof number);
}

static SQLLEN field_read(const Field *field, const void *owner)
{
    const char *from = (const char *)owner + field->offset;
    if (field->size < sizeof(SQLLEN))
        return field->size == sizeof(SQLSMALLINT) ? *(const SQLSMALLINT *)from : *(const SQLINTEGER *)from;
    SQLLEN number;
    memcpy(&number, from, sizeof number);
    return number;
}

static bool describes_result(const Descriptor *descriptor)
{
    return descriptor->owner && descriptor == &descriptor->owner->row_types;
}

static SQLRETURN get_binding_field(Descriptor *descriptor, int record, int id, const char **text, SQLLEN *number)
{
    if (record < 1)
        return report(descriptor, "07009", "records are numbered from 1");
    if ((unsigned)record > descriptor->bindings->len)
        return SQL_NO_DATA;
    const Binding *binding = descriptor_binding(descriptor, (size_t)record);
    if (find_field(id))
        *number = field_read(find_field(id), binding);
    else if (id == SQL_DESC_TYPE || id == SQL_DESC_DATETIME_INTERVAL_CODE)
        *number = id == SQL_DESC_TYPE ? type_general(binding->type) : type_code(binding->type);
    else if (id == SQL_DESC_NULLABLE || id == SQL_DESC_UNNAMED)
        *number = SQL_TRUE;
    else if (id == SQL_DESC_NAME)
        *text = "";
    else
        return report(descriptor, "HY091", "this descriptor has no field %d", id);
    return SQL_SUCCESS;
}

/* Unlike SQLColAttribute, a descriptor has no data for a column that does not exist. */
static SQLRETURN get_result_field(Descriptor *descriptor, int record, int id, const char **text, SQLLEN *number)
{
    SQLRETURN status = column_field(descriptor->owner, descriptor, 0, SQL_DESC_COUNT, text, number);
    if (status != SQL_SUCCESS || id == SQL_DESC_COUNT)
        return status;
    if (record > *number)
        return SQL_NO_DATA;
    return column_field(descriptor->owner, descriptor, record, id, text, number);
}

SQLRETURN descriptor_get(Descriptor *descriptor, int record, int id, TextOut out)
{
    const Field *field = find_field(id);
    const char *text = NULL;
    SQLLEN number = 0;
    SQLRETURN status = SQL_SUCCESS;
    if (field && field->in_header)
        number = field_read(field, descriptor);
    else if (id == SQL_DESC_ALLOC_TYPE)
        number = descriptor->owner ? SQL_DESC_ALLOC_AUTO : SQL_DESC_ALLOC_USER;
    else if (describes_result(descriptor))
        status = get_result_field(descriptor, record, id, &text, &number);
    else if (id == SQL_DESC_COUNT)
        number = descriptor->bindings->len;
    else
        status = get_binding_field(descriptor, record, id, &text, &number);
    if (text)
        return text_write(descriptor, text, out);
    if (status == SQL_SUCCESS)
        number_write(out.buffer, field_size(id), number);
    return status;
}

static SQLRETURN set_binding_field(Descriptor *descriptor, Binding *binding, int id, SQLLEN value)
{
    const Field *field = find_field(id);
    if (id == SQL_DESC_CONCISE_TYPE)
        binding->type = type_modern((SQLSMALLINT)value);
    else if (field)
        number_write((char *)binding + field->offset, field->size, value);
    else if (id == SQL_DESC_TYPE)
        binding->type = (SQLSMALLINT)(value == SQL_DATETIME ? SQL_TYPE_TIMESTAMP : value);
    else if (id == SQL_DESC_DATETIME_INTERVAL_CODE && type_code(binding->type))
        binding->type = (SQLSMALLINT)(SQL_TYPE_DATE + value - SQL_CODE_DATE);
    else if (id != SQL_DESC_DATETIME_INTERVAL_CODE && id != SQL_DESC_UNNAMED)
        return report(descriptor, "HY091", "field %d cannot be set", id);
    binding->has_scale |= id == SQL_DESC_SCALE;
    /* As ODBC specifies, changing a record's description unbinds it. */
    if (id != SQL_DESC_DATA_PTR && id != SQL_DESC_OCTET_LENGTH_PTR && id != SQL_DESC_INDICATOR_PTR)
        binding->data = NULL;
    return SQL_SUCCESS;
}

SQLRETURN descriptor_set(Descriptor *descriptor, int record, int id, SQLLEN value)
{
    const Field *field = find_field(id);
    if (id == SQL_DESC_ARRAY_SIZE && value < 1)
        return report(descriptor, "HY024", "an array has at least one row");
    if (field && field->in_header) {
        number_write((char *)descriptor + field->offset, field->size, value);
        return SQL_SUCCESS;
    }
    if (describes_result(descriptor))
        return report(descriptor, "HY016", "the description of a result cannot be changed");
    if (id == SQL_DESC_COUNT ? (SQLSMALLINT)value < 0 : record < 1)
        return report(descriptor, "07009", "records are numbered from 1");
    if (id != SQL_DESC_COUNT)
        return set_binding_field(descriptor, descriptor_binding(descriptor, (size_t)record), id, value);
    descriptor_binding(descriptor, (SQLUSMALLINT)value + 1U);
    g_array_set_size(descriptor->bindings, (SQLUSMALLINT)value);
    return SQL_SUCCESS;
}

SQLRETURN SQLGetDescField(SQLHDESC handle, SQLSMALLINT record, SQLSMALLINT id, SQLPOINTER value, SQLINTEGER capacity,
                          SQLINTEGER *length)
{
    ENTER(Descriptor, descriptor, handle);
    return descriptor_get(descriptor, record, id, (TextOut){ value, capacity, NARROW, .long_length = length });
}

SQLRETURN SQLGetDescFieldW(SQLHDESC handle, SQLSMALLINT record, SQLSMALLINT id, SQLPOINTER value, SQLINTEGER capacity,
                           SQLINTEGER *length)
{
    ENTER(Descriptor, descriptor, handle);
    return descriptor_get(descriptor, record, id, (TextOut){ value, capacity, WIDE_IN_BYTES, .long_length = length });
}

SQLRETURN SQLSetDescField(SQLHDESC handle, SQLSMALLINT record, SQLSMALLINT id, SQLPOINTER value,
                          G_GNUC_UNUSED SQLINTEGER length)
{
    ENTER(Descriptor, descriptor, handle);
    return descriptor_set(descriptor, record, id, (SQLLEN)value);
}

SQLRETURN SQLSetDescFieldW(SQLHDESC handle, SQLSMALLINT record, SQLSMALLINT id, SQLPOINTER value, SQLINTEGER length)
{
    return SQLSetDescField(handle, record, id, value, length);
}

static SQLRETURN get_record(SQLHDESC handle, SQLSMALLINT record, TextOut name, void *const *numbers)
{
    static const int ids[] = { SQL_DESC_TYPE,         SQL_DESC_DATETIME_INTERVAL_CODE,
                               SQL_DESC_OCTET_LENGTH, SQL_DESC_PRECISION,
                               SQL_DESC_SCALE,        SQL_DESC_NULLABLE };
    ENTER(Descriptor, descriptor, handle);
    SQLRETURN status = descriptor_get(descriptor, record, SQL_DESC_NAME, name);
    for (size_t i = 0; SQL_SUCCEEDED(status) && i < G_N_ELEMENTS(ids); i++)
        descriptor_get(descriptor, record, ids[i], (TextOut){ numbers[i] });
    return status;
}

SQLRETURN SQLGetDescRec(SQLHDESC handle, SQLSMALLINT record, SQLCHAR *name, SQLSMALLINT capacity, SQLSMALLINT *length,
                        SQLSMALLINT *type, SQLSMALLINT *code, SQLLEN *octets, SQLSMALLINT *precision,
                        SQLSMALLINT *scale, SQLSMALLINT *nullable)
{
    return get_record(handle, record, (TextOut){ name, capacity, NARROW, length },
                      (void *[]){ type, code, octets, precision, scale, nullable });
}

SQLRETURN SQLGetDescRecW(SQLHDESC handle, SQLSMALLINT record, SQLWCHAR *name, SQLSMALLINT capacity, SQLSMALLINT *length,
                         SQLSMALLINT *type, SQLSMALLINT *code, SQLLEN *octets, SQLSMALLINT *precision,
                         SQLSMALLINT *scale, SQLSMALLINT *nullable)
{
    return get_record(handle, record, (TextOut){ name, capacity, WIDE, length },
                      (void *[]){ type, code, octets, precision, scale, nullable });
}

SQLRETURN SQLSetDescRec(SQLHDESC handle, SQLSMALLINT record, SQLSMALLINT type, SQLSMALLINT code, SQLLEN octets,
                        SQLSMALLINT precision, SQLSMALLINT scale, SQLPOINTER data, SQLLEN *length, SQLLEN *indicator)
{
    ENTER(Descriptor, descriptor, handle);
    const SQLLEN fields[][2] = {
        { SQL_DESC_TYPE, type },
        { SQL_DESC_DATETIME_INTERVAL_CODE, code },
        { SQL_DESC_OCTET_LENGTH, octets },
        { SQL_DESC_PRECISION, precision },
        { SQL_DESC_SCALE, scale },
        { SQL_DESC_OCTET_LENGTH_PTR, (SQLLEN)length },
        { SQL_DESC_INDICATOR_PTR, (SQLLEN)indicator },
        { SQL_DESC_DATA_PTR, (SQLLEN)data },
    };
    SQLRETURN status = SQL_SUCCESS;
    for (size_t i = 0; status == SQL_SUCCESS && i < G_N_ELEMENTS(fields); i++)
        status = descriptor_set(descriptor, record, (int)fields[i][0], fields[i][1]);
    return status;
}

static void copy_result_types(const Statement *statement, Descriptor *to)
{
    for (size_t i = 0; statement->cursor.result && i < statement->cursor.result->width; i++) {
        ColumnType type = statement_column_type(statement, i);
        *descriptor_binding(to, i + 1) = (Binding){ type.sql_type,
                                                    (SQLSMALLINT)MIN(type.size, G_MAXINT16),
                                                    (SQLSMALLINT)type.digits,
                                                    SQL_PARAM_INPUT,
                                                    .size = (SQLULEN)type.size,
                                                    .capacity = type.octets };
    }
}

SQLRETURN SQLCopyDesc(SQLHDESC source, SQLHDESC target)
{
    ENTER(Descriptor, to, target);
    const Descriptor *from = source;
    if (describes_result(to))
        return report(to, "HY016", "the description of a result cannot be changed");
    if (from == to)
        return SQL_SUCCESS;
    for (const Field *field = stored_fields; field->in_header; field++)
        descriptor_set(to, 0, field->id, field_read(field, from));
    g_array_append_vals(g_array_set_size(to->bindings, 0), from->bindings->data, from->bindings->len);
    if (describes_result(from))
        copy_result_types(from->owner, to);
    return SQL_SUCCESS;
}
