#include "odbc/driver/columns.h"

#include "odbc/driver/diagnostics.h"
#include "odbc/driver/execute.h"
#include "odbc/driver/sizes.h"
#include "odbc/driver/sql/dialect.h"
#include "odbc/driver/text.h"
#include "odbc/driver/values/types.h"

static const char *text_field(const DriverDialect *dialect, const WireColumn *column, int field)
{
    DriverTypeSpelling spelling = driver_dialect_spell_type(dialect, column->type);
    switch (field) {
    case SQL_COLUMN_NAME:
    case SQL_DESC_NAME:
    case SQL_DESC_LABEL:
    case SQL_DESC_BASE_COLUMN_NAME:
        return column->name;
    case SQL_DESC_TABLE_NAME:
        return column->table;
    case SQL_DESC_TYPE_NAME:
    case SQL_DESC_LOCAL_TYPE_NAME:
        return column->type_name ? column->type_name : spelling.name;
    case SQL_DESC_LITERAL_PREFIX:
        return spelling.prefix ? spelling.prefix : "";
    case SQL_DESC_LITERAL_SUFFIX:
        return spelling.suffix ? spelling.suffix : "";
    case SQL_DESC_BASE_TABLE_NAME:
    case SQL_DESC_SCHEMA_NAME:
    case SQL_DESC_CATALOG_NAME:
        return "";
    default:
        return NULL;
    }
}

static bool number_field(const DriverColumnType *type, int field, SQLLEN *number)
{
    bool is_text = type->sql_type == SQL_VARCHAR || type->sql_type == SQL_CHAR;
    const struct {
        int id;
        SQLLEN value;
    } fields[] = {
        { SQL_DESC_CONCISE_TYPE, type->sql_type },
        { SQL_DESC_TYPE, driver_type_verbose(type->sql_type) },
        { SQL_DESC_DATETIME_INTERVAL_CODE, driver_type_datetime_code(type->sql_type) },
        { SQL_DESC_DATETIME_INTERVAL_PRECISION, 0 },
        { SQL_DESC_LENGTH, type->size },
        { SQL_DESC_OCTET_LENGTH, type->octets },
        { SQL_DESC_DISPLAY_SIZE, type->display_size },
        { SQL_DESC_PRECISION, driver_type_datetime_code(type->sql_type) ? type->digits : type->size },
        { SQL_DESC_SCALE, type->digits },
        { SQL_DESC_NUM_PREC_RADIX, type->radix },
        { SQL_DESC_UNSIGNED, type->radix == 0 },
        { SQL_DESC_CASE_SENSITIVE, is_text },
        { SQL_DESC_SEARCHABLE, is_text ? SQL_PRED_SEARCHABLE : SQL_PRED_BASIC },
        { SQL_DESC_NULLABLE, SQL_NULLABLE },
        { SQL_DESC_UNNAMED, SQL_NAMED },
        { SQL_DESC_UPDATABLE, SQL_ATTR_READONLY },
        { SQL_DESC_FIXED_PREC_SCALE, SQL_FALSE },
        { SQL_DESC_AUTO_UNIQUE_VALUE, SQL_FALSE },
        { SQL_DESC_ROWVER, SQL_FALSE },
        { SQL_COLUMN_LENGTH, type->octets },
        { SQL_COLUMN_PRECISION, type->size },
        { SQL_COLUMN_SCALE, type->digits },
        { SQL_COLUMN_NULLABLE, SQL_NULLABLE },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        if (fields[i].id == field) {
            *number = fields[i].value;
            return true;
        }
    }
    return false;
}

/* Measures the rows before a size is given, if the program seems about to make buffers of that size. The signs are that
 * it asks for a number of bytes or a display width, or has chosen to fetch several rows at a time. */
static SQLRETURN prepare_size(DriverStatement *statement, int field)
{
    bool sizes_buffer = field == SQL_DESC_DISPLAY_SIZE || field == SQL_DESC_OCTET_LENGTH || field == SQL_COLUMN_LENGTH;
    if (!sizes_buffer && field != SQL_DESC_LENGTH)
        return SQL_SUCCESS;
    statement->gave_sizes = true;
    if (sizes_buffer || statement->rows->array_size > 1)
        return driver_sizes_measure(statement);
    return SQL_SUCCESS;
}

