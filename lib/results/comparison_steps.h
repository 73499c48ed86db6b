/* The steps of comparison_new that have files of their own. Only comparison*.c include this. */
#pragma once

#include "results/comparison.h"

/* Fills in the `answers` of the later runs. */
void comparison_compare_answers(Comparison *comparison, const ResultsWorkload *workload);

/* Once the statements are aligned: finds those on which the runs disagree, and the odd ones out, and adds notices. */
void comparison_note_answers(Comparison *comparison, const ResultsWorkload *workload);

/* Puts the statements of these runs side by side, in an array of ComparisonStatement *. It borrows from the runs. */
GPtrArray *comparison_align_statements(const ComparisonRun *runs, size_t run_count);

/* For runs[index] against runs[base_index], where `statements` are those that these runs were aligned to. `comparisons`
 * is as in Evidence. The result borrows its texts. */
Evidence *comparison_gather_evidence(const ComparisonRun *runs, const GPtrArray *statements, size_t base_index,
                                     size_t index, size_t comparisons);

/* Sets `alike`, and adds a notice for each reason why the runs are not. Fails if the rules do not allow that. */
MUST_CHECK bool comparison_check_alike(Comparison *comparison, const ResultsWorkload *workload, GError **error);

/* For runs that were on different engines: adds a notice for each. */
void comparison_note_engines(Comparison *comparison);

/* These need the totals. The first fills in the runs' counterparts and the entries' reasons. */
void comparison_explain(Comparison *comparison);
ComparisonRanking comparison_rank(const Comparison *comparison);
