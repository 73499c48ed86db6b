/* A report for a terminal, or as Markdown. */
#include "report/writer.h"

enum { MAX_LISTED_FAULTS = 20 };

/* ---- Parts that a summary and a comparison share. A `prefix` names the run where there are several. */

static void write_seconds(ReportWriter *writer, bool known, double seconds)
{
    if (known)
        report_writer_cell(writer, "%.3f", seconds);
    else
        report_writer_cell(writer, "-");
}

static void write_notices(ReportWriter *writer, const GArray *notices)
{
    for (guint i = 0; i < notices->len; i++) {
        const ResultsNotice *notice = &g_array_index(notices, ResultsNotice, i);
        report_writer_line(writer, notice->grave ? REPORT_LINE_GRAVE : REPORT_LINE_NORMAL, "%s", notice->text);
    }
    report_writer_break(writer);
}

static void write_faults(ReportWriter *writer, const GArray *faults, const char *prefix)
{
    for (guint i = 0; i < MIN(faults->len, MAX_LISTED_FAULTS); i++) {
        const SummaryFault *fault = &g_array_index(faults, SummaryFault, i);
        RunStatus outcome = run_execution_outcome(fault->first);
        report_writer_line(writer, REPORT_LINE_NORMAL, "%s%s: %s%s%s", prefix, fault->first->file,
                           outcome == RUN_STATUS_WRONG ? "wrong answer" : run_status_name(outcome),
                           *fault->message ? ": " : "", fault->message);
    }
    if (faults->len > MAX_LISTED_FAULTS)
        report_writer_line(writer, REPORT_LINE_NORMAL, "report.html lists %u more.", faults->len - MAX_LISTED_FAULTS);
    report_writer_break(writer);
}

static void write_concurrency(ReportWriter *writer, const SummaryConcurrency *concurrency, const char *prefix)
{
    if (!concurrency)
        return;
    const SummaryStream *slowest = &concurrency->slowest;
    report_writer_line(writer, REPORT_LINE_NORMAL, "%sThroughput: %.1f statements an hour in %u streams", prefix,
                       concurrency->statements_per_hour, concurrency->streams->len);
    report_writer_line(writer, REPORT_LINE_NORMAL,
                       "%sSlowest stream: number %" G_GINT64_FORMAT ", %.3f s; its statements deviate by %.3f s",
                       prefix, MAX(slowest->number, 0), slowest->seconds, slowest->deviation);
    if (concurrency->factor > 0)
        report_writer_line(writer, REPORT_LINE_NORMAL, "%sConcurrency factor: %.3f; one session alone took %.3f s",
                           prefix, concurrency->factor, concurrency->sequential_seconds);
}

/* ---- A summary */

static void write_statement(ReportWriter *writer, const SummaryStatement *statement, bool with_range)
{
    report_writer_cell(writer, "%s", statement->name);
    write_seconds(writer, statement->has_times, statement->seconds);
    if (with_range) {
        write_seconds(writer, statement->has_times, statement->min);
        write_seconds(writer, statement->has_times, statement->max);
    }
    if (statement->rows >= 0)
        report_writer_cell(writer, "%" G_GINT64_FORMAT, statement->rows);
    else
        report_writer_cell(writer, "-");
    if (statement->status != RUN_STATUS_SUCCEEDED || statement->validation == RUN_VALIDATION_NONE)
        report_writer_cell(writer, "%s", run_status_name(statement->status));
    else
        report_writer_cell(writer, statement->validation == RUN_VALIDATION_RIGHT ? "right answer" : "not comparable");
}

static void write_statements(ReportWriter *writer, const Summary *summary)
{
    bool repeated = false;
    for (size_t i = 0; i < summary->statement_count; i++)
        repeated = repeated || summary->statements[i].executions > 1;
    report_writer_column(writer, REPORT_LEFT, "query");
    report_writer_column(writer, REPORT_RIGHT, repeated ? "mean (s)" : "time (s)");
    if (repeated) {
        report_writer_column(writer, REPORT_RIGHT, "min");
        report_writer_column(writer, REPORT_RIGHT, "max");
    }
    report_writer_column(writer, REPORT_RIGHT, "rows");
    report_writer_column(writer, REPORT_LEFT, "status");
    for (size_t i = 0; i < summary->statement_count; i++) {
        if (summary->statements[i].status != RUN_STATUS_NOT_RUN)
            write_statement(writer, &summary->statements[i], repeated);
    }
    report_writer_break(writer);
}

