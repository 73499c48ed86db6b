#include "report/report.h"

#include "results/comparison_json.h"
#include "results/summary_json.h"

Report *report_new_for_run(RunRecord *record, const ResultsWorkload *workload, GError **error)
{
    g_autoptr(GPtrArray) variants = run_record_array_new();
    run_record_split(record, variants);
    if (variants->len > 1) {
        const ComparisonRules rules = { .allow_different = true, .percent = COMPARISON_USUAL_PERCENT };
        return report_new_for_comparison(variants, &rules, workload, error);
    }
    Report *report = g_new(Report, 1);
    *report = (Report){ .workload = workload, .summary = summary_new(variants->pdata[0]) };
    return report;
}

Report *report_new_for_comparison(const GPtrArray *records, const ComparisonRules *rules,
                                  const ResultsWorkload *workload, GError **error)
{
    Comparison *comparison = comparison_new(records, rules, workload, error);
    if (!comparison)
        return NULL;
    Report *report = g_new(Report, 1);
    *report = (Report){ .workload = workload, .comparison = comparison };
    return report;
}

void report_free(Report *report)
{
    if (!report)
        return;
    summary_free(report->summary);
    comparison_free(report->comparison);
    g_free(report);
}

json_t *report_to_json(const Report *report)
{
    if (report->comparison)
        return comparison_to_json(report->comparison, report->workload->disclaimer);
    return summary_to_json(report->summary, report->workload->disclaimer, true);
}
