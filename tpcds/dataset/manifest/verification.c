#include "tpcds/dataset/manifest/verification.h"

#include "base/interrupt.h"
#include "base/log.h"
#include "base/pool.h"
#include "tpcds/dataset/manifest/checksum.h"
#include "tpcds/dataset/manifest/journal.h"
#include "tpcds/dataset/progress.h"

enum { REPORT_BYTES = 16 << 20 };

typedef struct {
    Storage *storage;
    const Dataset *dataset;
    GPtrArray *suspects; /* of ManifestRecord * */
    Progress progress;
} Verification;

typedef struct {
    Checksum *checksum;
    Progress *progress;
    int64_t unreported;
} FileReading;

static bool consume(void *context, const void *data, size_t length, GError **error)
{
    FileReading *reading = context;
    checksum_add(reading->checksum, data, length);
    reading->unreported += (int64_t)length;
    if (reading->unreported >= REPORT_BYTES) {
        progress_add(reading->progress, reading->unreported, reading->unreported);
        reading->unreported = 0;
    }
    return interrupt_check(error);
}

static bool verify_file(void *context, size_t task, int worker G_GNUC_UNUSED, GError **error)
{
    Verification *verification = context;
    ManifestRecord *record = verification->suspects->pdata[task];
    g_autofree char *path = file_range_path(verification->dataset, &record->range);
    FileReading reading = { .checksum = checksum_begin(), .progress = &verification->progress };
    bool read = storage_read(verification->storage, path, consume, &reading, error);
    record->state =
        checksum_end(reading.checksum) == record->checksum ? MANIFEST_RECORD_VERIFIED : MANIFEST_RECORD_DAMAGED;
    progress_add(reading.progress, reading.unreported, reading.unreported);
    return read;
}

bool verification_run(Storage *storage, const Dataset *dataset, GArray *records, int threads, GError **error)
{
    g_autoptr(GPtrArray) suspects = g_ptr_array_new();
    double bytes = 0;
    for (guint i = 0; i < records->len; i++) {
        ManifestRecord *record = &g_array_index(records, ManifestRecord, i);
        if (record->state == MANIFEST_RECORD_SUSPECT) {
            g_ptr_array_add(suspects, record);
            bytes += (double)record->bytes;
        }
    }
    if (suspects->len)
        log_debug("Reading %u files to compare their checksums", suspects->len);
    Verification verification = { .storage = storage, .dataset = dataset, .suspects = suspects };
    progress_start(&verification.progress, "Verifying", bytes);
    return pool_run(MAX(threads, storage_parallelism(storage)), suspects->len, verify_file, &verification, error);
}

void verification_save(Storage *storage, const Dataset *dataset, const DatasetShard *shard, const GArray *records)
{
    g_autoptr(ManifestJournal) journal = manifest_journal_new(storage, dataset, shard);
    g_autoptr(GString) no_summaries = g_string_new(NULL);
    g_autoptr(GError) failure = NULL;
    bool added = true;
    for (guint i = 0; added && i < records->len; i++) {
        const ManifestRecord *record = &g_array_index(records, ManifestRecord, i);
        if (record->state == MANIFEST_RECORD_VERIFIED)
            added = manifest_journal_add(journal, record, no_summaries, &failure);
    }
    if (!added || !manifest_journal_flush(journal, &failure))
        log_debug("The files will be read again next time: %s", failure->message);
}
