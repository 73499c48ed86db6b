#include "tpcds/dataset/build.h"

#include "base/clock.h"
#include "base/log.h"
#include "tpcds/dataset/load/staging.h"
#include "tpcds/dataset/manifest/engine_files.h"
#include "tpcds/dataset/metadata/metadata.h"
#include "tpcds/dataset/naming.h"
#include "tpcds/dataset/write/generation.h"
#include "tpcds/dataset/write/unknown_files.h"

struct DatasetBuild {
    DatasetTarget *target;
    DatasetBuildSettings settings;
    DatasetShard shard;
    bool load;
    DatasetSpec present; /* in the location's manifest; its scale is 0 for none */
    Dataset *dataset;

    /* The preflight sets one of these. */
    Generation *generation;
    GPtrArray *unknown_files; /* for rcfile: those in the folders that the server will overwrite */
};

static bool server_writes_files(const DatasetBuild *build)
{
    return !build->target->spec.format->encoder;
}

/* ---- Opening */

static bool connect_for_loading(DatasetTarget *target, GError **error)
{
    if (dataset_target_connect(target, error))
        return true;
    g_prefix_error(error, "cannot load the tables (--no-load writes only the files): ");
    return false;
}

/* A preview is of use even where no server can be reached. */
static bool connect_for_preview(DatasetTarget *target, GError **error)
{
    g_autoptr(GError) failure = NULL;
    if (dataset_target_connect(target, &failure))
        return dataset_target_open_storage(target, error);
    if (error_is(failure, ERROR_INTERRUPTED)) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    log_warning("no server was asked, so the plan omits the tables to be dropped%s: %s",
                target->storage ? "" : " and the files in its warehouse", failure->message);
    return true;
}

static bool open_target(DatasetBuild *build, GError **error)
{
    DatasetTarget *target = build->target;
    bool dry_run = build->settings.dry_run;
    if ((!dry_run || dataset_target_knows_location(target)) && !dataset_target_open_storage(target, error))
        return false;
    bool discards = target->storage && storage_discards(target->storage);
    build->load = build->settings.load && !discards;
    if (!build->load)
        return true;
    if (dry_run)
        return connect_for_preview(target, error);
    return connect_for_loading(target, error);
}

static FormatCompression choose_compression(const DatasetBuild *build)
{
    const DatasetSpec *spec = &build->target->spec, *present = &build->present;
    if (!spec->format->compressible)
        return FORMAT_COMPRESSION_NONE;
    if (build->settings.compression != DATASET_COMPRESSION_DEFAULT)
        return (FormatCompression)build->settings.compression;
    /* A data set that was begun is finished in the same way. */
    if (dataset_spec_equal_but_for_codec(present, spec))
        return present->compression;
    return dataset_target_default_compression(build->target);
}

static bool read_present(DatasetBuild *build, GError **error)
{
    return !build->target->storage || manifest_read_spec(build->target->storage, &build->present, error);
}

/* The name depends on the codec, and may lead to another folder than the one that was opened. */
static bool choose_compression_and_name(DatasetBuild *build, GError **error)
{
    DatasetTarget *target = build->target;
    if (!read_present(build, error))
        return false;
    target->spec.compression = choose_compression(build);
    g_autofree char *first_name = g_strdup(target->database);
    if (!dataset_naming_settle(target, build->settings.compression != DATASET_COMPRESSION_DEFAULT, error))
        return false;
    return target->location || g_str_equal(first_name, target->database) || read_present(build, error);
}

DatasetBuild *dataset_build_open(DatasetTarget *target, const DatasetBuildSettings *settings, GError **error)
{
    g_autoptr(DatasetBuild) build = g_new(DatasetBuild, 1);
    *build = (DatasetBuild){
        .target = target,
        .settings = *settings,
        .shard = { .tables = dataset_target_tables(target),
                   .index = settings->shard_index,
                   .count = settings->shard_count },
    };
    if (!open_target(build, error) || !choose_compression_and_name(build, error))
        return NULL;
    build->dataset = dataset_new(&target->spec, error);
    return build->dataset ? g_steal_pointer(&build) : NULL;
}

void dataset_build_free(DatasetBuild *build)
{
    if (!build)
        return;
    g_clear_pointer(&build->unknown_files, g_ptr_array_unref);
    generation_free(build->generation);
    dataset_free(build->dataset);
    g_free(build);
}

const Dataset *dataset_build_dataset(const DatasetBuild *build)
{
    return build->dataset;
}

bool dataset_build_loads(const DatasetBuild *build)
{
    return build->load;
}

/* ---- The preflight */

