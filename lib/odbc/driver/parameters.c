#include "odbc/driver/parameters.h"

#include "odbc/driver/bindings.h"
#include "odbc/driver/diagnostics.h"
#include "odbc/driver/parameter_types.h"
#include "odbc/driver/sql/dialect.h"
#include "odbc/driver/sql/literal.h"
#include "odbc/driver/sql/scan.h"
#include "odbc/driver/values/parse.h"
#include "odbc/driver/values/types.h"
#include "odbc/driver/values/utf16.h"
#include "odbc/driver/values/value.h"

SQLRETURN SQLBindParameter(SQLHSTMT handle, SQLUSMALLINT number, SQLSMALLINT direction, SQLSMALLINT c_type,
                           SQLSMALLINT sql_type, SQLULEN size, SQLSMALLINT scale, SQLPOINTER data, SQLLEN capacity,
                           SQLLEN *length)
{
    DRIVER_ENTER(DriverStatement, statement, handle);
    if (number == 0)
        return driver_report(statement, "07009", "parameters are numbered from 1");
    if (direction != SQL_PARAM_INPUT)
        return driver_report(statement, "HYC00", "the server has no output parameters");
    *driver_binding_at(statement->parameters, number) = (DriverBinding){
        .type = driver_type_to_odbc3(c_type), .data = data, .capacity = capacity, .length = length, .indicator = length
    };
    *driver_binding_at(&statement->parameter_types, number) = (DriverBinding){
        .type = driver_type_to_odbc3(sql_type),
        .precision = (SQLSMALLINT)MIN(size, G_MAXINT16),
        .scale = scale,
        .direction = direction,
        .size = size,
    };
    return SQL_SUCCESS;
}

DriverBuffer driver_parameter_buffer(DriverStatement *statement, size_t set, size_t index)
{
    if (index >= statement->parameters->bindings->len)
        return (DriverBuffer){ 0 };
    SQLSMALLINT sql_type = driver_binding_at(&statement->parameter_types, index + 1)->type;
    return driver_binding_buffer(statement->parameters, driver_binding_at(statement->parameters, index + 1),
                                 driver_type_default_c(sql_type), set);
}

/* Reads an application's length or indicator, which may be missing or unaligned. */
static SQLLEN read_length(const SQLLEN *pointer, SQLLEN fallback)
{
    if (pointer)
        memcpy(&fallback, pointer, sizeof fallback);
    return fallback;
}

bool driver_parameter_is_streamed(const DriverBuffer *source)
{
    SQLLEN length = read_length(source->length, 0);
    return length == SQL_DATA_AT_EXEC || length <= SQL_LEN_DATA_AT_EXEC_OFFSET;
}

SQLLEN driver_parameter_length(SQLSMALLINT c_type, const void *data, SQLLEN length)
{
    if (!data)
        return length == 0 && !driver_type_c_size(c_type) ? 0 : -1;
    if (driver_type_c_size(c_type))
        return (SQLLEN)driver_type_c_size(c_type);
    if (length != SQL_NTS)
        return length;
    return (SQLLEN)(c_type == SQL_C_WCHAR ? driver_utf16_length(data) * sizeof(SQLWCHAR) : strlen(data));
}

/* One parameter's value, as the application gave it. */
typedef struct {
    const void *data; /* NULL for NULL */
    size_t length;
    SQLSMALLINT c_type, sql_type;
} Argument;

static DriverOutcome read_argument(DriverStatement *statement, size_t set, size_t index, Argument *argument)
{
    DriverBuffer source = driver_parameter_buffer(statement, set, index);
    const void *data = source.data;
    bool is_null = read_length(source.indicator, 0) == SQL_NULL_DATA;
    SQLLEN length = is_null ? 0 : driver_parameter_length(source.c_type, data, read_length(source.length, SQL_NTS));
    size_t slot = set * statement->markers + index;
    if (driver_parameter_is_streamed(&source) && statement->streamed && slot < statement->streamed->len) {
        const GString *bytes = statement->streamed->pdata[slot];
        is_null = !bytes;
        data = bytes ? bytes->str : NULL;
        length = bytes ? (SQLLEN)bytes->len : 0;
    }
    *argument = (Argument){ 0 };
    if (is_null)
        return DRIVER_OUTCOME_EXACT;
    if (read_length(source.length, 0) == SQL_DEFAULT_PARAM)
        return DRIVER_OUTCOME_NO_DEFAULT;
    if (length < (SQLLEN)driver_type_c_size(source.c_type))
        return DRIVER_OUTCOME_BAD_LENGTH;
    *argument = (Argument){ .data = data ? data : "",
                            .length = (size_t)length,
                            .c_type = source.c_type,
                            .sql_type = driver_binding_at(&statement->parameter_types, index + 1)->type };
    return DRIVER_OUTCOME_EXACT;
}

