/* Rows that the driver holds itself. A server decides how many, so a shortage of memory is an error. */
#include "odbc/driver/driver.h"

static bool append(NetBuffer *buffer, const void *data, size_t length, GError **error)
{
    if (buffer->length + length > NET_MAX_MESSAGE)
        return fail(error, ERROR_FAILED, "the rows that must be held at once take more than the limit of 1 GiB");
    if (!net_buffer_reserve(buffer, buffer->length + length + 1, error))
        return false;
    memcpy(buffer->data + buffer->length, data, length);
    buffer->length += length;
    return true;
}

/* The texts move as they grow, so a value holds its text's offset. */
bool table_append(Table *table, Value value, GError **error)
{
    if (value.kind == VALUE_TEXT) {
        if (!append(&table->texts, value.text, value.length, error))
            return false;
        value.integer = (int64_t)(table->texts.length - value.length);
    }
    return append(&table->values, &value, sizeof value, error);
}

static Value resolve(const Table *table, Value value)
{
    if (value.kind == VALUE_TEXT)
        value.text = (const char *)table->texts.data + value.integer;
    return value;
}

Value table_get(const Table *table, size_t index)
{
    return resolve(table, ((const Value *)table->values.data)[index]);
}

static int compare_values(Value a, Value b)
{
    if (a.kind != b.kind)
        return a.kind < b.kind ? -1 : 1;
    if (a.kind == VALUE_INTEGER)
        return (a.integer > b.integer) - (a.integer < b.integer);
    if (a.kind != VALUE_TEXT)
        return 0;
    int order = memcmp(a.text, b.text, MIN(a.length, b.length));
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

typedef struct {
    const Table *table;
    const int *keys;
} Order;

static int compare_rows(const void *a, const void *b, void *context)
{
    const Order *by = context;
    int order = 0;
    for (const int *key = by->keys; *key && order == 0; key++)
        order = compare_values(resolve(by->table, ((const Value *)a)[*key - 1]),
                               resolve(by->table, ((const Value *)b)[*key - 1]));
    return order;
}

void table_sort(Table *table, size_t width, const int *keys)
{
    size_t row_size = width * sizeof(Value);
    if (table->values.length > 0)
        qsort_r(table->values.data, table->values.length / row_size, row_size, compare_rows, &(Order){ table, keys });
}

void table_empty(Table *table)
{
    table->values.length = table->texts.length = 0;
}

void table_clear(Table *table)
{
    g_free(table->values.data);
    g_free(table->texts.data);
}
