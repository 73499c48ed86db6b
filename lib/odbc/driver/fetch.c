#include "odbc/driver/fetch.h"

#include "odbc/driver/batches.h"
#include "odbc/driver/bindings.h"
#include "odbc/driver/block.h"
#include "odbc/driver/diagnostics.h"
#include "odbc/driver/sizes.h"
#include "odbc/driver/values/convert.h"
#include "odbc/driver/values/format.h"
#include "odbc/driver/values/row_store.h"
#include "odbc/driver/values/types.h"
#include "odbc/driver/values/value.h"

void driver_cursor_close(DriverStatement *statement)
{
    DriverCursor *cursor = &statement->cursor;
    statement->wire->close(statement->operation);
    driver_batches_clear(&cursor->ahead);
    wire_result_clear(&cursor->local);
    driver_row_store_reset(&cursor->store);
    *cursor = (DriverCursor){ .store = cursor->store, .transfer.scratch = cursor->transfer.scratch };
    statement->described = statement->ran_early = false;
}

static DriverValue stored_value(const DriverCursor *cursor, size_t row, size_t column)
{
    return driver_row_store_get(&cursor->store, row * cursor->result->width + column);
}

static DriverValue batch_value(const DriverCursor *cursor, size_t row, size_t column)
{
    if (driver_cursor_is_local(cursor))
        return stored_value(cursor, row, column);
    return driver_value_at(&cursor->result->columns[column].values, row);
}

/* For SQL_C_NUMERIC, a column keeps all its digits unless the application has chosen a scale. */
static void choose_digits(DriverBuffer *target, const DriverBinding *binding, const WireColumn *column)
{
    target->precision = binding && binding->precision ? binding->precision : DECIMAL_MAX_DIGITS;
    target->scale = binding && binding->has_scale ? binding->scale : column->scale;
}

/* One column of a run of rows, on its way from the batch to the application. */
typedef struct {
    DriverBuffer target;
    size_t data_stride, length_stride;
    size_t row, end; /* in the batch */
} ColumnRun;

static inline void run_advance(ColumnRun *run)
{
    run->row++;
    run->target.data += run->data_stride;
    run->target.length = run->target.indicator = (SQLLEN *)((char *)run->target.length + run->length_stride);
}

/* Writes ASCII as UTF-16, with a NUL. Returns false, part of the way, if the text is not ASCII. */
static inline bool widen_ascii(char *wide, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if ((guchar)text[i] >= 0x80)
            return false;
        memcpy(wide + i * sizeof(SQLWCHAR), &(SQLWCHAR){ (SQLWCHAR)text[i] }, sizeof(SQLWCHAR));
    }
    memset(wide + length * sizeof(SQLWCHAR), 0, sizeof(SQLWCHAR));
    return true;
}

/* Copies values for as long as they are plain: they fit their buffers, and need no conversion that could fail. The
 * caller takes the general path for the first that is not. Nearly all of a large fetch is spent here, so `item` and
 * `c_type` are constants, and each pair gets a loop of its own. */
G_ALWAYS_INLINE static inline void copy_plain(ColumnRun *shared, const WireVector *source, WireItem item,
                                              SQLSMALLINT c_type)
{
    /* Stores through char pointers would otherwise make the compiler load these again for every value. */
    ColumnRun run = *shared;
    const WireVector vector = *source;
    for (; run.row < run.end; run_advance(&run)) {
        char *data = run.target.data;
        size_t length;
        if (wire_vector_is_null(&vector, run.row)) {
            length = (size_t)SQL_NULL_DATA;
        } else if (c_type == SQL_C_WCHAR) {
            const char *text = wire_vector_string_unchecked(&vector, run.row, &length);
            if (length >= (size_t)run.target.capacity / sizeof(SQLWCHAR) || !widen_ascii(data, text, length))
                break;
            length *= sizeof(SQLWCHAR);
        } else if (item == WIRE_ITEM_STRING) {
            const char *text = wire_vector_string_unchecked(&vector, run.row, &length);
            if (length >= (size_t)run.target.capacity)
                break;
            if (length <= WIRE_STRING_PADDING && run.target.capacity >= WIRE_STRING_PADDING)
                memcpy(data, text, WIRE_STRING_PADDING);
            else
                memcpy(data, text, length);
            data[length] = '\0';
        } else if (c_type == SQL_C_CHAR) {
            length = driver_format_integer(data, wire_vector_int_unchecked(&vector, item, run.row));
            data[length] = '\0';
        } else if (c_type == SQL_C_SLONG) {
            memcpy(data, &(int32_t){ (int32_t)wire_vector_int_unchecked(&vector, item, run.row) }, length = 4);
        } else {
            memcpy(data, &(int64_t){ wire_vector_int_unchecked(&vector, item, run.row) }, length = 8);
        }
        memcpy(run.target.length, &length, sizeof length);
    }
    *shared = run;
}

