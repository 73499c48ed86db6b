/* A history as JSON. In json_pack, a * leaves out a key whose value is NULL. */
#include "base/for_each.h"
#include "history/internal.h"
#include "results/comparison_json.h"

static json_t *seconds_to_json(const HistoryLine *line, size_t run_count)
{
    json_t *array = json_array();
    for (size_t run = 0; run < run_count; run++)
        json_array_append_new(array, line->seconds[run] > 0 ? json_real(line->seconds[run]) : json_null());
    return array;
}

static json_t *statement_to_json(const HistoryLine *line, size_t run_count)
{
    json_t *faults = json_array();
    for (size_t run = 0; run < run_count; run++) {
        RunStatus status = line->statuses[run];
        if (status != RUN_STATUS_SUCCEEDED && status != RUN_STATUS_NOT_RUN)
            json_array_append_new(faults, json_pack("{si ss}", "run", (int)run, "status", run_status_name(status)));
    }
    return json_pack("{ss so so ss*}", "name", line->name, "seconds", seconds_to_json(line, run_count), "faults",
                     faults, "failure", line->failure);
}

static json_t *run_to_json(const HistoryRun *run)
{
    const RunHeader *header = run->header;
    g_autofree char *folder = g_utf8_make_valid(run->folder, -1);
    return json_pack("{ss ss ss sb ss* so*}", "label", run->label, "started", header->started, "folder", folder,
                     "finished", header->finished, "version", header->server.version, "tags",
                     recorded_settings_to_json(header->tags));
}

static json_t *event_to_json(const HistorySeries *series, const HistoryEvent *event)
{
    json_t *changes = json_array();
    for (guint i = 0; i < event->changes->len; i++) {
        const HistoryChange *change = &g_array_index(event->changes, HistoryChange, i);
        json_array_append_new(changes,
                              json_pack("{ss? sf sf sf ss*}", "name", change->line->name, "before", change->before,
                                        "after", change->after, "ratio", change->after / change->before, "why",
                                        change->why ? change->why->text : NULL));
    }
    const HistoryRun *run = history_run_at(series, event->run);
    return json_pack("{si ss ss so so*}", "run", (int)event->run, "label", run->label, "started", run->header->started,
                     "changes", changes, "settings",
                     event->differences ? results_differences_to_json(event->differences) : NULL);
}

static json_t *series_to_json(const HistorySeries *series, double percent)
{
    size_t run_count = series->runs->len;
    json_t *runs = json_array(), *statements = json_array(), *events = json_array();
    FOR_EACH (const HistoryRun, run, series->runs)
        json_array_append_new(runs, run_to_json(run));
    FOR_EACH (const HistoryLine, line, series->lines)
        json_array_append_new(statements, statement_to_json(line, run_count));
    for (guint i = 0; i < series->events->len; i++)
        json_array_append_new(events, event_to_json(series, &g_array_index(series->events, HistoryEvent, i)));
    return json_pack("{ss so* so so si so so so}", "name", series->name, "verdict",
                     series->verdict ? verdict_to_json(series->verdict, percent) : NULL, "events", events, "runs", runs,
                     "counted", (int)series->counted, "total", seconds_to_json(series->total, run_count),
                     "geometric_mean", seconds_to_json(series->geometric_mean, run_count), "statements", statements);
}

json_t *history_to_json(const History *history, const char *disclaimer)
{
    json_t *all = json_array();
    FOR_EACH (const HistorySeries, series, history->series)
        json_array_append_new(all, series_to_json(series, history->rules.percent));
    return json_pack("{so ss ss si so so ss}", "verdict", verdict_to_json(history->verdict, history->rules.percent),
                     "conclusion", history->conclusion, "kind", "mr3ctl-history", "version", 1, "notices",
                     results_notices_to_json(history->notices), "series", all, "disclaimer", disclaimer);
}
