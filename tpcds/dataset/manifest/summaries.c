#include "tpcds/dataset/manifest/summaries.h"

#include <pthread.h>

#include "base/bytes.h"
#include "base/pool.h"

/* No column has a longer value, so a summary that claims one is damaged. */
enum { LONGEST_VALUE = 1024 };

/* ---- The stored form: the metrics after their length in four bytes, if there are any, and the packed summaries */

void dataset_summary_pack(const FormatWriter *writer, size_t field_count, IcebergMetrics *metrics, GString *out)
{
    if (metrics) {
        g_autoptr(GString) bytes = g_string_sized_new(1024);
        iceberg_metrics_take(metrics, bytes);
        bytes_append(out, &(uint32_t){ (uint32_t)bytes->len }, sizeof(uint32_t));
        bytes_append(out, bytes->str, bytes->len);
    }
    for (size_t i = 0; i < field_count; i++)
        format_summary_pack(&format_writer_summaries(writer)[i], out);
}

static bool take_apart(const Dataset *dataset, const ManifestRecord *record, const GString *file,
                       DatasetFileSummary *summary)
{
    if (record->summary_offset + record->summary_length > file->len)
        return false;
    const uint8_t *start = (const uint8_t *)file->str + record->summary_offset;
    *summary = (DatasetFileSummary){ .columns = start, .end = start + record->summary_length };
    if (!dataset_traits(dataset)->has_metadata)
        return true;
    uint32_t length;
    if (record->summary_length < sizeof length)
        return false;
    memcpy(&length, start, sizeof length);
    if (length > record->summary_length - sizeof length)
        return false;
    summary->metrics = (const char *)start + sizeof length;
    summary->metrics_length = length;
    summary->columns = start + sizeof length + length;
    return true;
}

static bool fits_rows(const FormatColumnSummary *summary, int64_t rows)
{
    return summary->values >= 0 && summary->values <= rows && summary->nulls == rows - summary->values &&
           summary->total_length >= 0 && summary->total_length <= summary->values * LONGEST_VALUE;
}

bool dataset_summary_unpack_columns(const DatasetFileSummary *summary, const ManifestRecord *record,
                                    FormatColumnSummary *columns, size_t column_count)
{
    const uint8_t *cursor = summary->columns;
    for (size_t i = 0; i < column_count; i++) {
        if (!format_summary_unpack(&columns[i], &cursor, summary->end) || !fits_rows(&columns[i], record->rows))
            return false;
    }
    return cursor == summary->end;
}

/* ---- Reading. A file of summaries holds those of many records, each at its own offset. */

typedef struct {
    Storage *storage;
    const Dataset *dataset;
    const char **paths;
    GHashTable *records; /* from a path to a GPtrArray of ManifestRecord * */
    DatasetSummaryConsumer consume;
    void *context;
    pthread_mutex_t lock;
} Reading;

static bool consume_all(const Reading *reading, const GPtrArray *records, const GString *file)
{
    for (guint i = 0; i < records->len; i++) {
        DatasetFileSummary summary;
        if (!take_apart(reading->dataset, records->pdata[i], file, &summary))
            return false;
        if (reading->consume && !reading->consume(reading->context, records->pdata[i], &summary))
            return false;
    }
    return true;
}

static bool read_file(void *context, size_t task, int worker G_GNUC_UNUSED, GError **error)
{
    Reading *reading = context;
    const char *path = reading->paths[task];
    g_autoptr(GString) file = manifest_read_summaries(reading->storage, path, error);
    if (!file)
        return false;
    pthread_mutex_lock(&reading->lock);
    bool fits = consume_all(reading, g_hash_table_lookup(reading->records, path), file);
    pthread_mutex_unlock(&reading->lock);
    return fits || fail(error, ERROR_FAILED, "%s/%s does not fit its records; delete it and load again",
                        storage_uri(reading->storage), path);
}

static GHashTable *group_by_file(const GArray *records, TableSet tables)
{
    GHashTable *groups = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < records->len; i++) {
        ManifestRecord *record = &g_array_index(records, ManifestRecord, i);
        if (!record->summary_file || !table_set_contains(tables, record->range.table))
            continue;
        if (!g_hash_table_contains(groups, record->summary_file))
            g_hash_table_insert(groups, (void *)record->summary_file, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(groups, record->summary_file), record);
    }
    return groups;
}

bool dataset_summaries_read(Storage *storage, const Dataset *dataset, const GArray *records, TableSet tables,
                            DatasetSummaryConsumer consume, void *context, GError **error)
{
    g_autoptr(GHashTable) groups = group_by_file(records, tables);
    guint count;
    g_autofree const char **paths = (const char **)g_hash_table_get_keys_as_array(groups, &count);
    Reading reading = {
        .storage = storage,
        .dataset = dataset,
        .paths = paths,
        .records = groups,
        .consume = consume,
        .context = context,
        .lock = PTHREAD_MUTEX_INITIALIZER,
    };
    return pool_run(MIN(storage_parallelism(storage), MANIFEST_SUMMARY_READERS), count, read_file, &reading, error);
}