/* Picks the loop for the column and the C type. It copies nothing when there is none. */
G_ALWAYS_INLINE static inline void copy_while_plain(ColumnRun *run, const WireColumn *column)
{
    const DriverBuffer *target = &run->target;
    WireItem item = column->values.item;
    bool as_text = target->c_type == SQL_C_CHAR, roomy = target->capacity >= DRIVER_INTEGER_TEXT_SIZE;
    bool is_text = item == WIRE_ITEM_STRING && column->type != WIRE_BINARY;
    if (as_text && is_text)
        copy_plain(run, &column->values, WIRE_ITEM_STRING, SQL_C_CHAR);
    else if (target->c_type == SQL_C_WCHAR && is_text)
        copy_plain(run, &column->values, WIRE_ITEM_STRING, SQL_C_WCHAR);
    else if (!wire_type_is_machine_number(column->type))
        return;
    else if (as_text && roomy && item == WIRE_ITEM_INT32)
        copy_plain(run, &column->values, WIRE_ITEM_INT32, SQL_C_CHAR);
    else if (as_text && roomy && item == WIRE_ITEM_INT64)
        copy_plain(run, &column->values, WIRE_ITEM_INT64, SQL_C_CHAR);
    else if ((target->c_type == SQL_C_SLONG || target->c_type == SQL_C_LONG) && item == WIRE_ITEM_INT32)
        copy_plain(run, &column->values, WIRE_ITEM_INT32, SQL_C_SLONG);
    else if (target->c_type == SQL_C_SBIGINT && item == WIRE_ITEM_INT32)
        copy_plain(run, &column->values, WIRE_ITEM_INT32, SQL_C_SBIGINT);
    else if ((target->c_type == SQL_C_SBIGINT && item == WIRE_ITEM_INT64) ||
             (target->c_type == SQL_C_DOUBLE && item == WIRE_ITEM_DOUBLE))
        /* A double, too, only has its bytes reversed. */
        copy_plain(run, &column->values, WIRE_ITEM_INT64, SQL_C_SBIGINT);
}

/* Stores `count` rows from the batch after those that the rowset already has, and returns the worst outcome. */
static DriverOutcome fill_column(DriverStatement *statement, size_t index, size_t count)
{
    DriverCursor *cursor = &statement->cursor;
    const DriverBinding *binding = &g_array_index(statement->rows->bindings, DriverBinding, index);
    if (!binding->data && !binding->indicator && !binding->length)
        return DRIVER_OUTCOME_EXACT;
    const WireColumn *column = &cursor->result->columns[index];
    SQLSMALLINT c_type = binding->type;
    if (c_type == SQL_C_DEFAULT)
        c_type = driver_sizes_column_type(statement, index).c_type;
    ColumnRun run = {
        .target = driver_binding_buffer(statement->rows, binding, c_type, cursor->rowset_size),
        .data_stride = driver_binding_stride(statement->rows, binding, c_type),
        .length_stride = driver_binding_length_stride(statement->rows),
        .row = cursor->next,
        .end = cursor->next + count,
    };
    bool plain =
        !driver_cursor_is_local(cursor) && binding->data && binding->length && binding->length == binding->indicator;

    DriverOutcome worst = DRIVER_OUTCOME_EXACT;
    SQLUSMALLINT *statuses = statement->row_types.statuses;
    for (; run.row < run.end; run.row++) {
        if (plain)
            copy_while_plain(&run, column);
        if (run.row == run.end)
            break;
        size_t place = cursor->rowset_size + run.row - cursor->next;
        choose_digits(&run.target, binding, column);
        cursor->transfer.started = false;
        DriverOutcome outcome =
            driver_value_store(batch_value(cursor, run.row, index), column->type, &run.target, &cursor->transfer);
        if (outcome == DRIVER_OUTCOME_TRUNCATED && driver_sizes_were_trusted(statement, index, &run.target))
            outcome = DRIVER_OUTCOME_SIZE_TOO_SMALL;
        if (outcome != DRIVER_OUTCOME_EXACT) {
            driver_report_outcome(statement, outcome, "column", place + 1, index + 1);
            if (statuses && statuses[place] != SQL_ROW_ERROR)
                statuses[place] = outcome >= DRIVER_OUTCOME_OUT_OF_RANGE ? SQL_ROW_ERROR : SQL_ROW_SUCCESS_WITH_INFO;
            worst = MAX(worst, outcome);
        }
        run.target = driver_binding_buffer(statement->rows, binding, c_type, place + 1);
    }
    return worst;
}

