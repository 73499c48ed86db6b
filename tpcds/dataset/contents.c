#include "tpcds/dataset/contents.h"

#include "base/decimal.h"

#include <inttypes.h>

#define SPARK_PREFIX "spark.sql.statistics."

enum {
    UNIX_EPOCH_JULIAN = 719163, /* in GDate's count of days */
    JAVA_ROW_BYTES = 4,
    LONGEST_VALUE = 1024,
};

static void partition_clear(void *partition)
{
    g_free(((Partition *)partition)->summaries);
}

Contents *contents_new(const Dataset *dataset, const Storage *storage, const char *database, const TpcdsTable *table)
{
    Contents *contents = g_new(Contents, 1);
    *contents = (Contents){
        .dataset = dataset,
        .database = database,
        .table = table,
        .location = g_strconcat(storage_uri(storage), "/", table->name, NULL),
        .partitioned = dataset_partitions(dataset, table),
        .fields = dataset_file_fields(dataset, table),
        .partitions = g_array_new(false, false, sizeof(Partition)),
    };
    contents->whole =
        (Partition){ .value = DATASET_PARTITION_NONE, .summaries = g_new0(ColumnSummary, contents->fields->len) };
    g_array_set_clear_func(contents->partitions, partition_clear);
    return contents;
}

void contents_free(Contents *contents)
{
    if (!contents)
        return;
    partition_clear(&contents->whole);
    g_array_unref(contents->partitions);
    g_array_unref(contents->fields);
    g_free(contents->location);
    g_free(contents);
}

/* ---- Reading */

typedef struct {
    const ManifestRecord *record;
    guint partition;
} Source;

/* Returns the index of the record's partition. */
static guint count_record(Contents *contents, const ManifestRecord *record)
{
    DatasetTotals file = { .files = 1, .rows = record->rows, .bytes = record->bytes };
    dataset_totals_add(&contents->whole.totals, &file);
    GArray *partitions = contents->partitions;
    if (!contents->partitioned)
        return 0;
    if (!partitions->len ||
        g_array_index(partitions, Partition, partitions->len - 1).value != record->range.partition) {
        Partition next = { .value = record->range.partition,
                           .summaries = g_new0(ColumnSummary, contents->fields->len) };
        g_array_append_val(partitions, next);
    }
    dataset_totals_add(&g_array_index(partitions, Partition, partitions->len - 1).totals, &file);
    return partitions->len - 1;
}

static bool fits_rows(const ColumnSummary *summary, int64_t rows)
{
    return summary->values >= 0 && summary->values <= rows && summary->nulls == rows - summary->values &&
           summary->total_length >= 0 && summary->total_length <= summary->values * LONGEST_VALUE;
}

static bool merge_summaries(Contents *contents, const Source *source, const GString *bytes)
{
    const ManifestRecord *record = source->record;
    if (record->summary_offset + record->summary_length > bytes->len)
        return false;
    const uint8_t *cursor = (const uint8_t *)bytes->str + record->summary_offset;
    const uint8_t *end = cursor + record->summary_length;
    for (guint i = 0; i < contents->fields->len; i++) {
        ColumnSummary summary;
        if (!summary_unpack(&summary, &cursor, end) || !fits_rows(&summary, record->rows))
            return false;
        summary_merge(&contents->whole.summaries[i], &summary);
        if (contents->partitioned)
            summary_merge(&g_array_index(contents->partitions, Partition, source->partition).summaries[i], &summary);
    }
    return cursor == end;
}

typedef struct {
    Contents *contents;
    const GArray *sources;
} Merging;

static bool merge_file(void *context, const char *file, const GString *bytes)
{
    const Merging *merging = context;
    bool fits = true;
    for (guint i = 0; fits && i < merging->sources->len; i++) {
        const Source *source = &g_array_index(merging->sources, Source, i);
        fits = source->record->summary_file != file || merge_summaries(merging->contents, source, bytes);
    }
    return fits;
}

/* Adds to `sources`, unless it is NULL, the records that have summaries. */
static void count_records(Contents *contents, const DatasetFiles *files, GArray *sources)
{
    for (guint i = 0; i < files->listing->records->len; i++) {
        const ManifestRecord *record = &g_array_index(files->listing->records, ManifestRecord, i);
        if (record->range.table != contents->table || !record->rows)
            continue;
        Source source = { record, count_record(contents, record) };
        if (sources && record->summary_file)
            g_array_append_val(sources, source);
    }
}

Contents *contents_count(const DatasetFiles *files, const char *database, const TpcdsTable *table)
{
    Contents *contents = contents_new(files->dataset, files->storage, database, table);
    count_records(contents, files, NULL);
    return contents;
}

Contents *contents_read(const DatasetFiles *files, const char *database, const TpcdsTable *table, GError **error)
{
    g_autoptr(Contents) contents = contents_new(files->dataset, files->storage, database, table);
    g_autoptr(GArray) sources = g_array_new(false, false, sizeof(Source));
    count_records(contents, files, sources);
    bool read =
        dataset_files_read_summaries(files, table_set_of(table), merge_file, &(Merging){ contents, sources }, error);
    return read ? g_steal_pointer(&contents) : NULL;
}

/* ---- Parameters */

GHashTable *parameters_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

static void put(GHashTable *parameters, const char *prefix, const char *key, char *value)
{
    g_hash_table_insert(parameters, g_strconcat(prefix, key, NULL), value);
}

static char *number(int64_t value)
{
    return g_strdup_printf("%" PRId64, value);
}