static Generation *prepare_generation(const DatasetBuild *build, GError **error)
{
    Storage *storage = build->target->storage;
    /* Statistics double the cost of writing text, so text gets them only if it is to be loaded. A later load can gather
     * them, but on one machine, which would take too long for a data set that was written in shards. */
    bool will_be_loaded = build->load || (build->shard.count > 1 && !storage_discards(storage));
    GenerationSettings settings = {
        .shard = build->shard,
        .threads = build->target->threads,
        .force = build->settings.force,
        .replaceable = build->shard.tables,
        .summarize = build->dataset->spec.format->compressible || will_be_loaded,
        .present = &build->present,
    };
    return generation_prepare(build->dataset, storage, &settings, error);
}

static bool preflight_server_copy(DatasetBuild *build, GError **error)
{
    Loader *loader = build->target->loader;
    TableSet unwritten = loader_pending(loader) & ~loader_begun(loader);
    build->unknown_files = staging_find_foreign(build->target->storage, unwritten, build->settings.force, error);
    if (!build->unknown_files)
        return false;
    return !loader_pending(loader) || loader_search(loader, unwritten, error);
}

/* Only a dry run that is to load can lack a connection. */
static bool uses_server(const DatasetBuild *build)
{
    return build->load && build->target->loader;
}

/* Makes every refusal, for a real run and a dry run alike. */
static bool preflight(DatasetBuild *build, GError **error)
{
    DatasetTarget *target = build->target;
    if (uses_server(build) &&
        !dataset_target_inspect(target, build->dataset, build->shard.tables, build->settings.force, error))
        return false;
    if (server_writes_files(build))
        return !uses_server(build) || preflight_server_copy(build, error);
    build->generation = prepare_generation(build, error);
    if (!build->generation)
        return false;
    if (!uses_server(build))
        return true;
    if (!loader_find_changes(target->loader, generation_listing(build->generation), error))
        return false;
    if (generation_has_work(build->generation) || loader_pending(target->loader))
        return loader_search(target->loader, generation_new_tables(build->generation), error);
    return true;
}

/* ---- The dry run */

static bool list_dropped_tables(const DatasetBuild *build, GPtrArray *removals, GError **error)
{
    const DatasetTarget *target = build->target;
    /* Tables can be compared with their files only when those are all there. */
    bool comparable = build->generation && !generation_has_work(build->generation);
    g_autoptr(DatasetFiles) files = comparable ? dataset_files_open(target->storage, build->shard.tables, NULL) : NULL;
    if (files && !loader_compare(target->loader, files, error))
        return false;
    loader_list_removals(target->loader, removals);
    return true;
}

bool dataset_build_preview(DatasetBuild *build, GPtrArray *removals, GError **error)
{
    if (build->target->storage && !preflight(build, error))
        return false;
    if (uses_server(build) && !list_dropped_tables(build, removals, error))
        return false;
    if (build->generation)
        generation_list_removals(build->generation, removals);
    if (build->unknown_files)
        unknown_files_list_removals(build->unknown_files, removals);
    return true;
}

void dataset_build_estimate(const DatasetBuild *build, DatasetTotals tables[TPCDS_TABLE_COUNT])
{
    if (!build->generation) {
        g_autoptr(GArray) ranges = dataset_plan_shard(build->dataset, &build->shard);
        dataset_plan_estimate(build->dataset, ranges, tables);
        return;
    }
    generation_estimate(build->generation, tables);
    g_autoptr(GError) no_room = NULL;
    if (!generation_check_space(build->generation, &no_room))
        log_warning("%s", no_room->message);
}

/* ---- Writing and loading. For rcfile, `generation` and `storage` are those of the staged text. */

static bool check_space_and_drop_tables(const DatasetBuild *build, const Generation *generation, GError **error)
{
    if (!generation_check_space(generation, error))
        return false;
    return !build->load || loader_prepare(build->target->loader, error);
}

static bool write_here_or_elsewhere(const DatasetBuild *build, Generation *generation,
                                    DatasetTotals written[TPCDS_TABLE_COUNT], GError **error)
{
    const DatasetBuildSettings *settings = &build->settings;
    if (!settings->write_elsewhere)
        return generation_run(generation, written, error);
    return generation_claim(generation, error) &&
           settings->write_elsewhere(settings->context, build->dataset, written, error);
}

static bool needs_metadata(const DatasetBuild *build)
{
    return dataset_traits(build->dataset)->has_metadata && !storage_discards(build->target->storage);
}

/* Checks the files that have been written, and gives them any metadata. */
static DatasetFiles *finish_files(const DatasetBuild *build, Storage *storage, GError **error)
{
    g_autoptr(DatasetFiles) files = dataset_files_open(storage, build->shard.tables, error);
    if (!files || !engine_files_refuse_changes(storage, files->listing, error))
        return NULL;
    return dataset_metadata_write(files, build->target->threads, error) ? g_steal_pointer(&files) : NULL;
}

