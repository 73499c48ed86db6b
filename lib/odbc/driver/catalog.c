/* A protocol lists things in JDBC's layouts and type numbers, and in no set order. The catalog functions read all those
 * rows, rebuild each in ODBC's layout in the cursor's own store, and sort them. */
#include "odbc/driver/catalog.h"

#include "base/decimal.h"
#include "odbc/driver/diagnostics.h"
#include "odbc/driver/execute.h"
#include "odbc/driver/fetch.h"
#include "odbc/driver/sql/dialect.h"
#include "odbc/driver/values/row_store.h"
#include "odbc/driver/values/types.h"
#include "odbc/driver/values/value.h"

enum { NAME_SIZE = 767 };

/* The columns of JDBC's results, from 0. Those for keys are the same as ODBC's. */
enum { JDBC_SCHEMAS_NAME = 0 };
enum { JDBC_CATALOG = 0, JDBC_SCHEMA = 1, JDBC_TABLE = 2 };
enum { JDBC_TABLES_TYPE = 3, JDBC_TABLES_REMARKS = 4 };
enum {
    JDBC_COLUMNS_NAME = 3,
    JDBC_COLUMNS_TYPE_NAME = 5,
    JDBC_COLUMNS_SIZE = 6,
    JDBC_COLUMNS_SCALE = 8,
    JDBC_COLUMNS_NULLABLE = 10,
    JDBC_COLUMNS_REMARKS = 11,
    JDBC_COLUMNS_DEFAULT = 12,
    JDBC_COLUMNS_POSITION = 16,
};
enum { JDBC_KEYS_DEFERRABILITY = 13 };

/* A row of the server's is given this many values, which are NULL where it sent fewer. */
enum { JDBC_WIDTH = 18 };

/* Arguments name a table by these three, in ODBC as in JDBC. A foreign key's other table follows likewise. */
enum { ARGUMENT_CATALOG, ARGUMENT_SCHEMA, ARGUMENT_TABLE, ARGUMENTS_FOR_TABLE };
/* SQLTables' list of types, or SQLColumns' pattern for columns. */
enum { ARGUMENT_DETAIL = ARGUMENTS_FOR_TABLE };

/* From a name, with :s after it for a SMALLINT and :i for an INTEGER. Any other column is a VARCHAR. */
static WireColumn layout_column(const char *word)
{
    WireColumn column = { .name = g_strndup(word, strcspn(word, ":")), .table = g_strdup("") };
    if (g_str_has_suffix(word, ":s")) {
        column.type = WIRE_SMALLINT;
    } else if (g_str_has_suffix(word, ":i")) {
        column.type = WIRE_INT;
    } else {
        column.type = WIRE_VARCHAR;
        column.size = NAME_SIZE;
    }
    return column;
}

/* Opens an empty result. The layout has a word for each column. */
static SQLRETURN open_result(DriverStatement *statement, const char *layout)
{
    driver_statement_reset(statement);
    statement->cursor.scrolls = statement->wants_static_cursor;
    statement->row_count = -1;
    g_auto(GStrv) words = g_strsplit(layout, " ", -1);
    WireResult *result = &statement->cursor.local;
    result->width = g_strv_length(words);
    result->columns = g_new(WireColumn, result->width);
    for (size_t i = 0; i < result->width; i++)
        result->columns[i] = layout_column(words[i]);
    statement->cursor.result = result;
    return SQL_SUCCESS;
}

static const DriverValue null = { .kind = DRIVER_VALUE_NULL };

static DriverValue text(const char *words)
{
    return words ? driver_value_text(words, strlen(words)) : null;
}

static DriverValue number(int64_t value)
{
    return (DriverValue){ .kind = DRIVER_VALUE_INTEGER, .integer = value };
}

static DriverValue number_if(bool applies, int64_t value)
{
    return applies ? number(value) : null;
}

static void add_row(DriverStatement *statement, const DriverValue *row)
{
    DriverCursor *cursor = &statement->cursor;
    for (size_t i = 0; i < cursor->local.width && !cursor->incomplete; i++)
        cursor->incomplete = !driver_row_store_append(&cursor->store, row[i], NULL);
    cursor->local.rows += !cursor->incomplete;
}

