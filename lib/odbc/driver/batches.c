#include "odbc/driver/batches.h"

typedef struct {
    WireBatchMemory memory;
    WireVector *vectors; /* one for each column */
    size_t first_row, rows;
} StoredBatch;

static void stored_batch_clear(void *data)
{
    StoredBatch *batch = data;
    batch->memory.free(batch->memory.memory);
    g_free(batch->vectors);
}

static size_t longest_string(const WireVector *vector, size_t rows)
{
    if (vector->item != WIRE_ITEM_STRING)
        return 0;
    size_t longest = 0;
    for (size_t row = 0; row < rows; row++) {
        size_t length;
        wire_vector_string_unchecked(vector, row, &length);
        if (!wire_vector_is_null(vector, row))
            longest = MAX(longest, length);
    }
    return longest;
}

/* Takes over the current batch and `vectors`, which has room for its columns. Returns the bytes that it occupies. */
static size_t store_batch(DriverStatement *statement, WireVector *vectors)
{
    DriverReadAhead *ahead = &statement->cursor.ahead;
    WireResult *result = &statement->operation->result;
    for (size_t i = 0; i < result->width; i++) {
        vectors[i] = result->columns[i].values;
        size_t longest = longest_string(&vectors[i], result->rows);
        ahead->longest[i] = MAX(ahead->longest[i], longest);
    }
    StoredBatch batch = {
        .memory = statement->wire->steal_batch(statement->operation),
        .vectors = vectors,
        .first_row = ahead->rows,
        .rows = result->rows,
    };
    g_array_append_val(ahead->batches, batch);
    ahead->rows += result->rows;
    result->rows = 0;
    return batch.memory.bytes;
}

bool driver_batches_read_ahead(DriverStatement *statement, size_t most_bytes, size_t most_rows, GError **error)
{
    DriverReadAhead *ahead = &statement->cursor.ahead;
    const WireResult *result = &statement->operation->result;
    ahead->batches = g_array_new(false, false, sizeof(StoredBatch));
    g_array_set_clear_func(ahead->batches, stored_batch_clear);
    ahead->longest = g_new0(size_t, result->width);
    for (size_t bytes = 0; bytes < most_bytes && !ahead->complete;) {
        /* Allocated first, so that a shortage of memory loses no rows. */
        g_autofree WireVector *vectors = g_try_new(WireVector, result->width);
        if (!vectors)
            return fail(error, ERROR_FAILED, "out of memory for a result of %zu columns", result->width);
        if (!statement->wire->fetch(statement->operation, error))
            return false;
        bool at_end = result->rows == 0;
        if (!at_end)
            bytes += store_batch(statement, g_steal_pointer(&vectors));
        ahead->complete = at_end || ahead->rows >= most_rows;
    }
    return true;
}

static const StoredBatch *load_stored(DriverStatement *statement, size_t index)
{
    DriverReadAhead *ahead = &statement->cursor.ahead;
    const StoredBatch *batch = &g_array_index(ahead->batches, StoredBatch, index);
    WireResult *result = &statement->operation->result;
    for (size_t i = 0; i < result->width; i++)
        result->columns[i].values = batch->vectors[i];
    result->rows = batch->rows;
    ahead->next = index + 1;
    return batch;
}

bool driver_batches_next(DriverStatement *statement, GError **error)
{
    const DriverReadAhead *ahead = &statement->cursor.ahead;
    if (!ahead->batches || ahead->next == ahead->batches->len)
        return statement->wire->fetch(statement->operation, error);
    load_stored(statement, ahead->next);
    return true;
}

size_t driver_batches_seek(DriverStatement *statement, size_t row)
{
    const GArray *batches = statement->cursor.ahead.batches;
    if (batches->len == 0)
        return 0;
    size_t low = 0, high = batches->len;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (g_array_index(batches, StoredBatch, middle).first_row <= row)
            low = middle;
        else
            high = middle;
    }
    return row - load_stored(statement, low)->first_row;
}

void driver_batches_clear(DriverReadAhead *ahead)
{
    if (ahead->batches)
        g_array_unref(ahead->batches);
    g_free(ahead->longest);
    *ahead = (DriverReadAhead){ 0 };
}
