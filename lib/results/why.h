/* What changed with a statement's time, between two runs. docs/reasons.md has the rules. */
#pragma once

#include "results/plans.h"
#include "results/summary.h"

typedef enum { WHY_PLAN_UNKNOWN, WHY_PLAN_SAME, WHY_PLAN_CHANGED } WhyPlan;

typedef struct {
    WhyPlan plan;
    /* Arrays of phrases, such as "reads 40x the bytes", with the weightiest first. */
    GPtrArray *reasons;
    GPtrArray *despite; /* those that would move the time the other way */
    char *text;         /* all of it as a sentence, which also says so when nothing is known */
} Why;

/* Compares the statements of two runs, whose summaries it borrows. */
typedef struct WhyFinder WhyFinder;

WhyFinder *why_finder_new(const Summary *before, const Summary *after);
void why_finder_free(WhyFinder *finder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WhyFinder, why_finder_free)

/* For one statement's figures in each run. Both have times. */
Why *why_find(const WhyFinder *finder, const SummaryStatement *before, const SummaryStatement *after);
void why_free(Why *why);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Why, why_free)
