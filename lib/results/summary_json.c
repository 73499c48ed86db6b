/* In json_pack, a * leaves out a key whose value is NULL. */
#include "results/summary_json.h"

#include "results/header_json.h"

static void set_seconds_if_known(json_t *object, const char *key, double seconds)
{
    if (seconds >= 0)
        json_object_set_new(object, key, json_real(seconds));
}

static void set_count_if_known(json_t *object, const char *key, int64_t count)
{
    if (count >= 0)
        json_object_set_new(object, key, json_integer(count));
}

static void set_counters_if_known(json_t *object, const double *amounts)
{
    g_autoptr(json_t) counters = json_object();
    for (int i = 0; i < DRIVER_COUNTER_COUNT; i++) {
        if (run_counters[i].unit == RUN_COUNTER_IN_SECONDS)
            set_seconds_if_known(counters, run_counters[i].key, amounts[i]);
        else
            set_count_if_known(counters, run_counters[i].key, (int64_t)amounts[i]);
    }
    if (json_object_size(counters))
        json_object_set(object, "counters", counters);
}

json_t *summary_statement_to_json(const SummaryStatement *statement)
{
    json_t *object = json_pack("{ss ss ss* ss* ss si}", "name", statement->name, "file", statement->file, "hash",
                               statement->hash, "validation", run_validation_name(statement->validation), "status",
                               run_status_name(statement->status), "executions", statement->executions);
    if (!statement->has_times)
        return object;
    json_t *passes = json_array();
    for (size_t i = 0; i < statement->passes; i++)
        json_array_append_new(passes, json_real(statement->pass_seconds[i]));
    json_object_set_new(object, "seconds", json_real(statement->seconds));
    json_object_set_new(object, "median", json_real(statement->median));
    json_object_set_new(object, "min", json_real(statement->min));
    json_object_set_new(object, "max", json_real(statement->max));
    set_seconds_if_known(object, "deviation", statement->deviation);
    json_object_set_new(object, "passes", passes);
    set_seconds_if_known(object, "connect", statement->connect);
    set_seconds_if_known(object, "compile", statement->compile);
    set_seconds_if_known(object, "execute", statement->execute);
    set_seconds_if_known(object, "fetch", statement->fetch);
    set_count_if_known(object, "tasks", statement->tasks);
    set_count_if_known(object, "retries", statement->retries);
    set_count_if_known(object, "rows", statement->rows);
    set_counters_if_known(object, statement->counters);
    /* The sum of a file whose first statement never succeeded has times, but nothing else that a success tells. */
    if (statement->deviation >= 0)
        json_object_set_new(object, "empty", json_boolean(statement->empty));
    return object;
}

static json_t *statements_to_json(const Summary *summary)
{
    json_t *array = json_array();
    for (size_t i = 0; i < summary->statement_count; i++)
        json_array_append_new(array, summary_statement_to_json(&summary->statements[i]));
    return array;
}

static json_t *totals_to_json(const SummaryTotals *totals)
{
    json_t *geometric_mean = totals->completed ? json_real(totals->geometric_mean) : NULL;
    return json_pack("{si si si si si si si si sI sf so* sb}", "statements", totals->statements, "completed",
                     totals->completed, "failed", totals->failed, "wrong", totals->wrong, "right", totals->right,
                     "not_comparable", totals->not_comparable, "not_run", totals->not_run, "empty", totals->empty,
                     "retries", (json_int_t)totals->retries, "seconds", totals->seconds, "geometric_mean",
                     geometric_mean, "complete", totals->complete);
}

static json_t *stream_to_json(const SummaryStream *stream)
{
    return json_pack("{sI sf sf si}", "stream", (json_int_t)stream->number, "seconds", stream->seconds, "deviation",
                     stream->deviation, "executions", stream->executions);
}

static json_t *concurrency_to_json(const SummaryConcurrency *concurrency)
{
    json_t *streams = json_array();
    for (guint i = 0; i < concurrency->streams->len; i++)
        json_array_append_new(streams, stream_to_json(&g_array_index(concurrency->streams, SummaryStream, i)));
    json_t *object = json_pack("{so so sf}", "streams", streams, "slowest", stream_to_json(&concurrency->slowest),
                               "statements_per_hour", concurrency->statements_per_hour);
    if (concurrency->factor > 0) {
        json_object_set_new(object, "sequential_seconds", json_real(concurrency->sequential_seconds));
        json_object_set_new(object, "factor", json_real(concurrency->factor));
    }
    return object;
}

static json_t *faults_to_json(const GArray *faults)
{
    json_t *array = json_array();
    for (guint i = 0; i < faults->len; i++) {
        const SummaryFault *fault = &g_array_index(faults, SummaryFault, i);
        const RunExecution *first = fault->first;
        json_array_append_new(array, json_pack("{ss ss* ss ss ss* si}", "file", first->file, "name", first->name,
                                               "status", run_status_name(run_execution_outcome(first)), "message",
                                               fault->message, "query_id", first->query_id, "count", fault->count));
    }
    return array;
}

json_t *summary_to_json(const Summary *summary, const char *disclaimer, bool with_statements)
{
    json_t *object = json_pack("{ss si so sb ss}", "kind", "mr3ctl-summary", "version", RUN_RECORD_VERSION, "notices",
                               results_notices_to_json(summary->notices), "finished", summary->header->finished,
                               "folder", summary->folder);
    run_header_describe(summary->header, run_record_label(summary->record), run_record_settings(summary->record),
                        object);
    json_object_set_new(object, "totals", totals_to_json(&summary->totals));
    if (summary->concurrency)
        json_object_set_new(object, "concurrency", concurrency_to_json(summary->concurrency));
    if (with_statements)
        json_object_set_new(object, "statements", statements_to_json(summary));
    json_object_set_new(object, "faults", faults_to_json(summary->faults));
    json_object_set_new(object, "disclaimer", json_string(disclaimer));
    return object;
}
