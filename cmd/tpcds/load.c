/* `tpcds load` and `tpcds verify`, which both start from files that `tpcds gen` wrote. */
#include "base/log.h"
#include "cmd/cli/commands.h"
#include "cmd/tpcds/data.h"

typedef struct {
    bool force, dry_run;
} LoadOptions;

#define AT(field) .offset = offsetof(LoadOptions, field)

/* clang-format off */
static const Option rows[] = {
    { .name = "force", .type = OPTION_FLAG, AT(force), .help = "Drop tables that are in the way; their files stay" },
    { .name = "dry-run", .type = OPTION_FLAG, AT(dry_run), .help = "Print what would be dropped, and change nothing" },
};
/* clang-format on */

static const OptionGroup load_group = OPTION_GROUP("Loading", LoadOptions, rows);

/* The manifest decides the parameters; flags that give any must agree with it. */
static bool adopt_spec(DataRun *run, const Dataset *dataset, GError **error)
{
    const Options *options = run->invocation->options;
    const DatasetOptions *named = run->named;
    const DatasetSpec *spec = &dataset->spec;
    if ((options_given(options, &named->scale) && named->scale != spec->scale) ||
        (options_given(options, &named->format) && named->format != (int)spec->format) || (named->flat && !spec->flat))
        return fail(error, ERROR_USAGE, "%s holds another data set (%s) than --scale, --format and --flat name",
                    storage_uri(run->storage), dataset->identity);
    run->spec = *spec;
    g_free(run->database);
    run->database =
        dataset_options_database(&(DatasetOptions){ spec->scale, (int)spec->format, spec->flat, named->database });
    return true;
}

static Stored *open_stored(DataRun *run, GError **error)
{
    if (run->spec.format == DATASET_RCFILE) {
        error_set(error, ERROR_USAGE, "the server writes rcfile, so it has no manifest; tpcds gen finishes its tables");
        return NULL;
    }
    if (!data_open_storage(run, error))
        return NULL;
    g_clear_pointer(&run->loader, loader_free);
    g_autoptr(Stored) stored = stored_open(run->storage, run->tables, error);
    return stored && adopt_spec(run, stored->dataset, error) ? g_steal_pointer(&stored) : NULL;
}

static json_t *stored_json(const DataRun *run, const Stored *stored)
{
    Totals tables[TPCDS_TABLE_COUNT];
    records_totals(stored->census->records, tables);
    return data_json(run, tables);
}

static void print_json(const DataRun *run, const Stored *stored)
{
    command_print_json(stored_json(run, stored));
}

static void print_plan(const DataRun *run, const Stored *stored)
{
    g_autoptr(GPtrArray) removals = removals_new();
    loader_list_removals(run->loader, removals);
    if (run->invocation->json) {
        json_t *result = stored_json(run, stored);
        data_print_removals(removals, result);
        command_print_json(result);
        return;
    }
    g_autofree char *pending = table_set_text(loader_pending(run->loader));
    log_progress_clear();
    printf("Data set: %s\nLocation: %s\nDatabase: %s\n", stored->dataset->identity, storage_uri(run->storage),
           run->database);
    data_print_removals(removals, NULL);
    printf("\nLeft to load: %s\n", *pending ? pending : "nothing");
}

static bool run_load(const Invocation *invocation, GError **error)
{
    g_auto(DataRun) run = data_begin(invocation);
    const LoadOptions *flags = options_get(invocation->options, &load_group);
    g_autoptr(Stored) stored = open_stored(&run, error);
    if (!stored || !data_inspect(&run, stored->dataset, stored->tables, flags->force, error))
        return false;
    if (!loader_compare(run.loader, stored, error))
        return false;
    if (loader_pending(run.loader) && !loader_search(run.loader, 0, error))
        return false;
    if (flags->dry_run) {
        print_plan(&run, stored);
        return true;
    }
    stored_save_verified(stored);
    if (!loader_prepare(run.loader, error) || !loader_run(run.loader, stored, error))
        return false;
    if (invocation->json)
        print_json(&run, stored);
    else
        data_print_ready(&run);
    return true;
}

static bool run_verify(const Invocation *invocation, GError **error)
{
    g_auto(DataRun) run = data_begin(invocation);
    g_autoptr(Stored) stored = open_stored(&run, error);
    if (!stored || !stored_verify(stored, run.threads, error))
        return false;
    if (invocation->json) {
        print_json(&run, stored);
        return true;
    }
    Totals tables[TPCDS_TABLE_COUNT];
    records_totals(stored->census->records, tables);
    log_progress_clear();
    data_print_table(tables);
    printf("\nEvery file in %s matches the manifest (%s).\n", storage_uri(run.storage), stored->dataset->identity);
    return true;
}

const Command command_tpcds_load = {
    .name = "load",
    .summary = "Register the files that gen wrote, with statistics and constraints",
    .description = "The scale and format come from the files' manifest. Refuses while a shard is missing.",
    .examples = "mr3ctl tpcds load --location s3a://bucket/tpcds\n"
                "mr3ctl tpcds load --scale 10000 --metastore thrift://metastore:9083",
    .groups = COMMAND_GROUPS(&dataset_group, &load_group, DATA_GROUPS),
    .check = data_check,
    .run = run_load,
};

const Command command_tpcds_verify = {
    .name = "verify",
    .summary = "Check the files that gen wrote against their manifest",
    .description = "Reads every file. Exits 1 if one is missing, changed or not ours.",
    .examples = "mr3ctl tpcds verify --location data\n"
                "mr3ctl tpcds verify --scale 1000 --tables store_sales",
    .groups = COMMAND_GROUPS(&dataset_group, DATA_GROUPS),
    .check = data_check,
    .run = run_verify,
};
