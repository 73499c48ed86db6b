/* The figures of a run, from its record. docs/running.md describes the document. */
#pragma once

#include "results/record.h"

#define SUMMARY_DISCLAIMER                                                                                             \
    "Workload derived from TPC-DS. Unaudited, not compliant with the specification, and not comparable to published "  \
    "TPC-DS results."

/* For one value of a sweep, pass one of the records that record_split gives. */
json_t *summary_new(const Record *record);

/* Whether one of a summary's "statements" has a time that counts: it never failed, though its answer may be wrong. */
bool summary_completed(const json_t *statement);

/* Whether every statement that ran succeeded, with no wrong answer. Otherwise the error counts those that did not. */
MUST_CHECK bool summary_check(const Record *record, GError **error);

/* Adds a line to the "notices" of a summary or a comparison. A `grave` one puts the figures in doubt. */
void summary_add_notice(json_t *document, bool grave, const char *format, ...) G_GNUC_PRINTF(3, 4);
