#include "odbc/driver/sql/literal.h"

#include "odbc/driver/values/convert.h"
#include "odbc/driver/values/format.h"
#include "odbc/driver/values/parse.h"
#include "odbc/driver/values/types.h"
#include "odbc/driver/values/utf16.h"

static void append_cast(const DriverDialect *dialect, GString *sql, const GString *text, const char *type)
{
    g_string_append(sql, "CAST(");
    dialect->append_string(sql, text);
    g_string_append_printf(sql, " AS %s)", type);
}

/* The digits of the fraction decide the literal's precision, and Presto takes no more than three. */
static void append_time_literal(const DriverDialect *dialect, GString *sql, GString *text, const char *type)
{
    while (strchr(text->str, '.') && text->str[text->len - 1] == '0')
        g_string_truncate(text, text->len - 1);
    g_string_append_printf(sql, "%s ", type);
    dialect->append_string(sql, text);
}

static DecimalUnscaled read_integer(const void *data, SQLSMALLINT c_type)
{
    size_t size = driver_type_c_size(c_type);
    uint64_t bits = 0, sign = 1ULL << (8 * size - 1);
    memcpy((char *)&bits + (G_BYTE_ORDER == G_BIG_ENDIAN ? 8 - size : 0), data, size);
    bool negative = !driver_type_c_is_unsigned(c_type) && bits & sign;
    return (DecimalUnscaled){ .negative = negative, .magnitude = negative ? 2 * sign - bits : bits };
}

static DecimalUnscaled decimal_of(const SQL_NUMERIC_STRUCT *numeric)
{
    DecimalUnscaled decimal = { .negative = numeric->sign == 0 };
    for (size_t i = sizeof numeric->val; i-- > 0;)
        decimal.magnitude = decimal.magnitude << 8 | numeric->val[i];
    return decimal;
}

void driver_literal_trim_numeric(SQL_NUMERIC_STRUCT *numeric)
{
    unsigned __int128 digits = decimal_of(numeric).magnitude;
    for (; numeric->scale > 0 && digits % 10 == 0; numeric->scale--)
        digits /= 10;
    for (size_t i = 0; i < sizeof numeric->val; i++)
        numeric->val[i] = (SQLCHAR)(digits >> 8 * i);
}

static DriverOutcome read_numeric(GString *text, const SQL_NUMERIC_STRUCT *numeric)
{
    DecimalUnscaled decimal = decimal_of(numeric);
    if (numeric->scale > DECIMAL_MAX_DIGITS)
        return DRIVER_OUTCOME_OUT_OF_RANGE;
    char room[DRIVER_NUMBER_TEXT_SIZE];
    g_string_append_len(text, room, (gssize)decimal_format(room, decimal, MAX(numeric->scale, 0)));
    for (int scale = (int)numeric->scale; scale < 0; scale++)
        g_string_append_c(text, '0');
    return DRIVER_OUTCOME_EXACT;
}

static DriverOutcome read_datetime(GString *text, const void *data, SQLSMALLINT c_type)
{
    SQL_TIMESTAMP_STRUCT datetime = { 0 };
    memcpy((char *)&datetime + (c_type == SQL_C_TYPE_TIME ? offsetof(SQL_TIMESTAMP_STRUCT, hour) : 0), data,
           driver_type_c_size(c_type));
    if (c_type != SQL_C_TYPE_TIME)
        g_string_append_printf(text, "%04d-%02d-%02d", datetime.year, datetime.month, datetime.day);
    if (c_type != SQL_C_TYPE_DATE)
        g_string_append_printf(text, "%s%02d:%02d:%02d", text->len ? " " : "", datetime.hour, datetime.minute,
                               datetime.second);
    if (datetime.fraction)
        g_string_append_printf(text, ".%09u", datetime.fraction);
    bool valid = datetime.fraction < 1000000000 &&
                 driver_parse_datetime(text->str, text->len, &datetime) == DRIVER_OUTCOME_EXACT;
    return valid ? DRIVER_OUTCOME_EXACT : DRIVER_OUTCOME_BAD_DATETIME;
}

