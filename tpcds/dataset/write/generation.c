#include "tpcds/dataset/write/generation.h"

#include <inttypes.h>

#include "base/atomic_file.h"
#include "base/text.h"
#include "tpcds/dataset/manifest/engine_files.h"
#include "tpcds/dataset/manifest/verification.h"
#include "tpcds/dataset/write/file_writer.h"
#include "tpcds/dataset/write/unknown_files.h"

enum { OVERHEAD_PER_FILE = 6 * 1024 }; /* on a disk: half a block, and a partition's folder */

struct Generation {
    const Dataset *dataset;
    Storage *storage;
    GenerationSettings settings;
    Dataset *replaced;       /* another data set of ours, which is in the way; or NULL */
    Manifest *manifest;      /* NULL unless this data set is there */
    DatasetListing *listing; /* of whichever data set is there; never NULL */
    GArray *wanted;          /* of FileRange: all of the shard's files */
    GArray *missing;         /* of FileRange: the parts of those that are left to write */
};

void generation_free(Generation *generation)
{
    if (!generation)
        return;
    g_clear_pointer(&generation->missing, g_array_unref);
    g_clear_pointer(&generation->wanted, g_array_unref);
    dataset_listing_free(generation->listing);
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
        generation->manifest = manifest_read(generation->storage, dataset, &generation->settings.shard, error);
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

/* An unknown file is in the way only in a table that was asked for. */
static void filter_unknown_files(DatasetListing *listing, TableSet tables)
{
    g_autoptr(GPtrArray) all = listing->unknown;
    listing->unknown = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < all->len; i++) {
        const char *path = all->pdata[i];
        const TpcdsTable *table = dataset_path_table(path);
        if (table && table_set_contains(tables, table))
            g_ptr_array_add(listing->unknown, g_strdup(path));
    }
}

/* One shard of many lists only its own partitions. With `force` it must see all that it may have to move aside. */
static DatasetListing *list_folders(const Generation *generation, GError **error)
{
    const GenerationSettings *settings = &generation->settings;
    if (generation->replaced) {
        DatasetListing *listing =
            dataset_listing_read(generation->storage, generation->replaced, NULL, TABLE_SET_ALL, error);
        if (listing)
            filter_unknown_files(listing, settings->shard.tables);
        return listing;
    }
    if (settings->shard.count > 1 && !settings->force)
        return dataset_listing_read_ranges(generation->storage, generation->dataset, generation->manifest,
                                           generation->wanted, error);
    TableSet tables = file_ranges_tables(generation->wanted);
    const Dataset *present = generation->manifest ? generation->dataset : NULL;
    return dataset_listing_read(generation->storage, present, generation->manifest, tables, error);
}

static TableSet tables_with_files(const DatasetListing *listing)
{
    TableSet tables = listing->changed;
    TABLE_SET_FOREACH (table, TABLE_SET_ALL) {
        if (listing->ours[tpcds_table_index(table)].files)
            tables |= table_set_of(table);
    }
    return tables;
}

/* A folder holds one data set, so the other one is replaced whole or not at all. */
static bool check_replaceable(const Generation *generation, GError **error)
{
    TableSet not_named = tables_with_files(generation->listing) & ~generation->settings.replaceable;
    if (!not_named)
        return true;
    g_autofree char *names = table_set_text(not_named);
    return fail(error, ERROR_USAGE,
                "%s holds another data set (%s), and replacing it would also delete tables that --tables does not "
                "name: %s\nChoose another --location, or leave out --tables to replace them all.",
                storage_uri(generation->storage), generation->replaced->identity, names);
}

/* `known` are the parameters in the manifest, or NULL to read them. */
static bool read_folder(Generation *generation, const DatasetSpec *known, GError **error)
{
    g_clear_pointer(&generation->listing, dataset_listing_free);
    g_clear_pointer(&generation->manifest, manifest_free);
    g_clear_pointer(&generation->replaced, dataset_free);
    DatasetSpec spec;
    if (known)
        spec = *known;
    else if (!manifest_read_spec(generation->storage, &spec, error))
        return false;
    if (!read_manifest(generation, &spec, error))
        return false;
    generation->listing = list_folders(generation, error);
    return generation->listing != NULL;
}

