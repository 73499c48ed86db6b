/* HiveServer2's protocol, and the SQL of the servers that speak it: Hive, Spark, Kyuubi and Impala. */
#include "hive/hs2/hs2.h"
#include "hive/hs2/settings.h"
#include "hive/url/keys.h"
#include "odbc/driver/protocols/protocol.h"
#include "odbc/driver/sql/dialect.h"

static WireSession *open_session(const GArray *keys, int login_seconds, GString *ignored, GError **error)
{
    g_autoptr(HiveUrl) url = hs2_url_from_keys(keys, ignored, error);
    if (!url)
        return NULL;
    if (login_seconds >= 0) {
        g_autofree char *seconds = g_strdup_printf("%d", login_seconds);
        odbc_keys_add(url->session, "loginTimeout", seconds);
    }
    return hs2_session_open(url, error);
}

static const char *sql_state(const WireFault *fault)
{
    enum { HIVE_BAD_COLUMN = 10002, HIVE_BAD_ALIAS_OR_COLUMN = 10004 };
    static const struct {
        const char *spark, *odbc;
    } renamed[] = {
        { .spark = "42601", .odbc = "42000" }, /* a syntax error */
        { .spark = "42P01", .odbc = "42S02" }, /* no such table */
        { .spark = "42P07", .odbc = "42S01" }, /* the table exists */
        { .spark = "42703", .odbc = "42S22" }, /* no such column */
    };
    if (fault->code == HIVE_BAD_COLUMN || fault->code == HIVE_BAD_ALIAS_OR_COLUMN)
        return "42S22";
    for (size_t i = 0; i < G_N_ELEMENTS(renamed); i++) {
        if (g_str_equal(fault->state, renamed[i].spark))
            return renamed[i].odbc;
    }
    /* Classes 00, 01 and 02 are no errors. Class 08 tells applications that the link is lost, and Hive calls any
     * failure of a running statement 08S01. */
    bool misleads = fault->state[0] == '0' && strchr("0128", fault->state[1]);
    return !fault->state[0] || misleads ? "HY000" : fault->state;
}

/* Whatever could end a string or a comment becomes an escape that holds no such character. So does the start of a
 * variable, since servers replace ${name} even inside quotes. */
static void append_string(GString *sql, const GString *text)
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

static const DriverFunction functions[] = {
    { .name = "CHAR", .arguments = 1, .text = "chr($)" },
    { .name = "CHAR_LENGTH", .arguments = 1, .text = "length($)" },
    { .name = "CHARACTER_LENGTH", .arguments = 1, .text = "length($)" },
    { .name = "COT", .arguments = 1, .text = "(1 / tan($))" },
    { .name = "CURDATE", .arguments = 0, .text = "current_date()" },
    { .name = "CURTIME", .arguments = 0, .text = "date_format(current_timestamp(), 'HH:mm:ss')" },
    { .name = "DATABASE", .arguments = 0, .text = "current_database()" },
    { .name = "DAYNAME", .arguments = 1, .text = "date_format($, 'EEEE')" },
    { .name = "DAYOFYEAR", .arguments = 1, .text = "CAST(date_format($, 'D') AS INT)" },
    { .name = "IFNULL", .arguments = 2, .text = "coalesce($,$)" },
    { .name = "LEFT", .arguments = 2, .text = "substr($, 1,$)" },
    { .name = "LENGTH", .arguments = 1, .text = "length(rtrim($))" },
    { .name = "LOG", .arguments = 1, .text = "ln($)" },
    { .name = "MOD", .arguments = 2, .text = "(($) % ($))" },
    { .name = "MONTHNAME", .arguments = 1, .text = "date_format($, 'MMMM')" },
    { .name = "NOW", .arguments = 0, .text = "current_timestamp()" },
    { .name = "RIGHT", .arguments = 2, .text = "reverse(substr(reverse($), 1,$))" },
    { .name = "TRUNCATE", .arguments = 2, .text = "trunc($,$)" },
    { .name = "USER", .arguments = 0, .text = "current_user()" },
    { .name = "WEEK", .arguments = 1, .text = "weekofyear($)" },
    { 0 },
};

static const DriverDialect dialect = {
    .syntax = &sql_syntax_hive,
    .name_quote = "`",
    .schema_term = "database",
    .keywords = "ARRAY,BIGINT,BINARY,BOOLEAN,CONF,CUBE,DATABASE,EXCHANGE,EXTENDED,FOLLOWING,FUNCTION,GROUPING,IF,"
                "IMPORT,LATERAL,MACRO,MAP,OVER,PARTITION,PERCENT,PRECEDING,RANGE,REDUCE,REGEXP,RLIKE,ROLLUP,ROW,"
                "TABLESAMPLE,TRANSFORM,TRUNCATE,UNBOUNDED,WINDOW",
    .type_names = {
        [WIRE_BOOLEAN] = "BOOLEAN",
        [WIRE_TINYINT] = "TINYINT",
        [WIRE_SMALLINT] = "SMALLINT",
        [WIRE_INT] = "INT",
        [WIRE_BIGINT] = "BIGINT",
        [WIRE_FLOAT] = "FLOAT",
        [WIRE_DOUBLE] = "DOUBLE",
        [WIRE_STRING] = "STRING",
        [WIRE_CHAR] = "CHAR",
        [WIRE_VARCHAR] = "VARCHAR",
        [WIRE_BINARY] = "BINARY",
        [WIRE_DECIMAL] = "DECIMAL",
        [WIRE_DATE] = "DATE",
        [WIRE_TIMESTAMP] = "TIMESTAMP",
        [WIRE_TIMESTAMP_LOCAL] = "TIMESTAMP WITH LOCAL TIME ZONE",
        [WIRE_INTERVAL_YEAR_MONTH] = "INTERVAL_YEAR_MONTH",
        [WIRE_INTERVAL_DAY_TIME] = "INTERVAL_DAY_TIME",
        [WIRE_ARRAY] = "ARRAY",
        [WIRE_MAP] = "MAP",
        [WIRE_STRUCT] = "STRUCT",
        [WIRE_UNION] = "UNIONTYPE",
        [WIRE_USER_DEFINED] = "USER_DEFINED",
        [WIRE_NULL] = "VOID",
    },
    .append_string = append_string,
    .binary_prefix = "unhex('",
    .binary_suffix = "')",
    .functions = functions,
    .current_database_query = "SELECT current_database()",
};

const DriverProtocol driver_protocol_hs2 = {
    .url_schemes = (const char *const[]){ "jdbc:hive2:", NULL },
    .open_session = open_session,
    .ignored_keys_advice = "A setting for Hive goes after ? in a URL, and after hiveconf: in a connection string",
    .sql_state = sql_state,
    .wire = &hs2_protocol,
    .dialect = &dialect,
};
