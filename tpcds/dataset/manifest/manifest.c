#include "tpcds/dataset/manifest/manifest.h"

#include <inttypes.h>
#include <pthread.h>
#include <xxhash.h>

#include "base/json.h"
#include "base/log.h"
#include "base/pool.h"

#define SEGMENT_PREFIX MANIFEST_FOLDER "/files-"
#define RECORDS_SUFFIX ".tsv"
#define SUMMARIES_SUFFIX ".stats"
#define SYNCED_MARK "s-" /* ends the id of a segment that appeared only once its files were durable */

enum {
    SPEC_LIMIT = 64 * 1024,
    SEGMENT_LIMIT = 64 << 20,
    SEGMENT_TARGET = 4 << 20,
    SEAL_LENGTH = sizeof "xxh3 0123456789abcdef\n" - 1,
    FIRST_INTERVAL_US = 100 * 1000,
    LAST_INTERVAL_US = 15 * G_USEC_PER_SEC,
};

void manifest_records_sum(const GArray *records, DatasetTotals tables[TPCDS_TABLE_COUNT])
{
    memset(tables, 0, TPCDS_TABLE_COUNT * sizeof *tables);
    for (guint i = 0; i < records->len; i++) {
        const ManifestRecord *record = &g_array_index(records, ManifestRecord, i);
        dataset_totals_add(&tables[tpcds_table_index(record->range.table)],
                           &(DatasetTotals){ record->rows > 0, record->rows, record->bytes });
    }
}

/* ---- The parameters */

static bool parse_spec(json_t *root, DatasetSpec *spec)
{
    const char *format_name, *compression_name;
    int flat;
    if (json_unpack(root, "{sF ss ss sb}", "scale", &spec->scale, "format", &format_name, "compression",
                    &compression_name, "flat", &flat) != 0)
        return false;
    spec->flat = flat;
    return spec->scale > 0 && dataset_spec_set_names(spec, format_name, compression_name) &&
           spec->format != DATASET_RCFILE;
}

bool manifest_read_spec(Storage *storage, DatasetSpec *spec, GError **error)
{
    *spec = (DatasetSpec){ 0 };
    g_autoptr(GError) failure = NULL;
    g_autoptr(GString) text = storage_get(storage, MANIFEST_SPEC_PATH, SPEC_LIMIT, &failure);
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
    if (version != MANIFEST_VERSION || !parse_spec(root, spec))
        return fail(error, ERROR_FAILED,
                    "%s/" MANIFEST_SPEC_PATH " is damaged; delete the data set and generate it again", location);
    return true;
}

bool manifest_write_spec(Storage *storage, const DatasetSpec *spec, GError **error)
{
    g_autoptr(json_t) root = json_pack("{si sf ss ss sb}", "version", MANIFEST_VERSION, "scale", spec->scale, "format",
                                       dataset_format_names[spec->format], "compression",
                                       compression_names[spec->compression], "flat", spec->flat);
    g_autofree char *json = json_dumps(root, JSON_INDENT(2));
    g_autofree char *text = g_strconcat(json, "\n", NULL);
    return storage_commit_after(storage, MANIFEST_SPEC_PATH, text, strlen(text), error);
}

/* ---- Segments. Each of their files ends in a seal, the checksum of what precedes it. */

static char *make_seal(const char *bytes, size_t length)
{
    return g_strdup_printf("xxh3 %016" PRIx64 "\n", XXH3_64bits(bytes, length));
}

static void seal(GString *bytes)
{
    g_autofree char *line = make_seal(bytes->str, bytes->len);
    g_string_append(bytes, line);
}

static bool unseal(GString *bytes)
{
    if (bytes->len < SEAL_LENGTH)
        return false;
    size_t length = bytes->len - SEAL_LENGTH;
    g_autofree char *line = make_seal(bytes->str, length);
    bool intact = g_str_equal(line, bytes->str + length);
    g_string_truncate(bytes, length);
    return intact;
}

/* The time comes first, so that names sort by age. */
static char *new_segment_stem(const DatasetShard *shard)
{
    g_autofree char *tables = table_set_encode(shard->tables);
    return g_strdup_printf(SEGMENT_PREFIX "%014" PRIx64 "%08x" SYNCED_MARK "%s-%d-of-%d", (uint64_t)g_get_real_time(),
                           g_random_int(), tables, shard->index, shard->count);
}

