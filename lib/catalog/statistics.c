#include "catalog/statistics.h"

#include <inttypes.h>

#include "base/date.h"
#include "base/decimal.h"
#include "catalog/properties.h"

#define SPARK_PREFIX "spark.sql.statistics."

enum {
    JAVA_ROW_BYTES = 4,
    SPARK_COLUMN_STATISTICS_VERSION = 2,
};

static const struct {
    HmsStatisticsKind kind;
    int64_t java_bytes;  /* what Hive assumes that a value takes in memory, apart from the characters of a string */
    int64_t spark_bytes; /* the length that Spark assumes where it has measured none */
} types[] = {
    [FORMAT_TYPE_INT] = { .kind = HMS_LONG, .java_bytes = 4, .spark_bytes = 4 },
    [FORMAT_TYPE_BIGINT] = { .kind = HMS_LONG, .java_bytes = 8, .spark_bytes = 8 },
    [FORMAT_TYPE_DECIMAL] = { .kind = HMS_DECIMAL, .java_bytes = 112, .spark_bytes = 8 },
    [FORMAT_TYPE_DATE] = { .kind = HMS_DATE, .java_bytes = 56, .spark_bytes = 4 },
    [FORMAT_TYPE_CHAR] = { .kind = HMS_STRING, .java_bytes = 84, .spark_bytes = 20 },
    [FORMAT_TYPE_VARCHAR] = { .kind = HMS_STRING, .java_bytes = 84, .spark_bytes = 20 },
    [FORMAT_TYPE_STRING] = { .kind = HMS_STRING, .java_bytes = 84, .spark_bytes = 20 },
};

/* Takes over the value. */
static void set_text(GHashTable *properties, const char *prefix, const char *key, char *value)
{
    g_hash_table_insert(properties, g_strconcat(prefix, key, NULL), value);
}

static void set_number(GHashTable *properties, const char *prefix, const char *key, int64_t value)
{
    set_text(properties, prefix, key, g_strdup_printf("%" PRId64, value));
}

/* ---- Hive */

/* Hive's rawDataSize: for text its bytes without the line ends, and otherwise what Java objects would take. */
static int64_t raw_data_size(const CatalogTable *table, const CatalogStatistics *statistics)
{
    if (table->format->is_text)
        return statistics->bytes - statistics->rows;
    int64_t bytes = statistics->rows * JAVA_ROW_BYTES;
    for (guint i = 0; i < table->columns->len; i++) {
        const FormatColumnSummary *summary = &statistics->columns[i];
        const FormatField *field = &catalog_table_column(table, i)->field;
        /* ORC counts one empty string in a column of NULLs. */
        int64_t values = field->kind == FORMAT_VALUES_STRING ? MAX(summary->values, 1) : summary->values;
        bytes += values * (types[field->type].java_bytes + summary->total_length / MAX(values, 1));
    }
    return bytes;
}

void catalog_statistics_mark_accurate(const CatalogTable *table, bool with_columns, GHashTable *properties)
{
    GString *json = g_string_new("{\"BASIC_STATS\":\"true\"");
    if (with_columns) {
        g_string_append(json, ",\"COLUMN_STATS\":{");
        for (guint i = 0; i < table->columns->len; i++)
            g_string_append_printf(json, "%s\"%s\":\"true\"", i ? "," : "", catalog_table_column(table, i)->field.name);
        g_string_append_c(json, '}');
    }
    g_string_append_c(json, '}');
    set_text(properties, "", CATALOG_PROPERTY_ACCURACY, g_string_free(json, false));
}

void catalog_statistics_add_hive(const CatalogTable *table, const CatalogStatistics *statistics, bool with_columns,
                                 GHashTable *properties)
{
    set_number(properties, "", "numRows", statistics->rows);
    set_number(properties, "", "numFiles", statistics->files);
    set_number(properties, "", "numFilesErasureCoded", 0);
    set_number(properties, "", "totalSize", statistics->bytes);
    set_number(properties, "", "rawDataSize", raw_data_size(table, statistics));
    catalog_statistics_mark_accurate(table, with_columns, properties);
}