GHashTable *contents_serde_parameters(const Contents *contents)
{
    GHashTable *parameters = parameters_new();
    if (contents->dataset->spec.format == DATASET_TEXTFILE) {
        put(parameters, "", "field.delim", g_strnfill(1, FORMAT_TEXT_DELIMITER));
        put(parameters, "", "serialization.null.format", g_strdup(""));
    }
    return parameters;
}

/* Hive's rawDataSize: for text its bytes without the line ends, and otherwise what Java objects would take. */
static int64_t raw_size(const Contents *contents, const Partition *partition)
{
    static const int64_t value_bytes[] = {
        [TYPE_INT] = 4, [TYPE_BIGINT] = 8, [TYPE_DECIMAL] = 112, [TYPE_DATE] = 56, [TYPE_CHAR] = 84, [TYPE_VARCHAR] = 84
    };
    if (contents->dataset->spec.format == DATASET_TEXTFILE)
        return partition->totals.bytes - partition->totals.rows;
    int64_t bytes = partition->totals.rows * JAVA_ROW_BYTES;
    for (guint i = 0; i < contents->fields->len; i++) {
        const ColumnSummary *summary = &partition->summaries[i];
        const Field *field = &g_array_index(contents->fields, Field, i);
        /* ORC counts one empty string in a column of NULLs. */
        int64_t values = field->kind == VALUES_TEXT ? MAX(summary->values, 1) : summary->values;
        bytes += values * (value_bytes[field->type] + summary->total_length / MAX(values, 1));
    }
    return bytes;
}

void contents_add_hive_statistics(const Contents *contents, const Partition *partition, bool columns,
                                  GHashTable *parameters)
{
    put(parameters, "", "numRows", number(partition->totals.rows));
    put(parameters, "", "numFiles", number(partition->totals.files));
    put(parameters, "", "numFilesErasureCoded", number(0));
    put(parameters, "", "totalSize", number(partition->totals.bytes));
    put(parameters, "", "rawDataSize", number(raw_size(contents, partition)));
    GString *accurate = g_string_new("{\"BASIC_STATS\":\"true\"");
    for (guint i = 0; columns && i < contents->fields->len; i++)
        g_string_append_printf(accurate, "%s\"%s\":\"true\"", i ? "," : ",\"COLUMN_STATS\":{",
                               g_array_index(contents->fields, Field, i).name);
    g_string_append(accurate, columns ? "}}" : "}");
    put(parameters, "", "COLUMN_STATS_ACCURATE", g_string_free(accurate, false));
}

static char *spark_value(const Field *field, int64_t value)
{
    if (field->type == TYPE_DECIMAL) {
        char text[DECIMAL_TEXT_SIZE];
        return g_strndup(text, decimal_format(text, decimal_from_int64(value), field->scale));
    }
    if (field->type != TYPE_DATE)
        return number(value);
    GDate date = { 0 };
    g_date_set_julian(&date, (guint32)(value + UNIX_EPOCH_JULIAN));
    return g_strdup_printf("%04d-%02d-%02d", g_date_get_year(&date), g_date_get_month(&date), g_date_get_day(&date));
}

static void add_spark_column(const Field *field, const ColumnSummary *summary, int64_t distinct, GHashTable *parameters)
{
    g_autofree char *prefix = g_strconcat(SPARK_PREFIX "colStats.", field->name, ".", NULL);
    bool text = field->kind == VALUES_TEXT;
    int64_t width = text ? 20 : field->type == TYPE_INT || field->type == TYPE_DATE ? 4 : 8; /* Spark's defaults */
    bool measured = text && summary->values > 0;
    put(parameters, prefix, "version", number(2));
    put(parameters, prefix, "distinctCount", number(MIN(distinct, summary->values)));
    put(parameters, prefix, "nullCount", number(summary->nulls));
    put(parameters, prefix, "avgLen",
        number(measured ? (summary->total_length + summary->values - 1) / summary->values : width));
    put(parameters, prefix, "maxLen", number(measured ? summary->max_length : width));
    if (!text && summary->values > 0) {
        put(parameters, prefix, "min", spark_value(field, summary->min));
        put(parameters, prefix, "max", spark_value(field, summary->max));
    }
}

static void add_spark_partition_key(const Contents *contents, GHashTable *parameters)
{
    ColumnSummary summary = { 0 };
    int64_t dates = 0;
    for (guint i = 0; i < contents->partitions->len; i++) {
        const Partition *partition = &g_array_index(contents->partitions, Partition, i);
        if (partition->value == DATASET_PARTITION_NULL) {
            summary.nulls = partition->totals.rows;
            continue;
        }
        summary.values += partition->totals.rows;
        summary.min = dates++ ? summary.min : partition->value;
        summary.max = partition->value;
    }
    add_spark_column(&contents->table->fields[0], &summary, dates, parameters);
}

void contents_add_spark_statistics(const Contents *contents, GHashTable *parameters)
{
    put(parameters, SPARK_PREFIX, "numRows", number(contents->whole.totals.rows));
    put(parameters, SPARK_PREFIX, "totalSize", number(contents->whole.totals.bytes));
    for (guint i = 0; i < contents->fields->len; i++) {
        const ColumnSummary *summary = &contents->whole.summaries[i];
        add_spark_column(&g_array_index(contents->fields, Field, i), summary, summary_distinct(summary), parameters);
    }
    if (contents->partitioned)
        add_spark_partition_key(contents, parameters);
}