static void write_stack(ReportWriter *writer, const RunHeader *header)
{
    const RunHeaderStack *stack = &header->stack;
    g_autofree char *workers = run_header_describe_workers(header);
    if (workers && !stack->image)
        report_writer_line(writer, REPORT_LINE_NORMAL, "The server has %s", workers);
    if (!workers || !stack->image)
        return;
    bool has_own_image = stack->worker_image && !g_str_equal(stack->worker_image, stack->image);
    report_writer_line(writer, REPORT_LINE_NORMAL, "Stack: %s, with %s%s%s", stack->image, workers,
                       has_own_image ? ", from " : "", has_own_image ? stack->worker_image : "");
}

static void write_summary(ReportWriter *writer, const Summary *summary)
{
    const RunHeader *header = summary->header;
    const char *table_format = header->dataset.table_format;
    g_autofree char *tables = table_format ? g_strdup_printf(", %s tables", table_format) : g_strdup("");
    if (header->server.name)
        report_writer_line(writer, REPORT_LINE_HEADING, "%s %s, database %s%s", header->server.name,
                           header->server.version ? header->server.version : "",
                           header->dataset.database ? header->dataset.database : "", tables);
    write_statements(writer, summary);
    write_faults(writer, summary->faults, "");

    const SummaryTotals *totals = &summary->totals;
    const char *caveat = totals->complete ? "" : " (incomplete)";
    report_writer_line(writer, REPORT_LINE_NORMAL, "Total: %.3f s for %d of %d statements%s", totals->seconds,
                       totals->completed, totals->statements, caveat);
    if (totals->completed)
        report_writer_line(writer, REPORT_LINE_NORMAL, "Geometric mean: %.3f s%s", totals->geometric_mean, caveat);
    if (header->plan.validate)
        report_writer_line(writer, REPORT_LINE_NORMAL, "Right answers: %d of %d", totals->right, totals->statements);
    write_concurrency(writer, summary->concurrency, "");
    write_stack(writer, header);
}

/* ---- A comparison */

static void write_ratio(ReportWriter *writer, bool known, PairedRatio ratio)
{
    if (known)
        report_writer_cell(writer, "%.3f (%.2f to %.2f)", ratio.ratio, ratio.low, ratio.high);
    else
        report_writer_cell(writer, "-");
}

static const char *describe_ratio(PairedRatio ratio)
{
    static const char *const changes[] = {
        [PAIRED_WITHIN_NOISE] = "within the noise", [PAIRED_SLOWER] = "slower", [PAIRED_FASTER] = "faster"
    };
    return changes[paired_ratio_change(ratio)];
}

/* The most important of the things that changed. */
static const char *describe_change(const ComparisonEntry *entry)
{
    if (entry->answer->kind == COMPARISON_ANSWER_CHANGED)
        return "ANSWER CHANGED";
    if (entry->has_ratio && paired_ratio_change(entry->ratio) != PAIRED_WITHIN_NOISE)
        return describe_ratio(entry->ratio);
    if (entry->figures && entry->figures->status == RUN_STATUS_WRONG)
        return "wrong answer";
    if (entry->answer->kind == COMPARISON_ANSWER_NOT_COMPARABLE)
        return "answer not comparable";
    return entry->answer->kind == COMPARISON_ANSWER_CLOSE ? "rounded otherwise" : "";
}

static void write_entry(ReportWriter *writer, const ComparisonEntry *entry, bool is_baseline)
{
    if (!entry->figures)
        report_writer_cell(writer, "-");
    else if (run_status_is_completed(entry->figures->status))
        write_seconds(writer, entry->figures->has_times, entry->figures->seconds);
    else
        report_writer_cell(writer, "%s", run_status_name(entry->figures->status));
    if (is_baseline)
        return;
    write_ratio(writer, entry->has_ratio, entry->ratio);
    report_writer_cell(writer, "%s", describe_change(entry));
}

static void write_ratios(ReportWriter *writer, const Comparison *comparison)
{
    report_writer_line(writer, REPORT_LINE_HEADING, "Seconds, and ratios to %s", comparison->runs[0].label);
    report_writer_column(writer, REPORT_LEFT, "query");
    for (size_t run = 0; run < comparison->run_count; run++) {
        report_writer_column(writer, REPORT_RIGHT, comparison->runs[run].label);
        if (run > 0) {
            report_writer_column(writer, REPORT_RIGHT, "ratio");
            report_writer_column(writer, REPORT_LEFT, "change");
        }
    }
    for (guint i = 0; i < comparison->statements->len; i++) {
        const ComparisonStatement *statement = comparison->statements->pdata[i];
        report_writer_cell(writer, "%s", statement->name);
        for (size_t run = 0; run < comparison->run_count; run++)
            write_entry(writer, &statement->entries[run], run == 0);
    }
    report_writer_break(writer);
}

