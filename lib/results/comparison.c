#include "results/comparison.h"

#include <math.h>

#include "results/comparison_steps.h"

/* ---- Labels */

/* The last part of a run's path, or the last two. */
static char *name_from_path(const ComparisonRun *run, bool with_parent)
{
    g_autofree char *path = g_canonicalize_filename(run->summary->folder, NULL);
    g_autofree char *name = g_path_get_basename(path);
    if (!with_parent)
        return g_steal_pointer(&name);
    g_autofree char *parent_path = g_path_get_dirname(path);
    g_autofree char *parent = g_path_get_basename(parent_path);
    return g_build_filename(parent, name, NULL);
}

/* Nightly runs are often kept as monday/results and tuesday/results. */
static bool needs_parent(const Comparison *comparison, const ComparisonRun *run)
{
    g_autofree char *name = name_from_path(run, false), *longer = name_from_path(run, true);
    for (size_t i = 0; i < comparison->run_count; i++) {
        const ComparisonRun *other = &comparison->runs[i];
        g_autofree char *other_name = name_from_path(other, false), *other_longer = name_from_path(other, true);
        if (g_str_equal(name, other_name) && !g_str_equal(longer, other_longer))
            return true;
    }
    return false;
}

static char *choose_label(const Comparison *comparison, const ComparisonRun *run)
{
    const char *own = run_record_label(run->summary->record);
    if (own && *own)
        return g_strdup(own);
    g_autofree char *name = name_from_path(run, needs_parent(comparison, run));
    return g_utf8_make_valid(name, -1);
}

/* Runs that would share a label each get their number after it. */
static void label_runs(Comparison *comparison)
{
    g_auto(GStrv) labels = g_new0(char *, comparison->run_count + 1);
    for (size_t i = 0; i < comparison->run_count; i++)
        labels[i] = choose_label(comparison, &comparison->runs[i]);
    for (size_t i = 0; i < comparison->run_count; i++) {
        size_t uses = 0;
        for (char **label = labels; *label; label++)
            uses += g_str_equal(*label, labels[i]);
        comparison->runs[i].label = uses > 1 ? g_strdup_printf("%s (%zu)", labels[i], i + 1) : g_strdup(labels[i]);
    }
}

/* ---- Times */

static void add_up_common_times(Comparison *comparison, size_t run)
{
    ComparisonTotals *totals = &comparison->runs[run].common;
    double sum_of_logs = 0;
    for (guint i = 0; i < comparison->statements->len; i++) {
        const ComparisonStatement *statement = comparison->statements->pdata[i];
        if (statement->common) {
            totals->seconds += statement->entries[run].figures->seconds;
            sum_of_logs += log(statement->entries[run].figures->seconds);
        }
    }
    totals->geometric_mean = exp(sum_of_logs / (double)comparison->common_count);
}

static void note_pairing(Comparison *comparison, const Evidence *evidence, size_t passes)
{
    bool any_unpaired = false;
    for (size_t i = 0; i < evidence->count; i++) {
        const EvidenceStatement *statement = &evidence->statements[i];
        if (statement->timed && MAX(statement->base.passes, statement->other.passes) > passes)
            any_unpaired = true;
    }
    if (any_unpaired)
        results_notices_add(
            comparison->notices, false,
            "The ratios of %s are over the %zu pass%s that it can pair with %s; the times are means of all passes.",
            evidence->other.label, passes, passes == 1 ? "" : "es", evidence->base.label);
    if (passes == 1)
        results_notices_add(comparison->notices, false,
                            "The noise is unknown, so the intervals of %s assume %d%% for each statement. To measure "
                            "it, repeat both runs with -n 3.",
                            evidence->other.label, PAIRED_ASSUMED_NOISE_PERCENT);
}

static void add_ratios(Comparison *comparison, size_t run)
{
    g_autoptr(Evidence) evidence =
        comparison_gather_evidence(comparison->runs, comparison->statements, run, comparison->run_count - 1);
    g_autoptr(PairedFit) fit = evidence_fit(evidence);
    size_t passes = evidence_paired_passes(evidence), item = 0;
    g_autofree PairedRatios *ratios = paired_fit_ratios(fit, passes);
    for (guint i = 0; i < comparison->statements->len; i++) {
        ComparisonStatement *statement = comparison->statements->pdata[i];
        if (statement->common) {
            statement->entries[run].has_ratio = true;
            statement->entries[run].ratio = ratios->items[item++];
        }
    }
    ComparisonTotals *totals = &comparison->runs[run].common;
    totals->paired_passes = passes;
    totals->total_ratio = ratios->total;
    totals->geometric_mean_ratio = ratios->geometric_mean;
    note_pairing(comparison, evidence, passes);
}

