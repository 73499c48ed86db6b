/* The protocol has no parameters, so their values are written into the statement. */
#include "odbc/driver/value.h"

#include "hive/sql/sqltext.h"

/* What is never closed runs to the end, and is the server's to refuse. */
static size_t token_end(const GString *sql, size_t at)
{
    const char *end = sqltext_token_end(sql->str + at);
    return end ? (size_t)(end - sql->str) : sql->len;
}

size_t marker_find(const GString *sql, size_t from)
{
    while (from < sql->len && sql->str[from] != '?')
        from = token_end(sql, from);
    return from;
}

/* The next word from `*at` on, in lower case; NULL at the end. */
static char *next_word(const GString *sql, size_t *at)
{
    while (*at < sql->len) {
        size_t start = *at;
        *at = token_end(sql, start);
        if (g_ascii_isalpha(sql->str[start]))
            return g_ascii_strdown(sql->str + start, (gssize)(*at - start));
    }
    return NULL;
}

static bool starts_with_any(const GString *sql, size_t *at, const char *const *words)
{
    g_autofree char *word = next_word(sql, at);
    return word && g_strv_contains(words, word);
}

bool sql_only_reads(const GString *sql)
{
    static const char *const readers[] = { "select", "with", "values", "show", "describe", "desc", "explain", NULL };
    static const char *const writers[] = { "insert", "merge", "update", "delete", "analyze", NULL };
    size_t at = 0;
    bool reads = starts_with_any(sql, &at, readers);
    while (reads && at < sql->len)
        reads = !starts_with_any(sql, &at, writers);
    return reads;
}

bool sql_updates_or_deletes(const GString *sql)
{
    return starts_with_any(sql, &(size_t){ 0 }, (const char *const[]){ "update", "delete", NULL });
}

/* Whatever could end a string or a comment becomes an escape that holds no such character. So does the start of a
 * variable, since servers replace ${name} even inside quotes. */
static void append_quoted(GString *sql, const GString *text)
{
    g_string_append_c(sql, '\'');
    for (const char *c = text->str; c < text->str + text->len; c++) {
        if ((guchar)*c < ' ' || strchr("'\"`\\;", *c) || (*c == '$' && c[1] == '{') || (*c == '*' && c[1] == '/'))
            g_string_append_printf(sql, "\\u%04X", (unsigned)*c);
        else
            g_string_append_c(sql, *c);
    }
    g_string_append_c(sql, '\'');
}

static void append_cast(GString *sql, const GString *text, const char *type)
{
    g_string_append(sql, "CAST(");
    append_quoted(sql, text);
    g_string_append_printf(sql, " AS %s)", type);
}

static DecimalUnscaled read_integer(const void *data, SQLSMALLINT c_type)
{
    size_t size = type_c_size(c_type);
    uint64_t bits = 0, sign = 1ULL << (8 * size - 1);
    memcpy((char *)&bits + (G_BYTE_ORDER == G_BIG_ENDIAN ? 8 - size : 0), data, size);
    bool negative = !type_c_is_unsigned(c_type) && bits & sign;
    return (DecimalUnscaled){ negative, negative ? 2 * sign - bits : bits };
}

static DecimalUnscaled decimal_of(const SQL_NUMERIC_STRUCT *numeric)
{
    DecimalUnscaled decimal = { .negative = numeric->sign == 0 };
    for (size_t i = sizeof numeric->val; i-- > 0;)
        decimal.magnitude = decimal.magnitude << 8 | numeric->val[i];
    return decimal;
}

void numeric_shorten(SQL_NUMERIC_STRUCT *numeric)
{
    unsigned __int128 digits = decimal_of(numeric).magnitude;
    for (; numeric->scale > 0 && digits % 10 == 0; numeric->scale--)
        digits /= 10;
    for (size_t i = 0; i < sizeof numeric->val; i++)
        numeric->val[i] = (SQLCHAR)(digits >> 8 * i);
}

