/* The manifest: the parameters of a data set, and a record of each finished file. Every run adds segments of its own
 * and changes none, so shards and repeated attempts need no lock. docs/generating.md gives the format. */
#pragma once

#include "storage/storage.h"
#include "tpcds/dataset/plan/plan.h"

#define MANIFEST_FOLDER "_mr3ctl"
#define MANIFEST_SPEC_PATH MANIFEST_FOLDER "/dataset.json"

enum { MANIFEST_VERSION = 1 };

/* Leaves spec->scale 0 when the folder has no manifest. One of another version is ERROR_USAGE. */
MUST_CHECK bool manifest_read_spec(Storage *storage, DatasetSpec *spec, GError **error);

/* The same from the text of that file. `location` is for error messages. */
MUST_CHECK bool manifest_parse_spec(const GString *text, const char *location, DatasetSpec *spec, GError **error);

/* Commits them, and does not flush. */
MUST_CHECK bool manifest_write_spec(Storage *storage, const DatasetSpec *spec, GError **error);

typedef enum {
    MANIFEST_RECORD_TRUSTED,  /* its file has the right size, and is taken to be as it was written */
    MANIFEST_RECORD_SUSPECT,  /* its file must be read */
    MANIFEST_RECORD_VERIFIED, /* this process has read its file, and found the checksum */
    MANIFEST_RECORD_DAMAGED,  /* this process has read its file, and found another */
} ManifestRecordState;

typedef struct {
    FileRange range;
    int64_t rows, bytes; /* a piece without rows has no file */
    uint64_t checksum;
    const char *summary_file; /* holds its packed column summaries; NULL when none were gathered */
    size_t summary_offset, summary_length;
    int64_t synced_at; /* when its segment was written, as in StorageEntry; 0 if its file was not synced first */
    ManifestRecordState state;
} ManifestRecord;

/* Sums an array of ManifestRecord by table. */
void manifest_records_sum(const GArray *records, DatasetTotals tables[TPCDS_TABLE_COUNT]);

typedef struct {
    GArray *records;     /* of ManifestRecord, sorted by piece; of equal pieces the newest is first */
    TableSet tables;     /* those that any run set out to write */
    DatasetShard latest; /* of the newest segment; all zeros when there is none */
    bool begun;          /* the share that it was read for has a segment */
    GStringChunk *names;
} Manifest;

/* Given a share, passes over the segments of its sibling shards. Damaged segments count as absent. */
MUST_CHECK Manifest *manifest_read(Storage *storage, const Dataset *dataset, const DatasetShard *shard, GError **error);
void manifest_free(Manifest *manifest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Manifest, manifest_free)

/* The bytes of a record's summary_file. */
MUST_CHECK GString *manifest_read_summaries(Storage *storage, const char *summary_file, GError **error);

/* Removes the segments, and leaves the parameters. */
MUST_CHECK bool manifest_clear(Storage *storage, GError **error);

/* Collects records from any number of threads, and saves them as a segment every few seconds. */
typedef struct ManifestJournal ManifestJournal;

ManifestJournal *manifest_journal_new(Storage *storage, const Dataset *dataset, const DatasetShard *shard);
void manifest_journal_free(ManifestJournal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ManifestJournal, manifest_journal_free)

/* Commits a segment without records, which tells later readers what this run means to write. */
MUST_CHECK bool manifest_journal_begin(ManifestJournal *journal, GError **error);

/* The record's file must have been committed. `summaries` are packed, or empty. */
MUST_CHECK bool manifest_journal_add(ManifestJournal *journal, const ManifestRecord *record, const GString *summaries,
                                     GError **error);

/* Saves the records that are waiting, and returns once they and their files are in place. */
MUST_CHECK bool manifest_journal_flush(ManifestJournal *journal, GError **error);
