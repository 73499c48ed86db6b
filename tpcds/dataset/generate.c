#include "tpcds/dataset/generate.h"

#include <inttypes.h>

#include "base/atomic_file.h"
#include "tpcds/dataset/census.h"
#include "tpcds/dataset/foreign.h"
#include "tpcds/dataset/produce.h"
#include "tpcds/dataset/progress.h"
#include "tpcds/dataset/verification.h"

enum { BYTES_LOST_PER_FILE = 6 * 1024 }; /* half a block, and a partition's folder */

struct Generation {
    const Dataset *dataset;
    Storage *storage;
    GenerateSettings settings;
    Dataset *replaced;  /* another data set of ours, which is in the way; or NULL */
    Manifest *manifest; /* NULL unless this data set is there */
    Census *census;     /* of whichever data set is there; never NULL */
    GArray *wanted, *missing;
};

void generation_free(Generation *generation)
{
    if (!generation)
        return;
    g_clear_pointer(&generation->missing, g_array_unref);
    g_clear_pointer(&generation->wanted, g_array_unref);
    census_free(generation->census);
    manifest_free(generation->manifest);
    dataset_free(generation->replaced);
    g_free(generation);
}

/* ---- Preparing */

static bool read_manifest(Generation *generation, const DatasetSpec *spec, GError **error)
{
    if (spec->scale == 0)
        return true;
    g_autofree char *identity = dataset_spec_text(spec);
    const Dataset *dataset = generation->dataset;
    if (g_str_equal(identity, dataset->identity)) {
        generation->manifest = manifest_read(generation->storage, dataset, &generation->settings.share, error);
        return generation->manifest != NULL;
    }
    if (!generation->settings.force)
        return fail(error, ERROR_USAGE,
                    "%s holds another data set (%s), not the one asked for (%s); choose another --location, or "
                    "replace it with --force",
                    storage_uri(generation->storage), identity, dataset->identity);
    generation->replaced = dataset_new(spec, error);
    return generation->replaced != NULL;
}

/* A foreign file is in the way only in a table that was asked for. */
static void keep_foreign_of(Census *census, TableSet tables)
{
    g_autoptr(GPtrArray) all = census->foreign;
    census->foreign = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < all->len; i++) {
        const char *path = all->pdata[i];
        g_autofree char *folder = g_strndup(path, strcspn(path, "/"));
        const TpcdsTable *table = tpcds_table_find(folder);
        if (table && tables & table_bit(table))
            g_ptr_array_add(census->foreign, g_strdup(path));
    }
}

/* A shard leaves other shards' folders to them, unless it is the one that clears the way. */
static Census *take_census(const Generation *generation, GError **error)
{
    const GenerateSettings *settings = &generation->settings;
    if (generation->replaced) {
        Census *census = census_take(generation->storage, generation->replaced, NULL, ALL_TABLES, error);
        if (census)
            keep_foreign_of(census, settings->share.tables);
        return census;
    }
    if (settings->share.shards > 1 && !settings->force)
        return census_take_around(generation->storage, generation->dataset, generation->manifest, generation->wanted,
                                  error);
    TableSet tables = 0;
    for (guint i = 0; i < generation->wanted->len; i++)
        tables |= table_bit(g_array_index(generation->wanted, Piece, i).table);
    const Dataset *present = generation->manifest ? generation->dataset : NULL;
    return census_take(generation->storage, present, generation->manifest, tables, error);
}

static TableSet tables_with_files(const Census *census)
{
    TableSet tables = 0;
    FOR_EACH_TABLE (table, ALL_TABLES) {
        if (census->ours[table_index(table)].files)
            tables |= table_bit(table);
    }
    return tables;
}

/* A folder holds one data set, so the other one goes whole or not at all. */
static bool check_replaceable(const Generation *generation, GError **error)
{
    TableSet unasked = tables_with_files(generation->census) & ~generation->settings.replaceable;
    if (!unasked)
        return true;
    g_autofree char *names = table_set_text(unasked);
    return fail(error, ERROR_USAGE,
                "%s holds another data set (%s), and replacing it would also delete tables that --tables does not "
                "name: %s\nChoose another --location, or leave out --tables to replace them all.",
                storage_uri(generation->storage), generation->replaced->identity, names);
}

