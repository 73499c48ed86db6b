/* A history for a terminal, or as Markdown. */
#include "base/for_each.h"
#include "report/text.h"

enum { MAX_EVENTS = 20, MAX_CHANGES = 10, MAX_DIFFERENCES = 10, MAX_RUNS = 15 };

static void write_event(ReportWriter *writer, const HistorySeries *series, const HistoryEvent *event)
{
    const HistoryRun *run = series->runs->pdata[event->run];
    report_writer_line(writer, REPORT_LINE_ITEM, "Changed with %s, at %s:", run->label, run->header->started);
    for (guint i = 0; i < MIN(event->changes->len, MAX_CHANGES); i++) {
        const HistoryChange *change = &g_array_index(event->changes, HistoryChange, i);
        report_writer_line(writer, REPORT_LINE_SUBITEM, "%s%s went from %.3f s to %.3f s (%.2f times)%s%s",
                           change->line->name ? "query " : "the total", change->line->name ?: "", change->before,
                           change->after, change->after / change->before, change->why ? ": " : "",
                           change->why ? change->why->text : "");
    }
    if (event->changes->len > MAX_CHANGES)
        report_writer_line(writer, REPORT_LINE_SUBITEM, "and %u more", event->changes->len - MAX_CHANGES);
    for (guint i = 0; event->differences && i < MIN(event->differences->len, MAX_DIFFERENCES); i++) {
        const ResultsDifference *difference = &g_array_index(event->differences, ResultsDifference, i);
        const char *before = difference->values->pdata[0], *after = difference->values->pdata[1];
        report_writer_line(writer, REPORT_LINE_SUBITEM, "%s became %s; it was %s", difference->key, after ?: "unset",
                           before ?: "unset");
    }
}

static void write_runs(ReportWriter *writer, const HistorySeries *series)
{
    report_writer_column(writer, REPORT_LEFT, "started");
    report_writer_column(writer, REPORT_LEFT, "run");
    report_writer_column(writer, REPORT_RIGHT, "total (s)");
    report_writer_column(writer, REPORT_RIGHT, "geometric mean (s)");
    report_writer_column(writer, REPORT_LEFT, "tags");
    for (guint i = series->runs->len - MIN(series->runs->len, MAX_RUNS); i < series->runs->len; i++) {
        const HistoryRun *run = series->runs->pdata[i];
        g_autofree char *tags = recorded_settings_join(run->header->tags);
        report_writer_cell(writer, "%s", run->header->started);
        report_writer_cell(writer, "%s", run->label);
        report_write_seconds(writer, series->total->seconds[i] > 0, series->total->seconds[i]);
        report_write_seconds(writer, series->total->seconds[i] > 0, series->geometric_mean->seconds[i]);
        report_writer_cell(writer, "%s", tags);
    }
    report_writer_break(writer);
}

static void write_series(ReportWriter *writer, const HistorySeries *series)
{
    guint count = series->runs->len;
    report_writer_line(writer, REPORT_LINE_HEADING, "%s: %u run%s", series->name, count, count == 1 ? "" : "s");
    if (series->verdict) {
        report_writer_line(writer, REPORT_LINE_ITEM, "%s", series->verdict->text);
        FOR_EACH (const char, reason, series->verdict->reasons)
            report_writer_line(writer, REPORT_LINE_SUBITEM, "%s", reason);
    }
    for (guint i = 0; i < MIN(series->events->len, MAX_EVENTS); i++)
        write_event(writer, series, &g_array_index(series->events, HistoryEvent, i));
    if (series->events->len > MAX_EVENTS)
        report_writer_line(writer, REPORT_LINE_ITEM, "report.html lists %u earlier changes.",
                           series->events->len - MAX_EVENTS);
    report_writer_break(writer);
    write_runs(writer, series);
}

void report_write_history(ReportWriter *writer, const History *history)
{
    bool leads_with_verdict = history->rules.gate || history->verdict->outcome == VERDICT_FAIL;
    report_writer_line(writer, REPORT_LINE_LEAD, "%s",
                       leads_with_verdict ? history->verdict->text : history->conclusion);
    report_writer_break(writer);
    FOR_EACH (const HistorySeries, series, history->series)
        write_series(writer, series);
}
