#include "cmd/tpcds/data.h"

#include "base/clock.h"
#include "base/interrupt.h"
#include "base/log.h"
#include "base/spelling.h"
#include "base/text.h"
#include "tpcds/dataset/naming.h"
#include "tpcds/dataset/threads.h"

#define AT(field) .offset = offsetof(DataOptions, field)

/* clang-format off */
static const Option rows[] = {
    { .name = "location", AT(location), .placeholder = "DIR_OR_URI",
      .help = "A local folder, s3a://, hdfs://, or null:// to discard (default: <warehouse>/<database>.db)" },
    { .name = "warehouse", AT(warehouse), .placeholder = "DIR_OR_URI",
      .help = "The folder of the default location (default: the configuration file's, or the server's)" },
    { .name = "tables", .type = OPTION_WORDS, AT(tables), .placeholder = "A,B", .help = "Only these tables" },
    { .name = "threads", .type = OPTION_INTEGER, AT(threads), .min = 1, .max = 1024, .placeholder = "N",
      .help = "How many threads to use (default: one for each core, or fewer under a memory limit)" },
};
/* clang-format on */

const OptionGroup data_group = OPTION_GROUP("Files", DataOptions, rows);

void data_check_warehouse(Options *options, char *const *warehouse)
{
    if (*warehouse && (!**warehouse || g_str_equal(*warehouse, "-")))
        options_complain(options, warehouse, "name a folder");
}

/* A server that a flag names may have another warehouse than the configuration file's. */
const char *data_configured_warehouse(const CommandInvocation *invocation)
{
    const ConfigBasics *basics = options_get(invocation->options, &config_basics_group);
    return connection_given(invocation) ? NULL : basics->warehouse_dir;
}

