#include "odbc/driver/sql/escape.h"

#include "hive/sql/text.h"
#include "odbc/driver/sql/scan.h"
#include "odbc/driver/values/convert.h"
#include "odbc/driver/values/value.h"

typedef struct {
    const DriverDialect *dialect;
    const char *at, *end;
    int depth; /* of the escapes that are open */
} Parser;

/* The types of {fn CONVERT}. DECIMAL is missing because the escape cannot give it a scale. */
static const struct {
    const char *name;
    WireType type;
} conversions[] = {
    { "SQL_BIT", WIRE_BOOLEAN },         { "SQL_TINYINT", WIRE_TINYINT },
    { "SQL_SMALLINT", WIRE_SMALLINT },   { "SQL_INTEGER", WIRE_INT },
    { "SQL_BIGINT", WIRE_BIGINT },       { "SQL_REAL", WIRE_FLOAT },
    { "SQL_FLOAT", WIRE_DOUBLE },        { "SQL_DOUBLE", WIRE_DOUBLE },
    { "SQL_CHAR", WIRE_STRING },         { "SQL_VARCHAR", WIRE_STRING },
    { "SQL_LONGVARCHAR", WIRE_STRING },  { "SQL_WCHAR", WIRE_STRING },
    { "SQL_WVARCHAR", WIRE_STRING },     { "SQL_WLONGVARCHAR", WIRE_STRING },
    { "SQL_BINARY", WIRE_BINARY },       { "SQL_VARBINARY", WIRE_BINARY },
    { "SQL_DATE", WIRE_DATE },           { "SQL_TYPE_DATE", WIRE_DATE },
    { "SQL_TIMESTAMP", WIRE_TIMESTAMP }, { "SQL_TYPE_TIMESTAMP", WIRE_TIMESTAMP },
};

static const char *next_token(const Parser *parser)
{
    return sql_skip_blanks_in(parser->at, parser->dialect->syntax);
}

static bool accept_sign(Parser *parser, char sign)
{
    parser->at = next_token(parser);
    if (*parser->at != sign)
        return false;
    parser->at++;
    return true;
}

/* The next token if it is of that kind; otherwise NULL. */
static char *accept_token(Parser *parser, SqlTokenKind kind)
{
    const char *start = next_token(parser);
    if (!*start)
        return NULL;
    SqlToken token = sql_token_read(start, parser->dialect->syntax);
    if (token.kind != kind || !token.end)
        return NULL;
    parser->at = token.end;
    return g_strndup(start, (size_t)(token.end - start));
}

static bool copy_until(Parser *parser, GString *out, const char *stops, GError **error);

static bool translate_datetime(Parser *parser, GString *out, SQLSMALLINT c_type, const char *prefix, GError **error)
{
    g_autofree char *literal = accept_token(parser, SQL_TOKEN_QUOTED);
    if (!literal || *literal != '\'')
        return fail(error, ERROR_USAGE, "a date or time escape needs a string, as in {d '2001-02-03'}");
    /* Hive turns a day that does not exist into another, or into NULL. A variable is filled in only on the server. */
    DriverValue value = driver_value_text(literal + 1, strlen(literal) - 2);
    SQL_TIMESTAMP_STRUCT room;
    DriverBuffer target = { .c_type = c_type, .data = (char *)&room };
    if (!strstr(literal, "${") &&
        driver_value_store(value, WIRE_STRING, &target, &(DriverTransfer){ 0 }) != DRIVER_OUTCOME_EXACT)
        return fail(error, ERROR_USAGE,
                    "an escape holds no valid date or time; write {d '2001-02-03'}, {t '04:05:06'} or "
                    "{ts '2001-02-03 04:05:06.7'}");
    g_string_append_printf(out, "%s%s", prefix, literal);
    return true;
}

static bool translate_date(Parser *parser, GString *out, GError **error)
{
    return translate_datetime(parser, out, SQL_C_TYPE_DATE, "DATE ", error);
}

/* Where the servers have no type for a time of day, it is a string. */
static bool translate_time(Parser *parser, GString *out, GError **error)
{
    return translate_datetime(parser, out, SQL_C_TYPE_TIME, parser->dialect->has_time_literals ? "TIME " : "", error);
}

static bool translate_timestamp(Parser *parser, GString *out, GError **error)
{
    return translate_datetime(parser, out, SQL_C_TYPE_TIMESTAMP, "TIMESTAMP ", error);
}

static bool translate_interval(Parser *parser, GString *out, GError **error)
{
    g_string_append(out, "INTERVAL");
    return copy_until(parser, out, "}", error);
}

