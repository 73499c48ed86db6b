/* The sizes of columns whose type has none, such as STRING. Programs that read values in pieces do best with a size of
 * 0, which means unknown. Programs that bind buffers need a number, and multiply it by up to 65,535 rows. So the size
 * is 0 until a program shows that it needs one, and is then measured on the rows themselves. */
#include "odbc/driver/driver.h"

enum {
    SAMPLE_BYTES = 32 << 20,
    SMALLEST_ESTIMATE = 64,
    /* RODBC and turbodbc give a value at most this many bytes. */
    LARGEST_USUAL_BUFFER = 65535,
};

static ColumnType declared_type(const Statement *statement, size_t index)
{
    int string_length = hs2_session_settings(statement->connection->session)->string_length;
    return column_type(&statement->cursor.result->columns[index], string_length);
}

static bool has_unsized_column(const Statement *statement)
{
    for (size_t i = 0; i < statement->cursor.result->width; i++) {
        if (declared_type(statement, i).size == 0)
            return true;
    }
    return false;
}

SQLRETURN sizes_measure(Statement *statement)
{
    Cursor *cursor = &statement->cursor;
    /* Buffers that are bound for a prepared statement also serve its later executions, whose rows are not known yet. */
    if (statement->is_prepared || cursor->started || cursor->sizes != SIZES_UNKNOWN || !has_unsized_column(statement))
        return SQL_SUCCESS;
    GError *error = NULL;
    cursor->sizes = statement->rows->array_size > 1 ? SIZES_GENEROUS : SIZES_ESTIMATED;
    if (!cursor->scrolls && !hs2_read_ahead(statement->operation, SAMPLE_BYTES, cursor_row_limit(statement), &error))
        return report_statement_error(statement, error);
    if (cursor->result->all_stored)
        cursor->sizes = SIZES_EXACT;
    return SQL_SUCCESS;
}

static void apply_measurement(ColumnType *type, const Hs2Column *column, Sizes sizes)
{
    bool is_binary = column->type == HS2_BINARY;
    SQLLEN longest = (SQLLEN)column->longest, length = MAX(longest + longest / 4, SMALLEST_ESTIMATE);
    if (sizes == SIZES_ESTIMATED) {
        /* arrow-odbc reads these fields alone, and allows text four bytes for each character. */
        type->octets = is_binary ? 4 * length : 0;
    } else {
        /* RODBC takes the terminating NUL out of the size. */
        length = sizes == SIZES_EXACT ? longest + 1 : MAX(length, LARGEST_USUAL_BUFFER + 1);
        type->size = type->octets = length;
    }
    type->display_size = is_binary ? 2 * length : length;
}

ColumnType statement_column_type(const Statement *statement, size_t index)
{
    const Hs2Column *column = &statement->cursor.result->columns[index];
    ColumnType type = declared_type(statement, index);
    if (type.size == 0 && statement->cursor.sizes != SIZES_UNKNOWN)
        apply_measurement(&type, column, statement->cursor.sizes);
    /* PHP's PDO and Perl's DBD::ODBC prepare every statement, and take the display size for a number of bytes. */
    if (statement->is_prepared && column_counts_characters(column))
        type.display_size = type.octets;
    return type;
}

bool sizes_were_trusted(const Statement *statement, size_t index, const Target *target)
{
    if (!statement->gave_sizes || !statement->sql || !target->data)
        return false;
    ColumnType type = statement_column_type(statement, index);
    SQLLEN given = type.size;
    if (given == 0)
        given = statement->cursor.sizes == SIZES_ESTIMATED ? type.display_size : LARGEST_USUAL_BUFFER;
    SQLLEN unit = target->c_type == SQL_C_WCHAR ? sizeof(SQLWCHAR) : 1;
    return target->capacity / unit > given;
}