typedef struct {
    WireListing call;
    const char *arguments[WIRE_LISTING_ARGUMENTS];
    /* Adds the ODBC row, if any, for one of the server's. It may change `row`, and is handed the next field. */
    void (*add)(DriverStatement *statement, DriverValue *row, const char *filter);
    const char *filter;
    int order[6];  /* the columns to sort by, numbered from 1 as in ODBC's reference; it ends with 0 */
    bool optional; /* a server that lacks the call has no such rows */
} Listing;

static bool read_listing(DriverStatement *statement, const Listing *listing, GError **error)
{
    const WireResult *result = &statement->operation->result;
    if (!statement->wire->list(statement->operation, listing->call, listing->arguments, error))
        return false;
    while (statement->wire->fetch(statement->operation, error)) {
        for (size_t row = 0; row < result->rows; row++) {
            DriverValue values[JDBC_WIDTH] = { 0 };
            for (size_t i = 0; i < MIN(result->width, JDBC_WIDTH); i++)
                values[i] = driver_value_at(&result->columns[i].values, row);
            listing->add(statement, values, listing->filter);
        }
        if (result->rows == 0 || statement->cursor.incomplete)
            return true;
    }
    return false;
}

/* Takes over the error, reports it, and closes the cursor. */
static SQLRETURN fail_listing(DriverStatement *statement, GError *error)
{
    driver_report_statement_error(statement, error);
    driver_cursor_close(statement);
    return SQL_ERROR;
}

static SQLRETURN load_listing(DriverStatement *statement, const Listing *listing)
{
    GError *error = NULL;
    if (!read_listing(statement, listing, &error)) {
        bool lacking = error_is(error, ERROR_NOT_FOUND) || strstr(error->message, "not supported");
        if (!listing->optional || !lacking)
            return fail_listing(statement, error);
        g_error_free(error);
    }
    statement->wire->close(statement->operation);
    driver_row_store_sort(&statement->cursor.store, statement->cursor.local.width, listing->order);
    return SQL_SUCCESS;
}

static char *text_of(DriverValue value)
{
    return value.kind == DRIVER_VALUE_TEXT ? g_strndup(value.text, MIN(value.length, NAME_SIZE)) : g_strdup("");
}

static const char *or_all(const char *pattern)
{
    return pattern ? pattern : "%";
}

static bool equals(const char *argument, const char *value)
{
    return g_strcmp0(argument, value) == 0;
}

/* The catalog to look in: the one that is named, or else the session's. NULL stands for all, or for none. */
static char *choose_catalog(const DriverStatement *statement, const char *named)
{
    if (!statement->dialect->has_catalogs)
        return NULL;
    if (named && *named)
        return g_strdup(named);
    return statement->wire->current_name(statement->connection->session, WIRE_CURRENT_CATALOG);
}

/* Hive names a catalog in some rows, though no statement can. */
static DriverValue catalog_of(const DriverStatement *statement, const DriverValue *row)
{
    return statement->dialect->has_catalogs ? row[JDBC_CATALOG] : null;
}

/* The session's database, which USE may have changed; "%" when it has none. */
static char *ask_current_database(DriverStatement *statement, GError **error)
{
    if (statement->wire->current_name)
        return statement->wire->current_name(statement->connection->session, WIRE_CURRENT_SCHEMA) ?: g_strdup("%");
    const char *query = statement->dialect->current_database_query;
    WireOperation *operation = statement->operation;
    if (!statement->wire->execute(operation, query, strlen(query), error) || !statement->wire->fetch(operation, error))
        return NULL;
    return text_of(operation->result.rows ? driver_value_at(&operation->result.columns[0].values, 0) : null);
}

/* The arguments are a catalog and the patterns for databases and tables. A table that is named without a database is
 * the current database's, as it would be in a statement. */
