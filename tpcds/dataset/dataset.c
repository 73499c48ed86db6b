#include "tpcds/dataset/dataset.h"

#include <stdatomic.h>

#include "base/pool.h"
#include "tpcds/dataset/constraint.h"

enum { SOURCE_ROWS_PER_TASK = 1 << 18 };

/* The stored words of an identity, beside the names of formats and compressions. */
#define IDENTITY_SCALE "scale "
#define IDENTITY_UNCOMPRESSED "uncompressed"
#define IDENTITY_FLAT "flat"
#define IDENTITY_PARTITIONED "partitioned"

char *dataset_spec_text(const DatasetSpec *spec)
{
    g_autofree char *scale = dataset_scale_text(spec->scale);
    const char *compression =
        spec->compression == COMPRESSION_NONE ? IDENTITY_UNCOMPRESSED : compression_names[spec->compression];
    return g_strdup_printf(IDENTITY_SCALE "%s, %s, %s, %s", scale, dataset_format_names[spec->format], compression,
                           spec->flat ? IDENTITY_FLAT : IDENTITY_PARTITIONED);
}

static int find_name(const char *const *names, const char *name)
{
    for (int i = 0; names[i]; i++) {
        if (g_str_equal(names[i], name))
            return i;
    }
    return -1;
}

bool dataset_spec_set_names(DatasetSpec *spec, const char *format, const char *compression)
{
    int format_index = find_name(dataset_format_names, format);
    int compression_index = find_name(compression_names, compression);
    if (format_index < 0 || compression_index < 0)
        return false;
    spec->format = (DatasetFormat)format_index;
    spec->compression = (Compression)compression_index;
    return true;
}

bool dataset_spec_parse(const char *text, DatasetSpec *spec)
{
    enum { SCALE, FORMAT, COMPRESSION, LAYOUT, FIELD_COUNT };
    g_auto(GStrv) fields = g_strsplit(text, ", ", -1);
    if (g_strv_length(fields) < FIELD_COUNT || !g_str_has_prefix(fields[SCALE], IDENTITY_SCALE))
        return false;
    spec->scale = g_ascii_strtod(fields[SCALE] + strlen(IDENTITY_SCALE), NULL);
    spec->flat = g_str_equal(fields[LAYOUT], IDENTITY_FLAT);
    if (!spec->flat && !g_str_equal(fields[LAYOUT], IDENTITY_PARTITIONED))
        return false;
    const char *compression = fields[COMPRESSION];
    if (g_str_equal(compression, IDENTITY_UNCOMPRESSED))
        compression = compression_names[COMPRESSION_NONE];
    return spec->scale > 0 && dataset_spec_set_names(spec, fields[FORMAT], compression);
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
        .format = format_find(dataset_format_names[spec->format]),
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

/* hive-testbench declares each char(16) identifier NOT NULL with an ALTER TABLE that also changes its type to string.
 */
static bool is_string(const Field *field)
{
    return field->kind == VALUES_TEXT && constraint_find_not_null(field->name);
}

GArray *dataset_file_fields(const Dataset *dataset, const TpcdsTable *table)
{
    GArray *fields = g_array_new(false, false, sizeof(Field));
    for (size_t i = dataset_partitions(dataset, table); i < table->field_count; i++) {
        Field field = table->fields[i];
        if (is_string(&field))
            field.type = TYPE_VARCHAR;
        g_array_append_val(fields, field);
    }
    return fields;
}

char *dataset_column_type(const Field *field)
{
    return is_string(field) ? g_strdup("string") : field_hive_type(field);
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
    for (const Batch *batch; (batch = tpcds_cursor_next(cursor));)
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