void catalog_statistics_describe_column(const void *context, size_t partition, size_t column,
                                        HmsColumnStatistics *statistics)
{
    const CatalogTable *table = context;
    const FormatField *field = &catalog_table_column(table, column)->field;
    const CatalogStatistics *source =
        table->partition_key ? &catalog_table_partition(table, partition)->statistics : &table->statistics;
    const FormatColumnSummary *summary = &source->columns[column];
    *statistics = (HmsColumnStatistics){
        .kind = types[field->type].kind,
        .nulls = summary->nulls,
        .distinct = table->distinct ? MIN(table->distinct[column], summary->values) : format_summary_distinct(summary),
        .bounded = summary->values > 0,
        .low = summary->min,
        .high = summary->max,
        .scale = field->scale,
        .max_length = summary->max_length,
        .mean_length = (double)summary->total_length / (double)MAX(source->rows, 1),
        .sketch = statistics->sketch,
    };
    if (!table->distinct)
        hll_serialize(&summary->sketch, statistics->sketch);
}

/* ---- Spark */

static char *spark_bound(const FormatField *field, int64_t value)
{
    if (field->type == FORMAT_TYPE_DECIMAL) {
        char text[DECIMAL_TEXT_SIZE];
        return g_strndup(text, decimal_format(text, decimal_from_int64(value), field->scale));
    }
    if (field->type == FORMAT_TYPE_DATE) {
        Date date = date_from_days((int32_t)value);
        return g_strdup_printf("%04d-%02d-%02d", date.year, date.month, date.day);
    }
    return g_strdup_printf("%" PRId64, value);
}

static void add_spark_column(const FormatField *field, const FormatColumnSummary *summary, int64_t distinct,
                             bool has_bounds, GHashTable *properties)
{
    g_autofree char *prefix = g_strconcat(SPARK_PREFIX "colStats.", field->name, ".", NULL);
    int64_t mean_length = types[field->type].spark_bytes, max_length = mean_length;
    if (field->kind == FORMAT_VALUES_STRING && summary->values > 0) {
        mean_length = (summary->total_length + summary->values - 1) / summary->values;
        max_length = summary->max_length;
    }
    set_number(properties, prefix, "version", SPARK_COLUMN_STATISTICS_VERSION);
    set_number(properties, prefix, "distinctCount", MIN(distinct, summary->values));
    set_number(properties, prefix, "nullCount", summary->nulls);
    set_number(properties, prefix, "avgLen", mean_length);
    set_number(properties, prefix, "maxLen", max_length);
    if (has_bounds && summary->values > 0) {
        set_text(properties, prefix, "min", spark_bound(field, summary->min));
        set_text(properties, prefix, "max", spark_bound(field, summary->max));
    }
}

/* The key is in no file, so its statistics come from the values of the partitions. */
static void add_spark_partition_key(const CatalogTable *table, GHashTable *properties)
{
    FormatColumnSummary summary = { .min = INT64_MAX, .max = INT64_MIN };
    int64_t distinct = 0;
    for (guint i = 0; i < table->partitions->len; i++) {
        const CatalogPartition *partition = catalog_table_partition(table, i);
        int64_t rows = partition->statistics.rows;
        if (g_str_equal(partition->value, CATALOG_NULL_PARTITION)) {
            summary.nulls = rows;
            continue;
        }
        int64_t number = g_ascii_strtoll(partition->value, NULL, 10), length = (int64_t)strlen(partition->value);
        distinct++;
        summary.values += rows;
        summary.min = MIN(summary.min, number);
        summary.max = MAX(summary.max, number);
        summary.total_length += rows * length;
        summary.max_length = MAX(summary.max_length, length);
    }
    add_spark_column(&table->partition_key->field, &summary, distinct, catalog_table_has_integer_key(table),
                     properties);
}

void catalog_statistics_add_spark(const CatalogTable *table, GHashTable *properties)
{
    set_number(properties, SPARK_PREFIX, "numRows", table->statistics.rows);
    set_number(properties, SPARK_PREFIX, "totalSize", table->statistics.bytes);
    for (guint i = 0; i < table->columns->len; i++) {
        const FormatField *field = &catalog_table_column(table, i)->field;
        const FormatColumnSummary *summary = &table->statistics.columns[i];
        add_spark_column(field, summary, format_summary_distinct(summary), field->kind != FORMAT_VALUES_STRING,
                         properties);
    }
    if (table->partition_key)
        add_spark_partition_key(table, properties);
}
