/* SQLGetInfo. Most answers are constants, in a table for each type; the rest come from the dialect or the session. */
#include "odbc/driver/bindings.h"
#include "odbc/driver/diagnostics.h"
#include "odbc/driver/handles.h"
#include "odbc/driver/sql/dialect.h"
#include "odbc/driver/text.h"

typedef struct {
    SQLUSMALLINT id;
    SQLUINTEGER value;
} NumberAnswer;

static const struct {
    SQLUSMALLINT id;
    const char *value;
} texts[] = {
    { SQL_DRIVER_NAME, DRIVER_NAME },    { SQL_DRIVER_ODBC_VER, "03.80" }, { SQL_XOPEN_CLI_YEAR, "1995" },
    { SQL_SEARCH_PATTERN_ESCAPE, "\\" }, { SQL_TABLE_TERM, "table" },      { SQL_CATALOG_NAME_SEPARATOR, "." },
    { SQL_PROCEDURE_TERM, "" },          { SQL_COLLATION_SEQ, "UTF-8" },   { SQL_SPECIAL_CHARACTERS, "" },
};

static const SQLUSMALLINT yeses[] = { SQL_COLUMN_ALIAS, SQL_DESCRIBE_PARAMETER, SQL_EXPRESSIONS_IN_ORDERBY,
                                      SQL_MULTIPLE_ACTIVE_TXN, SQL_OUTER_JOINS };

static const SQLUSMALLINT noes[] = {
    SQL_ACCESSIBLE_PROCEDURES,
    SQL_ACCESSIBLE_TABLES,
    SQL_DATA_SOURCE_READ_ONLY,
    SQL_INTEGRITY,
    SQL_MAX_ROW_SIZE_INCLUDES_LONG,
    SQL_MULT_RESULT_SETS,
    SQL_NEED_LONG_DATA_LEN,
    SQL_ORDER_BY_COLUMNS_IN_SELECT,
    SQL_PROCEDURES,
    SQL_ROW_UPDATES,
};

static const NumberAnswer shorts[] = {
    { SQL_TXN_CAPABLE, SQL_TC_NONE },
    { SQL_CURSOR_COMMIT_BEHAVIOR, SQL_CB_PRESERVE },
    { SQL_CURSOR_ROLLBACK_BEHAVIOR, SQL_CB_PRESERVE },
    { SQL_CONCAT_NULL_BEHAVIOR, SQL_CB_NULL },
    { SQL_CORRELATION_NAME, SQL_CN_ANY },
    { SQL_GROUP_BY, SQL_GB_GROUP_BY_CONTAINS_SELECT },
    { SQL_IDENTIFIER_CASE, SQL_IC_LOWER },
    { SQL_QUOTED_IDENTIFIER_CASE, SQL_IC_LOWER },
    { SQL_NON_NULLABLE_COLUMNS, SQL_NNC_NON_NULL },
    { SQL_FILE_USAGE, SQL_FILE_NOT_SUPPORTED },
    { SQL_ODBC_API_CONFORMANCE, SQL_OAC_LEVEL1 },
    { SQL_ODBC_SQL_CONFORMANCE, SQL_OSC_MINIMUM },
    { SQL_MAX_IDENTIFIER_LEN, 128 },
    { SQL_MAX_SCHEMA_NAME_LEN, 128 },
    { SQL_MAX_TABLE_NAME_LEN, 256 },
    { SQL_MAX_COLUMN_NAME_LEN, 512 }, /* Hive allows 767, but Perl's DBD::ODBC warns of more at every login */
    { SQL_MAX_COLUMNS_IN_SELECT, G_MAXINT16 },
};

/* For a limit, 0 means that none is known. */
static const SQLUSMALLINT short_zeros[] = {
    SQL_ACTIVE_ENVIRONMENTS,  SQL_CATALOG_LOCATION,        SQL_MAX_CATALOG_NAME_LEN,   SQL_MAX_COLUMNS_IN_GROUP_BY,
    SQL_MAX_COLUMNS_IN_INDEX, SQL_MAX_COLUMNS_IN_ORDER_BY, SQL_MAX_COLUMNS_IN_TABLE,   SQL_MAX_CONCURRENT_ACTIVITIES,
    SQL_MAX_CURSOR_NAME_LEN,  SQL_MAX_DRIVER_CONNECTIONS,  SQL_MAX_PROCEDURE_NAME_LEN, SQL_MAX_TABLES_IN_SELECT,
    SQL_MAX_USER_NAME_LEN,
};