static bool translate_join(Parser *parser, GString *out, GError **error)
{
    return copy_until(parser, out, "}", error);
}

/* In Hive, which has no ESCAPE clause, a backslash is LIKE's escape character anyway, so the clause is dropped for it.
 * Any other character works only on servers that have the clause, such as Spark. */
static bool translate_like_escape(Parser *parser, GString *out, GError **error)
{
    static const char *const backslashes[] = { "'\\'", "'\\\\'" };
    const char *start = next_token(parser);
    for (size_t i = 0; !parser->dialect->has_escape_clause && i < G_N_ELEMENTS(backslashes); i++) {
        if (strncmp(start, backslashes[i], strlen(backslashes[i])) == 0) {
            parser->at = start + strlen(backslashes[i]);
            return true;
        }
    }
    g_string_append(out, "ESCAPE");
    return copy_until(parser, out, "}", error);
}

static bool refuse_call(G_GNUC_UNUSED Parser *parser, G_GNUC_UNUSED GString *out, GError **error)
{
    return fail(error, ERROR_USAGE, "{call ...} is not supported, because the server has no stored procedures");
}

/* Reads from after the opening parenthesis to after the closing one. */
static bool read_arguments(Parser *parser, GPtrArray *arguments, GError **error)
{
    if (accept_sign(parser, ')'))
        return true;
    do {
        g_autoptr(GString) argument = g_string_new(NULL);
        if (!copy_until(parser, argument, ",)}", error))
            return false;
        if (strlen(argument->str) != argument->len)
            return fail(error, ERROR_USAGE, "{fn ...} holds a NUL character; write it as '\\u0000'");
        g_ptr_array_add(arguments, g_strdup(argument->str));
    } while (accept_sign(parser, ','));
    if (!accept_sign(parser, ')'))
        return fail(error, ERROR_USAGE, "in {fn ...}, a parenthesis is not closed");
    return true;
}

static bool append_conversion(const DriverDialect *dialect, GString *out, const char *value, const char *type,
                              GError **error)
{
    g_autofree char *name = g_strstrip(g_strdup(type));
    for (size_t i = 0; i < G_N_ELEMENTS(conversions); i++) {
        if (g_ascii_strcasecmp(name, conversions[i].name) == 0) {
            g_string_append_printf(out, "CAST(%s AS %s)", value, dialect->type_names[conversions[i].type]);
            return true;
        }
    }
    return fail(error, ERROR_USAGE, "{fn CONVERT} does not support that type; write CAST(value AS type)");
}

static void append_call(const DriverDialect *dialect, GString *out, const char *name, const GPtrArray *arguments)
{
    for (const DriverFunction *function = dialect->functions; function->name; function++) {
        if (g_ascii_strcasecmp(name, function->name) != 0 || arguments->len != function->arguments)
            continue;
        unsigned used = 0;
        for (const char *c = function->text; *c; c++) {
            if (*c == '$')
                g_string_append(out, arguments->pdata[used++]);
            else
                g_string_append_c(out, *c);
        }
        return;
    }
    g_string_append_printf(out, "%s(", name);
    for (unsigned i = 0; i < arguments->len; i++)
        g_string_append_printf(out, "%s%s", i ? "," : "", (const char *)arguments->pdata[i]);
    g_string_append_c(out, ')');
}

static bool translate_function(Parser *parser, GString *out, GError **error)
{
    g_autofree char *name = accept_token(parser, SQL_TOKEN_WORD);
    if (!name)
        return fail(error, ERROR_USAGE, "{fn ...} needs a function, as in {fn UCASE(name)}");
    if (!accept_sign(parser, '(')) {
        g_string_append(out, name);
        return true;
    }
    g_autoptr(GPtrArray) arguments = g_ptr_array_new_with_free_func(g_free);
    if (!read_arguments(parser, arguments, error))
        return false;
    if (g_ascii_strcasecmp(name, "CONVERT") == 0 && arguments->len == 2)
        return append_conversion(parser->dialect, out, arguments->pdata[0], arguments->pdata[1], error);
    append_call(parser->dialect, out, name, arguments);
    return true;
}

/* Translates what lies between an escape's keyword and its closing brace. */
typedef bool (*Translator)(Parser *parser, GString *out, GError **error);

