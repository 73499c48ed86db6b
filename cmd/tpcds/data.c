#include "cmd/tpcds/data.h"

#include <inttypes.h>

#include "base/clock.h"
#include "base/interrupt.h"
#include "base/log.h"
#include "base/spelling.h"
#include "tpcds/dataset/progress.h"
#include "tpcds/dataset/threads.h"

#define AT(field) .offset = offsetof(DataOptions, field)

/* clang-format off */
static const Option rows[] = {
    { .name = "location", AT(location), .placeholder = "DIR_OR_URI",
      .help = "A local folder, s3a://, hdfs://, or null:// to discard (default: <warehouse>/<database>.db)" },
    { .name = "tables", .type = OPTION_WORDS, AT(tables), .placeholder = "A,B", .help = "Only these tables" },
    { .name = "threads", .type = OPTION_INTEGER, AT(threads), .min = 1, .max = 1024, .placeholder = "N",
      .help = "How many threads to use (default: one for each core, or fewer under a memory limit)" },
};
/* clang-format on */

const OptionGroup data_group = OPTION_GROUP("Files", DataOptions, rows);

void data_check(const Invocation *invocation)
{
    Options *options = invocation->options;
    const DataOptions *flags = options_get(options, &data_group);
    dataset_options_check(options);
    servers_check(options);
    if (g_strcmp0(flags->location, "-") == 0)
        options_complain(options, &flags->location,
                         "a data set cannot go to standard output; for a folder named -, write ./-");
    const char *names[TPCDS_TABLE_COUNT + 1] = { NULL };
    for (size_t i = 0; i < TPCDS_TABLE_COUNT; i++)
        names[i] = tpcds_tables[i].name;
    for (guint i = 0; i < flags->tables->len; i++) {
        const char *name = flags->tables->pdata[i];
        g_autofree char *hint = tpcds_table_find(name) ? NULL : spelling_suggest(name, names);
        if (hint)
            options_complain(options, &flags->tables, "TPC-DS has no table \"%s\".%s", name, hint);
    }
    if (!flags->tables->len && options_given(options, &flags->tables))
        options_complain(options, &flags->tables, "name at least one table");
}

DataRun data_begin(const Invocation *invocation)
{
    const DatasetOptions *named = options_get(invocation->options, &dataset_group);
    const DataOptions *flags = options_get(invocation->options, &data_group);
    DatasetOptions defaulted = *named;
    defaulted.scale = named->scale > 0 ? named->scale : 1;
    DataRun run = {
        .invocation = invocation,
        .named = named,
        .flags = flags,
        .spec = { .scale = defaulted.scale, .format = (DatasetFormat)named->format, .flat = named->flat },
        .threads = threads_choose(flags->threads),
        .database = dataset_options_database(&defaulted),
        .start = g_get_monotonic_time(),
    };
    for (guint i = 0; i < flags->tables->len; i++)
        run.tables |= table_set_of(tpcds_table_find(flags->tables->pdata[i]));
    interrupt_catch();
    return run;
}

void data_end(DataRun *run)
{
    loader_free(run->loader);
    storage_free(run->storage);
    servers_free(run->servers);
    g_free(run->database);
}

bool data_connect(DataRun *run, GError **error)
{
    if (!run->servers)
        run->servers = servers_choose(run->invocation, run->spec.format == DATASET_RCFILE, error);
    if (run->servers && !run->loader)
        run->loader = loader_open(&run->servers->servers, error);
    return run->loader != NULL;
}

int data_hive_version(const DataRun *run)
{
    if (run->loader)
        return loader_hive_version(run->loader);
    int flagged = connection_hive_version(run->invocation);
    return flagged ? flagged : config_hive_major(options_get(run->invocation->options, &config_basics_group));
}

/* The file's warehouse is not that of a server which a flag names. */
static const char *configured_warehouse(const DataRun *run)
{
    const ConfigBasics *basics = options_get(run->invocation->options, &config_basics_group);
    return connection_given(run->invocation) ? NULL : basics->warehouse_dir;
}

bool data_knows_location(const DataRun *run)
{
    return run->flags->location || configured_warehouse(run);
}

static char *location_in(const char *warehouse, const DataRun *run)
{
    return g_strconcat(warehouse, g_str_has_suffix(warehouse, "/") ? "" : "/", run->database, ".db", NULL);
}

char *data_configured_location(const DataRun *run)
{
    const char *warehouse = configured_warehouse(run);
    return run->flags->location || !warehouse ? g_strdup(run->flags->location) : location_in(warehouse, run);
}