static const NumberAnswer integers[] = {
    { SQL_ODBC_INTERFACE_CONFORMANCE, SQL_OIC_CORE },
    { SQL_SQL_CONFORMANCE, SQL_SC_SQL92_ENTRY },
    { SQL_GETDATA_EXTENSIONS, SQL_GD_ANY_COLUMN | SQL_GD_ANY_ORDER | SQL_GD_BLOCK | SQL_GD_BOUND },
    { SQL_SCROLL_OPTIONS, SQL_SO_FORWARD_ONLY | SQL_SO_STATIC },
    { SQL_SCROLL_CONCURRENCY, SQL_SCCO_READ_ONLY },
    { SQL_FETCH_DIRECTION, SQL_FD_FETCH_NEXT | SQL_FD_FETCH_FIRST | SQL_FD_FETCH_LAST | SQL_FD_FETCH_PRIOR |
                               SQL_FD_FETCH_ABSOLUTE | SQL_FD_FETCH_RELATIVE },
    { SQL_POS_OPERATIONS, SQL_POS_POSITION },
    { SQL_LOCK_TYPES, SQL_LCK_NO_CHANGE },
    { SQL_FORWARD_ONLY_CURSOR_ATTRIBUTES1, SQL_CA1_NEXT | SQL_CA1_POS_POSITION | SQL_CA1_LOCK_NO_CHANGE },
    { SQL_FORWARD_ONLY_CURSOR_ATTRIBUTES2, SQL_CA2_READ_ONLY_CONCURRENCY | SQL_CA2_MAX_ROWS_SELECT },
    /* Without SQL_CA1_ABSOLUTE here, unixODBC puts its cursor library between PHP's PDO and the driver. */
    { SQL_STATIC_CURSOR_ATTRIBUTES1,
      SQL_CA1_NEXT | SQL_CA1_ABSOLUTE | SQL_CA1_RELATIVE | SQL_CA1_POS_POSITION | SQL_CA1_LOCK_NO_CHANGE },
    { SQL_STATIC_CURSOR_ATTRIBUTES2, SQL_CA2_READ_ONLY_CONCURRENCY | SQL_CA2_MAX_ROWS_SELECT },
    { SQL_STRING_FUNCTIONS, SQL_FN_STR_ASCII | SQL_FN_STR_CHAR | SQL_FN_STR_CHAR_LENGTH | SQL_FN_STR_CHARACTER_LENGTH |
                                SQL_FN_STR_CONCAT | SQL_FN_STR_LCASE | SQL_FN_STR_LEFT | SQL_FN_STR_LENGTH |
                                SQL_FN_STR_LOCATE | SQL_FN_STR_LOCATE_2 | SQL_FN_STR_LTRIM | SQL_FN_STR_REPEAT |
                                SQL_FN_STR_REPLACE | SQL_FN_STR_RIGHT | SQL_FN_STR_RTRIM | SQL_FN_STR_SOUNDEX |
                                SQL_FN_STR_SPACE | SQL_FN_STR_SUBSTRING | SQL_FN_STR_UCASE },
    { SQL_NUMERIC_FUNCTIONS,
      SQL_FN_NUM_ABS | SQL_FN_NUM_ACOS | SQL_FN_NUM_ASIN | SQL_FN_NUM_ATAN | SQL_FN_NUM_CEILING | SQL_FN_NUM_COS |
          SQL_FN_NUM_COT | SQL_FN_NUM_DEGREES | SQL_FN_NUM_EXP | SQL_FN_NUM_FLOOR | SQL_FN_NUM_LOG | SQL_FN_NUM_LOG10 |
          SQL_FN_NUM_MOD | SQL_FN_NUM_PI | SQL_FN_NUM_POWER | SQL_FN_NUM_RADIANS | SQL_FN_NUM_RAND | SQL_FN_NUM_ROUND |
          SQL_FN_NUM_SIGN | SQL_FN_NUM_SIN | SQL_FN_NUM_SQRT | SQL_FN_NUM_TAN | SQL_FN_NUM_TRUNCATE },
    { SQL_TIMEDATE_FUNCTIONS, SQL_FN_TD_CURDATE | SQL_FN_TD_CURRENT_DATE | SQL_FN_TD_CURRENT_TIMESTAMP |
                                  SQL_FN_TD_CURTIME | SQL_FN_TD_DAYNAME | SQL_FN_TD_DAYOFMONTH | SQL_FN_TD_DAYOFWEEK |
                                  SQL_FN_TD_DAYOFYEAR | SQL_FN_TD_EXTRACT | SQL_FN_TD_HOUR | SQL_FN_TD_MINUTE |
                                  SQL_FN_TD_MONTH | SQL_FN_TD_MONTHNAME | SQL_FN_TD_NOW | SQL_FN_TD_QUARTER |
                                  SQL_FN_TD_SECOND | SQL_FN_TD_WEEK | SQL_FN_TD_YEAR },
    { SQL_SYSTEM_FUNCTIONS, SQL_FN_SYS_DBNAME | SQL_FN_SYS_IFNULL | SQL_FN_SYS_USERNAME },
    { SQL_PARAM_ARRAY_ROW_COUNTS, SQL_PARC_NO_BATCH },
    { SQL_PARAM_ARRAY_SELECTS, SQL_PAS_NO_SELECT },
    { SQL_SCHEMA_USAGE, SQL_SU_DML_STATEMENTS | SQL_SU_TABLE_DEFINITION },
    { SQL_AGGREGATE_FUNCTIONS,
      SQL_AF_ALL | SQL_AF_AVG | SQL_AF_COUNT | SQL_AF_DISTINCT | SQL_AF_MAX | SQL_AF_MIN | SQL_AF_SUM },
    { SQL_CONVERT_FUNCTIONS, SQL_FN_CVT_CAST },
    { SQL_DATETIME_LITERALS, SQL_DL_SQL92_DATE | SQL_DL_SQL92_TIMESTAMP },
    { SQL_CREATE_TABLE, SQL_CT_CREATE_TABLE },
    { SQL_CREATE_VIEW, SQL_CV_CREATE_VIEW },
    { SQL_CREATE_SCHEMA, SQL_CS_CREATE_SCHEMA },
    { SQL_DROP_TABLE, SQL_DT_DROP_TABLE },
    { SQL_DROP_VIEW, SQL_DV_DROP_VIEW },
    { SQL_DROP_SCHEMA, SQL_DS_DROP_SCHEMA | SQL_DS_CASCADE | SQL_DS_RESTRICT },
    { SQL_INSERT_STATEMENT, SQL_IS_INSERT_LITERALS | SQL_IS_INSERT_SEARCHED },
    { SQL_UNION, SQL_U_UNION | SQL_U_UNION_ALL },
    { SQL_SUBQUERIES, SQL_SQ_COMPARISON | SQL_SQ_CORRELATED_SUBQUERIES | SQL_SQ_EXISTS | SQL_SQ_IN },
    { SQL_OJ_CAPABILITIES,
      SQL_OJ_LEFT | SQL_OJ_RIGHT | SQL_OJ_FULL | SQL_OJ_NESTED | SQL_OJ_NOT_ORDERED | SQL_OJ_INNER },
    { SQL_SQL92_PREDICATES,
      SQL_SP_BETWEEN | SQL_SP_COMPARISON | SQL_SP_EXISTS | SQL_SP_IN | SQL_SP_ISNOTNULL | SQL_SP_ISNULL | SQL_SP_LIKE },
    { SQL_SQL92_RELATIONAL_JOIN_OPERATORS, SQL_SRJO_CROSS_JOIN | SQL_SRJO_FULL_OUTER_JOIN | SQL_SRJO_INNER_JOIN |
                                               SQL_SRJO_LEFT_OUTER_JOIN | SQL_SRJO_RIGHT_OUTER_JOIN },
    { SQL_SQL92_VALUE_EXPRESSIONS, SQL_SVE_CASE | SQL_SVE_CAST | SQL_SVE_COALESCE | SQL_SVE_NULLIF },
};

