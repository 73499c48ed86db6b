/* The steps of comparison_new that have files of their own. Only comparison*.c include this. */
#pragma once

#include "results/comparison.h"

/* Fills in the `answers` of a later run. */
void comparison_compare_answers(const ComparisonRun *base, ComparisonRun *run, const ResultsWorkload *workload);

/* Puts the statements of these runs side by side, in an array of ComparisonStatement *. It borrows from the runs. */
GPtrArray *comparison_align_statements(const ComparisonRun *runs, size_t run_count);

/* For runs[index] against runs[0], where `statements` are those that these runs were aligned to. `comparisons` is as
 * in Evidence. The result borrows its texts. */
Evidence *comparison_gather_evidence(const ComparisonRun *runs, const GPtrArray *statements, size_t index,
                                     size_t comparisons);

/* Sets `alike`, and adds a notice for each reason why the runs are not. Fails if the rules do not allow that. */
MUST_CHECK bool comparison_check_alike(Comparison *comparison, const ResultsWorkload *workload, GError **error);

/* An array of ComparisonSetting. */
GArray *comparison_find_differing_settings(const Comparison *comparison);

bool comparison_has_several_engines(const Comparison *comparison);

/* If the runs were on different engines, adds a notice for each. */
void comparison_note_engines(Comparison *comparison);