void data_check(const CommandInvocation *invocation)
{
    Options *options = invocation->options;
    const DataOptions *flags = options_get(options, &data_group);
    dataset_options_check(options);
    servers_check(options);
    if (g_strcmp0(flags->location, "-") == 0)
        options_complain(options, &flags->location,
                         "a data set cannot go to standard output; for a folder named -, write ./-");
    if (flags->location && flags->warehouse)
        options_complain(options, &flags->warehouse, "give either this or --location");
    data_check_warehouse(options, &flags->warehouse);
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

static CatalogServers *choose_servers(void *context, bool sql_only, GError **error)
{
    DataRun *run = context;
    run->servers = servers_choose(run->invocation, sql_only, error);
    return run->servers ? &run->servers->servers : NULL;
}

static Storage *open_storage(void *context, const char *location, int threads, GError **error)
{
    const DataRun *run = context;
    return storage_options_open(run->invocation, location, threads, error);
}

static DatasetTarget describe_target(DataRun *run)
{
    const CommandInvocation *invocation = run->invocation;
    const ConfigBasics *basics = options_get(invocation->options, &config_basics_group);
    DatasetOptions named = *run->named;
    if (named.scale == 0)
        named.scale = 1;
    DatasetTarget target = {
        .access = { .choose_servers = choose_servers, .open_storage = open_storage, .context = run },
        .spec = { .scale = named.scale,
                  .format = format_at(named.format),
                  .flat = named.flat,
                  .table_format = (TableFormat)named.table_format },
        .threads = threads_choose(run->flags->threads),
        .chooses_database = !named.database,
        .location = run->flags->location,
        .warehouse = data_configured_warehouse(invocation),
        .config_path = invocation->config_path,
        .assumed_hive_version = connection_hive_version(invocation) ?: config_hive_major(basics),
    };
    if (run->flags->warehouse) {
        target.warehouse = run->flags->warehouse;
        target.config_path = NULL;
    }
    if (dataset_options_have_codec(&named))
        target.spec.compression = (FormatCompression)named.compression;
    target.database = named.database ? g_ascii_strdown(named.database, -1) : dataset_spec_database_name(&target.spec);
    for (guint i = 0; i < run->flags->tables->len; i++)
        target.named_tables |= table_set_of(tpcds_table_find(run->flags->tables->pdata[i]));
    return target;
}

DataRun *data_run_new(const CommandInvocation *invocation)
{
    DataRun *run = g_new(DataRun, 1);
    *run = (DataRun){
        .invocation = invocation,
        .named = options_get(invocation->options, &dataset_group),
        .flags = options_get(invocation->options, &data_group),
        .start = g_get_monotonic_time(),
    };
    run->target = describe_target(run);
    interrupt_catch();
    return run;
}

void data_run_free(DataRun *run)
{
    if (!run)
        return;
    dataset_target_clear(&run->target);
    servers_free(run->servers);
    g_free(run);
}

bool data_name_is_open(const DataRun *run)
{
    return run->target.chooses_database && dataset_options_have_codec(run->named);
}

bool data_assume_name(DataRun *run, GError **error)
{
    return !data_name_is_open(run) || dataset_naming_assume(&run->target, error);
}

/* ---- Output */

double data_seconds(const DataRun *run)
{
    return clock_seconds_since(run->start);
}

static json_t *totals_json(const DatasetTotals *totals)
{
    return json_pack("{sI sI sI}", "files", (json_int_t)totals->files, "rows", (json_int_t)totals->rows, "bytes",
                     (json_int_t)totals->bytes);
}

json_t *data_spec_json(const DatasetSpec *spec)
{
    if (!spec)
        return json_pack("{sn sn sn sn sn}", "scale", "format", "table_format", "compression", "flat");
    return json_pack("{sf ss ss ss sb}", "scale", spec->scale, "format", spec->format->name, "table_format",
                     table_format_names[spec->table_format], "compression", format_compression_names[spec->compression],
                     "flat", spec->flat);
}

json_t *data_json(const DataRun *run, const DatasetTotals tables[TPCDS_TABLE_COUNT])
{
    json_t *by_table = json_object();
    for (size_t i = 0; i < TPCDS_TABLE_COUNT; i++) {
        if (tables[i].files)
            json_object_set_new(by_table, tpcds_tables[i].name, totals_json(&tables[i]));
    }
    DatasetTotals total = dataset_totals_sum(tables);
    g_autofree char *location = run->target.storage ? g_utf8_make_valid(storage_uri(run->target.storage), -1) : NULL;
    json_t *result = json_pack("{ss ss?}", "database", run->target.database, "location", location);
    json_object_update_new(result, data_spec_json(&run->target.spec));
    json_object_set_new(result, "seconds", json_real(data_seconds(run)));
    json_object_update_new(result, totals_json(&total));
    json_object_set_new(result, "tables", by_table);
    return result;
}

char *data_totals_text(const DatasetTotals *totals)
{
    g_autofree char *files = text_format_count(totals->files), *count = text_format_count(totals->rows);
    g_autofree char *size = text_format_size(totals->bytes);
    return g_strdup_printf("%s file%s, %s row%s, %s", files, totals->files == 1 ? "" : "s", count,
                           totals->rows == 1 ? "" : "s", size);
}

static void print_row(const char *name, const DatasetTotals *totals)
{
    g_autofree char *files = text_format_count(totals->files), *count = text_format_count(totals->rows);
    g_autofree char *size = text_format_size(totals->bytes);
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

void data_print_removals(const GPtrArray *removals)
{
    g_autofree char *text = removals_text(removals);
    printf("\n%s%s\n", removals->len ? "To be removed first:" : "Nothing is in the way.", text);
}

json_t *data_removals_json(const GPtrArray *removals)
{
    json_t *list = json_array();
    for (guint i = 0; i < removals->len; i++) {
        const Removal *removal = removals->pdata[i];
        json_array_append_new(list, json_pack("{ss ss ss}", "action", removal_action_names[removal->action], "name",
                                              removal->name, "detail", removal->detail));
    }
    return list;
}

void data_print_ready(const DataRun *run)
{
    log_progress_clear();
    printf("Database %s is ready, after %.1f s.\n", run->target.database, data_seconds(run));
}
