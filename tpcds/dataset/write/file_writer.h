/* Turning pieces into files and records, on all threads. */
#pragma once

#include "tpcds/dataset/manifest/manifest.h"

typedef enum {
    PRODUCE_FILES,
    PRODUCE_FILES_AND_SUMMARIES,
    PRODUCE_SUMMARIES, /* for files that are in place already; each record keeps its size and checksum */
} Product;

/* Fills in the records, which come sorted and with their pieces set, and adds each to the journal. Whatever was
 * finished is in the journal afterwards, even on failure. */
MUST_CHECK bool produce(const Dataset *dataset, Storage *storage, ManifestJournal *journal, GArray *records,
                        Product product, int threads, GError **error);