Generation *generation_prepare(const Dataset *dataset, Storage *storage, const GenerationSettings *settings,
                               GError **error)
{
    g_autoptr(Generation) generation = g_new(Generation, 1);
    *generation = (Generation){
        .dataset = dataset,
        .storage = storage,
        .settings = *settings,
        .wanted = dataset_plan_shard(dataset, &settings->shard),
    };
    if (!read_folder(generation, settings->present, error))
        return NULL;
    /* Unknown files may be those of another shard, which began after we had looked for a manifest. So look again. */
    if (generation->listing->unknown->len && !read_folder(generation, NULL, error))
        return NULL;
    if (generation->replaced && !check_replaceable(generation, error))
        return NULL;
    if (!settings->force && !unknown_files_refuse(storage, generation->listing->unknown, error))
        return NULL;
    if (!settings->force && !engine_files_refuse_changes(storage, generation->listing, error))
        return NULL;
    generation->missing = dataset_listing_find_gaps(generation->listing, generation->wanted);
    return g_steal_pointer(&generation);
}

const DatasetListing *generation_listing(const Generation *generation)
{
    return generation->listing;
}

void generation_estimate(const Generation *generation, DatasetTotals tables[TPCDS_TABLE_COUNT])
{
    dataset_plan_estimate(generation->dataset, generation->missing, tables);
}

TableSet generation_new_tables(const Generation *generation)
{
    return generation->settings.shard.tables & ~tables_with_files(generation->listing);
}

bool generation_has_work(const Generation *generation)
{
    return generation->missing->len > 0;
}

static bool contains(GArray *ranges, const FileRange *range)
{
    return g_array_binary_search(ranges, range, file_range_compare, NULL);
}

/* The bytes of our own files that this run removes or overwrites. */
static int64_t reclaimed_bytes(const Generation *generation)
{
    if (generation->replaced)
        return dataset_totals_sum(generation->listing->ours).bytes;
    double bytes = 0;
    for (guint i = 0; i < generation->listing->invalid->len; i++) {
        const FileRange *invalid = &g_array_index(generation->listing->invalid, FileRange, i);
        bytes += contains(generation->missing, invalid) ? file_range_expected_bytes(generation->dataset, invalid) : 0;
    }
    return (int64_t)bytes;
}

bool generation_check_space(const Generation *generation, GError **error)
{
    DatasetTotals tables[TPCDS_TABLE_COUNT];
    generation_estimate(generation, tables);
    DatasetTotals total = dataset_totals_sum(tables);
    int64_t needed = total.bytes + total.files * OVERHEAD_PER_FILE - reclaimed_bytes(generation);
    int64_t space = storage_free_space(generation->storage);
    if (space < 0 || needed <= space)
        return true;
    g_autofree char *needed_text = text_format_size(needed);
    g_autofree char *space_text = text_format_size(space);
    return fail(error, ERROR_FAILED,
                "not enough disk space: the files need about %s, and the disk of %s has %s free; make room, choose "
                "another --location, or lower the --scale",
                needed_text, storage_uri(generation->storage), space_text);
}

/* ---- Clearing the way */

/* The old parameters stay until the last old file has gone, so that the run after an interruption still knows
 * those files by their names. */
static bool remove_replaced(const Generation *generation, GError **error)
{
    const DatasetListing *listing = generation->listing;
    for (size_t i = 0; i < TPCDS_TABLE_COUNT; i++) {
        if (!storage_remove_all(generation->storage, listing->tables[i].metadata, error))
            return false;
    }
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < listing->unfinished->len; i++)
        g_ptr_array_add(paths, g_strdup(listing->unfinished->pdata[i]));
    for (guint i = 0; i < listing->invalid->len; i++)
        g_ptr_array_add(paths, file_range_path(generation->replaced, &g_array_index(listing->invalid, FileRange, i)));
    return storage_remove_all(generation->storage, paths, error) &&
           manifest_remove_segments(generation->storage, error);
}

static bool overlaps_shard(const Generation *generation, const FileRange *range)
{
    return g_array_binary_search(generation->wanted, range, file_range_compare_overlap, NULL);
}

/* A run with another number of shards may have left files that overlap ours. */
static bool remove_invalid(const Generation *generation, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < generation->listing->invalid->len; i++) {
        const FileRange *invalid = &g_array_index(generation->listing->invalid, FileRange, i);
        if (overlaps_shard(generation, invalid) && !contains(generation->missing, invalid))
            g_ptr_array_add(paths, file_range_path(generation->dataset, invalid));
    }
    return storage_remove_all(generation->storage, paths, error);
}

