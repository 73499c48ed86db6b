/* mr3ctl tpcds list */
#include "base/for_each.h"
#include "base/log.h"
#include "base/text.h"
#include "cmd/tpcds/inventory.h"
#include "report/writer.h"
#include "tpcds/dataset/inventory/status.h"

/* The names of others' files and tables may be any bytes. */
static json_t *text_json(const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_string(valid) : json_null();
}

static json_t *count_json(bool is_known, int64_t count)
{
    return is_known ? json_integer(count) : json_null();
}

static json_t *status_json(const DatasetStatus *status)
{
    const InventoryDataset *dataset = status->dataset;
    const DatasetTotals *totals = &status->totals;
    json_t *tables = json_array();
    TABLE_SET_FOREACH (table, dataset->tables)
        json_array_append_new(tables, json_string(table->name));
    json_t *result =
        json_pack("{so so}", "database", text_json(dataset->database), "location", text_json(dataset->location));
    json_object_update_new(result, data_spec_json(dataset->has_spec ? &dataset->spec : NULL));
    json_object_update_new(result, json_pack("{so so so so ss so}", "tables", tables, "files",
                                             count_json(status->is_measured, totals->files), "rows",
                                             count_json(totals->rows >= 0, totals->rows), "bytes",
                                             count_json(status->is_measured, totals->bytes), "state",
                                             dataset_state_names[status->state], "detail", text_json(status->detail)));
    return result;
}

static void print_json(const GPtrArray *statuses)
{
    json_t *list = json_array();
    FOR_EACH (const DatasetStatus, status, statuses)
        json_array_append_new(list, status_json(status));
    command_print_json(json_pack("{so}", "data_sets", list));
}

static void write_row(ReportWriter *writer, const DatasetStatus *status)
{
    const InventoryDataset *dataset = status->dataset;
    const DatasetSpec *spec = dataset->has_spec ? &dataset->spec : NULL;
    g_autofree char *name = g_utf8_make_valid(dataset->database, -1);
    g_autofree char *scale = spec ? dataset_scale_text(spec->scale) : NULL;
    g_autofree char *tables = g_strdup_printf("%zu", table_set_count(dataset->tables));
    g_autofree char *files = status->is_measured ? text_format_count(status->totals.files) : NULL;
    g_autofree char *size = status->is_measured ? text_format_size(status->totals.bytes) : NULL;
    const char *layout = spec && spec->flat ? "flat" : "partitioned";
    const char *cells[] = {
        name,
        scale,
        spec ? spec->format->name : NULL,
        spec ? format_compression_names[spec->compression] : NULL,
        spec ? layout : NULL,
        spec ? table_format_names[spec->table_format] : NULL,
        tables,
        files,
        size,
        dataset_state_names[status->state],
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cells); i++)
        report_writer_cell(writer, "%s", cells[i] ?: "-");
}

static void print_table(const GPtrArray *statuses)
{
    static const struct {
        const char *heading;
        ReportAlignment alignment;
    } columns[] = {
        { "database", REPORT_LEFT }, { "scale", REPORT_RIGHT }, { "format", REPORT_LEFT },
        { "codec", REPORT_LEFT },    { "layout", REPORT_LEFT }, { "table format", REPORT_LEFT },
        { "tables", REPORT_RIGHT },  { "files", REPORT_RIGHT }, { "size", REPORT_RIGHT },
        { "state", REPORT_LEFT },
    };
    g_autoptr(GString) text = g_string_new(NULL);
    ReportWriter writer = { .text = text, .style = REPORT_PLAIN };
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        report_writer_column(&writer, columns[i].alignment, columns[i].heading);
    FOR_EACH (const DatasetStatus, status, statuses)
        write_row(&writer, status);
    report_writer_break(&writer);
    FOR_EACH (const DatasetStatus, status, statuses) {
        if (!status->detail)
            continue;
        g_autofree char *line = g_strdup_printf("%s: %s", status->dataset->database, status->detail);
        g_autofree char *valid = g_utf8_make_valid(line, -1);
        report_writer_line(&writer, REPORT_LINE_NORMAL, "%s", valid);
    }
    printf("%s\n", g_strchomp(text->str));
}

static bool run_list(const CommandInvocation *invocation, GError **error)
{
    g_autoptr(InventoryCommand) command = inventory_command_new(invocation);
    if (inventory_command_needs_job(command, NULL)) {
        const char *flags[] = { invocation->json ? "--json" : NULL, NULL };
        g_autofree char *output = inventory_command_run_job(command, "list", NULL, flags, error);
        return output && data_job_print(invocation, output, error);
    }
    g_autoptr(GPtrArray) statuses = dataset_status_list(&command->inventory, command->database, error);
    if (!statuses)
        return false;
    log_progress_clear();
    if (invocation->json)
        print_json(statuses);
    else if (statuses->len > 0)
        print_table(statuses);
    else
        printf("There is no %sdata set; `mr3ctl tpcds gen` makes one.\n", command->database ? "such " : "");
    return true;
}

const Command command_tpcds_list = {
    .name = "list",
    .summary = "Show the server's data sets, with their parameters, size and state",
    .description =
        "Finds them by the properties of their tables, whatever the databases are called, and those that have "
        "no tables by their folders in the warehouse.",
    .examples = "mr3ctl tpcds list\n"
                "mr3ctl tpcds list --database tpcds_flat_orc_1 --json",
    .groups = COMMAND_GROUPS(&inventory_group, INVENTORY_GROUPS),
    .check = inventory_command_check,
    .run = run_list,
};
