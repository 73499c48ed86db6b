/* `tpcds load` and `tpcds verify`, which both start from files that `tpcds gen` wrote. */
#include "tpcds/dataset/load/load.h"
#include "base/log.h"
#include "cmd/cli/command.h"
#include "cmd/tpcds/data_job.h"
#include "tpcds/dataset/naming.h"

typedef struct {
    bool force, dry_run;
} LoadOptions;

#define AT(field) .offset = offsetof(LoadOptions, field)

/* clang-format off */
static const Option rows[] = {
    { .name = "force", .type = OPTION_FLAG, AT(force), .help = "Drop tables that are in the way, and undo engines' changes; no file is deleted" },
    { .name = "dry-run", .type = OPTION_FLAG, AT(dry_run), .help = "Print what would be dropped, and change nothing" },
};
/* clang-format on */

static const OptionGroup load_group = OPTION_GROUP("Loading", LoadOptions, rows);

static void check(const CommandInvocation *invocation)
{
    data_check(invocation);
    pod_flags_check(invocation->options, true);
}

/* The manifest decides the parameters; flags that give any must agree with it. */
static bool adopt_spec(DataRun *run, const Dataset *dataset, GError **error)
{
    const Options *options = run->invocation->options;
    const DatasetOptions *named = run->named;
    const DatasetSpec *spec = &dataset->spec;
    bool other_scale = options_given(options, &named->scale) && named->scale != spec->scale;
    bool other_format = options_given(options, &named->format) && format_at(named->format) != spec->format;
    bool other_table_format =
        options_given(options, &named->table_format) && (TableFormat)named->table_format != spec->table_format;
    bool other_codec = dataset_options_have_codec(named) && spec->format->compressible &&
                       (FormatCompression)named->compression != spec->compression;
    if (other_scale || other_format || other_table_format || other_codec || (named->flat && !spec->flat))
        return fail(error, ERROR_USAGE,
                    "%s holds another data set (%s) than --scale, --format, --table-format, --compression and --flat "
                    "name",
                    storage_uri(run->target.storage), dataset->identity);
    run->target.spec = *spec;
    return true;
}

/* In the warehouse, the name decides the folder. */
static bool find_folder(DataRun *run, GError **error)
{
    if (run->target.location || !data_name_is_open(run))
        return true;
    return dataset_target_open_storage(&run->target, error) && dataset_naming_settle(&run->target, true, error);
}

/* With a --location, the files decide the name. The catalog may know them under an older one. */
static bool find_database(DataRun *run, bool asks_catalog, GError **error)
{
    if (!run->target.location)
        return true;
    if (asks_catalog && !dataset_target_connect(&run->target, error))
        return false;
    return dataset_naming_settle(&run->target, dataset_options_have_codec(run->named), error);
}

static DatasetFiles *open_files(DataRun *run, bool will_load, GError **error)
{
    if (!find_folder(run, error))
        return NULL;
    g_autoptr(DatasetFiles) files = dataset_load_open_files(&run->target, error);
    if (!files || !adopt_spec(run, files->dataset, error) || !find_database(run, will_load, error))
        return NULL;
    return g_steal_pointer(&files);
}

static json_t *files_json(const DataRun *run, const DatasetFiles *files)
{
    DatasetTotals tables[TPCDS_TABLE_COUNT];
    manifest_records_sum(files->listing->records, tables);
    return data_json(run, tables);
}

static void print_json(const DataRun *run, const DatasetFiles *files)
{
    command_print_json(files_json(run, files));
}

static void print_plan(const DataRun *run, const DatasetFiles *files)
{
    g_autoptr(GPtrArray) removals = removals_new();
    dataset_load_list_removals(&run->target, files, removals);
    if (run->invocation->json) {
        json_t *result = files_json(run, files);
        json_object_set_new(result, "removals", data_removals_json(removals));
        command_print_json(result);
        return;
    }
    g_autofree char *pending = table_set_text(loader_pending(run->target.loader));
    log_progress_clear();
    printf("Data set: %s\nLocation: %s\nDatabase: %s\n", files->dataset->identity, storage_uri(run->target.storage),
           run->target.database);
    data_print_removals(removals);
    printf("\nLeft to load: %s\n", *pending ? pending : "nothing");
}

static bool run_load(const CommandInvocation *invocation, GError **error)
{
    g_autoptr(DataRun) run = data_run_new(invocation);
    if (data_job_is_needed(run))
        return data_job_run(run, &load_group, error);
    const LoadOptions *flags = options_get(invocation->options, &load_group);
    g_autoptr(DatasetFiles) files = open_files(run, true, error);
    if (!files || !dataset_load_plan(&run->target, files, flags->force, error))
        return false;
    if (flags->dry_run) {
        print_plan(run, files);
        return true;
    }
    if (!dataset_load_run(&run->target, files, error))
        return false;
    if (invocation->json)
        print_json(run, files);
    else
        data_print_ready(run);
    return true;
}

static bool run_verify(const CommandInvocation *invocation, GError **error)
{
    g_autoptr(DataRun) run = data_run_new(invocation);
    if (data_job_is_needed(run))
        return data_job_run(run, NULL, error);
    g_autoptr(DatasetFiles) files = open_files(run, false, error);
    if (!files || !dataset_load_verify(files, run->target.threads, error))
        return false;
    if (invocation->json) {
        print_json(run, files);
        return true;
    }
    DatasetTotals tables[TPCDS_TABLE_COUNT];
    manifest_records_sum(files->listing->records, tables);
    log_progress_clear();
    data_print_table(tables);
    printf("\nEvery file in %s matches the manifest (%s).\n", storage_uri(run->target.storage),
           files->dataset->identity);
    return true;
}

const Command command_tpcds_load = {
    .name = "load",
    .summary = "Register the files that gen wrote, with statistics and constraints",
    .description = "The scale and format come from the files' manifest. Refuses while a shard is missing.",
    .examples = "mr3ctl tpcds load --location s3a://bucket/tpcds\n"
                "mr3ctl tpcds load --scale 10000 --metastore thrift://metastore:9083",
    .groups = COMMAND_GROUPS(&dataset_group, &load_group, DATA_GROUPS, POD_GROUPS),
    .check = check,
    .run = run_load,
};

const Command command_tpcds_verify = {
    .name = "verify",
    .summary = "Check the files that gen wrote against their manifest",
    .description = "Reads every file. Exits 1 if one is missing, changed or not ours.",
    .examples = "mr3ctl tpcds verify --location data\n"
                "mr3ctl tpcds verify --scale 1000 --tables store_sales",
    .groups = COMMAND_GROUPS(&dataset_group, DATA_GROUPS, POD_GROUPS),
    .check = check,
    .run = run_verify,
};
