/* All that a verdict on one run against its baseline rests on. */
#pragma once

#include "base/json.h"
#include "results/paired.h"

/* The worst that befell a statement in a run. */
typedef enum {
    EVIDENCE_NOT_RUN,
    EVIDENCE_FAILED,
    EVIDENCE_TIMED_OUT,
    EVIDENCE_WRONG, /* it completed, with a wrong answer */
    EVIDENCE_SUCCEEDED,
} EvidenceStatus;

typedef struct {
    EvidenceStatus status;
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

/* For the run at index `run` of a lineup (results/lineup.h), against the first. It borrows their texts. */
Evidence *evidence_new(const json_t *summaries, const json_t *lineup, size_t run, size_t comparisons);
void evidence_free(Evidence *evidence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Evidence, evidence_free)

/* How many passes every timed statement has on both sides; 0 when none is timed. */
size_t evidence_paired_passes(const Evidence *evidence);

/* Its items are the timed statements, in order. NULL when there are none. */
PairedFit *evidence_fit(const Evidence *evidence);
