#include "tpcds/dataset/plan/file_range.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#define FILE_TARGET_BYTES (256.0 * 1024 * 1024)

/* The unit of cost is the time to write one byte of a sales table's text. These are the measured costs of a byte of a
 * table with strings, and of searching one ticket for lines without a date. */
enum { STRINGS_COST = 4, TICKET_COST = 20 };

/* The mean bytes of a row at scale 1, indexed by the table's id. They decide into how many files a large date is split,
 * and so the files' names: a change to them needs a new MANIFEST_VERSION. */
static const struct {
    double text, zstd[2], uncompressed[2]; /* the pairs are in the order of measured_formats */
} row_bytes[TPCDS_TABLE_COUNT] = {
    { 315, { 200, 250 }, { 300, 350 } }, /* call_center */
    { 139, { 34, 37 }, { 93, 108 } },    /* catalog_page */
    { 149, { 50, 58 }, { 53, 90 } },     /* catalog_returns */
    { 205, { 52, 53 }, { 54, 71 } },     /* catalog_sales */
    { 132, { 38, 46 }, { 63, 90 } },     /* customer */
    { 110, { 13, 15 }, { 32, 43 } },     /* customer_address */
    { 42, { 0.1, 3.3 }, { 0.9, 8.8 } },  /* customer_demographics */
    { 141, { 2.2, 14 }, { 20, 45 } },    /* date_dim */
    { 21, { 0.2, 3 }, { 1, 9 } },        /* household_demographics */
    { 16, { 5, 10 }, { 5, 12 } },        /* income_band */
    { 20, { 1.3, 3.5 }, { 1.7, 5 } },    /* inventory */
    { 281, { 63, 67 }, { 169, 190 } },   /* item */
    { 124, { 30, 35 }, { 70, 95 } },     /* promotion */
    { 34, { 10, 12 }, { 32, 45 } },      /* reason */
    { 56, { 50, 55 }, { 60, 70 } },      /* ship_mode */
    { 263, { 120, 150 }, { 250, 300 } }, /* store */
    { 114, { 38, 44 }, { 40, 62 } },     /* store_returns */
    { 135, { 34, 35 }, { 38, 50 } },     /* store_sales */
    { 59, { 0.7, 6 }, { 17, 33 } },      /* time_dim */
    { 117, { 100, 110 }, { 115, 130 } }, /* warehouse */
    { 96, { 20, 25 }, { 30, 50 } },      /* web_page */
    { 137, { 49, 60 }, { 51, 95 } },     /* web_returns */
    { 204, { 52, 52 }, { 53, 69 } },     /* web_sales */
    { 292, { 120, 150 }, { 250, 300 } }, /* web_site */
};

/* The formats that have been measured. Any other is estimated as if it were text. */
typedef struct {
    const Format *format;
    double column_bytes; /* of a file's footer, for each of its columns */
} MeasuredFormat;

static const MeasuredFormat measured_formats[] = {
    { .format = &format_orc, .column_bytes = 90 },
    { .format = &format_parquet, .column_bytes = 210 },
};

static const MeasuredFormat *find_measured(const Format *format)
{
    for (size_t i = 0; i < G_N_ELEMENTS(measured_formats); i++) {
        if (measured_formats[i].format == format)
            return &measured_formats[i];
    }
    return NULL;
}

static double bytes_per_row(const Dataset *dataset, const TpcdsTable *table)
{
    const DatasetSpec *spec = &dataset->spec;
    int i = table->id;
    /* Each tenfold scale adds a digit to the keys, which makes text 3% larger and the columnar formats 1.5%. */
    int digits = 0;
    for (int scale = 10; scale <= spec->scale; scale *= 10)
        digits++;
    const MeasuredFormat *measured = find_measured(spec->format);
    if (!measured)
        return (1 + 0.03 * digits) * row_bytes[i].text;
    double growth = 1 + 0.015 * digits;
    size_t format = (size_t)(measured - measured_formats);
    double zstd = row_bytes[i].zstd[format], uncompressed = row_bytes[i].uncompressed[format];
    if (spec->compression == FORMAT_COMPRESSION_NONE)
        return growth * uncompressed;
    if (spec->compression == FORMAT_COMPRESSION_SNAPPY || spec->compression == FORMAT_COMPRESSION_LZ4)
        return growth * ((zstd + uncompressed) / 2);
    return growth * zstd;
}