void data_explain_location(const DataRun *run, GError **error)
{
    if (run->flags->location)
        return;
    const char *path = run->invocation->config_path;
    g_autofree char *origin = configured_warehouse(run) ? g_strdup_printf("basics.warehouseDir in %s", path)
                                                        : g_strdup("the server's warehouse");
    g_prefix_error(error, "the location comes from %s; give --location to choose another: ", origin);
}

bool data_open_storage(DataRun *run, GError **error)
{
    g_autofree char *location = data_configured_location(run);
    if (!location) {
        g_autofree char *warehouse = data_connect(run, error) ? loader_warehouse(run->loader, error) : NULL;
        if (!warehouse) {
            g_prefix_error(error, "asking the server for its warehouse, as there is no --location: ");
            return false;
        }
        location = location_in(warehouse, run);
    }
    run->storage = storage_options_open(run->invocation, location, run->threads, error);
    if (!run->storage)
        data_explain_location(run, error);
    return run->storage != NULL;
}

bool data_inspect(DataRun *run, const Dataset *dataset, TableSet tables, bool force, GError **error)
{
    LoadSettings settings = {
        .database = run->database,
        .tables = tables,
        .threads = run->threads,
        .force = force,
        .replaceable = run->tables ? run->tables : TABLE_SET_ALL,
    };
    return data_connect(run, error) && loader_inspect(run->loader, dataset, run->storage, &settings, error);
}

/* ---- Output */

double data_seconds(const DataRun *run)
{
    return seconds_since(run->start);
}

static json_t *totals_json(const DatasetTotals *totals)
{
    return json_pack("{sI sI sI}", "files", (json_int_t)totals->files, "rows", (json_int_t)totals->rows, "bytes",
                     (json_int_t)totals->bytes);
}

json_t *data_json(const DataRun *run, const DatasetTotals tables[TPCDS_TABLE_COUNT])
{
    json_t *by_table = json_object();
    for (size_t i = 0; i < TPCDS_TABLE_COUNT; i++) {
        if (tables[i].files)
            json_object_set_new(by_table, tpcds_tables[i].name, totals_json(&tables[i]));
    }
    DatasetTotals total = dataset_totals_sum(tables);
    g_autofree char *location = run->storage ? g_utf8_make_valid(storage_uri(run->storage), -1) : NULL;
    json_t *result =
        json_pack("{ss ss? sf ss ss sb sf}", "database", run->database, "location", location, "scale", run->spec.scale,
                  "format", dataset_format_names[run->spec.format], "compression",
                  compression_names[run->spec.compression], "flat", run->spec.flat, "seconds", data_seconds(run));
    json_object_update_new(result, totals_json(&total));
    json_object_set_new(result, "tables", by_table);
    return result;
}

static char *grouped(int64_t number)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%" PRId64, number);
    for (gssize at = (gssize)text->len - 3; at > 0; at -= 3)
        g_string_insert_c(text, at, ',');
    return g_string_free(text, false);
}

char *data_totals_text(const DatasetTotals *totals)
{
    g_autofree char *files = grouped(totals->files), *count = grouped(totals->rows);
    g_autofree char *size = size_text(totals->bytes);
    return g_strdup_printf("%s file%s, %s rows, %s", files, totals->files == 1 ? "" : "s", count, size);
}

static void print_row(const char *name, const DatasetTotals *totals)
{
    g_autofree char *files = grouped(totals->files), *count = grouped(totals->rows);
    g_autofree char *size = size_text(totals->bytes);
    printf("%-22s %9s %16s %10s\n", name, files, count, size);
}

void data_print_table(const DatasetTotals tables[TPCDS_TABLE_COUNT])
{
    printf("%-22s %9s %16s %10s\n", "table", "files", "rows", "size");
    for (size_t i = 0; i < TPCDS_TABLE_COUNT; i++) {
        if (tables[i].files)
            print_row(tpcds_tables[i].name, &tables[i]);
    }
    DatasetTotals total = dataset_totals_sum(tables);
    print_row("total", &total);
}

void data_print_removals(const GPtrArray *removals, json_t *result)
{
    if (!result) {
        g_autofree char *text = removals_text(removals);
        printf("\n%s%s\n", removals->len ? "To be removed first:" : "Nothing is in the way.", text);
        return;
    }
    json_t *list = json_array();
    for (guint i = 0; i < removals->len; i++) {
        const Removal *removal = removals->pdata[i];
        json_array_append_new(list, json_pack("{ss ss ss}", "action", removal_action_names[removal->action], "name",
                                              removal->name, "detail", removal->detail));
    }
    json_object_set_new(result, "removals", list);
}

void data_print_ready(const DataRun *run)
{
    log_progress_clear();
    printf("Database %s is ready, after %.1f s.\n", run->database, data_seconds(run));
}
