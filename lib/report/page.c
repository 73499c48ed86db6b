/* report.html: one file that holds its styles, its scripts and the report as JSON, from which the scripts draw it. */
#include "base/embedded.h"
#include "report/report.h"
#include "results/record_file.h"

#define DATA "lib/report/data/"
#define SIGNATURE "<meta name=\"generator\" content=\"mr3ctl\">"

/* More bars than this make a page slow, and show nothing more. */
enum { MAX_TIMELINE_BARS = 5000 };

/* The page shows fewer digits than this, and more would only make it larger. */
enum { REAL_DIGITS = 8 };

/* `record` is NULL for a comparison, whose page has no timeline. */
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
static int append_json(const char *text, size_t length, void *page)
{
    for (const char *at = text; at < text + length; at++) {
        if (*at == '<')
            g_string_append(page, "\\u003c");
        else
            g_string_append_c((GString *)page, *at);
    }
    return 0;
}

static void append_data(GString *page, const Report *report)
{
    json_t *timeline = make_timeline(report->summary ? report->summary->record : NULL);
    g_autoptr(json_t) data = json_pack("{so so}", "report", report_to_json(report), "timeline", timeline);
    json_dump_callback(data, append_json, page, JSON_COMPACT | JSON_REAL_PRECISION(REAL_DIGITS));
}

static void append_escaped(GString *page, const char *text)
{
    g_autofree char *escaped = g_markup_escape_text(text, -1);
    g_string_append(page, escaped);
}

static void append_part(GString *page, const char *name, const Report *report)
{
    if (g_str_equal(name, "data")) {
        append_data(page, report);
    } else if (g_str_equal(name, "text")) {
        g_autofree char *text = report_to_text(report, REPORT_PLAIN);
        append_escaped(page, text);
    } else if (g_str_equal(name, "origin")) {
        append_escaped(page, report->workload->origin);
    } else if (g_str_equal(name, "disclaimer")) {
        append_escaped(page, report->workload->disclaimer);
    } else {
        g_autofree char *path = g_strconcat(DATA, name, NULL);
        g_string_append(page, embedded_find(path)->text);
    }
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
    /* The template's text and the names between its @@ marks alternate. */
    g_auto(GStrv) parts = g_strsplit(embedded_find(DATA "page.html")->text, "@@", -1);
    g_autoptr(GString) page = g_string_new(NULL);
    for (size_t i = 0; parts[i]; i++) {
        if (i % 2)
            append_part(page, parts[i], report);
        else
            g_string_append(page, parts[i]);
    }
    return g_file_set_contents(path, page->str, (gssize)page->len, error) ? g_steal_pointer(&path) : NULL;
}
