/* A finished data set as it lies in storage: what `load` registers and `verify` checks. */
#pragma once

#include "tpcds/dataset/manifest/listing.h"
#include "tpcds/dataset/metadata/receipt.h"

typedef struct {
    Storage *storage; /* borrowed */
    Dataset *dataset;
    TableSet tables;
    Manifest *manifest;
    DatasetListing *listing;
    MetadataReceipt *receipts[TPCDS_TABLE_COUNT]; /* NULL until metadata/metadata.h has found or written the metadata */
} DatasetFiles;

/* Reads the manifest and lists the folders. With no tables named, takes those that were generated. */
MUST_CHECK DatasetFiles *dataset_files_read(Storage *storage, TableSet tables, GError **error);

/* The same, and then dataset_files_check_complete for all the tables that no engine has changed. */
MUST_CHECK DatasetFiles *dataset_files_open(Storage *storage, TableSet tables, GError **error);

void dataset_files_free(DatasetFiles *files);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DatasetFiles, dataset_files_free)

/* Fails unless the tables' files are all there, as they were recorded, and no others are. */
MUST_CHECK bool dataset_files_check_complete(const DatasetFiles *files, TableSet tables, GError **error);

/* Does dataset_files_open anew, after a change to the folders. */
MUST_CHECK bool dataset_files_refresh(DatasetFiles *files, GError **error);

/* Reads every data file and all statistics, and fails with the names of those whose checksum differs. */
MUST_CHECK bool dataset_files_verify(const DatasetFiles *files, int threads, GError **error);

/* Notes in the manifest which files dataset_files_open had to verify, so that later runs need not read them again. */
void dataset_files_save_verified(const DatasetFiles *files);

/* Adds to the manifest the column summaries that these tables' files were written without. */
MUST_CHECK bool dataset_files_summarize(DatasetFiles *files, TableSet tables, int threads, GError **error);