static double expected_partition_rows(const Tpcds *tpcds, const TpcdsTable *table, int32_t partition)
{
    if (partition == DATASET_PARTITION_NONE)
        return tpcds_expected_rows(tpcds, table);
    if (partition == DATASET_PARTITION_NULL)
        return tpcds_expected_undated_rows(tpcds, table);
    return tpcds_expected_date_rows(tpcds, table, partition);
}

double file_range_expected_rows(const Dataset *dataset, const FileRange *range)
{
    double whole = expected_partition_rows(dataset->tpcds, range->table, range->partition);
    return whole * (double)(range->end - range->first) / (double)MAX(range->extent, 1);
}

double file_range_expected_bytes(const Dataset *dataset, const FileRange *range)
{
    double rows = file_range_expected_rows(dataset, range);
    const MeasuredFormat *measured = find_measured(dataset->spec.format);
    double footer = measured ? measured->column_bytes * (double)range->table->field_count : 0;
    return rows * bytes_per_row(dataset, range->table) + footer * MIN(rows, 1);
}

static bool has_strings(const TpcdsTable *table)
{
    bool found = false;
    for (size_t i = 0; i < table->field_count; i++)
        found |= table->fields[i].kind == FORMAT_VALUES_STRING;
    return found;
}

double file_range_cost(const Dataset *dataset, const FileRange *range)
{
    double text = file_range_expected_rows(dataset, range) * row_bytes[range->table->id].text;
    double searched = range->partition == DATASET_PARTITION_NULL ? (double)(range->end - range->first) : 0;
    return text * (has_strings(range->table) ? STRINGS_COST : 1) + searched * TICKET_COST;
}

static int64_t files_needed(const Dataset *dataset, const FileRange *range)
{
    return (int64_t)fmax(1, ceil(file_range_expected_bytes(dataset, range) / FILE_TARGET_BYTES));
}

int64_t file_range_file_count(const Dataset *dataset, const FileRange *whole)
{
    /* A date's positions are its files. */
    return whole->partition > DATASET_PARTITION_NULL ? whole->extent : MIN(files_needed(dataset, whole), whole->extent);
}

FileRange file_range_of_file(const FileRange *whole, int64_t index, int64_t count)
{
    FileRange range = *whole;
    range.first = whole->extent * index / count;
    range.end = whole->extent * (index + 1) / count;
    return range;
}

FileRange file_range_of_partition(const Dataset *dataset, const TpcdsTable *table, int32_t partition)
{
    FileRange range = { .table = table, .partition = partition, .end = 1, .extent = 1 };
    int64_t extent =
        partition > DATASET_PARTITION_NULL ? files_needed(dataset, &range) : tpcds_source_rows(dataset->tpcds, table);
    range.end = range.extent = extent;
    return range;
}

static int compare_partitions(const FileRange *a, const FileRange *b)
{
    return a->table != b->table ? (int)(a->table - b->table) : a->partition - b->partition;
}

int file_range_compare(const void *a, const void *b)
{
    const FileRange *one = a, *other = b;
    int order = compare_partitions(one, other);
    int64_t gap = one->first != other->first ? one->first - other->first : other->end - one->end;
    return order ? order : (gap > 0) - (gap < 0);
}

bool file_range_precedes(const FileRange *a, const FileRange *b)
{
    int order = compare_partitions(a, b);
    return order < 0 || (order == 0 && a->end <= b->first);
}

int file_range_compare_overlap(const void *a, const void *b)
{
    return file_range_precedes(b, a) - file_range_precedes(a, b);
}

TableSet file_ranges_tables(const GArray *ranges)
{
    TableSet tables = 0;
    for (guint i = 0; i < ranges->len; i++)
        tables |= table_set_of(g_array_index(ranges, FileRange, i).table);
    return tables;
}

char *dataset_partition_text(int32_t partition)
{
    return partition == DATASET_PARTITION_NULL ? g_strdup(DATASET_NULL_PARTITION_TEXT)
                                               : g_strdup_printf("%d", partition);
}

static char *partition_folder(const TpcdsTable *table, int32_t partition)
{
    if (partition == DATASET_PARTITION_NONE)
        return g_strdup(table->name);
    g_autofree char *value = dataset_partition_text(partition);
    return g_strconcat(table->name, "/", table->fields[0].name, "=", value, NULL);
}

/* ---- Hive's names for the files of a transactional table: BUCKET_0, and then BUCKET_0_copy_N. */