static const SQLUSMALLINT integer_zeros[] = {
    SQL_ALTER_DOMAIN,
    SQL_ALTER_TABLE,
    SQL_ASYNC_DBC_FUNCTIONS,
    SQL_ASYNC_MODE,
    SQL_ASYNC_NOTIFICATION,
    SQL_BATCH_ROW_COUNT,
    SQL_BATCH_SUPPORT,
    SQL_BOOKMARK_PERSISTENCE,
    SQL_CATALOG_USAGE,
    SQL_CONVERT_GUID,
    SQL_CONVERT_INTERVAL_DAY_TIME,
    SQL_CONVERT_INTERVAL_YEAR_MONTH,
    SQL_CONVERT_WCHAR,
    SQL_CONVERT_WLONGVARCHAR,
    SQL_CONVERT_WVARCHAR,
    SQL_CREATE_ASSERTION,
    SQL_CREATE_CHARACTER_SET,
    SQL_CREATE_COLLATION,
    SQL_CREATE_DOMAIN,
    SQL_CREATE_TRANSLATION,
    SQL_CURSOR_SENSITIVITY,
    SQL_DDL_INDEX,
    SQL_DEFAULT_TXN_ISOLATION,
    SQL_DROP_ASSERTION,
    SQL_DROP_CHARACTER_SET,
    SQL_DROP_COLLATION,
    SQL_DROP_DOMAIN,
    SQL_DROP_TRANSLATION,
    SQL_DYNAMIC_CURSOR_ATTRIBUTES1,
    SQL_DYNAMIC_CURSOR_ATTRIBUTES2,
    SQL_INDEX_KEYWORDS,
    SQL_INFO_SCHEMA_VIEWS,
    SQL_KEYSET_CURSOR_ATTRIBUTES1,
    SQL_KEYSET_CURSOR_ATTRIBUTES2,
    SQL_MAX_ASYNC_CONCURRENT_STATEMENTS,
    SQL_MAX_BINARY_LITERAL_LEN,
    SQL_MAX_CHAR_LITERAL_LEN,
    SQL_MAX_INDEX_SIZE,
    SQL_MAX_ROW_SIZE,
    SQL_MAX_STATEMENT_LEN,
    SQL_POSITIONED_STATEMENTS,
    SQL_SQL92_DATETIME_FUNCTIONS,
    SQL_SQL92_FOREIGN_KEY_DELETE_RULE,
    SQL_SQL92_FOREIGN_KEY_UPDATE_RULE,
    SQL_SQL92_GRANT,
    SQL_SQL92_NUMERIC_VALUE_FUNCTIONS,
    SQL_SQL92_REVOKE,
    SQL_SQL92_ROW_VALUE_CONSTRUCTOR,
    SQL_SQL92_STRING_FUNCTIONS,
    SQL_STANDARD_CLI_CONFORMANCE,
    SQL_STATIC_SENSITIVITY,
    SQL_TIMEDATE_ADD_INTERVALS,
    SQL_TIMEDATE_DIFF_INTERVALS,
    SQL_TXN_ISOLATION_OPTION,
};

