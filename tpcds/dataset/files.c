#include "tpcds/dataset/files.h"

#include <pthread.h>

#include "base/pool.h"
#include "tpcds/dataset/manifest/verification.h"
#include "tpcds/dataset/write/file_writer.h"

/* Each reader holds one file of summaries in memory. All of the files together can take gigabytes. */
enum { SUMMARY_READERS = 16 };

/* Reads the manifest and the folders anew. */
static bool read_state(DatasetFiles *files, GError **error)
{
    g_clear_pointer(&files->listing, dataset_listing_free);
    manifest_free(files->manifest);
    if (!(files->manifest = manifest_read(files->storage, files->dataset, NULL, error)))
        return false;
    if (!files->tables)
        files->tables = files->manifest->tables ? files->manifest->tables : TABLE_SET_ALL;
    files->listing = dataset_listing_read(files->storage, files->dataset, files->manifest, files->tables, error);
    if (!files->listing)
        return false;
    bool whole = dataset_listing_check_complete(files->listing, files->dataset, files->manifest, files->tables, error);
    if (!whole)
        g_prefix_error(error, "%s: ", storage_uri(files->storage));
    return whole;
}

DatasetFiles *dataset_files_open(Storage *storage, TableSet tables, GError **error)
{
    DatasetSpec spec;
    if (!manifest_read_spec(storage, &spec, error))
        return NULL;
    if (spec.scale == 0) {
        error_set(error, ERROR_FAILED, "%s holds no data set; check --location, or write one with tpcds gen",
                  storage_uri(storage));
        return NULL;
    }
    g_autoptr(DatasetFiles) files = g_new(DatasetFiles, 1);
    *files = (DatasetFiles){ .storage = storage, .dataset = dataset_new(&spec, error), .tables = tables };
    if (!files->dataset || !read_state(files, error))
        return NULL;
    return g_steal_pointer(&files);
}

void dataset_files_free(DatasetFiles *files)
{
    if (!files)
        return;
    dataset_listing_free(files->listing);
    manifest_free(files->manifest);
    dataset_free(files->dataset);
    g_free(files);
}

void dataset_files_save_verified(const DatasetFiles *files)
{
    verification_save(files->storage, files->dataset, &(DatasetShard){ .tables = files->tables, .count = 1 },
                      files->listing->records);
}

bool dataset_files_summarize(DatasetFiles *files, TableSet tables, int threads, GError **error)
{
    g_autoptr(GArray) lacking = g_array_new(false, false, sizeof(ManifestRecord));
    for (guint i = 0; i < files->listing->records->len; i++) {
        const ManifestRecord *record = &g_array_index(files->listing->records, ManifestRecord, i);
        if (record->rows && !record->summary_file && table_set_contains(tables, record->range.table))
            g_array_append_vals(lacking, record, 1);
    }
    if (!lacking->len)
        return true;
    /* Generating the rows again is faster than reading them back. */
    g_autoptr(ManifestJournal) journal =
        manifest_journal_new(files->storage, files->dataset, &(DatasetShard){ .tables = tables, .count = 1 });
    return file_writer_run(files->dataset, files->storage, journal, lacking, FILE_WRITER_SUMMARIES, threads, error) &&
           read_state(files, error);
}

/* ---- Reading summaries */

typedef struct {
    Storage *storage;
    const char **paths;
    DatasetSummaryConsumer consume;
    void *context;
    pthread_mutex_t lock;
} SummaryReading;

static bool read_summary_file(void *context, size_t task, int worker G_GNUC_UNUSED, GError **error)
{
    SummaryReading *reading = context;
    const char *file = reading->paths[task];
    g_autoptr(GString) bytes = manifest_read_summaries(reading->storage, file, error);
    if (!bytes || !reading->consume)
        return bytes != NULL;
    pthread_mutex_lock(&reading->lock);
    bool fits = reading->consume(reading->context, file, bytes);
    pthread_mutex_unlock(&reading->lock);
    return fits || fail(error, ERROR_FAILED, "%s/%s does not fit its records; delete it and load again",
                        storage_uri(reading->storage), file);
}

bool dataset_files_read_summaries(const DatasetFiles *files, TableSet tables, DatasetSummaryConsumer consume,
                                  void *context, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < files->listing->records->len; i++) {
        const ManifestRecord *record = &g_array_index(files->listing->records, ManifestRecord, i);
        if (record->summary_file && table_set_contains(tables, record->range.table))
            g_hash_table_add(seen, (void *)record->summary_file);
    }
    guint count;
    g_autofree const char **paths = (const char **)g_hash_table_get_keys_as_array(seen, &count);
    SummaryReading reading = {
        .storage = files->storage,
        .paths = paths,
        .consume = consume,
        .context = context,
        .lock = PTHREAD_MUTEX_INITIALIZER,
    };
    return pool_run(MIN(storage_parallelism(files->storage), SUMMARY_READERS), count, read_summary_file, &reading,
                    error);
}

/* ---- Verifying */

bool dataset_files_verify(const DatasetFiles *files, int threads, GError **error)
{
    GArray *records = files->listing->records;
    for (guint i = 0; i < records->len; i++) {
        ManifestRecord *record = &g_array_index(records, ManifestRecord, i);
        if (record->rows && record->state == MANIFEST_RECORD_TRUSTED)
            record->state = MANIFEST_RECORD_SUSPECT;
    }
    if (!verification_run(files->storage, files->dataset, records, threads, error))
        return false;

    g_autoptr(GString) damaged = g_string_new(NULL);
    for (guint i = 0; i < records->len; i++) {
        const ManifestRecord *record = &g_array_index(records, ManifestRecord, i);
        if (record->state != MANIFEST_RECORD_DAMAGED)
            continue;
        g_autofree char *path = file_range_path(files->dataset, &record->range);
        g_string_append_printf(damaged, "  %s\n", path);
    }
    if (damaged->len)
        return fail(error, ERROR_FAILED,
                    "these files in %s differ from their checksums:\n%sDelete them, and run tpcds gen again.",
                    storage_uri(files->storage), damaged->str);
    return dataset_files_read_summaries(files, files->tables, NULL, NULL, error);
}
