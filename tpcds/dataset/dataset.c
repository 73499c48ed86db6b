#include "tpcds/dataset/dataset.h"

#include <stdatomic.h>

#include "base/pool.h"
#include "tpcds/dataset/constraints.h"

enum { SOURCE_ROWS_PER_TASK = 1 << 18 };

char *dataset_scale_text(double scale)
{
    enum { MOST_DECIMALS = 40 };
    char *text = NULL;
    for (int decimals = 0; decimals < MOST_DECIMALS; decimals++) {
        g_free(text);
        text = g_strdup_printf("%.*f", decimals, scale);
        if (g_ascii_strtod(text, NULL) == scale)
            break;
    }
    return text;
}

bool dataset_spec_equal_but_for_codec(const DatasetSpec *one, const DatasetSpec *other)
{
    return one->scale == other->scale && one->format == other->format && one->flat == other->flat &&
           one->table_format == other->table_format;
}

bool dataset_spec_equal(const DatasetSpec *one, const DatasetSpec *other)
{
    return dataset_spec_equal_but_for_codec(one, other) && one->compression == other->compression;
}

char *dataset_spec_text(const DatasetSpec *spec)
{
    g_autofree char *scale = dataset_scale_text(spec->scale);
    const char *compression =
        spec->compression == FORMAT_COMPRESSION_NONE ? "uncompressed" : format_compression_names[spec->compression];
    GString *text = g_string_new(NULL);
    g_string_printf(text, "scale %s, %s, %s, %s", scale, spec->format->name, compression,
                    spec->flat ? "flat" : "partitioned");
    if (spec->table_format != TABLE_FORMAT_EXTERNAL)
        g_string_append_printf(text, ", %s", table_format_names[spec->table_format]);
    return g_string_free(text, false);
}

static int find_name(const char *const *names, const char *name)
{
    for (int i = 0; names[i]; i++) {
        if (g_str_equal(names[i], name))
            return i;
    }
    return -1;
}

bool dataset_spec_set_names(DatasetSpec *spec, const char *format, const char *compression, const char *table_format)
{
    const Format *found = format_find(format);
    int compression_index = find_name(format_compression_names, compression);
    if (!found || compression_index < 0)
        return false;
    spec->format = found;
    spec->compression = (FormatCompression)compression_index;
    spec->table_format = TABLE_FORMAT_EXTERNAL;
    if (table_format && !table_format_find(table_format, &spec->table_format))
        return false;
    return table_format_check(spec->table_format, found, NULL);
}

char *dataset_spec_database_name(const DatasetSpec *spec)
{
    g_autofree char *number = g_strdelimit(dataset_scale_text(spec->scale), ".", '_');
    const char *suffix = spec->table_format == TABLE_FORMAT_EXTERNAL ? NULL : table_format_names[spec->table_format];
    return g_strjoin("_", "tpcds", spec->flat ? "flat" : "bin_partitioned", spec->format->name, number, suffix, NULL);
}

char *dataset_spec_database_name_with_codec(const DatasetSpec *spec)
{
    g_autofree char *plain = dataset_spec_database_name(spec);
    return g_strjoin("_", plain, format_compression_names[spec->compression], NULL);
}

bool dataset_spec_parse_database_name(const char *name, DatasetSpec *spec, bool *has_codec)
{
    enum { LAYOUT = 1, FORMAT, SCALE, SUFFIXES };
    g_autofree char *lower = g_ascii_strdown(name, -1);
    g_auto(GStrv) parts =
        g_regex_split_simple("^tpcds_(flat|bin_partitioned)_([a-z]+)_(\\d+(?:_\\d+)?)(?:_([a-z]\\w*))?$", lower, 0, 0);
    const Format *format = g_strv_length(parts) > SUFFIXES ? format_find(parts[FORMAT]) : NULL;
    if (!format)
        return false;

    g_auto(GStrv) suffixes = g_strsplit(parts[SUFFIXES], "_", -1);
    char **suffix = suffixes;
    TableFormat table_format = TABLE_FORMAT_EXTERNAL;
    if (*suffix && table_format_find(*suffix, &table_format))
        suffix++;
    int compression = *suffix ? find_name(format_compression_names, *suffix) : -1;
    if (compression >= 0)
        suffix++;
    if (*suffix)
        return false;

    if (compression >= 0)
        spec->compression = (FormatCompression)compression;
    if (has_codec)
        *has_codec = compression >= 0;
    spec->table_format = table_format;
    spec->flat = g_str_equal(parts[LAYOUT], "flat");
    spec->format = format;
    spec->scale = g_ascii_strtod(g_strdelimit(parts[SCALE], "_", '.'), NULL);
    return true;
}