static SQLRETURN list_matches(DriverStatement *statement, Listing *listing)
{
    const char **schema = &listing->arguments[ARGUMENT_SCHEMA], *table = listing->arguments[ARGUMENT_TABLE];
    g_autofree char *catalog = choose_catalog(statement, listing->arguments[ARGUMENT_CATALOG]);
    listing->arguments[ARGUMENT_CATALOG] = catalog;
    if (*schema && **schema)
        return load_listing(statement, listing);
    if (equals(table, "%")) {
        *schema = "%";
        return load_listing(statement, listing);
    }
    GError *error = NULL;
    g_autofree char *current = ask_current_database(statement, &error);
    if (!current)
        return fail_listing(statement, error);
    g_autoptr(GString) pattern = g_string_new(current);
    g_string_replace(pattern, "_", "\\_", 0);
    *schema = pattern->str;
    return load_listing(statement, listing);
}

static void add_catalog(DriverStatement *statement, DriverValue *row, G_GNUC_UNUSED const char *filter)
{
    add_row(statement, (DriverValue[]){ row[JDBC_CATALOG], null, null, null, null });
}

static void add_schema(DriverStatement *statement, DriverValue *row, G_GNUC_UNUSED const char *filter)
{
    add_row(statement, (DriverValue[]){ null, row[JDBC_SCHEMAS_NAME], null, null, null });
}

/* The filter is a list such as 'TABLE','VIEW'. Hive may be set to say EXTERNAL_TABLE or VIRTUAL_VIEW. */
static void add_table(DriverStatement *statement, DriverValue *row, const char *filter)
{
    g_autofree char *servers_kind = text_of(row[JDBC_TABLES_TYPE]);
    const char *kind = strstr(servers_kind, "VIEW") ? "VIEW" : "TABLE";
    g_autofree char *upper = g_ascii_strup(filter && *filter ? filter : "%", -1);
    g_auto(GStrv) wanted = g_strsplit(g_strdelimit(upper, "'", ' '), ",", -1);
    for (char **item = wanted; *item; item++) {
        if (equals(g_strstrip(*item), kind) || equals(*item, "%")) {
            add_row(statement, (DriverValue[]){ catalog_of(statement, row), row[JDBC_SCHEMA], row[JDBC_TABLE],
                                                text(kind), row[JDBC_TABLES_REMARKS] });
            return;
        }
    }
}

SQLRETURN driver_catalog_tables(DriverStatement *statement, const char *const *arguments)
{
    const char *catalog = arguments[ARGUMENT_CATALOG], *schema = arguments[ARGUMENT_SCHEMA];
    const char *table = arguments[ARGUMENT_TABLE], *kinds = arguments[ARGUMENT_DETAIL];
    open_result(statement, "TABLE_CAT TABLE_SCHEM TABLE_NAME TABLE_TYPE REMARKS");
    if (!equals(table, "")) {
        Listing tables = {
            .call = WIRE_LIST_TABLES,
            .arguments = { catalog, schema, or_all(table) },
            .add = add_table,
            .filter = kinds,
            .order = { 4, 1, 2, 3 },
        };
        return list_matches(statement, &tables);
    }
    /* With an empty name for the table, ODBC asks for all the schemas, catalogs or types of table. */
    if (equals(schema, SQL_ALL_SCHEMAS)) {
        g_autofree char *chosen = choose_catalog(statement, catalog);
        Listing schemas = {
            .call = WIRE_LIST_SCHEMAS, .arguments = { chosen, "%" }, .add = add_schema, .order = { 2 }
        };
        return load_listing(statement, &schemas);
    }
    if (equals(catalog, SQL_ALL_CATALOGS) && statement->dialect->has_catalogs)
        return load_listing(statement, &(Listing){ .call = WIRE_LIST_CATALOGS, .add = add_catalog, .order = { 1 } });
    if (equals(kinds, SQL_ALL_TABLE_TYPES) && !equals(catalog, SQL_ALL_CATALOGS)) {
        add_row(statement, (DriverValue[]){ null, null, null, text("TABLE"), null });
        add_row(statement, (DriverValue[]){ null, null, null, text("VIEW"), null });
    }
    return SQL_SUCCESS;
}

static int small_number(DriverValue value)
{
    return value.kind == DRIVER_VALUE_INTEGER ? (int)CLAMP(value.integer, 0, G_MAXUINT16) : 0;
}