/* `known` are the parameters in the manifest, or NULL to read them. */
static bool read_folder(Generation *generation, const DatasetSpec *known, GError **error)
{
    g_clear_pointer(&generation->census, census_free);
    g_clear_pointer(&generation->manifest, manifest_free);
    g_clear_pointer(&generation->replaced, dataset_free);
    DatasetSpec read;
    return (known || manifest_read_spec(generation->storage, &read, error)) &&
           read_manifest(generation, known ? known : &read, error) &&
           (generation->census = take_census(generation, error));
}

Generation *generation_prepare(const Dataset *dataset, Storage *storage, const GenerateSettings *settings,
                               GError **error)
{
    g_autoptr(Generation) generation = g_new(Generation, 1);
    *generation = (Generation){ dataset, storage, *settings, .wanted = plan_share(dataset, &settings->share) };
    /* Files that look foreign may be another shard's, which began after we had looked for a manifest. */
    if (!read_folder(generation, settings->present, error) ||
        (generation->census->foreign->len && !read_folder(generation, NULL, error)))
        return NULL;
    if (generation->replaced && !check_replaceable(generation, error))
        return NULL;
    if (!settings->force && !foreign_refuse(storage, generation->census->foreign, error))
        return NULL;
    generation->missing = census_gaps(generation->census, generation->wanted);
    return g_steal_pointer(&generation);
}

void generation_estimate(const Generation *generation, Totals tables[TPCDS_TABLE_COUNT])
{
    plan_estimate(generation->dataset, generation->missing, tables);
}

TableSet generation_new_tables(const Generation *generation)
{
    return generation->settings.share.tables & ~tables_with_files(generation->census);
}

bool generation_has_work(const Generation *generation)
{
    return generation->missing->len > 0;
}

static bool contains(GArray *pieces, const Piece *piece)
{
    return g_array_binary_search(pieces, piece, piece_compare, NULL);
}

/* The bytes of our own files that this run removes or overwrites. */
static int64_t reclaimed_bytes(const Generation *generation)
{
    if (generation->replaced)
        return totals_sum(generation->census->ours).bytes;
    double bytes = 0;
    for (guint i = 0; i < generation->census->strays->len; i++) {
        const Piece *stray = &g_array_index(generation->census->strays, Piece, i);
        bytes += contains(generation->missing, stray) ? piece_expected_bytes(generation->dataset, stray) : 0;
    }
    return (int64_t)bytes;
}

bool generation_check_space(const Generation *generation, GError **error)
{
    Totals tables[TPCDS_TABLE_COUNT];
    generation_estimate(generation, tables);
    Totals total = totals_sum(tables);
    int64_t needed = total.bytes + total.files * BYTES_LOST_PER_FILE - reclaimed_bytes(generation);
    int64_t space = storage_free_space(generation->storage);
    if (space < 0 || needed <= space)
        return true;
    g_autofree char *needed_text = size_text(needed);
    g_autofree char *space_text = size_text(space);
    return fail(error, ERROR_FAILED,
                "not enough disk space: the files need about %s, and the disk of %s has %s free; make room, choose "
                "another --location, or lower the --scale",
                needed_text, storage_uri(generation->storage), space_text);
}

/* ---- Clearing the way */

/* The old parameters stay until the last old file has gone, so that a run that is cut short still knows them. */
static bool remove_replaced(const Generation *generation, GError **error)
{
    const Census *census = generation->census;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < census->unfinished->len; i++)
        g_ptr_array_add(paths, g_strdup(census->unfinished->pdata[i]));
    for (guint i = 0; i < census->strays->len; i++)
        g_ptr_array_add(paths, piece_path(generation->replaced, &g_array_index(census->strays, Piece, i)));
    return storage_remove_all(generation->storage, paths, error) && manifest_clear(generation->storage, error);
}

static bool overlaps_share(const Generation *generation, const Piece *piece)
{
    return g_array_binary_search(generation->wanted, piece, piece_compare_overlap, NULL);
}

/* A run with another number of shards may have left files that overlap ours. */
static bool remove_strays(const Generation *generation, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < generation->census->strays->len; i++) {
        const Piece *stray = &g_array_index(generation->census->strays, Piece, i);
        if (overlaps_share(generation, stray) && !contains(generation->missing, stray))
            g_ptr_array_add(paths, piece_path(generation->dataset, stray));
    }
    return storage_remove_all(generation->storage, paths, error);
}

