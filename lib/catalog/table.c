#include "catalog/table.h"

#include "catalog/properties.h"

enum { STRING_CHUNK_BYTES = 4096 };

static const char *copy_string(CatalogTable *table, const char *text)
{
    return text ? g_string_chunk_insert(table->strings, text) : NULL;
}

static void partition_clear(void *partition)
{
    g_free(((CatalogPartition *)partition)->statistics.columns);
}

CatalogTable *catalog_table_new(const char *database, const char *name, const char *location, const Format *format)
{
    CatalogTable *table = g_new(CatalogTable, 1);
    *table = (CatalogTable){
        .format = format,
        .columns = g_array_new(false, false, sizeof(CatalogColumn)),
        .properties = catalog_properties_new(),
        .constraints = g_array_new(false, false, sizeof(HmsConstraint)),
        .partitions = g_array_new(false, false, sizeof(CatalogPartition)),
        .partition_indexes = g_hash_table_new(g_str_hash, g_str_equal),
        .strings = g_string_chunk_new(STRING_CHUNK_BYTES),
    };
    g_array_set_clear_func(table->partitions, partition_clear);
    table->database = copy_string(table, database);
    table->name = copy_string(table, name);
    table->location = copy_string(table, location);
    return table;
}

void catalog_table_free(CatalogTable *table)
{
    if (!table)
        return;
    g_array_unref(table->columns);
    g_free(table->partition_key);
    g_hash_table_unref(table->properties);
    g_array_unref(table->constraints);
    g_array_unref(table->partitions);
    g_free(table->statistics.columns);
    g_free(table->distinct);
    g_hash_table_unref(table->partition_indexes);
    g_string_chunk_free(table->strings);
    g_free(table);
}

static CatalogColumn make_column(CatalogTable *table, const FormatField *field, const char *type)
{
    g_autofree char *usual_type = format_field_hive_type(field);
    CatalogColumn column = { .field = *field, .type = copy_string(table, type ? type : usual_type) };
    column.field.name = copy_string(table, field->name);
    return column;
}

void catalog_table_add_column(CatalogTable *table, const FormatField *field, const char *type)
{
    g_assert(table->statistics.files == 0);
    CatalogColumn column = make_column(table, field, type);
    g_array_append_val(table->columns, column);
    table->statistics.columns = g_renew(FormatColumnSummary, table->statistics.columns, table->columns->len);
    table->statistics.columns[table->columns->len - 1] = (FormatColumnSummary){ 0 };
}

void catalog_table_set_partition_key(CatalogTable *table, const FormatField *field)
{
    g_assert(!table->partition_key);
    table->partition_key = g_new(CatalogColumn, 1);
    *table->partition_key = make_column(table, field, NULL);
}

void catalog_table_set_metadata(CatalogTable *table, const char *metadata_location, const int64_t *distinct)
{
    g_assert(!table->distinct);
    table->metadata_location = copy_string(table, metadata_location);
    table->distinct = g_memdup2(distinct, table->columns->len * sizeof *distinct);
}

void catalog_table_add_constraint(CatalogTable *table, const HmsConstraint *constraint)
{
    HmsConstraint copy = *constraint;
    copy.database = table->database;
    copy.name = copy_string(table, constraint->name);
    copy.table = copy_string(table, constraint->table);
    copy.parent_table = copy_string(table, constraint->parent_table);
    g_array_append_val(table->constraints, copy);
}

/* Adds the partition if it is new. */
static CatalogStatistics *partition_statistics(CatalogTable *table, const char *value)
{
    void *index;
    if (!g_hash_table_lookup_extended(table->partition_indexes, value, NULL, &index)) {
        CatalogPartition partition = {
            .value = copy_string(table, value),
            .statistics.columns = g_new0(FormatColumnSummary, table->columns->len),
        };
        index = GUINT_TO_POINTER(table->partitions->len);
        g_hash_table_insert(table->partition_indexes, (void *)partition.value, index);
        g_array_append_val(table->partitions, partition);
    }
    return &g_array_index(table->partitions, CatalogPartition, GPOINTER_TO_UINT(index)).statistics;
}

static void count_file(CatalogStatistics *statistics, int64_t rows, int64_t bytes)
{
    statistics->files++;
    statistics->rows += rows;
    statistics->bytes += bytes;
}

void catalog_table_add_file(CatalogTable *table, const char *partition, int64_t rows, int64_t bytes)
{
    count_file(&table->statistics, rows, bytes);
    if (table->partition_key)
        count_file(partition_statistics(table, partition), rows, bytes);
}

static void merge_summaries(const CatalogTable *table, CatalogStatistics *statistics,
                            const FormatColumnSummary *summaries)
{
    for (guint i = 0; i < table->columns->len; i++)
        format_summary_merge(&statistics->columns[i], &summaries[i]);
}

void catalog_table_add_summaries(CatalogTable *table, const char *partition, const FormatColumnSummary *summaries)
{
    merge_summaries(table, &table->statistics, summaries);
    if (table->partition_key)
        merge_summaries(table, partition_statistics(table, partition), summaries);
}

bool catalog_table_has_integer_key(const CatalogTable *table)
{
    FormatType type = table->partition_key->field.type;
    return type == FORMAT_TYPE_INT || type == FORMAT_TYPE_BIGINT;
}

GHashTable *catalog_table_serde_properties(const CatalogTable *table)
{
    GHashTable *properties = catalog_properties_new();
    for (const FormatProperty *property = table->format->serde_properties; property && property->key; property++)
        catalog_properties_set(properties, property->key, property->value);
    return properties;
}
