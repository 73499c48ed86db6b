/* A report as JUnit's XML: a suite for each run, with a case for each statement and one for the run as a whole. */
#include "base/for_each.h"
#include "base/text.h"
#include "report/suites.h"

typedef struct {
    GString *xml;
    int tests, failures, skipped;
} Cases;

/* XML has no way to write control characters, nor the last two of Unicode's first plane. */
static char *escape(const char *text)
{
    g_autofree char *printable = text_replace_controls(text, ' ', "\n");
    g_autofree char *escaped = g_markup_escape_text(printable, -1);
    GString *result = g_string_new(escaped);
    g_string_replace(result, "\xEF\xBF\xBE", " ", 0);
    g_string_replace(result, "\xEF\xBF\xBF", " ", 0);
    return g_string_free(result, false);
}

typedef struct {
    const char *name;
    double seconds;
    const char *failure, *skip; /* the reason for either, or NULL */
} Case;

static void add_case(Cases *cases, const char *escaped_suite, Case test)
{
    g_autofree char *name = escape(test.name), *message = escape(test.failure ?: test.skip ?: "");
    g_string_append_printf(cases->xml, "    <testcase classname=\"%s\" name=\"%s\" time=\"%.6f\">", escaped_suite, name,
                           test.seconds);
    int first_line = (int)strcspn(message, "\n");
    if (test.failure)
        g_string_append_printf(cases->xml, "<failure message=\"%.*s\">%s</failure>", first_line, message, message);
    else if (test.skip)
        g_string_append_printf(cases->xml, "<skipped message=\"%.*s\"/>", first_line, message);
    g_string_append(cases->xml, "</testcase>\n");
    cases->tests++;
    cases->failures += test.failure != NULL;
    cases->skipped += test.skip && !test.failure;
}

static void add_verdict(Cases *cases, const char *escaped_suite, const Verdict *verdict)
{
    g_autoptr(GString) text = g_string_new(verdict->text);
    FOR_EACH (const char, reason, verdict->reasons)
        g_string_append_printf(text, "\n%s", reason);
    add_case(cases, escaped_suite,
             (Case){ .name = "verdict",
                     .failure = verdict->outcome == VERDICT_FAIL ? text->str : NULL,
                     .skip = verdict->outcome == VERDICT_UNDECIDED ? text->str : NULL });
}

static void add_suite(const ReportSuite *suite, void *context)
{
    Cases *all = context;
    if (!suite->is_latest)
        return;
    g_autoptr(GString) xml = g_string_new(NULL);
    g_autofree char *name = escape(suite->name);
    Cases cases = { .xml = xml };
    double seconds = 0;
    for (guint i = 0; i < suite->rows->len; i++) {
        const ReportRow *row = &g_array_index(suite->rows, ReportRow, i);
        g_autofree char *query = g_strconcat("query ", row->query, NULL);
        add_case(&cases, name,
                 (Case){ .name = query,
                         .seconds = row->seconds,
                         .failure = row->failure,
                         .skip = row->status == RUN_STATUS_NOT_RUN ? "not run" : NULL });
        seconds += row->seconds;
    }
    if (suite->verdict)
        add_verdict(&cases, name, suite->verdict);
    else if (!suite->header->finished)
        add_case(&cases, name, (Case){ .name = "run", .failure = "the run is unfinished" });
    g_string_append_printf(all->xml,
                           "  <testsuite name=\"%s\" tests=\"%d\" failures=\"%d\" errors=\"0\" skipped=\"%d\" "
                           "time=\"%.3f\">\n%s  </testsuite>\n",
                           name, cases.tests, cases.failures, cases.skipped, seconds, xml->str);
    all->tests += cases.tests;
    all->failures += cases.failures;
}

char *report_to_junit(const Report *report)
{
    g_autoptr(GString) xml = g_string_new(NULL);
    g_autofree char *title = escape(report->title ?: "mr3ctl");
    Cases all = { .xml = xml };
    report_visit_suites(report, add_suite, &all);
    return g_strdup_printf("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"%s\" tests=\"%d\" "
                           "failures=\"%d\" errors=\"0\">\n%s</testsuites>\n",
                           title, all.tests, all.failures, xml->str);
}
