/* The servers answer in JDBC's layouts and type numbers, and in no set order. These results are rebuilt in ODBC's. */
#include "odbc/driver/catalog.h"

enum { NAME_SIZE = 767 };

/* Opens an empty result. In the layout, :s marks a SMALLINT and :i an INTEGER. */
static SQLRETURN open_result(Statement *statement, const char *layout)
{
    statement_forget(statement);
    statement->cursor.scrolls = statement->wants_static_cursor;
    statement->row_count = -1;
    g_auto(GStrv) names = g_strsplit(layout, " ", -1);
    Hs2Result *result = &statement->cursor.local;
    result->width = g_strv_length(names);
    result->columns = g_new(Hs2Column, result->width);
    for (size_t i = 0; i < result->width; i++) {
        const char *mark = strchr(names[i], ':');
        result->columns[i] = (Hs2Column){ g_strndup(names[i], strcspn(names[i], ":")), g_strdup(""),
                                          !mark            ? HS2_VARCHAR
                                          : mark[1] == 's' ? HS2_SMALLINT
                                                           : HS2_INT,
                                          mark ? 0 : NAME_SIZE };
    }
    statement->cursor.result = result;
    return SQL_SUCCESS;
}

static const Value null = { VALUE_NULL };

static Value text(const char *words)
{
    return words ? (Value){ VALUE_TEXT, (uint32_t)strlen(words), .text = words } : null;
}

static Value number(int64_t value)
{
    return (Value){ VALUE_INTEGER, .integer = value };
}

static Value number_if(bool applies, int64_t value)
{
    return applies ? number(value) : null;
}

static void add_row(Statement *statement, const Value *row)
{
    Cursor *cursor = &statement->cursor;
    for (size_t i = 0; i < cursor->local.width && !cursor->incomplete; i++)
        cursor->incomplete = !table_append(&cursor->table, row[i], NULL);
    cursor->local.rows += !cursor->incomplete;
}

/* The server's row has this many values, NULL where it sent fewer. */
enum { SERVER_WIDTH = 18 };

typedef struct {
    const char *method;
    const char *arguments[CATALOG_MAX_ARGUMENTS];
    void (*add)(Statement *statement, Value *row, const char *filter);
    const char *filter;
    int order[6];
    bool optional; /* a server that lacks the call has no such rows */
} Listing;

static bool read_listing(Statement *statement, const Listing *listing, GError **error)
{
    const Hs2Result *result = &statement->operation->result;
    if (!hs2_list(statement->operation, listing->method, listing->arguments, CATALOG_MAX_ARGUMENTS, error))
        return false;
    while (hs2_fetch(statement->operation, error)) {
        for (size_t row = 0; row < result->rows; row++) {
            Value values[SERVER_WIDTH] = { 0 };
            for (size_t i = 0; i < MIN(result->width, SERVER_WIDTH); i++)
                values[i] = value_at(&result->columns[i], row);
            listing->add(statement, values, listing->filter);
        }
        if (result->rows == 0 || statement->cursor.incomplete)
            return true;
    }
    return false;
}

/* Takes over the error. */
static SQLRETURN give_up(Statement *statement, GError *error)
{
    report_statement_error(statement, error);
    cursor_close(statement);
    return SQL_ERROR;
}

static SQLRETURN list(Statement *statement, const Listing *listing)
{
    GError *error = NULL;
    if (!read_listing(statement, listing, &error)) {
        bool lacking = error_is(error, ERROR_NOT_FOUND) || strstr(error->message, "not supported");
        if (!listing->optional || !lacking)
            return give_up(statement, error);
        g_error_free(error);
    }
    hs2_close(statement->operation);
    table_sort(&statement->cursor.table, statement->cursor.local.width, listing->order);
    return SQL_SUCCESS;
}

static char *text_of(Value value)
{
    return value.kind == VALUE_TEXT ? g_strndup(value.text, MIN(value.length, NAME_SIZE)) : g_strdup("");
}

static const char *or_all(const char *pattern)
{
    return pattern ? pattern : "%";
}

