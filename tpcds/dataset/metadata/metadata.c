#include "tpcds/dataset/metadata/metadata.h"

#include "base/bytes.h"
#include "base/log.h"
#include "base/pool.h"
#include "tpcds/dataset/load/marks.h"
#include "tpcds/dataset/manifest/sketches.h"
#include "tpcds/dataset/manifest/summaries.h"

/* ---- Which metadata a table should have */

static IcebergIdentity identify(const DatasetFiles *files, const TpcdsTable *table)
{
    g_autoptr(GString) fingerprint = g_string_new(NULL);
    g_string_printf(fingerprint, "%s\n%s\n%s\n", storage_uri(files->storage), table->name, files->dataset->identity);
    const GArray *records = files->listing->records;
    for (guint i = 0; i < records->len; i++) {
        const ManifestRecord *record = &g_array_index(records, ManifestRecord, i);
        if (manifest_record_is_file_of(record, table))
            bytes_append(fingerprint, &record->checksum, sizeof record->checksum);
    }
    return iceberg_identity_new(fingerprint->str, fingerprint->len);
}

char *dataset_metadata_own_location(const DatasetFiles *files, const TpcdsTable *table)
{
    IcebergIdentity identity = identify(files, table);
    g_autofree char *path = iceberg_metadata_path(&identity);
    return g_strjoin("/", storage_uri(files->storage), table->name, path, NULL);
}

char *dataset_metadata_latest_location(const DatasetFiles *files, const TpcdsTable *table)
{
    const char *later = files->listing->tables[tpcds_table_index(table)].engine_metadata;
    return later ? g_strconcat(storage_uri(files->storage), "/", later, NULL)
                 : dataset_metadata_own_location(files, table);
}

/* ---- Finding what is there */

static TableSet tables_in_our_care(const DatasetFiles *files)
{
    return dataset_traits(files->dataset)->has_metadata ? files->tables & ~files->listing->changed : 0;
}

static bool read_receipt(void *context, size_t task, int worker G_GNUC_UNUSED, GError **error)
{
    DatasetFiles *files = context;
    const TpcdsTable *table = &tpcds_tables[task];
    if (!table_set_contains(tables_in_our_care(files), table) || files->receipts[task])
        return true;
    IcebergIdentity identity = identify(files, table);
    const DatasetListedTable *listed = &files->listing->tables[task];
    if (listed->engine_metadata && !g_str_equal(listed->engine_identity.uuid, identity.uuid))
        return fail(error, ERROR_FAILED,
                    "%s/%s describes data files that have since been written again with other bytes; remove the data "
                    "set with tpcds drop, and generate it again",
                    storage_uri(files->storage), listed->engine_metadata);
    return !listed->metadata->len ||
           metadata_receipt_read(files->storage, table, &identity, &files->receipts[task], error);
}

static bool find_lacking(DatasetFiles *files, TableSet *lacking, GError **error)
{
    *lacking = 0;
    if (!tables_in_our_care(files))
        return true;
    if (!pool_run(storage_parallelism(files->storage), TPCDS_TABLE_COUNT, read_receipt, files, error))
        return false;
    TABLE_SET_FOREACH (table, tables_in_our_care(files)) {
        if (!files->receipts[tpcds_table_index(table)])
            *lacking |= table_set_of(table);
    }
    return true;
}

bool dataset_metadata_verify(DatasetFiles *files, GError **error)
{
    TableSet lacking;
    if (!find_lacking(files, &lacking, error))
        return false;
    g_autofree char *names = table_set_text(lacking);
    return !lacking || fail(error, ERROR_FAILED,
                            "in %s, the Iceberg metadata of these tables is missing, damaged, or was written for "
                            "another location: %s\nRun tpcds gen or tpcds load to write it.",
                            storage_uri(files->storage), names);
}

/* ---- Writing */

/* The data files of the tables that lack metadata, in the order of the listing's records. */
typedef struct {
    DatasetFiles *files;
    TableSet tables;
    const DatasetSketches *sketches;
    IcebergDataFile *data_files; /* one for each record */
    GStringChunk *strings;
} Writing;

static bool describe_data_file(void *context, const ManifestRecord *record, const DatasetFileSummary *summary)
{
    const Writing *writing = context;
    const ManifestRecord *first = &g_array_index(writing->files->listing->records, ManifestRecord, 0);
    g_autofree char *path = file_range_path(writing->files->dataset, &record->range);
    writing->data_files[record - first] = (IcebergDataFile){
        .path = g_string_chunk_insert(writing->strings, dataset_path_in_table(path)),
        .rows = record->rows,
        .bytes = record->bytes,
        .partition_is_null = record->range.partition == DATASET_PARTITION_NULL,
        .partition = record->range.partition,
        .metrics = g_string_chunk_insert_len(writing->strings, summary->metrics, (gssize)summary->metrics_length),
        .metrics_length = summary->metrics_length,
    };
    return true;
}

static GArray *list_data_files(const Writing *writing, const TpcdsTable *table)
{
    const GArray *records = writing->files->listing->records;
    GArray *data_files = g_array_new(false, false, sizeof(IcebergDataFile));
    for (guint i = 0; i < records->len; i++) {
        if (manifest_record_is_file_of(&g_array_index(records, ManifestRecord, i), table))
            g_array_append_val(data_files, writing->data_files[i]);
    }
    return data_files;
}