/* Appends an application's value to `text`. */
static DriverOutcome read_text(GString *text, const void *data, size_t length, SQLSMALLINT c_type)
{
    char room[DRIVER_NUMBER_TEXT_SIZE];
    double real;
    float single;
    switch (c_type) {
    case SQL_C_CHAR:
    case SQL_C_BINARY:
        g_string_append_len(text, data, (gssize)length);
        return DRIVER_OUTCOME_EXACT;
    case SQL_C_WCHAR:
        return driver_utf16_append_as_utf8(text, data, length / sizeof(SQLWCHAR)) ? DRIVER_OUTCOME_EXACT
                                                                                  : DRIVER_OUTCOME_MALFORMED;
    case SQL_C_NUMERIC:
        return read_numeric(text, data);
    case SQL_C_TYPE_DATE:
    case SQL_C_TYPE_TIME:
    case SQL_C_TYPE_TIMESTAMP:
        return read_datetime(text, data, c_type);
    case SQL_C_FLOAT:
        memcpy(&single, data, sizeof single);
        g_string_append_len(text, room, (gssize)driver_format_real(room, single));
        return DRIVER_OUTCOME_EXACT;
    case SQL_C_DOUBLE:
        memcpy(&real, data, sizeof real);
        g_string_append_len(text, room, (gssize)driver_format_real(room, real));
        return DRIVER_OUTCOME_EXACT;
    default:
        if (!driver_type_c_is_integer(c_type))
            return DRIVER_OUTCOME_NO_CONVERSION;
        g_string_append_len(text, room, (gssize)decimal_format(room, read_integer(data, c_type), 0));
        return DRIVER_OUTCOME_EXACT;
    }
}

/* Converts text to a C type of fixed size, by the rules for a fetched value. */
static DriverOutcome convert_exactly(const GString *text, SQLSMALLINT c_type, void *room)
{
    DriverValue value = driver_value_text(text->str, text->len);
    return driver_value_store(value, WIRE_STRING, &(DriverBuffer){ .c_type = c_type, .data = room },
                              &(DriverTransfer){ 0 });
}

static DriverOutcome append_integer(GString *sql, const GString *text, SQLSMALLINT c_type)
{
    char room[DRIVER_NUMBER_TEXT_SIZE];
    DriverOutcome outcome = convert_exactly(text, c_type, room);
    if (outcome != DRIVER_OUTCOME_EXACT)
        return outcome;
    DecimalUnscaled decimal = read_integer(room, c_type);
    int length = (int)decimal_format(room, decimal, 0);
    if (c_type == SQL_C_BIT)
        g_string_append(sql, decimal.magnitude ? "TRUE" : "FALSE");
    else /* after a minus, a bare negative number would start a comment */
        g_string_append_printf(sql, decimal.negative ? "(%.*s)" : "%.*s", length, room);
    return DRIVER_OUTCOME_EXACT;
}

/* The literal has the smallest precision and scale that hold all the digits that were written. */
static DriverOutcome append_decimal(const DriverDialect *dialect, GString *sql, GString *text)
{
    const char *point = strchr(text->str, '.');
    int scale = point ? (int)MIN(strspn(point + 1, "0123456789"), DECIMAL_MAX_DIGITS) : 0;
    DecimalUnscaled decimal;
    DriverOutcome outcome = driver_parse_decimal(text->str, text->len, scale, &decimal);
    /* An exponent can make the fraction longer than it is written. */
    while (outcome == DRIVER_OUTCOME_FRACTION_LOST && scale < DECIMAL_MAX_DIGITS)
        outcome = driver_parse_decimal(text->str, text->len, ++scale, &decimal);
    if (outcome != DRIVER_OUTCOME_EXACT)
        return outcome;
    char room[DRIVER_NUMBER_TEXT_SIZE];
    int digits = (int)decimal_format(room, (DecimalUnscaled){ .magnitude = decimal.magnitude }, 0);
    g_string_append_len(g_string_truncate(text, 0), room, (gssize)decimal_format(room, decimal, scale));
    g_autofree char *type = g_strdup_printf("%s(%d,%d)", dialect->type_names[WIRE_DECIMAL], MAX(digits, scale), scale);
    append_cast(dialect, sql, text, type);
    return DRIVER_OUTCOME_EXACT;
}

/* ODBC's literals, such as {d '2001-02-03'}, become what is in their quotes. */
static void unwrap_literal(GString *text)
{
    if (!g_regex_match_simple("^ *{ *(d|t|ts) *'[^']*' *} *$", text->str, G_REGEX_RAW | G_REGEX_CASELESS, 0) ||
        strlen(text->str) != text->len)
        return;
    g_string_erase(text, 0, strchr(text->str, '\'') + 1 - text->str);
    g_string_truncate(text, strcspn(text->str, "'"));
}

