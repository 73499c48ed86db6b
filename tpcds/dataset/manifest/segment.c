#include "tpcds/dataset/manifest/segment.h"

#include <inttypes.h>
#include <xxhash.h>

#define STEM_PREFIX MANIFEST_FOLDER "/files-"
#define SYNCED_MARK "s-" /* follows the hexadecimal digits of a synced segment's id */

/* A bound on one file's rows and bytes, so that sums over a damaged manifest cannot overflow. */
#define COUNT_LIMIT (INT64_MAX >> 24)

enum { CHECKSUM_LINE_LENGTH = sizeof "xxh3 0123456789abcdef\n" - 1, TIME_DIGITS = 14 };

static char *format_stem(const char *id, const DatasetShard *shard)
{
    g_autofree char *tables = table_set_encode(shard->tables);
    return g_strdup_printf(STEM_PREFIX "%s" SYNCED_MARK "%s-%d-of-%d", id, tables, shard->index, shard->count);
}

char *manifest_segment_new_stem(const DatasetShard *shard, uint32_t run)
{
    g_autofree char *id = g_strdup_printf("%0*" PRIx64 "%08x", TIME_DIGITS, (uint64_t)g_get_real_time(), run);
    return format_stem(id, shard);
}

int64_t manifest_segment_time(const char *path)
{
    g_autofree char *digits = g_strndup(path + strlen(STEM_PREFIX), TIME_DIGITS);
    return g_ascii_strtoll(digits, NULL, 16);
}

char *manifest_segment_sketches_path(const char *path)
{
    const char *id = path + strlen(STEM_PREFIX), *run = id + strnlen(id, TIME_DIGITS);
    return g_strdup_printf(STEM_PREFIX "%.*s" MANIFEST_SKETCHES_SUFFIX, (int)strcspn(run, "."), run);
}

char *manifest_segment_done_path(const DatasetShard *shard)
{
    g_autofree char *stem = format_stem("0", shard);
    return g_strconcat(stem, ".done", NULL);
}

bool manifest_segment_parse_path(const char *path, DatasetShard *shard)
{
    enum { PREFIX, ID, TABLES, INDEX, OF, COUNT, SUFFIX, WORD_COUNT };
    g_auto(GStrv) words = g_strsplit_set(path, "-.", -1);
    if (!g_str_has_prefix(path, STEM_PREFIX) || g_strv_length(words) != WORD_COUNT)
        return false;
    guint64 tables, index, count;
    if (!g_ascii_string_to_unsigned(words[TABLES], 16, 1, TABLE_SET_ALL, &tables, NULL) ||
        !g_ascii_string_to_unsigned(words[COUNT], 10, 1, DATASET_MAX_SHARDS, &count, NULL) ||
        !g_ascii_string_to_unsigned(words[INDEX], 10, 0, count - 1, &index, NULL))
        return false;
    *shard = (DatasetShard){ .tables = tables, .index = (int)index, .count = (int)count };
    return true;
}

bool manifest_segment_is_synced(const char *path)
{
    return strstr(path + strlen(STEM_PREFIX), SYNCED_MARK) != NULL;
}

static char *checksum_line(const char *bytes, size_t length)
{
    return g_strdup_printf("xxh3 %016" PRIx64 "\n", XXH3_64bits(bytes, length));
}

void manifest_segment_append_checksum(GString *bytes)
{
    g_autofree char *line = checksum_line(bytes->str, bytes->len);
    g_string_append(bytes, line);
}

bool manifest_segment_strip_checksum(GString *bytes)
{
    if (bytes->len < CHECKSUM_LINE_LENGTH)
        return false;
    size_t length = bytes->len - CHECKSUM_LINE_LENGTH;
    g_autofree char *line = checksum_line(bytes->str, length);
    bool intact = g_str_equal(line, bytes->str + length);
    g_string_truncate(bytes, length);
    return intact;
}

char *manifest_segment_format_record(const Dataset *dataset, const ManifestRecord *record, size_t summary_length)
{
    g_autofree char *path = file_range_path(dataset, &record->range);
    return g_strdup_printf("%s\t%" PRId64 "\t%" PRId64 "\t%016" PRIx64 "\t%zu\n", path, record->rows, record->bytes,
                           record->checksum, summary_length);
}

bool manifest_segment_parse_record(const Dataset *dataset, const char *line, ManifestRecord *record)
{
    enum { PATH, ROWS, BYTES, CHECKSUM, SUMMARY_LENGTH, CELL_COUNT };
    g_auto(GStrv) cells = g_strsplit(line, "\t", -1);
    if (g_strv_length(cells) != CELL_COUNT || !file_range_parse(dataset, cells[PATH], &record->range))
        return false;
    if (!g_ascii_string_to_signed(cells[ROWS], 10, 0, COUNT_LIMIT, &record->rows, NULL) ||
        !g_ascii_string_to_signed(cells[BYTES], 10, 0, COUNT_LIMIT, &record->bytes, NULL))
        return false;
    guint64 summary_length;
    if (!g_ascii_string_to_unsigned(cells[CHECKSUM], 16, 0, UINT64_MAX, &record->checksum, NULL) ||
        !g_ascii_string_to_unsigned(cells[SUMMARY_LENGTH], 10, 0, MANIFEST_SEGMENT_LIMIT, &summary_length, NULL))
        return false;
    record->summary_length = summary_length;
    return true;
}
