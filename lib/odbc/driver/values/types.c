#include "odbc/driver/values/types.h"

/* A FLOAT's size is in bits, because node's odbc makes a buffer for the value's text from it. */
static const DriverColumnType types[WIRE_TYPE_COUNT] = {
    [WIRE_BOOLEAN] = { .sql_type = SQL_BIT, .c_type = SQL_C_BIT, .size = 1, .display_size = 1, .octets = 1 },
    [WIRE_TINYINT] = { .sql_type = SQL_TINYINT,
                       .c_type = SQL_C_STINYINT,
                       .size = 3,
                       .display_size = 4,
                       .octets = 1,
                       .radix = 10 },
    [WIRE_SMALLINT] = { .sql_type = SQL_SMALLINT,
                        .c_type = SQL_C_SSHORT,
                        .size = 5,
                        .display_size = 6,
                        .octets = 2,
                        .radix = 10 },
    [WIRE_INT] = { .sql_type = SQL_INTEGER,
                   .c_type = SQL_C_SLONG,
                   .size = 10,
                   .display_size = 11,
                   .octets = 4,
                   .radix = 10 },
    [WIRE_BIGINT] = { .sql_type = SQL_BIGINT,
                      .c_type = SQL_C_SBIGINT,
                      .size = 19,
                      .display_size = 20,
                      .octets = 8,
                      .radix = 10 },
    [WIRE_FLOAT] = { .sql_type = SQL_REAL,
                     .c_type = SQL_C_FLOAT,
                     .size = 24,
                     .display_size = 24,
                     .octets = 4,
                     .radix = 2 },
    [WIRE_DOUBLE] = { .sql_type = SQL_DOUBLE,
                      .c_type = SQL_C_DOUBLE,
                      .size = 15,
                      .display_size = 24,
                      .octets = 8,
                      .radix = 10 },
    [WIRE_DATE] = { .sql_type = SQL_TYPE_DATE, .c_type = SQL_C_TYPE_DATE, .size = 10, .display_size = 10, .octets = 6 },
    [WIRE_TIME] = { .sql_type = SQL_TYPE_TIME,
                    .c_type = SQL_C_TYPE_TIME,
                    .size = 18,
                    .display_size = 18,
                    .octets = 6,
                    .digits = 9 },
    [WIRE_TIMESTAMP] = { .sql_type = SQL_TYPE_TIMESTAMP,
                         .c_type = SQL_C_TYPE_TIMESTAMP,
                         .size = 29,
                         .display_size = 29,
                         .octets = 16,
                         .digits = 9 },
    [WIRE_DECIMAL] = { .sql_type = SQL_DECIMAL, .c_type = SQL_C_CHAR, .radix = 10 },
    [WIRE_BINARY] = { .sql_type = SQL_VARBINARY, .c_type = SQL_C_BINARY },
    [WIRE_CHAR] = { .sql_type = SQL_CHAR, .c_type = SQL_C_CHAR },
};

/* Any type that is not listed above is given as text: strings and complex values, and also intervals and zoned times,
 * which few applications can take in any other form. */
static const DriverColumnType text_type = { .sql_type = SQL_VARCHAR, .c_type = SQL_C_CHAR };

enum { MAX_UTF8_BYTES = 4 };

static const DriverColumnType *base_type(WireType type)
{
    return types[type].sql_type == SQL_UNKNOWN_TYPE ? &text_type : &types[type];
}

DriverColumnType driver_type_describe(const WireColumn *column, int string_length)
{
    DriverColumnType type = *base_type(column->type);
    if (column->type == WIRE_DECIMAL) {
        type.size = column->size;
        type.digits = column->scale;
        type.display_size = type.octets = column->size + (SQLLEN)strlen("-0.");
    } else if (type.size == 0) {
        bool binary = column->type == WIRE_BINARY;
        type.size = column->size ? column->size : string_length;
        type.display_size = binary ? 2 * type.size : type.size;
        if (type.size == 0)
            type.display_size = SQL_NO_TOTAL;
        type.octets = type.size * (binary ? 1 : MAX_UTF8_BYTES);
    }
    return type;
}

