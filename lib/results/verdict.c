/* The checks below each add findings of three kinds. A failure fails the run. Without one, an obstacle or a doubt
 * leaves the verdict undecided; the two differ in whether more passes would help. A run with no finding passes. */
#include "results/verdict.h"

#include <math.h>

#include "results/stats.h"

/* A statement that is estimated to be this much slower keeps a run from passing, even when noise could explain it. */
static const double suspect_ratio = 1.5;

/* Two passes seldom decide a close case, since they show the noise only once. */
enum { FEWEST_ADVISED_PASSES = 3, MAX_REASONS = 10 };

/* Findings of one kind. Only the first few are put into words. */
typedef struct {
    GPtrArray *texts;
    size_t count;
} Findings;

typedef struct {
    const Evidence *evidence;
    const char *base, *other; /* the runs' labels */
    double percent, limit;    /* the limit as given, and as a ratio */
    size_t passes;            /* that are paired */
    PairedFit *fit;           /* NULL when no statement is timed */
    PairedRatios *ratios;     /* likewise */
    GPtrArray *timed;         /* of const EvidenceStatement *: the one for each item of the ratios */
    size_t unmatched;         /* statements for which the baseline has no time */

    Findings failures;
    Findings obstacles;  /* doubts that no number of passes would remove */
    Findings doubts;     /* those that more passes would */
    char *failure;       /* the first of the failures, as a sentence without its full stop */
    size_t least_passes; /* that the doubts call for, whatever the forecast */
} Judge;

static void clear_judge(Judge *judge)
{
    paired_fit_free(judge->fit);
    g_free(judge->ratios);
    g_ptr_array_unref(judge->timed);
    g_ptr_array_unref(judge->failures.texts);
    g_ptr_array_unref(judge->obstacles.texts);
    g_ptr_array_unref(judge->doubts.texts);
    g_free(judge->failure);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Judge, clear_judge)

static Findings new_findings(void)
{
    return (Findings){ .texts = g_ptr_array_new_with_free_func(g_free) };
}

