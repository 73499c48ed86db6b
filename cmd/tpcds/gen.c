#include "base/clock.h"
#include "base/log.h"
#include "cmd/cli/commands.h"
#include "cmd/tpcds/launch.h"
#include "tpcds/dataset/staging.h"
#include "tpcds/dataset/write/generation.h"
#include "tpcds/dataset/write/unknown_files.h"
#include "tpcds/launch/yarn.h"

#define AT(field) .offset = offsetof(GenOptions, field)

/* clang-format off */
static const Option rows[] = {
    { .name = "compression", .key = "tpcds.compression", .type = OPTION_CHOICE, AT(compression),
      .choices = compression_names,
      .help = "For ORC and Parquet (default: zstd; for Hive 3, zlib in ORC and snappy in Parquet)" },
    { .name = "shard", AT(shard), .placeholder = "I/N",
      .help = "Write share I of N, counting from 0, and leave the loading to tpcds load" },
    { .name = "load", .type = OPTION_FLAG, AT(load), .fallback = "true", .help = "Only write the files" },
    { .name = "force", .type = OPTION_FLAG, AT(force),
      .help = "Replace another data set, drop tables that are in the way, and move foreign files aside" },
    { .name = "dry-run", .type = OPTION_FLAG, AT(dry_run), .help = "Print what would be written and removed, and change nothing" },
};
/* clang-format on */

static const OptionGroup gen_group = OPTION_GROUP("Generating", GenOptions, rows);

static bool parse_shard(const char *text, DatasetShard *shard)
{
    g_auto(GStrv) numbers = g_strsplit(text ? text : "0/1", "/", -1);
    gint64 index, count;
    if (g_strv_length(numbers) != 2 || !g_ascii_string_to_signed(numbers[1], 10, 1, DATASET_MAX_SHARDS, &count, NULL) ||
        !g_ascii_string_to_signed(numbers[0], 10, 0, count - 1, &index, NULL))
        return false;
    shard->index = (int)index;
    shard->count = (int)count;
    return true;
}

static bool is_compressible(int format)
{
    const Format *writer = format_find(dataset_format_names[format]);
    return writer && writer->compressible;
}

static void check(const Invocation *invocation)
{
    Options *options = invocation->options;
    const GenOptions *flags = options_get(options, &gen_group);
    const DatasetOptions *named = options_get(options, &dataset_group);
    data_check(invocation);
    launch_check(invocation, flags);
    DatasetShard shard;
    if (!parse_shard(flags->shard, &shard))
        options_complain(options, &flags->shard, "write I/N, where I is from 0 to N - 1 and N is at most %d",
                         DATASET_MAX_SHARDS);
    else if (flags->shard && !launch_pick_shard(invocation, &shard))
        options_complain(options, &flags->shard, "--among must list more than I of the N shards, in ascending order");
    if (flags->compression > COMPRESSION_NONE && options_given_by_flag(options, &flags->compression) &&
        !is_compressible(named->format))
        options_complain(options, &flags->compression, "only orc and parquet are compressed");
    if (named->format == DATASET_RCFILE && (!flags->load || flags->shard))
        options_complain(options, &named->format,
                         "the server writes rcfile, so it takes neither --no-load nor --shard");
}

typedef struct {
    DataRun *run;
    const GenOptions *flags;
    const LaunchOptions *launch;
    DatasetShard shard;
    bool load;
    DatasetSpec present;                     /* in the location's manifest; its scale is 0 for none */
    DatasetTotals tables[TPCDS_TABLE_COUNT]; /* what was written, or would be */
} Gen;

/* Unless told otherwise, a data set that was begun is finished in the same way. */
static bool choose_compression(Gen *gen, GError **error)
{
    DatasetSpec *spec = &gen->run->spec, *present = &gen->present;
    if (gen->run->storage && !manifest_read_spec(gen->run->storage, present, error))
        return false;
    if (!is_compressible((int)spec->format))
        spec->compression = COMPRESSION_NONE;
    else if (gen->flags->compression >= 0)
        spec->compression = (Compression)gen->flags->compression;
    else if (present->scale == spec->scale && present->format == spec->format && present->flat == spec->flat)
        spec->compression = present->compression;
    else if (data_hive_version(gen->run) == 3)
        spec->compression = spec->format == DATASET_ORC ? COMPRESSION_ZLIB : COMPRESSION_SNAPPY;
    else
        spec->compression = COMPRESSION_ZSTD;
    return true;
}

