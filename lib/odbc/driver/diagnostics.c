#include "odbc/driver/diagnostics.h"

/* Limits on the records about single values, of which a large rowset could leave a great many. */
enum { MAX_WARNINGS = 16, MAX_RECORDS = 64 };

/* The length of a wide message, in bytes, must fit in 16 bits. */
enum { MAX_MESSAGE = 16000 };

void driver_diagnostic_clear(void *diagnostic)
{
    g_free(((DriverDiagnostic *)diagnostic)->message);
}

static bool is_warning(const char *state)
{
    return g_str_has_prefix(state, "01");
}

/* Records are in the order of their rows, and within a row errors come before warnings. */
static bool comes_before(const char *state, SQLLEN row, const DriverDiagnostic *other)
{
    return row == other->row ? !is_warning(state) && is_warning(other->state) : row < other->row;
}

static DriverDiagnostic *add_record(DriverHandle *handle, const char *state, SQLLEN row, const char *message)
{
    GArray *records = handle->diagnostics;
    unsigned place = records->len;
    while (place > 0 && comes_before(state, row, &g_array_index(records, DriverDiagnostic, place - 1)))
        place--;
    g_autofree char *valid = g_utf8_make_valid(message, (gssize)MIN(strlen(message), MAX_MESSAGE));
    DriverDiagnostic record = { .message = g_strconcat("[mr3odbc]", valid, NULL),
                                .row = row,
                                .column = SQL_NO_COLUMN_NUMBER };
    g_strlcpy(record.state, state, sizeof record.state);
    g_array_insert_val(records, place, record);
    return &g_array_index(records, DriverDiagnostic, place);
}

static SQLRETURN severity(const char *state)
{
    return is_warning(state) ? SQL_SUCCESS_WITH_INFO : SQL_ERROR;
}

SQLRETURN driver_report(void *handle, const char *state, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    add_record(handle, state, SQL_NO_ROW_NUMBER, message);
    return severity(state);
}

SQLRETURN driver_report_outcome(DriverStatement *statement, DriverOutcome outcome, const char *noun, size_t row,
                                size_t column)
{
    static const struct {
        const char *state, *text;
    } outcomes[] = {
        [DRIVER_OUTCOME_TRUNCATED] = { "01004", "is longer than its buffer" },
        [DRIVER_OUTCOME_FRACTION_LOST] = { "01S07", "lost its fraction" },
        [DRIVER_OUTCOME_OUT_OF_RANGE] = { "22003", "does not fit in the type or buffer asked for" },
        [DRIVER_OUTCOME_MALFORMED] = { "22018", "is not a valid value of the type asked for" },
        [DRIVER_OUTCOME_NO_CONVERSION] = { "07006", "cannot be converted to the type asked for" },
        [DRIVER_OUTCOME_NO_INDICATOR] = { "22002", "is NULL, and has no indicator to say so" },
        [DRIVER_OUTCOME_NO_MEMORY] = { "HY001", "does not fit in memory" },
        [DRIVER_OUTCOME_SIZE_TOO_SMALL] = { "22001",
                                            "would be cut, since it needs more bytes than its size suggested; raise "
                                            "stringColumnLength for a STRING, or CAST the column to a wider type" },
        [DRIVER_OUTCOME_UNFIT_FOR_COLUMN] = { "22000",
                                              "is too long, too large or of the wrong kind for its column, and the "
                                              "server would store another value" },
        [DRIVER_OUTCOME_DIGITS_LOST] = { "22001", "would lose digits in its type" },
        [DRIVER_OUTCOME_TIME_LOST] = { "22008", "is a date or time that its type cannot hold" },
        [DRIVER_OUTCOME_BAD_DATETIME] = { "22007", "is not a valid date or time" },
        [DRIVER_OUTCOME_BAD_LENGTH] = { "HY090", "has a length that makes no sense" },
        [DRIVER_OUTCOME_NO_DEFAULT] = { "07S01", "has no default value" },
    };
    if (outcome == DRIVER_OUTCOME_EXACT)
        return SQL_SUCCESS;
    const char *state = outcomes[outcome].state;
    if (statement->handle.diagnostics->len < (is_warning(state) ? MAX_WARNINGS : MAX_RECORDS)) {
        g_autofree char *message = g_strdup_printf("%s %zu %s", noun, column, outcomes[outcome].text);
        add_record(&statement->handle, state, (SQLLEN)row, message)->column = (SQLINTEGER)column;
    }
    return severity(state);
}

/* The SQLSTATE for each kind of error. */
static const struct {
    const char *connecting, *connected;
} states[] = {
    [ERROR_FAILED] = { .connecting = "08004", .connected = "HY000" },
    [ERROR_USAGE] = { .connecting = "HY024", .connected = "HY024" },
    [ERROR_CONNECT] = { .connecting = "08001", .connected = "08S01" },
    [ERROR_LOGIN] = { .connecting = "28000", .connected = "08S01" },
    [ERROR_LOST] = { .connecting = "08001", .connected = "08S01" },
    [ERROR_PROTOCOL] = { .connecting = "08001", .connected = "08S01" },
    [ERROR_TIMEOUT] = { .connecting = "HYT00", .connected = "HYT00" },
    [ERROR_NOT_FOUND] = { .connecting = "3D000", .connected = "HYC00" },
    [ERROR_INTERRUPTED] = { .connecting = "HY008", .connected = "HY008" },
};

SQLRETURN driver_report_connect_error(DriverConnection *connection, GError *error)
{
    add_record(&connection->handle, states[error->code].connecting, SQL_NO_ROW_NUMBER, error->message);
    g_error_free(error);
    return SQL_ERROR;
}

SQLRETURN driver_report_statement_error(DriverStatement *statement, GError *error)
{
    const WireFault *fault = &statement->operation->fault;
    const char *state = states[error->code].connected;
    if (error_is(error, ERROR_FAILED))
        state = statement->connection->protocol->sql_state(fault);
    add_record(&statement->handle, state, SQL_NO_ROW_NUMBER, error->message)->native = fault->code;
    if (fault->trace)
        add_record(&statement->handle, "01000", SQL_NO_ROW_NUMBER, fault->trace);
    g_error_free(error);
    return SQL_ERROR;
}