static bool parse_segment_name(const char *path, DatasetShard *shard)
{
    g_auto(GStrv) words = g_strsplit_set(path, "-.", -1);
    guint64 tables, index, count;
    if (!g_str_has_prefix(path, SEGMENT_PREFIX) || g_strv_length(words) != 7 ||
        !g_ascii_string_to_unsigned(words[2], 16, 1, TABLE_SET_ALL, &tables, NULL) ||
        !g_ascii_string_to_unsigned(words[5], 10, 1, DATASET_MAX_SHARDS, &count, NULL) ||
        !g_ascii_string_to_unsigned(words[3], 10, 0, count - 1, &index, NULL))
        return false;
    *shard = (DatasetShard){ .tables = (TableSet)tables, .index = (int)index, .count = (int)count };
    return true;
}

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

static bool parse_record(const Dataset *dataset, const char *line, ManifestRecord *record)
{
    g_auto(GStrv) cells = g_strsplit(line, "\t", -1);
    guint64 summary_length;
    if (g_strv_length(cells) != 5 || !file_range_parse(dataset, cells[0], &record->range) ||
        !g_ascii_string_to_signed(cells[1], 10, 0, INT64_MAX >> 24, &record->rows, NULL) ||
        !g_ascii_string_to_signed(cells[2], 10, 0, INT64_MAX >> 24, &record->bytes, NULL) ||
        !g_ascii_string_to_unsigned(cells[3], 16, 0, UINT64_MAX, &record->checksum, NULL) ||
        !g_ascii_string_to_unsigned(cells[4], 10, 0, SEGMENT_LIMIT, &summary_length, NULL))
        return false;
    record->summary_length = summary_length;
    return true;
}

