/* How the runs of a comparison differ, apart from their results: in their queries and data, which makes them unfit to
 * compare, and in their settings, which is usually the point of comparing them. */
#include "results/comparison_steps.h"

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

/* ---- Queries and data */

/* Two engines' spellings are the same query, but two spellings for one engine are not. */
static bool has_other_text(const ComparisonStatement *statement, size_t run, bool same_engine)
{
    const SummaryStatement *base = statement->entries[0].figures, *other = statement->entries[run].figures;
    if (!base || !other || !*or_empty(base->hash) || !*or_empty(other->hash))
        return false;
    return !g_str_equal(base->hash, other->hash) || (same_engine && g_strcmp0(base->spelling, other->spelling) != 0);
}

static void find_query_differences(const Comparison *comparison, size_t run, GPtrArray *reasons)
{
    bool same_engine = run_header_engine(comparison->runs[0].summary->header) ==
                       run_header_engine(comparison->runs[run].summary->header);
    size_t differing = 0;
    const char *example = NULL;
    for (guint i = 0; i < comparison->statements->len; i++) {
        const ComparisonStatement *statement = comparison->statements->pdata[i];
        if (!has_other_text(statement, run, same_engine))
            continue;
        differing++;
        if (!example)
            example = statement->name;
    }
    if (example)
        g_ptr_array_add(reasons, g_strdup_printf("%s has other text for %zu of the queries, such as %s",
                                                 comparison->runs[run].label, differing, example));
}

/* NULL when they ran on the same data. */
static char *find_data_difference(const ComparisonRun *base, const ComparisonRun *run)
{
    const RunHeader *base_header = base->summary->header, *header = run->summary->header;
    const RunHeaderDataset *a = &base_header->dataset, *b = &header->dataset;
    bool scales_known = a->scale > 0 && b->scale > 0;
    if (scales_known && a->scale != b->scale)
        return g_strdup_printf("%s has scale %g, not %g", run->label, b->scale, a->scale);
    if (g_strcmp0(a->database, b->database) != 0)
        return g_strdup_printf("%s has the data in %s, not %s", run->label, or_empty(b->database),
                               or_empty(a->database));
    /* A name that tells no scale stands for the same data only on the same server. */
    if (!scales_known && g_strcmp0(base_header->address, header->address) != 0)
        return g_strdup_printf("%s ran on another server, on data of unknown scale", run->label);
    if ((a->empty_tables->len > 0) != (b->empty_tables->len > 0))
        return g_strdup_printf("only one of %s and %s ran on empty tables", base->label, run->label);
    return NULL;
}

bool comparison_check_alike(Comparison *comparison, const ResultsWorkload *workload, GError **error)
{
    g_autoptr(GPtrArray) reasons = g_ptr_array_new_with_free_func(g_free);
    const ComparisonRun *base = &comparison->runs[0];
    for (size_t i = 0; i < comparison->run_count; i++) {
        const ComparisonRun *run = &comparison->runs[i];
        if (run->summary->header->imported) {
            g_ptr_array_add(reasons, g_strdup_printf("the queries, scale and data of %s are unknown; %s", run->label,
                                                     workload->import_caveat));
        } else if (i > 0 && !base->summary->header->imported) {
            find_query_differences(comparison, i, reasons);
            char *difference = find_data_difference(base, run);
            if (difference)
                g_ptr_array_add(reasons, difference);
        }
    }
    comparison->alike = reasons->len == 0;
    for (guint i = 0; i < reasons->len; i++)
        results_notices_add(comparison->notices, true, "Not like for like: %s.", (char *)reasons->pdata[i]);
    if (comparison->alike || comparison->rules.allow_different)
        return true;
    g_ptr_array_add(reasons, NULL);
    g_autofree char *list = g_strjoinv("\n  ", (char **)reasons->pdata);
    return fail(error, ERROR_USAGE, "these runs are not like for like; --allow-different compares them anyway:\n  %s",
                list);
}