static void write_changed_answers(ReportWriter *writer, const Comparison *comparison, size_t run)
{
    for (guint i = 0; i < comparison->statements->len; i++) {
        const ComparisonStatement *statement = comparison->statements->pdata[i];
        const ComparisonAnswer *answer = statement->entries[run].answer;
        if (answer->kind == COMPARISON_ANSWER_CHANGED)
            report_writer_line(writer, REPORT_LINE_NORMAL, "%s: query %s changed its answer: %s",
                               comparison->runs[run].label, statement->name, answer->difference);
    }
}

static void write_common_totals(ReportWriter *writer, const Comparison *comparison)
{
    report_writer_line(writer, REPORT_LINE_HEADING, "Over the %zu of %u statements that every run completed",
                       comparison->common_count, comparison->statements->len);
    report_writer_column(writer, REPORT_LEFT, "run");
    report_writer_column(writer, REPORT_RIGHT, "total (s)");
    report_writer_column(writer, REPORT_RIGHT, "ratio");
    report_writer_column(writer, REPORT_RIGHT, "geometric mean (s)");
    report_writer_column(writer, REPORT_RIGHT, "ratio");
    report_writer_column(writer, REPORT_LEFT, "change");
    for (size_t run = 0; run < comparison->run_count; run++) {
        const ComparisonTotals *totals = &comparison->runs[run].common;
        bool has_times = comparison->common_count > 0, has_ratios = totals->paired_passes > 0;
        report_writer_cell(writer, "%s", comparison->runs[run].label);
        write_seconds(writer, has_times, totals->seconds);
        write_ratio(writer, has_ratios, totals->total_ratio);
        write_seconds(writer, has_times, totals->geometric_mean);
        write_ratio(writer, has_ratios, totals->geometric_mean_ratio);
        report_writer_cell(writer, "%s", has_ratios ? describe_ratio(totals->geometric_mean_ratio) : "");
    }
    report_writer_break(writer);
}

static void write_settings(ReportWriter *writer, const Comparison *comparison)
{
    if (comparison->settings->len == 0)
        return;
    report_writer_line(writer, REPORT_LINE_HEADING, "Settings that differ");
    report_writer_column(writer, REPORT_LEFT, "setting");
    for (size_t run = 0; run < comparison->run_count; run++)
        report_writer_column(writer, REPORT_LEFT, comparison->runs[run].label);
    for (guint i = 0; i < comparison->settings->len; i++) {
        const ComparisonSetting *setting = &g_array_index(comparison->settings, ComparisonSetting, i);
        report_writer_cell(writer, "%s", setting->key);
        for (size_t run = 0; run < comparison->run_count; run++) {
            const char *value = setting->values->pdata[run];
            report_writer_cell(writer, "%s", value ? value : "-");
        }
    }
    report_writer_break(writer);
}

/* With three or more runs, each one's verdict follows that of the whole. */
static void write_verdicts(ReportWriter *writer, const Comparison *comparison)
{
    bool several = comparison->run_count > 2;
    report_writer_line(writer, REPORT_LINE_LEAD, "%s", comparison_verdict(comparison)->text);
    for (size_t run = 1; run < comparison->run_count; run++) {
        const Verdict *verdict = comparison->runs[run].verdict;
        if (several)
            report_writer_line(writer, REPORT_LINE_ITEM, "%s", verdict->text);
        for (guint i = 0; i < verdict->reasons->len; i++)
            report_writer_line(writer, several ? REPORT_LINE_SUBITEM : REPORT_LINE_ITEM, "%s",
                               (const char *)verdict->reasons->pdata[i]);
    }
    report_writer_break(writer);
}

static void write_comparison(ReportWriter *writer, const Comparison *comparison)
{
    write_verdicts(writer, comparison);
    write_ratios(writer, comparison);
    for (size_t run = 0; run < comparison->run_count; run++) {
        g_autofree char *prefix = g_strconcat(comparison->runs[run].label, ": ", NULL);
        write_changed_answers(writer, comparison, run);
        write_faults(writer, comparison->runs[run].summary->faults, prefix);
    }
    write_settings(writer, comparison);
    write_common_totals(writer, comparison);
    for (size_t run = 0; run < comparison->run_count; run++) {
        g_autofree char *prefix = g_strconcat(comparison->runs[run].label, ": ", NULL);
        write_concurrency(writer, comparison->runs[run].summary->concurrency, prefix);
    }
}

char *report_to_text(const Report *report, ReportStyle style)
{
    ReportWriter writer = { .text = g_string_new(NULL), .style = style };
    if (report->comparison)
        write_comparison(&writer, report->comparison);
    else
        write_summary(&writer, report->summary);
    report_writer_break(&writer);
    write_notices(&writer, report->comparison ? report->comparison->notices : report->summary->notices);
    g_string_append_printf(writer.text, "%s\n", report->workload->disclaimer);
    return g_string_free(writer.text, false);
}