static bool is_listed(SQLUSMALLINT id, const SQLUSMALLINT *list, size_t count)
{
    while (count > 0 && list[count - 1] != id)
        count--;
    return count > 0;
}
#define IS_LISTED(id, list) is_listed(id, list, G_N_ELEMENTS(list))

static bool look_up(SQLUSMALLINT id, const NumberAnswer *list, size_t count, SQLUINTEGER *value)
{
    while (count > 0 && list[count - 1].id != id)
        count--;
    *value = count ? list[count - 1].value : 0;
    return count > 0;
}

/* In the form that ODBC prescribes: ##.##.#### */
static char *driver_version(void)
{
    g_auto(GStrv) parts = g_strsplit(MR3CTL_VERSION, ".", 3);
    return g_strdup_printf("%02d.%02d.%04d", (int)g_ascii_strtoll(parts[0], NULL, 10),
                           (int)g_ascii_strtoll(parts[1], NULL, 10), (int)g_ascii_strtoll(parts[2], NULL, 10));
}

static const char *dialect_text(const DriverDialect *dialect, SQLUSMALLINT id)
{
    switch (id) {
    case SQL_CATALOG_NAME:
        return dialect->has_catalogs ? "Y" : "N";
    case SQL_CATALOG_TERM:
        return dialect->has_catalogs ? "catalog" : "";
    case SQL_LIKE_ESCAPE_CLAUSE:
        return dialect->has_escape_clause ? "Y" : "N";
    case SQL_IDENTIFIER_QUOTE_CHAR:
        return dialect->name_quote;
    case SQL_SCHEMA_TERM:
        return dialect->schema_term;
    case SQL_KEYWORDS:
        return dialect->keywords;
    default:
        return NULL;
    }
}

