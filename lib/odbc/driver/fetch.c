/* Cursors: fetching rowsets into bound buffers, and reading single values. */
#include "odbc/driver/driver.h"

void cursor_close(Statement *statement)
{
    Cursor *cursor = &statement->cursor;
    hs2_close(statement->operation);
    hs2_result_clear(&cursor->local);
    table_empty(&cursor->table);
    *cursor = (Cursor){ .table = cursor->table, .pieces.scratch = cursor->pieces.scratch };
    statement->described = statement->ran_early = false;
}

static Value table_value(const Cursor *cursor, size_t row, size_t column)
{
    return table_get(&cursor->table, row * cursor->result->width + column);
}

static Value batch_value(const Cursor *cursor, size_t row, size_t column)
{
    return cursor_is_local(cursor) ? table_value(cursor, row, column) : value_at(&cursor->result->columns[column], row);
}

/* For SQL_C_NUMERIC, a column keeps all its digits unless the application has chosen a scale. */
static void choose_digits(Target *target, const Binding *binding, const Hs2Column *column)
{
    target->precision = binding && binding->precision ? binding->precision : DECIMAL_MAX_DIGITS;
    target->scale = binding && binding->has_scale ? binding->scale : column->scale;
}

/* One column of a run of rows, on its way from the batch to the application. */
typedef struct {
    Target target;
    size_t data_stride, length_stride;
    size_t row, end; /* in the batch */
} Run;

static inline void run_advance(Run *run)
{
    run->row++;
    run->target.data += run->data_stride;
    run->target.length = run->target.indicator = (SQLLEN *)((char *)run->target.length + run->length_stride);
}

/* Whether the text was ASCII, and so is now whole in UTF-16. */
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

/* Nearly all of a large fetch is spent here. It stops at the first value that needs any thought. `item` and `c_type`
 * are constants, so that each pair gets a loop of its own. */
G_ALWAYS_INLINE static inline void copy_plain(Run *shared, const Hs2Column *source, ThriftType item, SQLSMALLINT c_type)
{
    /* Stores through char pointers would otherwise make the compiler load these again for every value. */
    Run run = *shared;
    const Hs2Column column = *source;
    for (; run.row < run.end; run_advance(&run)) {
        char *data = run.target.data;
        size_t length;
        if (hs2_is_null(&column, run.row)) {
            length = (size_t)SQL_NULL_DATA;
        } else if (c_type == SQL_C_WCHAR) {
            const char *text = thrift_load_string(&column.values, run.row, &length);
            if (length >= (size_t)run.target.capacity / sizeof(SQLWCHAR) || !widen_ascii(data, text, length))
                break;
            length *= sizeof(SQLWCHAR);
        } else if (item == THRIFT_STRING) {
            const char *text = thrift_load_string(&column.values, run.row, &length);
            if (length >= (size_t)run.target.capacity)
                break;
            if (length <= THRIFT_PADDING && run.target.capacity >= THRIFT_PADDING)
                memcpy(data, text, THRIFT_PADDING);
            else
                memcpy(data, text, length);
            data[length] = '\0';
        } else if (c_type == SQL_C_CHAR) {
            length = format_integer(data, thrift_load_int(column.values.data, item, run.row));
            data[length] = '\0';
        } else if (c_type == SQL_C_SLONG) {
            memcpy(data, &(int32_t){ (int32_t)thrift_load_int(column.values.data, item, run.row) }, length = 4);
        } else {
            memcpy(data, &(int64_t){ thrift_load_int(column.values.data, item, run.row) }, length = 8);
        }
        memcpy(run.target.length, &length, sizeof length);
    }
    *shared = run;
}