/* Moves to the next batch. SQLGetData may yet ask for any row of the rowset, so those that it has in this batch are
 * first copied to the store. */
static bool next_batch(DriverStatement *statement, GError **error)
{
    DriverCursor *cursor = &statement->cursor;
    for (size_t row = cursor->next - (cursor->rowset_size - cursor->held_rows); row < cursor->next; row++) {
        for (size_t column = 0; column < cursor->result->width; column++) {
            cursor->incomplete = !driver_row_store_append(&cursor->store, batch_value(cursor, row, column), error);
            if (cursor->incomplete)
                return false;
        }
    }
    cursor->held_rows = cursor->rowset_size;
    cursor->next = 0;
    return driver_batches_next(statement, error);
}

static bool fill_rowset(DriverStatement *statement, size_t wanted, DriverOutcome *worst, GError **error)
{
    DriverCursor *cursor = &statement->cursor;
    SQLUSMALLINT *statuses = statement->row_types.statuses;
    size_t bound = MIN(statement->rows->bindings->len, cursor->result->width);
    while (cursor->rowset_size < wanted) {
        if (cursor->next == cursor->result->rows && !driver_cursor_is_local(cursor) && !next_batch(statement, error))
            return false;
        size_t count = MIN(wanted - cursor->rowset_size, cursor->result->rows - cursor->next);
        if (count == 0)
            break;
        for (size_t i = 0; statuses && i < count; i++)
            statuses[cursor->rowset_size + i] = SQL_ROW_SUCCESS;
        for (size_t column = 0; column < bound; column++) {
            DriverOutcome outcome = fill_column(statement, column, count);
            *worst = MAX(*worst, outcome);
        }
        cursor->next += count;
        cursor->rowset_size += count;
    }
    return true;
}

/* A bad row is a warning only if there are good ones, and the application can see which they are. */
static bool has_usable_row(const SQLUSMALLINT *statuses, size_t count)
{
    for (size_t row = 0; statuses && row < count; row++) {
        if (statuses[row] != SQL_ROW_ERROR)
            return true;
    }
    return false;
}

static SQLRETURN fetch_block(DriverStatement *statement, size_t most)
{
    DriverCursor *cursor = &statement->cursor;
    DriverBlock *block = statement->block;
    GError *error = NULL;
    if (most > 0 && cursor->next == cursor->result->rows && !next_batch(statement, &error))
        return driver_report_statement_error(statement, error);
    if (!driver_block_lend(block, &cursor->transfer.scratch, cursor->result, cursor->next, most, &error))
        return driver_report_statement_error(statement, error);
    cursor->next += block->rows;
    cursor->rows_before += block->rows;
    return block->rows ? SQL_SUCCESS : SQL_NO_DATA;
}

SQLRETURN driver_cursor_fetch(DriverStatement *statement)
{
    DriverCursor *cursor = &statement->cursor;
    if (!cursor->result)
        return driver_report(statement, "24000", "the statement has no result to fetch");
    if (cursor->incomplete)
        return driver_report(statement, "HY001", "the result does not fit in memory");
    if (cursor->held_rows > 0)
        driver_row_store_reset(&cursor->store);
    cursor->started = true;
    cursor->rows_before += cursor->rowset_size;
    cursor->rowset_size = cursor->held_rows = cursor->position = cursor->transfer_column = 0;

    size_t size = statement->rows->array_size, limit = driver_cursor_row_limit(statement);
    size_t allowed = limit - MIN(limit, cursor->rows_before);
    if (statement->block && !driver_cursor_is_local(cursor))
        return fetch_block(statement, allowed);
    DriverOutcome worst = DRIVER_OUTCOME_EXACT;
    GError *error = NULL;
    if (!fill_rowset(statement, MIN(size, allowed), &worst, &error))
        cursor->rowset_size = 0;
    const DriverDescriptor *outcomes = &statement->row_types;
    if (outcomes->processed)
        *outcomes->processed = cursor->rowset_size;
    for (size_t row = cursor->rowset_size; outcomes->statuses && row < size; row++)
        outcomes->statuses[row] = SQL_ROW_NOROW;
    if (error)
        return driver_report_statement_error(statement, error);
    /* A program that trusts a column's size does not look at each row's status, so only an error reaches it. */
    if (worst == DRIVER_OUTCOME_SIZE_TOO_SMALL)
        return SQL_ERROR;
    if (worst >= DRIVER_OUTCOME_OUT_OF_RANGE && !has_usable_row(outcomes->statuses, cursor->rowset_size))
        return SQL_ERROR;
    if (cursor->rowset_size == 0)
        return SQL_NO_DATA;
    return worst == DRIVER_OUTCOME_EXACT ? SQL_SUCCESS : SQL_SUCCESS_WITH_INFO;
}

