#include "odbc/driver/driver.h"

/* A block of rows could otherwise leave a record for each value. */
enum { MAX_WARNINGS = 16, MAX_RECORDS = 64 };

/* The length of a wide message, in bytes, must fit in 16 bits. */
enum { MAX_MESSAGE = 16000 };

void diagnostic_clear(void *diagnostic)
{
    g_free(((Diagnostic *)diagnostic)->message);
}

static bool is_warning(const char *state)
{
    return g_str_has_prefix(state, "01");
}

/* Records are in the order of their rows, and within a row errors come before warnings. */
static bool comes_before(const char *state, SQLLEN row, const Diagnostic *other)
{
    return row == other->row ? !is_warning(state) && is_warning(other->state) : row < other->row;
}

static Diagnostic *add_record(Handle *handle, const char *state, SQLLEN row, const char *message)
{
    GArray *records = handle->diagnostics;
    unsigned place = records->len;
    while (place > 0 && comes_before(state, row, &g_array_index(records, Diagnostic, place - 1)))
        place--;
    g_autofree char *valid = g_utf8_make_valid(message, (gssize)MIN(strlen(message), MAX_MESSAGE));
    Diagnostic record = { .message = g_strconcat("[mr3odbc]", valid, NULL),
                          .row = row,
                          .column = SQL_NO_COLUMN_NUMBER };
    g_strlcpy(record.state, state, sizeof record.state);
    g_array_insert_val(records, place, record);
    return &g_array_index(records, Diagnostic, place);
}

static SQLRETURN severity(const char *state)
{
    return is_warning(state) ? SQL_SUCCESS_WITH_INFO : SQL_ERROR;
}

SQLRETURN report(void *handle, const char *state, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    add_record(handle, state, SQL_NO_ROW_NUMBER, message);
    return severity(state);
}

SQLRETURN report_outcome(Statement *statement, Outcome outcome, const char *noun, size_t row, size_t column)
{
    static const struct {
        const char *state, *text;
    } outcomes[] = {
        [OUTCOME_CUT] = { "01004", "is longer than its buffer" },
        [OUTCOME_FRACTION_LOST] = { "01S07", "lost its fraction" },
        [OUTCOME_OUT_OF_RANGE] = { "22003", "does not fit in the type or buffer asked for" },
        [OUTCOME_MALFORMED] = { "22018", "is not a valid value of the type asked for" },
        [OUTCOME_NO_CONVERSION] = { "07006", "cannot be converted to the type asked for" },
        [OUTCOME_NO_INDICATOR] = { "22002", "is NULL, and has no indicator to say so" },
        [OUTCOME_NO_MEMORY] = { "HY001", "does not fit in memory" },
        [OUTCOME_SIZE_MISLED] = { "22001", "would be cut, since it needs more bytes than its size suggested; raise "
                                           "stringColumnLength for a STRING, or CAST the column to a wider type" },
        [OUTCOME_UNFIT_FOR_COLUMN] = { "22000", "is too long, too large or of the wrong kind for its column, and the "
                                                "server would store another value" },
        [OUTCOME_DIGITS_LOST] = { "22001", "would lose digits in its type" },
        [OUTCOME_TIME_LOST] = { "22008", "is a date or time that its type cannot hold" },
        [OUTCOME_BAD_MOMENT] = { "22007", "is not a valid date or time" },
        [OUTCOME_BAD_LENGTH] = { "HY090", "has a length that makes no sense" },
        [OUTCOME_NO_DEFAULT] = { "07S01", "has no default value" },
    };
    if (outcome == OUTCOME_EXACT)
        return SQL_SUCCESS;
    const char *state = outcomes[outcome].state;
    if (statement->handle.diagnostics->len < (is_warning(state) ? MAX_WARNINGS : MAX_RECORDS)) {
        g_autofree char *message = g_strdup_printf("%s %zu %s", noun, column, outcomes[outcome].text);
        add_record(&statement->handle, state, (SQLLEN)row, message)->column = (SQLINTEGER)column;
    }
    return severity(state);
}