Dataset *dataset_new(const DatasetSpec *spec, GError **error)
{
    Tpcds *tpcds = tpcds_new(spec->scale, error);
    if (!tpcds)
        return NULL;
    Dataset *dataset = g_new(Dataset, 1);
    *dataset = (Dataset){
        .spec = *spec,
        .identity = dataset_spec_text(spec),
        .tpcds = tpcds,
    };
    return dataset;
}

void dataset_free(Dataset *dataset)
{
    if (!dataset)
        return;
    tpcds_free(dataset->tpcds);
    g_free(dataset->identity);
    g_free(dataset);
}

bool dataset_partitions(const Dataset *dataset, const TpcdsTable *table)
{
    return table->dated && !dataset->spec.flat;
}

bool dataset_has_partition_key(const Dataset *dataset, const TpcdsTable *table)
{
    return dataset_partitions(dataset, table) && !dataset_traits(dataset)->has_metadata;
}

/* hive-testbench declares each char(16) identifier NOT NULL with an ALTER TABLE that also changes its type to string.
 */
static bool is_string(const FormatField *field)
{
    return field->kind == FORMAT_VALUES_STRING && dataset_constraints_find_not_null(field->name);
}

GArray *dataset_file_fields(const Dataset *dataset, const TpcdsTable *table)
{
    GArray *fields = g_array_new(false, false, sizeof(FormatField));
    for (size_t i = dataset_has_partition_key(dataset, table); i < table->field_count; i++) {
        FormatField field = table->fields[i];
        if (is_string(&field))
            field.type = FORMAT_TYPE_VARCHAR;
        /* Hive's compactor fails on a file whose types differ from the table's, and ORC files hold no char. */
        if (dataset_traits(dataset)->is_transactional && (is_string(&field) || field.type == FORMAT_TYPE_CHAR))
            field.type = FORMAT_TYPE_STRING;
        if (dataset_traits(dataset)->has_metadata) {
            field.id = (int)i + 1;
            if (field.kind == FORMAT_VALUES_STRING)
                field.type = FORMAT_TYPE_STRING;
        }
        g_array_append_val(fields, field);
    }
    return fields;
}

char *dataset_column_type(const FormatField *field)
{
    return is_string(field) ? g_strdup("string") : format_field_hive_type(field);
}

typedef struct {
    const Tpcds *tpcds;
    const TpcdsTable *table;
    int64_t source_rows;
    atomic_int_least64_t rows;
} Counting;

static bool count_some_rows(void *context, size_t task, int worker G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    Counting *counting = context;
    int64_t first = (int64_t)task * SOURCE_ROWS_PER_TASK;
    TpcdsCursor *cursor = tpcds_cursor_new(counting->tpcds, counting->table);
    tpcds_cursor_seek(cursor, first, MIN(SOURCE_ROWS_PER_TASK, counting->source_rows - first));
    for (const FormatBatch *batch; (batch = tpcds_cursor_next(cursor));)
        atomic_fetch_add(&counting->rows, (int64_t)batch->rows);
    tpcds_cursor_free(cursor);
    return true;
}

bool dataset_count_rows(const Dataset *dataset, const TpcdsTable *table, int threads, int64_t *rows, GError **error)
{
    Counting counting = { .tpcds = dataset->tpcds,
                          .table = table,
                          .source_rows = tpcds_source_rows(dataset->tpcds, table) };
    size_t tasks = (size_t)((counting.source_rows + SOURCE_ROWS_PER_TASK - 1) / SOURCE_ROWS_PER_TASK);
    bool counted = pool_run(threads, tasks, count_some_rows, &counting, error);
    *rows = counting.rows;
    return counted;
}
