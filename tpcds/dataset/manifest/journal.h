/* Adding to the manifest. A journal collects records from any number of threads, and saves them as a new segment every
 * few seconds. */
#pragma once

#include "tpcds/dataset/manifest/sketches.h"

typedef struct ManifestJournal ManifestJournal;

ManifestJournal *manifest_journal_new(Storage *storage, const Dataset *dataset, const DatasetShard *shard);
void manifest_journal_free(ManifestJournal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ManifestJournal, manifest_journal_free)

/* The sketches that are saved with each segment; NULL unless the tables have metadata. A file's values must be in them
 * before its record is added. */
const DatasetSketches *manifest_journal_sketches(const ManifestJournal *journal);

/* Commits a segment without records. Its name tells later readers which tables and shard this run means to write. */
MUST_CHECK bool manifest_journal_begin(ManifestJournal *journal, GError **error);

/* The record's file must have been committed. `summaries` is from dataset_summary_pack, or empty. */
MUST_CHECK bool manifest_journal_add(ManifestJournal *journal, const ManifestRecord *record, const GString *summaries,
                                     GError **error);

/* Saves the records that are waiting, and returns once they and their files are in place. */
MUST_CHECK bool manifest_journal_flush(ManifestJournal *journal, GError **error);
