#include "cmd/tpcds/report.h"

#include "base/log.h"
#include "cmd/cli/command.h"
#include "report/report.h"
#include "results/folder.h"
#include "tpcds/workload/reporting.h"
#include "tpcds/workload/timings.h"

enum { MAX_COMPARED_RUNS = 32 };

typedef enum { OUTPUT_TABLE, OUTPUT_MARKDOWN, OUTPUT_JSON } Output;

typedef struct {
    int output;
} ReportOptions;

typedef struct {
    char *out;
    bool allow_different;
    double regression;
} CompareOptions;

/* clang-format off */
static const Option report_rows[] = {
    { .name = "output", .type = OPTION_CHOICE, .offset = offsetof(ReportOptions, output), .fallback = "table",
      .choices = (const char *const[]){ "table", "markdown", "json", NULL }, .help = "How to print the result" },
};

static const Option compare_rows[] = {
    { .name = "fail-on-regression", .type = OPTION_NUMBER, .offset = offsetof(CompareOptions, regression), .max = 1e6,
      .takes_percent = true, .placeholder = "PERCENT",
      .help = "Exit 1 on a slowdown above this, a new failure or a changed answer; 4 if it cannot tell" },
    { .name = "allow-different", .type = OPTION_FLAG, .offset = offsetof(CompareOptions, allow_different),
      .help = "Compare runs whose queries, scale or data differ, or are unknown" },
    { .name = "out", .type = OPTION_PATH, .offset = offsetof(CompareOptions, out), .placeholder = "DIR",
      .help = "The folder for report.html (default: a new one under ./results)" },
};
/* clang-format on */

const OptionGroup report_group = OPTION_GROUP("Output", ReportOptions, report_rows);
static const OptionGroup compare_group = OPTION_GROUP("Comparison", CompareOptions, compare_rows);

static void print_report(const CommandInvocation *invocation, const Report *report)
{
    const ReportOptions *options = options_get(invocation->options, &report_group);
    if (invocation->json || options->output == OUTPUT_JSON) {
        command_print_json(report_to_json(report));
    } else {
        ReportStyle terminal = log_wants_colour(stdout) ? REPORT_COLOUR : REPORT_PLAIN;
        g_autofree char *text = report_to_text(report, options->output == OUTPUT_MARKDOWN ? REPORT_MARKDOWN : terminal);
        log_progress_clear();
        fputs(text, stdout);
    }
    fflush(stdout);
}

/* The page is written first, since a closed pipe ends the program. */
static bool show(const CommandInvocation *invocation, const Report *report, const char *folder, GError **error)
{
    g_autofree char *page = report_write_page(report, folder, error);
    print_report(invocation, report);
    if (page)
        log_info("The report is in %s", page);
    return page != NULL;
}

bool report_show_run(const CommandInvocation *invocation, RunRecord *record, GError **error)
{
    g_autoptr(Report) report = report_new_for_run(record, &tpcds_reporting, error);
    if (!report)
        return false;
    const char *path = record->folder;
    g_autofree char *folder = g_file_test(path, G_FILE_TEST_IS_DIR) ? g_strdup(path) : g_path_get_dirname(path);
    return show(invocation, report, folder, error);
}

static bool run_report(const CommandInvocation *invocation, GError **error)
{
    g_autoptr(RunRecord) record = tpcds_timings_load(invocation->arguments[0], error);
    return record && report_show_run(invocation, record, error);
}

static bool run_compare(const CommandInvocation *invocation, GError **error)
{
    const CompareOptions *options = options_get(invocation->options, &compare_group);
    bool gate = options_given(invocation->options, &options->regression);
    const ComparisonRules rules = { .allow_different = options->allow_different,
                                    .percent = gate ? options->regression : COMPARISON_USUAL_PERCENT,
                                    .gate = gate };
    g_autoptr(GPtrArray) records = tpcds_timings_load_all(invocation->arguments, error);
    if (!records)
        return false;
    if (records->len < 2)
        return fail(error, ERROR_USAGE, "mr3ctl tpcds compare needs two or more runs, or one run of a sweep");
    g_autoptr(Report) report = report_new_for_comparison(records, &rules, &tpcds_reporting, error);
    if (!report)
        return false;
    g_autofree char *folder = results_folder_make_for_comparison(options->out, error);
    if (!folder || !show(invocation, report, folder, error))
        return false;
    return !gate || comparison_check(report->comparison, error);
}

const Command command_tpcds_report = {
    .name = "report",
    .summary = "Show the results of a run, and write its report.html again",
    .examples = "mr3ctl tpcds report results/20270102-093000 --output markdown",
    .arguments = "DIR",
    .min_arguments = 1,
    .max_arguments = 1,
    .groups = COMMAND_GROUPS(&report_group),
    .ignores_config = true,
    .run = run_report,
};

const Command command_tpcds_compare = {
    .name = "compare",
    .summary = "Compare runs with the first of them",
    .description = "Each DIR is the folder of a run, or the timings of MR3's run-tpcds.sh or of hive-testbench.",
    .examples = "mr3ctl tpcds compare results/before results/after\n"
                "mr3ctl tpcds compare results/main results/patch --fail-on-regression 5 --output markdown",
    .arguments = "DIR_A DIR_B...",
    .min_arguments = 1,
    .max_arguments = MAX_COMPARED_RUNS,
    .groups = COMMAND_GROUPS(&compare_group, &report_group),
    .ignores_config = true,
    .run = run_compare,
};
