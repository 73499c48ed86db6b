#include "tpcds/dataset/dataset.h"

#include <stdatomic.h>

#include "base/pool.h"
#include "tpcds/dataset/constraint.h"

enum { SOURCE_ROWS_PER_TASK = 1 << 18 };

char *dataset_spec_text(const DatasetSpec *spec)
{
    g_autofree char *scale = dataset_scale_text(spec->scale);
    return g_strdup_printf("scale %s, %s, %s, %s", scale, dataset_format_names[spec->format],
                           spec->compression == COMPRESSION_NONE ? "uncompressed"
                                                                 : compression_names[spec->compression],
                           spec->flat ? "flat" : "partitioned");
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

/* hive-testbench turns each char(16) identifier into a string as it declares it NOT NULL. */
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

const TpcdsTable *table_set_next(TableSet set, const TpcdsTable *table)
{
    TableSet rest = set >> table_index(table);
    return rest ? table + __builtin_ctz(rest) : NULL;
}

char *table_set_text(TableSet set)
{
    GString *text = g_string_new(NULL);
    FOR_EACH_TABLE (table, set)
        g_string_append_printf(text, "%s%s", text->len ? ", " : "", table->name);
    return g_string_free(text, false);
}
