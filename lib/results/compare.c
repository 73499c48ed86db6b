#include "results/compare.h"

#include <math.h>

#include "results/lineup.h"
#include "results/summary.h"
#include "results/verdict.h"
#include "runner/answers.h"

static const char *const outcome_names[] = {
    [VERDICT_PASS] = "pass", [VERDICT_UNDECIDED] = "undecided", [VERDICT_FAIL] = "fail"
};

typedef struct {
    const GPtrArray *records;
    const ComparisonRules *rules;
    json_t *document;
    json_t *runs;       /* their summaries */
    json_t *statements; /* their lineup */
    size_t count;       /* of runs */
} Comparison;

/* The last part of a run's path, or the last two. */
static char *name_from_path(json_t *run, bool with_parent)
{
    g_autofree char *path = g_canonicalize_filename(member_text(run, "folder"), NULL);
    g_autofree char *name = g_path_get_basename(path);
    if (!with_parent)
        return g_steal_pointer(&name);
    g_autofree char *parent_path = g_path_get_dirname(path);
    g_autofree char *parent = g_path_get_basename(parent_path);
    return g_build_filename(parent, name, NULL);
}

/* Nightly runs are often kept as monday/results and tuesday/results. */
static bool needs_parent(const Comparison *comparison, json_t *run)
{
    g_autofree char *name = name_from_path(run, false), *longer = name_from_path(run, true);
    size_t i;
    json_t *other;
    json_array_foreach (comparison->runs, i, other) {
        g_autofree char *other_name = name_from_path(other, false), *other_longer = name_from_path(other, true);
        if (g_str_equal(name, other_name) && !g_str_equal(longer, other_longer))
            return true;
    }
    return false;
}

static void name_runs(const Comparison *comparison)
{
    g_autoptr(json_t) uses = json_object();
    size_t i;
    json_t *run;
    json_array_foreach (comparison->runs, i, run) {
        g_autofree char *name = name_from_path(run, needs_parent(comparison, run));
        if (!*member_text(run, "label"))
            member_set_text(run, "label", name);
        const char *label = member_text(run, "label");
        member_set_count(uses, label, member_count(uses, label) + 1);
    }
    json_array_foreach (comparison->runs, i, run) {
        if (member_count(uses, member_text(run, "label")) > 1)
            json_object_set_new(run, "label", json_sprintf("%s (%zu)", member_text(run, "label"), i + 1));
    }
}

static void find_query_differences(const Comparison *comparison, size_t run, const char *label, GPtrArray *reasons)
{
    size_t i, differing = 0;
    json_t *statement;
    const char *example = NULL;
    json_array_foreach (comparison->statements, i, statement) {
        const char *a = member_text(lineup_entry(statement, 0), "hash"),
                   *b = member_text(lineup_entry(statement, run), "hash");
        if (*a && *b && !g_str_equal(a, b) && differing++ == 0)
            example = member_text(statement, "name");
    }
    if (differing)
        g_ptr_array_add(reasons, g_strdup_printf("%s has other text for %zu of the queries, such as %s", label,
                                                 differing, example));
}

static void find_data_differences(const json_t *base, const json_t *other, GPtrArray *reasons)
{
    const char *label = member_text(other, "label");
    const json_t *a = json_object_get(base, "dataset"), *b = json_object_get(other, "dataset");
    double scale_a = member_number(a, "scale"), scale_b = member_number(b, "scale");
    bool both_known = scale_a > 0 && scale_b > 0;
    if (both_known && scale_a != scale_b)
        g_ptr_array_add(reasons, g_strdup_printf("%s has scale %g, not %g", label, scale_b, scale_a));
    else if (!member_is(a, "database", member_text(b, "database")))
        g_ptr_array_add(reasons, g_strdup_printf("%s has the data in %s, not %s", label, member_text(b, "database"),
                                                 member_text(a, "database")));
    /* A name that tells no scale stands for the same data only on the same server. */
    else if (!both_known && !member_is(base, "address", member_text(other, "address")))
        g_ptr_array_add(reasons, g_strdup_printf("%s ran on another server, on data of unknown scale", label));
    else if (!json_array_size(json_object_get(a, "empty_tables")) !=
             !json_array_size(json_object_get(b, "empty_tables")))
        g_ptr_array_add(
            reasons, g_strdup_printf("only one of %s and %s ran on empty tables", member_text(base, "label"), label));
}

