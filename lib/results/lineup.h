/* The statements of several runs, side by side. */
#pragma once

#include "base/json.h"

/* Takes an array of summaries (results/summary.h), and returns an array with an object for each statement in any of
 * them: its "name"; "runs", its entry in each summary, or null; and "common", whether every run completed it.
 *
 * The entries are shared with the summaries. An imported run has only the times of whole files, so with one among
 * them, each object stands for a file, and the entries of its statements are added up in a copy. */
json_t *lineup_new(const json_t *summaries);

json_t *lineup_entry(const json_t *statement, size_t run);
