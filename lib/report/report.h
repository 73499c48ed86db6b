/* Showing a summary or a comparison (results/summary.h, results/compare.h) as text, Markdown or a web page. */
#pragma once

#include "results/record.h"

typedef enum { REPORT_PLAIN, REPORT_COLOUR, REPORT_MARKDOWN } ReportStyle;

char *report_text(json_t *document, ReportStyle style);

/* Writes report.html in `folder`, and returns its path. `record` gives the timeline, and may be NULL. Replaces only a
 * page that it wrote itself. */
MUST_CHECK char *report_write_page(json_t *document, const Record *record, const char *folder, GError **error);