static void compare_times(Comparison *comparison)
{
    for (guint i = 0; i < comparison->statements->len; i++) {
        const ComparisonStatement *statement = comparison->statements->pdata[i];
        comparison->common_count += statement->common;
    }
    if (comparison->common_count == 0) {
        results_notices_add(comparison->notices, true,
                            "No statement completed in every run, so there are no times to compare.");
        return;
    }
    for (size_t run = 0; run < comparison->run_count; run++) {
        add_up_common_times(comparison, run);
        if (run > 0)
            add_ratios(comparison, run);
    }
}

/* ---- Verdicts */

/* Only a gate passes or fails anything, so only its verdicts say so. */
static void prefix_outcome(Verdict *verdict, const ComparisonRules *rules)
{
    static const char *const prefixes[] = {
        [VERDICT_PASS] = "Pass: ", [VERDICT_UNDECIDED] = "Cannot tell: ", [VERDICT_FAIL] = "Fail: "
    };
    if (!rules->gate && verdict->outcome != VERDICT_UNDECIDED)
        return;
    g_autofree char *plain = verdict->text;
    verdict->text = g_strconcat(prefixes[verdict->outcome], plain, NULL);
}

/* A run is aligned with the baseline alone for this, so that what a third run lacks or merges hides nothing. */
static Verdict *judge_run(const Comparison *comparison, size_t run)
{
    const ComparisonRun pair[] = { comparison->runs[0], comparison->runs[run] };
    g_autoptr(GPtrArray) statements = comparison_align_statements(pair, G_N_ELEMENTS(pair));
    g_autoptr(Evidence) evidence = comparison_gather_evidence(pair, statements, 1, comparison->run_count - 1);
    Verdict *verdict = verdict_new(evidence, comparison->rules.percent);
    prefix_outcome(verdict, &comparison->rules);
    return verdict;
}

/* `count` of the later runs have the worst outcome. */
static char *describe_overall(const Comparison *comparison, VerdictOutcome worst, size_t count)
{
    const char *base = comparison->runs[0].label;
    size_t others = comparison->run_count - 1;
    if (worst == VERDICT_FAIL)
        return g_strdup_printf("%zu of the %zu other runs %s worse than %s.", count, others, count == 1 ? "is" : "are",
                               base);
    if (worst == VERDICT_UNDECIDED)
        return g_strdup_printf("%zu of the %zu other runs may or may not be worse than %s.", count, others, base);
    return g_strdup_printf("%zu of the %zu other runs are at most %g%% slower than %s overall.", count, others,
                           comparison->rules.percent, base);
}

/* Its outcome is the worst of the runs'. It advises more passes only if they would decide every run that has not
 * passed. */
static Verdict *judge_overall(const Comparison *comparison)
{
    Verdict *overall = g_new(Verdict, 1);
    *overall = (Verdict){ .outcome = VERDICT_PASS, .reasons = g_ptr_array_new() };
    size_t counts[VERDICT_FAIL + 1] = { 0 };
    bool passes_decide = true;
    for (size_t run = 1; run < comparison->run_count; run++) {
        const Verdict *verdict = comparison->runs[run].verdict;
        counts[verdict->outcome]++;
        overall->outcome = MAX(overall->outcome, verdict->outcome);
        overall->more_passes = MAX(overall->more_passes, verdict->more_passes);
        if (verdict->outcome != VERDICT_PASS && verdict->more_passes == 0)
            passes_decide = false;
    }
    if (!passes_decide)
        overall->more_passes = 0;
    overall->text = describe_overall(comparison, overall->outcome, counts[overall->outcome]);
    prefix_outcome(overall, &comparison->rules);
    return overall;
}

const Verdict *comparison_verdict(const Comparison *comparison)
{
    return comparison->overall ? comparison->overall : comparison->runs[1].verdict;
}