static bool parse_segment(const Dataset *dataset, char *text, Segment *segment)
{
    if (!g_str_equal(strsep(&text, "\n"), dataset->identity))
        return false;
    size_t offset = 0;
    while (text && *text) {
        ManifestRecord record = { .summary_offset = offset, .synced_at = segment->synced_at };
        if (!parse_record(dataset, strsep(&text, "\n"), &record))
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
    g_autoptr(GString) text = storage_get(reading->storage, segment->path, SEGMENT_LIMIT, error);
    if (text && !unseal(text))
        log_debug("%s is damaged, so its files count as unfinished", segment->path);
    else if (text && !parse_segment(reading->dataset, text->str, segment))
        return fail(error, ERROR_FAILED,
                    "%s/%s is not of this data set (%s), so two different runs wrote there at once; delete the data "
                    "set and generate it again",
                    storage_uri(reading->storage), segment->path, reading->dataset->identity);
    return text != NULL;
}

static void segment_clear(void *segment)
{
    g_array_unref(((Segment *)segment)->records);
}

/* NULL when the segment has no summaries. Their file sorts just before that of the records. */
static const char *find_summary_file(Manifest *manifest, const GPtrArray *entries, guint index)
{
    const char *path = ((const StorageEntry *)entries->pdata[index])->path;
    g_autofree char *wanted = g_strdup_printf("%.*s" SUMMARIES_SUFFIX, (int)(strrchr(path, '.') - path), path);
    bool found = index > 0 && g_str_equal(((const StorageEntry *)entries->pdata[index - 1])->path, wanted);
    return found ? g_string_chunk_insert(manifest->names, wanted) : NULL;
}

static GArray *choose_segments(Manifest *manifest, const GPtrArray *entries, const DatasetShard *mine)
{
    GArray *segments = g_array_new(false, false, sizeof(Segment));
    g_array_set_clear_func(segments, segment_clear);
    for (guint i = entries->len; i-- > 0;) {
        const StorageEntry *entry = entries->pdata[i];
        DatasetShard shard;
        if (!g_str_has_suffix(entry->path, RECORDS_SUFFIX) || !parse_segment_name(entry->path, &shard))
            continue;
        manifest->tables |= shard.tables;
        if (!manifest->latest.count)
            manifest->latest = shard;
        bool same_plan = mine && shard.tables == mine->tables && shard.count == mine->count;
        if (same_plan && shard.index != mine->index)
            continue;
        manifest->begun |= same_plan;
        Segment segment = {
            .path = entry->path,
            .summary_file = find_summary_file(manifest, entries, i),
            .synced_at = strstr(entry->path + strlen(SEGMENT_PREFIX), SYNCED_MARK) ? entry->written : 0,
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
    g_autoptr(GArray) segments = choose_segments(manifest, entries, shard);
    if (!pool_run(storage_parallelism(storage), segments->len, read_segment, &(Reading){ storage, dataset, segments },
                  error))
        return NULL;
    for (guint i = 0; i < segments->len; i++) {
        const GArray *records = g_array_index(segments, Segment, i).records;
        g_array_append_vals(manifest->records, records->data, records->len);
    }
    g_array_sort(manifest->records, file_range_compare); /* stable */
    return g_steal_pointer(&manifest);
}

void manifest_free(Manifest *manifest)
{
    if (!manifest)
        return;
    g_array_unref(manifest->records);
    g_string_chunk_free(manifest->names);
    g_free(manifest);
}

GString *manifest_read_summaries(Storage *storage, const char *summary_file, GError **error)
{
    g_autoptr(GString) bytes = storage_get(storage, summary_file, SEGMENT_LIMIT, error);
    if (bytes && !unseal(bytes)) {
        error_set(error, ERROR_FAILED, "%s/%s is damaged; delete it, and loading will gather its statistics again",
                  storage_uri(storage), summary_file);
        return NULL;
    }
    return g_steal_pointer(&bytes);
}

bool manifest_clear(Storage *storage, GError **error)
{
    g_autoptr(GPtrArray) entries = storage_list(storage, MANIFEST_FOLDER, error);
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (guint i = 0; entries && i < entries->len; i++) {
        const StorageEntry *entry = entries->pdata[i];
        if (parse_segment_name(entry->path, &(DatasetShard){ 0 }))
            g_ptr_array_add(paths, entry->path);
    }
    return entries && storage_remove_all(storage, paths, error);
}

/* ---- The journal */

struct ManifestJournal {
    Storage *storage;
    const Dataset *dataset;
    DatasetShard shard;
    pthread_mutex_t lock;
    GString *lines, *summaries;
    int64_t due, interval; /* the interval grows, so that a short run saves early and a long one seldom */
};

ManifestJournal *manifest_journal_new(Storage *storage, const Dataset *dataset, const DatasetShard *shard)
{
    ManifestJournal *journal = g_new(ManifestJournal, 1);
    *journal = (ManifestJournal){
        .storage = storage,
        .dataset = dataset,
        .shard = *shard,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .lines = g_string_new(NULL),
        .summaries = g_string_new(NULL),
        .due = g_get_monotonic_time() + FIRST_INTERVAL_US,
        .interval = FIRST_INTERVAL_US,
    };
    return journal;
}

void manifest_journal_free(ManifestJournal *journal)
{
    if (!journal)
        return;
    g_string_free(journal->lines, true);
    g_string_free(journal->summaries, true);
    g_free(journal);
}

static bool commit_summaries(Storage *storage, const char *stem, GString *summaries, GError **error)
{
    g_autofree char *path = g_strconcat(stem, SUMMARIES_SUFFIX, NULL);
    g_autoptr(Sink) sink = storage_create(storage, path, error);
    seal(summaries);
    return sink && sink_write(sink, summaries->str, summaries->len, error) && sink_commit(sink, error);
}

/* The records appear after what they name, the data and the summaries, and no thread waits for that. */
static bool save_segment(const ManifestJournal *journal, const GString *lines, GString *summaries, GError **error)
{
    g_autofree char *stem = new_segment_stem(&journal->shard), *path = g_strconcat(stem, RECORDS_SUFFIX, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s\n%s", journal->dataset->identity, lines->str);
    seal(text);
    return (!summaries->len || commit_summaries(journal->storage, stem, summaries, error)) &&
           storage_commit_after(journal->storage, path, text->str, text->len, error);
}

bool manifest_journal_begin(ManifestJournal *journal, GError **error)
{
    g_autoptr(GString) nothing = g_string_new(NULL);
    return save_segment(journal, nothing, nothing, error);
}

static bool save_waiting(ManifestJournal *journal, GError **error)
{
    pthread_mutex_lock(&journal->lock);
    g_autoptr(GString) lines = journal->lines;
    g_autoptr(GString) summaries = journal->summaries;
    journal->lines = g_string_new(NULL);
    journal->summaries = g_string_new(NULL);
    journal->interval = MIN(journal->interval * 2, LAST_INTERVAL_US);
    journal->due = g_get_monotonic_time() + journal->interval;
    pthread_mutex_unlock(&journal->lock);
    return !lines->len || save_segment(journal, lines, summaries, error);
}

bool manifest_journal_flush(ManifestJournal *journal, GError **error)
{
    return save_waiting(journal, error) && storage_flush(journal->storage, error);
}

bool manifest_journal_add(ManifestJournal *journal, const ManifestRecord *record, const GString *summaries,
                          GError **error)
{
    g_autofree char *path = file_range_path(journal->dataset, &record->range);
    g_autofree char *line = g_strdup_printf("%s\t%" PRId64 "\t%" PRId64 "\t%016" PRIx64 "\t%zu\n", path, record->rows,
                                            record->bytes, record->checksum, summaries->len);
    pthread_mutex_lock(&journal->lock);
    g_string_append(journal->lines, line);
    g_string_append_len(journal->summaries, summaries->str, (gssize)summaries->len);
    bool due =
        journal->lines->len + journal->summaries->len >= SEGMENT_TARGET || g_get_monotonic_time() >= journal->due;
    pthread_mutex_unlock(&journal->lock);
    return !due || save_waiting(journal, error);
}