/* If an escape starts here, moves past its keyword. */
static Translator accept_escape(Parser *parser)
{
    static const struct {
        const char *keyword;
        Translator translate;
    } escapes[] = {
        { "d", translate_date },       { "t", translate_time },
        { "ts", translate_timestamp }, { "interval", translate_interval },
        { "fn", translate_function },  { "escape", translate_like_escape },
        { "oj", translate_join },      { "call", refuse_call },
    };
    if (*parser->at != '{')
        return NULL;
    Parser inside = *parser;
    inside.at++;
    g_autofree char *keyword = accept_token(&inside, SQL_TOKEN_WORD);
    for (size_t i = 0; keyword && i < G_N_ELEMENTS(escapes); i++) {
        if (g_ascii_strcasecmp(keyword, escapes[i].keyword) == 0) {
            *parser = inside;
            return escapes[i].translate;
        }
    }
    return NULL;
}

static bool translate_escape(Parser *parser, GString *out, Translator translate, GError **error)
{
    if (++parser->depth > DRIVER_ESCAPE_MAX_DEPTH)
        return fail(error, ERROR_USAGE, "escapes are nested more than %d deep", DRIVER_ESCAPE_MAX_DEPTH);
    driver_sql_separate(out, out->len ? out->str[out->len - 1] : ' ');
    if (!translate(parser, out, error))
        return false;
    if (!accept_sign(parser, '}'))
        return fail(error, ERROR_USAGE, "an escape such as {fn ...} or {d ...} lacks its closing brace");
    driver_sql_separate(out, *parser->at);
    parser->depth--;
    return true;
}

/* Copies and translates up to the end, or up to one of the signs in `stops` that is outside any brackets. */
static bool copy_until(Parser *parser, GString *out, const char *stops, GError **error)
{
    size_t brackets = 0;
    while (parser->at < parser->end) {
        const char *start = parser->at;
        if (brackets == 0 && *start && strchr(stops, *start))
            break;
        Translator translate = accept_escape(parser);
        if (translate) {
            if (!translate_escape(parser, out, translate, error))
                return false;
            continue;
        }
        /* The brace of a variable, as in ${d}, goes with its dollar sign. */
        bool is_variable = start[0] == '$' && start[1] == '{';
        if (is_variable || *start == '(' || *start == '{')
            brackets++;
        else if (brackets > 0 && (*start == ')' || *start == '}'))
            brackets--;
        parser->at = is_variable ? start + 2 : driver_sql_token_end(parser->dialect->syntax, start, parser->end);
        g_string_append_len(out, start, parser->at - start);
    }
    return true;
}

/* A command is plain text, in which \; stands for a semicolon. */
static void drop_semicolon_of_command(GString *sql)
{
    size_t length = sql->len;
    while (length > 0 && g_ascii_isspace(sql->str[length - 1]))
        length--;
    if (length > 1 && sql->str[length - 1] == ';' && sql->str[length - 2] != '\\')
        g_string_truncate(sql, length - 1);
}

/* Drops the final semicolons, and any blanks and comments after them. */
static void drop_semicolon(const SqlSyntax *syntax, GString *sql)
{
    const char *end = sql->str + sql->len, *semicolon = NULL;
    const char *at = sql_skip_blanks_in(sql->str, syntax);
    while (at < end) {
        if (*at != ';')
            semicolon = NULL;
        else if (!semicolon)
            semicolon = at;
        at = sql_skip_blanks_in(driver_sql_token_end(syntax, at, end), syntax);
    }
    if (semicolon)
        g_string_truncate(sql, (size_t)(semicolon - sql->str));
}

static bool is_command(const SqlSyntax *syntax, const GString *sql)
{
    return syntax->follows_beeline && sql_statement_is_command(sql_skip_blanks_in(sql->str, syntax));
}

GString *driver_escape_translate(const DriverDialect *dialect, const GString *sql, GError **error)
{
    g_autoptr(GString) out = g_string_sized_new(sql->len);
    if (is_command(dialect->syntax, sql)) {
        drop_semicolon_of_command(g_string_append_len(out, sql->str, (gssize)sql->len));
        return g_steal_pointer(&out);
    }
    Parser parser = { .dialect = dialect, .at = sql->str, .end = sql->str + sql->len };
    if (!copy_until(&parser, out, "", error))
        return NULL;
    drop_semicolon(dialect->syntax, out);
    return g_steal_pointer(&out);
}

bool driver_escape_has_doubled_quote(const SqlSyntax *syntax, const GString *sql)
{
    if (!strstr(sql->str, "''") || is_command(syntax, sql))
        return false;
    const char *end = sql->str + sql->len;
    for (const char *at = sql->str, *next; at < end; at = next) {
        next = driver_sql_token_end(syntax, at, end);
        if (*at != '\'')
            continue;
        for (const char *c = at + 1; c < next - 1; c += *c == '\\' ? 2 : 1) {
            if (*c == '\'')
                return true;
        }
    }
    return false;
}