SQLRETURN SQLFetch(SQLHSTMT handle)
{
    DRIVER_ENTER(DriverStatement, statement, handle);
    return driver_cursor_fetch(statement);
}

SQLRETURN SQLBindCol(SQLHSTMT handle, SQLUSMALLINT number, SQLSMALLINT c_type, SQLPOINTER data, SQLLEN capacity,
                     SQLLEN *length)
{
    DRIVER_ENTER(DriverStatement, statement, handle);
    const WireResult *result = statement->cursor.result;
    if (number == 0 || (result && data && number > result->width))
        return driver_report(statement, "07009", "there is no column %d", number);
    *driver_binding_at(statement->rows, number) = (DriverBinding){ .type = driver_type_to_odbc3(c_type),
                                                                   .data = data,
                                                                   .capacity = MAX(capacity, 0),
                                                                   .length = length,
                                                                   .indicator = length };
    return SQL_SUCCESS;
}

SQLRETURN SQLSetPos(SQLHSTMT handle, SQLSETPOSIROW row, SQLUSMALLINT operation, G_GNUC_UNUSED SQLUSMALLINT locking)
{
    DRIVER_ENTER(DriverStatement, statement, handle);
    if (operation != SQL_POSITION)
        return driver_report(statement, "HYC00", "a cursor is read-only");
    if (row == 0 || row > statement->cursor.rowset_size)
        return driver_report(statement, "HY107", "the rowset has no row %lu", (unsigned long)row);
    statement->cursor.position = row - 1;
    statement->cursor.transfer_column = 0;
    return SQL_SUCCESS;
}

/* The fast path of SQLGetData, through which pyodbc and many others read every value. Returns whether it stored it. */
static bool get_plain(DriverCursor *cursor, size_t index, DriverBuffer target)
{
    if (driver_cursor_is_local(cursor) || cursor->position < cursor->held_rows || cursor->transfer.started ||
        !target.data || !target.length)
        return false;
    size_t row = cursor->next - (cursor->rowset_size - cursor->position);
    ColumnRun run = { .target = target, .row = row, .end = row + 1 };
    copy_while_plain(&run, &cursor->result->columns[index]);
    cursor->transfer.finished = run.row > row;
    return cursor->transfer.finished;
}

SQLRETURN SQLGetData(SQLHSTMT handle, SQLUSMALLINT number, SQLSMALLINT c_type, SQLPOINTER data, SQLLEN capacity,
                     SQLLEN *length)
{
    DRIVER_ENTER(DriverStatement, statement, handle);
    DriverCursor *cursor = &statement->cursor;
    if (cursor->rowset_size == 0)
        return driver_report(statement, "24000", "the cursor is not on a row");
    if (number == 0 || number > cursor->result->width)
        return driver_report(statement, "07009", "there is no column %d", number);
    if (cursor->transfer_column == number && cursor->transfer.finished)
        return SQL_NO_DATA;
    cursor->transfer.started &= cursor->transfer_column == number;
    cursor->transfer_column = number;

    size_t index = number - 1U, row = cursor->position;
    if (get_plain(cursor, index,
                  (DriverBuffer){ .c_type = c_type, .data = data, .capacity = MAX(capacity, 0), .length = length }))
        return SQL_SUCCESS;
    const WireColumn *column = &cursor->result->columns[index];
    const DriverBinding *binding = c_type == SQL_ARD_TYPE ? driver_binding_at(statement->rows, number) : NULL;
    DriverBuffer target = { .c_type = driver_type_to_odbc3((SQLSMALLINT)(binding ? binding->type : c_type)),
                            .data = data,
                            .capacity = MAX(capacity, 0),
                            .length = length,
                            .indicator = length };
    if (target.c_type == SQL_C_DEFAULT)
        target.c_type = driver_sizes_column_type(statement, index).c_type;
    choose_digits(&target, binding, column);
    DriverValue value = row < cursor->held_rows
                            ? stored_value(cursor, row, index)
                            : batch_value(cursor, cursor->next - (cursor->rowset_size - row), index);
    DriverOutcome outcome = driver_value_store(value, column->type, &target, &cursor->transfer);
    if (outcome == DRIVER_OUTCOME_EXACT)
        return SQL_SUCCESS;
    return driver_report_outcome(statement, outcome, "column", row + 1, number);
}

SQLRETURN SQLCloseCursor(SQLHSTMT handle)
{
    DRIVER_ENTER(DriverStatement, statement, handle);
    driver_cursor_close(statement);
    return SQL_SUCCESS;
}

SQLRETURN SQLMoreResults(SQLHSTMT handle)
{
    DRIVER_ENTER(DriverStatement, statement, handle);
    driver_cursor_close(statement);
    return SQL_NO_DATA;
}