/* For each kind of error, the state while connecting and the state afterwards. */
static const char *const states[][2] = {
    [ERROR_FAILED] = { "08004", "HY000" },      [ERROR_USAGE] = { "HY024", "HY024" },
    [ERROR_CONNECT] = { "08001", "08S01" },     [ERROR_LOGIN] = { "28000", "08S01" },
    [ERROR_LOST] = { "08001", "08S01" },        [ERROR_PROTOCOL] = { "08001", "08S01" },
    [ERROR_TIMEOUT] = { "HYT00", "HYT00" },     [ERROR_NOT_FOUND] = { "3D000", "HYC00" },
    [ERROR_INTERRUPTED] = { "HY008", "HY008" },
};

SQLRETURN report_connect_error(Connection *connection, GError *error)
{
    add_record(&connection->handle, states[error->code][0], SQL_NO_ROW_NUMBER, error->message);
    g_error_free(error);
    return SQL_ERROR;
}

static const char *server_state(const Hs2Fault *fault)
{
    enum { HIVE_BAD_COLUMN = 10002, HIVE_BAD_ALIAS_OR_COLUMN = 10004 };
    static const char *const sparks[][2] = {
        { "42601", "42000" }, { "42P01", "42S02" }, { "42P07", "42S01" }, { "42703", "42S22" }
    };
    if (fault->code == HIVE_BAD_COLUMN || fault->code == HIVE_BAD_ALIAS_OR_COLUMN)
        return "42S22";
    for (size_t i = 0; i < G_N_ELEMENTS(sparks); i++) {
        if (g_str_equal(fault->state, sparks[i][0]))
            return sparks[i][1];
    }
    /* Hive calls any failure of a running statement 08S01, which would tell applications that the link is lost. */
    bool misleads = fault->state[0] == '0' && strchr("0128", fault->state[1]);
    return !fault->state[0] || misleads ? "HY000" : fault->state;
}

SQLRETURN report_statement_error(Statement *statement, GError *error)
{
    const Hs2Fault *fault = &statement->operation->fault;
    const char *state = error_is(error, ERROR_FAILED) ? server_state(fault) : states[error->code][1];
    add_record(&statement->handle, state, SQL_NO_ROW_NUMBER, error->message)->native = fault->code;
    if (fault->trace)
        add_record(&statement->handle, "01000", SQL_NO_ROW_NUMBER, fault->trace);
    g_error_free(error);
    return SQL_ERROR;
}

/* Reading diagnostics must not clear them. */
#define INSPECT(handle, raw)                                                                                           \
    if (!(raw))                                                                                                        \
        return SQL_INVALID_HANDLE;                                                                                     \
    __attribute__((cleanup(handle_leave))) Handle *(handle) = (raw);                                                   \
    pthread_mutex_lock(&(handle)->lock)

static SQLRETURN get_record(SQLHANDLE raw, SQLSMALLINT number, void *state, SQLINTEGER *native, TextOut message)
{
    INSPECT(handle, raw);
    if (number < 1 || (unsigned)number > handle->diagnostics->len)
        return number < 1 ? SQL_ERROR : SQL_NO_DATA;
    const Diagnostic *record = &g_array_index(handle->diagnostics, Diagnostic, number - 1);
    text_write(NULL, record->state, (TextOut){ state, sizeof record->state, message.encoding });
    if (native)
        *native = record->native;
    return text_write(NULL, record->message, message);
}

SQLRETURN SQLGetDiagRec(G_GNUC_UNUSED SQLSMALLINT kind, SQLHANDLE handle, SQLSMALLINT number, SQLCHAR *state,
                        SQLINTEGER *native, SQLCHAR *message, SQLSMALLINT capacity, SQLSMALLINT *length)
{
    return get_record(handle, number, state, native, (TextOut){ message, capacity, NARROW, length });
}

