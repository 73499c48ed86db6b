/* The protocol and the SQL of Trino and Presto. */
#include "trino/trino.h"
#include "odbc/driver/protocols/protocol.h"
#include "trino/types.h"

#include <sqlext.h>

static const char *sql_state(const WireFault *fault)
{
    return fault->state[0] ? fault->state : "HY000";
}

static void append_string(GString *sql, const GString *text)
{
    sql_append_quoted(sql, text->str, text->len, '\'');
}

static const DriverFunction functions[] = {
    { .name = "ASCII", .arguments = 1, .text = "codepoint(CAST(substr($, 1, 1) AS varchar(1)))" },
    { .name = "CHAR", .arguments = 1, .text = "chr($)" },
    { .name = "CHAR_LENGTH", .arguments = 1, .text = "length($)" },
    { .name = "CHARACTER_LENGTH", .arguments = 1, .text = "length($)" },
    { .name = "COT", .arguments = 1, .text = "(1 / tan($))" },
    { .name = "CURDATE", .arguments = 0, .text = "current_date" },
    { .name = "CURRENT_DATE", .arguments = 0, .text = "current_date" },
    { .name = "CURRENT_TIMESTAMP", .arguments = 0, .text = "localtimestamp" },
    { .name = "CURTIME", .arguments = 0, .text = "localtime" },
    { .name = "DATABASE", .arguments = 0, .text = "current_catalog" },
    { .name = "DAYNAME", .arguments = 1, .text = "date_format($, '%W')" },
    { .name = "DAYOFMONTH", .arguments = 1, .text = "day_of_month($)" },
    { .name = "DAYOFWEEK", .arguments = 1, .text = "(day_of_week($) % 7 + 1)" },
    { .name = "DAYOFYEAR", .arguments = 1, .text = "day_of_year($)" },
    { .name = "IFNULL", .arguments = 2, .text = "coalesce($,$)" },
    { .name = "LCASE", .arguments = 1, .text = "lower($)" },
    { .name = "LEFT", .arguments = 2, .text = "substr($, 1,$)" },
    { .name = "LENGTH", .arguments = 1, .text = "length(rtrim($))" },
    { .name = "LOCATE", .arguments = 2, .text = "position(($) IN ($))" },
    { .name = "LOG", .arguments = 1, .text = "ln($)" },
    { .name = "MONTHNAME", .arguments = 1, .text = "date_format($, '%M')" },
    { .name = "NOW", .arguments = 0, .text = "localtimestamp" },
    { .name = "REPEAT", .arguments = 2, .text = "array_join(repeat($,$), '')" },
    { .name = "RIGHT", .arguments = 2, .text = "reverse(substr(reverse($), 1,$))" },
    { .name = "SPACE", .arguments = 1, .text = "rpad('', $, ' ')" },
    { .name = "UCASE", .arguments = 1, .text = "upper($)" },
    { .name = "USER", .arguments = 0, .text = "current_user" },
    { 0 },
};

static const DriverDialect dialect = {
    .syntax = &sql_syntax_trino,
    .name_quote = "\"",
    .schema_term = "schema",
    .keywords = "CUBE,CURRENT_CATALOG,CURRENT_PATH,CURRENT_ROLE,CURRENT_SCHEMA,GROUPING,JSON_ARRAY,JSON_EXISTS,"
                "JSON_OBJECT,JSON_QUERY,JSON_TABLE,JSON_VALUE,LISTAGG,LOCALTIME,LOCALTIMESTAMP,NORMALIZE,RECURSIVE,"
                "ROLLUP,SKIP,UESCAPE,UNNEST",
    .has_catalogs = true,
    .has_escape_clause = true,
    .has_time_literals = true,
    .lacking_string_functions = SQL_FN_STR_LOCATE,
    .type_names = {
        [WIRE_BOOLEAN] = "BOOLEAN",
        [WIRE_TINYINT] = "TINYINT",
        [WIRE_SMALLINT] = "SMALLINT",
        [WIRE_INT] = "INTEGER",
        [WIRE_BIGINT] = "BIGINT",
        [WIRE_FLOAT] = "REAL",
        [WIRE_DOUBLE] = "DOUBLE",
        [WIRE_STRING] = "VARCHAR",
        [WIRE_CHAR] = "CHAR",
        [WIRE_VARCHAR] = "VARCHAR",
        [WIRE_BINARY] = "VARBINARY",
        [WIRE_DECIMAL] = "DECIMAL",
        [WIRE_DATE] = "DATE",
        [WIRE_TIME] = "TIME",
        [WIRE_TIMESTAMP] = "TIMESTAMP",
    },
    .parse_type = trino_type_parse,
    .append_string = append_string,
    .binary_prefix = "X'",
    .binary_suffix = "'",
    .functions = functions,
};

const DriverProtocol driver_protocol_trino = {
    .url_schemes = (const char *const[]){ "jdbc:trino:", "jdbc:presto:", NULL },
    .open_session = trino_session_open,
    .ignored_keys_advice = "A session property goes in sessionProperties=name:value",
    .sql_state = sql_state,
    .wire = &trino_protocol,
    .dialect = &dialect,
};
