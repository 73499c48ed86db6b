#include "report/writer.h"
#include "results/summary.h"

enum { MAX_LISTED_FAULTS = 20 };

static void write_seconds(Writer *writer, const json_t *object, const char *key)
{
    if (json_object_get(object, key))
        writer_cell(writer, "%.3f", member_number(object, key));
    else
        writer_cell(writer, "-");
}

static void write_notices(Writer *writer, json_t *document)
{
    size_t i;
    json_t *notice;
    json_array_foreach (json_object_get(document, "notices"), i, notice)
        writer_line(writer, member_flag(notice, "grave") ? TONE_GRAVE : TONE_NORMAL, "%s", member_text(notice, "text"));
    writer_break(writer);
}

/* `label` names the run, where there are several. */
static void write_faults(Writer *writer, json_t *summary, const char *label)
{
    json_t *faults = json_object_get(summary, "faults");
    for (size_t i = 0; i < MIN(json_array_size(faults), MAX_LISTED_FAULTS); i++) {
        const json_t *fault = json_array_get(faults, i);
        const char *message = member_text(fault, "message");
        writer_line(writer, TONE_NORMAL, "%s%s%s: %s%s%s", label, *label ? ": " : "", member_text(fault, "file"),
                    member_is(fault, "status", "wrong") ? "wrong answer" : member_text(fault, "status"),
                    *message ? ": " : "", message);
    }
    if (json_array_size(faults) > MAX_LISTED_FAULTS)
        writer_line(writer, TONE_NORMAL, "report.html lists %zu more.", json_array_size(faults) - MAX_LISTED_FAULTS);
    writer_break(writer);
}

static void write_statements(Writer *writer, json_t *statements)
{
    size_t i;
    json_t *statement;
    bool repeated = false;
    json_array_foreach (statements, i, statement)
        repeated = repeated || member_count(statement, "executions") > 1;
    writer_heading(writer, 'l', "query");
    writer_heading(writer, 'r', repeated ? "mean (s)" : "time (s)");
    if (repeated) {
        writer_heading(writer, 'r', "min");
        writer_heading(writer, 'r', "max");
    }
    writer_heading(writer, 'r', "rows");
    writer_heading(writer, 'l', "status");
    json_array_foreach (statements, i, statement) {
        if (member_is(statement, "status", "not run"))
            continue;
        writer_cell(writer, "%s", member_text(statement, "name"));
        write_seconds(writer, statement, "seconds");
        if (repeated) {
            write_seconds(writer, statement, "min");
            write_seconds(writer, statement, "max");
        }
        if (json_object_get(statement, "rows"))
            writer_cell(writer, "%.0f", member_number(statement, "rows"));
        else
            writer_cell(writer, "-");
        bool right = member_is(statement, "status", "success") && member_is(statement, "validation", "right");
        writer_cell(writer, "%s", right ? "right answer" : member_text(statement, "status"));
    }
    writer_break(writer);
}

static void write_concurrency(Writer *writer, const json_t *summary, const char *label)
{
    const json_t *concurrency = json_object_get(summary, "concurrency");
    if (!concurrency)
        return;
    const json_t *slowest = json_object_get(concurrency, "slowest");
    const char *colon = *label ? ": " : "";
    writer_line(writer, TONE_NORMAL, "%s%sThroughput: %.1f statements an hour in %zu streams", label, colon,
                member_number(concurrency, "statements_per_hour"),
                json_array_size(json_object_get(concurrency, "streams")));
    writer_line(writer, TONE_NORMAL, "%s%sSlowest stream: number %d, %.3f s; its statements deviate by %.3f s", label,
                colon, member_count(slowest, "stream"), member_number(slowest, "seconds"),
                member_number(slowest, "deviation"));
    if (json_object_get(concurrency, "factor"))
        writer_line(writer, TONE_NORMAL, "%s%sConcurrency factor: %.3f; one session alone took %.3f s", label, colon,
                    member_number(concurrency, "factor"), member_number(concurrency, "sequential_seconds"));
}

static void write_summary(Writer *writer, json_t *summary)
{
    const json_t *server = json_object_get(summary, "server"), *totals = json_object_get(summary, "totals");
    if (server)
        writer_line(writer, TONE_HEADING, "%s %s, database %s", member_text(server, "name"),
                    member_text(server, "version"), member_text(json_object_get(summary, "dataset"), "database"));
    write_statements(writer, json_object_get(summary, "statements"));
    write_faults(writer, summary, "");

    const char *mark = member_flag(totals, "complete") ? "" : " (incomplete)";
    writer_line(writer, TONE_NORMAL, "Total: %.3f s for %d of %d statements%s", member_number(totals, "seconds"),
                member_count(totals, "completed"), member_count(totals, "statements"), mark);
    if (member_count(totals, "completed"))
        writer_line(writer, TONE_NORMAL, "Geometric mean: %.3f s%s", member_number(totals, "geometric_mean"), mark);
    if (member_flag(json_object_get(summary, "plan"), "validate"))
        writer_line(writer, TONE_NORMAL, "Right answers: %d of %d", member_count(totals, "right"),
                    member_count(totals, "statements"));
    write_concurrency(writer, summary, "");
}

/* `prefix` begins the names of the ratio's members. */
static void write_ratio(Writer *writer, const json_t *object, const char *prefix)
{
    char ratio[16], low[16], high[16];
    g_snprintf(ratio, sizeof ratio, "%sratio", prefix);
    g_snprintf(low, sizeof low, "%slow", prefix);
    g_snprintf(high, sizeof high, "%shigh", prefix);
    if (json_object_get(object, ratio))
        writer_cell(writer, "%.3f (%.2f to %.2f)", member_number(object, ratio), member_number(object, low),
                    member_number(object, high));
    else
        writer_cell(writer, "-");
}

