#include "report/report.h"

#include "base/for_each.h"
#include "results/comparison_json.h"
#include "results/summary_json.h"

static Report *new_report(void)
{
    Report *report = g_new(Report, 1);
    *report = (Report){ .origin = "", .disclaimer = "" };
    return report;
}

/* Only the workload's data has a scale, and other tools' timings are of its queries. */
static void credit_workload(Report *report, const RunHeader *header, const ResultsWorkload *workload)
{
    if (header->queries.built_in || header->imported) {
        report->origin = workload->origin;
        report->disclaimer = workload->disclaimer;
    } else if (header->dataset.scale > 0 && !*report->disclaimer) {
        report->disclaimer = workload->data_disclaimer;
    }
}

Report *report_new_for_comparison(const GPtrArray *records, const ComparisonRules *rules,
                                  const ResultsWorkload *workload, GError **error)
{
    g_autoptr(Report) report = new_report();
    FOR_EACH (const RunRecord, record, records)
        credit_workload(report, record->header, workload);
    if (records->len == 1)
        report->summary = summary_new(records->pdata[0]);
    else
        report->comparison = comparison_new(records, rules, workload, error);
    return report->summary || report->comparison ? g_steal_pointer(&report) : NULL;
}

Report *report_new_for_run(RunRecord *record, const ResultsWorkload *workload, GError **error)
{
    g_autoptr(GPtrArray) variants = run_record_array_new();
    run_record_split(record, variants);
    const ComparisonRules rules = { .allow_different = true, .percent = COMPARISON_USUAL_PERCENT };
    Report *report = report_new_for_comparison(variants, &rules, workload, error);
    if (report && report->comparison)
        report_set_words(report, record->header->label, NULL);
    return report;
}

Report *report_new_for_study(const char *folder, const ComparisonRules *rules, const ResultsWorkload *workload,
                             GError **error)
{
    g_autoptr(StudyRecord) study = study_record_load(folder, error);
    g_autoptr(GPtrArray) records = study ? study_record_load_runs(study, error) : NULL;
    Report *report = records ? report_new_for_comparison(records, rules, workload, error) : NULL;
    if (!report)
        return NULL;
    report_set_words(report, study->title, study->notes);
    report->study = g_steal_pointer(&study);
    return report;
}

Report *report_new_for_history(History *history, const ResultsWorkload *workload)
{
    Report *report = new_report();
    report->history = history;
    FOR_EACH (const HistoryRun, run, history->runs)
        credit_workload(report, run->header, workload);
    return report;
}

void report_free(Report *report)
{
    if (!report)
        return;
    summary_free(report->summary);
    comparison_free(report->comparison);
    history_free(report->history);
    study_record_free(report->study);
    g_free(report->title);
    g_free(report->notes);
    g_free(report);
}

static void replace_words(char **field, const char *text)
{
    if (!text)
        return;
    g_free(*field);
    *field = *text ? g_utf8_make_valid(text, -1) : NULL;
}

void report_set_words(Report *report, const char *title, const char *notes)
{
    replace_words(&report->title, title);
    replace_words(&report->notes, notes);
}

static json_t *left_out_to_json(const StudyRecord *study)
{
    json_t *array = json_array();
    FOR_EACH (const StudyRecordVariant, variant, study->variants) {
        if (variant->left_out)
            json_array_append_new(array, json_pack("{ss ss}", "name", variant->name, "reason", variant->left_out));
    }
    return array;
}

json_t *report_to_json(const Report *report)
{
    json_t *object;
    if (report->history)
        object = history_to_json(report->history, report->disclaimer);
    else if (report->comparison)
        object = comparison_to_json(report->comparison, report->disclaimer);
    else
        object = summary_to_json(report->summary, report->disclaimer, true);
    json_object_update_new(object, json_pack("{ss* ss* so*}", "title", report->title, "notes", report->notes,
                                             "left_out", report->study ? left_out_to_json(report->study) : NULL));
    return object;
}
