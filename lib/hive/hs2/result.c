/* Decodes the description of a result, and its batches. */
#include "hive/hs2/internal.h"

enum { MAX_COLUMNS = G_MAXINT16, MAX_NAME_CHARACTERS = 4000, DEFAULT_DIGITS = 38, DEFAULT_SCALE = 18 };

static const ThriftValue *first_item(const ThriftValue *parent)
{
    return parent && parent->span > 1 ? parent + 1 : NULL;
}

static int qualifier(const ThriftValue *type, const char *name, int fallback, int limit)
{
    const ThriftValue *value = thrift_field(thrift_lookup(thrift_field(thrift_field(type, 2), 1), name), 1);
    return value ? (int)CLAMP(thrift_int(value), 0, limit) : fallback;
}

static void describe_column(Hs2Column *column, const ThriftValue *description)
{
    g_autofree char *name = thrift_excerpt(thrift_field(description, 1), (MAX_NAME_CHARACTERS + 1) * sizeof(gunichar));
    /* Spark names a column by its whole expression, and ODBC gives the length of a name 16 bits. */
    if (name && g_utf8_strlen(name, -1) > MAX_NAME_CHARACTERS)
        memcpy(g_utf8_offset_to_pointer(name, MAX_NAME_CHARACTERS - 3), "...", sizeof "...");
    column->name = g_strdup(name ? name : "");
    column->table = g_strdup("");

    const ThriftValue *type = thrift_field(first_item(thrift_field(thrift_field(description, 2), 1)), 1);
    uint64_t number = (uint64_t)thrift_int(thrift_field(type, 1));
    column->type = type && number < HS2_TYPE_COUNT ? (Hs2Type)number : HS2_STRING;
    if (column->type == HS2_DECIMAL) {
        column->size = qualifier(type, "precision", DEFAULT_DIGITS, G_MAXINT8);
        column->scale = qualifier(type, "scale", DEFAULT_SCALE, G_MAXINT8);
    } else {
        column->size = qualifier(type, "characterMaximumLength", 0, G_MAXINT32 / 4);
    }
}

bool hs2_result_describe(Hs2Result *result, const ThriftValue *schema, GError **error)
{
    const ThriftValue *columns = thrift_field(schema, 1);
    if (!columns)
        return true;
    if (columns->item != THRIFT_STRUCT || columns->count > MAX_COLUMNS)
        return fail(error, ERROR_PROTOCOL, "the result's description is malformed, or has over %d columns",
                    MAX_COLUMNS);
    result->columns = g_try_new0(Hs2Column, columns->count + 1);
    if (!result->columns)
        return fail(error, ERROR_FAILED, "out of memory for a result of %u columns", columns->count);
    THRIFT_FOREACH (description, columns)
        describe_column(&result->columns[result->width++], description);
    return true;
}

/* A column is a union of structs that each hold the values and a bitmap of NULLs. */
static bool load_column(Hs2Column *column, const ThriftValue *choice)
{
    const ThriftValue *values = thrift_field(first_item(choice), 1), *nulls = thrift_field(first_item(choice), 2);
    if (!values || values->type != THRIFT_LIST || values->span > 1 || !nulls || nulls->type != THRIFT_STRING)
        return false;
    column->values = *values;
    column->nulls = nulls->data;
    column->null_bytes = nulls->count;
    return true;
}

bool hs2_result_load(Hs2Result *result, const ThriftValue *row_set, GError **error)
{
    const ThriftValue *columns = thrift_field(row_set, 3), *blob = thrift_field(row_set, 4);
    result->rows = 0;
    if (first_item(thrift_field(row_set, 2)) || (blob && blob->count > 0))
        return fail(error, ERROR_PROTOCOL, "the server sent rows in a form that was not agreed");
    if (!first_item(columns))
        return true;
    size_t loaded = 0;
    THRIFT_FOREACH (choice, columns) {
        if (loaded == result->width || !load_column(&result->columns[loaded], choice) ||
            result->columns[loaded].values.count != result->columns[0].values.count)
            break;
        loaded++;
    }
    if (loaded == 0 || loaded != result->width || loaded != columns->count)
        return fail(error, ERROR_PROTOCOL, "a batch of rows does not match the result's description");
    result->rows = result->columns[0].values.count;
    return true;
}

void hs2_result_clear(Hs2Result *result)
{
    for (size_t i = 0; i < result->width; i++) {
        g_free(result->columns[i].name);
        g_free(result->columns[i].table);
    }
    g_free(result->columns);
    *result = (Hs2Result){ 0 };
}
