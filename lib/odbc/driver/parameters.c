/* Binding parameters, and reading their values. */
#include "odbc/driver/driver.h"

SQLRETURN SQLBindParameter(SQLHSTMT handle, SQLUSMALLINT number, SQLSMALLINT direction, SQLSMALLINT c_type,
                           SQLSMALLINT sql_type, SQLULEN size, SQLSMALLINT scale, SQLPOINTER data, SQLLEN capacity,
                           SQLLEN *length)
{
    ENTER(Statement, statement, handle);
    if (number == 0)
        return report(statement, "07009", "parameters are numbered from 1");
    if (direction != SQL_PARAM_INPUT)
        return report(statement, "HYC00", "the server has no output parameters");
    *descriptor_binding(statement->parameters, number) =
        (Binding){ type_modern(c_type), .data = data, .capacity = capacity, .length = length, .indicator = length };
    *descriptor_binding(&statement->parameter_types, number) =
        (Binding){ type_modern(sql_type), (SQLSMALLINT)MIN(size, G_MAXINT16), scale, direction, .size = size };
    return SQL_SUCCESS;
}

Target parameter_source(Statement *statement, size_t set, size_t index)
{
    if (index >= statement->parameters->bindings->len)
        return (Target){ 0 };
    SQLSMALLINT sql_type = descriptor_binding(&statement->parameter_types, index + 1)->type;
    return descriptor_target(statement->parameters, descriptor_binding(statement->parameters, index + 1),
                             type_default_c(sql_type), set);
}

static SQLLEN load(const SQLLEN *pointer, SQLLEN fallback)
{
    if (pointer)
        memcpy(&fallback, pointer, sizeof fallback);
    return fallback;
}

bool parameter_is_streamed(const Target *source)
{
    SQLLEN length = load(source->length, 0);
    return length == SQL_DATA_AT_EXEC || length <= SQL_LEN_DATA_AT_EXEC_OFFSET;
}

SQLLEN parameter_length(SQLSMALLINT c_type, const void *data, SQLLEN length)
{
    if (!data)
        return length == 0 && !type_c_size(c_type) ? 0 : -1;
    if (type_c_size(c_type))
        return (SQLLEN)type_c_size(c_type);
    if (length != SQL_NTS)
        return length;
    return (SQLLEN)(c_type == SQL_C_WCHAR ? wide_length(data) * sizeof(SQLWCHAR) : strlen(data));
}

/* One parameter's value, as the application gave it. */
typedef struct {
    const void *data; /* NULL for NULL */
    size_t length;
    SQLSMALLINT c_type, sql_type;
} Argument;

static Outcome read_argument(Statement *statement, size_t set, size_t index, Argument *argument)
{
    Target source = parameter_source(statement, set, index);
    const void *data = source.data;
    bool is_null = load(source.indicator, 0) == SQL_NULL_DATA;
    SQLLEN length = is_null ? 0 : parameter_length(source.c_type, data, load(source.length, SQL_NTS));
    size_t slot = set * statement->markers + index;
    if (parameter_is_streamed(&source) && statement->streamed && slot < statement->streamed->len) {
        const GString *bytes = statement->streamed->pdata[slot];
        is_null = !bytes;
        data = bytes ? bytes->str : NULL;
        length = bytes ? (SQLLEN)bytes->len : 0;
    }
    *argument = (Argument){ 0 };
    if (is_null)
        return OUTCOME_EXACT;
    if (load(source.length, 0) == SQL_DEFAULT_PARAM)
        return OUTCOME_NO_DEFAULT;
    if (length < (SQLLEN)type_c_size(source.c_type))
        return OUTCOME_BAD_LENGTH;
    *argument = (Argument){ .data = data ? data : "",
                            .length = (size_t)length,
                            .c_type = source.c_type,
                            .sql_type = descriptor_binding(&statement->parameter_types, index + 1)->type };
    return OUTCOME_EXACT;
}

/* PHP, Perl and arrow-odbc bind every number as narrow text, and R binds a whole number as a double. */
static bool may_stand_for_exact_number(const Parameter *parameter, const Argument *argument)
{
    if (argument->c_type == SQL_C_DOUBLE)
        return parameter->described;
    return argument->c_type == SQL_C_CHAR &&
           parse_decimal(argument->data, argument->length, 0, &(DecimalUnscaled){ 0 }) <= OUTCOME_FRACTION_LOST;
}