/* ---- Settings */

static void add_plan_facts(RecordedSettings *facts, const RunHeaderPlan *plan)
{
    g_autofree char *streams = g_strdup_printf("%d", plan->streams), *warmups = g_strdup_printf("%d", plan->warmups);
    recorded_settings_set(facts, "session", plan->session ? "true" : "false");
    recorded_settings_set(facts, "streams", streams);
    recorded_settings_set(facts, "order", plan->order);
    recorded_settings_set(facts, "warmups", warmups);
    recorded_settings_set(facts, "before", plan->before);
}

/* Everything about a run that may explain its times; NULL for an imported run, of which nothing is known. */
static RecordedSettings *list_facts(const RunRecord *record, bool with_server_settings)
{
    const RunHeader *header = record->header;
    if (header->imported)
        return NULL;
    RecordedSettings *facts = recorded_settings_new();
    g_autofree char *server = g_strconcat(or_empty(header->server.name), " ", or_empty(header->server.version), NULL);
    recorded_settings_set(facts, "server", server);
    g_autofree char *workers = run_header_describe_workers(header);
    recorded_settings_set(facts, "image", header->stack.image);
    recorded_settings_set(facts, "worker image", header->stack.worker_image);
    recorded_settings_set(facts, "workers", workers);
    recorded_settings_set(facts, "database", header->dataset.database);
    recorded_settings_set(facts, "tables", header->dataset.generated);
    /* Tables count as external unless more is known, so that a record of version 0.1.0 does not seem to differ. */
    recorded_settings_set(facts, "table format", header->dataset.table_format ?: "external");
    if (header->plan.runs > 0)
        add_plan_facts(facts, &header->plan);
    if (with_server_settings)
        recorded_settings_set_all(facts, header->server_settings);
    recorded_settings_set_all(facts, run_record_settings(record));
    return facts;
}

/* Whether all the runs whose facts are known have this one. */
static bool is_shared(const GPtrArray *facts_of_runs, const RecordedSetting *fact)
{
    for (guint run = 0; run < facts_of_runs->len; run++) {
        const RecordedSettings *facts = facts_of_runs->pdata[run];
        if (facts && !recorded_settings_has_value(facts, fact->key, fact->value))
            return false;
    }
    return true;
}

static void clear_setting(void *pointer)
{
    ComparisonSetting *setting = pointer;
    g_free(setting->key);
    g_ptr_array_unref(setting->values);
}

GArray *comparison_find_differing_settings(const Comparison *comparison)
{
    g_autoptr(GPtrArray) facts_of_runs = g_ptr_array_new_with_free_func((GDestroyNotify)recorded_settings_free);
    g_autoptr(RecordedSettings) all = recorded_settings_new();
    /* Two engines have hundreds of settings that the other lacks, which would hide those that the runs chose. */
    bool one_engine = !comparison_has_several_engines(comparison);
    for (size_t run = 0; run < comparison->run_count; run++) {
        RecordedSettings *facts = list_facts(comparison->runs[run].summary->record, one_engine);
        g_ptr_array_add(facts_of_runs, facts);
        recorded_settings_set_all(all, facts);
    }
    GArray *differing = g_array_new(false, false, sizeof(ComparisonSetting));
    g_array_set_clear_func(differing, clear_setting);
    for (size_t i = 0; i < recorded_settings_count(all); i++) {
        const RecordedSetting *fact = recorded_settings_at(all, i);
        if (is_shared(facts_of_runs, fact))
            continue;
        ComparisonSetting setting = { .key = g_strdup(fact->key), .values = g_ptr_array_new_with_free_func(g_free) };
        for (guint run = 0; run < facts_of_runs->len; run++)
            g_ptr_array_add(setting.values, g_strdup(recorded_settings_get(facts_of_runs->pdata[run], fact->key)));
        g_array_append_val(differing, setting);
    }
    return differing;
}