static WireColumn read_type(const DriverDialect *dialect, const DriverValue *row)
{
    g_autofree char *name = text_of(row[JDBC_COLUMNS_TYPE_NAME]);
    if (dialect->parse_type)
        return dialect->parse_type(name);
    WireColumn column = { .type = driver_dialect_find_type(dialect, name) };
    if (column.type == WIRE_DECIMAL || wire_type_counts_characters(column.type)) {
        const char *size = strchr(name, '(');
        column.size = small_number(size ? number(g_ascii_strtoll(size + 1, NULL, 10)) : row[JDBC_COLUMNS_SIZE]);
        column.scale = small_number(row[JDBC_COLUMNS_SCALE]);
    }
    return column;
}

static void add_column(DriverStatement *statement, DriverValue *row, G_GNUC_UNUSED const char *filter)
{
    WireColumn column = read_type(statement->dialect, row);
    DriverColumnType type = driver_type_describe(&column, statement->connection->session->string_length);
    bool is_sized = type.c_type == SQL_C_BINARY || (type.c_type == SQL_C_CHAR && !type.radix);
    bool is_required =
        row[JDBC_COLUMNS_NULLABLE].kind == DRIVER_VALUE_INTEGER && row[JDBC_COLUMNS_NULLABLE].integer == SQL_NO_NULLS;
    SQLSMALLINT code = driver_type_datetime_code(type.sql_type);
    DriverValue values[] = {
        catalog_of(statement, row),                        /* TABLE_CAT */
        row[JDBC_SCHEMA],                                  /* TABLE_SCHEM */
        row[JDBC_TABLE],                                   /* TABLE_NAME */
        row[JDBC_COLUMNS_NAME],                            /* COLUMN_NAME */
        number(type.sql_type),                             /* DATA_TYPE */
        row[JDBC_COLUMNS_TYPE_NAME],                       /* TYPE_NAME */
        number(type.size),                                 /* COLUMN_SIZE */
        number(type.octets),                               /* BUFFER_LENGTH */
        number_if(type.radix || type.digits, type.digits), /* DECIMAL_DIGITS */
        number_if(type.radix, type.radix),                 /* NUM_PREC_RADIX */
        number(!is_required),                              /* NULLABLE */
        row[JDBC_COLUMNS_REMARKS],                         /* REMARKS */
        row[JDBC_COLUMNS_DEFAULT],                         /* COLUMN_DEF */
        number(driver_type_verbose(type.sql_type)),        /* SQL_DATA_TYPE */
        number_if(code, code),                             /* SQL_DATETIME_SUB */
        number_if(is_sized, type.octets),                  /* CHAR_OCTET_LENGTH */
        row[JDBC_COLUMNS_POSITION],                        /* ORDINAL_POSITION */
        text(is_required ? "NO" : "YES"),                  /* IS_NULLABLE */
    };
    add_row(statement, values);
}

SQLRETURN driver_catalog_columns(DriverStatement *statement, const char *const *arguments)
{
    open_result(statement, "TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME DATA_TYPE:s TYPE_NAME COLUMN_SIZE:i "
                           "BUFFER_LENGTH:i DECIMAL_DIGITS:s NUM_PREC_RADIX:s NULLABLE:s REMARKS COLUMN_DEF "
                           "SQL_DATA_TYPE:s SQL_DATETIME_SUB:s CHAR_OCTET_LENGTH:i ORDINAL_POSITION:i IS_NULLABLE");
    Listing columns = {
        .call = WIRE_LIST_COLUMNS,
        .arguments = { arguments[ARGUMENT_CATALOG], arguments[ARGUMENT_SCHEMA], or_all(arguments[ARGUMENT_TABLE]),
                       or_all(arguments[ARGUMENT_DETAIL]) },
        .add = add_column,
        .order = { 1, 2, 3, 17 },
    };
    return list_matches(statement, &columns);
}

static void add_as_it_is(DriverStatement *statement, DriverValue *row, G_GNUC_UNUSED const char *filter)
{
    add_row(statement, row);
}

