/* Any number of runs on a time axis: where their times changed, and whether the newest is worse than the recent ones.
 * docs/history.md has the rules. */
#pragma once

#include "results/comparison.h"

enum { HISTORY_MAX_RUNS = 100000, HISTORY_USUAL_WINDOW = 20 };

/* One run, or one variant of a sweep. */
typedef struct {
    char *folder;
    char *label;       /* its own, or else its folder's name */
    RunHeader *header; /* without the server's settings */
    char *variant;     /* its name in a sweep or a study; NULL for none */
    int variant_index; /* in a sweep */
    double *seconds;   /* for each of the header's statements: the mean, or 0 unless it completed */
    RunStatus *statuses;
} HistoryRun;

/* One statement, or a figure over all of them, in each run of a series. */
typedef struct {
    const char *name;    /* the statement's; NULL for the total and the geometric mean */
    double *seconds;     /* 0 where a run has none */
    RunStatus *statuses; /* NULL for those two */
    char *failure;       /* why the newest run fails the gate here; NULL when it does not */
} HistoryLine;

/* A line steps from one level to another. */
typedef struct {
    const HistoryLine *line;
    double before, after; /* the medians of the two levels */
    Why *why;             /* NULL for the total, and for old events */
} HistoryChange;

/* A run at which lines step. */
typedef struct {
    size_t run;
    GArray *changes;     /* of HistoryChange: the total's first, and then the largest */
    GArray *differences; /* of ResultsDifference, between the run before and this one; NULL for old events */
} HistoryEvent;

/* The runs that did the same work: those of one variant, engine, database, scale and number of streams. */
typedef struct {
    char *name;
    GPtrArray *runs;                     /* of HistoryRun *, the oldest first; borrowed */
    GPtrArray *lines;                    /* of HistoryLine *: one for each statement that any run has */
    HistoryLine *total, *geometric_mean; /* over the statements that most runs completed */
    size_t counted;                      /* how many those are */
    GArray *events;                      /* of HistoryEvent, the newest first */
    Verdict *verdict;                    /* on its newest run; NULL when the series has ended */
} HistorySeries;

typedef struct {
    double percent; /* the slowdown that the verdicts tolerate */
    size_t window;  /* how many runs before the newest count as recent */
    bool gate;      /* as in ComparisonRules */
} HistoryRules;

typedef struct {
    HistoryRules rules;
    GPtrArray *runs;        /* of HistoryRun *, the oldest first */
    GPtrArray *series;      /* of HistorySeries *, that of the newest run first */
    const Verdict *verdict; /* the worst of theirs */
    char *conclusion;       /* the latest change, in words */
    GArray *notices;        /* of ResultsNotice */
} History;

/* Each path is the folder of a run, or one with such folders in it at any depth. Every fault is ERROR_USAGE. */
MUST_CHECK History *history_load(char **paths, const HistoryRules *rules, const ResultsWorkload *workload,
                                 GError **error);
void history_free(History *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(History, history_free)

/* As comparison_check. */
MUST_CHECK bool history_check(const History *history, GError **error);

json_t *history_to_json(const History *history, const char *disclaimer);
