#include "odbc/driver/sizes.h"

#include "odbc/driver/batches.h"
#include "odbc/driver/diagnostics.h"

enum {
    SAMPLE_BYTES = 32 << 20,
    SMALLEST_ESTIMATE = 64,
    /* RODBC and turbodbc give a value at most this many bytes. */
    LARGEST_USUAL_BUFFER = 65535,
};

static DriverColumnType declared_type(const DriverStatement *statement, size_t index)
{
    int string_length = statement->connection->session->string_length;
    return driver_type_describe(&statement->cursor.result->columns[index], string_length);
}

static bool has_unsized_column(const DriverStatement *statement)
{
    for (size_t i = 0; i < statement->cursor.result->width; i++) {
        if (declared_type(statement, i).size == 0)
            return true;
    }
    return false;
}

SQLRETURN driver_sizes_measure(DriverStatement *statement)
{
    DriverCursor *cursor = &statement->cursor;
    /* Buffers that are bound for a prepared statement also serve its later executions, whose rows are not known yet. */
    if (statement->is_prepared || cursor->started || cursor->sizes != DRIVER_SIZES_UNKNOWN ||
        !has_unsized_column(statement))
        return SQL_SUCCESS;
    GError *error = NULL;
    cursor->sizes = statement->rows->array_size > 1 ? DRIVER_SIZES_GENEROUS : DRIVER_SIZES_ESTIMATED;
    if (!cursor->scrolls &&
        !driver_batches_read_ahead(statement, SAMPLE_BYTES, driver_cursor_row_limit(statement), &error))
        return driver_report_statement_error(statement, error);
    if (cursor->ahead.complete)
        cursor->sizes = DRIVER_SIZES_EXACT;
    return SQL_SUCCESS;
}

static void apply_measurement(DriverColumnType *type, bool is_binary, SQLLEN longest, DriverSizes sizes)
{
    /* Rows that have not been seen may be longer. */
    SQLLEN length = MAX(longest + longest / 4, SMALLEST_ESTIMATE);
    if (sizes == DRIVER_SIZES_ESTIMATED) {
        /* The size stays unknown. arrow-odbc then goes by the display size of text, and allows four bytes for each
         * character; for binary data it goes by the octets, which are given the same margin. */
        type->octets = is_binary ? 4 * length : 0;
    } else {
        /* RODBC takes the terminating NUL out of the size. */
        length = sizes == DRIVER_SIZES_EXACT ? longest + 1 : MAX(length, LARGEST_USUAL_BUFFER + 1);
        type->size = type->octets = length;
    }
    type->display_size = is_binary ? 2 * length : length;
}

DriverColumnType driver_sizes_column_type(const DriverStatement *statement, size_t index)
{
    const WireColumn *column = &statement->cursor.result->columns[index];
    DriverColumnType type = declared_type(statement, index);
    if (type.size == 0 && statement->cursor.sizes != DRIVER_SIZES_UNKNOWN)
        apply_measurement(&type, column->type == WIRE_BINARY, (SQLLEN)statement->cursor.ahead.longest[index],
                          statement->cursor.sizes);
    /* PHP's PDO and Perl's DBD::ODBC prepare every statement, and take the display size for a number of bytes. */
    if (statement->is_prepared && wire_type_counts_characters(column->type))
        type.display_size = type.octets;
    return type;
}

bool driver_sizes_were_trusted(const DriverStatement *statement, size_t index, const DriverBuffer *target)
{
    if (!statement->gave_sizes || !statement->sql || !target->data)
        return false;
    DriverColumnType type = driver_sizes_column_type(statement, index);
    SQLLEN given = type.size;
    if (given == 0)
        given = statement->cursor.sizes == DRIVER_SIZES_ESTIMATED ? type.display_size : LARGEST_USUAL_BUFFER;
    SQLLEN unit = target->c_type == SQL_C_WCHAR ? sizeof(SQLWCHAR) : 1;
    return target->capacity / unit > given;
}
