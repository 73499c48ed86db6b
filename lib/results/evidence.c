#include "results/evidence.h"

#include <stdint.h>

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
