/* All that a verdict on one run against its baseline rests on. */
#pragma once

#include "results/paired.h"
#include "results/status.h"

typedef struct {
    RunStatus status;
    double *seconds; /* in each pass in which it completed */
    size_t passes;
} EvidenceTimes;

typedef struct {
    const char *name;
    EvidenceTimes base, other;
    bool timed; /* its times are compared; then both sides have some */
    bool answer_changed;
} EvidenceStatement;

typedef struct {
    const char *label;
    bool finished;
    bool empty_tables;  /* a table that its queries name has no rows */
    bool empty_results; /* no statement returned anything, and they are not known to be right in that */
    bool faulty;        /* some execution, timed or not, failed or gave a wrong answer */
    int streams;        /* 1 for a sequential run; 0 when unknown */
    double tick;        /* as in PairedSide */
} EvidenceRun;

typedef struct {
    EvidenceRun base, other;
    EvidenceStatement *statements;
    size_t count;
    size_t comparisons; /* how many runs are compared with this baseline */
    bool interleaved;   /* as in PairedTimings */
    bool base_is_cold;  /* the baseline had no warm-up, while the other run had one or followed it in a sweep */
} Evidence;

void evidence_free(Evidence *evidence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Evidence, evidence_free)

/* How many passes every timed statement has on both sides; 0 when none is timed. */
size_t evidence_paired_passes(const Evidence *evidence);

/* Its items are the timed statements, in order. NULL when there are none. */
PairedFit *evidence_fit(const Evidence *evidence);
