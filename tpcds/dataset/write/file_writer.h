/* Generates the rows of file ranges on all threads, encodes them, and records each finished file. */
#pragma once

#include "tpcds/dataset/manifest/journal.h"

typedef enum {
    FILE_WRITER_FILES,
    FILE_WRITER_FILES_AND_SUMMARIES,
    FILE_WRITER_SUMMARIES, /* for files that are in place already; each record keeps its size and checksum */
} FileWriterMode;

/* `records` is a sorted array of ManifestRecord with their ranges set. Fills in the rest of each, and adds it to the
 * journal. Whatever was finished is in the manifest afterwards, even on failure. */
MUST_CHECK bool file_writer_run(const Dataset *dataset, Storage *storage, ManifestJournal *journal, GArray *records,
                                FileWriterMode mode, int threads, GError **error);