static bool check_alike(const Comparison *comparison, GError **error)
{
    g_autoptr(GPtrArray) reasons = g_ptr_array_new_with_free_func(g_free);
    const json_t *base = json_array_get(comparison->runs, 0);
    for (size_t i = 0; i < comparison->count; i++) {
        const json_t *run = json_array_get(comparison->runs, i);
        if (member_flag(run, "imported")) {
            g_ptr_array_add(reasons, g_strdup_printf("the queries, scale and data of %s are unknown; hive-testbench's "
                                                     "parameters are not the standard's",
                                                     member_text(run, "label")));
        } else if (i > 0 && !member_flag(base, "imported")) {
            find_query_differences(comparison, i, member_text(run, "label"), reasons);
            find_data_differences(base, run, reasons);
        }
    }
    json_object_set_new(comparison->document, "alike", json_boolean(reasons->len == 0));
    for (guint i = 0; i < reasons->len; i++)
        summary_add_notice(comparison->document, true, "Not like for like: %s.", (char *)reasons->pdata[i]);
    if (reasons->len == 0 || comparison->rules->allow_different)
        return true;
    g_ptr_array_add(reasons, NULL);
    g_autofree char *list = g_strjoinv("\n  ", (char **)reasons->pdata);
    return fail(error, ERROR_USAGE, "these runs are not like for like; --allow-different compares them anyway:\n  %s",
                list);
}

/* The statements that every run completed. */
static json_t *find_common(const Comparison *comparison)
{
    json_t *common = json_array(), *statement;
    size_t i;
    json_array_foreach (comparison->statements, i, statement) {
        if (member_flag(statement, "common"))
            json_array_append(common, statement);
    }
    return common;
}

static void set_ratio(json_t *object, PairedRatio ratio)
{
    static const char *const changes[] = {
        [PAIRED_WITHIN_NOISE] = "same", [PAIRED_SLOWER] = "slower", [PAIRED_FASTER] = "faster"
    };
    member_set_number(object, "ratio", ratio.ratio);
    member_set_text(object, "verdict", changes[paired_ratio_change(ratio)]);
    member_set_number(object, "low", ratio.low);
    member_set_number(object, "high", ratio.high);
}

static void set_totals(json_t *run, const json_t *common, size_t index)
{
    double seconds = 0, logs = 0, items = (double)json_array_size(common);
    for (size_t i = 0; i < json_array_size(common); i++) {
        double time = member_number(lineup_entry(json_array_get(common, i), index), "seconds");
        seconds += time;
        logs += log(time);
    }
    json_object_set_new(run, "common", json_pack("{sf sf}", "seconds", seconds, "geometric_mean", exp(logs / items)));
}

static void note_pairing(const Comparison *comparison, const Evidence *evidence, size_t passes)
{
    bool unequal = false;
    for (size_t i = 0; i < evidence->count; i++) {
        const EvidenceStatement *statement = &evidence->statements[i];
        unequal = unequal || (statement->timed && MAX(statement->base.passes, statement->other.passes) > passes);
    }
    if (unequal)
        summary_add_notice(
            comparison->document, false,
            "The ratios of %s are over the %zu pass%s that it can pair with %s; the times are means of all passes.",
            evidence->other.label, passes, passes == 1 ? "" : "es", evidence->base.label);
    if (passes == 1)
        summary_add_notice(comparison->document, false,
                           "The noise is unknown, so the intervals of %s assume %d%% for each statement. To measure "
                           "it, repeat both runs with -n 3.",
                           evidence->other.label, PAIRED_ASSUMED_NOISE_PERCENT);
}

