#include "tpcds/dataset/files.h"

#include "tpcds/dataset/manifest/summaries.h"
#include "tpcds/dataset/manifest/verification.h"
#include "tpcds/dataset/write/file_writer.h"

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
    return files->listing != NULL;
}

bool dataset_files_check_complete(const DatasetFiles *files, TableSet tables, GError **error)
{
    if (dataset_listing_check_complete(files->listing, files->dataset, files->manifest, tables, error))
        return true;
    g_prefix_error(error, "%s: ", storage_uri(files->storage));
    return false;
}

/* An engine may have removed our files from a table that it has changed. */
static bool check_unchanged_tables(const DatasetFiles *files, GError **error)
{
    return dataset_files_check_complete(files, files->tables & ~files->listing->changed, error);
}

bool dataset_files_refresh(DatasetFiles *files, GError **error)
{
    return read_state(files, error) && check_unchanged_tables(files, error);
}

DatasetFiles *dataset_files_read(Storage *storage, TableSet tables, GError **error)
{
    DatasetSpec spec;
    if (!manifest_read_spec(storage, &spec, error))
        return NULL;
    if (spec.scale == 0) {
        error_set(error, ERROR_FAILED,
                  "%s holds no data set; check --location, or write one with tpcds gen. `tpcds list --json` shows "
                  "where each lies",
                  storage_uri(storage));
        return NULL;
    }
    g_autoptr(DatasetFiles) files = g_new(DatasetFiles, 1);
    *files = (DatasetFiles){ .storage = storage, .dataset = dataset_new(&spec, error), .tables = tables };
    if (!files->dataset || !read_state(files, error))
        return NULL;
    return g_steal_pointer(&files);
}

DatasetFiles *dataset_files_open(Storage *storage, TableSet tables, GError **error)
{
    g_autoptr(DatasetFiles) files = dataset_files_read(storage, tables, error);
    return files && check_unchanged_tables(files, error) ? g_steal_pointer(&files) : NULL;
}

void dataset_files_free(DatasetFiles *files)
{
    if (!files)
        return;
    for (size_t i = 0; i < TPCDS_TABLE_COUNT; i++)
        metadata_receipt_free(files->receipts[i]);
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
           dataset_files_refresh(files, error);
}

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
    g_autoptr(DatasetSketches) sketches = dataset_sketches_read(files->storage, files->manifest, threads, error);
    return sketches &&
           dataset_summaries_read(files->storage, files->dataset, records, files->tables, NULL, NULL, error);
}
