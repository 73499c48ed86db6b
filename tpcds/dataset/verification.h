/* Reading files back, and comparing them with their recorded checksums. */
#pragma once

#include "tpcds/dataset/manifest.h"

/* Reads the file of each Record that is RECORD_DOUBTED, which then becomes RECORD_MATCHED or RECORD_DAMAGED. */
MUST_CHECK bool verification_run(Storage *storage, const Dataset *dataset, GArray *records, int threads,
                                 GError **error);

/* Adds the RECORD_MATCHED records to the manifest anew, so that no later run doubts them. This only saves time, so it
 * gives up quietly in a folder that is read-only. */
void verification_save(Storage *storage, const Dataset *dataset, const Share *share, const GArray *records);