static Outcome read_numeric(GString *text, const SQL_NUMERIC_STRUCT *numeric)
{
    DecimalUnscaled decimal = decimal_of(numeric);
    if (numeric->scale > DECIMAL_MAX_DIGITS)
        return OUTCOME_OUT_OF_RANGE;
    char room[NUMBER_TEXT_SIZE];
    g_string_append_len(text, room, (gssize)decimal_format(room, decimal, MAX(numeric->scale, 0)));
    for (int scale = (int)numeric->scale; scale < 0; scale++)
        g_string_append_c(text, '0');
    return OUTCOME_EXACT;
}

static Outcome read_moment(GString *text, const void *data, SQLSMALLINT c_type)
{
    SQL_TIMESTAMP_STRUCT moment = { 0 };
    memcpy((char *)&moment + (c_type == SQL_C_TYPE_TIME ? offsetof(SQL_TIMESTAMP_STRUCT, hour) : 0), data,
           type_c_size(c_type));
    if (c_type != SQL_C_TYPE_TIME)
        g_string_append_printf(text, "%04d-%02d-%02d", moment.year, moment.month, moment.day);
    if (c_type != SQL_C_TYPE_DATE)
        g_string_append_printf(text, "%s%02d:%02d:%02d", text->len ? " " : "", moment.hour, moment.minute,
                               moment.second);
    if (moment.fraction)
        g_string_append_printf(text, ".%09u", moment.fraction);
    bool valid = moment.fraction < 1000000000 && parse_moment(text->str, text->len, &moment) == OUTCOME_EXACT;
    return valid ? OUTCOME_EXACT : OUTCOME_BAD_MOMENT;
}

static Outcome read_text(GString *text, const void *data, size_t length, SQLSMALLINT c_type)
{
    char room[NUMBER_TEXT_SIZE];
    double real;
    float single;
    switch (c_type) {
    case SQL_C_CHAR:
    case SQL_C_BINARY:
        g_string_append_len(text, data, (gssize)length);
        return OUTCOME_EXACT;
    case SQL_C_WCHAR:
        return utf8_append_wide(text, data, length / sizeof(SQLWCHAR)) ? OUTCOME_EXACT : OUTCOME_MALFORMED;
    case SQL_C_NUMERIC:
        return read_numeric(text, data);
    case SQL_C_TYPE_DATE:
    case SQL_C_TYPE_TIME:
    case SQL_C_TYPE_TIMESTAMP:
        return read_moment(text, data, c_type);
    case SQL_C_FLOAT:
        memcpy(&single, data, sizeof single);
        g_string_append_len(text, room, (gssize)format_real(room, single));
        return OUTCOME_EXACT;
    case SQL_C_DOUBLE:
        memcpy(&real, data, sizeof real);
        g_string_append_len(text, room, (gssize)format_real(room, real));
        return OUTCOME_EXACT;
    default:
        if (!type_c_is_integer(c_type))
            return OUTCOME_NO_CONVERSION;
        g_string_append_len(text, room, (gssize)decimal_format(room, read_integer(data, c_type), 0));
        return OUTCOME_EXACT;
    }
}

/* Converts text as a result's would be, since Hive turns what it cannot cast into NULL. */
static Outcome convert_exactly(const GString *text, SQLSMALLINT c_type, void *room)
{
    Value value = { VALUE_TEXT, (uint32_t)text->len, .text = text->str };
    return value_store(value, HS2_STRING, &(Target){ c_type, .data = room }, &(Pieces){ 0 });
}

static Outcome append_integer(GString *sql, const GString *text, SQLSMALLINT c_type)
{
    char room[NUMBER_TEXT_SIZE];
    Outcome outcome = convert_exactly(text, c_type, room);
    if (outcome != OUTCOME_EXACT)
        return outcome;
    DecimalUnscaled decimal = read_integer(room, c_type);
    int length = (int)decimal_format(room, decimal, 0);
    if (c_type == SQL_C_BIT)
        g_string_append(sql, decimal.magnitude ? "TRUE" : "FALSE");
    else /* after a minus, a bare negative number would start a comment */
        g_string_append_printf(sql, decimal.negative ? "(%.*s)" : "%.*s", length, room);
    return OUTCOME_EXACT;
}