/* Keys are looked up by exact names, so a table that is named without a database is given the current one. */
static SQLRETURN list_keys(DriverStatement *statement, Listing *listing)
{
    g_autofree char *current = NULL;
    for (const char **names = listing->arguments; names < listing->arguments + WIRE_LISTING_ARGUMENTS;
         names += ARGUMENTS_FOR_TABLE) {
        if (names[ARGUMENT_SCHEMA] || !names[ARGUMENT_TABLE])
            continue;
        GError *error = NULL;
        if (!current)
            current = ask_current_database(statement, &error);
        if (!current)
            return fail_listing(statement, error);
        names[ARGUMENT_SCHEMA] = current;
    }
    return load_listing(statement, listing);
}

SQLRETURN driver_catalog_primary_keys(DriverStatement *statement, const char *const *arguments)
{
    open_result(statement, "TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME KEY_SEQ:s PK_NAME");
    Listing keys = {
        .call = WIRE_LIST_PRIMARY_KEYS,
        .arguments = { NULL, arguments[ARGUMENT_SCHEMA], arguments[ARGUMENT_TABLE] },
        .add = add_as_it_is,
        .order = { 2, 3, 5 },
        .optional = true,
    };
    return list_keys(statement, &keys);
}

/* Hive gives every key a deferrability of 0, which ODBC does not have. */
static void add_foreign_key(DriverStatement *statement, DriverValue *row, G_GNUC_UNUSED const char *filter)
{
    if (small_number(row[JDBC_KEYS_DEFERRABILITY]) == 0)
        row[JDBC_KEYS_DEFERRABILITY] = number(SQL_NOT_DEFERRABLE);
    add_row(statement, row);
}

SQLRETURN driver_catalog_foreign_keys(DriverStatement *statement, const char *const *arguments)
{
    open_result(statement,
                "PKTABLE_CAT PKTABLE_SCHEM PKTABLE_NAME PKCOLUMN_NAME FKTABLE_CAT FKTABLE_SCHEM FKTABLE_NAME "
                "FKCOLUMN_NAME KEY_SEQ:s UPDATE_RULE:s DELETE_RULE:s FK_NAME PK_NAME DEFERRABILITY:s");
    const char *const *primary = arguments, *const *foreign = arguments + ARGUMENTS_FOR_TABLE;
    Listing keys = {
        .call = WIRE_LIST_FOREIGN_KEYS,
        .arguments = { NULL, primary[ARGUMENT_SCHEMA], primary[ARGUMENT_TABLE], NULL, foreign[ARGUMENT_SCHEMA],
                       foreign[ARGUMENT_TABLE] },
        .add = add_foreign_key,
        .order = { 2, 3, 6, 7, 9 },
        .optional = true,
    };
    return list_keys(statement, &keys);
}

SQLRETURN driver_catalog_statistics(DriverStatement *statement, G_GNUC_UNUSED const char *const *arguments)
{
    return open_result(statement, "TABLE_CAT TABLE_SCHEM TABLE_NAME NON_UNIQUE:s INDEX_QUALIFIER INDEX_NAME TYPE:s "
                                  "ORDINAL_POSITION:s COLUMN_NAME ASC_OR_DESC CARDINALITY:i PAGES:i FILTER_CONDITION");
}

SQLRETURN driver_catalog_special_columns(DriverStatement *statement, G_GNUC_UNUSED const char *const *arguments)
{
    return open_result(statement, "SCOPE:s COLUMN_NAME DATA_TYPE:s TYPE_NAME COLUMN_SIZE:i BUFFER_LENGTH:i "
                                  "DECIMAL_DIGITS:s PSEUDO_COLUMN:s");
}

SQLRETURN driver_catalog_procedures(DriverStatement *statement, G_GNUC_UNUSED const char *const *arguments)
{
    return open_result(statement, "PROCEDURE_CAT PROCEDURE_SCHEM PROCEDURE_NAME NUM_INPUT_PARAMS:i NUM_OUTPUT_PARAMS:i "
                                  "NUM_RESULT_SETS:i REMARKS PROCEDURE_TYPE:s");
}

