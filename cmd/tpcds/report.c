#include "cmd/tpcds/report.h"

#include "base/log.h"
#include "cmd/cli/commands.h"
#include "report/report.h"
#include "results/compare.h"
#include "results/import.h"
#include "results/results.h"
#include "results/summary.h"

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

static void print_document(const Invocation *invocation, json_t *document)
{
    const ReportOptions *options = options_get(invocation->options, &report_group);
    if (invocation->json || options->output == OUTPUT_JSON) {
        command_print_json(json_incref(document));
    } else {
        ReportStyle terminal = log_wants_colour(stdout) ? REPORT_COLOUR : REPORT_PLAIN;
        g_autofree char *text = report_text(document, options->output == OUTPUT_MARKDOWN ? REPORT_MARKDOWN : terminal);
        log_progress_clear();
        fputs(text, stdout);
    }
    fflush(stdout);
}

/* The page is written first, since a closed pipe ends the program. */
static bool show(const Invocation *invocation, json_t *document, const Record *record, const char *folder,
                 GError **error)
{
    g_autofree char *page = report_write_page(document, record, folder, error);
    print_document(invocation, document);
    if (page)
        log_info("The report is in %s", page);
    return page != NULL;
}

static GPtrArray *new_records(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)record_unref);
}

bool report_show_run(const Invocation *invocation, Record *record, GError **error)
{
    g_autoptr(GPtrArray) variants = new_records();
    record_split(record, variants);
    const ComparisonRules rules = { .allow_different = true, .percent = COMPARISON_USUAL_PERCENT };
    g_autoptr(json_t) document =
        variants->len > 1 ? comparison_new(variants, &rules, error) : summary_new(variants->pdata[0]);
    const char *path = record->folder;
    g_autofree char *folder = g_file_test(path, G_FILE_TEST_IS_DIR) ? g_strdup(path) : g_path_get_dirname(path);
    /* A comparison's page has no timeline. */
    return document && show(invocation, document, variants->len > 1 ? NULL : record, folder, error);
}

static bool run_report(const Invocation *invocation, GError **error)
{
    g_autoptr(Record) record = import_run(invocation->arguments[0], error);
    return record && report_show_run(invocation, record, error);
}

static GPtrArray *load_runs(char **paths, GError **error)
{
    g_autoptr(GPtrArray) records = new_records();
    for (; *paths; paths++) {
        g_autoptr(Record) record = import_run(*paths, error);
        if (!record)
            return NULL;
        record_split(record, records);
    }
    if (records->len >= 2)
        return g_steal_pointer(&records);
    error_set(error, ERROR_USAGE, "mr3ctl tpcds compare needs two or more runs, or one run of a sweep");
    return NULL;
}

static char *take_folder(const char *out, GError **error)
{
    if (!out)
        return results_make_folder("compare-", error);
    g_autofree char *record = g_build_filename(out, RECORD_FILE, NULL);
    if (g_file_test(record, G_FILE_TEST_EXISTS))
        error_set(error, ERROR_USAGE, "--out: %s holds a run, whose own report would be lost; name another", out);
    else if (g_mkdir_with_parents(out, 0777) != 0)
        error_set(error, ERROR_USAGE, "--out: cannot make %s: %s", out, g_strerror(errno));
    else
        return g_strdup(out);
    return NULL;
}

static bool run_compare(const Invocation *invocation, GError **error)
{
    const CompareOptions *options = options_get(invocation->options, &compare_group);
    bool gate = options_given(invocation->options, &options->regression);
    const ComparisonRules rules = { .allow_different = options->allow_different,
                                    .percent = gate ? options->regression : COMPARISON_USUAL_PERCENT,
                                    .gate = gate };
    g_autoptr(GPtrArray) records = load_runs(invocation->arguments, error);
    g_autoptr(json_t) comparison = records ? comparison_new(records, &rules, error) : NULL;
    g_autofree char *folder = comparison ? take_folder(options->out, error) : NULL;
    if (!folder || !show(invocation, comparison, NULL, folder, error))
        return false;
    return !gate || comparison_check(comparison, error);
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
