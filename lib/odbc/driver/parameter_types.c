#include "odbc/driver/parameter_types.h"

#include "odbc/driver/bindings.h"
#include "odbc/driver/diagnostics.h"
#include "odbc/driver/fetch.h"
#include "odbc/driver/sql/markers.h"
#include "odbc/driver/values/types.h"

/* The scale to claim for a type that has none, because programs truncate a value's fraction to it whatever the type is.
 * This one leaves a decimal twenty digits before its point. */
enum { GENEROUS_DIGITS = 18 };

/* The column that a marker goes to or is compared with; NULL when that is not known. */
static const WireColumn *find_column(const DriverMarkers *markers, size_t index, const WireResult *result)
{
    int place = g_array_index(markers->places, int, index);
    if (place < 0 || (size_t)place + markers->partition_keys >= result->width)
        return NULL;
    return wire_type_is_primitive(result->columns[place].type) ? &result->columns[place] : NULL;
}

static DriverParameterRole role_beside(const WireColumn *column)
{
    if (column && (column->type == WIRE_BIGINT || column->type == WIRE_DECIMAL))
        return DRIVER_PARAMETER_EXACT_NUMBER;
    return column && column->type == WIRE_BOOLEAN ? DRIVER_PARAMETER_BOOLEAN : DRIVER_PARAMETER_PLAIN;
}

/* Runs the query that tells the columns' types, and notes them. */
static SQLRETURN look_up_columns(DriverStatement *statement, const DriverMarkers *markers)
{
    GError *error = NULL;
    driver_cursor_close(statement);
    if (!statement->wire->execute(statement->operation, markers->column_query, strlen(markers->column_query), &error)) {
        /* A refusal leaves the types unknown: the user may be allowed to write a table and not to read it. If the table
         * is missing, the statement itself will fail. */
        if (!error_is(error, ERROR_FAILED))
            return driver_report_statement_error(statement, error);
        g_error_free(error);
    }
    for (size_t i = 0; i < statement->markers; i++) {
        DriverParameter *parameter = &statement->parameter_list[i];
        const WireColumn *column = find_column(markers, i, &statement->operation->result);
        if (column && markers->is_insert) {
            parameter->role = DRIVER_PARAMETER_STORED;
            parameter->column = (WireColumn){ .type = column->type, .size = column->size, .scale = column->scale };
        } else if (parameter->role == DRIVER_PARAMETER_COMPARED) {
            parameter->role = role_beside(column);
        }
    }
    driver_cursor_close(statement);
    return SQL_SUCCESS;
}

SQLRETURN driver_parameter_types_find(DriverStatement *statement)
{
    if (statement->parameter_list || statement->markers == 0)
        return SQL_SUCCESS;
    g_auto(DriverMarkers) markers = driver_markers_locate(statement->dialect->syntax, statement->sql);
    bool compares = !markers.is_insert && statement->connection->engine->compares_text_strictly;
    statement->parameter_list = g_new(DriverParameter, statement->markers);
    for (size_t i = 0; i < statement->markers; i++) {
        int place = g_array_index(markers.places, int, i);
        DriverParameter parameter = { .role = DRIVER_PARAMETER_PLAIN, .column.type = WIRE_STRING };
        if (place == DRIVER_MARKER_ROW_COUNT)
            parameter = (DriverParameter){ .role = DRIVER_PARAMETER_ROW_COUNT, .column.type = WIRE_BIGINT };
        else if (place >= 0 && compares)
            parameter.role = DRIVER_PARAMETER_COMPARED;
        statement->parameter_list[i] = parameter;
    }
    if (!markers.is_insert || !markers.column_query)
        return SQL_SUCCESS;
    SQLRETURN status = look_up_columns(statement, &markers);
    if (status != SQL_SUCCESS)
        g_clear_pointer(&statement->parameter_list, g_free);
    return status;
}

SQLRETURN driver_parameter_types_find_compared(DriverStatement *statement)
{
    g_auto(DriverMarkers) markers = driver_markers_locate(statement->dialect->syntax, statement->sql);
    return look_up_columns(statement, &markers);
}

SQLRETURN SQLDescribeParam(SQLHSTMT handle, SQLUSMALLINT number, SQLSMALLINT *sql_type, SQLULEN *size,
                           SQLSMALLINT *digits, SQLSMALLINT *nullable)
{
    DRIVER_ENTER(DriverStatement, statement, handle);
    if (!statement->sql || number == 0 || number > statement->markers)
        return driver_report(statement, "07009", "there is no parameter %d", number);
    if (driver_parameter_types_find(statement) != SQL_SUCCESS)
        return SQL_ERROR;
    DriverParameter *parameter = &statement->parameter_list[number - 1];
    parameter->described = true;
    DriverColumnType type = driver_type_describe(&parameter->column, 0);
    bool has_digits = parameter->column.type == WIRE_DECIMAL || parameter->column.type == WIRE_TIMESTAMP;
    driver_number_write(sql_type, sizeof *sql_type, type.sql_type);
    /* Programs would compare a length in characters with bytes or UTF-16 units. So they get none, and the driver
     * checks. */
    driver_number_write(size, sizeof *size, wire_type_counts_characters(parameter->column.type) ? 0 : type.size);
    driver_number_write(digits, sizeof *digits, has_digits ? type.digits : GENEROUS_DIGITS);
    driver_number_write(nullable, sizeof *nullable, SQL_NULLABLE_UNKNOWN);
    return SQL_SUCCESS;
}
