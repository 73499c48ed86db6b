/* The manifest: the parameters of a data set, and a record of each finished file. The records are in segments. Every
 * run adds segments of its own (journal.h) and changes none, so shards and repeated attempts need no lock.
 * docs/generating.md gives the format. */
#pragma once

#include "storage/storage.h"
#include "tpcds/dataset/plan/plan.h"

#define MANIFEST_FOLDER "_mr3ctl"
#define MANIFEST_SPEC_PATH MANIFEST_FOLDER "/dataset.json"

/* Version 2 adds the table format. External tables are still written as version 1, which every release reads. */
enum { MANIFEST_VERSION = 2, MANIFEST_EXTERNAL_VERSION = 1 };

/* Leaves spec->scale 0 when the folder has no manifest. One of a newer version is ERROR_USAGE. */
MUST_CHECK bool manifest_read_spec(Storage *storage, DatasetSpec *spec, GError **error);

/* The same from the text of MANIFEST_SPEC_PATH. `location` is for error messages. */
MUST_CHECK bool manifest_parse_spec(const GString *text, const char *location, DatasetSpec *spec, GError **error);

/* Commits the parameters, and does not flush the storage. */
MUST_CHECK bool manifest_write_spec(Storage *storage, const DatasetSpec *spec, GError **error);

/* What this process knows about a record's file. It is not stored. */
typedef enum {
    MANIFEST_RECORD_TRUSTED,  /* the file has the right size, and is taken to be as it was written */
    MANIFEST_RECORD_SUSPECT,  /* the file must be read before it can be trusted */
    MANIFEST_RECORD_VERIFIED, /* the file has been read, and has the recorded checksum */
    MANIFEST_RECORD_DAMAGED,  /* the file has been read, and has another checksum */
} ManifestRecordState;

typedef struct {
    FileRange range;     /* comes first, so that file_range_compare orders records too */
    int64_t rows, bytes; /* a range without rows has no file */
    uint64_t checksum;
    const char *summary_file; /* holds its packed column summaries; NULL when none were gathered */
    size_t summary_offset, summary_length;
    int64_t synced_at; /* when its segment was written, as in StorageEntry; 0 if its file was not synced first */
    ManifestRecordState state;
} ManifestRecord;

static inline bool manifest_record_is_file_of(const ManifestRecord *record, const TpcdsTable *table)
{
    return record->range.table == table && record->rows > 0;
}

/* Sums an array of ManifestRecord by table. */
void manifest_records_sum(const GArray *records, DatasetTotals tables[TPCDS_TABLE_COUNT]);

typedef struct {
    GArray *records;         /* of ManifestRecord, sorted by range; of equal ranges the newest is first */
    TableSet tables;         /* those that any run set out to write */
    DatasetShard latest;     /* the shard of the newest segment; all zeros when there is none */
    bool shard_begun;        /* the shard that was given to manifest_read has a segment */
    int64_t begun_at;        /* the time of the oldest segment, in microseconds since 1970 */
    GPtrArray *sketch_files; /* the paths of the runs' files of sketches */
    GStringChunk *names;     /* owns the records' summary_file */
} Manifest;

/* With a shard, it skips the segments of the other shards of the same plan; with NULL, it reads all. Damaged segments
 * count as absent. */
MUST_CHECK Manifest *manifest_read(Storage *storage, const Dataset *dataset, const DatasetShard *shard, GError **error);
void manifest_free(Manifest *manifest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Manifest, manifest_free)

/* Each reader holds one file of summaries in memory. All of the files together can take gigabytes. */
enum { MANIFEST_SUMMARY_READERS = 16 };

/* The bytes of a record's summary_file, or of a file of sketches. */
MUST_CHECK GString *manifest_read_summaries(Storage *storage, const char *summary_file, GError **error);

/* Marks the shard as having written all its files, and finds out whether all the others have that mark too. Of shards
 * that end at the same time, at least one is the last. */
MUST_CHECK bool manifest_mark_done(Storage *storage, const DatasetShard *shard, bool *is_last, GError **error);

/* Where the receipt for a table's metadata is (metadata/receipt.h). Free it with g_free. */
char *manifest_receipt_path(const TpcdsTable *table);

/* Removes all that runs have added, and leaves the parameters. */
MUST_CHECK bool manifest_remove_segments(Storage *storage, GError **error);
