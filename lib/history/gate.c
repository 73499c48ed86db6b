/* Judging a series' newest run against the level and the noise of the recent ones. */
#include <math.h>

#include "base/for_each.h"
#include "history/internal.h"
#include "history/steps.h"
#include "results/stats.h"

enum { FEWEST_EARLIER_RUNS = 3, MAX_REASONS = 10 };

static const double false_alarm_chance = 0.01; /* on one side, for the totals and again for all statements together */
static const double suspect_ratio = 1.5;       /* a slowdown that may be as large as this does not pass */
static const double least_noise = 0.005;
static const double spike_margin = 1.25;

/* A line's recent runs, and its newest beside them. All are logarithms. */
typedef struct {
    HistoryLine *line;
    double level;                   /* the latest */
    double excess, previous_excess; /* of the newest run and of the one before it, over that level */
    double noise;                   /* the deviation to expect of the first */
    double freedom;
    double highest_spike;
    size_t level_start; /* the run at which the latest level began; 0 when the recent runs have one level */
} Outlook;

/* False when the line has too few times. */
static bool look_back(HistoryLine *line, size_t run_count, size_t window, Outlook *outlook)
{
    size_t newest = run_count - 1, first = newest - MIN(newest, window);
    g_autofree double *values = g_new(double, newest - first);
    g_autofree size_t *runs = g_new(size_t, newest - first);
    size_t count = history_line_gather(line, first, newest, values, runs);
    if (count < FEWEST_EARLIER_RUNS || line->seconds[newest] <= 0)
        return false;
    g_autoptr(GArray) ends = history_find_steps(values, count);
    g_array_append_val(ends, count);
    *outlook = (Outlook){ .line = line, .freedom = (double)(count - ends->len) };
    double squares = 0, level = 0, length = 0;
    for (size_t i = 0, start = 0; i < ends->len; start = g_array_index(ends, size_t, i++)) {
        size_t end = g_array_index(ends, size_t, i);
        level = stats_median(values + start, end - start);
        length = (double)(end - start);
        outlook->level_start = start > 0 ? runs[start] : 0;
        for (size_t at = start; at < MIN(end, count - 1); at++) {
            squares += (values[at] - level) * (values[at] - level);
            outlook->highest_spike = MAX(outlook->highest_spike, values[at] - level);
        }
    }
    /* The run before may have had the same regression, which must not pass for noise. */
    outlook->previous_excess = values[count - 1] - level;
    if (outlook->previous_excess > outlook->highest_spike && count > FEWEST_EARLIER_RUNS && outlook->freedom > 2)
        outlook->freedom--;
    else
        squares += outlook->previous_excess * outlook->previous_excess;
    outlook->noise = MAX(sqrt(squares / outlook->freedom), least_noise) * sqrt(1 + 1 / length);
    outlook->level = level;
    outlook->excess = log(line->seconds[newest]) - level;
    return true;
}

typedef struct {
    HistorySeries *series;
    double limit; /* a logarithm */
    GPtrArray *failures, *doubts;
    size_t level_start; /* the latest of the totals' */
} Gate;

static char *describe_excess(const char *name, const Outlook *outlook, double margin)
{
    return g_strdup_printf("%s took %.2f times its usual %.3f s, and noise reaches %.2f times", name,
                           exp(outlook->excess), exp(outlook->level), exp(margin));
}

/* Takes over the text. */
static void fail_line(Gate *gate, HistoryLine *line, char *text)
{
    g_ptr_array_add(gate->failures, text);
    if (line && !line->failure)
        line->failure = g_strdup(text);
}

static void judge_overall(Gate *gate, const char *name, HistoryLine *line, size_t window)
{
    Outlook outlook;
    if (!look_back(line, gate->series->runs->len, window, &outlook)) {
        g_ptr_array_add(
            gate->doubts,
            g_strdup_printf("%s is missing from the newest run, or from too many of the recent ones", name));
        return;
    }
    double margin = stats_t_quantile(false_alarm_chance, outlook.freedom) * outlook.noise;
    gate->level_start = MAX(gate->level_start, outlook.level_start);
    double usual_margin = stats_t_quantile(0.1, outlook.freedom) * outlook.noise;
    if (outlook.excess > MAX(gate->limit, margin))
        fail_line(gate, line, describe_excess(name, &outlook, margin));
    else if (outlook.excess > gate->limit || outlook.excess + usual_margin >= MAX(log(suspect_ratio), gate->limit))
        g_ptr_array_add(gate->doubts, describe_excess(name, &outlook, margin));
}

/* A stall may hit any statement. So one fails only beyond what stalls have done to any of them lately, or when it is
 * slow twice in a row. */
static void judge_statements(Gate *gate, size_t window)
{
    g_autoptr(GArray) outlooks = g_array_new(false, false, sizeof(Outlook));
    double highest_spike = 0;
    FOR_EACH (HistoryLine, line, gate->series->lines) {
        Outlook outlook;
        if (look_back(line, gate->series->runs->len, window, &outlook)) {
            g_array_append_val(outlooks, outlook);
            highest_spike = MAX(highest_spike, outlook.highest_spike);
        }
    }
    for (guint i = 0; i < outlooks->len; i++) {
        const Outlook *outlook = &g_array_index(outlooks, Outlook, i);
        if (outlook->excess <= gate->limit)
            continue;
        double margin = stats_t_quantile(2 * false_alarm_chance / outlooks->len, outlook->freedom) * outlook->noise;
        if (outlook->previous_excess <= margin)
            margin = MAX(margin, spike_margin * highest_spike);
        g_autofree char *name = g_strconcat("query ", outlook->line->name, NULL);
        if (outlook->excess > margin)
            fail_line(gate, outlook->line, describe_excess(name, outlook, margin));
        else if (outlook->excess >= log(suspect_ratio))
            g_ptr_array_add(gate->doubts, describe_excess(name, outlook, margin));
    }
}

