/* How a segment of the manifest is stored, for manifest.c, which reads segments, and journal.c, which writes them.
 *
 * A segment is a text file of records, and perhaps a second file with those records' column summaries. The two share a
 * stem, "_mr3ctl/files-ID-TABLES-I-of-N", which names the shard that wrote them. The ID is a time and the number of
 * the run. A run's file of sketches and a shard's mark of being done have names of the same form. */
#pragma once

#include "tpcds/dataset/manifest/manifest.h"

#define MANIFEST_RECORDS_SUFFIX ".tsv"
#define MANIFEST_SUMMARIES_SUFFIX ".stats"
#define MANIFEST_SKETCHES_SUFFIX ".theta"

enum { MANIFEST_SEGMENT_LIMIT = 64 << 20 };

/* A stem that no other segment has. Later ones sort later. `run` is a random number. Free it with g_free. */
char *manifest_segment_new_stem(const DatasetShard *shard, uint32_t run);

/* The time in a segment's stem or path, in microseconds since 1970. */
int64_t manifest_segment_time(const char *path);

/* The file of sketches of the run that wrote a segment, given its stem or path. Free it with g_free. */
char *manifest_segment_sketches_path(const char *path);

/* Free it with g_free. */
char *manifest_segment_done_path(const DatasetShard *shard);

/* False unless the path is that of one of a segment's files. */
bool manifest_segment_parse_path(const char *path, DatasetShard *shard);

/* Whether the segment was written only after its data files were durable. */
bool manifest_segment_is_synced(const char *path);

/* Each of a segment's files ends in a line with the checksum of all that precedes it. */
void manifest_segment_append_checksum(GString *bytes);

/* Takes that line off. False when the file is damaged. */
MUST_CHECK bool manifest_segment_strip_checksum(GString *bytes);

/* A record's line, with its line end. Free it with g_free. */
char *manifest_segment_format_record(const Dataset *dataset, const ManifestRecord *record, size_t summary_length);

/* The reverse, without the line end. It leaves alone the fields that the line does not hold. */
MUST_CHECK bool manifest_segment_parse_record(const Dataset *dataset, const char *line, ManifestRecord *record);