static bool is(const char *argument, const char *value)
{
    return g_strcmp0(argument, value) == 0;
}

/* The session's database, which USE may have changed. */
static char *ask_current_database(Statement *statement, GError **error)
{
    static const char question[] = "SELECT current_database()";
    Hs2Operation *operation = statement->operation;
    if (!hs2_execute(operation, question, strlen(question), error) || !hs2_fetch(operation, error))
        return NULL;
    return text_of(operation->result.rows ? value_at(operation->result.columns, 0) : null);
}

/* The arguments are a catalog and the patterns for databases and tables. A table that is named without a database is
 * the current database's, as it would be in a statement. */
static SQLRETURN list_matches(Statement *statement, Listing *listing)
{
    const char **schema = &listing->arguments[1], *table = listing->arguments[2];
    if (*schema && **schema)
        return list(statement, listing);
    if (is(table, "%")) {
        *schema = "%";
        return list(statement, listing);
    }
    GError *error = NULL;
    g_autofree char *current = ask_current_database(statement, &error);
    if (!current)
        return give_up(statement, error);
    g_autoptr(GString) pattern = g_string_new(current);
    g_string_replace(pattern, "_", "\\_", 0);
    *schema = pattern->str;
    return list(statement, listing);
}

static void add_schema(Statement *statement, Value *row, G_GNUC_UNUSED const char *filter)
{
    add_row(statement, (Value[]){ null, row[0], null, null, null });
}

/* The filter is a list such as 'TABLE','VIEW'. Hive may be set to say EXTERNAL_TABLE or VIRTUAL_VIEW. */
static void add_table(Statement *statement, Value *row, const char *filter)
{
    g_autofree char *servers_kind = text_of(row[3]);
    const char *kind = strstr(servers_kind, "VIEW") ? "VIEW" : "TABLE";
    g_autofree char *upper = g_ascii_strup(filter && *filter ? filter : "%", -1);
    g_auto(GStrv) wanted = g_strsplit(g_strdelimit(upper, "'", ' '), ",", -1);
    for (char **item = wanted; *item; item++) {
        if (is(g_strstrip(*item), kind) || is(*item, "%")) {
            add_row(statement, (Value[]){ null, row[1], row[2], text(kind), row[4] });
            return;
        }
    }
}

SQLRETURN catalog_tables(Statement *statement, const char *const *arguments)
{
    const char *catalog = arguments[0], *schema = arguments[1], *table = arguments[2], *kinds = arguments[3];
    open_result(statement, "TABLE_CAT TABLE_SCHEM TABLE_NAME TABLE_TYPE REMARKS");
    if (!is(table, ""))
        return list_matches(statement,
                            &(Listing){ "GetTables", { NULL, schema, or_all(table) }, add_table, kinds, { 4, 2, 3 } });
    if (is(schema, SQL_ALL_SCHEMAS))
        return list(statement, &(Listing){ "GetSchemas", { NULL, "%" }, add_schema, .order = { 2 } });
    if (is(kinds, SQL_ALL_TABLE_TYPES) && !is(catalog, SQL_ALL_CATALOGS)) {
        add_row(statement, (Value[]){ null, null, null, text("TABLE"), null });
        add_row(statement, (Value[]){ null, null, null, text("VIEW"), null });
    }
    return SQL_SUCCESS;
}

static int small_number(Value value)
{
    return value.kind == VALUE_INTEGER ? (int)CLAMP(value.integer, 0, G_MAXUINT16) : 0;
}

