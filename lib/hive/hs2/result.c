/* Decodes the description of a result, and its batches. */
#include "hive/hs2/internal.h"

enum { MAX_COLUMNS = G_MAXINT16, MAX_NAME_CHARACTERS = 4000, DEFAULT_DIGITS = 38, DEFAULT_SCALE = 18 };

/* A Thrift list is used as a vector just as it arrived. */
G_STATIC_ASSERT((int)WIRE_STRING_GAP == (int)THRIFT_LENGTH_BYTES && (int)WIRE_STRING_PADDING <= (int)THRIFT_PADDING);

/* Indexed by TTypeId. */
static const WireType types[TCLI_TYPE_ID_COUNT] = {
    [0] = WIRE_BOOLEAN,
    [1] = WIRE_TINYINT,
    [2] = WIRE_SMALLINT,
    [3] = WIRE_INT,
    [4] = WIRE_BIGINT,
    [5] = WIRE_FLOAT,
    [6] = WIRE_DOUBLE,
    [7] = WIRE_STRING,
    [8] = WIRE_TIMESTAMP,
    [9] = WIRE_BINARY,
    [10] = WIRE_ARRAY,
    [11] = WIRE_MAP,
    [12] = WIRE_STRUCT,
    [13] = WIRE_UNION,
    [14] = WIRE_USER_DEFINED,
    [15] = WIRE_DECIMAL,
    [16] = WIRE_NULL,
    [17] = WIRE_DATE,
    [18] = WIRE_VARCHAR,
    [19] = WIRE_CHAR,
    [20] = WIRE_INTERVAL_YEAR_MONTH,
    [21] = WIRE_INTERVAL_DAY_TIME,
    [22] = WIRE_TIMESTAMP_LOCAL,
};

/* The first item of a list of structs, or the one field of a union; NULL when there is none. */
static const ThriftValue *first_item(const ThriftValue *parent)
{
    return parent && parent->span > 1 ? parent + 1 : NULL;
}

static int qualifier(const ThriftValue *type, const char *name, int fallback, int limit)
{
    const ThriftValue *qualifiers = thrift_field(thrift_field(type, TCLI_PRIMITIVE_QUALIFIERS), TCLI_QUALIFIERS_MAP);
    const ThriftValue *value = thrift_field(thrift_lookup(qualifiers, name), TCLI_QUALIFIER_INT);
    return value ? (int)CLAMP(thrift_int(value), 0, limit) : fallback;
}

static void describe_column(WireColumn *column, const ThriftValue *description)
{
    g_autofree char *name =
        thrift_excerpt(thrift_field(description, TCLI_COLUMN_NAME), (MAX_NAME_CHARACTERS + 1) * sizeof(gunichar));
    /* Spark names a column by its whole expression, and ODBC gives the length of a name 16 bits. */
    if (name && g_utf8_strlen(name, -1) > MAX_NAME_CHARACTERS)
        memcpy(g_utf8_offset_to_pointer(name, MAX_NAME_CHARACTERS - 3), "...", sizeof "...");
    column->name = g_strdup(name ? name : "");
    column->table = g_strdup("");

    const ThriftValue *entries = thrift_field(thrift_field(description, TCLI_COLUMN_TYPE), TCLI_TYPE_ENTRIES);
    const ThriftValue *type = thrift_field(first_item(entries), TCLI_ENTRY_PRIMITIVE);
    uint64_t id = (uint64_t)thrift_int(thrift_field(type, TCLI_PRIMITIVE_TYPE_ID));
    column->type = type && id < TCLI_TYPE_ID_COUNT ? types[id] : WIRE_STRING;
    if (column->type == WIRE_DECIMAL) {
        column->size = qualifier(type, "precision", DEFAULT_DIGITS, G_MAXINT8);
        column->scale = qualifier(type, "scale", DEFAULT_SCALE, G_MAXINT8);
    } else {
        column->size = qualifier(type, "characterMaximumLength", 0, G_MAXINT32 / 4);
    }
}

bool hs2_result_describe(WireResult *result, const ThriftValue *schema, GError **error)
{
    const ThriftValue *columns = thrift_field(schema, TCLI_SCHEMA_COLUMNS);
    if (!columns)
        return true;
    if (columns->item != THRIFT_STRUCT || columns->count > MAX_COLUMNS)
        return fail(error, ERROR_PROTOCOL, "the result's description is malformed, or has over %d columns",
                    MAX_COLUMNS);
    result->columns = g_try_new0(WireColumn, columns->count + 1);
    if (!result->columns)
        return fail(error, ERROR_FAILED, "out of memory for a result of %u columns", columns->count);
    THRIFT_FOREACH (description, columns)
        describe_column(&result->columns[result->width++], description);
    return true;
}

static WireItem item_of(const ThriftValue *list)
{
    switch (list->item) {
    case THRIFT_BOOL:
        return WIRE_ITEM_BOOLEAN;
    case THRIFT_I16:
        return WIRE_ITEM_INT16;
    case THRIFT_I32:
        return WIRE_ITEM_INT32;
    case THRIFT_I64:
        return WIRE_ITEM_INT64;
    case THRIFT_DOUBLE:
        return WIRE_ITEM_DOUBLE;
    case THRIFT_STRING:
        return WIRE_ITEM_STRING;
    default: /* THRIFT_BYTE, or an empty list of anything */
        return WIRE_ITEM_INT8;
    }
}

/* A TColumn is a union of structs that each hold a list of values and a bitmap of NULLs. */
static bool load_vector(WireVector *vector, const ThriftValue *column, size_t *rows)
{
    const ThriftValue *values = thrift_field(first_item(column), TCLI_VECTOR_VALUES);
    const ThriftValue *nulls = thrift_field(first_item(column), TCLI_VECTOR_NULLS);
    /* A list of numbers or strings has no ThriftValues inside it. */
    if (!values || values->type != THRIFT_LIST || values->span > 1 || !nulls || nulls->type != THRIFT_STRING)
        return false;
    *vector = (WireVector){
        .item = item_of(values),
        .data = values->data,
        .starts = values->starts,
        .nulls = nulls->data,
        .null_bytes = nulls->count,
    };
    *rows = values->count;
    return true;
}

bool hs2_result_load(WireResult *result, const ThriftValue *row_set, GError **error)
{
    const ThriftValue *columns = thrift_field(row_set, TCLI_ROW_SET_COLUMNS);
    const ThriftValue *blob = thrift_field(row_set, TCLI_ROW_SET_BLOB);
    result->rows = 0;
    if (first_item(thrift_field(row_set, TCLI_ROW_SET_ROWS)) || (blob && blob->count > 0))
        return fail(error, ERROR_PROTOCOL, "the server sent rows in a form that was not agreed");
    if (!first_item(columns))
        return true;
    size_t loaded = 0, batch_rows = 0;
    THRIFT_FOREACH (column, columns) {
        size_t rows;
        if (loaded == result->width || !load_vector(&result->columns[loaded].values, column, &rows))
            break;
        if (loaded > 0 && rows != batch_rows)
            break;
        batch_rows = rows;
        loaded++;
    }
    if (loaded == 0 || loaded != result->width || loaded != columns->count)
        return fail(error, ERROR_PROTOCOL, "a batch of rows does not match the result's description");
    result->rows = batch_rows;
    return true;
}