/* Hidden files are removed last, since a second copy of this run may have been writing them. */
static bool remove_unfinished(const Generation *generation, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (guint i = 0; i < generation->listing->unfinished->len; i++) {
        char *path = generation->listing->unfinished->pdata[i];
        g_autofree char *target = atomic_file_final_path(path);
        FileRange range;
        if (file_range_parse(generation->dataset, target, &range) && overlaps_shard(generation, &range))
            g_ptr_array_add(paths, path);
        /* Any shard may be writing the metadata. */
        if (generation->settings.shard.count == 1 && dataset_listing_is_metadata(generation->dataset, target))
            g_ptr_array_add(paths, path);
    }
    return storage_remove_all(generation->storage, paths, error);
}

static void list_replaced(const Generation *generation, GPtrArray *removals)
{
    TABLE_SET_FOREACH (table, tables_with_files(generation->listing)) {
        const DatasetTotals *totals = &generation->listing->ours[tpcds_table_index(table)];
        g_autofree char *size = text_format_size(totals->bytes);
        removals_add(removals, REMOVAL_DELETE, table->name, "%" PRId64 " file%s, %s, of another data set (%s)",
                     totals->files, totals->files == 1 ? "" : "s", size, generation->replaced->identity);
    }
    removals_add(removals, REMOVAL_DELETE, MANIFEST_FOLDER, "the manifest of another data set (%s)",
                 generation->replaced->identity);
}

static void list_invalid(const Generation *generation, GPtrArray *removals)
{
    for (guint i = 0; i < generation->listing->invalid->len; i++) {
        const FileRange *invalid = &g_array_index(generation->listing->invalid, FileRange, i);
        if (!overlaps_shard(generation, invalid))
            continue;
        g_autofree char *path = file_range_path(generation->dataset, invalid);
        removals_add(removals, REMOVAL_DELETE, path, "a file of this data set that is unrecorded, damaged or repeated");
    }
}

/* What an engine has added to a table without changing it stays, as long as the data set does. */
static GPtrArray *engine_files_in_the_way(const Generation *generation)
{
    return engine_files_of(generation->listing, generation->replaced ? TABLE_SET_ALL : generation->listing->changed);
}

/* What only --force removes. */
static void list_obstacles(const Generation *generation, GPtrArray *removals)
{
    g_autoptr(GPtrArray) engine_files = engine_files_in_the_way(generation);
    unknown_files_list_engine_removals(engine_files, removals);
    unknown_files_list_removals(generation->listing->unknown, removals);
    if (generation->replaced)
        list_replaced(generation, removals);
}

void generation_list_removals(const Generation *generation, GPtrArray *removals)
{
    list_obstacles(generation, removals);
    if (!generation->replaced)
        list_invalid(generation, removals);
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
    g_autoptr(GPtrArray) foreign = engine_files_in_the_way(generation);
    g_ptr_array_extend(foreign, generation->listing->unknown, NULL, NULL);
    if (!unknown_files_set_aside(generation->storage, foreign, error))
        return false;
    if (generation->replaced && !remove_replaced(generation, error))
        return false;
    return is_resumed(generation) || manifest_write_spec(generation->storage, &generation->dataset->spec, error);
}

bool generation_claim(const Generation *generation, GError **error)
{
    return clear_way(generation, error) && storage_flush(generation->storage, error);
}

static bool begin(const Generation *generation, ManifestJournal *journal, GError **error)
{
    if (!clear_way(generation, error))
        return false;
    if (is_resumed(generation) && !remove_invalid(generation, error))
        return false;
    bool has_segment = is_resumed(generation) && generation->manifest->shard_begun;
    if (!has_segment && !manifest_journal_begin(journal, error))
        return false;
    /* Uploads may start at once, but no data file may appear before the manifest does, or it would look unknown. */
    storage_fence(generation->storage);
    return true;
}

bool generation_run(Generation *generation, DatasetTotals written[TPCDS_TABLE_COUNT], GError **error)
{
    const GenerationSettings *settings = &generation->settings;
    g_autoptr(GArray) records = g_array_sized_new(false, false, sizeof(ManifestRecord), generation->missing->len);
    for (guint i = 0; i < generation->missing->len; i++)
        g_array_append_vals(records, &(ManifestRecord){ .range = g_array_index(generation->missing, FileRange, i) }, 1);
    g_autoptr(ManifestJournal) journal =
        manifest_journal_new(generation->storage, generation->dataset, &settings->shard);
    if (!begin(generation, journal, error))
        return false;
    FileWriterMode mode = settings->summarize ? FILE_WRITER_FILES_AND_SUMMARIES : FILE_WRITER_FILES;
    if (!file_writer_run(generation->dataset, generation->storage, journal, records, mode, settings->threads, error))
        return false;
    manifest_records_sum(records, written);
    verification_save(generation->storage, generation->dataset, &settings->shard, generation->listing->records);
    return remove_unfinished(generation, error);
}
