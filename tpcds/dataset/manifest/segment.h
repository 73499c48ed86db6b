/* How a segment of the manifest is stored, for manifest.c, which reads segments, and journal.c, which writes them.
 *
 * A segment is a text file of records, and perhaps a second file with those records' column summaries. The two share a
 * stem, "_mr3ctl/files-ID-TABLES-I-of-N", which names the shard that wrote them. */
#pragma once

#include "tpcds/dataset/manifest/manifest.h"

#define MANIFEST_RECORDS_SUFFIX ".tsv"
#define MANIFEST_SUMMARIES_SUFFIX ".stats"

enum { MANIFEST_SEGMENT_LIMIT = 64 << 20 };

/* A stem that no other segment has. Later ones sort later. Free it with g_free. */
char *manifest_segment_new_stem(const DatasetShard *shard);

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
