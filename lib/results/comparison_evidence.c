/* Taking from two runs of a comparison all that the ratios and the verdict rest on. */
#include <math.h>

#include "results/comparison_steps.h"

/* An imported run lists each stream as a pass. But streams share the noise of their pass, so counting each would
 * overstate the evidence; their mean is taken instead. */
static EvidenceTimes gather_times(const RunHeader *header, const SummaryStatement *figures)
{
    if (!figures)
        return (EvidenceTimes){ .status = RUN_STATUS_NOT_RUN };
    size_t streams = (size_t)MAX(header->imported_streams, 1), listed = figures->passes;
    EvidenceTimes times = { .status = figures->status, .passes = (listed + streams - 1) / streams };
    times.seconds = g_new0(double, times.passes);
    for (size_t i = 0; i < listed; i++) {
        size_t pass = i / streams, streams_in_pass = MIN(streams, listed - pass * streams);
        times.seconds[pass] += figures->pass_seconds[i] / (double)streams_in_pass;
    }
    return times;
}

/* The tools whose timings are imported count whole seconds, but a file in their layout may have finer ones. */
static bool has_whole_seconds(const GPtrArray *statements, size_t run)
{
    for (guint i = 0; i < statements->len; i++) {
        const ComparisonStatement *statement = statements->pdata[i];
        const SummaryStatement *figures = statement->entries[run].figures;
        for (size_t pass = 0; figures && pass < figures->passes; pass++) {
            double seconds = figures->pass_seconds[pass];
            if (seconds != floor(seconds) && seconds != RUN_IMPORTED_ZERO_SECONDS)
                return false;
        }
    }
    return true;
}

static EvidenceRun gather_run(const ComparisonRun *runs, const GPtrArray *statements, size_t index)
{
    const Summary *summary = runs[index].summary;
    const RunHeader *header = summary->header;
    const SummaryTotals *totals = &summary->totals;
    bool all_empty = totals->empty == totals->completed;
    bool all_right = totals->right >= totals->completed;
    return (EvidenceRun){
        .label = runs[index].label,
        .finished = header->finished,
        .empty_tables = header->dataset.empty_tables->len > 0,
        .empty_results = all_empty && !all_right,
        .faulty = summary->faults->len > 0,
        .streams = header->imported ? 0 : MAX(header->plan.streams, 1),
        .tick = header->imported && has_whole_seconds(statements, index) ? 1 : 0,
    };
}

static bool warmed_up(const Summary *summary)
{
    return summary->header->plan.warmups > 0 || summary->header->plan.baseline;
}

static void gather_schedule(Evidence *evidence, const Summary *base, const Summary *other)
{
    const RunHeaderPlan *plan = &base->header->plan;
    bool one_sweep = plan->variant_names->len > 0 && g_str_equal(base->folder, other->folder);
    const char *study = base->record->place.study;
    bool took_turns = one_sweep || (study && g_strcmp0(study, other->record->place.study) == 0);
    /* Variants take turns run by run, so repeats within a session are not interleaved. */
    evidence->interleaved = took_turns && plan->repeats <= 1;
    evidence->base_is_cold = !warmed_up(base) && (took_turns || warmed_up(other));
}

Evidence *comparison_gather_evidence(const ComparisonRun *runs, const GPtrArray *statements, size_t base_index,
                                     size_t index, size_t comparisons)
{
    Evidence *evidence = g_new(Evidence, 1);
    *evidence = (Evidence){ .base = gather_run(runs, statements, base_index),
                            .other = gather_run(runs, statements, index),
                            .statements = g_new(EvidenceStatement, statements->len),
                            .count = statements->len,
                            .comparisons = comparisons };
    const Summary *base = runs[base_index].summary, *other = runs[index].summary;
    gather_schedule(evidence, base, other);
    for (size_t i = 0; i < evidence->count; i++) {
        const ComparisonStatement *statement = statements->pdata[i];
        const ComparisonEntry *entry = &statement->entries[index];
        evidence->statements[i] = (EvidenceStatement){
            .name = statement->name,
            .base = gather_times(base->header, statement->entries[base_index].figures),
            .other = gather_times(other->header, entry->figures),
            .timed = statement->common,
            .answer_changed = entry->answer->kind == COMPARISON_ANSWER_CHANGED,
        };
    }
    return evidence;
}