/* Checks the text by converting it to `c_type`, and casts the standard spelling of that value to `type`. */
static DriverOutcome append_checked(const DriverDialect *dialect, GString *sql, GString *text, SQLSMALLINT c_type,
                                    WireType type)
{
    if (driver_type_datetime_code(c_type))
        unwrap_literal(text);
    SQL_TIMESTAMP_STRUCT room;
    DriverOutcome outcome = convert_exactly(text, c_type, &room);
    if (outcome != DRIVER_OUTCOME_EXACT)
        return outcome;
    g_autoptr(GString) clean = g_string_new(NULL);
    outcome = read_text(clean, &room, 0, c_type);
    if (dialect->has_time_literals && wire_type_is_date_or_time(type))
        append_time_literal(dialect, sql, clean, dialect->type_names[type]);
    else
        append_cast(dialect, sql, clean, dialect->type_names[type]);
    return outcome;
}

/* Text that is bound as binary is already hexadecimal. */
static DriverOutcome append_binary(const DriverDialect *dialect, GString *sql, const GString *bytes, bool is_text)
{
    if (is_text && (bytes->len % 2 || strspn(bytes->str, "0123456789abcdefABCDEF") != bytes->len))
        return DRIVER_OUTCOME_MALFORMED;
    g_string_append_printf(sql, "%s%s", dialect->binary_prefix, is_text ? bytes->str : "");
    for (size_t i = 0; !is_text && i < bytes->len; i++)
        g_string_append_printf(sql, "%02X", (guchar)bytes->str[i]);
    g_string_append(sql, dialect->binary_suffix);
    return DRIVER_OUTCOME_EXACT;
}

static DriverOutcome append_string(const DriverDialect *dialect, GString *sql, const GString *text)
{
    for (const char *part = text->str; part < text->str + text->len; part += strlen(part) + 1) {
        if (!g_utf8_validate(part, -1, NULL))
            return DRIVER_OUTCOME_MALFORMED;
    }
    dialect->append_string(sql, text);
    return DRIVER_OUTCOME_EXACT;
}

/* Programs that bind everything as text write a truth value as a word, which RODBC cuts to its first letter. */
static const GString *truth_as_digit(GString *text)
{
    static const char *const words[][2] = { { "true", "1" }, { "t", "1" }, { "false", "0" }, { "f", "0" } };
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        if (text->len == strlen(words[i][0]) && g_ascii_strcasecmp(text->str, words[i][0]) == 0)
            return g_string_assign(text, words[i][1]);
    }
    return text;
}

static DriverOutcome append_typed(const DriverDialect *dialect, GString *sql, GString *text, SQLSMALLINT c_type,
                                  SQLSMALLINT sql_type)
{
    switch (sql_type) {
    case SQL_BIT:
        return append_integer(sql, truth_as_digit(text), SQL_C_BIT);
    case SQL_TINYINT:
    case SQL_SMALLINT:
    case SQL_INTEGER:
    case SQL_BIGINT:
        return append_integer(sql, text, driver_type_default_c(sql_type));
    case SQL_DECIMAL:
    case SQL_NUMERIC:
        return append_decimal(dialect, sql, text);
    case SQL_REAL:
        return append_checked(dialect, sql, text, SQL_C_FLOAT, WIRE_FLOAT);
    case SQL_FLOAT:
    case SQL_DOUBLE:
        return append_checked(dialect, sql, text, SQL_C_DOUBLE, WIRE_DOUBLE);
    case SQL_TYPE_DATE:
        return append_checked(dialect, sql, text, SQL_C_TYPE_DATE, WIRE_DATE);
    case SQL_TYPE_TIME:
        return append_checked(dialect, sql, text, SQL_C_TYPE_TIME,
                              dialect->type_names[WIRE_TIME] ? WIRE_TIME : WIRE_STRING);
    case SQL_TYPE_TIMESTAMP:
        return append_checked(dialect, sql, text, SQL_C_TYPE_TIMESTAMP, WIRE_TIMESTAMP);
    case SQL_BINARY:
    case SQL_VARBINARY:
    case SQL_LONGVARBINARY:
        return append_binary(dialect, sql, text, c_type != SQL_C_BINARY);
    default:
        return append_string(dialect, sql, text);
    }
}

static bool is_decimal(SQLSMALLINT sql_type)
{
    return sql_type == SQL_DECIMAL || sql_type == SQL_NUMERIC;
}

