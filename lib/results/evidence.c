#include "results/evidence.h"

#include <math.h>

#include "results/import.h"
#include "results/lineup.h"
#include "results/member.h"

static EvidenceStatus read_status(const json_t *entry)
{
    static const char *const names[] = { [EVIDENCE_FAILED] = "failed",
                                         [EVIDENCE_TIMED_OUT] = "timeout",
                                         [EVIDENCE_WRONG] = "wrong",
                                         [EVIDENCE_SUCCEEDED] = "success" };
    for (EvidenceStatus status = EVIDENCE_FAILED; status <= EVIDENCE_SUCCEEDED; status++) {
        if (member_is(entry, "status", names[status]))
            return status;
    }
    return EVIDENCE_NOT_RUN;
}

/* An imported run lists each stream as a pass. But streams share the noise of their pass, so counting each would
 * overstate the evidence. */
static EvidenceTimes read_times(const json_t *summary, const json_t *entry)
{
    size_t streams = (size_t)MAX(member_count(json_object_get(summary, "plan"), "imported_streams"), 1);
    const json_t *listed = json_object_get(entry, "passes");
    size_t count = json_array_size(listed);
    EvidenceTimes times = { .status = read_status(entry), .passes = (count + streams - 1) / streams };
    times.seconds = g_new0(double, times.passes);
    for (size_t i = 0; i < count; i++) {
        size_t pass = i / streams, in_pass = MIN(streams, count - pass * streams);
        times.seconds[pass] += json_number_value(json_array_get(listed, i)) / (double)in_pass;
    }
    return times;
}

/* The scripts whose timings we import count whole seconds, but a file in their layout may have finer ones. */
static bool has_whole_seconds(const json_t *lineup, size_t run)
{
    for (size_t i = 0; i < json_array_size(lineup); i++) {
        const json_t *passes = json_object_get(lineup_entry(json_array_get(lineup, i), run), "passes");
        for (size_t pass = 0; pass < json_array_size(passes); pass++) {
            double seconds = json_number_value(json_array_get(passes, pass));
            if (seconds != floor(seconds) && seconds != IMPORT_ZERO_SECONDS)
                return false;
        }
    }
    return true;
}

static EvidenceRun read_run(const json_t *summaries, const json_t *lineup, size_t run)
{
    const json_t *summary = json_array_get(summaries, run), *totals = json_object_get(summary, "totals");
    bool imported = member_flag(summary, "imported");
    int completed = member_count(totals, "completed");
    return (EvidenceRun){
        .label = member_text(summary, "label"),
        .finished = member_flag(summary, "finished"),
        .empty_tables = json_array_size(json_object_get(json_object_get(summary, "dataset"), "empty_tables")) > 0,
        .empty_results = member_count(totals, "empty") == completed && member_count(totals, "right") < completed,
        .faulty = json_array_size(json_object_get(summary, "faults")) > 0,
        .streams = imported ? 0 : MAX(member_count(json_object_get(summary, "plan"), "streams"), 1),
        .tick = imported && has_whole_seconds(lineup, run) ? 1 : 0,
    };
}

static bool warmed_up(const json_t *summary)
{
    const json_t *plan = json_object_get(summary, "plan");
    return member_count(plan, "warmups") > 0 || member_flag(plan, "baseline");
}

static void read_schedule(Evidence *evidence, const json_t *base, const json_t *other)
{
    const json_t *plan = json_object_get(base, "plan");
    bool one_sweep = json_object_get(plan, "sweep") && member_is(other, "folder", member_text(base, "folder"));
    /* The variants of a sweep take turns run by run, so repeats within a session are not interleaved. */
    evidence->interleaved = one_sweep && member_count(plan, "repeats") <= 1;
    evidence->base_is_cold = !warmed_up(base) && (one_sweep || warmed_up(other));
}

Evidence *evidence_new(const json_t *summaries, const json_t *lineup, size_t run, size_t comparisons)
{
    Evidence *evidence = g_new(Evidence, 1);
    *evidence = (Evidence){ .base = read_run(summaries, lineup, 0),
                            .other = read_run(summaries, lineup, run),
                            .statements = g_new(EvidenceStatement, json_array_size(lineup)),
                            .count = json_array_size(lineup),
                            .comparisons = comparisons };
    const json_t *base = json_array_get(summaries, 0), *other = json_array_get(summaries, run);
    read_schedule(evidence, base, other);
    for (size_t i = 0; i < evidence->count; i++) {
        const json_t *statement = json_array_get(lineup, i), *entry = lineup_entry(statement, run);
        evidence->statements[i] = (EvidenceStatement){ .name = member_text(statement, "name"),
                                                       .base = read_times(base, lineup_entry(statement, 0)),
                                                       .other = read_times(other, entry),
                                                       .timed = member_flag(statement, "common"),
                                                       .answer_changed = member_is(entry, "answer", "changed") };
    }
    return evidence;
}

void evidence_free(Evidence *evidence)
{
    if (!evidence)
        return;
    for (size_t i = 0; i < evidence->count; i++) {
        g_free(evidence->statements[i].base.seconds);
        g_free(evidence->statements[i].other.seconds);
    }
    g_free(evidence->statements);
    g_free(evidence);
}

size_t evidence_paired_passes(const Evidence *evidence)
{
    size_t passes = SIZE_MAX;
    for (size_t i = 0; i < evidence->count; i++) {
        const EvidenceStatement *statement = &evidence->statements[i];
        if (statement->timed)
            passes = MIN(passes, MIN(statement->base.passes, statement->other.passes));
    }
    return passes == SIZE_MAX ? 0 : passes;
}

PairedFit *evidence_fit(const Evidence *evidence)
{
    size_t passes = evidence_paired_passes(evidence);
    if (passes == 0)
        return NULL;
    g_autoptr(GArray) base = g_array_new(false, false, sizeof(double));
    g_autoptr(GArray) other = g_array_new(false, false, sizeof(double));
    for (size_t i = 0; i < evidence->count; i++) {
        if (evidence->statements[i].timed) {
            g_array_append_vals(base, evidence->statements[i].base.seconds, (guint)passes);
            g_array_append_vals(other, evidence->statements[i].other.seconds, (guint)passes);
        }
    }
    PairedTimings timings = { .items = base->len / passes,
                              .passes = passes,
                              .base = { .seconds = &g_array_index(base, double, 0), .tick = evidence->base.tick },
                              .other = { .seconds = &g_array_index(other, double, 0), .tick = evidence->other.tick },
                              .interleaved = evidence->interleaved };
    return paired_fit_new(&timings, evidence->comparisons);
}
