/* Comparing runs with the first of them. docs/comparing.md describes the document and the statistics. */
#pragma once

#include "results/record.h"

/* The slowdown that a verdict tolerates when the user names none. */
enum { COMPARISON_USUAL_PERCENT = 5 };

typedef struct {
    bool allow_different; /* otherwise runs whose queries, scale or data differ or are unknown are ERROR_USAGE */
    double percent;       /* the slowdown that the verdicts tolerate */
    bool gate;            /* they will decide the exit status, and so begin with Pass or Fail */
} ComparisonRules;

/* There are at least two `records`, of Record *. */
MUST_CHECK json_t *comparison_new(const GPtrArray *records, const ComparisonRules *rules, GError **error);

/* True when every later run passes. Otherwise the error gives the verdicts and their reasons: it is ERROR_FAILED when
 * a run fails, and else ERROR_UNDECIDED. */
MUST_CHECK bool comparison_check(const json_t *comparison, GError **error);