/* The same programs bind a truth value as a word, and PHP binds false as an empty text. */
static bool may_stand_for_boolean(const Argument *argument)
{
    if (argument->c_type != SQL_C_CHAR)
        return false;
    return argument->length == 0 ||
           literal_fits_column(argument->data, argument->length, SQL_C_CHAR, &(Hs2Column){ .type = HS2_BOOLEAN });
}

static SQLSMALLINT choose_sql_type(const Parameter *parameter, const Argument *argument)
{
    if (parameter->role == PARAMETER_ROW_COUNT)
        return SQL_BIGINT;
    if (parameter->role == PARAMETER_BOOLEAN && may_stand_for_boolean(argument))
        return SQL_BIT;
    if (parameter->role == PARAMETER_EXACT_NUMBER && may_stand_for_exact_number(parameter, argument)) {
        bool is_whole =
            literal_fits_column(argument->data, argument->length, argument->c_type, &(Hs2Column){ .type = HS2_BIGINT });
        return is_whole ? SQL_BIGINT : SQL_DECIMAL;
    }
    /* The application only repeats what SQLDescribeParam told it, which must not turn 5 into '5'. */
    if (parameter->described && parameter->role != PARAMETER_STORED && argument->sql_type == SQL_VARCHAR)
        return type_natural_sql(argument->c_type);
    return argument->sql_type;
}

static Outcome append_argument(GString *sql, const Parameter *parameter, Argument argument)
{
    if (!argument.data) {
        g_string_append(sql, "NULL");
        return OUTCOME_EXACT;
    }
    /* pyodbc pads a decimal to the scale that it was told of. */
    SQL_NUMERIC_STRUCT numeric;
    if (parameter->described && argument.c_type == SQL_C_NUMERIC) {
        memcpy(&numeric, argument.data, sizeof numeric);
        numeric_shorten(&numeric);
        argument.data = &numeric;
    }
    Outcome outcome =
        literal_append(sql, argument.data, argument.length, argument.c_type, choose_sql_type(parameter, &argument));
    if (outcome != OUTCOME_EXACT || parameter->role != PARAMETER_STORED)
        return outcome;
    bool fits = literal_fits_column(argument.data, argument.length, argument.c_type, &parameter->column);
    return fits ? OUTCOME_EXACT : OUTCOME_UNFIT_FOR_COLUMN;
}

static SQLRETURN append_parameter(GString *sql, Statement *statement, size_t set, size_t index)
{
    const Parameter *parameter = &statement->parameter_list[index];
    Argument argument;
    Outcome outcome = read_argument(statement, set, index, &argument);
    if (outcome != OUTCOME_EXACT)
        return report_outcome(statement, outcome, "parameter", set + 1, index + 1);
    bool needs_column = parameter->role == PARAMETER_COMPARED &&
                        (may_stand_for_exact_number(parameter, &argument) || may_stand_for_boolean(&argument));
    if (needs_column && parameter_types_find_compared(statement) != SQL_SUCCESS)
        return SQL_ERROR;
    return report_outcome(statement, append_argument(sql, parameter, argument), "parameter", set + 1, index + 1);
}

GString *parameters_substitute(Statement *statement, size_t set, bool all_null)
{
    const GString *text = statement->sql;
    g_autoptr(GString) sql = g_string_sized_new(text->len);
    size_t from = 0;
    for (size_t index = 0; index < statement->markers; index++) {
        size_t marker = marker_find(text, from);
        g_string_append_len(sql, text->str + from, (gssize)(marker - from));
        literal_separate(sql, text->str[marker ? marker - 1 : text->len]);
        if (all_null)
            g_string_append(sql, statement->parameter_list[index].role == PARAMETER_ROW_COUNT ? "0" : "NULL");
        else if (append_parameter(sql, statement, set, index) != SQL_SUCCESS)
            return NULL;
        from = marker + 1;
        literal_separate(sql, text->str[from]);
    }
    return g_string_append_len(g_steal_pointer(&sql), text->str + from, (gssize)(text->len - from));
}
