#include "tpcds/dataset/manifest/sketches.h"

#include "base/pool.h"
#include "tpcds/dataset/manifest/segment.h"

struct DatasetSketches {
    GPtrArray *tables[TPCDS_TABLE_COUNT]; /* of ThetaSketch *; indexed by the table's id, since this order is stored */
};

DatasetSketches *dataset_sketches_new(void)
{
    DatasetSketches *sketches = g_new(DatasetSketches, 1);
    TABLE_SET_FOREACH (table, TABLE_SET_ALL) {
        sketches->tables[table->id] = g_ptr_array_new_with_free_func((GDestroyNotify)theta_free);
        for (size_t i = 0; i < table->field_count; i++)
            g_ptr_array_add(sketches->tables[table->id], theta_new());
    }
    return sketches;
}

void dataset_sketches_free(DatasetSketches *sketches)
{
    if (!sketches)
        return;
    for (size_t id = 0; id < TPCDS_TABLE_COUNT; id++)
        g_ptr_array_unref(sketches->tables[id]);
    g_free(sketches);
}

ThetaSketch *const *dataset_sketches_of(const DatasetSketches *sketches, const TpcdsTable *table)
{
    return (ThetaSketch *const *)sketches->tables[table->id]->pdata;
}

GString *dataset_sketches_encode(const DatasetSketches *sketches)
{
    GString *bytes = g_string_new(NULL);
    for (size_t id = 0; id < TPCDS_TABLE_COUNT; id++) {
        for (guint i = 0; i < sketches->tables[id]->len; i++)
            theta_serialize(sketches->tables[id]->pdata[i], bytes);
    }
    manifest_segment_append_checksum(bytes);
    return bytes;
}

static bool merge(const DatasetSketches *sketches, const GString *bytes)
{
    const uint8_t *cursor = (const uint8_t *)bytes->str, *end = cursor + bytes->len;
    for (size_t id = 0; id < TPCDS_TABLE_COUNT; id++) {
        for (guint i = 0; i < sketches->tables[id]->len; i++) {
            if (!theta_merge_serialized(sketches->tables[id]->pdata[i], &cursor, end))
                return false;
        }
    }
    return cursor == end;
}

typedef struct {
    Storage *storage;
    const GPtrArray *paths;
    const DatasetSketches *sketches;
} Reading;

static bool read_file(void *context, size_t task, int worker G_GNUC_UNUSED, GError **error)
{
    const Reading *reading = context;
    const char *path = reading->paths->pdata[task];
    g_autoptr(GString) bytes = manifest_read_summaries(reading->storage, path, error);
    if (!bytes)
        return false;
    return merge(reading->sketches, bytes) ||
           fail(error, ERROR_FAILED, "%s/%s does not fit the tables' columns; delete it and load again",
                storage_uri(reading->storage), path);
}

DatasetSketches *dataset_sketches_read(Storage *storage, const Manifest *manifest, int threads, GError **error)
{
    g_autoptr(DatasetSketches) sketches = dataset_sketches_new();
    Reading reading = { .storage = storage, .paths = manifest->sketch_files, .sketches = sketches };
    int readers = MAX(threads, MIN(storage_parallelism(storage), MANIFEST_SUMMARY_READERS));
    return pool_run(readers, reading.paths->len, read_file, &reading, error) ? g_steal_pointer(&sketches) : NULL;
}