/* ---- Apart from times */

static void judge_statuses(Gate *gate)
{
    size_t newest = gate->series->runs->len - 1;
    const RunHeader *header = history_run_at(gate->series, newest)->header;
    if (!header->finished)
        fail_line(gate, NULL, g_strdup("the run is unfinished"));
    if (header->dataset.empty_tables->len > 0)
        g_ptr_array_add(gate->doubts, g_strdup("the run was on empty tables"));
    FOR_EACH (HistoryLine, line, gate->series->lines) {
        RunStatus status = line->statuses[newest];
        bool is_new = newest > 0 && line->statuses[newest - 1] > status;
        g_autofree char *text = g_strdup_printf("query %s: %s", line->name, run_status_name(status));
        if (is_new && (header->finished || status != RUN_STATUS_NOT_RUN))
            fail_line(gate, line, g_steal_pointer(&text));
        else if (status != RUN_STATUS_SUCCEEDED && status != RUN_STATUS_NOT_RUN)
            g_ptr_array_add(gate->doubts, g_strconcat(text, "; repair it, or leave it out with --queryskip", NULL));
    }
}

static HistoryLine *find_line(const HistorySeries *series, const char *name)
{
    FOR_EACH (HistoryLine, line, series->lines) {
        if (g_str_equal(line->name, name))
            return line;
    }
    return NULL;
}

static void judge_answers(Gate *gate, const ResultsWorkload *workload)
{
    g_autoptr(GPtrArray) records = history_runs_reload(gate->series, gate->series->runs->len - 1);
    const ComparisonRules rules = { .allow_different = true, .percent = COMPARISON_USUAL_PERCENT };
    g_autoptr(Comparison) comparison = records ? comparison_new(records, &rules, workload, NULL) : NULL;
    if (!comparison)
        return;
    FOR_EACH (const ComparisonStatement, statement, comparison->statements) {
        if (statement->entries[1].answer->kind == COMPARISON_ANSWER_CHANGED)
            fail_line(gate, find_line(gate->series, statement->name),
                      g_strdup_printf("query %s changed its answer", statement->name));
    }
}

/* ---- Words */

static Verdict *conclude(const Gate *gate, const HistoryRules *rules)
{
    size_t earlier = MIN(gate->series->runs->len - 1, rules->window);
    const char *label = history_run_at(gate->series, gate->series->runs->len - 1)->label;
    const GPtrArray *reasons = gate->failures->len ? gate->failures : gate->doubts;
    g_autofree char *recent = earlier == 1 ? g_strdup("the run") : g_strdup_printf("the %zu runs", earlier);
    Verdict *verdict = g_new(Verdict, 1);
    *verdict = (Verdict){ .reasons = g_ptr_array_new_with_free_func(g_free) };
    if (gate->failures->len) {
        verdict->outcome = VERDICT_FAIL;
        verdict->text = g_strdup_printf("%sThe newest run, %s, is worse than %s before it.",
                                        rules->gate ? "Fail: " : "", label, recent);
    } else if (gate->doubts->len) {
        verdict->outcome = VERDICT_UNDECIDED;
        verdict->text =
            g_strdup_printf("Cannot tell whether the newest run, %s, is worse than those before it.", label);
    } else if (gate->level_start > 0) {
        verdict->text = g_strdup_printf(
            "%sThe newest run, %s, is not more than %g%% slower overall than those since %s, when the times changed.",
            rules->gate ? "Pass: " : "", label, rules->percent, history_run_at(gate->series, gate->level_start)->label);
    } else {
        verdict->text = g_strdup_printf("%sThe newest run, %s, is not more than %g%% slower overall than %s before it.",
                                        rules->gate ? "Pass: " : "", label, rules->percent, recent);
    }
    for (guint i = 0; i < MIN(reasons->len, MAX_REASONS); i++)
        g_ptr_array_add(verdict->reasons, g_strdup(reasons->pdata[i]));
    if (reasons->len > MAX_REASONS)
        g_ptr_array_add(verdict->reasons, g_strdup_printf("and %u more", reasons->len - MAX_REASONS));
    return verdict;
}

Verdict *history_judge_newest(HistorySeries *series, const HistoryRules *rules, const ResultsWorkload *workload)
{
    g_autoptr(GPtrArray) failures = g_ptr_array_new_with_free_func(g_free),
                         doubts = g_ptr_array_new_with_free_func(g_free);
    Gate gate = { .series = series, .limit = log1p(rules->percent / 100), .failures = failures, .doubts = doubts };
    judge_statuses(&gate);
    if (series->runs->len > 1)
        judge_answers(&gate, workload);
    if (series->runs->len > FEWEST_EARLIER_RUNS) {
        judge_overall(&gate, "the total", series->total, rules->window);
        judge_overall(&gate, "the geometric mean", series->geometric_mean, rules->window);
        judge_statements(&gate, rules->window);
    } else {
        g_ptr_array_add(doubts, g_strdup_printf("the noise is known only after %d earlier runs, and there %s %u",
                                                FEWEST_EARLIER_RUNS, series->runs->len == 2 ? "is" : "are",
                                                series->runs->len - 1));
    }
    return conclude(&gate, rules);
}
