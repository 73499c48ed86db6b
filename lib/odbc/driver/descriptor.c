#include "odbc/driver/descriptor.h"

#include "odbc/driver/bindings.h"
#include "odbc/driver/columns.h"
#include "odbc/driver/diagnostics.h"
#include "odbc/driver/sizes.h"
#include "odbc/driver/values/types.h"

/* A field that is stored in a descriptor, or in each of its bindings. The others are worked out. */
typedef struct {
    int id;
    bool in_header;
    size_t offset, size;
} Field;

#define FIELD(field_id, header, Type, name)                                                                            \
    {                                                                                                                  \
        .id = (field_id), .in_header = (header), .offset = offsetof(Type, name), .size = G_SIZEOF_MEMBER(Type, name)   \
    }
#define HEADER(id, name) FIELD(id, true, DriverDescriptor, name)
#define RECORD(id, name) FIELD(id, false, DriverBinding, name)

/* Those of the header come first. */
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
    if (field)
        return field->size;
    if (id == SQL_DESC_DISPLAY_SIZE)
        return sizeof(SQLLEN);
    bool is_integer = id == SQL_DESC_AUTO_UNIQUE_VALUE || id == SQL_DESC_CASE_SENSITIVE ||
                      id == SQL_DESC_NUM_PREC_RADIX || id == SQL_DESC_DATETIME_INTERVAL_PRECISION;
    return is_integer ? sizeof(SQLINTEGER) : sizeof(SQLSMALLINT);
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

static bool describes_result(const DriverDescriptor *descriptor)
{
    return descriptor->owner && descriptor == &descriptor->owner->row_types;
}

static SQLRETURN get_binding_field(DriverDescriptor *descriptor, int record, int id, const char **text, SQLLEN *number)
{
    if (record < 1)
        return driver_report(descriptor, "07009", "records are numbered from 1");
    if ((unsigned)record > descriptor->bindings->len)
        return SQL_NO_DATA;
    const DriverBinding *binding = driver_binding_at(descriptor, (size_t)record);
    if (find_field(id))
        *number = field_read(find_field(id), binding);
    else if (id == SQL_DESC_TYPE)
        *number = driver_type_verbose(binding->type);
    else if (id == SQL_DESC_DATETIME_INTERVAL_CODE)
        *number = driver_type_datetime_code(binding->type);
    else if (id == SQL_DESC_NULLABLE || id == SQL_DESC_UNNAMED)
        *number = SQL_TRUE;
    else if (id == SQL_DESC_NAME)
        *text = "";
    else
        return driver_report(descriptor, "HY091", "this descriptor has no field %d", id);
    return SQL_SUCCESS;
}

/* Unlike SQLColAttribute, a descriptor has no data for a column that does not exist. */
static SQLRETURN get_result_field(DriverDescriptor *descriptor, int record, int id, const char **text, SQLLEN *number)
{
    SQLRETURN status = driver_column_get_field(descriptor->owner, descriptor, 0, SQL_DESC_COUNT, text, number);
    if (status != SQL_SUCCESS || id == SQL_DESC_COUNT)
        return status;
    if (record > *number)
        return SQL_NO_DATA;
    return driver_column_get_field(descriptor->owner, descriptor, record, id, text, number);
}

SQLRETURN driver_descriptor_get(DriverDescriptor *descriptor, int record, int id, DriverTextOut out)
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
        return driver_text_write(descriptor, text, out);
    if (status == SQL_SUCCESS)
        driver_number_write(out.buffer, field_size(id), number);
    return status;
}

static SQLRETURN set_binding_field(DriverDescriptor *descriptor, DriverBinding *binding, int id, SQLLEN value)
{
    const Field *field = find_field(id);
    if (id == SQL_DESC_CONCISE_TYPE)
        binding->type = driver_type_to_odbc3((SQLSMALLINT)value);
    else if (field)
        driver_number_write((char *)binding + field->offset, field->size, value);
    else if (id == SQL_DESC_TYPE)
        binding->type = (SQLSMALLINT)(value == SQL_DATETIME ? SQL_TYPE_TIMESTAMP : value);
    else if (id == SQL_DESC_DATETIME_INTERVAL_CODE && driver_type_datetime_code(binding->type))
        binding->type = (SQLSMALLINT)(SQL_TYPE_DATE + value - SQL_CODE_DATE);
    else if (id != SQL_DESC_DATETIME_INTERVAL_CODE && id != SQL_DESC_UNNAMED)
        return driver_report(descriptor, "HY091", "field %d cannot be set", id);
    binding->has_scale |= id == SQL_DESC_SCALE;
    /* As ODBC specifies, changing a record's description unbinds it. */
    if (id != SQL_DESC_DATA_PTR && id != SQL_DESC_OCTET_LENGTH_PTR && id != SQL_DESC_INDICATOR_PTR)
        binding->data = NULL;
    return SQL_SUCCESS;
}

SQLRETURN driver_descriptor_set(DriverDescriptor *descriptor, int record, int id, SQLLEN value)
{
    const Field *field = find_field(id);
    if (id == SQL_DESC_ARRAY_SIZE && value < 1)
        return driver_report(descriptor, "HY024", "an array has at least one row");
    if (field && field->in_header) {
        driver_number_write((char *)descriptor + field->offset, field->size, value);
        return SQL_SUCCESS;
    }
    if (describes_result(descriptor))
        return driver_report(descriptor, "HY016", "the description of a result cannot be changed");
    if (id == SQL_DESC_COUNT ? (SQLSMALLINT)value < 0 : record < 1)
        return driver_report(descriptor, "07009", "records are numbered from 1");
    if (id != SQL_DESC_COUNT)
        return set_binding_field(descriptor, driver_binding_at(descriptor, (size_t)record), id, value);
    /* Any new records must start unbound, so the array is first made long enough and then shortened. */
    driver_binding_at(descriptor, (SQLUSMALLINT)value + 1U);
    g_array_set_size(descriptor->bindings, (SQLUSMALLINT)value);
    return SQL_SUCCESS;
}