/* PHP, Perl and arrow-odbc bind every number as narrow text, and R binds a whole number as a double. */
static bool may_stand_for_exact_number(const DriverParameter *parameter, const Argument *argument)
{
    if (argument->c_type == SQL_C_DOUBLE)
        return parameter->described;
    return argument->c_type == SQL_C_CHAR &&
           driver_parse_decimal(argument->data, argument->length, 0, &(DecimalUnscaled){ 0 }) <=
               DRIVER_OUTCOME_FRACTION_LOST;
}

/* The same programs bind a truth value as a word, and PHP binds false as an empty text. */
static bool may_stand_for_boolean(const Argument *argument)
{
    if (argument->c_type != SQL_C_CHAR)
        return false;
    return argument->length == 0 || driver_literal_fits_column(argument->data, argument->length, SQL_C_CHAR,
                                                               &(WireColumn){ .type = WIRE_BOOLEAN });
}

static SQLSMALLINT choose_sql_type(const DriverParameter *parameter, const Argument *argument)
{
    if (parameter->role == DRIVER_PARAMETER_ROW_COUNT)
        return SQL_BIGINT;
    if (parameter->role == DRIVER_PARAMETER_BOOLEAN && may_stand_for_boolean(argument))
        return SQL_BIT;
    if (parameter->role == DRIVER_PARAMETER_EXACT_NUMBER && may_stand_for_exact_number(parameter, argument)) {
        bool is_whole = driver_literal_fits_column(argument->data, argument->length, argument->c_type,
                                                   &(WireColumn){ .type = WIRE_BIGINT });
        return is_whole ? SQL_BIGINT : SQL_DECIMAL;
    }
    /* The application only repeats what SQLDescribeParam told it, which must not turn 5 into '5'. */
    if (parameter->described && parameter->role != DRIVER_PARAMETER_STORED && argument->sql_type == SQL_VARCHAR)
        return driver_type_natural_sql(argument->c_type);
    return argument->sql_type;
}

static DriverOutcome append_argument(const DriverDialect *dialect, GString *sql, const DriverParameter *parameter,
                                     Argument argument)
{
    if (!argument.data) {
        g_string_append(sql, "NULL");
        return DRIVER_OUTCOME_EXACT;
    }
    /* pyodbc pads a decimal to the scale that it was told of. */
    SQL_NUMERIC_STRUCT numeric;
    if (parameter->described && argument.c_type == SQL_C_NUMERIC) {
        memcpy(&numeric, argument.data, sizeof numeric);
        driver_literal_trim_numeric(&numeric);
        argument.data = &numeric;
    }
    DriverOutcome outcome = driver_literal_append(dialect, sql, argument.data, argument.length, argument.c_type,
                                                  choose_sql_type(parameter, &argument));
    if (outcome != DRIVER_OUTCOME_EXACT || parameter->role != DRIVER_PARAMETER_STORED)
        return outcome;
    bool fits = driver_literal_fits_column(argument.data, argument.length, argument.c_type, &parameter->column);
    return fits ? DRIVER_OUTCOME_EXACT : DRIVER_OUTCOME_UNFIT_FOR_COLUMN;
}

static SQLRETURN append_parameter(GString *sql, DriverStatement *statement, size_t set, size_t index)
{
    const DriverParameter *parameter = &statement->parameter_list[index];
    Argument argument;
    DriverOutcome outcome = read_argument(statement, set, index, &argument);
    if (outcome != DRIVER_OUTCOME_EXACT)
        return driver_report_outcome(statement, outcome, "parameter", set + 1, index + 1);
    bool needs_column = parameter->role == DRIVER_PARAMETER_COMPARED &&
                        (may_stand_for_exact_number(parameter, &argument) || may_stand_for_boolean(&argument));
    if (needs_column && driver_parameter_types_find_compared(statement) != SQL_SUCCESS)
        return SQL_ERROR;
    outcome = append_argument(statement->dialect, sql, parameter, argument);
    return driver_report_outcome(statement, outcome, "parameter", set + 1, index + 1);
}

GString *driver_parameters_substitute(DriverStatement *statement, size_t set, bool all_null)
{
    const GString *text = statement->sql;
    g_autoptr(GString) sql = g_string_sized_new(text->len);
    size_t from = 0;
    for (size_t index = 0; index < statement->markers; index++) {
        size_t marker = driver_sql_find_marker(statement->dialect->syntax, text, from);
        g_string_append_len(sql, text->str + from, (gssize)(marker - from));
        if (marker > 0)
            driver_sql_separate(sql, text->str[marker - 1]);
        if (all_null)
            g_string_append(sql, statement->parameter_list[index].role == DRIVER_PARAMETER_ROW_COUNT ? "0" : "NULL");
        else if (append_parameter(sql, statement, set, index) != SQL_SUCCESS)
            return NULL;
        from = marker + 1;
        driver_sql_separate(sql, text->str[from]);
    }
    return g_string_append_len(g_steal_pointer(&sql), text->str + from, (gssize)(text->len - from));
}
