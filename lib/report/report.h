/* Showing the summary of a run, or a comparison of several, as text, Markdown, JSON or a web page. */
#pragma once

#include "results/comparison.h"

typedef struct {
    const ResultsWorkload *workload;
    /* Exactly one of these two is set. */
    Summary *summary;
    Comparison *comparison;
} Report;

/* The summary of a run, or the comparison of its variants if it is a sweep. */
MUST_CHECK Report *report_new_for_run(RunRecord *record, const ResultsWorkload *workload, GError **error);

/* The arguments are those of comparison_new. */
MUST_CHECK Report *report_new_for_comparison(const GPtrArray *records, const ComparisonRules *rules,
                                             const ResultsWorkload *workload, GError **error);

void report_free(Report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)

json_t *report_to_json(const Report *report);

typedef enum { REPORT_PLAIN, REPORT_COLOUR, REPORT_MARKDOWN } ReportStyle;

char *report_to_text(const Report *report, ReportStyle style);

/* Writes report.html in `folder`, and returns its path. Replaces only a page that it wrote itself. */
MUST_CHECK char *report_write_page(const Report *report, const char *folder, GError **error);
