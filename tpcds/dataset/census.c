#include "tpcds/dataset/census.h"

#include "base/atomic_file.h"
#include "base/cpu.h"
#include "base/pool.h"
#include "tpcds/dataset/verification.h"

enum { NAMES_SHOWN = 10 };

typedef struct {
    Storage *storage;
    TableSet tables;
    GHashTable *needed; /* the partitions' folders; NULL for all */
    GPtrArray *entries[TPCDS_TABLE_COUNT];
} Listing;

typedef struct {
    Piece piece;
    int64_t size, changed;
    bool recorded;
} Found;

static bool list_table(void *context, size_t task, int worker G_GNUC_UNUSED, GError **error)
{
    Listing *listing = context;
    if (!(listing->tables & table_bit(&tpcds_tables[task])))
        return true;
    listing->entries[task] = storage_list_some(listing->storage, tpcds_tables[task].name, listing->needed, error);
    return listing->entries[task] != NULL;
}

static bool is_hidden(const char *path)
{
    return strstr(path, "/_") || strstr(path, "/.");
}

/* Adds our own files to `found`, and the others to the census. */
static void classify(Census *census, const Dataset *ours, const GPtrArray *entries, GArray *found)
{
    for (guint i = 0; i < entries->len; i++) {
        const StorageEntry *entry = entries->pdata[i];
        g_autofree char *target = atomic_file_final_path(entry->path);
        Found file = { .size = entry->size, .changed = entry->changed };
        if (target) {
            g_ptr_array_add(census->unfinished, g_strdup(entry->path));
        } else if (ours && piece_parse(ours, entry->path, &file.piece)) {
            g_array_append_val(found, file);
            totals_add(&census->ours[table_index(file.piece.table)], &(Totals){ .files = 1, .bytes = file.size });
        } else if (!is_hidden(entry->path)) {
            g_ptr_array_add(census->foreign, g_strdup(entry->path));
        }
    }
}

/* NULL when the record's file is missing. */
static Found *find_file(GArray *found, const Record *record)
{
    guint at;
    return g_array_binary_search(found, record, piece_compare, &at) ? &g_array_index(found, Found, at) : NULL;
}

/* A file that was verified is recorded again without its summaries, which stay with the older record. */
static void inherit_summaries(Record *newer, const Record *older)
{
    if (newer->summary_file || piece_compare(newer, older) != 0 || newer->checksum != older->checksum)
        return;
    newer->summary_file = older->summary_file;
    newer->summary_offset = older->summary_offset;
    newer->summary_length = older->summary_length;
}

static void match_records(Census *census, const Manifest *manifest, TableSet tables, GArray *found)
{
    GArray *records = census->records;
    for (guint i = 0; i < manifest->records->len; i++) {
        Record record = g_array_index(manifest->records, Record, i);
        if (!(tables & table_bit(record.piece.table)))
            continue;
        Record *kept = records->len ? &g_array_index(records, Record, records->len - 1) : NULL;
        if (kept && !piece_precedes(&kept->piece, &record.piece)) {
            inherit_summaries(kept, &record);
            continue;
        }
        if (record.rows > 0) {
            Found *file = find_file(found, &record);
            if (!file || file->size != record.bytes)
                continue;
            file->recorded = true;
            if (file->changed > record.synced_at)
                record.state = RECORD_DOUBTED;
        }
        g_array_append_val(records, record);
    }
}

static void discard_damaged(Census *census, GArray *found)
{
    guint kept = 0;
    for (guint i = 0; i < census->records->len; i++) {
        const Record *record = &g_array_index(census->records, Record, i);
        if (record->state == RECORD_DAMAGED)
            find_file(found, record)->recorded = false;
        else
            g_array_index(census->records, Record, kept++) = *record;
    }
    g_array_set_size(census->records, kept);
}

static Census *take(Listing listing, const Dataset *dataset, const Manifest *manifest, GError **error)
{
    g_autoptr(Census) census = g_new(Census, 1);
    *census = (Census){
        .records = g_array_new(false, false, sizeof(Record)),
        .strays = g_array_new(false, false, sizeof(Piece)),
        .foreign = g_ptr_array_new_with_free_func(g_free),
        .unfinished = g_ptr_array_new_with_free_func(g_free),
    };
    bool listed = pool_run(storage_parallelism(listing.storage), TPCDS_TABLE_COUNT, list_table, &listing, error);
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(Found));
    for (size_t i = 0; i < TPCDS_TABLE_COUNT; i++) {
        g_autoptr(GPtrArray) entries = listing.entries[i];
        if (entries)
            classify(census, dataset, entries, found);
    }
    if (!listed)
        return NULL;

    g_array_sort(found, piece_compare);
    if (manifest)
        match_records(census, manifest, listing.tables, found);
    if (!verification_run(listing.storage, dataset, census->records, cpu_count(), error))
        return NULL;
    discard_damaged(census, found);
    for (guint i = 0; i < found->len; i++) {
        if (!g_array_index(found, Found, i).recorded)
            g_array_append_val(census->strays, g_array_index(found, Found, i).piece);
    }
    return g_steal_pointer(&census);
}