static bool is_character(SQLSMALLINT sql_type)
{
    SQLSMALLINT native = driver_type_default_c(sql_type);
    return (native == SQL_C_CHAR || native == SQL_C_WCHAR) && !is_decimal(sql_type);
}

/* Anything converts to and from text. Otherwise numbers stay numbers, and a date and a time meet only in a timestamp.
 */
static bool can_convert(SQLSMALLINT c_type, SQLSMALLINT sql_type)
{
    if (!driver_type_c_size(c_type) || is_character(sql_type))
        return true;
    SQLSMALLINT from = driver_type_datetime_code(c_type), to = driver_type_datetime_code(sql_type);
    if (from && to)
        return from == to || from == SQL_CODE_TIMESTAMP || to == SQL_CODE_TIMESTAMP;
    return !from && !to && driver_type_default_c(sql_type) != SQL_C_BINARY;
}

/* ODBC's appendix D gives a parameter's failures other SQLSTATEs than a column's. Losing digits is then an error. */
static DriverOutcome as_failure_of_parameter(DriverOutcome outcome, SQLSMALLINT c_type, SQLSMALLINT sql_type)
{
    bool is_exact =
        is_decimal(sql_type) || (driver_type_c_is_integer(driver_type_default_c(sql_type)) && sql_type != SQL_BIT);
    if (outcome == DRIVER_OUTCOME_FRACTION_LOST)
        return driver_type_datetime_code(sql_type) ? DRIVER_OUTCOME_TIME_LOST : DRIVER_OUTCOME_DIGITS_LOST;
    if (outcome == DRIVER_OUTCOME_OUT_OF_RANGE && is_exact && !driver_type_c_size(c_type))
        return DRIVER_OUTCOME_DIGITS_LOST;
    return outcome == DRIVER_OUTCOME_BAD_DATETIME && is_character(sql_type) ? DRIVER_OUTCOME_TIME_LOST : outcome;
}

static bool fits_decimal(const GString *text, const WireColumn *column)
{
    DecimalUnscaled decimal;
    DriverOutcome outcome = driver_parse_decimal(text->str, text->len, column->scale, &decimal);
    if (outcome >= DRIVER_OUTCOME_OUT_OF_RANGE)
        return false;
    /* Rounding may carry into a further digit. */
    unsigned __int128 rest = decimal.magnitude + (outcome == DRIVER_OUTCOME_FRACTION_LOST);
    for (int i = 0; i < column->size; i++)
        rest /= 10;
    return rest == 0;
}

/* SQL allows trailing blanks to be truncated. */
static bool fits_characters(const GString *text, const WireColumn *column)
{
    size_t length = text->len, characters = 0;
    while (length > 0 && text->str[length - 1] == ' ')
        length--;
    for (size_t i = 0; i < length; i++)
        characters += ((guchar)text->str[i] & 0xC0) != 0x80;
    return column->size == 0 || characters <= (size_t)column->size;
}

bool driver_literal_fits_column(const void *data, size_t length, SQLSMALLINT c_type, const WireColumn *column)
{
    if (column->type == WIRE_STRING || column->type == WIRE_BINARY)
        return true;
    g_autoptr(GString) text = g_string_new(NULL);
    if (read_text(text, data, length, c_type) != DRIVER_OUTCOME_EXACT)
        return false;
    if (wire_type_counts_characters(column->type))
        return fits_characters(text, column);
    if (column->type == WIRE_DECIMAL)
        return fits_decimal(text, column);
    SQLSMALLINT native = driver_type_describe(column, 0).c_type;
    if (native == SQL_C_BIT)
        truth_as_digit(text);
    if (driver_type_datetime_code(native))
        unwrap_literal(text);
    return convert_exactly(text, native, &(SQL_TIMESTAMP_STRUCT){ 0 }) == DRIVER_OUTCOME_EXACT;
}

DriverOutcome driver_literal_append(const DriverDialect *dialect, GString *sql, const void *data, size_t length,
                                    SQLSMALLINT c_type, SQLSMALLINT sql_type)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (!can_convert(c_type, sql_type))
        return DRIVER_OUTCOME_NO_CONVERSION;
    DriverOutcome outcome = read_text(text, data, length, c_type);
    if (outcome == DRIVER_OUTCOME_EXACT)
        outcome = append_typed(dialect, sql, text, c_type, sql_type);
    return as_failure_of_parameter(outcome, c_type, sql_type);
}
