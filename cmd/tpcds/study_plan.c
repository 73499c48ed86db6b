#include "cmd/tpcds/study_plan.h"

#include "base/for_each.h"
#include "base/interrupt.h"
#include "base/log.h"
#include "base/text.h"
#include "cmd/tpcds/gen.h"
#include "cmd/tpcds/study_variant.h"
#include "report/writer.h"

/* Each data set counts once, though several servers read it. */
static json_t *estimate_data(const GPtrArray *all, GError **error)
{
    g_autoptr(json_t) data_sets = json_array();
    FOR_EACH (Variant, variant, all) {
        if (variant->record->left_out || !variant->gen)
            continue;
        const Variant *provider = variant_find_provider(variant, all);
        g_autoptr(GError) cause = NULL;
        GenOutcome outcome = { 0 };
        if (provider) {
            variant->database = g_strdup(provider->database);
        } else if (gen_provide(variant->gen, true, &outcome, &cause)) {
            variant->database = outcome.database;
            json_array_append_new(
                data_sets, json_pack("{ss sI}", "database", outcome.database, "bytes", (json_int_t)outcome.bytes));
        } else {
            log_warning("the data of %s could not be checked: %s", variant->record->name, cause->message);
        }
    }
    return interrupt_check(error) ? g_steal_pointer(&data_sets) : NULL;
}

static json_t *describe_variant(const Variant *variant)
{
    const RunPlan *plan = &variant->command.plan;
    if (variant->record->left_out)
        return json_pack("{ss ss}", "name", variant->record->name, "left_out", variant->record->left_out);
    g_autoptr(GPtrArray) statements = run_queries_list_statements(plan->queries);
    json_t *names = json_array();
    FOR_EACH (const RunStatement, statement, statements) {
        g_autofree char *name = statement->name ? g_utf8_make_valid(statement->name, -1) : NULL;
        if (name)
            json_array_append_new(names, json_string(name));
    }
    g_autofree char *server = plan->target ? g_utf8_make_valid(plan->target->label, -1) : NULL;
    return json_pack("{ss ss? ss? so si sI}", "name", variant->record->name, "server", server, "database",
                     variant->database ?: plan->database, "statements", names, "warmups", plan->warmups, "executions",
                     (json_int_t)run_plan_count_executions(plan, plan->runs));
}

static void write_variants(ReportWriter *writer, const json_t *variants)
{
    static const char *const headings[] = { "variant", "server", "database", "statements", "executions" };
    for (size_t i = 0; i < G_N_ELEMENTS(headings); i++)
        report_writer_column(writer, i < 3 ? REPORT_LEFT : REPORT_RIGHT, headings[i]);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    size_t i, j;
    json_t *variant, *name;
    json_array_foreach (variants, i, variant) {
        if (json_get(variant, "left_out"))
            continue;
        report_writer_cell(writer, "%s", json_get_text(variant, "name"));
        report_writer_cell(writer, "%s", json_string_value(json_get(variant, "server")) ?: "-");
        report_writer_cell(writer, "%s", json_string_value(json_get(variant, "database")) ?: "-");
        report_writer_cell(writer, "%zu", json_array_size(json_get(variant, "statements")));
        report_writer_cell(writer, "%d", json_get_int(variant, "executions"));
        json_array_foreach (json_get(variant, "statements"), j, name) {
            if (g_hash_table_add(seen, (char *)json_string_value(name)))
                g_ptr_array_add(names, (char *)json_string_value(name));
        }
    }
    report_writer_break(writer);
    json_array_foreach (variants, i, variant) {
        if (json_get(variant, "left_out"))
            report_writer_line(writer, REPORT_LINE_NORMAL, "Left out: %s: %s", json_get_text(variant, "name"),
                               json_get_text(variant, "left_out"));
    }
    report_writer_break(writer);
    g_ptr_array_add(names, NULL);
    g_autofree char *list = g_strjoinv(", ", (char **)names->pdata);
    report_writer_line(writer, REPORT_LINE_NORMAL, "Statements: %s", list);
}

bool study_print_plan(const GPtrArray *all, bool as_json, GError **error)
{
    g_autoptr(json_t) data_sets = estimate_data(all, error), variants = json_array();
    if (!data_sets)
        return false;
    FOR_EACH (const Variant, variant, all)
        json_array_append_new(variants, describe_variant(variant));
    g_autoptr(GString) text = g_string_new(NULL);
    ReportWriter writer = { .text = text, .style = REPORT_PLAIN };
    write_variants(&writer, variants);
    json_int_t bytes = 0;
    size_t i;
    json_t *data;
    json_array_foreach (data_sets, i, data) {
        json_int_t missing = json_integer_value(json_get(data, "bytes"));
        g_autofree char *size = text_format_size(missing);
        report_writer_line(&writer, REPORT_LINE_NORMAL, "Data set %s: %s to write", json_get_text(data, "database"),
                           missing ? size : "nothing");
        bytes += missing;
    }
    g_autofree char *size = text_format_size(bytes);
    log_progress_clear();
    if (as_json)
        command_print_json(json_pack("{sO sO sI}", "variants", variants, "data_sets", data_sets, "bytes", bytes));
    else
        printf("%sDisk needed: about %s\n", text->str, size);
    return true;
}