static bool finish_without_loading(const DatasetBuild *build, GError **error)
{
    Storage *storage = build->target->storage;
    if (!needs_metadata(build))
        return true;
    if (build->shard.count > 1)
        return dataset_metadata_finish_shard(storage, &build->shard, build->target->threads, error);
    g_autoptr(DatasetFiles) files = finish_files(build, storage, error);
    return files != NULL;
}

static bool write_files(const DatasetBuild *build, Generation *generation, const Storage *storage,
                        DatasetTotals written[TPCDS_TABLE_COUNT], GError **error)
{
    dataset_target_disconnect(build->target);
    int64_t start = g_get_monotonic_time();
    if (!write_here_or_elsewhere(build, generation, written, error)) {
        log_info("The files that were finished are kept; the same command writes the rest.");
        return false;
    }
    if (!build->load && !finish_without_loading(build, error))
        return false;
    DatasetTotals total = dataset_totals_sum(written);
    if (build->settings.on_written)
        build->settings.on_written(build->settings.context, storage_uri(storage), &total, clock_seconds_since(start));
    return true;
}

static bool load_files(const DatasetBuild *build, Storage *storage, GError **error)
{
    DatasetTarget *target = build->target;
    g_autoptr(DatasetFiles) files = finish_files(build, storage, error);
    if (!files)
        return false;
    /* Tables that have come into the way during the writing were never announced, so they are not forced out. */
    if (!dataset_target_inspect(target, build->dataset, build->shard.tables, false, error) ||
        !loader_find_changes(target->loader, files->listing, error))
        return false;
    return loader_compare(target->loader, files, error) && loader_run(target->loader, files, error);
}

static Generation *prepare_staged_text(const DatasetBuild *build, const Dataset *text, Storage *staging, GError **error)
{
    GenerationSettings settings = {
        .shard = build->shard,
        .threads = build->target->threads,
        .force = build->settings.force,
        .replaceable = TABLE_SET_ALL, /* whatever is there is scratch */
    };
    return generation_prepare(text, staging, &settings, error);
}

static bool set_aside_unknown_files(const DatasetBuild *build, GError **error)
{
    g_autoptr(GPtrArray) removals = removals_new();
    unknown_files_list_removals(build->unknown_files, removals);
    removals_announce(removals, storage_uri(build->target->storage));
    return unknown_files_set_aside(build->target->storage, build->unknown_files, error);
}

static bool copy_through_text(const DatasetBuild *build, DatasetTotals written[TPCDS_TABLE_COUNT], GError **error)
{
    const DatasetTarget *target = build->target;
    g_autofree char *location = staging_location(target->storage);
    g_autoptr(Storage) staging = target->access.open_storage(target->access.context, location, target->threads, error);
    if (!staging)
        return false;
    g_autoptr(Dataset) text = staging_dataset(build->dataset, error);
    if (!text)
        return false;
    g_autoptr(Generation) generation = prepare_staged_text(build, text, staging, error);
    if (!generation || !check_space_and_drop_tables(build, generation, error))
        return false;
    if (!set_aside_unknown_files(build, error))
        return false;
    return write_files(build, generation, staging, written, error) && load_files(build, staging, error);
}

static bool run_server_copy(DatasetBuild *build, DatasetTotals written[TPCDS_TABLE_COUNT], GError **error)
{
    if (!build->load)
        return fail(error, ERROR_USAGE, "the server writes %s, and cannot write to null://",
                    build->target->spec.format->name);
    if (!preflight(build, error))
        return false;
    build->shard.tables = loader_pending(build->target->loader);
    if (build->shard.tables && !copy_through_text(build, written, error))
        return false;
    return staging_remove(build->target->storage, error);
}

bool dataset_build_run(DatasetBuild *build, DatasetTotals written[TPCDS_TABLE_COUNT], GError **error)
{
    memset(written, 0, TPCDS_TABLE_COUNT * sizeof *written);
    if (server_writes_files(build))
        return run_server_copy(build, written, error);
    if (!preflight(build, error) || !check_space_and_drop_tables(build, build->generation, error))
        return false;
    Storage *storage = build->target->storage;
    if (!write_files(build, build->generation, storage, written, error))
        return false;
    return !build->load || load_files(build, storage, error);
}

bool dataset_build_prepare_shards(DatasetBuild *build, GError **error)
{
    if (!preflight(build, error) || !check_space_and_drop_tables(build, build->generation, error))
        return false;
    if (!generation_claim(build->generation, error))
        return false;
    /* With no file left to write no shard will start, and none would write the metadata. */
    return generation_has_work(build->generation) || finish_without_loading(build, error);
}
