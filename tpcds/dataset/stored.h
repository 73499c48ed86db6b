/* A finished data set as it lies in storage: what `load` registers and `verify` checks. */
#pragma once

#include "tpcds/dataset/census.h"

typedef struct {
    Storage *storage; /* borrowed */
    Dataset *dataset;
    TableSet tables;
    Manifest *manifest;
    Census *census;
} Stored;

/* Fails unless the tables' files are all there, as they were recorded, and no others are. With no tables named,
 * takes those that were generated. */
MUST_CHECK Stored *stored_open(Storage *storage, TableSet tables, GError **error);
void stored_free(Stored *stored);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stored, stored_free)

/* Reads every file, and fails with the names of those whose checksum differs. */
MUST_CHECK bool stored_verify(const Stored *stored, int threads, GError **error);

/* Spares later runs the reading of the files that stored_open had to read. */
void stored_save_verified(const Stored *stored);

/* Adds to the manifest the column summaries that these tables' files were written without. */
MUST_CHECK bool stored_summarize(Stored *stored, TableSet tables, int threads, GError **error);

/* Is given a record's summary_file and its bytes, by one thread at a time. False when they do not fit the records. */
typedef bool (*SummaryUser)(void *context, const char *file, const GString *bytes);

/* Reads and checks each file that holds summaries of these tables, in any order. `use` may be NULL. */
MUST_CHECK bool stored_read_summaries(const Stored *stored, TableSet tables, SummaryUser use, void *context,
                                      GError **error);