static Outcome append_decimal(GString *sql, GString *text)
{
    const char *point = strchr(text->str, '.');
    int scale = point ? (int)MIN(strspn(point + 1, "0123456789"), DECIMAL_MAX_DIGITS) : 0;
    DecimalUnscaled decimal;
    Outcome outcome;
    while ((outcome = parse_decimal(text->str, text->len, scale, &decimal)) == OUTCOME_FRACTION_LOST &&
           scale < DECIMAL_MAX_DIGITS)
        scale++;
    if (outcome != OUTCOME_EXACT)
        return outcome;
    char room[NUMBER_TEXT_SIZE];
    int digits = (int)decimal_format(room, (DecimalUnscaled){ false, decimal.magnitude }, 0);
    g_string_append_len(g_string_truncate(text, 0), room, (gssize)decimal_format(room, decimal, scale));
    g_autofree char *type = g_strdup_printf("DECIMAL(%d,%d)", MAX(digits, scale), scale);
    append_cast(sql, text, type);
    return OUTCOME_EXACT;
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

static Outcome append_checked(GString *sql, GString *text, SQLSMALLINT c_type, const char *type)
{
    if (type_code(c_type))
        unwrap_literal(text);
    SQL_TIMESTAMP_STRUCT room;
    Outcome outcome = convert_exactly(text, c_type, &room);
    if (outcome != OUTCOME_EXACT)
        return outcome;
    g_autoptr(GString) clean = g_string_new(NULL);
    outcome = read_text(clean, &room, 0, c_type);
    append_cast(sql, clean, type);
    return outcome;
}

/* Text that is bound as binary is already hexadecimal. */
static Outcome append_binary(GString *sql, const GString *bytes, bool is_text)
{
    if (is_text && (bytes->len % 2 || strspn(bytes->str, "0123456789abcdefABCDEF") != bytes->len))
        return OUTCOME_MALFORMED;
    g_string_append_printf(sql, "unhex('%s", is_text ? bytes->str : "");
    for (size_t i = 0; !is_text && i < bytes->len; i++)
        g_string_append_printf(sql, "%02X", (guchar)bytes->str[i]);
    g_string_append(sql, "')");
    return OUTCOME_EXACT;
}

static Outcome append_string(GString *sql, const GString *text)
{
    for (const char *part = text->str; part < text->str + text->len; part += strlen(part) + 1) {
        if (!g_utf8_validate(part, -1, NULL))
            return OUTCOME_MALFORMED;
    }
    append_quoted(sql, text);
    return OUTCOME_EXACT;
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

static Outcome append_typed(GString *sql, GString *text, SQLSMALLINT c_type, SQLSMALLINT sql_type)
{
    switch (sql_type) {
    case SQL_BIT:
        return append_integer(sql, truth_as_digit(text), SQL_C_BIT);
    case SQL_TINYINT:
    case SQL_SMALLINT:
    case SQL_INTEGER:
    case SQL_BIGINT:
        return append_integer(sql, text, type_default_c(sql_type));
    case SQL_DECIMAL:
    case SQL_NUMERIC:
        return append_decimal(sql, text);
    case SQL_REAL:
        return append_checked(sql, text, SQL_C_FLOAT, "FLOAT");
    case SQL_FLOAT:
    case SQL_DOUBLE:
        return append_checked(sql, text, SQL_C_DOUBLE, "DOUBLE");
    case SQL_TYPE_DATE:
        return append_checked(sql, text, SQL_C_TYPE_DATE, "DATE");
    case SQL_TYPE_TIME:
        return append_checked(sql, text, SQL_C_TYPE_TIME, "STRING");
    case SQL_TYPE_TIMESTAMP:
        return append_checked(sql, text, SQL_C_TYPE_TIMESTAMP, "TIMESTAMP");
    case SQL_BINARY:
    case SQL_VARBINARY:
    case SQL_LONGVARBINARY:
        return append_binary(sql, text, c_type != SQL_C_BINARY);
    default:
        return append_string(sql, text);
    }
}

static bool is_decimal(SQLSMALLINT sql_type)
{
    return sql_type == SQL_DECIMAL || sql_type == SQL_NUMERIC;
}

static bool is_character(SQLSMALLINT sql_type)
{
    SQLSMALLINT native = type_default_c(sql_type);
    return (native == SQL_C_CHAR || native == SQL_C_WCHAR) && !is_decimal(sql_type);
}

/* Anything converts to and from text. Otherwise numbers stay numbers, and a date and a time meet only in a timestamp.
 */
static bool can_convert(SQLSMALLINT c_type, SQLSMALLINT sql_type)
{
    if (!type_c_size(c_type) || is_character(sql_type))
        return true;
    SQLSMALLINT from = type_code(c_type), to = type_code(sql_type);
    if (from && to)
        return from == to || from == SQL_CODE_TIMESTAMP || to == SQL_CODE_TIMESTAMP;
    return !from && !to && type_default_c(sql_type) != SQL_C_BINARY;
}

/* Appendix D names a parameter's failures differently from a column's. A parameter is never rounded. */
static Outcome as_failure_of_parameter(Outcome outcome, SQLSMALLINT c_type, SQLSMALLINT sql_type)
{
    bool is_exact = is_decimal(sql_type) || (type_c_is_integer(type_default_c(sql_type)) && sql_type != SQL_BIT);
    if (outcome == OUTCOME_FRACTION_LOST)
        return type_code(sql_type) ? OUTCOME_TIME_LOST : OUTCOME_DIGITS_LOST;
    if (outcome == OUTCOME_OUT_OF_RANGE && is_exact && !type_c_size(c_type))
        return OUTCOME_DIGITS_LOST;
    return outcome == OUTCOME_BAD_MOMENT && is_character(sql_type) ? OUTCOME_TIME_LOST : outcome;
}

void literal_separate(GString *sql, char neighbour)
{
    if (neighbour && !strchr(" \t\r\n(),=<>", neighbour))
        g_string_append_c(sql, ' ');
}

static bool fits_decimal(const GString *text, const Hs2Column *column)
{
    DecimalUnscaled decimal;
    Outcome outcome = parse_decimal(text->str, text->len, column->scale, &decimal);
    if (outcome >= OUTCOME_OUT_OF_RANGE)
        return false;
    /* Rounding may carry into a further digit. */
    unsigned __int128 rest = decimal.magnitude + (outcome == OUTCOME_FRACTION_LOST);
    for (int i = 0; i < column->size; i++)
        rest /= 10;
    return rest == 0;
}

/* SQL lets blanks at the end be cut. */
static bool fits_characters(const GString *text, const Hs2Column *column)
{
    size_t length = text->len, characters = 0;
    while (length > 0 && text->str[length - 1] == ' ')
        length--;
    for (size_t i = 0; i < length; i++)
        characters += ((guchar)text->str[i] & 0xC0) != 0x80;
    return column->size == 0 || characters <= (size_t)column->size;
}

bool literal_fits_column(const void *data, size_t length, SQLSMALLINT c_type, const Hs2Column *column)
{
    if (column->type == HS2_STRING || column->type == HS2_BINARY)
        return true;
    g_autoptr(GString) text = g_string_new(NULL);
    if (read_text(text, data, length, c_type) != OUTCOME_EXACT)
        return false;
    if (column_counts_characters(column))
        return fits_characters(text, column);
    if (column->type == HS2_DECIMAL)
        return fits_decimal(text, column);
    SQLSMALLINT native = column_type(column, 0).c_type;
    if (native == SQL_C_BIT)
        truth_as_digit(text);
    if (type_code(native))
        unwrap_literal(text);
    return convert_exactly(text, native, &(SQL_TIMESTAMP_STRUCT){ 0 }) == OUTCOME_EXACT;
}

Outcome literal_append(GString *sql, const void *data, size_t length, SQLSMALLINT c_type, SQLSMALLINT sql_type)
{
    g_autoptr(GString) text = g_string_new(NULL);
    Outcome outcome = can_convert(c_type, sql_type) ? read_text(text, data, length, c_type) : OUTCOME_NO_CONVERSION;
    if (outcome == OUTCOME_EXACT)
        outcome = append_typed(sql, text, c_type, sql_type);
    return as_failure_of_parameter(outcome, c_type, sql_type);
}