SQLRETURN driver_column_get_field(DriverStatement *statement, void *handle, int column, int field, const char **text,
                                  SQLLEN *number)
{
    *text = NULL;
    if (driver_statement_describe(statement) != SQL_SUCCESS)
        return SQL_ERROR;
    const WireResult *result = statement->cursor.result;
    if (field == SQL_DESC_COUNT || field == SQL_COLUMN_COUNT) {
        *number = result ? (SQLLEN)result->width : 0;
        return SQL_SUCCESS;
    }
    if (!result)
        return driver_report(handle, "07005", "the statement has no result");
    if (column < 1 || (size_t)column > result->width)
        return driver_report(handle, "07009", "there is no column %d", column);
    if (prepare_size(statement, field) != SQL_SUCCESS)
        return SQL_ERROR;
    DriverColumnType type = driver_sizes_column_type(statement, (size_t)column - 1);
    *text = text_field(statement->dialect, &result->columns[column - 1], field);
    if (*text || number_field(&type, field, number))
        return SQL_SUCCESS;
    return driver_report(handle, "HY091", "a column has no field %d", field);
}

SQLRETURN SQLNumResultCols(SQLHSTMT handle, SQLSMALLINT *count)
{
    DRIVER_ENTER(DriverStatement, statement, handle);
    SQLLEN number = 0;
    SQLRETURN status =
        driver_column_get_field(statement, statement, 0, SQL_DESC_COUNT, &(const char *){ NULL }, &number);
    if (count)
        *count = (SQLSMALLINT)number;
    return status;
}

static SQLRETURN describe(SQLHSTMT handle, SQLUSMALLINT column, DriverTextOut name, SQLSMALLINT *sql_type,
                          SQLULEN *size, SQLSMALLINT *digits, SQLSMALLINT *nullable)
{
    DRIVER_ENTER(DriverStatement, statement, handle);
    const char *text;
    if (driver_column_get_field(statement, statement, column, SQL_DESC_NAME, &text, &(SQLLEN){ 0 }) != SQL_SUCCESS)
        return SQL_ERROR;
    if (size && prepare_size(statement, SQL_DESC_LENGTH) != SQL_SUCCESS)
        return SQL_ERROR;
    DriverColumnType type = driver_sizes_column_type(statement, column - 1U);
    /* Narrow text is UTF-8, and programs such as R's odbc and turbodbc allow one byte for each unit of the size. */
    if (name.encoding == DRIVER_NARROW &&
        wire_type_counts_characters(statement->cursor.result->columns[column - 1].type))
        type.size = type.octets;
    if (sql_type)
        *sql_type = type.sql_type;
    if (size)
        *size = (SQLULEN)type.size;
    if (digits)
        *digits = (SQLSMALLINT)type.digits;
    if (nullable)
        *nullable = SQL_NULLABLE;
    return driver_text_write(statement, text, name);
}

SQLRETURN SQLDescribeCol(SQLHSTMT handle, SQLUSMALLINT column, SQLCHAR *name, SQLSMALLINT capacity, SQLSMALLINT *length,
                         SQLSMALLINT *sql_type, SQLULEN *size, SQLSMALLINT *digits, SQLSMALLINT *nullable)
{
    return describe(handle, column, driver_text_out(name, capacity, DRIVER_NARROW, length), sql_type, size, digits,
                    nullable);
}

SQLRETURN SQLDescribeColW(SQLHSTMT handle, SQLUSMALLINT column, SQLWCHAR *name, SQLSMALLINT capacity,
                          SQLSMALLINT *length, SQLSMALLINT *sql_type, SQLULEN *size, SQLSMALLINT *digits,
                          SQLSMALLINT *nullable)
{
    return describe(handle, column, driver_text_out(name, capacity, DRIVER_WIDE, length), sql_type, size, digits,
                    nullable);
}

static SQLRETURN attribute(SQLHSTMT handle, SQLUSMALLINT column, SQLUSMALLINT field, DriverTextOut out, SQLLEN *number)
{
    DRIVER_ENTER(DriverStatement, statement, handle);
    const char *text;
    SQLRETURN status =
        driver_column_get_field(statement, statement, column, field, &text, number ? number : &(SQLLEN){ 0 });
    if (text)
        return driver_text_write(statement, text, out);
    return status;
}

SQLRETURN SQLColAttribute(SQLHSTMT handle, SQLUSMALLINT column, SQLUSMALLINT field, SQLPOINTER text,
                          SQLSMALLINT capacity, SQLSMALLINT *length, SQLLEN *number)
{
    return attribute(handle, column, field, driver_text_out(text, capacity, DRIVER_NARROW, length), number);
}

SQLRETURN SQLColAttributeW(SQLHSTMT handle, SQLUSMALLINT column, SQLUSMALLINT field, SQLPOINTER text,
                           SQLSMALLINT capacity, SQLSMALLINT *length, SQLLEN *number)
{
    return attribute(handle, column, field, driver_text_out(text, capacity, DRIVER_WIDE_IN_BYTES, length), number);
}