/* The last is the metadata file, which must never name one that is not there. */
static bool store(Storage *storage, const TpcdsTable *table, const GPtrArray *encoded, GError **error)
{
    for (guint i = 0; i < encoded->len; i++) {
        const IcebergMetadataFile *file = encoded->pdata[i];
        g_autofree char *path = g_strconcat(table->name, "/", file->path, NULL);
        bool stored = i + 1 < encoded->len
                          ? storage_commit_whole(storage, path, file->bytes->str, file->bytes->len, error)
                          : storage_commit_after(storage, path, file->bytes->str, file->bytes->len, error);
        if (!stored)
            return false;
    }
    return true;
}

/* An engine that commits to a table copies these properties to the Metastore, and may drop all others from there. */
static GHashTable *make_properties(const DatasetFiles *files)
{
    GHashTable *properties = catalog_properties_new();
    dataset_marks_write(properties, &files->dataset->spec, storage_uri(files->storage));
    dataset_marks_write_finished(properties, TABLE_SET_ALL);
    return properties;
}

static bool write_table(void *context, size_t task, int worker G_GNUC_UNUSED, GError **error)
{
    const Writing *writing = context;
    DatasetFiles *files = writing->files;
    const TpcdsTable *table = &tpcds_tables[task];
    if (!table_set_contains(writing->tables, table))
        return true;
    g_autofree char *location = dataset_table_location(storage_uri(files->storage), table);
    g_autoptr(GArray) fields = dataset_file_fields(files->dataset, table);
    g_autoptr(GArray) data_files = list_data_files(writing, table);
    g_autoptr(GHashTable) properties = make_properties(files);
    IcebergTable definition = {
        .location = location,
        .identity = identify(files, table),
        .timestamp_ms = files->manifest->begun_at / G_TIME_SPAN_MILLISECOND,
        .format = files->dataset->spec.format,
        .fields = &g_array_index(fields, FormatField, 0),
        .field_count = fields->len,
        .partition_key = dataset_partitions(files->dataset, table) ? &g_array_index(fields, FormatField, 0) : NULL,
        .sketches = dataset_sketches_of(writing->sketches, table),
        .properties = properties,
        .files = (const IcebergDataFile *)data_files->data,
        .file_count = data_files->len,
    };
    g_autoptr(GPtrArray) encoded = iceberg_table_encode(&definition);
    files->receipts[task] = metadata_receipt_new(&definition, encoded);
    /* The receipt goes first, so that the sync before the metadata file covers it too. */
    return metadata_receipt_write(files->storage, table, files->receipts[task], error) &&
           store(files->storage, table, encoded, error);
}

static bool write_tables(DatasetFiles *files, TableSet tables, int threads, GError **error)
{
    if (!g_utf8_validate(storage_uri(files->storage), -1, NULL))
        return fail(error, ERROR_USAGE,
                    "Iceberg's metadata cannot hold a location that is not UTF-8; rename the folder");
    if (!dataset_files_summarize(files, tables, threads, error))
        return false;
    log_progress("Writing the Iceberg metadata");
    g_autoptr(DatasetSketches) sketches = dataset_sketches_read(files->storage, files->manifest, threads, error);
    if (!sketches)
        return false;
    const GArray *records = files->listing->records;
    g_autofree IcebergDataFile *data_files = g_new0(IcebergDataFile, records->len);
    g_autoptr(GStringChunk) strings = g_string_chunk_new(1 << 20);
    Writing writing = {
        .files = files, .tables = tables, .sketches = sketches, .data_files = data_files, .strings = strings
    };
    return dataset_summaries_read(files->storage, files->dataset, records, tables, describe_data_file, &writing,
                                  error) &&
           pool_run(threads, TPCDS_TABLE_COUNT, write_table, &writing, error) && storage_flush(files->storage, error);
}

/* Metadata that we wrote for other files, or before the folder was moved, would lead a reader astray. */
static bool remove_outdated(const DatasetFiles *files, GError **error)
{
    g_autoptr(GPtrArray) outdated = g_ptr_array_new();
    TABLE_SET_FOREACH (table, tables_in_our_care(files)) {
        const GPtrArray *paths = files->listing->tables[tpcds_table_index(table)].metadata;
        GHashTable *current = files->receipts[tpcds_table_index(table)]->checksums;
        for (guint i = 0; i < paths->len; i++) {
            if (!g_hash_table_contains(current, dataset_path_in_table(paths->pdata[i])))
                g_ptr_array_add(outdated, paths->pdata[i]);
        }
    }
    return storage_remove_all(files->storage, outdated, error);
}

bool dataset_metadata_write(DatasetFiles *files, int threads, GError **error)
{
    TableSet lacking;
    if (!find_lacking(files, &lacking, error))
        return false;
    if (lacking && !write_tables(files, lacking, threads, error))
        return false;
    return remove_outdated(files, error);
}

bool dataset_metadata_finish_shard(Storage *storage, const DatasetShard *shard, int threads, GError **error)
{
    bool is_last;
    if (!manifest_mark_done(storage, shard, &is_last, error))
        return false;
    if (!is_last)
        return true;
    g_autoptr(DatasetFiles) files = dataset_files_read(storage, shard->tables, error);
    if (!files)
        return false;
    /* The marks may be from an earlier round of shards, and others of this round may still be at work. */
    g_autoptr(GError) incomplete = NULL;
    if (dataset_files_check_complete(files, files->tables & ~files->listing->changed, &incomplete))
        return dataset_metadata_write(files, threads, error);
    log_info("The Iceberg metadata is left to a later run: %s", incomplete->message);
    return true;
}
