/* SQLGetDiagRec and SQLGetDiagField. */
#include "odbc/driver/handles.h"
#include "odbc/driver/text.h"

/* Like DRIVER_ENTER, but it does not clear the diagnostics. */
#define INSPECT(handle, raw)                                                                                           \
    if (!(raw))                                                                                                        \
        return SQL_INVALID_HANDLE;                                                                                     \
    __attribute__((cleanup(driver_handle_leave))) DriverHandle *(handle) = (raw);                                      \
    pthread_mutex_lock(&(handle)->lock)

static SQLRETURN get_record(SQLHANDLE raw, SQLSMALLINT number, void *state, SQLINTEGER *native, DriverTextOut message)
{
    INSPECT(handle, raw);
    if (number < 1 || (unsigned)number > handle->diagnostics->len)
        return number < 1 ? SQL_ERROR : SQL_NO_DATA;
    const DriverDiagnostic *record = &g_array_index(handle->diagnostics, DriverDiagnostic, number - 1);
    driver_text_write(NULL, record->state, driver_text_out(state, sizeof record->state, message.encoding, NULL));
    if (native)
        *native = record->native;
    return driver_text_write(NULL, record->message, message);
}

SQLRETURN SQLGetDiagRec(G_GNUC_UNUSED SQLSMALLINT kind, SQLHANDLE handle, SQLSMALLINT number, SQLCHAR *state,
                        SQLINTEGER *native, SQLCHAR *message, SQLSMALLINT capacity, SQLSMALLINT *length)
{
    return get_record(handle, number, state, native, driver_text_out(message, capacity, DRIVER_NARROW, length));
}

SQLRETURN SQLGetDiagRecW(G_GNUC_UNUSED SQLSMALLINT kind, SQLHANDLE handle, SQLSMALLINT number, SQLWCHAR *state,
                         SQLINTEGER *native, SQLWCHAR *message, SQLSMALLINT capacity, SQLSMALLINT *length)
{
    return get_record(handle, number, state, native, driver_text_out(message, capacity, DRIVER_WIDE, length));
}

static SQLRETURN write_number(DriverTextOut out, const void *number, size_t size)
{
    if (out.buffer)
        memcpy(out.buffer, number, size);
    return SQL_SUCCESS;
}

static SQLRETURN get_record_field(const DriverDiagnostic *record, SQLSMALLINT field, DriverTextOut out)
{
    switch (field) {
    case SQL_DIAG_SQLSTATE:
        return driver_text_write(NULL, record->state, out);
    case SQL_DIAG_MESSAGE_TEXT:
        return driver_text_write(NULL, record->message, out);
    case SQL_DIAG_CLASS_ORIGIN:
        return driver_text_write(NULL, "ISO 9075", out);
    case SQL_DIAG_SUBCLASS_ORIGIN:
        return driver_text_write(NULL, strchr("ST", record->state[2]) ? "ODBC 3.0" : "ISO 9075", out);
    case SQL_DIAG_CONNECTION_NAME:
    case SQL_DIAG_SERVER_NAME:
        return driver_text_write(NULL, "", out);
    case SQL_DIAG_NATIVE:
        return write_number(out, &record->native, sizeof record->native);
    case SQL_DIAG_ROW_NUMBER:
        return write_number(out, &record->row, sizeof record->row);
    case SQL_DIAG_COLUMN_NUMBER:
        return write_number(out, &record->column, sizeof record->column);
    default:
        return SQL_ERROR;
    }
}

static SQLRETURN get_field(SQLSMALLINT kind, SQLHANDLE raw, SQLSMALLINT number, SQLSMALLINT field, DriverTextOut out)
{
    INSPECT(handle, raw);
    switch (field) {
    case SQL_DIAG_NUMBER:
        return write_number(out, &handle->diagnostics->len, sizeof(SQLINTEGER));
    case SQL_DIAG_ROW_COUNT:
        return write_number(out, &(SQLLEN){ kind == SQL_HANDLE_STMT ? ((DriverStatement *)raw)->row_count : 0 },
                            sizeof(SQLLEN));
    case SQL_DIAG_CURSOR_ROW_COUNT:
        return write_number(out, &(SQLLEN){ -1 }, sizeof(SQLLEN));
    case SQL_DIAG_DYNAMIC_FUNCTION:
        return driver_text_write(NULL, "", out);
    case SQL_DIAG_DYNAMIC_FUNCTION_CODE:
        return write_number(out, &(SQLINTEGER){ SQL_DIAG_UNKNOWN_STATEMENT }, sizeof(SQLINTEGER));
    default:
        if (number < 1 || (unsigned)number > handle->diagnostics->len)
            return number < 1 ? SQL_ERROR : SQL_NO_DATA;
        return get_record_field(&g_array_index(handle->diagnostics, DriverDiagnostic, number - 1), field, out);
    }
}

SQLRETURN SQLGetDiagField(SQLSMALLINT kind, SQLHANDLE handle, SQLSMALLINT number, SQLSMALLINT field, SQLPOINTER value,
                          SQLSMALLINT capacity, SQLSMALLINT *length)
{
    return get_field(kind, handle, number, field, driver_text_out(value, capacity, DRIVER_NARROW, length));
}

SQLRETURN SQLGetDiagFieldW(SQLSMALLINT kind, SQLHANDLE handle, SQLSMALLINT number, SQLSMALLINT field, SQLPOINTER value,
                           SQLSMALLINT capacity, SQLSMALLINT *length)
{
    return get_field(kind, handle, number, field, driver_text_out(value, capacity, DRIVER_WIDE_IN_BYTES, length));
}