SQLRETURN SQLGetDiagRecW(G_GNUC_UNUSED SQLSMALLINT kind, SQLHANDLE handle, SQLSMALLINT number, SQLWCHAR *state,
                         SQLINTEGER *native, SQLWCHAR *message, SQLSMALLINT capacity, SQLSMALLINT *length)
{
    return get_record(handle, number, state, native, (TextOut){ message, capacity, WIDE, length });
}

static SQLRETURN put_number(TextOut out, const void *number, size_t size)
{
    if (out.buffer)
        memcpy(out.buffer, number, size);
    return SQL_SUCCESS;
}

static SQLRETURN get_record_field(const Diagnostic *record, SQLSMALLINT field, TextOut out)
{
    switch (field) {
    case SQL_DIAG_SQLSTATE:
        return text_write(NULL, record->state, out);
    case SQL_DIAG_MESSAGE_TEXT:
        return text_write(NULL, record->message, out);
    case SQL_DIAG_CLASS_ORIGIN:
        return text_write(NULL, "ISO 9075", out);
    case SQL_DIAG_SUBCLASS_ORIGIN:
        return text_write(NULL, strchr("ST", record->state[2]) ? "ODBC 3.0" : "ISO 9075", out);
    case SQL_DIAG_CONNECTION_NAME:
    case SQL_DIAG_SERVER_NAME:
        return text_write(NULL, "", out);
    case SQL_DIAG_NATIVE:
        return put_number(out, &record->native, sizeof record->native);
    case SQL_DIAG_ROW_NUMBER:
        return put_number(out, &record->row, sizeof record->row);
    case SQL_DIAG_COLUMN_NUMBER:
        return put_number(out, &record->column, sizeof record->column);
    default:
        return SQL_ERROR;
    }
}

static SQLRETURN get_field(SQLSMALLINT kind, SQLHANDLE raw, SQLSMALLINT number, SQLSMALLINT field, TextOut out)
{
    INSPECT(handle, raw);
    switch (field) {
    case SQL_DIAG_NUMBER:
        return put_number(out, &handle->diagnostics->len, sizeof(SQLINTEGER));
    case SQL_DIAG_ROW_COUNT:
        return put_number(out, &(SQLLEN){ kind == SQL_HANDLE_STMT ? ((Statement *)raw)->row_count : 0 },
                          sizeof(SQLLEN));
    case SQL_DIAG_CURSOR_ROW_COUNT:
        return put_number(out, &(SQLLEN){ -1 }, sizeof(SQLLEN));
    case SQL_DIAG_DYNAMIC_FUNCTION:
        return text_write(NULL, "", out);
    case SQL_DIAG_DYNAMIC_FUNCTION_CODE:
        return put_number(out, &(SQLINTEGER){ SQL_DIAG_UNKNOWN_STATEMENT }, sizeof(SQLINTEGER));
    default:
        if (number < 1 || (unsigned)number > handle->diagnostics->len)
            return number < 1 ? SQL_ERROR : SQL_NO_DATA;
        return get_record_field(&g_array_index(handle->diagnostics, Diagnostic, number - 1), field, out);
    }
}

SQLRETURN SQLGetDiagField(SQLSMALLINT kind, SQLHANDLE handle, SQLSMALLINT number, SQLSMALLINT field, SQLPOINTER value,
                          SQLSMALLINT capacity, SQLSMALLINT *length)
{
    return get_field(kind, handle, number, field, (TextOut){ value, capacity, NARROW, length });
}

SQLRETURN SQLGetDiagFieldW(SQLSMALLINT kind, SQLHANDLE handle, SQLSMALLINT number, SQLSMALLINT field, SQLPOINTER value,
                           SQLSMALLINT capacity, SQLSMALLINT *length)
{
    return get_field(kind, handle, number, field, (TextOut){ value, capacity, WIDE_IN_BYTES, length });
}