SQLRETURN SQLGetDescField(SQLHDESC handle, SQLSMALLINT record, SQLSMALLINT id, SQLPOINTER value, SQLINTEGER capacity,
                          SQLINTEGER *length)
{
    DRIVER_ENTER(DriverDescriptor, descriptor, handle);
    return driver_descriptor_get(descriptor, record, id, driver_text_out_long(value, capacity, DRIVER_NARROW, length));
}

SQLRETURN SQLGetDescFieldW(SQLHDESC handle, SQLSMALLINT record, SQLSMALLINT id, SQLPOINTER value, SQLINTEGER capacity,
                           SQLINTEGER *length)
{
    DRIVER_ENTER(DriverDescriptor, descriptor, handle);
    return driver_descriptor_get(descriptor, record, id,
                                 driver_text_out_long(value, capacity, DRIVER_WIDE_IN_BYTES, length));
}

SQLRETURN SQLSetDescField(SQLHDESC handle, SQLSMALLINT record, SQLSMALLINT id, SQLPOINTER value,
                          G_GNUC_UNUSED SQLINTEGER length)
{
    DRIVER_ENTER(DriverDescriptor, descriptor, handle);
    return driver_descriptor_set(descriptor, record, id, (SQLLEN)value);
}

SQLRETURN SQLSetDescFieldW(SQLHDESC handle, SQLSMALLINT record, SQLSMALLINT id, SQLPOINTER value, SQLINTEGER length)
{
    return SQLSetDescField(handle, record, id, value, length);
}

static SQLRETURN get_record(SQLHDESC handle, SQLSMALLINT record, DriverTextOut name, void *const *numbers)
{
    static const int ids[] = { SQL_DESC_TYPE,         SQL_DESC_DATETIME_INTERVAL_CODE,
                               SQL_DESC_OCTET_LENGTH, SQL_DESC_PRECISION,
                               SQL_DESC_SCALE,        SQL_DESC_NULLABLE };
    DRIVER_ENTER(DriverDescriptor, descriptor, handle);
    SQLRETURN status = driver_descriptor_get(descriptor, record, SQL_DESC_NAME, name);
    for (size_t i = 0; SQL_SUCCEEDED(status) && i < G_N_ELEMENTS(ids); i++)
        driver_descriptor_get(descriptor, record, ids[i], (DriverTextOut){ .buffer = numbers[i] });
    return status;
}

SQLRETURN SQLGetDescRec(SQLHDESC handle, SQLSMALLINT record, SQLCHAR *name, SQLSMALLINT capacity, SQLSMALLINT *length,
                        SQLSMALLINT *type, SQLSMALLINT *code, SQLLEN *octets, SQLSMALLINT *precision,
                        SQLSMALLINT *scale, SQLSMALLINT *nullable)
{
    return get_record(handle, record, driver_text_out(name, capacity, DRIVER_NARROW, length),
                      (void *[]){ type, code, octets, precision, scale, nullable });
}

SQLRETURN SQLGetDescRecW(SQLHDESC handle, SQLSMALLINT record, SQLWCHAR *name, SQLSMALLINT capacity, SQLSMALLINT *length,
                         SQLSMALLINT *type, SQLSMALLINT *code, SQLLEN *octets, SQLSMALLINT *precision,
                         SQLSMALLINT *scale, SQLSMALLINT *nullable)
{
    return get_record(handle, record, driver_text_out(name, capacity, DRIVER_WIDE, length),
                      (void *[]){ type, code, octets, precision, scale, nullable });
}

SQLRETURN SQLSetDescRec(SQLHDESC handle, SQLSMALLINT record, SQLSMALLINT type, SQLSMALLINT code, SQLLEN octets,
                        SQLSMALLINT precision, SQLSMALLINT scale, SQLPOINTER data, SQLLEN *length, SQLLEN *indicator)
{
    DRIVER_ENTER(DriverDescriptor, descriptor, handle);
    const struct {
        int id;
        SQLLEN value;
    } fields[] = {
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
        status = driver_descriptor_set(descriptor, record, fields[i].id, fields[i].value);
    return status;
}

static void copy_result_types(const DriverStatement *statement, DriverDescriptor *to)
{
    for (size_t i = 0; statement->cursor.result && i < statement->cursor.result->width; i++) {
        DriverColumnType type = driver_sizes_column_type(statement, i);
        *driver_binding_at(to, i + 1) = (DriverBinding){
            .type = type.sql_type,
            .precision = (SQLSMALLINT)MIN(type.size, G_MAXINT16),
            .scale = (SQLSMALLINT)type.digits,
            .direction = SQL_PARAM_INPUT,
            .size = (SQLULEN)type.size,
            .capacity = type.octets,
        };
    }
}

SQLRETURN SQLCopyDesc(SQLHDESC source, SQLHDESC target)
{
    DRIVER_ENTER(DriverDescriptor, to, target);
    const DriverDescriptor *from = source;
    if (describes_result(to))
        return driver_report(to, "HY016", "the description of a result cannot be changed");
    if (from == to)
        return SQL_SUCCESS;
    for (const Field *field = stored_fields; field->in_header; field++)
        driver_descriptor_set(to, 0, field->id, field_read(field, from));
    g_array_append_vals(g_array_set_size(to->bindings, 0), from->bindings->data, from->bindings->len);
    if (describes_result(from))
        copy_result_types(from->owner, to);
    return SQL_SUCCESS;
}
