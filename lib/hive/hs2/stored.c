/* Batches that are fetched before they are asked for. Each stays in the reply that brought it. */
#include "hive/hs2/internal.h"

typedef struct {
    ThriftMessage reply;
    const ThriftValue *row_set; /* inside the reply */
    size_t first_row;
} StoredBatch;

static void stored_batch_clear(void *batch)
{
    thrift_message_clear(&((StoredBatch *)batch)->reply);
}

static void note_longest(Hs2Column *column, size_t rows)
{
    if (column->values.item != THRIFT_STRING)
        return;
    for (size_t row = 0; row < rows; row++) {
        size_t length;
        thrift_load_string(&column->values, row, &length);
        if (!hs2_is_null(column, row))
            column->longest = MAX(column->longest, length);
    }
}

/* Takes over the operation's current batch, and returns the memory that it occupies. */
static size_t store_batch(Hs2Operation *operation)
{
    Hs2Result *result = &operation->result;
    for (size_t i = 0; i < result->width; i++)
        note_longest(&result->columns[i], result->rows);
    StoredBatch batch = { .reply = operation->batch, .row_set = operation->row_set, .first_row = result->stored_rows };
    g_array_append_val(operation->stored, batch);
    operation->batch = (ThriftMessage){ 0 };
    result->stored_rows += result->rows;
    result->rows = 0;
    return batch.reply.bytes.capacity + batch.reply.values.capacity + batch.reply.starts.capacity;
}

bool hs2_read_ahead(Hs2Operation *operation, size_t most_bytes, size_t most_rows, GError **error)
{
    Hs2Result *result = &operation->result;
    operation->stored = g_array_new(false, false, sizeof(StoredBatch));
    g_array_set_clear_func(operation->stored, stored_batch_clear);
    operation->next_stored = 0;
    for (size_t bytes = 0; bytes < most_bytes && !result->all_stored;) {
        if (!hs2_fetch_from_server(operation, error))
            return false;
        if (result->rows > 0)
            bytes += store_batch(operation);
        result->all_stored = operation->exhausted || result->stored_rows >= most_rows;
    }
    return true;
}

/* The batch was checked when it arrived. */
static const StoredBatch *load_stored(Hs2Operation *operation, size_t index)
{
    const StoredBatch *batch = &g_array_index(operation->stored, StoredBatch, index);
    if (!hs2_result_load(&operation->result, batch->row_set, NULL))
        g_assert_not_reached();
    operation->next_stored = index + 1;
    return batch;
}

bool hs2_fetch(Hs2Operation *operation, GError **error)
{
    if (!operation->stored || operation->next_stored == operation->stored->len)
        return hs2_fetch_from_server(operation, error);
    load_stored(operation, operation->next_stored);
    return true;
}

size_t hs2_seek(Hs2Operation *operation, size_t row)
{
    if (operation->stored->len == 0)
        return 0;
    size_t low = 0, high = operation->stored->len;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (g_array_index(operation->stored, StoredBatch, middle).first_row <= row)
            low = middle;
        else
            high = middle;
    }
    return row - load_stored(operation, low)->first_row;
}
