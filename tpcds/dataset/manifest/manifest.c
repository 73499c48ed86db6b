#include "tpcds/dataset/manifest/manifest.h"

#include "base/json.h"
#include "base/log.h"
#include "base/pool.h"
#include "tpcds/dataset/manifest/segment.h"

#define RECEIPT_PREFIX MANIFEST_FOLDER "/metadata-"

enum { SPEC_LIMIT = 64 * 1024 };

void manifest_records_sum(const GArray *records, DatasetTotals tables[TPCDS_TABLE_COUNT])
{
    memset(tables, 0, TPCDS_TABLE_COUNT * sizeof *tables);
    for (guint i = 0; i < records->len; i++) {
        const ManifestRecord *record = &g_array_index(records, ManifestRecord, i);
        dataset_totals_add(&tables[tpcds_table_index(record->range.table)],
                           &(DatasetTotals){ .files = record->rows > 0, .rows = record->rows, .bytes = record->bytes });
    }
}

/* ---- The parameters */

static bool parse_spec(json_t *root, DatasetSpec *spec)
{
    const char *format_name, *compression_name, *table_format_name = NULL;
    int flat;
    if (json_unpack(root, "{sF ss ss sb s?s}", "scale", &spec->scale, "format", &format_name, "compression",
                    &compression_name, "flat", &flat, "table_format", &table_format_name) != 0)
        return false;
    spec->flat = flat;
    return spec->scale > 0 && dataset_spec_set_names(spec, format_name, compression_name, table_format_name) &&
           spec->format->encoder != NULL;
}

bool manifest_read_spec(Storage *storage, DatasetSpec *spec, GError **error)
{
    *spec = (DatasetSpec){ 0 };
    g_autoptr(GError) failure = NULL;
    g_autoptr(GString) text = storage_read_whole(storage, MANIFEST_SPEC_PATH, SPEC_LIMIT, &failure);
    if (error_is(failure, ERROR_NOT_FOUND))
        return true;
    if (!text) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    return manifest_parse_spec(text, storage_uri(storage), spec, error);
}

bool manifest_parse_spec(const GString *text, const char *location, DatasetSpec *spec, GError **error)
{
    g_autoptr(json_t) root = json_loadb(text->str, text->len, 0, NULL);
    json_int_t version = json_integer_value(json_object_get(root, "version"));
    if (version > MANIFEST_VERSION)
        return fail(error, ERROR_USAGE,
                    "%s/" MANIFEST_SPEC_PATH " has version %lld, and this mr3ctl reads version %d; use a newer mr3ctl",
                    location, version, MANIFEST_VERSION);
    if (version < 1 || !parse_spec(root, spec))
        return fail(error, ERROR_FAILED,
                    "%s/" MANIFEST_SPEC_PATH " is damaged; delete the data set and generate it again", location);
    return true;
}

bool manifest_write_spec(Storage *storage, const DatasetSpec *spec, GError **error)
{
    bool is_external = spec->table_format == TABLE_FORMAT_EXTERNAL;
    g_autoptr(json_t) root = json_pack(
        "{si sf ss ss sb ss*}", "version", is_external ? MANIFEST_EXTERNAL_VERSION : MANIFEST_VERSION, "scale",
        spec->scale, "format", spec->format->name, "compression", format_compression_names[spec->compression], "flat",
        spec->flat, "table_format", is_external ? NULL : table_format_names[spec->table_format]);
    g_autofree char *json = json_dumps(root, JSON_INDENT(2));
    g_autofree char *text = g_strconcat(json, "\n", NULL);
    return storage_commit_after(storage, MANIFEST_SPEC_PATH, text, strlen(text), error);
}

/* ---- The records */

typedef struct {
    const char *path, *summary_file;
    int64_t synced_at;
    GArray *records;
} Segment;

typedef struct {
    Storage *storage;
    const Dataset *dataset;
    GArray *segments; /* of Segment, newest first */
} Reading;

/* The first line is the data set's identity, and each further one a record. */
static bool parse_segment(const Dataset *dataset, char *text, Segment *segment)
{
    if (!g_str_equal(strsep(&text, "\n"), dataset->identity))
        return false;
    size_t offset = 0;
    while (text && *text) {
        ManifestRecord record = { .summary_offset = offset, .synced_at = segment->synced_at };
        if (!manifest_segment_parse_record(dataset, strsep(&text, "\n"), &record))
            return false;
        record.summary_file = record.summary_length ? segment->summary_file : NULL;
        offset += record.summary_length;
        g_array_append_val(segment->records, record);
    }
    return true;
}

static bool read_segment(void *context, size_t task, int worker G_GNUC_UNUSED, GError **error)
{
    const Reading *reading = context;
    Segment *segment = &g_array_index(reading->segments, Segment, task);
    g_autoptr(GString) text = storage_read_whole(reading->storage, segment->path, MANIFEST_SEGMENT_LIMIT, error);
    if (!text)
        return false;
    if (!manifest_segment_strip_checksum(text))
        log_debug("%s is damaged, so its files count as unfinished", segment->path);
    else if (!parse_segment(reading->dataset, text->str, segment))
        return fail(error, ERROR_FAILED,
                    "%s/%s is not of this data set (%s), so two different runs wrote there at once; delete the data "
                    "set and generate it again",
                    storage_uri(reading->storage), segment->path, reading->dataset->identity);
    return true;
}

static void segment_clear(void *segment)
{
    g_array_unref(((Segment *)segment)->records);
}

static GHashTable *index_paths(const GPtrArray *entries)
{
    GHashTable *paths = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < entries->len; i++)
        g_hash_table_add(paths, ((const StorageEntry *)entries->pdata[i])->path);
    return paths;
}