static void compare_times(const Comparison *comparison, const json_t *common, size_t run)
{
    g_autoptr(Evidence) evidence = evidence_new(comparison->runs, comparison->statements, run, comparison->count - 1);
    g_autoptr(PairedFit) fit = evidence_fit(evidence);
    size_t passes = evidence_paired_passes(evidence);
    g_autofree PairedRatios *ratios = paired_fit_ratios(fit, passes);
    for (size_t i = 0; i < json_array_size(common); i++)
        set_ratio(lineup_entry(json_array_get(common, i), run), ratios->items[i]);
    json_t *totals = json_object_get(json_array_get(comparison->runs, run), "common");
    set_ratio(totals, ratios->geometric_mean);
    member_set_number(totals, "total_ratio", ratios->total.ratio);
    member_set_number(totals, "total_low", ratios->total.low);
    member_set_number(totals, "total_high", ratios->total.high);
    member_set_count(totals, "paired_passes", (int64_t)passes);
    note_pairing(comparison, evidence, passes);
}

/* A run is judged beside the baseline alone, so that what a third run lacks or merges hides nothing. */
static Verdict *judge_run(const Comparison *comparison, size_t run)
{
    g_autoptr(json_t) pair =
        json_pack("[OO]", json_array_get(comparison->runs, 0), json_array_get(comparison->runs, run));
    g_autoptr(json_t) lineup = comparison->count == 2 ? json_incref(comparison->statements) : lineup_new(pair);
    g_autoptr(Evidence) evidence = evidence_new(pair, lineup, 1, comparison->count - 1);
    return verdict_new(evidence, comparison->rules->percent);
}

/* Only a gate passes or fails anything. */
static json_t *describe_verdict(const ComparisonRules *rules, const Verdict *verdict)
{
    static const char *const openings[] = {
        [VERDICT_PASS] = "Pass: ", [VERDICT_UNDECIDED] = "Cannot tell: ", [VERDICT_FAIL] = "Fail: "
    };
    const char *opening = rules->gate || verdict->outcome == VERDICT_UNDECIDED ? openings[verdict->outcome] : "";
    json_t *reasons = json_array();
    for (guint i = 0; verdict->reasons && i < verdict->reasons->len; i++)
        json_array_append_new(reasons, json_string(verdict->reasons->pdata[i]));
    json_t *more_passes = verdict->more_passes ? json_integer((json_int_t)verdict->more_passes) : json_null();
    return json_pack("{so ss sf so so}", "text", json_sprintf("%s%s", opening, verdict->text), "outcome",
                     outcome_names[verdict->outcome], "limit_percent", rules->percent, "more_passes", more_passes,
                     "reasons", reasons);
}

/* `count` of the later runs have the worst outcome. */
static char *sum_up_verdicts(const Comparison *comparison, VerdictOutcome worst, size_t count)
{
    const char *base = member_text(json_array_get(comparison->runs, 0), "label");
    size_t others = comparison->count - 1;
    if (worst == VERDICT_FAIL)
        return g_strdup_printf("%zu of the %zu other runs %s worse than %s.", count, others, count == 1 ? "is" : "are",
                               base);
    if (worst == VERDICT_UNDECIDED)
        return g_strdup_printf("%zu of the %zu other runs may or may not be worse than %s.", count, others, base);
    return g_strdup_printf("%zu of the %zu other runs are at most %g%% slower than %s overall.", count, others,
                           comparison->rules->percent, base);
}

/* The verdict of the whole comparison is the worst of the runs'. */
static void add_verdicts(const Comparison *comparison)
{
    size_t counts[VERDICT_FAIL + 1] = { 0 };
    Verdict overall = { .outcome = VERDICT_PASS };
    bool passes_decide = true;
    for (size_t run = 1; run < comparison->count; run++) {
        g_autoptr(Verdict) verdict = judge_run(comparison, run);
        json_object_set_new(json_array_get(comparison->runs, run), "verdict",
                            describe_verdict(comparison->rules, verdict));
        counts[verdict->outcome]++;
        overall.outcome = MAX(overall.outcome, verdict->outcome);
        overall.more_passes = MAX(overall.more_passes, verdict->more_passes);
        passes_decide = passes_decide && (verdict->outcome == VERDICT_PASS || verdict->more_passes);
    }
    if (comparison->count == 2) {
        json_object_set(comparison->document, "verdict",
                        json_object_get(json_array_get(comparison->runs, 1), "verdict"));
        return;
    }
    g_autofree char *text = sum_up_verdicts(comparison, overall.outcome, counts[overall.outcome]);
    overall.text = text;
    if (!passes_decide)
        overall.more_passes = 0;
    json_object_set_new(comparison->document, "verdict", describe_verdict(comparison->rules, &overall));
}

