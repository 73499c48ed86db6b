#include "odbc/driver/values/row_store.h"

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

/* The buffer of texts moves as it grows, so a stored value holds its text's offset, in `integer`. */
bool driver_row_store_append(DriverRowStore *store, DriverValue value, GError **error)
{
    if (value.kind == DRIVER_VALUE_TEXT) {
        if (!append(&store->texts, value.text, value.length, error))
            return false;
        value.integer = (int64_t)(store->texts.length - value.length);
    }
    return append(&store->values, &value, sizeof value, error);
}

static DriverValue resolve(const DriverRowStore *store, DriverValue value)
{
    if (value.kind == DRIVER_VALUE_TEXT)
        value.text = (const char *)store->texts.data + value.integer;
    return value;
}

DriverValue driver_row_store_get(const DriverRowStore *store, size_t index)
{
    return resolve(store, ((const DriverValue *)store->values.data)[index]);
}

static int compare_values(DriverValue a, DriverValue b)
{
    if (a.kind != b.kind)
        return a.kind < b.kind ? -1 : 1;
    if (a.kind == DRIVER_VALUE_INTEGER)
        return (a.integer > b.integer) - (a.integer < b.integer);
    if (a.kind != DRIVER_VALUE_TEXT)
        return 0;
    int order = memcmp(a.text, b.text, MIN(a.length, b.length));
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

typedef struct {
    const DriverRowStore *store;
    const int *keys;
} Order;

static int compare_rows(const void *a, const void *b, void *context)
{
    const Order *by = context;
    int order = 0;
    for (const int *key = by->keys; *key && order == 0; key++)
        order = compare_values(resolve(by->store, ((const DriverValue *)a)[*key - 1]),
                               resolve(by->store, ((const DriverValue *)b)[*key - 1]));
    return order;
}

void driver_row_store_sort(DriverRowStore *store, size_t width, const int *keys)
{
    size_t row_size = width * sizeof(DriverValue);
    if (store->values.length > 0)
        qsort_r(store->values.data, store->values.length / row_size, row_size, compare_rows,
                &(Order){ .store = store, .keys = keys });
}

void driver_row_store_reset(DriverRowStore *store)
{
    store->values.length = store->texts.length = 0;
}

void driver_row_store_clear(DriverRowStore *store)
{
    g_free(store->values.data);
    g_free(store->texts.data);
}