G_ALWAYS_INLINE static inline void copy_while_plain(Run *run, const Hs2Column *column)
{
    const Target *target = &run->target;
    ThriftType item = column->values.item;
    bool as_text = target->c_type == SQL_C_CHAR, roomy = target->capacity >= INTEGER_TEXT_SIZE;
    bool is_text = item == THRIFT_STRING && column->type != HS2_BINARY;
    if (as_text && is_text)
        copy_plain(run, column, THRIFT_STRING, SQL_C_CHAR);
    else if (target->c_type == SQL_C_WCHAR && is_text)
        copy_plain(run, column, THRIFT_STRING, SQL_C_WCHAR);
    else if (column->type > HS2_DOUBLE)
        return;
    else if (as_text && roomy && item == THRIFT_I32)
        copy_plain(run, column, THRIFT_I32, SQL_C_CHAR);
    else if (as_text && roomy && item == THRIFT_I64)
        copy_plain(run, column, THRIFT_I64, SQL_C_CHAR);
    else if ((target->c_type == SQL_C_SLONG || target->c_type == SQL_C_LONG) && item == THRIFT_I32)
        copy_plain(run, column, THRIFT_I32, SQL_C_SLONG);
    else if (target->c_type == SQL_C_SBIGINT && item == THRIFT_I32)
        copy_plain(run, column, THRIFT_I32, SQL_C_SBIGINT);
    else if ((target->c_type == SQL_C_SBIGINT && item == THRIFT_I64) ||
             (target->c_type == SQL_C_DOUBLE && item == THRIFT_DOUBLE))
        copy_plain(run, column, THRIFT_I64, SQL_C_SBIGINT); /* a double, too, only has its bytes reversed */
}

/* Stores `count` rows from the batch after those that the rowset already has, and returns the worst outcome. */
static Outcome fill_column(Statement *statement, size_t index, size_t count)
{
    Cursor *cursor = &statement->cursor;
    const Binding *binding = &g_array_index(statement->rows->bindings, Binding, index);
    if (!binding->data && !binding->indicator && !binding->length)
        return OUTCOME_EXACT;
    const Hs2Column *column = &cursor->result->columns[index];
    SQLSMALLINT c_type = binding->type;
    if (c_type == SQL_C_DEFAULT)
        c_type = statement_column_type(statement, index).c_type;
    Run run = { descriptor_target(statement->rows, binding, c_type, cursor->rowset_size),
                descriptor_stride(statement->rows, binding, c_type),
                statement->rows->bind_type ? (size_t)statement->rows->bind_type : sizeof(SQLLEN), cursor->next,
                cursor->next + count };
    bool plain = !cursor_is_local(cursor) && binding->data && binding->length && binding->length == binding->indicator;

    Outcome worst = OUTCOME_EXACT;
    SQLUSMALLINT *statuses = statement->row_types.statuses;
    for (; run.row < run.end; run.row++) {
        if (plain)
            copy_while_plain(&run, column);
        if (run.row == run.end)
            break;
        size_t place = cursor->rowset_size + run.row - cursor->next;
        choose_digits(&run.target, binding, column);
        cursor->pieces.started = false;
        Outcome outcome = value_store(batch_value(cursor, run.row, index), column->type, &run.target, &cursor->pieces);
        if (outcome == OUTCOME_CUT && sizes_were_trusted(statement, index, &run.target))
            outcome = OUTCOME_SIZE_MISLED;
        if (outcome != OUTCOME_EXACT) {
            report_outcome(statement, outcome, "column", place + 1, index + 1);
            if (statuses && statuses[place] != SQL_ROW_ERROR)
                statuses[place] = outcome >= OUTCOME_OUT_OF_RANGE ? SQL_ROW_ERROR : SQL_ROW_SUCCESS_WITH_INFO;
            worst = MAX(worst, outcome);
        }
        run.target = descriptor_target(statement->rows, binding, c_type, place + 1);
    }
    return worst;
}

