/* The types of parameters. The protocol cannot describe them, so the driver works out those that it can. */
#include "odbc/driver/driver.h"
#include "odbc/driver/markers.h"

/* Programs cut a value's fraction to the digits that they are told of, whatever the type. This many leave a decimal
 * twenty digits before its point. */
enum { GENEROUS_DIGITS = 18 };

static bool is_primitive(Hs2Type type)
{
    return type <= HS2_BINARY || type == HS2_DECIMAL || (type >= HS2_DATE && type <= HS2_CHAR);
}

/* The column that a marker goes to or is compared with; NULL when that is not known. */
static const Hs2Column *find_column(const Markers *markers, size_t index, const Hs2Result *result)
{
    int place = g_array_index(markers->places, int, index);
    if (place < 0 || (size_t)place + markers->partition_keys >= result->width)
        return NULL;
    return is_primitive(result->columns[place].type) ? &result->columns[place] : NULL;
}

static ParameterRole role_beside(const Hs2Column *column)
{
    if (column && (column->type == HS2_BIGINT || column->type == HS2_DECIMAL))
        return PARAMETER_EXACT_NUMBER;
    return column && column->type == HS2_BOOLEAN ? PARAMETER_BOOLEAN : PARAMETER_PLAIN;
}

/* Runs the query that tells the columns' types, and notes them. */
static SQLRETURN look_up_columns(Statement *statement, const Markers *markers)
{
    GError *error = NULL;
    cursor_close(statement);
    if (!hs2_execute(statement->operation, markers->column_query, strlen(markers->column_query), &error)) {
        /* The user may be allowed to write a table and not to read it. If it is missing, the statement will say so. */
        if (!error_is(error, ERROR_FAILED))
            return report_statement_error(statement, error);
        g_error_free(error);
    }
    for (size_t i = 0; i < statement->markers; i++) {
        Parameter *parameter = &statement->parameter_list[i];
        const Hs2Column *column = find_column(markers, i, &statement->operation->result);
        if (column && markers->is_insert) {
            parameter->role = PARAMETER_STORED;
            parameter->column = (Hs2Column){ .type = column->type, .size = column->size, .scale = column->scale };
        } else if (parameter->role == PARAMETER_COMPARED) {
            parameter->role = role_beside(column);
        }
    }
    cursor_close(statement);
    return SQL_SUCCESS;
}

SQLRETURN parameter_types_find(Statement *statement)
{
    if (statement->parameter_list || statement->markers == 0)
        return SQL_SUCCESS;
    g_auto(Markers) markers = markers_locate(statement->sql);
    bool compares = !markers.is_insert && hs2_session_is_hive(statement->connection->session);
    statement->parameter_list = g_new(Parameter, statement->markers);
    for (size_t i = 0; i < statement->markers; i++) {
        int place = g_array_index(markers.places, int, i);
        Parameter parameter = { .role = PARAMETER_PLAIN, .column.type = HS2_STRING };
        if (place == MARKER_ROW_COUNT)
            parameter = (Parameter){ .role = PARAMETER_ROW_COUNT, .column.type = HS2_BIGINT };
        else if (place >= 0 && compares)
            parameter.role = PARAMETER_COMPARED;
        statement->parameter_list[i] = parameter;
    }
    if (!markers.is_insert || !markers.column_query || look_up_columns(statement, &markers) == SQL_SUCCESS)
        return SQL_SUCCESS;
    g_clear_pointer(&statement->parameter_list, g_free);
    return SQL_ERROR;
}

SQLRETURN parameter_types_find_compared(Statement *statement)
{
    g_auto(Markers) markers = markers_locate(statement->sql);
    return look_up_columns(statement, &markers);
}

SQLRETURN SQLDescribeParam(SQLHSTMT handle, SQLUSMALLINT number, SQLSMALLINT *sql_type, SQLULEN *size,
                           SQLSMALLINT *digits, SQLSMALLINT *nullable)
{
    ENTER(Statement, statement, handle);
    if (!statement->sql || number == 0 || number > statement->markers)
        return report(statement, "07009", "there is no parameter %d", number);
    if (parameter_types_find(statement) != SQL_SUCCESS)
        return SQL_ERROR;
    Parameter *parameter = &statement->parameter_list[number - 1];
    parameter->described = true;
    ColumnType type = column_type(&parameter->column, 0);
    bool has_digits = parameter->column.type == HS2_DECIMAL || parameter->column.type == HS2_TIMESTAMP;
    number_write(sql_type, sizeof *sql_type, type.sql_type);
    /* Programs would count bytes or UTF-16 units against a length that is in characters, so the driver checks it. */
    number_write(size, sizeof *size, column_counts_characters(&parameter->column) ? 0 : type.size);
    number_write(digits, sizeof *digits, has_digits ? type.digits : GENEROUS_DIGITS);
    number_write(nullable, sizeof *nullable, SQL_NULLABLE_UNKNOWN);
    return SQL_SUCCESS;
}
