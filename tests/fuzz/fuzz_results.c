/* Any bytes as a run's record, its journal, imported timings, two sets of rows, or the sandbox's state. */
#include "base/file.h"
#include "report/report.h"
#include "results/record_file.h"
#include "results/rows.h"
#include "sandbox/internal.h"
#include "tests/fuzz/fuzz.h"
#include "tpcds/workload/reporting.h"
#include "tpcds/workload/timings.h"

/* The bytes go into the middle of a good file, so that they reach its depths. */
#define HEAD                                                                                                           \
    "{\"kind\":\"mr3ctl-run\",\"finished\":true,\"plan\":{\"streams\":2},"                                             \
    "\"statements\":[{\"name\":\"1\"},{\"name\":\"2\"}]"
#define EXECUTION "{\"file\":\"a\",\"name\":\"1\",\"status\":\"success\",\"seconds\":1"
#define STATE                                                                                                          \
    "{\"open_metastore\":true,\"ready\":true,\"memory\":0,\"java\":\"j\",\"postgres\":{\"port\":1,\"password\":\"a\"}" \
    ","                                                                                                                \
    "\"metastore\":{\"port\":1,\"password\":\"a\"},\"hiveserver2\":{\"port\":1,\"password\":\"a"
#define HEADINGS "filename,status,time,rows,statement,stream\n"

static char *folder;

static void remove_folder(void)
{
    g_assert_true(file_remove_folder(folder, NULL));
}

static char *save(const char *name, const char *start, const uint8_t *data, size_t size, const char *end)
{
    char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GString) text = g_string_append_len(g_string_new(start), (const char *)data, (gssize)size);
    g_string_append(text, end);
    g_assert_true(g_file_set_contents_full(path, text->str, (gssize)text->len, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    return path;
}

static void check_shown(const Report *report)
{
    g_autoptr(json_t) document = report_to_json(report);
    g_assert_nonnull(json_object_get(document, report->summary ? "totals" : "verdict"));
    g_autofree char *json = json_dumps(document, 0), *text = report_to_text(report, REPORT_MARKDOWN);
    g_assert_true(json && g_utf8_validate(text, -1, NULL) && !strchr(text, '\033'));
    g_autofree char *csv = report_to_csv(report), *junit = report_to_junit(report),
                    *metrics = report_to_openmetrics(report);
    g_assert_true(g_utf8_validate(csv, -1, NULL) && g_str_has_suffix(metrics, "# EOF\n"));
    static const GMarkupParser parser;
    g_autoptr(GMarkupParseContext) xml = g_markup_parse_context_new(&parser, 0, NULL, NULL);
    g_assert_true(g_markup_parse_context_parse(xml, junit, -1, NULL) && g_markup_parse_context_end_parse(xml, NULL));
}

/* Whatever is read can be shown and compared, and its executions can be written and read again. */
static void check_run(const char *path)
{
    g_autoptr(RunRecord) record = tpcds_timings_load(path, NULL);
    if (!record)
        return;
    g_autoptr(Summary) summary = summary_new(record);
    check_shown(&(Report){ .disclaimer = "", .summary = summary });
    g_autoptr(GPtrArray) records = run_record_array_new();
    for (int copies = 0; copies < 3; copies++)
        run_record_split(record, records);
    const ComparisonRules rules = { .allow_different = true, .percent = 5 };
    g_autoptr(Report) report = report_new_for_comparison(records, &rules, &tpcds_reporting, NULL);
    check_shown(report);
    g_assert_true(*comparison_verdict(report->comparison)->text);

    g_autoptr(GString) text = run_record_render(record);
    g_autoptr(json_t) again = json_loads(text->str, 0, NULL);
    g_assert_cmpuint(json_array_size(json_object_get(again, "executions")), ==, record->executions->len);
}

static void check_rows(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup((const char *)data, size);
    g_auto(GStrv) parts = g_strsplit(text, "|", 3); /* saved rows, those expected, and their order */
    if (g_strv_length(parts) == 3) {
        RowRules rules = { .order_by = parts[2], .quotients = parts[2], .limit = 2 };
        g_free(rows_difference(parts[1], parts[0], &rules));
        rows_limit_explains_difference(parts[1], parts[0], &rules, *parts[2] == '?');
        rows_have_digest(parts[0], parts[2]);
    }
}

static void check_state(void)
{
    g_autoptr(Sandbox) sandbox = g_new0(Sandbox, 1);
    sandbox->folder = g_strdup(folder);
    if (sandbox_load(sandbox, NULL)) {
        g_autofree char *url = sandbox_url(sandbox, SANDBOX_HIVESERVER2, true);
        g_assert_null(strpbrk(url, "\n?#"));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const files[][3] = {
        { RUN_RECORD_FILE, HEAD ",\"executions\":[" EXECUTION "}]", "}" },
        { RUN_RECORD_FILE, HEAD ",\n \"executions\": [\n" EXECUTION, "}\n ]\n}\n" },
        { RUN_JOURNAL_FILE, EXECUTION "}\n" EXECUTION, "}\n" },
        { "times.csv", "", "\nquery1.sql,success,1\n" },
        { "times.csv", HEADINGS "query1.sql,success,1", "" },
        { SANDBOX_STATE_FILE, STATE, "\"}}" },
    };
    if (!folder) {
        folder = g_dir_make_tmp(NULL, NULL);
        atexit(remove_folder);
    }
    size_t kind = size ? *data % (G_N_ELEMENTS(files) + 1) : G_N_ELEMENTS(files);
    if (kind == G_N_ELEMENTS(files)) {
        check_rows(data, size);
        return 0;
    }
    bool journal = g_str_equal(files[kind][0], RUN_JOURNAL_FILE);
    if (journal)
        g_free(save(RUN_RECORD_FILE, HEAD "}", NULL, 0, ""));
    g_autofree char *path = save(files[kind][0], files[kind][1], data + 1, size - 1, files[kind][2]);
    if (g_str_equal(files[kind][0], SANDBOX_STATE_FILE))
        check_state();
    else
        check_run(journal ? folder : path);
    g_assert_true(file_remove_folder(path, NULL));
    return 0;
}