SQLSMALLINT driver_type_datetime_code(SQLSMALLINT concise)
{
    return (SQLSMALLINT)(concise >= SQL_TYPE_DATE && concise <= SQL_TYPE_TIMESTAMP
                             ? concise - SQL_TYPE_DATE + SQL_CODE_DATE
                             : 0);
}

SQLSMALLINT driver_type_verbose(SQLSMALLINT concise)
{
    return (SQLSMALLINT)(driver_type_datetime_code(concise) ? SQL_DATETIME : concise);
}

SQLSMALLINT driver_type_default_c(SQLSMALLINT sql_type)
{
    switch (sql_type) {
    case SQL_WCHAR:
    case SQL_WVARCHAR:
    case SQL_WLONGVARCHAR:
        return SQL_C_WCHAR;
    case SQL_BINARY:
    case SQL_LONGVARBINARY:
        return SQL_C_BINARY;
    case SQL_FLOAT:
        return SQL_C_DOUBLE;
    default:
        for (WireType type = 0; type < WIRE_TYPE_COUNT; type++) {
            if (base_type(type)->sql_type == sql_type)
                return base_type(type)->c_type;
        }
        return SQL_C_CHAR;
    }
}

SQLSMALLINT driver_type_natural_sql(SQLSMALLINT c_type)
{
    switch (c_type) {
    case SQL_C_BIT:
        return SQL_BIT;
    case SQL_C_UBIGINT:
    case SQL_C_NUMERIC:
        return SQL_DECIMAL;
    case SQL_C_FLOAT:
        return SQL_REAL;
    case SQL_C_DOUBLE:
        return SQL_DOUBLE;
    case SQL_C_BINARY:
        return SQL_VARBINARY;
    case SQL_C_TYPE_DATE:
        return SQL_TYPE_DATE;
    case SQL_C_TYPE_TIMESTAMP:
        return SQL_TYPE_TIMESTAMP;
    default:
        return driver_type_c_is_integer(c_type) ? SQL_BIGINT : SQL_VARCHAR;
    }
}

bool driver_type_c_is_unsigned(SQLSMALLINT c_type)
{
    return c_type == SQL_C_BIT || c_type == SQL_C_UTINYINT || c_type == SQL_C_USHORT || c_type == SQL_C_ULONG ||
           c_type == SQL_C_UBIGINT;
}

static size_t integer_size(SQLSMALLINT c_type)
{
    switch (c_type) {
    case SQL_C_BIT:
    case SQL_C_TINYINT:
    case SQL_C_STINYINT:
    case SQL_C_UTINYINT:
        return 1;
    case SQL_C_SHORT:
    case SQL_C_SSHORT:
    case SQL_C_USHORT:
        return 2;
    case SQL_C_LONG:
    case SQL_C_SLONG:
    case SQL_C_ULONG:
        return 4;
    case SQL_C_SBIGINT:
    case SQL_C_UBIGINT:
        return 8;
    default:
        return 0;
    }
}

bool driver_type_c_is_integer(SQLSMALLINT c_type)
{
    return integer_size(c_type) > 0;
}

size_t driver_type_c_size(SQLSMALLINT c_type)
{
    switch (c_type) {
    case SQL_C_FLOAT:
        return sizeof(float);
    case SQL_C_DOUBLE:
        return sizeof(double);
    case SQL_C_NUMERIC:
        return sizeof(SQL_NUMERIC_STRUCT);
    case SQL_C_TYPE_DATE:
        return sizeof(SQL_DATE_STRUCT);
    case SQL_C_TYPE_TIME:
        return sizeof(SQL_TIME_STRUCT);
    case SQL_C_TYPE_TIMESTAMP:
        return sizeof(SQL_TIMESTAMP_STRUCT);
    default:
        return integer_size(c_type);
    }
}