static Generation *prepare(const Gen *gen, const Dataset *dataset, Storage *storage, GError **error)
{
    /* Statistics would double the cost of text. A later load can gather them, but not for many machines' worth. */
    bool will_be_used = gen->load || (gen->shard.count > 1 && !storage_discards(storage));
    GenerationSettings settings = {
        .shard = gen->shard,
        .threads = gen->run->threads,
        .force = gen->flags->force,
        .replaceable = storage == gen->run->storage ? gen->shard.tables : TABLE_SET_ALL, /* staged text is scratch */
        .summarize = dataset->format->compressible || (will_be_used && gen->run->spec.format != DATASET_RCFILE),
        .present = storage == gen->run->storage ? &gen->present : NULL,
    };
    return generation_prepare(dataset, storage, &settings, error);
}

/* ---- Looking before anything is changed */

/* What is in the way, and what is left to write. */
typedef struct {
    Generation *generation; /* NULL for rcfile */
    GPtrArray *foreign;     /* for rcfile: the files in the folders that the server will overwrite */
} Preflight;

static void preflight_clear(Preflight *preflight)
{
    generation_free(preflight->generation);
    g_clear_pointer(&preflight->foreign, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Preflight, preflight_clear)

static bool preflight_rcfile(const Gen *gen, Preflight *preflight, GError **error)
{
    const DataRun *run = gen->run;
    TableSet unwritten = loader_pending(run->loader) & ~loader_begun(run->loader);
    preflight->foreign = staging_find_foreign(run->storage, unwritten, gen->flags->force, error);
    if (!preflight->foreign)
        return false;
    return !loader_pending(run->loader) || loader_search(run->loader, unwritten, error);
}

/* Makes every refusal, for a real run and for --dry-run alike. The server is asked only if `with_server`. */
static bool preflight_take(const Gen *gen, const Dataset *dataset, bool with_server, Preflight *preflight,
                           GError **error)
{
    DataRun *run = gen->run;
    if (with_server && !data_inspect(run, dataset, gen->shard.tables, gen->flags->force, error))
        return false;
    if (!dataset->format)
        return !with_server || preflight_rcfile(gen, preflight, error);
    Generation *generation = preflight->generation = prepare(gen, dataset, run->storage, error);
    if (!generation)
        return false;
    if (with_server && (generation_has_work(generation) || loader_pending(run->loader)))
        return loader_search(run->loader, generation_new_tables(generation), error);
    return true;
}

/* ---- --dry-run */

/* A plan is of use even where no server can be reached. */
static bool connect_for_plan(DataRun *run, GError **error)
{
    g_autoptr(GError) failure = NULL;
    if (data_connect(run, &failure))
        return run->storage || data_open_storage(run, error);
    if (error_is(failure, ERROR_INTERRUPTED)) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    log_warning("no server was asked, so the plan omits the tables to be dropped%s: %s",
                run->storage ? "" : " and the files in its warehouse", failure->message);
    return true;
}

static bool list_removals(Gen *gen, const Preflight *preflight, GPtrArray *removals, GError **error)
{
    const DataRun *run = gen->run;
    if (gen->load && run->loader) {
        /* Tables can be compared with their files only when those are all there. */
        bool comparable = preflight->generation && !generation_has_work(preflight->generation);
        g_autoptr(DatasetFiles) files = comparable ? dataset_files_open(run->storage, gen->shard.tables, NULL) : NULL;
        if (files && !loader_compare(run->loader, files, error))
            return false;
        loader_list_removals(run->loader, removals);
    }
    if (preflight->generation)
        generation_list_removals(preflight->generation, removals);
    if (preflight->foreign)
        unknown_files_list_removals(preflight->foreign, removals);
    return true;
}

static bool print_plan(Gen *gen, const Dataset *dataset, GError **error)
{
    const DataRun *run = gen->run;
    g_auto(Preflight) preflight = { 0 };
    g_autoptr(GPtrArray) removals = removals_new();
    if (run->storage && !preflight_take(gen, dataset, gen->load && run->loader, &preflight, error))
        return false;
    if (!list_removals(gen, &preflight, removals, error))
        return false;
    if (preflight.generation) {
        g_autoptr(GError) no_room = NULL;
        generation_estimate(preflight.generation, gen->tables);
        if (!generation_check_space(preflight.generation, &no_room))
            log_warning("%s", no_room->message);
    } else {
        g_autoptr(GArray) ranges = dataset_plan_shard(dataset, &gen->shard);
        dataset_plan_estimate(dataset, ranges, gen->tables);
    }
    if (run->invocation->json) {
        json_t *result = data_json(run, gen->tables);
        data_print_removals(removals, result);
        command_print_json(result);
        return true;
    }
    log_progress_clear();
    printf("Data set: %s\nLocation: %s\nDatabase: %s%s\n", dataset->identity,
           run->storage ? storage_uri(run->storage) : "the server's warehouse", run->database,
           gen->load ? "" : " (not loaded by this command)");
    if (removals->len)
        data_print_removals(removals, NULL);
    printf("\nLeft to write%s%s, as estimated:\n", gen->flags->shard ? " in shard " : "",
           gen->flags->shard ? gen->flags->shard : "");
    data_print_table(gen->tables);
    return true;
}

/* Standard output is kept for the job's description. */
static bool print_yarn_plan(Gen *gen, const Dataset *dataset, GError **error)
{
    g_auto(Preflight) preflight = { 0 };
    g_autoptr(GPtrArray) removals = removals_new();
    if (gen->run->storage && !preflight_take(gen, dataset, gen->load && gen->run->loader, &preflight, error))
        return false;
    if (!list_removals(gen, &preflight, removals, error))
        return false;
    g_autofree char *text = removals_text(removals);
    if (removals->len)
        log_warning("to be removed before the job starts:%s", text);
    return launch_describe_yarn(gen->run, gen->flags, error);
}

/* ---- Writing and loading */

static bool write_here_or_on_yarn(Gen *gen, Generation *generation, const Dataset *dataset, GError **error)
{
    if (gen->launch->on != ON_YARN)
        return generation_run(generation, gen->tables, error);
    return generation_claim(generation, error) && launch_on_yarn(gen->run, gen->flags, dataset, gen->tables, error);
}

static bool write_files(Gen *gen, Generation *generation, const Dataset *dataset, Storage *storage, GError **error)
{
    g_clear_pointer(&gen->run->loader, loader_free);
    int64_t start = g_get_monotonic_time();
    if (!write_here_or_on_yarn(gen, generation, dataset, error)) {
        log_info("The files that were finished are kept; the same command writes the rest.");
        return false;
    }
    if (gen->run->invocation->json)
        return true;
    DatasetTotals total = dataset_totals_sum(gen->tables);
    g_autofree char *text = data_totals_text(&total);
    log_progress_clear();
    if (total.files)
        printf("Wrote %s to %s in %.1f s.\n", text, storage_uri(storage), seconds_since(start));
    else
        printf("Nothing is left to write to %s.\n", storage_uri(storage));
    fflush(stdout);
    return true;
}

/* The files are of `written` and go to `storage`. Only for rcfile do these differ from the tables' own. */
static bool write_and_load(Gen *gen, Generation *generation, const Dataset *dataset, const Dataset *written,
                           Storage *storage, GError **error)
{
    DataRun *run = gen->run;
    if (!write_files(gen, generation, written, storage, error))
        return false;
    if (!gen->load)
        return true;
    g_autoptr(DatasetFiles) files = dataset_files_open(storage, gen->shard.tables, error);
    if (!files || !data_inspect(run, dataset, gen->shard.tables, false, error))
        return false;
    return loader_compare(run->loader, files, error) && loader_run(run->loader, files, error);
}

/* Stale tables are dropped before their files go, so that none ever shows the new rows. */
static bool check_space_and_drop_tables(const Gen *gen, const Generation *generation, GError **error)
{
    return generation_check_space(generation, error) && (!gen->load || loader_prepare(gen->run->loader, error));
}

static bool copy_through_text(Gen *gen, const Dataset *dataset, const GPtrArray *foreign, GError **error)
{
    DataRun *run = gen->run;
    gen->shard.tables = loader_pending(run->loader);
    if (!gen->shard.tables)
        return staging_remove(run->storage, error);
    g_autofree char *location = staging_location(run->storage);
    g_autoptr(Storage) staging = storage_options_open(run->invocation, location, run->threads, error);
    g_autoptr(Dataset) text = staging ? staging_dataset(dataset, error) : NULL;
    g_autoptr(Generation) generation = text ? prepare(gen, text, staging, error) : NULL;
    if (!generation || !check_space_and_drop_tables(gen, generation, error))
        return false;
    g_autoptr(GPtrArray) removals = removals_new();
    unknown_files_list_removals(foreign, removals);
    removals_announce(removals, storage_uri(run->storage));
    if (!unknown_files_set_aside(run->storage, foreign, error))
        return false;
    return write_and_load(gen, generation, dataset, text, staging, error) && staging_remove(run->storage, error);
}

static bool write_data_set(Gen *gen, const Dataset *dataset, GError **error)
{
    if (!dataset->format && !gen->load)
        return fail(error, ERROR_USAGE, "the server writes rcfile, and cannot write to null://");
    g_auto(Preflight) preflight = { 0 };
    if (!preflight_take(gen, dataset, gen->load, &preflight, error))
        return false;
    if (!dataset->format)
        return copy_through_text(gen, dataset, preflight.foreign, error);
    return check_space_and_drop_tables(gen, preflight.generation, error) &&
           write_and_load(gen, preflight.generation, dataset, dataset, gen->run->storage, error);
}

static bool generate(Gen *gen, const Dataset *dataset, GError **error)
{
    DataRun *run = gen->run;
    if (!write_data_set(gen, dataset, error))
        return false;
    if (run->invocation->json) {
        json_t *result = data_json(run, gen->tables);
        json_object_set_new(result, "loaded", json_boolean(gen->load));
        command_print_json(result);
    } else if (gen->load) {
        data_print_ready(run);
    }
    return true;
}

/* What must happen once, before shards start elsewhere. */
static bool prepare_shards(Gen *gen, const Dataset *dataset, GError **error)
{
    DataRun *run = gen->run;
    g_auto(Preflight) preflight = { 0 };
    if (!preflight_take(gen, dataset, gen->load, &preflight, error) ||
        !check_space_and_drop_tables(gen, preflight.generation, error))
        return false;
    return generation_claim(preflight.generation, error) && launch_report_unfinished(run, dataset, error);
}

static bool run_gen(const Invocation *invocation, GError **error)
{
    g_auto(DataRun) run = data_begin(invocation);
    const GenOptions *flags = options_get(invocation->options, &gen_group);
    const LaunchOptions *launch = options_get(invocation->options, &launch_group);
    if (launch->on == ON_KUBERNETES)
        return launch_on_kubernetes(&run, flags, error);
    Gen gen = {
        .run = &run, .flags = flags, .launch = launch, .shard.tables = run.tables ? run.tables : TABLE_SET_ALL
    };
    parse_shard(flags->shard, &gen.shard);
    launch_pick_shard(invocation, &gen.shard);
    if ((!flags->dry_run || data_knows_location(&run)) && !data_open_storage(&run, error))
        return false;
    if (launch->on == ON_YARN && run.storage && !yarn_check(storage_uri(run.storage), !flags->dry_run, error))
        return false;
    /* Without --force there is nothing to list, so no server is contacted. */
    if (launch->on == ON_YARN && flags->dry_run && !flags->force)
        return launch_describe_yarn(&run, flags, error);
    gen.load = flags->load && !flags->shard && !(run.storage && storage_discards(run.storage));
    if (gen.load && !flags->dry_run && !data_connect(&run, error)) {
        g_prefix_error(error, "cannot load the tables (--no-load writes only the files): ");
        return false;
    }
    if (gen.load && flags->dry_run && !connect_for_plan(&run, error))
        return false;
    g_autoptr(Dataset) dataset = choose_compression(&gen, error) ? dataset_new(&run.spec, error) : NULL;
    if (!dataset)
        return false;
    if (flags->dry_run && launch->on == ON_YARN)
        return print_yarn_plan(&gen, dataset, error);
    if (flags->dry_run)
        return print_plan(&gen, dataset, error);
    if (launch->prepare)
        return prepare_shards(&gen, dataset, error);
    return generate(&gen, dataset, error);
}

const Command command_tpcds_gen = {
    .name = "gen",
    .summary = "Write a TPC-DS data set, and make it queryable",
    .description = "The scale is 1 unless given. Run the same command again to finish what is missing.",
    .examples = "mr3ctl tpcds gen --scale 1 --flat\n"
                "mr3ctl tpcds gen --scale 1000 --format parquet --location s3a://bucket/tpcds\n"
                "mr3ctl tpcds gen --scale 10000 --location hdfs://namenode/tpcds --shard 3/100\n"
                "mr3ctl tpcds gen --scale 10000 --on kubernetes\n"
                "mr3ctl tpcds gen --scale 10 --format textfile --flat --location data --no-load",
    .groups = COMMAND_GROUPS(&dataset_group, &gen_group, DATA_GROUPS, LAUNCH_GROUPS),
    .check = check,
    .run = run_gen,
};
