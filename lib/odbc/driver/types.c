#include "odbc/driver/value.h"

#define TEXT(name)                                                                                                     \
    {                                                                                                                  \
        name, SQL_VARCHAR, SQL_C_CHAR, .prefix = "'", .suffix = "'"                                                    \
    }

/* Complex values arrive as text. So do intervals and zoned times, which few applications can take in any other form.
 * A FLOAT's size is in bits, because node's odbc makes a buffer for the value's text from it. */
static const ColumnType types[HS2_TYPE_COUNT] = {
    [HS2_BOOLEAN] = { "BOOLEAN", SQL_BIT, SQL_C_BIT, 1, 1, 1 },
    [HS2_TINYINT] = { "TINYINT", SQL_TINYINT, SQL_C_STINYINT, 3, 4, 1, .radix = 10 },
    [HS2_SMALLINT] = { "SMALLINT", SQL_SMALLINT, SQL_C_SSHORT, 5, 6, 2, .radix = 10 },
    [HS2_INT] = { "INT", SQL_INTEGER, SQL_C_SLONG, 10, 11, 4, .radix = 10 },
    [HS2_BIGINT] = { "BIGINT", SQL_BIGINT, SQL_C_SBIGINT, 19, 20, 8, .radix = 10 },
    [HS2_FLOAT] = { "FLOAT", SQL_REAL, SQL_C_FLOAT, 24, 24, 4, .radix = 2 },
    [HS2_DOUBLE] = { "DOUBLE", SQL_DOUBLE, SQL_C_DOUBLE, 15, 24, 8, .radix = 10 },
    [HS2_DECIMAL] = { "DECIMAL", SQL_DECIMAL, SQL_C_CHAR, .radix = 10 },
    [HS2_DATE] = { "DATE", SQL_TYPE_DATE, SQL_C_TYPE_DATE, 10, 10, 6, .prefix = "DATE '", .suffix = "'" },
    [HS2_TIMESTAMP] = { "TIMESTAMP", SQL_TYPE_TIMESTAMP, SQL_C_TYPE_TIMESTAMP, 29, 29, 16, 9, 0, "TIMESTAMP '", "'" },
    [HS2_BINARY] = { "BINARY", SQL_VARBINARY, SQL_C_BINARY, .prefix = "unhex('", .suffix = "')" },
    [HS2_CHAR] = { "CHAR", SQL_CHAR, SQL_C_CHAR, .prefix = "'", .suffix = "'" },
    [HS2_STRING] = TEXT("STRING"),
    [HS2_VARCHAR] = TEXT("VARCHAR"),
    [HS2_ARRAY] = TEXT("ARRAY"),
    [HS2_MAP] = TEXT("MAP"),
    [HS2_STRUCT] = TEXT("STRUCT"),
    [HS2_UNION] = TEXT("UNIONTYPE"),
    [HS2_USER_DEFINED] = TEXT("USER_DEFINED"),
    [HS2_NULL] = TEXT("VOID"),
    [HS2_INTERVAL_YEAR_MONTH] = TEXT("INTERVAL_YEAR_MONTH"),
    [HS2_INTERVAL_DAY_TIME] = TEXT("INTERVAL_DAY_TIME"),
    [HS2_TIMESTAMP_LOCAL] = TEXT("TIMESTAMP WITH LOCAL TIME ZONE"),
};

ColumnType column_type(const Hs2Column *column, int string_length)
{
    ColumnType type = types[column->type];
    if (column->type == HS2_DECIMAL) {
        type.size = column->size;
        type.digits = column->scale;
        type.display_size = type.octets = column->size + (SQLLEN)strlen("-0.");
    } else if (type.size == 0) {
        bool binary = column->type == HS2_BINARY;
        type.size = column->size ? column->size : string_length;
        type.display_size = type.size ? type.size * (binary ? 2 : 1) : SQL_NO_TOTAL;
        type.octets = type.size * (binary ? 1 : 4);
    }
    return type;
}

Hs2Type type_named(const char *name)
{
    size_t length = strcspn(name, "(<");
    for (Hs2Type type = 0; type < HS2_TYPE_COUNT; type++) {
        if (strlen(types[type].name) == length && g_ascii_strncasecmp(name, types[type].name, length) == 0)
            return type;
    }
    return HS2_STRING;
}

SQLSMALLINT type_code(SQLSMALLINT concise)
{
    return (SQLSMALLINT)(concise >= SQL_TYPE_DATE && concise <= SQL_TYPE_TIMESTAMP
                             ? concise - SQL_TYPE_DATE + SQL_CODE_DATE
                             : 0);
}

SQLSMALLINT type_general(SQLSMALLINT concise)
{
    return (SQLSMALLINT)(type_code(concise) ? SQL_DATETIME : concise);
}

SQLSMALLINT type_default_c(SQLSMALLINT sql_type)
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
    case SQL_TYPE_TIME:
        return SQL_C_TYPE_TIME;
    default:
        for (Hs2Type type = 0; type < HS2_TYPE_COUNT; type++) {
            if (types[type].sql_type == sql_type)
                return types[type].c_type;
        }
        return SQL_C_CHAR;
    }
}

SQLSMALLINT type_natural_sql(SQLSMALLINT c_type)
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
        return type_c_is_integer(c_type) ? SQL_BIGINT : SQL_VARCHAR;
    }
}

bool type_c_is_unsigned(SQLSMALLINT c_type)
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

bool type_c_is_integer(SQLSMALLINT c_type)
{
    return integer_size(c_type) > 0;
}

size_t type_c_size(SQLSMALLINT c_type)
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