/* NULL when the segment has no summaries. Those of a table with metadata are of no use without their run's sketches. */
static const char *find_summary_file(Manifest *manifest, const Dataset *dataset, GHashTable *paths, const char *path)
{
    g_autofree char *wanted = g_strdup_printf("%.*s" MANIFEST_SUMMARIES_SUFFIX, (int)(strrchr(path, '.') - path), path);
    g_autofree char *sketches = manifest_segment_sketches_path(path);
    if (dataset_traits(dataset)->has_metadata && !g_hash_table_contains(paths, sketches))
        return NULL;
    return g_hash_table_contains(paths, wanted) ? g_string_chunk_insert(manifest->names, wanted) : NULL;
}

static GArray *choose_segments(Manifest *manifest, const Dataset *dataset, const GPtrArray *entries,
                               const DatasetShard *own)
{
    g_autoptr(GHashTable) paths = index_paths(entries);
    GArray *segments = g_array_new(false, false, sizeof(Segment));
    g_array_set_clear_func(segments, segment_clear);
    for (guint i = entries->len; i-- > 0;) {
        const StorageEntry *entry = entries->pdata[i];
        DatasetShard shard;
        if (!manifest_segment_parse_path(entry->path, &shard))
            continue;
        if (g_str_has_suffix(entry->path, MANIFEST_SKETCHES_SUFFIX))
            g_ptr_array_add(manifest->sketch_files, g_strdup(entry->path));
        if (!g_str_has_suffix(entry->path, MANIFEST_RECORDS_SUFFIX))
            continue;
        manifest->begun_at = manifest_segment_time(entry->path);
        manifest->tables |= shard.tables;
        if (!manifest->latest.count)
            manifest->latest = shard;
        bool same_plan = own && shard.tables == own->tables && shard.count == own->count;
        if (same_plan && shard.index != own->index)
            continue;
        manifest->shard_begun |= same_plan;
        Segment segment = {
            .path = entry->path,
            .summary_file = find_summary_file(manifest, dataset, paths, entry->path),
            .synced_at = manifest_segment_is_synced(entry->path) ? entry->written : 0,
            .records = g_array_new(false, false, sizeof(ManifestRecord)),
        };
        g_array_append_val(segments, segment);
    }
    return segments;
}

Manifest *manifest_read(Storage *storage, const Dataset *dataset, const DatasetShard *shard, GError **error)
{
    g_autoptr(GPtrArray) entries = storage_list(storage, MANIFEST_FOLDER, error);
    if (!entries)
        return NULL;
    g_autoptr(Manifest) manifest = g_new0(Manifest, 1);
    manifest->records = g_array_new(false, false, sizeof(ManifestRecord));
    manifest->names = g_string_chunk_new(4096);
    manifest->sketch_files = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) segments = choose_segments(manifest, dataset, entries, shard);
    Reading reading = { .storage = storage, .dataset = dataset, .segments = segments };
    if (!pool_run(storage_parallelism(storage), segments->len, read_segment, &reading, error))
        return NULL;
    for (guint i = 0; i < segments->len; i++) {
        const GArray *records = g_array_index(segments, Segment, i).records;
        g_array_append_vals(manifest->records, records->data, records->len);
    }
    g_array_sort(manifest->records, file_range_compare); /* The sort is stable, so the newest stay first. */
    return g_steal_pointer(&manifest);
}

void manifest_free(Manifest *manifest)
{
    if (!manifest)
        return;
    g_array_unref(manifest->records);
    g_ptr_array_unref(manifest->sketch_files);
    g_string_chunk_free(manifest->names);
    g_free(manifest);
}

GString *manifest_read_summaries(Storage *storage, const char *summary_file, GError **error)
{
    g_autoptr(GString) bytes = storage_read_whole(storage, summary_file, MANIFEST_SEGMENT_LIMIT, error);
    if (bytes && !manifest_segment_strip_checksum(bytes)) {
        error_set(error, ERROR_FAILED, "%s/%s is damaged; delete it, and loading will gather its statistics again",
                  storage_uri(storage), summary_file);
        return NULL;
    }
    return g_steal_pointer(&bytes);
}

bool manifest_mark_done(Storage *storage, const DatasetShard *shard, bool *is_last, GError **error)
{
    g_autofree char *own = manifest_segment_done_path(shard);
    if (!storage_write_whole(storage, own, "", 0, error))
        return false;
    g_autoptr(GPtrArray) entries = storage_list(storage, MANIFEST_FOLDER, error);
    if (!entries)
        return false;
    g_autoptr(GHashTable) paths = index_paths(entries);
    *is_last = true;
    for (DatasetShard other = { .tables = shard->tables, .count = shard->count }; *is_last && other.index < other.count;
         other.index++) {
        g_autofree char *path = manifest_segment_done_path(&other);
        *is_last = g_hash_table_contains(paths, path);
    }
    return true;
}

char *manifest_receipt_path(const TpcdsTable *table)
{
    return g_strconcat(RECEIPT_PREFIX, table->name, ".txt", NULL);
}

bool manifest_remove_segments(Storage *storage, GError **error)
{
    g_autoptr(GPtrArray) entries = storage_list(storage, MANIFEST_FOLDER, error);
    if (!entries)
        return false;
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (guint i = 0; i < entries->len; i++) {
        const StorageEntry *entry = entries->pdata[i];
        if (manifest_segment_parse_path(entry->path, &(DatasetShard){ 0 }) ||
            g_str_has_prefix(entry->path, RECEIPT_PREFIX))
            g_ptr_array_add(paths, entry->path);
    }
    return storage_remove_all(storage, paths, error);
}
