/* The servers' types as ODBC describes them, and ODBC's own SQL and C types. */
#pragma once

#include "wire/result.h"

#include <sql.h>
#include <sqlext.h>

typedef struct {
    SQLSMALLINT sql_type, c_type;
    SQLLEN size;         /* ODBC's column size, in digits or characters; 0 when it is unknown */
    SQLLEN display_size; /* the characters that any value takes as text */
    SQLLEN octets;       /* the bytes that any value takes in `c_type` */
    int digits;          /* after the point */
    int radix;           /* 0 for what is not a number */
} DriverColumnType;

/* `string_length` is the size to claim for text of unknown length, or 0. */
DriverColumnType driver_type_describe(const WireColumn *column, int string_length);

/* Besides its concise type, such as SQL_TYPE_DATE, a date or time has a verbose type, SQL_DATETIME, and a code. For
 * other types the verbose type is the concise one, and the code is 0. */
SQLSMALLINT driver_type_verbose(SQLSMALLINT concise);
SQLSMALLINT driver_type_datetime_code(SQLSMALLINT concise);

/* ODBC 3's number for a date or time type; any other type as it is. */
static inline SQLSMALLINT driver_type_to_odbc3(SQLSMALLINT type)
{
    return (SQLSMALLINT)(type >= SQL_DATE && type <= SQL_TIMESTAMP ? type - SQL_DATE + SQL_TYPE_DATE : type);
}

/* The type that SQL_C_DEFAULT stands for. */
SQLSMALLINT driver_type_default_c(SQLSMALLINT sql_type);

/* The SQL type that holds any value of a C type. */
SQLSMALLINT driver_type_natural_sql(SQLSMALLINT c_type);

/* The bytes of a C type, or 0 for text and binary data, whose buffers may have any size. */
size_t driver_type_c_size(SQLSMALLINT c_type);

bool driver_type_c_is_integer(SQLSMALLINT c_type);
bool driver_type_c_is_unsigned(SQLSMALLINT c_type);
