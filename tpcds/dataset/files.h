/* A finished data set as it lies in storage: what `load` registers and `verify` checks. */
#pragma once

#include "tpcds/dataset/manifest/listing.h"

typedef struct {
    Storage *storage; /* borrowed */
    Dataset *dataset;
    TableSet tables;
    Manifest *manifest;
    DatasetListing *listing;
} DatasetFiles;

/* Fails unless the tables' files are all there, as they were recorded, and no others are. With no tables named,
 * takes those that were generated. */
MUST_CHECK DatasetFiles *dataset_files_open(Storage *storage, TableSet tables, GError **error);
void dataset_files_free(DatasetFiles *files);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DatasetFiles, dataset_files_free)

/* Reads every file, and fails with the names of those whose checksum differs. */
MUST_CHECK bool dataset_files_verify(const DatasetFiles *files, int threads, GError **error);

/* Notes in the manifest which files dataset_files_open had to verify, so that later runs need not read them again. */
void dataset_files_save_verified(const DatasetFiles *files);

/* Adds to the manifest the column summaries that these tables' files were written without. */
MUST_CHECK bool dataset_files_summarize(DatasetFiles *files, TableSet tables, int threads, GError **error);

/* Is given a record's summary_file and its bytes, by one thread at a time. False when they do not fit the records. */
typedef bool (*DatasetSummaryConsumer)(void *context, const char *file, const GString *bytes);

/* Reads and checks each file that holds summaries of these tables, in any order. `consume` may be NULL. */
MUST_CHECK bool dataset_files_read_summaries(const DatasetFiles *files, TableSet tables, DatasetSummaryConsumer consume,
                                             void *context, GError **error);
