#include "results/comparison_json.h"

#include "results/summary_json.h"

/* NULL becomes null. */
static json_t *texts_to_json(const GPtrArray *texts)
{
    json_t *array = json_array();
    for (guint i = 0; i < texts->len; i++)
        json_array_append_new(array, texts->pdata[i] ? json_string(texts->pdata[i]) : json_null());
    return array;
}

static json_t *verdict_to_json(const Verdict *verdict, const ComparisonRules *rules)
{
    static const char *const outcomes[] = {
        [VERDICT_PASS] = "pass", [VERDICT_UNDECIDED] = "undecided", [VERDICT_FAIL] = "fail"
    };
    json_t *more_passes = verdict->more_passes ? json_integer((json_int_t)verdict->more_passes) : json_null();
    return json_pack("{ss ss sf so so}", "text", verdict->text, "outcome", outcomes[verdict->outcome], "limit_percent",
                     rules->percent, "more_passes", more_passes, "reasons", texts_to_json(verdict->reasons));
}

static void set_ratio(json_t *object, PairedRatio ratio)
{
    static const char *const changes[] = {
        [PAIRED_WITHIN_NOISE] = "same", [PAIRED_SLOWER] = "slower", [PAIRED_FASTER] = "faster"
    };
    json_object_set_new(object, "ratio", json_real(ratio.ratio));
    json_object_set_new(object, "verdict", json_string(changes[paired_ratio_change(ratio)]));
    json_object_set_new(object, "low", json_real(ratio.low));
    json_object_set_new(object, "high", json_real(ratio.high));
}

static json_t *totals_to_json(const ComparisonTotals *totals)
{
    json_t *object = json_pack("{sf sf}", "seconds", totals->seconds, "geometric_mean", totals->geometric_mean);
    if (totals->paired_passes == 0)
        return object;
    set_ratio(object, totals->geometric_mean_ratio);
    json_object_set_new(object, "total_ratio", json_real(totals->total_ratio.ratio));
    json_object_set_new(object, "total_low", json_real(totals->total_ratio.low));
    json_object_set_new(object, "total_high", json_real(totals->total_ratio.high));
    json_object_set_new(object, "paired_passes", json_integer((json_int_t)totals->paired_passes));
    return object;
}

static json_t *runs_to_json(const Comparison *comparison, const char *disclaimer)
{
    json_t *array = json_array();
    for (size_t i = 0; i < comparison->run_count; i++) {
        const ComparisonRun *run = &comparison->runs[i];
        json_t *object = summary_to_json(run->summary, disclaimer, false);
        json_object_set_new(object, "label", json_string(run->label));
        if (comparison->common_count)
            json_object_set_new(object, "common", totals_to_json(&run->common));
        if (run->verdict)
            json_object_set_new(object, "verdict", verdict_to_json(run->verdict, &comparison->rules));
        json_array_append_new(array, object);
    }
    return array;
}

static json_t *entry_to_json(const ComparisonEntry *entry)
{
    static const char *const answers[] = {
        [COMPARISON_ANSWER_SAME] = "same",
        [COMPARISON_ANSWER_CLOSE] = "close",
        [COMPARISON_ANSWER_NOT_COMPARABLE] = "not comparable",
        [COMPARISON_ANSWER_CHANGED] = "changed",
    };
    if (!entry->figures)
        return json_null();
    json_t *object = summary_statement_to_json(entry->figures);
    if (entry->answer->kind != COMPARISON_ANSWER_UNKNOWN)
        json_object_set_new(object, "answer", json_string(answers[entry->answer->kind]));
    if (entry->answer->difference)
        json_object_set_new(object, "difference", json_string(entry->answer->difference));
    if (entry->has_ratio)
        set_ratio(object, entry->ratio);
    return object;
}

static json_t *statements_to_json(const GPtrArray *statements)
{
    json_t *array = json_array();
    for (guint i = 0; i < statements->len; i++) {
        const ComparisonStatement *statement = statements->pdata[i];
        json_t *entries = json_array();
        for (size_t run = 0; run < statement->entry_count; run++)
            json_array_append_new(entries, entry_to_json(&statement->entries[run]));
        json_array_append_new(
            array, json_pack("{ss so sb}", "name", statement->name, "runs", entries, "common", statement->common));
    }
    return array;
}

static json_t *settings_to_json(const GArray *settings)
{
    json_t *array = json_array();
    for (guint i = 0; i < settings->len; i++) {
        const ComparisonSetting *setting = &g_array_index(settings, ComparisonSetting, i);
        json_array_append_new(array,
                              json_pack("{ss so}", "key", setting->key, "values", texts_to_json(setting->values)));
    }
    return array;
}

json_t *comparison_to_json(const Comparison *comparison, const char *disclaimer)
{
    /* The verdict comes first, for whoever reads the output. */
    json_t *object = json_object();
    json_object_set_new(object, "verdict", verdict_to_json(comparison_verdict(comparison), &comparison->rules));
    json_object_set_new(object, "kind", json_string("mr3ctl-comparison"));
    json_object_set_new(object, "version", json_integer(RUN_RECORD_VERSION));
    json_object_set_new(object, "notices", results_notices_to_json(comparison->notices));
    json_object_set_new(object, "runs", runs_to_json(comparison, disclaimer));
    json_object_set_new(object, "statements", statements_to_json(comparison->statements));
    json_object_set_new(object, "disclaimer", json_string(disclaimer));
    json_object_set_new(object, "alike", json_boolean(comparison->alike));
    json_object_set_new(object, "common", json_integer((json_int_t)comparison->common_count));
    json_object_set_new(object, "settings", settings_to_json(comparison->settings));
    return object;
}