static const char *session_text(const DriverConnection *connection, SQLUSMALLINT id)
{
    const WireSession *session = connection->session;
    switch (id) {
    case SQL_DBMS_NAME:
        /* R's odbc picks its rules for quoting and for types by the exact name that vendors' drivers give. */
        return connection->engine->odbc_name ? connection->engine->odbc_name : session->product;
    case DRIVER_INFO_PRODUCT:
        return session->product;
    case SQL_DBMS_VER:
        return session->version;
    case SQL_SERVER_NAME:
        return session->host;
    case SQL_USER_NAME:
        return session->user;
    case SQL_DATABASE_NAME:
        return session->database;
    case SQL_DATA_SOURCE_NAME:
        return connection->data_source;
    default:
        return NULL;
    }
}

static char *find_text(const DriverConnection *connection, SQLUSMALLINT id)
{
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        if (texts[i].id == id)
            return g_strdup(texts[i].value);
    }
    if (IS_LISTED(id, yeses))
        return g_strdup("Y");
    if (IS_LISTED(id, noes))
        return g_strdup("N");
    if (id == SQL_DRIVER_VER)
        return driver_version();
    const char *text = dialect_text(connection->protocol->dialect, id);
    if (!text && connection->session)
        text = session_text(connection, id);
    return g_strdup(text);
}

/* The tables hold what is true of HiveServer2. */
static SQLUINTEGER adjust_for_dialect(const DriverDialect *dialect, SQLUSMALLINT id, SQLUINTEGER value)
{
    switch (id) {
    case SQL_CATALOG_LOCATION:
        return dialect->has_catalogs ? SQL_CL_START : value;
    case SQL_CATALOG_USAGE:
        return dialect->has_catalogs ? SQL_CU_DML_STATEMENTS | SQL_CU_TABLE_DEFINITION : value;
    case SQL_DATETIME_LITERALS:
        return dialect->has_time_literals ? value | SQL_DL_SQL92_TIME : value;
    case SQL_STRING_FUNCTIONS:
        return value & ~dialect->lacking_string_functions;
    default:
        return value;
    }
}

/* Returns the number's size, or 0 when there is none of that id. */
static size_t find_number(const DriverConnection *connection, SQLUSMALLINT id, SQLUINTEGER *value)
{
    if (id == SQL_NULL_COLLATION && connection->session) {
        *value =
            sql_engine_sorts_nulls_low(connection->engine, connection->session->version) ? SQL_NC_LOW : SQL_NC_HIGH;
        return sizeof(SQLUSMALLINT);
    }
    if (look_up(id, shorts, G_N_ELEMENTS(shorts), value) || IS_LISTED(id, short_zeros))
        return sizeof(SQLUSMALLINT);
    bool is_conversion = id >= SQL_CONVERT_BIGINT && id <= SQL_CONVERT_LONGVARBINARY;
    bool found = look_up(id, integers, G_N_ELEMENTS(integers), value) || IS_LISTED(id, integer_zeros) || is_conversion;
    return found ? sizeof(SQLUINTEGER) : 0;
}

static SQLRETURN get_info(SQLHDBC handle, SQLUSMALLINT id, DriverTextOut out)
{
    DRIVER_ENTER(DriverConnection, connection, handle);
    g_autofree char *text = find_text(connection, id);
    if (text)
        return driver_text_write(connection, text, out);
    SQLUINTEGER value;
    size_t size = find_number(connection, id, &value);
    if (size == 0)
        return driver_report(connection, "HY096", "information type %d is not known", id);
    driver_number_write(out.buffer, size, adjust_for_dialect(connection->protocol->dialect, id, value));
    driver_number_write(out.length, sizeof *out.length, (SQLLEN)size);
    return SQL_SUCCESS;
}

SQLRETURN SQLGetInfo(SQLHDBC handle, SQLUSMALLINT id, SQLPOINTER value, SQLSMALLINT capacity, SQLSMALLINT *length)
{
    return get_info(handle, id, driver_text_out(value, capacity, DRIVER_NARROW, length));
}

SQLRETURN SQLGetInfoW(SQLHDBC handle, SQLUSMALLINT id, SQLPOINTER value, SQLSMALLINT capacity, SQLSMALLINT *length)
{
    return get_info(handle, id, driver_text_out(value, capacity, DRIVER_WIDE_IN_BYTES, length));
}
