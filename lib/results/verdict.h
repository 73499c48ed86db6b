/* Whether a run is worse than its baseline: it passes, it fails, or the evidence cannot tell. docs/comparing.md has the
 * rules. */
#pragma once

#include "results/evidence.h"

/* From best to worst. */
typedef enum { VERDICT_PASS, VERDICT_UNDECIDED, VERDICT_FAIL } VerdictOutcome;

/* A forecast looks no further than this many passes ahead. */
enum { VERDICT_MAX_PASSES = 1000 };

typedef struct {
    VerdictOutcome outcome;
    char *text;         /* the verdict in words that need no statistics */
    GPtrArray *reasons; /* of char *: the first few findings that fail the run, or else that keep it from passing */
    size_t more_passes; /* that would probably decide an undecided one; 0 when passes would not help */
} Verdict;

/* `percent` is the slowdown that is tolerated. */
Verdict *verdict_new(const Evidence *evidence, double percent);
void verdict_free(Verdict *verdict);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Verdict, verdict_free)