enum { HIVE_BUCKET_LIMIT = 4096 }; /* a row's id has 12 bits for the number with which its file's name starts */

#define HIVE_COPY "_copy_"

static char *hive_path(const Dataset *dataset, const FileRange *range, const char *folder)
{
    FileRange whole = file_range_of_partition(dataset, range->table, range->partition);
    int64_t index = (range->first * file_range_file_count(dataset, &whole) + whole.extent - 1) / whole.extent;
    int bucket = (int)(index % HIVE_BUCKET_LIMIT), copy = (int)(index / HIVE_BUCKET_LIMIT);
    if (copy == 0)
        return g_strdup_printf("%s/%06d_0", folder, bucket);
    return g_strdup_printf("%s/%06d_0" HIVE_COPY "%d", folder, bucket, copy);
}

/* Narrows the range of a whole partition to the file of this name. */
static bool parse_hive_name(const Dataset *dataset, const char *name, FileRange *range)
{
    const char *copy_text = strstr(name, HIVE_COPY);
    int64_t count = file_range_file_count(dataset, range);
    uint64_t bucket = g_ascii_strtoull(name, NULL, 10);
    uint64_t copy = copy_text ? g_ascii_strtoull(copy_text + strlen(HIVE_COPY), NULL, 10) : 0;
    uint64_t index = copy * HIVE_BUCKET_LIMIT + bucket;
    if (index >= (uint64_t)count)
        return false;
    *range = file_range_of_file(range, (int64_t)index, count);
    return true;
}

/* ---- Paths */

char *file_range_path(const Dataset *dataset, const FileRange *range)
{
    g_autofree char *folder = partition_folder(range->table, range->partition);
    if (dataset_traits(dataset)->is_transactional)
        return hive_path(dataset, range, folder);
    int digits = snprintf(NULL, 0, "%" PRId64, range->extent);
    return g_strdup_printf("%s/part-%0*" PRId64 "-%0*" PRId64 "-of-%" PRId64 "%s", folder, digits, range->first, digits,
                           range->end, range->extent, dataset->spec.format->extension);
}

const TpcdsTable *dataset_path_table(const char *path)
{
    g_autofree char *folder = g_strndup(path, strcspn(path, "/"));
    return tpcds_table_find(folder);
}

/* DATASET_NULL_PARTITION_TEXT is not a number, so it reads as 0, which is DATASET_PARTITION_NULL. */
static bool parse_partition(const Dataset *dataset, const TpcdsTable *table, const char *path, int32_t *partition)
{
    *partition = DATASET_PARTITION_NONE;
    if (!dataset_partitions(dataset, table))
        return true;
    const char *equals = strchr(path, '=');
    int64_t date = equals ? g_ascii_strtoll(equals + 1, NULL, 10) : DATASET_PARTITION_NONE;
    int32_t first, last;
    tpcds_date_bounds(dataset->tpcds, table, &first, &last);
    *partition = (int32_t)date;
    return date == DATASET_PARTITION_NULL || (date >= first && date <= last);
}

/* Narrows the range of a whole partition to the positions that the name gives. */
static bool parse_own_name(const char *name, FileRange *range)
{
    if (!g_str_has_prefix(name, "part-"))
        return false;
    char *rest;
    range->first = g_ascii_strtoll(name + strlen("part-"), &rest, 10);
    range->end = *rest ? g_ascii_strtoll(rest + 1, NULL, 10) : 0;
    return range->first >= 0 && range->first < range->end && range->end <= range->extent;
}

/* Reads the numbers loosely, and then accepts the path only if we would have spelt it so. */
bool file_range_parse(const Dataset *dataset, const char *path, FileRange *range)
{
    const TpcdsTable *table = dataset_path_table(path);
    const char *slash = strrchr(path, '/');
    int32_t partition;
    if (!table || !slash || !parse_partition(dataset, table, path, &partition))
        return false;
    *range = file_range_of_partition(dataset, table, partition);
    bool parsed = dataset_traits(dataset)->is_transactional ? parse_hive_name(dataset, slash + 1, range)
                                                            : parse_own_name(slash + 1, range);
    g_autofree char *ours = parsed ? file_range_path(dataset, range) : NULL;
    return g_strcmp0(ours, path) == 0;
}

const char *dataset_path_in_table(const char *path)
{
    return strchr(path, '/') + 1;
}

char *dataset_table_location(const char *location, const TpcdsTable *table)
{
    return g_strconcat(location, "/", table->name, NULL);
}