/* This comes last, since a second copy of this run may have been writing them. */
static bool remove_unfinished(const Generation *generation, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (guint i = 0; i < generation->census->unfinished->len; i++) {
        char *path = generation->census->unfinished->pdata[i];
        g_autofree char *target = atomic_file_final_path(path);
        Piece piece;
        if (piece_parse(generation->dataset, target, &piece) && overlaps_share(generation, &piece))
            g_ptr_array_add(paths, path);
    }
    return storage_remove_all(generation->storage, paths, error);
}

static void list_replaced(const Generation *generation, GPtrArray *removals)
{
    FOR_EACH_TABLE (table, tables_with_files(generation->census)) {
        const Totals *totals = &generation->census->ours[table_index(table)];
        g_autofree char *size = size_text(totals->bytes);
        removals_add(removals, REMOVAL_DELETE, table->name, "%" PRId64 " file%s, %s, of another data set (%s)",
                     totals->files, totals->files == 1 ? "" : "s", size, generation->replaced->identity);
    }
    removals_add(removals, REMOVAL_DELETE, MANIFEST_FOLDER, "the manifest of another data set (%s)",
                 generation->replaced->identity);
}

static void list_strays(const Generation *generation, GPtrArray *removals)
{
    for (guint i = 0; i < generation->census->strays->len; i++) {
        const Piece *stray = &g_array_index(generation->census->strays, Piece, i);
        if (!overlaps_share(generation, stray))
            continue;
        g_autofree char *path = piece_path(generation->dataset, stray);
        removals_add(removals, REMOVAL_DELETE, path, "a file of this data set that is unrecorded, damaged or repeated");
    }
}

/* What only --force removes. */
static void list_obstacles(const Generation *generation, GPtrArray *removals)
{
    foreign_list_removals(generation->census->foreign, removals);
    if (generation->replaced)
        list_replaced(generation, removals);
}

void generation_list_removals(const Generation *generation, GPtrArray *removals)
{
    list_obstacles(generation, removals);
    if (!generation->replaced)
        list_strays(generation, removals);
}

static bool is_resumed(const Generation *generation)
{
    return generation->manifest != NULL;
}

static bool clear_way(const Generation *generation, GError **error)
{
    g_autoptr(GPtrArray) removals = removals_new();
    list_obstacles(generation, removals);
    removals_announce(removals, storage_uri(generation->storage));
    if (!foreign_set_aside(generation->storage, generation->census->foreign, error))
        return false;
    if (generation->replaced && !remove_replaced(generation, error))
        return false;
    return is_resumed(generation) || manifest_write_spec(generation->storage, &generation->dataset->spec, error);
}

bool generation_claim(const Generation *generation, GError **error)
{
    return clear_way(generation, error) && storage_flush(generation->storage, error);
}

/* Files may be sent at once, but none may appear before the manifest says that it is ours. */
static bool begin(const Generation *generation, Journal *journal, GError **error)
{
    bool resumed = is_resumed(generation);
    bool begun = clear_way(generation, error) && (!resumed || remove_strays(generation, error)) &&
                 ((resumed && generation->manifest->begun) || journal_begin(journal, error));
    storage_fence(generation->storage);
    return begun;
}

bool generation_run(Generation *generation, Totals written[TPCDS_TABLE_COUNT], GError **error)
{
    const GenerateSettings *settings = &generation->settings;
    g_autoptr(GArray) records = g_array_sized_new(false, false, sizeof(Record), generation->missing->len);
    for (guint i = 0; i < generation->missing->len; i++)
        g_array_append_vals(records, &(Record){ .piece = g_array_index(generation->missing, Piece, i) }, 1);
    g_autoptr(Journal) journal = journal_new(generation->storage, generation->dataset, &settings->share);
    if (!begin(generation, journal, error) ||
        !produce(generation->dataset, generation->storage, journal, records,
                 settings->summarize ? PRODUCE_FILES_AND_SUMMARIES : PRODUCE_FILES, settings->threads, error))
        return false;
    records_totals(records, written);
    verification_save(generation->storage, generation->dataset, &settings->share, generation->census->records);
    return remove_unfinished(generation, error);
}
