#include "tpcds/dataset/stored.h"

#include <pthread.h>

#include "base/pool.h"
#include "tpcds/dataset/produce.h"
#include "tpcds/dataset/verification.h"

/* Each holds a file, and all the files together can take gigabytes. */
enum { SUMMARY_READERS = 16 };

static bool read_state(Stored *stored, GError **error)
{
    g_clear_pointer(&stored->census, census_free);
    manifest_free(stored->manifest);
    if (!(stored->manifest = manifest_read(stored->storage, stored->dataset, NULL, error)))
        return false;
    if (!stored->tables)
        stored->tables = stored->manifest->tables ? stored->manifest->tables : ALL_TABLES;
    stored->census = census_take(stored->storage, stored->dataset, stored->manifest, stored->tables, error);
    if (!stored->census)
        return false;
    bool whole = census_check_whole(stored->census, stored->dataset, stored->manifest, stored->tables, error);
    if (!whole)
        g_prefix_error(error, "%s: ", storage_uri(stored->storage));
    return whole;
}

Stored *stored_open(Storage *storage, TableSet tables, GError **error)
{
    DatasetSpec spec;
    if (!manifest_read_spec(storage, &spec, error))
        return NULL;
    if (spec.scale == 0) {
        error_set(error, ERROR_FAILED, "%s holds no data set; check --location, or write one with tpcds gen",
                  storage_uri(storage));
        return NULL;
    }
    g_autoptr(Stored) stored = g_new(Stored, 1);
    *stored = (Stored){ .storage = storage, .dataset = dataset_new(&spec, error), .tables = tables };
    return stored->dataset && read_state(stored, error) ? g_steal_pointer(&stored) : NULL;
}

void stored_free(Stored *stored)
{
    if (!stored)
        return;
    census_free(stored->census);
    manifest_free(stored->manifest);
    dataset_free(stored->dataset);
    g_free(stored);
}

void stored_save_verified(const Stored *stored)
{
    verification_save(stored->storage, stored->dataset, &(Share){ .tables = stored->tables, .shards = 1 },
                      stored->census->records);
}

bool stored_summarize(Stored *stored, TableSet tables, int threads, GError **error)
{
    g_autoptr(GArray) lacking = g_array_new(false, false, sizeof(Record));
    for (guint i = 0; i < stored->census->records->len; i++) {
        const Record *record = &g_array_index(stored->census->records, Record, i);
        if (record->rows && !record->summary_file && tables & table_bit(record->piece.table))
            g_array_append_vals(lacking, record, 1);
    }
    if (!lacking->len)
        return true;
    /* Generating the rows again is faster than reading them back. */
    g_autoptr(Journal) journal = journal_new(stored->storage, stored->dataset, &(Share){ tables, 0, 1 });
    return produce(stored->dataset, stored->storage, journal, lacking, PRODUCE_SUMMARIES, threads, error) &&
           read_state(stored, error);
}

/* ---- Reading summaries */

typedef struct {
    Storage *storage;
    const char **files;
    SummaryUser use;
    void *context;
    pthread_mutex_t lock;
} SummaryReading;

static bool read_summary_file(void *context, size_t task, int worker G_GNUC_UNUSED, GError **error)
{
    SummaryReading *reading = context;
    const char *file = reading->files[task];
    g_autoptr(GString) bytes = manifest_read_summaries(reading->storage, file, error);
    if (!bytes || !reading->use)
        return bytes != NULL;
    pthread_mutex_lock(&reading->lock);
    bool fits = reading->use(reading->context, file, bytes);
    pthread_mutex_unlock(&reading->lock);
    return fits || fail(error, ERROR_FAILED, "%s/%s does not fit its records; delete it and load again",
                        storage_uri(reading->storage), file);
}

bool stored_read_summaries(const Stored *stored, TableSet tables, SummaryUser use, void *context, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < stored->census->records->len; i++) {
        const Record *record = &g_array_index(stored->census->records, Record, i);
        if (record->summary_file && tables & table_bit(record->piece.table))
            g_hash_table_add(seen, (void *)record->summary_file);
    }
    guint count;
    g_autofree const char **files = (const char **)g_hash_table_get_keys_as_array(seen, &count);
    SummaryReading reading = { stored->storage, files, use, context, PTHREAD_MUTEX_INITIALIZER };
    return pool_run(MIN(storage_parallelism(stored->storage), SUMMARY_READERS), count, read_summary_file, &reading,
                    error);
}

/* ---- Verifying */

bool stored_verify(const Stored *stored, int threads, GError **error)
{
    GArray *records = stored->census->records;
    for (guint i = 0; i < records->len; i++) {
        Record *record = &g_array_index(records, Record, i);
        if (record->rows && record->state == RECORD_TRUSTED)
            record->state = RECORD_DOUBTED;
    }
    if (!verification_run(stored->storage, stored->dataset, records, threads, error))
        return false;

    g_autoptr(GString) damaged = g_string_new(NULL);
    for (guint i = 0; i < records->len; i++) {
        const Record *record = &g_array_index(records, Record, i);
        if (record->state != RECORD_DAMAGED)
            continue;
        g_autofree char *path = piece_path(stored->dataset, &record->piece);
        g_string_append_printf(damaged, "  %s\n", path);
    }
    if (damaged->len)
        return fail(error, ERROR_FAILED,
                    "these files in %s differ from their checksums:\n%sDelete them, and run tpcds gen again.",
                    storage_uri(stored->storage), damaged->str);
    return stored_read_summaries(stored, stored->tables, NULL, NULL, error);
}