static const char *describe_change(const json_t *entry)
{
    if (member_is(entry, "answer", "changed"))
        return "ANSWER CHANGED";
    if (member_is(entry, "verdict", "slower") || member_is(entry, "verdict", "faster"))
        return member_text(entry, "verdict");
    if (member_is(entry, "status", "wrong"))
        return "wrong answer";
    return member_is(entry, "answer", "close") ? "rounded otherwise" : "";
}

static void write_ratios(Writer *writer, json_t *comparison)
{
    size_t i, run;
    json_t *statement, *entry;
    writer_heading(writer, 'l', "query");
    json_array_foreach (json_object_get(comparison, "runs"), run, entry) {
        writer_heading(writer, 'r', member_text(entry, "label"));
        if (run > 0) {
            writer_heading(writer, 'r', "ratio");
            writer_heading(writer, 'l', "change");
        }
    }
    json_array_foreach (json_object_get(comparison, "statements"), i, statement) {
        writer_cell(writer, "%s", member_text(statement, "name"));
        json_array_foreach (json_object_get(statement, "runs"), run, entry) {
            if (json_is_null(entry) || summary_completed(entry))
                write_seconds(writer, entry, "seconds");
            else
                writer_cell(writer, "%s", member_text(entry, "status"));
            if (run > 0) {
                write_ratio(writer, entry, "");
                writer_cell(writer, "%s", describe_change(entry));
            }
        }
    }
    writer_break(writer);
}

static void write_common_totals(Writer *writer, json_t *comparison)
{
    writer_line(writer, TONE_HEADING, "Over the %d of %zu statements that every run completed",
                member_count(comparison, "common"), json_array_size(json_object_get(comparison, "statements")));
    writer_heading(writer, 'l', "run");
    writer_heading(writer, 'r', "total (s)");
    writer_heading(writer, 'r', "ratio");
    writer_heading(writer, 'r', "geometric mean (s)");
    writer_heading(writer, 'r', "ratio");
    writer_heading(writer, 'l', "change");
    size_t i;
    json_t *run;
    json_array_foreach (json_object_get(comparison, "runs"), i, run) {
        const json_t *totals = json_object_get(run, "common");
        writer_cell(writer, "%s", member_text(run, "label"));
        write_seconds(writer, totals, "seconds");
        write_ratio(writer, totals, "total_");
        write_seconds(writer, totals, "geometric_mean");
        write_ratio(writer, totals, "");
        writer_cell(writer, "%s", member_is(totals, "verdict", "same") ? "within the noise" : describe_change(totals));
    }
    writer_break(writer);
}

static void write_settings(Writer *writer, json_t *comparison)
{
    size_t i, run;
    json_t *setting, *value;
    if (json_array_size(json_object_get(comparison, "settings")) == 0)
        return;
    writer_line(writer, TONE_HEADING, "Settings that differ");
    writer_heading(writer, 'l', "setting");
    json_array_foreach (json_object_get(comparison, "runs"), run, value)
        writer_heading(writer, 'l', member_text(value, "label"));
    json_array_foreach (json_object_get(comparison, "settings"), i, setting) {
        writer_cell(writer, "%s", member_text(setting, "key"));
        json_array_foreach (json_object_get(setting, "values"), run, value)
            writer_cell(writer, "%s", json_is_string(value) ? json_string_value(value) : "-");
    }
    writer_break(writer);
}

/* With three or more runs, each one's verdict follows that of the whole. */
static void write_verdicts(Writer *writer, json_t *comparison)
{
    json_t *runs = json_object_get(comparison, "runs"), *reason;
    writer_line(writer, TONE_LEAD, "%s", member_text(json_object_get(comparison, "verdict"), "text"));
    for (size_t run = 1, i; run < json_array_size(runs); run++) {
        const json_t *verdict = json_object_get(json_array_get(runs, run), "verdict");
        if (json_array_size(runs) > 2)
            writer_line(writer, TONE_ITEM, "%s", member_text(verdict, "text"));
        json_array_foreach (json_object_get(verdict, "reasons"), i, reason)
            writer_line(writer, json_array_size(runs) > 2 ? TONE_SUBITEM : TONE_ITEM, "%s", json_string_value(reason));
    }
    writer_break(writer);
}

static void write_comparison(Writer *writer, json_t *comparison)
{
    json_t *runs = json_object_get(comparison, "runs"), *run, *statement;
    write_verdicts(writer, comparison);
    writer_line(writer, TONE_HEADING, "Seconds, and ratios to %s", member_text(json_array_get(runs, 0), "label"));
    write_ratios(writer, comparison);
    size_t i, j;
    json_array_foreach (runs, i, run) {
        json_array_foreach (json_object_get(comparison, "statements"), j, statement) {
            const json_t *entry = json_array_get(json_object_get(statement, "runs"), i);
            if (member_is(entry, "answer", "changed"))
                writer_line(writer, TONE_NORMAL, "%s: query %s changed its answer: %s", member_text(run, "label"),
                            member_text(statement, "name"), member_text(entry, "difference"));
        }
        write_faults(writer, run, member_text(run, "label"));
    }
    write_settings(writer, comparison);
    write_common_totals(writer, comparison);
    json_array_foreach (runs, i, run)
        write_concurrency(writer, run, member_text(run, "label"));
}

char *report_text(json_t *document, ReportStyle style)
{
    Writer writer = { .text = g_string_new(NULL), .style = style };
    if (json_object_get(document, "runs"))
        write_comparison(&writer, document);
    else
        write_summary(&writer, document);
    writer_break(&writer);
    write_notices(&writer, document);
    g_string_append_printf(writer.text, "%s\n", member_text(document, "disclaimer"));
    return g_string_free(writer.text, false);
}
