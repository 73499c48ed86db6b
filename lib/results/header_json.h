/* A run's header as JSON. docs/running.md describes the keys. */
#pragma once

#include "base/error.h"
#include "results/header.h"

/* As in run.json, without the executions. */
json_t *run_header_to_json(const RunHeader *header);

/* Adds to `object` the keys that a summary repeats from the header. A variant of a sweep has a label and settings of
 * its own, so those two are passed apart; either may be NULL. */
void run_header_describe(const RunHeader *header, const char *label, const RecordedSettings *settings, json_t *object);

/* Fails with ERROR_USAGE, naming `path`, unless this is a record in a version that we read. Keys that it does not know
 * are ignored, and a value of the wrong type counts as unknown. */
MUST_CHECK RunHeader *run_header_from_json(const json_t *object, const char *path, GError **error);

/* NULL when both describe the same work on the same server. Otherwise, what the first had instead, such as
 * "other flags (runs)". */
char *run_header_find_difference(const RunHeader *first, const RunHeader *second, bool ignore_address);
