/* report.html: one file that holds its styles, its scripts and the report as JSON, from which the scripts draw it. */
#include "base/template.h"
#include "report/page_details.h"
#include "results/record_file.h"

#define TEMPLATE "lib/report/data/page.html"
#define SIGNATURE "<meta name=\"generator\" content=\"mr3ctl\">"

/* More bars than this make a page slow, and show nothing more. */
enum { MAX_TIMELINE_BARS = 5000 };

/* The page shows fewer digits than this, and more would only make it larger. */
enum { REAL_DIGITS = 8 };

/* `record` is NULL for a page on several runs, which has no timeline. */
static json_t *make_timeline(const RunRecord *record)
{
    json_t *bars = json_array();
    guint count = record ? record->executions->len : 0;
    for (guint i = 0; i < MIN(count, MAX_TIMELINE_BARS); i++) {
        const RunExecution *execution = run_record_execution(record, i);
        if (execution->start >= 0 && execution->name)
            json_array_append_new(bars, json_pack("[Iffss]", (json_int_t)execution->stream, execution->start,
                                                  execution->seconds, execution->name,
                                                  run_status_name(run_execution_outcome(execution))));
    }
    return json_pack("{so sb}", "bars", bars, "cut", count > MAX_TIMELINE_BARS);
}

/* With no < in it, nothing in the data can end its script element. */
static int append_json(const char *text, size_t length, void *output)
{
    for (const char *at = text; at < text + length; at++) {
        if (*at == '<')
            g_string_append(output, "\\u003c");
        else
            g_string_append_c((GString *)output, *at);
    }
    return 0;
}

static json_t *escape_data(const Report *report)
{
    g_autoptr(GString) text = g_string_new(NULL);
    json_t *timeline = make_timeline(report->summary ? report->summary->record : NULL);
    bool is_contest = report->comparison && report->comparison->is_contest;
    bool is_gate = report->history && report->history->rules.gate;
    json_t *data = json_pack("{so so sb sb}", "report", report_to_json(report), "timeline", timeline, "isContest",
                             is_contest, "isGate", is_gate);
    json_dump_callback(data, append_json, text, JSON_COMPACT | JSON_REAL_PRECISION(REAL_DIGITS));
    json_decref(data);
    return json_stringn_nocheck(text->str, text->len);
}

static json_t *escape_text(const char *text)
{
    g_autofree char *escaped = g_markup_escape_text(text, -1);
    return json_string_nocheck(escaped);
}

/* A template for HTML takes its values as they are, so each is escaped here. */
static char *render_page(const Report *report)
{
    g_autoptr(json_t) values = json_object();
    json_object_set_new(values, "data", escape_data(report));
    g_autofree char *details = report_pack_details(report);
    json_object_set_new(values, "details", json_string_nocheck(details));
    g_autofree char *text = report_to_text(report, REPORT_PLAIN);
    json_object_set_new(values, "text", escape_text(text));
    json_object_set_new(values, "origin", escape_text(report->origin));
    json_object_set_new(values, "disclaimer", escape_text(report->disclaimer));
    return template_fill(TEMPLATE, values);
}

static bool check_replaceable(const char *path, GError **error)
{
    g_autofree char *old = NULL;
    if (!g_file_test(path, G_FILE_TEST_EXISTS) ||
        (g_file_get_contents(path, &old, NULL, NULL) && strstr(old, SIGNATURE)))
        return true;
    return fail(error, ERROR_USAGE, "%s is not a report of mr3ctl's, so it is left alone; move it away", path);
}

char *report_write_page(const Report *report, const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, RUN_PAGE_FILE, NULL);
    if (!check_replaceable(path, error))
        return NULL;
    g_autofree char *page = render_page(report);
    return g_file_set_contents(path, page, -1, error) ? g_steal_pointer(&path) : NULL;
}