G_GNUC_PRINTF(2, 3) static void add_finding(Findings *findings, const char *format, ...)
{
    if (findings->count++ >= MAX_REASONS)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(findings->texts, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

/* Takes over the sentence, and keeps it if it is the first. */
static void offer_failure(Judge *judge, char *sentence)
{
    if (judge->failure)
        g_free(sentence);
    else
        judge->failure = sentence;
}

/* ---- What happened to the runs and their statements, apart from their times */

static void check_data(Judge *judge, const EvidenceRun *run)
{
    if (run->empty_tables)
        add_finding(&judge->obstacles, "%s: the run was on empty tables; load them, and repeat it", run->label);
    else if (run->empty_results)
        add_finding(&judge->obstacles, "%s: every result is empty; check that the tables are loaded", run->label);
}

static void check_runs(Judge *judge)
{
    const EvidenceRun *base = &judge->evidence->base, *other = &judge->evidence->other;
    if (!other->finished) {
        add_finding(&judge->failures, "%s: the run is unfinished", judge->other);
        offer_failure(judge, g_strdup_printf("%s did not finish", judge->other));
    }
    if (!base->finished)
        add_finding(&judge->obstacles, "%s: the run is unfinished; finish it with --resume", judge->base);
    if (!judge->fit)
        add_finding(&judge->obstacles, "no statement completed in both %s and %s", judge->base, judge->other);
    check_data(judge, base);
    check_data(judge, other);
    if (base->streams && other->streams && other->streams < base->streams)
        add_finding(&judge->obstacles, "%s: fewer streams than the %d of %s made its statements wait less; use as many",
                    judge->other, base->streams, judge->base);
    if (judge->evidence->base_is_cold && judge->passes == 1)
        add_finding(&judge->doubts, "%s: with no warm-up, it met a colder server than %s", judge->base, judge->other);
}

static double mean_from(const EvidenceTimes *times, size_t first_pass)
{
    return stats_mean(times->seconds + first_pass, times->passes - first_pass);
}

/* As a part of a sentence. */
static const char *const status_phrases[] = {
    [RUN_STATUS_NOT_RUN] = "was not run",
    [RUN_STATUS_FAILED] = "failed",
    [RUN_STATUS_TIMED_OUT] = "timed out",
    [RUN_STATUS_WRONG] = "gave a wrong answer",
};

/* A statement that the baseline could not run cannot have got worse. But it may be broken still, and a baseline that
 * failed only now and then does have times. */
static void check_unmatched(Judge *judge, const EvidenceStatement *statement)
{
    const EvidenceTimes *base = &statement->base, *other = &statement->other;
    judge->unmatched++;
    if (other->status == RUN_STATUS_NOT_RUN)
        return;
    if (other->status != RUN_STATUS_SUCCEEDED)
        add_finding(&judge->obstacles, "%s: query %s %s, and %s in %s; repair it, or leave it out with --queryskip",
                    judge->other, statement->name, status_phrases[other->status], status_phrases[base->status],
                    judge->base);
    else if (base->passes && mean_from(other, 0) / mean_from(base, 0) >= MAX(suspect_ratio, judge->limit))
        add_finding(&judge->obstacles, "%s: query %s looks slower, but %s in some passes of %s; repeat that run",
                    judge->other, statement->name, status_phrases[base->status], judge->base);
}

static void check_status(Judge *judge, const EvidenceStatement *statement)
{
    RunStatus base = statement->base.status, other = statement->other.status;
    const char *name = statement->name;
    if (statement->answer_changed) {
        add_finding(&judge->failures, "%s: query %s changed its answer", judge->other, name);
        offer_failure(judge, g_strdup_printf("%s answers query %s otherwise than %s", judge->other, name, judge->base));
    } else if (!run_status_is_completed(base)) {
        check_unmatched(judge, statement);
    } else if (other < base) {
        add_finding(&judge->failures, "%s: query %s: %s", judge->other, name, run_status_name(other));
        offer_failure(judge, g_strdup_printf("%s is worse than %s, since query %s %s", judge->other, judge->base, name,
                                             status_phrases[other]));
    } else if (base == RUN_STATUS_WRONG) {
        add_finding(&judge->obstacles,
                    "%s: query %s gave a wrong answer, and %s is not known to do better; repair it, or leave it out "
                    "with --queryskip",
                    judge->base, name, judge->other);
    }
}

static void check_statuses(Judge *judge)
{
    for (size_t i = 0; i < judge->evidence->count; i++)
        check_status(judge, &judge->evidence->statements[i]);
    if (judge->fit && judge->unmatched > judge->timed->len)
        add_finding(&judge->obstacles, "%s: only %u of the %zu statements completed; repeat it with all of them",
                    judge->base, judge->timed->len, judge->evidence->count);
    if (judge->evidence->other.faulty && judge->obstacles.count == 0)
        add_finding(&judge->obstacles, "%s: something failed, or gave a wrong answer, outside the timed statements",
                    judge->other);
}

/* ---- Times */

static VerdictOutcome judge_overall(PairedRatio ratio, double limit)
{
    if (ratio.low > limit)
        return VERDICT_FAIL;
    return ratio.high <= limit ? VERDICT_PASS : VERDICT_UNDECIDED;
}

/* One statement is too noisy to be shown under a tight limit, so it only has to be clear of suspicion. */
static VerdictOutcome judge_statement(PairedRatio ratio, double limit)
{
    VerdictOutcome outcome = judge_overall(ratio, limit);
    /* Taking logarithms may leave an exact ratio a hair short. */
    bool suspect = ratio.ratio >= suspect_ratio * (1 - 1e-9);
    return outcome == VERDICT_UNDECIDED && !suspect ? VERDICT_PASS : outcome;
}

/* Returns whether the ratio fails the run. */
static bool note_ratio(Judge *judge, VerdictOutcome outcome, PairedRatio ratio, const char *prefix, const char *name)
{
    if (outcome == VERDICT_FAIL)
        add_finding(&judge->failures, "%s: %s%s is %.1f%% slower", judge->other, prefix, name, (ratio.ratio - 1) * 100);
    else if (outcome == VERDICT_UNDECIDED)
        add_finding(&judge->doubts, "%s: %s%s took %.2f times as long, and noise allows anything from %.2f to %.2f",
                    judge->other, prefix, name, ratio.ratio, ratio.low, ratio.high);
    return outcome == VERDICT_FAIL;
}

static void check_ratios(Judge *judge)
{
    PairedRatio total = judge->ratios->total, mean = judge->ratios->geometric_mean;
    if (note_ratio(judge, judge_overall(total, judge->limit), total, "", "the total"))
        offer_failure(judge, g_strdup_printf("%s is slower than %s, and takes %.2f times as long in all", judge->other,
                                             judge->base, total.ratio));
    if (note_ratio(judge, judge_overall(mean, judge->limit), mean, "", "the geometric mean"))
        offer_failure(judge, g_strdup_printf("%s is slower than %s, and a typical statement takes %.2f times as long",
                                             judge->other, judge->base, mean.ratio));
    for (guint i = 0; i < judge->timed->len; i++) {
        const EvidenceStatement *statement = judge->timed->pdata[i];
        PairedRatio ratio = judge->ratios->items[i];
        if (note_ratio(judge, judge_statement(ratio, judge->limit), ratio, "query ", statement->name))
            offer_failure(judge, g_strdup_printf("%s is slower than %s in query %s, which takes %.2f times as long",
                                                 judge->other, judge->base, statement->name, ratio.ratio));
    }
}

/* On a clock of whole seconds, 2 s and 2 s may have been 1.5 s and 2.49 s, in every pass. */
static void check_clocks(Judge *judge)
{
    double base_error = judge->evidence->base.tick / 2, other_error = judge->evidence->other.tick / 2;
    double worst_allowed = MAX(suspect_ratio, judge->limit);
    for (guint i = 0; i < judge->timed->len; i++) {
        const EvidenceStatement *statement = judge->timed->pdata[i];
        double base = mean_from(&statement->base, 0), other = mean_from(&statement->other, 0);
        if (other < worst_allowed * base && other + other_error >= worst_allowed * (base - base_error))
            add_finding(&judge->obstacles, "%s: query %s is too short for times in whole seconds; use a larger scale",
                        judge->other, statement->name);
    }
}

/* Passes that have no partner are in no ratio, yet a run that slows down in them must not pass. They are held against
 * the baseline's last paired pass, which is its warmest. */
static void check_unpaired_passes(Judge *judge)
{
    double base_total = 0, other_total = 0, logs = 0, worst = 0, count = 0;
    size_t most = 0;
    for (guint i = 0; i < judge->timed->len; i++) {
        const EvidenceStatement *statement = judge->timed->pdata[i];
        if (statement->other.passes == judge->passes)
            continue;
        double base = statement->base.seconds[judge->passes - 1], other = mean_from(&statement->other, judge->passes);
        base_total += base;
        other_total += other;
        logs += log(other / base);
        worst = MAX(worst, other / base);
        count++;
        most = MAX(most, statement->other.passes);
    }
    if (most == 0)
        return;
    double overall = MAX(other_total / base_total, exp(logs / count));
    if (overall > judge->limit || worst >= MAX(suspect_ratio, judge->limit)) {
        add_finding(&judge->doubts, "%s: it looks slower after pass %zu, the last that can be paired with one of %s",
                    judge->other, judge->passes, judge->base);
        judge->least_passes = most;
    }
}

static bool would_decide(const Judge *judge, size_t passes)
{
    g_autofree PairedRatios *ratios = paired_fit_ratios(judge->fit, passes);
    VerdictOutcome worst =
        MAX(judge_overall(ratios->total, judge->limit), judge_overall(ratios->geometric_mean, judge->limit));
    for (guint i = 0; i < judge->timed->len; i++)
        worst = MAX(worst, judge_statement(ratios->items[i], judge->limit));
    return worst != VERDICT_UNDECIDED;
}

/* The passes in all that would decide, in steps of about a tenth; 0 when VERDICT_MAX_PASSES more would not. */
static size_t forecast_passes(const Judge *judge)
{
    size_t passes = MAX(MAX(judge->passes + 1, judge->least_passes), FEWEST_ADVISED_PASSES);
    for (; passes <= judge->passes + VERDICT_MAX_PASSES; passes += 1 + passes / 10) {
        if (would_decide(judge, passes))
            return passes;
    }
    return 0;
}

/* ---- Words */

static void describe_pass(const Judge *judge, GString *text)
{
    const PairedRatios *ratios = judge->ratios;
    if (paired_ratio_change(ratios->total) == PAIRED_FASTER)
        g_string_append_printf(text, "%s is faster than %s, and takes %.2f times as long in all.", judge->other,
                               judge->base, ratios->total.ratio);
    else
        g_string_append_printf(text, "%s is not more than %g%% slower than %s overall.", judge->other, judge->percent,
                               judge->base);
    if (judge->unmatched)
        g_string_append_printf(text, " This leaves out %zu statement%s that %s did not complete.", judge->unmatched,
                               judge->unmatched == 1 ? "" : "s", judge->base);
}

/* Returns how many more passes it advises. */
static size_t describe_doubt(const Judge *judge, GString *text)
{
    if (judge->obstacles.count) {
        g_string_append_printf(text, "%s may or may not be worse than %s, and more passes alone would not decide.",
                               judge->other, judge->base);
        return 0;
    }
    g_string_append_printf(text, "%s may or may not be more than %g%% slower than %s.", judge->other, judge->percent,
                           judge->base);
    size_t passes = forecast_passes(judge);
    if (passes == 0) {
        g_string_append_printf(
            text, " It is so near that limit, or the machine so unsteady, that %d more passes would not decide.",
            VERDICT_MAX_PASSES);
        return 0;
    }
    size_t more = passes - judge->passes;
    g_string_append_printf(text, " About %zu more pass%s would decide: repeat both with %zu passes.", more,
                           more == 1 ? "" : "es", passes);
    return more;
}

static void list_findings(GPtrArray *reasons, const Findings *findings)
{
    for (guint i = 0; i < findings->texts->len; i++)
        g_ptr_array_add(reasons, g_strdup(findings->texts->pdata[i]));
    if (findings->count > findings->texts->len)
        g_ptr_array_add(reasons, g_strdup_printf("and %zu more", findings->count - findings->texts->len));
}

static Verdict *conclude(const Judge *judge)
{
    Verdict *verdict = g_new(Verdict, 1);
    *verdict = (Verdict){ .outcome = VERDICT_PASS, .reasons = g_ptr_array_new_with_free_func(g_free) };
    GString *text = g_string_new(NULL);
    if (judge->failures.count) {
        verdict->outcome = VERDICT_FAIL;
        g_string_append_printf(text, "%s.", judge->failure);
        list_findings(verdict->reasons, &judge->failures);
    } else if (judge->obstacles.count || judge->doubts.count) {
        verdict->outcome = VERDICT_UNDECIDED;
        verdict->more_passes = describe_doubt(judge, text);
        list_findings(verdict->reasons, &judge->obstacles);
        list_findings(verdict->reasons, &judge->doubts);
    } else {
        describe_pass(judge, text);
    }
    if (judge->passes == 1)
        g_string_append_printf(text, " With one pass, %d%% noise is assumed for each statement.",
                               PAIRED_ASSUMED_NOISE_PERCENT);
    verdict->text = g_string_free(text, false);
    return verdict;
}

Verdict *verdict_new(const Evidence *evidence, double percent)
{
    g_auto(Judge) judge = { .evidence = evidence,
                            .base = evidence->base.label,
                            .other = evidence->other.label,
                            .percent = percent,
                            .limit = 1 + percent / 100,
                            .passes = evidence_paired_passes(evidence),
                            .fit = evidence_fit(evidence),
                            .timed = g_ptr_array_new(),
                            .failures = new_findings(),
                            .obstacles = new_findings(),
                            .doubts = new_findings() };
    for (size_t i = 0; i < evidence->count; i++) {
        if (evidence->statements[i].timed)
            g_ptr_array_add(judge.timed, &evidence->statements[i]);
    }
    check_runs(&judge);
    check_statuses(&judge);
    if (judge.fit) {
        judge.ratios = paired_fit_ratios(judge.fit, judge.passes);
        check_ratios(&judge);
        check_clocks(&judge);
        check_unpaired_passes(&judge);
    }
    return conclude(&judge);
}

void verdict_free(Verdict *verdict)
{
    if (!verdict)
        return;
    g_free(verdict->text);
    g_ptr_array_unref(verdict->reasons);
    g_free(verdict);
}