static guint hash_answer(const void *execution)
{
    return g_str_hash(((const Execution *)execution)->digest) * 31 + g_str_hash(((const Execution *)execution)->name);
}

static gboolean same_answer(const void *left, const void *right)
{
    const Execution *a = left, *b = right;
    return g_str_equal(a->name, b->name) && g_str_equal(a->digest, b->digest);
}

/* The entries of a summary's "statements", by name. */
static GHashTable *index_statements(const json_t *summary)
{
    GHashTable *entries = g_hash_table_new(g_str_hash, g_str_equal);
    size_t i;
    json_t *entry;
    json_array_foreach (json_object_get(summary, "statements"), i, entry)
        g_hash_table_insert(entries, (char *)member_text(entry, "name"), entry);
    return entries;
}

/* An answer that the first run never gave is compared with the first that it did give. This marks the statements of
 * the run's summary, so it comes before they are lined up, which may merge them. */
static void compare_answers(const Comparison *comparison, size_t run)
{
    const Record *base = comparison->records->pdata[0], *other = comparison->records->pdata[run];
    g_autoptr(GHashTable) seen = g_hash_table_new(hash_answer, same_answer);
    g_autoptr(GHashTable) references = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = base->executions->len; i-- > 0;) {
        Execution *execution = record_execution(base, i);
        if (execution->name && execution->digest) {
            g_hash_table_add(seen, execution);
            g_hash_table_insert(references, (char *)execution->name, execution);
        }
    }
    g_autoptr(GHashTable) entries = index_statements(json_array_get(comparison->runs, run));
    int changed = 0;
    for (guint i = 0; i < other->executions->len; i++) {
        Execution *execution = record_execution(other, i);
        const Execution *reference =
            execution->name && execution->digest ? g_hash_table_lookup(references, execution->name) : NULL;
        if (!reference)
            continue;
        json_t *entry = g_hash_table_lookup(entries, execution->name);
        if (!json_object_get(entry, "answer"))
            member_set_text(entry, "answer", "same");
        if (!g_hash_table_add(seen, execution) || member_is(entry, "answer", "changed"))
            continue;
        g_autofree char *difference = answers_compare(base, reference, other, execution);
        member_set_text(entry, "answer", difference ? "changed" : "close");
        member_set_text(entry, "difference", difference);
        changed += member_is(entry, "answer", "changed");
    }
    if (changed)
        summary_add_notice(comparison->document, true, "The answer changed for %d of the statements in %s.", changed,
                           member_text(json_array_get(comparison->runs, run), "label"));
}

/* Everything about a run that may explain its times, as text by name. */
static json_t *flatten_settings(const json_t *run)
{
    json_t *flat = json_object(), *value;
    const json_t *server = json_object_get(run, "server");
    json_object_set_new(flat, "server",
                        json_sprintf("%s %s", member_text(server, "name"), member_text(server, "version")));
    json_object_set(flat, "database", json_object_get(json_object_get(run, "dataset"), "database"));
    json_object_set(flat, "tables", json_object_get(json_object_get(run, "dataset"), "generated"));
    static const char *const flags[] = { "session", "streams", "order", "warmups", "before" };
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++) {
        value = json_object_get(json_object_get(run, "plan"), flags[i]);
        g_autofree char *text =
            json_is_string(value) ? g_strdup(json_string_value(value)) : json_dumps(value, JSON_ENCODE_ANY);
        member_set_text(flat, flags[i], text);
    }
    json_object_update(flat, json_object_get(run, "server_settings"));
    json_object_update(flat, json_object_get(run, "settings"));
    return flat;
}