static void add_column(Statement *statement, Value *row, G_GNUC_UNUSED const char *filter)
{
    g_autofree char *name = text_of(row[5]);
    Hs2Column column = { .type = type_named(name) };
    if (column.type == HS2_DECIMAL || column.type == HS2_CHAR || column.type == HS2_VARCHAR) {
        const char *size = strchr(name, '(');
        column.size = small_number(size ? number(g_ascii_strtoll(size + 1, NULL, 10)) : row[6]);
        column.scale = small_number(row[8]);
    }
    ColumnType type = column_type(&column, hs2_session_settings(statement->connection->session)->string_length);
    bool is_sized = type.c_type == SQL_C_BINARY || (type.c_type == SQL_C_CHAR && !type.radix);
    bool is_required = row[10].kind == VALUE_INTEGER && row[10].integer == SQL_NO_NULLS;
    add_row(statement, (Value[]){ null, row[1], row[2], row[3], number(type.sql_type), row[5], number(type.size),
                                  number(type.octets), number_if(type.radix || type.digits, type.digits),
                                  number_if(type.radix, type.radix), number(!is_required), row[11], row[12],
                                  number(type_general(type.sql_type)),
                                  number_if(type_code(type.sql_type), type_code(type.sql_type)),
                                  number_if(is_sized, type.octets), row[16], text(is_required ? "NO" : "YES") });
}

SQLRETURN catalog_columns(Statement *statement, const char *const *arguments)
{
    open_result(statement, "TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME DATA_TYPE:s TYPE_NAME COLUMN_SIZE:i "
                           "BUFFER_LENGTH:i DECIMAL_DIGITS:s NUM_PREC_RADIX:s NULLABLE:s REMARKS COLUMN_DEF "
                           "SQL_DATA_TYPE:s SQL_DATETIME_SUB:s CHAR_OCTET_LENGTH:i ORDINAL_POSITION:i IS_NULLABLE");
    return list_matches(statement, &(Listing){ "GetColumns",
                                               { NULL, arguments[1], or_all(arguments[2]), or_all(arguments[3]) },
                                               add_column,
                                               .order = { 2, 3, 17 } });
}

static void add_as_it_is(Statement *statement, Value *row, G_GNUC_UNUSED const char *filter)
{
    add_row(statement, row);
}

/* Keys are looked up by exact names, so a table needs its database. The arguments come in threes, of catalog, database
 * and table. */
static SQLRETURN list_keys(Statement *statement, Listing *listing)
{
    g_autofree char *current = NULL;
    for (const char **names = listing->arguments; names < listing->arguments + CATALOG_MAX_ARGUMENTS; names += 3) {
        if (names[1] || !names[2])
            continue;
        GError *error = NULL;
        if (!current)
            current = ask_current_database(statement, &error);
        if (!current)
            return give_up(statement, error);
        names[1] = current;
    }
    return list(statement, listing);
}

SQLRETURN catalog_primary_keys(Statement *statement, const char *const *arguments)
{
    open_result(statement, "TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME KEY_SEQ:s PK_NAME");
    return list_keys(statement, &(Listing){ "GetPrimaryKeys",
                                            { NULL, arguments[1], arguments[2] },
                                            add_as_it_is,
                                            .order = { 2, 3, 5 },
                                            .optional = true });
}

/* Hive gives every key a deferrability of 0, which ODBC does not have. */
static void add_foreign_key(Statement *statement, Value *row, G_GNUC_UNUSED const char *filter)
{
    if (small_number(row[13]) == 0)
        row[13] = number(SQL_NOT_DEFERRABLE);
    add_row(statement, row);
}

SQLRETURN catalog_foreign_keys(Statement *statement, const char *const *arguments)
{
    open_result(statement,
                "PKTABLE_CAT PKTABLE_SCHEM PKTABLE_NAME PKCOLUMN_NAME FKTABLE_CAT FKTABLE_SCHEM FKTABLE_NAME "
                "FKCOLUMN_NAME KEY_SEQ:s UPDATE_RULE:s DELETE_RULE:s FK_NAME PK_NAME DEFERRABILITY:s");
    return list_keys(statement, &(Listing){ "GetCrossReference",
                                            { NULL, arguments[1], arguments[2], NULL, arguments[4], arguments[5] },
                                            add_foreign_key,
                                            .order = { 2, 3, 6, 7, 9 },
                                            .optional = true });
}

