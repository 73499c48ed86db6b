/* Reading files back, and comparing them with their recorded checksums. */
#pragma once

#include "tpcds/dataset/manifest/manifest.h"

/* Reads the file of each ManifestRecord that is MANIFEST_RECORD_SUSPECT, which then becomes MANIFEST_RECORD_VERIFIED or
 * MANIFEST_RECORD_DAMAGED. */
MUST_CHECK bool verification_run(Storage *storage, const Dataset *dataset, GArray *records, int threads,
                                 GError **error);

/* Adds the MANIFEST_RECORD_VERIFIED records to the manifest anew, so that no later run reads their files again. This
 * only saves time, so it gives up quietly in a folder that is read-only. */
void verification_save(Storage *storage, const Dataset *dataset, const DatasetShard *shard, const GArray *records);