static json_t *differing_settings(const Comparison *comparison)
{
    g_autoptr(json_t) flats = json_array();
    g_autoptr(json_t) all = json_object();
    size_t i;
    json_t *run, *flat, *any, *differing = json_array();
    json_array_foreach (comparison->runs, i, run) {
        json_array_append_new(flats, member_flag(run, "imported") ? json_null() : flatten_settings(run));
        json_object_update(all, json_array_get(flats, i));
    }
    const char *key;
    json_object_foreach (all, key, any) {
        g_autoptr(json_t) values = json_array();
        bool differs = false;
        json_array_foreach (flats, i, flat) {
            json_t *value = json_object_get(flat, key);
            json_array_append(values, value ? value : json_null());
            differs = differs || (!json_is_null(flat) && !json_equal(value, any));
        }
        if (differs)
            json_array_append_new(differing, json_pack("{ss sO}", "key", key, "values", values));
    }
    return differing;
}

static void gather_notices(const Comparison *comparison)
{
    size_t i, j;
    json_t *run, *notice;
    json_array_foreach (comparison->runs, i, run) {
        json_array_foreach (json_object_get(run, "notices"), j, notice)
            summary_add_notice(comparison->document, member_flag(notice, "grave"), "%s: %s", member_text(run, "label"),
                               member_text(notice, "text"));
    }
}

static void add_times(const Comparison *comparison)
{
    g_autoptr(json_t) common = find_common(comparison);
    member_set_count(comparison->document, "common", (int64_t)json_array_size(common));
    if (json_array_size(common) == 0) {
        summary_add_notice(comparison->document, true,
                           "No statement completed in every run, so there are no times to compare.");
        return;
    }
    for (size_t run = 0; run < comparison->count; run++) {
        set_totals(json_array_get(comparison->runs, run), common, run);
        if (run > 0)
            compare_times(comparison, common, run);
    }
}

json_t *comparison_new(const GPtrArray *records, const ComparisonRules *rules, GError **error)
{
    /* The nulls keep their members' places, and so the verdict comes first. */
    g_autoptr(json_t) document =
        json_pack("{sn ss si s[] s[] sn ss}", "verdict", "kind", "mr3ctl-comparison", "version", RECORD_VERSION,
                  "notices", "runs", "statements", "disclaimer", SUMMARY_DISCLAIMER);
    Comparison comparison = { .records = records,
                              .rules = rules,
                              .document = document,
                              .runs = json_object_get(document, "runs"),
                              .count = records->len };
    for (size_t run = 0; run < comparison.count; run++)
        json_array_append_new(comparison.runs, summary_new(records->pdata[run]));
    name_runs(&comparison);
    for (size_t run = 1; run < comparison.count; run++)
        compare_answers(&comparison, run);
    comparison.statements = lineup_new(comparison.runs);
    json_object_set_new(document, "statements", comparison.statements);
    if (!check_alike(&comparison, error))
        return NULL;

    gather_notices(&comparison);
    add_times(&comparison);
    add_verdicts(&comparison);
    json_object_set_new(document, "settings", differing_settings(&comparison));
    for (size_t run = 0; run < comparison.count; run++)
        json_object_del(json_array_get(comparison.runs, run), "statements");
    return g_steal_pointer(&document);
}

bool comparison_check(const json_t *comparison, GError **error)
{
    const json_t *overall = json_object_get(comparison, "verdict");
    if (member_is(overall, "outcome", outcome_names[VERDICT_PASS]))
        return true;
    g_autoptr(GString) message = g_string_new(member_text(overall, "text"));
    size_t i, j;
    json_t *run, *reason;
    json_array_foreach (json_object_get(comparison, "runs"), i, run) {
        const json_t *verdict = json_object_get(run, "verdict");
        if (verdict && verdict != overall)
            g_string_append_printf(message, "\n%s", member_text(verdict, "text"));
        json_array_foreach (json_object_get(verdict, "reasons"), j, reason)
            g_string_append_printf(message, "\n  %s", json_string_value(reason));
    }
    bool failed = member_is(overall, "outcome", outcome_names[VERDICT_FAIL]);
    return fail(error, failed ? ERROR_FAILED : ERROR_UNDECIDED, "%s", message->str);
}