SQLRETURN catalog_statistics(Statement *statement, G_GNUC_UNUSED const char *const *arguments)
{
    return open_result(statement, "TABLE_CAT TABLE_SCHEM TABLE_NAME NON_UNIQUE:s INDEX_QUALIFIER INDEX_NAME TYPE:s "
                                  "ORDINAL_POSITION:s COLUMN_NAME ASC_OR_DESC CARDINALITY:i PAGES:i FILTER_CONDITION");
}

SQLRETURN catalog_special_columns(Statement *statement, G_GNUC_UNUSED const char *const *arguments)
{
    return open_result(statement, "SCOPE:s COLUMN_NAME DATA_TYPE:s TYPE_NAME COLUMN_SIZE:i BUFFER_LENGTH:i "
                                  "DECIMAL_DIGITS:s PSEUDO_COLUMN:s");
}

SQLRETURN catalog_procedures(Statement *statement, G_GNUC_UNUSED const char *const *arguments)
{
    return open_result(statement, "PROCEDURE_CAT PROCEDURE_SCHEM PROCEDURE_NAME NUM_INPUT_PARAMS:i NUM_OUTPUT_PARAMS:i "
                                  "NUM_RESULT_SETS:i REMARKS PROCEDURE_TYPE:s");
}

static void add_type(Statement *statement, const ColumnType *type, const char *parameters)
{
    bool is_text = type->sql_type == SQL_VARCHAR || type->sql_type == SQL_CHAR, has_scale = type->radix || type->digits;
    add_row(statement,
            (Value[]){ text(type->name), number(type->sql_type), number(type->size), text(type->prefix),
                       text(type->suffix), text(parameters), number(SQL_NULLABLE), number(is_text),
                       number(is_text ? SQL_SEARCHABLE : SQL_PRED_BASIC), number_if(type->radix, SQL_FALSE),
                       number(SQL_FALSE), number_if(type->radix, SQL_FALSE), text(type->name), number_if(has_scale, 0),
                       number_if(has_scale, type->digits), number(type_general(type->sql_type)),
                       number_if(type_code(type->sql_type), type_code(type->sql_type)),
                       number_if(type->radix, type->radix), null });
}

SQLRETURN catalog_types(Statement *statement, SQLSMALLINT sql_type)
{
    /* In the order of their ODBC numbers, and at their largest. */
    static const struct {
        Hs2Type type;
        int size, scale;
        const char *parameters;
    } offered[] = {
        { HS2_BOOLEAN },
        { HS2_TINYINT },
        { HS2_BIGINT },
        { HS2_BINARY, G_MAXINT32 / 4 },
        { HS2_CHAR, 255, 0, "length" },
        { HS2_DECIMAL, DECIMAL_MAX_DIGITS, DECIMAL_MAX_DIGITS, "precision,scale" },
        { HS2_INT },
        { HS2_SMALLINT },
        { HS2_FLOAT },
        { HS2_DOUBLE },
        { HS2_STRING, G_MAXINT32 / 4 },
        { HS2_VARCHAR, 65535, 0, "max length" },
        { HS2_DATE },
        { HS2_TIMESTAMP },
    };
    open_result(statement, "TYPE_NAME DATA_TYPE:s COLUMN_SIZE:i LITERAL_PREFIX LITERAL_SUFFIX CREATE_PARAMS NULLABLE:s "
                           "CASE_SENSITIVE:s SEARCHABLE:s UNSIGNED_ATTRIBUTE:s FIXED_PREC_SCALE:s AUTO_UNIQUE_VALUE:s "
                           "LOCAL_TYPE_NAME MINIMUM_SCALE:s MAXIMUM_SCALE:s SQL_DATA_TYPE:s SQL_DATETIME_SUB:s "
                           "NUM_PREC_RADIX:i INTERVAL_PRECISION:s");
    for (size_t i = 0; i < G_N_ELEMENTS(offered); i++) {
        ColumnType type =
            column_type(&(Hs2Column){ .type = offered[i].type, .size = offered[i].size, .scale = offered[i].scale }, 0);
        if (sql_type == SQL_ALL_TYPES || type_modern(sql_type) == type.sql_type)
            add_type(statement, &type, offered[i].parameters);
    }
    return SQL_SUCCESS;
}