static void add_type(DriverStatement *statement, const DriverColumnType *type, DriverTypeSpelling spelling,
                     const char *parameters)
{
    bool is_text = type->sql_type == SQL_VARCHAR || type->sql_type == SQL_CHAR, has_scale = type->radix || type->digits;
    SQLSMALLINT code = driver_type_datetime_code(type->sql_type);
    DriverValue values[] = {
        text(spelling.name),                               /* TYPE_NAME */
        number(type->sql_type),                            /* DATA_TYPE */
        number(type->size),                                /* COLUMN_SIZE */
        text(spelling.prefix),                             /* LITERAL_PREFIX */
        text(spelling.suffix),                             /* LITERAL_SUFFIX */
        text(parameters),                                  /* CREATE_PARAMS */
        number(SQL_NULLABLE),                              /* NULLABLE */
        number(is_text),                                   /* CASE_SENSITIVE */
        number(is_text ? SQL_SEARCHABLE : SQL_PRED_BASIC), /* SEARCHABLE */
        number_if(type->radix, SQL_FALSE),                 /* UNSIGNED_ATTRIBUTE */
        number(SQL_FALSE),                                 /* FIXED_PREC_SCALE */
        number_if(type->radix, SQL_FALSE),                 /* AUTO_UNIQUE_VALUE */
        text(spelling.name),                               /* LOCAL_TYPE_NAME */
        number_if(has_scale, 0),                           /* MINIMUM_SCALE */
        number_if(has_scale, type->digits),                /* MAXIMUM_SCALE */
        number(driver_type_verbose(type->sql_type)),       /* SQL_DATA_TYPE */
        number_if(code, code),                             /* SQL_DATETIME_SUB */
        number_if(type->radix, type->radix),               /* NUM_PREC_RADIX */
        null,                                              /* INTERVAL_PRECISION */
    };
    add_row(statement, values);
}

SQLRETURN driver_catalog_types(DriverStatement *statement, SQLSMALLINT sql_type)
{
    /* In the order of their ODBC numbers, each with its largest size. */
    static const struct {
        WireType type;
        int size, scale;
        const char *parameters;
    } offered[] = {
        { .type = WIRE_BOOLEAN },
        { .type = WIRE_TINYINT },
        { .type = WIRE_BIGINT },
        { .type = WIRE_BINARY, .size = G_MAXINT32 / 4 },
        { .type = WIRE_CHAR, .size = 255, .parameters = "length" },
        { .type = WIRE_DECIMAL,
          .size = DECIMAL_MAX_DIGITS,
          .scale = DECIMAL_MAX_DIGITS,
          .parameters = "precision,scale" },
        { .type = WIRE_INT },
        { .type = WIRE_SMALLINT },
        { .type = WIRE_FLOAT },
        { .type = WIRE_DOUBLE },
        { .type = WIRE_STRING, .size = G_MAXINT32 / 4 },
        { .type = WIRE_VARCHAR, .size = 65535, .parameters = "max length" },
        { .type = WIRE_DATE },
        { .type = WIRE_TIME },
        { .type = WIRE_TIMESTAMP },
    };
    open_result(statement, "TYPE_NAME DATA_TYPE:s COLUMN_SIZE:i LITERAL_PREFIX LITERAL_SUFFIX CREATE_PARAMS NULLABLE:s "
                           "CASE_SENSITIVE:s SEARCHABLE:s UNSIGNED_ATTRIBUTE:s FIXED_PREC_SCALE:s AUTO_UNIQUE_VALUE:s "
                           "LOCAL_TYPE_NAME MINIMUM_SCALE:s MAXIMUM_SCALE:s SQL_DATA_TYPE:s SQL_DATETIME_SUB:s "
                           "NUM_PREC_RADIX:i INTERVAL_PRECISION:s");
    for (size_t i = 0; i < G_N_ELEMENTS(offered); i++) {
        DriverColumnType type = driver_type_describe(
            &(WireColumn){ .type = offered[i].type, .size = offered[i].size, .scale = offered[i].scale }, 0);
        bool is_wanted = sql_type == SQL_ALL_TYPES || driver_type_to_odbc3(sql_type) == type.sql_type;
        if (is_wanted && statement->dialect->type_names[offered[i].type])
            add_type(statement, &type, driver_dialect_spell_type(statement->dialect, offered[i].type),
                     offered[i].parameters);
    }
    return SQL_SUCCESS;
}