Census *census_take(Storage *storage, const Dataset *dataset, const Manifest *manifest, TableSet tables, GError **error)
{
    return take((Listing){ storage, tables }, dataset, manifest, error);
}

Census *census_take_around(Storage *storage, const Dataset *dataset, const Manifest *manifest, const GArray *pieces,
                           GError **error)
{
    g_autoptr(GHashTable) needed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    TableSet tables = 0;
    for (guint i = 0; i < pieces->len; i++) {
        const Piece *piece = &g_array_index(pieces, Piece, i);
        g_autofree char *path = piece_path(dataset, piece);
        g_hash_table_add(needed, g_path_get_dirname(path));
        tables |= table_bit(piece->table);
    }
    return take((Listing){ storage, tables, needed }, manifest ? dataset : NULL, manifest, error);
}

void census_free(Census *census)
{
    if (!census)
        return;
    g_array_unref(census->records);
    g_array_unref(census->strays);
    g_ptr_array_unref(census->foreign);
    g_ptr_array_unref(census->unfinished);
    g_free(census);
}

GArray *census_gaps(const Census *census, const GArray *pieces)
{
    GArray *gaps = g_array_new(false, false, sizeof(Piece));
    guint next = 0;
    for (guint i = 0; i < pieces->len; i++) {
        Piece rest = g_array_index(pieces, Piece, i);
        while (rest.first < rest.end && next < census->records->len) {
            const Piece *done = &g_array_index(census->records, Record, next).piece;
            if (piece_precedes(&rest, done))
                break;
            if (piece_precedes(done, &rest)) {
                next++;
                continue;
            }
            Piece gap = rest;
            gap.end = done->first;
            if (gap.first < gap.end)
                g_array_append_val(gaps, gap);
            rest.first = done->end;
        }
        if (rest.first < rest.end)
            g_array_append_val(gaps, rest);
    }
    return gaps;
}

char *census_list_names(const GPtrArray *names)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < MIN(names->len, NAMES_SHOWN); i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "", (const char *)names->pdata[i]);
    if (names->len > NAMES_SHOWN)
        g_string_append_printf(text, " and %u more", names->len - NAMES_SHOWN);
    return g_string_free(text, false);
}

static char *list_paths(const Dataset *dataset, const GArray *pieces)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < pieces->len; i++)
        g_ptr_array_add(paths, piece_path(dataset, &g_array_index(pieces, Piece, i)));
    return census_list_names(paths);
}

/* Names the shards of the latest run that have gaps. */
static char *advise_on_gaps(const Census *census, const Dataset *dataset, const Share *latest, TableSet tables)
{
    g_autoptr(GArray) pieces = plan_all(dataset, latest->shards > 1 ? latest->tables : 0, latest->shards);
    g_autoptr(GArray) gaps = census_gaps(census, pieces);
    g_autoptr(GPtrArray) shards = g_ptr_array_new_with_free_func(g_free);
    int named = -1;
    for (guint i = 0; i < gaps->len; i++) {
        const Piece *gap = &g_array_index(gaps, Piece, i);
        if (gap->shard != named && tables & table_bit(gap->table)) {
            named = gap->shard;
            g_ptr_array_add(shards, g_strdup_printf("%d/%d", named, latest->shards));
        }
    }
    if (!shards->len)
        return g_strdup("Run tpcds gen again to write them.");
    g_autofree char *names = census_list_names(shards);
    return g_strdup_printf("Run tpcds gen for each shard that has not finished: %s.", names);
}

bool census_check_whole(const Census *census, const Dataset *dataset, const Manifest *manifest, TableSet tables,
                        GError **error)
{
    g_autoptr(GString) faults = g_string_new(NULL);
    g_autoptr(GArray) pieces = plan_all(dataset, tables, 1);
    g_autoptr(GArray) gaps = census_gaps(census, pieces);
    if (gaps->len) {
        g_autofree char *names = list_paths(dataset, gaps);
        g_autofree char *advice = advise_on_gaps(census, dataset, &manifest->latest, tables);
        g_string_append_printf(faults, "\nMissing, unfinished or damaged: %s.\n%s", names, advice);
    } else if (census->strays->len) {
        g_autofree char *names = list_paths(dataset, census->strays);
        g_string_append_printf(faults, "\nThese repeat the rows of other files: %s.\nRun tpcds gen to remove them.",
                               names);
    }
    if (census->foreign->len) {
        g_autofree char *names = census_list_names(census->foreign);
        g_string_append_printf(faults, "\nNot written by mr3ctl, and would be read as rows: %s.\nMove them away.",
                               names);
    }
    return !faults->len || fail(error, ERROR_FAILED, "the files do not match the manifest%s", faults->str);
}
