#include "odbc/driver/scroll.h"

#include "odbc/driver/batches.h"
#include "odbc/driver/bindings.h"
#include "odbc/driver/diagnostics.h"
#include "odbc/driver/fetch.h"

SQLRETURN driver_scroll_open(DriverStatement *statement)
{
    DriverCursor *cursor = &statement->cursor;
    GError *error = NULL;
    if (!driver_batches_read_ahead(statement, NET_MAX_MESSAGE, driver_cursor_row_limit(statement), &error))
        driver_report_statement_error(statement, error);
    else if (!cursor->ahead.complete)
        driver_report(statement, "HY001",
                      "a static cursor holds at most 1 GiB of rows; use a forward-only one, which PHP does with "
                      "odbc.default_cursortype=0");
    if (!cursor->ahead.complete) {
        driver_cursor_close(statement);
        return SQL_ERROR;
    }
    cursor->scrolls = true;
    statement->row_count = (SQLLEN)MIN(cursor->ahead.rows, driver_cursor_row_limit(statement));
    return SQL_SUCCESS;
}

/* Rows count from 1 here. A rowset that starts at 0 is before the first row, and one beyond `total` after the last. */
typedef struct {
    SQLLEN start, size, total;
} Rowset;

/* A move that ends before the first row by no more than a rowset's size gives the first rowset, with a warning. */
static SQLLEN overshoot(const Rowset *rowset, SQLLEN offset, bool *stopped_short)
{
    *stopped_short = offset >= -rowset->size;
    return *stopped_short ? 1 : 0;
}

static SQLLEN move_absolute(const Rowset *rowset, SQLLEN offset, bool *stopped_short)
{
    if (offset >= 0)
        return MIN(offset, rowset->total + 1);
    if (offset >= -rowset->total)
        return rowset->total + offset + 1;
    return overshoot(rowset, offset, stopped_short);
}

static SQLLEN move_relative(const Rowset *rowset, SQLLEN offset, bool *stopped_short)
{
    if (rowset->start == 0)
        return offset > 0 ? move_absolute(rowset, offset, stopped_short) : 0;
    if (rowset->start > rowset->total)
        return offset < 0 ? move_absolute(rowset, offset, stopped_short) : rowset->start;
    if (offset > -rowset->start)
        return rowset->start + MIN(offset, rowset->total + 1 - rowset->start);
    return rowset->start == 1 ? 0 : overshoot(rowset, offset, stopped_short);
}

/* Where the next rowset starts; negative for an orientation that is not supported. */
static SQLLEN move(const Rowset *rowset, SQLSMALLINT orientation, SQLLEN offset, bool *stopped_short)
{
    switch (orientation) {
    case SQL_FETCH_FIRST:
        return 1;
    case SQL_FETCH_LAST:
        return MAX(rowset->total - rowset->size + 1, 1);
    case SQL_FETCH_PRIOR:
        return move_relative(rowset, -rowset->size, stopped_short);
    case SQL_FETCH_ABSOLUTE:
        return move_absolute(rowset, offset, stopped_short);
    case SQL_FETCH_RELATIVE:
        return move_relative(rowset, offset, stopped_short);
    default:
        return -1;
    }
}

static Rowset current_rowset(const DriverStatement *statement)
{
    const DriverCursor *cursor = &statement->cursor;
    size_t total = driver_cursor_is_local(cursor) ? cursor->result->rows : cursor->ahead.rows;
    bool is_before_start = cursor->rows_before == 0 && cursor->rowset_size == 0;
    return (Rowset){
        .start = is_before_start ? 0 : (SQLLEN)cursor->rows_before + 1,
        .size = (SQLLEN)statement->rows->array_size,
        .total = (SQLLEN)MIN(total, driver_cursor_row_limit(statement)),
    };
}

static SQLRETURN scroll(DriverStatement *statement, SQLSMALLINT orientation, SQLLEN offset)
{
    DriverCursor *cursor = &statement->cursor;
    if (orientation == SQL_FETCH_NEXT || !cursor->result)
        return driver_cursor_fetch(statement);
    if (!cursor->scrolls)
        return driver_report(statement, "HY106",
                             "this cursor moves only forward; ask for a static one before executing");
    Rowset rowset = current_rowset(statement);
    bool stopped_short = false;
    SQLLEN start = move(&rowset, orientation, offset, &stopped_short);
    if (start < 0)
        return driver_report(statement, "HY106", "a cursor has no bookmarks");

    cursor->rows_before = start > 0 ? (size_t)start - 1 : 0;
    cursor->rowset_size = 0;
    if (driver_cursor_is_local(cursor))
        cursor->next = cursor->rows_before;
    else
        cursor->next = driver_batches_seek(statement, cursor->rows_before);
    if (start == 0) {
        driver_number_write(statement->row_types.processed, sizeof(SQLULEN), 0);
        return SQL_NO_DATA;
    }
    SQLRETURN status = driver_cursor_fetch(statement);
    if (stopped_short && SQL_SUCCEEDED(status))
        return driver_report(statement, "01S06",
                             "the move ended before the first row, so the first rowset was fetched");
    return status;
}

SQLRETURN SQLFetchScroll(SQLHSTMT handle, SQLSMALLINT orientation, SQLLEN offset)
{
    DRIVER_ENTER(DriverStatement, statement, handle);
    return scroll(statement, orientation, offset);
}

/* ODBC 2's call, which PHP still makes. It has a rowset size of its own, and its arguments stand in for attributes. */
SQLRETURN SQLExtendedFetch(SQLHSTMT handle, SQLUSMALLINT orientation, SQLLEN offset, SQLULEN *count,
                           SQLUSMALLINT *statuses)
{
    DRIVER_ENTER(DriverStatement, statement, handle);
    DriverDescriptor *rows = statement->rows, *outcomes = &statement->row_types;
    SQLULEN usual_size = rows->array_size, *usual_count = outcomes->processed;
    SQLUSMALLINT *usual_statuses = outcomes->statuses;
    rows->array_size = statement->extended_rowset_size;
    outcomes->processed = count;
    outcomes->statuses = statuses;
    SQLRETURN status = scroll(statement, (SQLSMALLINT)orientation, offset);
    rows->array_size = usual_size;
    outcomes->processed = usual_count;
    outcomes->statuses = usual_statuses;
    return status;
}