bool comparison_check(const Comparison *comparison, GError **error)
{
    const Verdict *overall = comparison_verdict(comparison);
    if (overall->outcome == VERDICT_PASS)
        return true;
    g_autoptr(GString) message = g_string_new(overall->text);
    for (size_t run = 1; run < comparison->run_count; run++) {
        const Verdict *verdict = comparison->runs[run].verdict;
        if (verdict != overall)
            g_string_append_printf(message, "\n%s", verdict->text);
        for (guint i = 0; i < verdict->reasons->len; i++)
            g_string_append_printf(message, "\n  %s", (const char *)verdict->reasons->pdata[i]);
    }
    return fail(error, overall->outcome == VERDICT_FAIL ? ERROR_FAILED : ERROR_UNDECIDED, "%s", message->str);
}

/* ---- The whole */

static int count_answers(const ComparisonRun *run, ComparisonAnswerKind kind)
{
    int count = 0;
    for (size_t i = 0; i < run->summary->statement_count; i++)
        count += run->answers[i].kind == kind;
    return count;
}

static void compare_answers(Comparison *comparison, const ResultsWorkload *workload)
{
    for (size_t i = 1; i < comparison->run_count; i++) {
        ComparisonRun *run = &comparison->runs[i];
        comparison_compare_answers(&comparison->runs[0], run, workload);
        int changed = count_answers(run, COMPARISON_ANSWER_CHANGED);
        int not_comparable = count_answers(run, COMPARISON_ANSWER_NOT_COMPARABLE);
        if (changed)
            results_notices_add(comparison->notices, true, "The answer changed for %d of the statements in %s.",
                                changed, run->label);
        if (not_comparable)
            results_notices_add(comparison->notices, false, "%d of the answers in %s are " ROWS_NOT_COMPARABLE ".",
                                not_comparable, run->label);
    }
}

static void repeat_notices_of_runs(Comparison *comparison)
{
    for (size_t i = 0; i < comparison->run_count; i++) {
        const ComparisonRun *run = &comparison->runs[i];
        for (guint j = 0; j < run->summary->notices->len; j++) {
            const ResultsNotice *notice = &g_array_index(run->summary->notices, ResultsNotice, j);
            results_notices_add(comparison->notices, notice->grave, "%s: %s", run->label, notice->text);
        }
    }
}

Comparison *comparison_new(const GPtrArray *records, const ComparisonRules *rules, const ResultsWorkload *workload,
                           GError **error)
{
    g_autoptr(Comparison) comparison = g_new(Comparison, 1);
    *comparison = (Comparison){ .rules = *rules,
                                .runs = g_new0(ComparisonRun, records->len),
                                .run_count = records->len,
                                .notices = results_notices_new() };
    for (size_t i = 0; i < comparison->run_count; i++) {
        ComparisonRun *run = &comparison->runs[i];
        run->summary = summary_new(records->pdata[i]);
        run->answers = g_new0(ComparisonAnswer, run->summary->statement_count);
    }
    label_runs(comparison);
    /* Aligning may merge a file's statements and their answers, so the answers come first. */
    compare_answers(comparison, workload);
    comparison->statements = comparison_align_statements(comparison->runs, comparison->run_count);
    comparison->settings = comparison_find_differing_settings(comparison);
    if (!comparison_check_alike(comparison, workload, error))
        return NULL;

    comparison_note_engines(comparison);
    repeat_notices_of_runs(comparison);
    compare_times(comparison);
    for (size_t run = 1; run < comparison->run_count; run++)
        comparison->runs[run].verdict = judge_run(comparison, run);
    if (comparison->run_count > 2)
        comparison->overall = judge_overall(comparison);
    return g_steal_pointer(&comparison);
}

static void clear_run(ComparisonRun *run)
{
    for (size_t i = 0; i < run->summary->statement_count; i++)
        g_free(run->answers[i].difference);
    g_free(run->answers);
    verdict_free(run->verdict);
    g_free(run->label);
    summary_free(run->summary);
}

void comparison_free(Comparison *comparison)
{
    if (!comparison)
        return;
    verdict_free(comparison->overall);
    g_array_unref(comparison->notices);
    g_array_unref(comparison->settings);
    g_ptr_array_unref(comparison->statements);
    for (size_t i = 0; i < comparison->run_count; i++)
        clear_run(&comparison->runs[i]);
    g_free(comparison->runs);
    g_free(comparison);
}
