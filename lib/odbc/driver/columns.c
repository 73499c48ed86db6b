/* Describing a result's columns. */
#include "odbc/driver/driver.h"

static const char *text_field(const Hs2Column *column, const ColumnType *type, int field)
{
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
        return type->name;
    case SQL_DESC_LITERAL_PREFIX:
        return type->prefix ? type->prefix : "";
    case SQL_DESC_LITERAL_SUFFIX:
        return type->suffix ? type->suffix : "";
    case SQL_DESC_BASE_TABLE_NAME:
    case SQL_DESC_SCHEMA_NAME:
    case SQL_DESC_CATALOG_NAME:
        return "";
    default:
        return NULL;
    }
}

static bool number_field(const ColumnType *type, int field, SQLLEN *number)
{
    bool is_text = type->sql_type == SQL_VARCHAR || type->sql_type == SQL_CHAR;
    const SQLLEN fields[][2] = {
        { SQL_DESC_CONCISE_TYPE, type->sql_type },
        { SQL_DESC_TYPE, type_general(type->sql_type) },
        { SQL_DESC_DATETIME_INTERVAL_CODE, type_code(type->sql_type) },
        { SQL_DESC_DATETIME_INTERVAL_PRECISION, 0 },
        { SQL_DESC_LENGTH, type->size },
        { SQL_DESC_OCTET_LENGTH, type->octets },
        { SQL_DESC_DISPLAY_SIZE, type->display_size },
        { SQL_DESC_PRECISION, type_code(type->sql_type) ? type->digits : type->size },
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
        if (fields[i][0] == field) {
            *number = fields[i][1];
            return true;
        }
    }
    return false;
}

/* Before it gives a size, the driver measures the rows if the program is about to make buffers: one that asks for bytes
 * or for a width, or that has chosen to fetch in blocks. */
static SQLRETURN prepare_size(Statement *statement, int field)
{
    bool sizes_buffer = field == SQL_DESC_DISPLAY_SIZE || field == SQL_DESC_OCTET_LENGTH || field == SQL_COLUMN_LENGTH;
    if (!sizes_buffer && field != SQL_DESC_LENGTH)
        return SQL_SUCCESS;
    statement->gave_sizes = true;
    if (sizes_buffer || statement->rows->array_size > 1)
        return sizes_measure(statement);
    return SQL_SUCCESS;
}

SQLRETURN column_field(Statement *statement, void *handle, int column, int field, const char **text, SQLLEN *number)
{
    *text = NULL;
    if (statement_describe(statement) != SQL_SUCCESS)
        return SQL_ERROR;
    const Hs2Result *result = statement->cursor.result;
    if (field == SQL_DESC_COUNT || field == SQL_COLUMN_COUNT) {
        *number = result ? (SQLLEN)result->width : 0;
        return SQL_SUCCESS;
    }
    if (!result)
        return report(handle, "07005", "the statement has no result");
    if (column < 1 || (size_t)column > result->width)
        return report(handle, "07009", "there is no column %d", column);
    if (prepare_size(statement, field) != SQL_SUCCESS)
        return SQL_ERROR;
    ColumnType type = statement_column_type(statement, (size_t)column - 1);
    *text = text_field(&result->columns[column - 1], &type, field);
    if (*text || number_field(&type, field, number))
        return SQL_SUCCESS;
    return report(handle, "HY091", "a column has no field %d", field);
}

SQLRETURN SQLNumResultCols(SQLHSTMT handle, SQLSMALLINT *count)
{
    ENTER(Statement, statement, handle);
    SQLLEN number = 0;
    SQLRETURN status = column_field(statement, statement, 0, SQL_DESC_COUNT, &(const char *){ NULL }, &number);
    if (count)
        *count = (SQLSMALLINT)number;
    return status;
}

static SQLRETURN describe(SQLHSTMT handle, SQLUSMALLINT column, TextOut name, SQLSMALLINT *sql_type, SQLULEN *size,
                          SQLSMALLINT *digits, SQLSMALLINT *nullable)
{
    ENTER(Statement, statement, handle);
    const char *text;
    if (column_field(statement, statement, column, SQL_DESC_NAME, &text, &(SQLLEN){ 0 }) != SQL_SUCCESS)
        return SQL_ERROR;
    if (size && prepare_size(statement, SQL_DESC_LENGTH) != SQL_SUCCESS)
        return SQL_ERROR;
    ColumnType type = statement_column_type(statement, column - 1U);
    /* Narrow text is UTF-8, and programs such as R's odbc and turbodbc allow one byte for each unit of the size. */
    if (name.encoding == NARROW && column_counts_characters(&statement->cursor.result->columns[column - 1]))
        type.size = type.octets;
    if (sql_type)
        *sql_type = type.sql_type;
    if (size)
        *size = (SQLULEN)type.size;
    if (digits)
        *digits = (SQLSMALLINT)type.digits;
    if (nullable)
        *nullable = SQL_NULLABLE;
    return text_write(statement, text, name);
}

SQLRETURN SQLDescribeCol(SQLHSTMT handle, SQLUSMALLINT column, SQLCHAR *name, SQLSMALLINT capacity, SQLSMALLINT *length,
                         SQLSMALLINT *sql_type, SQLULEN *size, SQLSMALLINT *digits, SQLSMALLINT *nullable)
{
    return describe(handle, column, (TextOut){ name, capacity, NARROW, length }, sql_type, size, digits, nullable);
}

SQLRETURN SQLDescribeColW(SQLHSTMT handle, SQLUSMALLINT column, SQLWCHAR *name, SQLSMALLINT capacity,
                          SQLSMALLINT *length, SQLSMALLINT *sql_type, SQLULEN *size, SQLSMALLINT *digits,
                          SQLSMALLINT *nullable)
{
    return describe(handle, column, (TextOut){ name, capacity, WIDE, length }, sql_type, size, digits, nullable);
}

static SQLRETURN attribute(SQLHSTMT handle, SQLUSMALLINT column, SQLUSMALLINT field, TextOut out, SQLLEN *number)
{
    ENTER(Statement, statement, handle);
    const char *text;
    SQLRETURN status = column_field(statement, statement, column, field, &text, number ? number : &(SQLLEN){ 0 });
    if (text)
        return text_write(statement, text, out);
    return status;
}

SQLRETURN SQLColAttribute(SQLHSTMT handle, SQLUSMALLINT column, SQLUSMALLINT field, SQLPOINTER text,
                          SQLSMALLINT capacity, SQLSMALLINT *length, SQLLEN *number)
{
    return attribute(handle, column, field, (TextOut){ text, capacity, NARROW, length }, number);
}

SQLRETURN SQLColAttributeW(SQLHSTMT handle, SQLUSMALLINT column, SQLUSMALLINT field, SQLPOINTER text,
                           SQLSMALLINT capacity, SQLSMALLINT *length, SQLLEN *number)
{
    return attribute(handle, column, field, (TextOut){ text, capacity, WIDE_IN_BYTES, length }, number);
}