/* A rowset is always full until the result ends, so it can span batches. SQLGetData may yet ask for any of its rows. */
static bool next_batch(Statement *statement, GError **error)
{
    Cursor *cursor = &statement->cursor;
    for (size_t row = cursor->next - (cursor->rowset_size - cursor->held_rows); row < cursor->next; row++) {
        for (size_t column = 0; column < cursor->result->width; column++) {
            cursor->incomplete = !table_append(&cursor->table, batch_value(cursor, row, column), error);
            if (cursor->incomplete)
                return false;
        }
    }
    cursor->held_rows = cursor->rowset_size;
    cursor->next = 0;
    return hs2_fetch(statement->operation, error);
}

static bool fill_rowset(Statement *statement, size_t wanted, Outcome *worst, GError **error)
{
    Cursor *cursor = &statement->cursor;
    SQLUSMALLINT *statuses = statement->row_types.statuses;
    size_t bound = MIN(statement->rows->bindings->len, cursor->result->width);
    while (cursor->rowset_size < wanted) {
        if (cursor->next == cursor->result->rows && !cursor_is_local(cursor) && !next_batch(statement, error))
            return false;
        size_t count = MIN(wanted - cursor->rowset_size, cursor->result->rows - cursor->next);
        if (count == 0)
            break;
        for (size_t i = 0; statuses && i < count; i++)
            statuses[cursor->rowset_size + i] = SQL_ROW_SUCCESS;
        for (size_t column = 0; column < bound; column++) {
            Outcome outcome = fill_column(statement, column, count);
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

static SQLRETURN fetch_block(Statement *statement, size_t most)
{
    Cursor *cursor = &statement->cursor;
    DriverBlock *block = statement->block;
    GError *error = NULL;
    if ((most && cursor->next == cursor->result->rows && !next_batch(statement, &error)) ||
        !block_lend(block, &cursor->pieces.scratch, cursor->result, cursor->next, most, &error))
        return report_statement_error(statement, error);
    cursor->next += block->rows;
    cursor->rows_before += block->rows;
    return block->rows ? SQL_SUCCESS : SQL_NO_DATA;
}

SQLRETURN cursor_fetch(Statement *statement)
{
    Cursor *cursor = &statement->cursor;
    if (!cursor->result)
        return report(statement, "24000", "the statement has no result to fetch");
    if (cursor->incomplete)
        return report(statement, "HY001", "the result does not fit in memory");
    if (cursor->held_rows > 0)
        table_empty(&cursor->table);
    cursor->started = true;
    cursor->rows_before += cursor->rowset_size;
    cursor->rowset_size = cursor->held_rows = cursor->position = cursor->piece_column = 0;

    size_t size = statement->rows->array_size, limit = cursor_row_limit(statement);
    size_t allowed = limit - MIN(limit, cursor->rows_before);
    if (statement->block && !cursor_is_local(cursor))
        return fetch_block(statement, allowed);
    Outcome worst = OUTCOME_EXACT;
    GError *error = NULL;
    if (!fill_rowset(statement, MIN(size, allowed), &worst, &error))
        cursor->rowset_size = 0;
    const Descriptor *outcomes = &statement->row_types;
    if (outcomes->processed)
        *outcomes->processed = cursor->rowset_size;
    for (size_t row = cursor->rowset_size; outcomes->statuses && row < size; row++)
        outcomes->statuses[row] = SQL_ROW_NOROW;
    if (error)
        return report_statement_error(statement, error);
    /* The programs that rely on a size do not look at each row's status either. */
    if (worst == OUTCOME_SIZE_MISLED)
        return SQL_ERROR;
    if (worst >= OUTCOME_OUT_OF_RANGE && !has_usable_row(outcomes->statuses, cursor->rowset_size))
        return SQL_ERROR;
    return cursor->rowset_size == 0 ? SQL_NO_DATA : worst == OUTCOME_EXACT ? SQL_SUCCESS : SQL_SUCCESS_WITH_INFO;
}

SQLRETURN SQLFetch(SQLHSTMT handle)
{
    ENTER(Statement, statement, handle);
    return cursor_fetch(statement);
}

SQLRETURN SQLBindCol(SQLHSTMT handle, SQLUSMALLINT number, SQLSMALLINT c_type, SQLPOINTER data, SQLLEN capacity,
                     SQLLEN *length)
{
    ENTER(Statement, statement, handle);
    const Hs2Result *result = statement->cursor.result;
    if (number == 0 || (result && data && number > result->width))
        return report(statement, "07009", "there is no column %d", number);
    *descriptor_binding(statement->rows, number) =
        (Binding){ type_modern(c_type), .data = data, .capacity = MAX(capacity, 0), .length = length,
                   .indicator = length };
    return SQL_SUCCESS;
}

SQLRETURN SQLSetPos(SQLHSTMT handle, SQLSETPOSIROW row, SQLUSMALLINT operation, G_GNUC_UNUSED SQLUSMALLINT locking)
{
    ENTER(Statement, statement, handle);
    if (operation != SQL_POSITION)
        return report(statement, "HYC00", "a cursor is read-only");
    if (row == 0 || row > statement->cursor.rowset_size)
        return report(statement, "HY107", "the rowset has no row %lu", (unsigned long)row);
    statement->cursor.position = row - 1;
    statement->cursor.piece_column = 0;
    return SQL_SUCCESS;
}

/* pyodbc and many others read every value this way. Tells whether it was plain, and is stored. */
static bool get_plain(Cursor *cursor, size_t index, Target target)
{
    if (cursor_is_local(cursor) || cursor->position < cursor->held_rows || cursor->pieces.started || !target.data ||
        !target.length)
        return false;
    size_t row = cursor->next - (cursor->rowset_size - cursor->position);
    Run run = { target, .row = row, .end = row + 1 };
    copy_while_plain(&run, &cursor->result->columns[index]);
    return cursor->pieces.finished = run.row > row;
}

SQLRETURN SQLGetData(SQLHSTMT handle, SQLUSMALLINT number, SQLSMALLINT c_type, SQLPOINTER data, SQLLEN capacity,
                     SQLLEN *length)
{
    ENTER(Statement, statement, handle);
    Cursor *cursor = &statement->cursor;
    if (cursor->rowset_size == 0)
        return report(statement, "24000", "the cursor is not on a row");
    if (number == 0 || number > cursor->result->width)
        return report(statement, "07009", "there is no column %d", number);
    if (cursor->piece_column == number && cursor->pieces.finished)
        return SQL_NO_DATA;
    cursor->pieces.started &= cursor->piece_column == number;
    cursor->piece_column = number;

    size_t index = number - 1U, row = cursor->position;
    if (get_plain(cursor, index, (Target){ c_type, .data = data, .capacity = MAX(capacity, 0), .length = length }))
        return SQL_SUCCESS;
    const Hs2Column *column = &cursor->result->columns[index];
    const Binding *binding = c_type == SQL_ARD_TYPE ? descriptor_binding(statement->rows, number) : NULL;
    Target target = { type_modern((SQLSMALLINT)(binding ? binding->type : c_type)), .data = data,
                      .capacity = MAX(capacity, 0), .length = length, .indicator = length };
    if (target.c_type == SQL_C_DEFAULT)
        target.c_type = statement_column_type(statement, index).c_type;
    choose_digits(&target, binding, column);
    Value value = row < cursor->held_rows ? table_value(cursor, row, index)
                                          : batch_value(cursor, cursor->next - (cursor->rowset_size - row), index);
    Outcome outcome = value_store(value, column->type, &target, &cursor->pieces);
    if (outcome == OUTCOME_EXACT)
        return SQL_SUCCESS;
    return report_outcome(statement, outcome, "column", row + 1, number);
}

SQLRETURN SQLCloseCursor(SQLHSTMT handle)
{
    ENTER(Statement, statement, handle);
    cursor_close(statement);
    return SQL_SUCCESS;
}

SQLRETURN SQLMoreResults(SQLHSTMT handle)
{
    ENTER(Statement, statement, handle);
    cursor_close(statement);
    return SQL_NO_DATA;
}
