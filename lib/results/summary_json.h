/* A summary as JSON, for --json and for the page. docs/running.md describes the keys. */
#pragma once

#include "results/summary.h"

/* A comparison lists the statements of all its runs together, and so leaves them out here. */
json_t *summary_to_json(const Summary *summary, const char *disclaimer, bool with_statements);

json_t *summary_statement_to_json(const SummaryStatement *statement);
