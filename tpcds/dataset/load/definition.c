#include "tpcds/dataset/load/definition.h"

#include "tpcds/dataset/constraints.h"
#include "tpcds/dataset/load/marks.h"

/* No column has a longer value, so a summary that claims one is damaged. */
enum { LONGEST_VALUE = 1024 };

/* ---- Columns and constraints */

static CatalogTable *define_columns(const Dataset *dataset, const Storage *storage, const char *database,
                                    const TpcdsTable *table, const char *name)
{
    g_autofree char *location = g_strconcat(storage_uri(storage), "/", table->name, NULL);
    CatalogTable *definition = catalog_table_new(database, name, location, dataset->spec.format);
    definition->table_format = dataset->spec.table_format;
    definition->bare_column_names = true;
    definition->filled_by_server = !dataset->spec.format->encoder;
    g_autoptr(GArray) fields = dataset_file_fields(dataset, table);
    for (guint i = 0; i < fields->len; i++) {
        const FormatField *field = &g_array_index(fields, FormatField, i);
        g_autofree char *type = dataset_column_type(field);
        catalog_table_add_column(definition, field, type);
    }
    if (dataset_has_partition_key(dataset, table))
        catalog_table_set_partition_key(definition, &table->fields[0]);
    return definition;
}

static void add_constraints(CatalogTable *definition, const TpcdsTable *table)
{
    const GPtrArray *all = dataset_constraints_all();
    for (guint i = 0; i < all->len; i++) {
        const DatasetConstraint *constraint = all->pdata[i], *parent = constraint->parent;
        if (constraint->table != table && (!parent || parent->table != table))
            continue;
        g_autofree char *name = g_strconcat(definition->database, "_", constraint->suffix, NULL);
        HmsConstraint added = {
            .kind = constraint->kind,
            .name = name,
            .table = constraint->table->name,
            .columns = constraint->columns,
            .parent_table = parent ? parent->table->name : NULL,
            .parent_columns = parent ? parent->columns : NULL,
        };
        catalog_table_add_constraint(definition, &added);
    }
}

CatalogTable *dataset_definition_new(const Dataset *dataset, const Storage *storage, const char *database,
                                     const TpcdsTable *table)
{
    CatalogTable *definition = define_columns(dataset, storage, database, table, table->name);
    add_constraints(definition, table);
    dataset_marks_write(definition->properties, &dataset->spec, storage_uri(storage));
    return definition;
}

CatalogTable *dataset_definition_new_source(const DatasetFiles *files, const char *database, const TpcdsTable *table)
{
    g_autofree char *name = g_strconcat("mr3ctl_text_", table->name, NULL);
    CatalogTable *definition = define_columns(files->dataset, files->storage, database, table, name);
    dataset_definition_add_files(definition, files, table);
    return definition;
}

/* ---- Files */

static bool is_file_of(const ManifestRecord *record, const TpcdsTable *table)
{
    return record->range.table == table && record->rows > 0;
}

/* NULL for a table without partitions. */
static char *partition_of(const CatalogTable *definition, const ManifestRecord *record)
{
    return definition->partition_key ? dataset_partition_text(record->range.partition) : NULL;
}

void dataset_definition_add_files(CatalogTable *definition, const DatasetFiles *files, const TpcdsTable *table)
{
    const GArray *records = files->listing->records;
    for (guint i = 0; i < records->len; i++) {
        const ManifestRecord *record = &g_array_index(records, ManifestRecord, i);
        if (!is_file_of(record, table))
            continue;
        g_autofree char *partition = partition_of(definition, record);
        catalog_table_add_file(definition, partition, record->rows, record->bytes);
    }
}

/* ---- Summaries. A file of summaries holds those of many records, each at its own offset. */

typedef struct {
    CatalogTable *definition;
    GPtrArray *records;             /* the table's, that have summaries */
    FormatColumnSummary *summaries; /* room for those of one record */
} SummaryMerge;

static bool fits_rows(const FormatColumnSummary *summary, int64_t rows)
{
    return summary->values >= 0 && summary->values <= rows && summary->nulls == rows - summary->values &&
           summary->total_length >= 0 && summary->total_length <= summary->values * LONGEST_VALUE;
}

static bool unpack_summaries(const SummaryMerge *merge, const ManifestRecord *record, const GString *bytes)
{
    if (record->summary_offset + record->summary_length > bytes->len)
        return false;
    const uint8_t *cursor = (const uint8_t *)bytes->str + record->summary_offset;
    const uint8_t *end = cursor + record->summary_length;
    for (guint i = 0; i < merge->definition->columns->len; i++) {
        if (!format_summary_unpack(&merge->summaries[i], &cursor, end) ||
            !fits_rows(&merge->summaries[i], record->rows))
            return false;
    }
    return cursor == end;
}

static bool merge_summary_file(void *context, const char *file, const GString *bytes)
{
    const SummaryMerge *merge = context;
    for (guint i = 0; i < merge->records->len; i++) {
        const ManifestRecord *record = merge->records->pdata[i];
        if (record->summary_file != file)
            continue;
        if (!unpack_summaries(merge, record, bytes))
            return false;
        g_autofree char *partition = partition_of(merge->definition, record);
        catalog_table_add_summaries(merge->definition, partition, merge->summaries);
    }
    return true;
}

bool dataset_definition_add_summaries(CatalogTable *definition, const DatasetFiles *files, const TpcdsTable *table,
                                      GError **error)
{
    g_autoptr(GPtrArray) records = g_ptr_array_new();
    for (guint i = 0; i < files->listing->records->len; i++) {
        ManifestRecord *record = &g_array_index(files->listing->records, ManifestRecord, i);
        if (is_file_of(record, table) && record->summary_file)
            g_ptr_array_add(records, record);
    }
    g_autofree FormatColumnSummary *summaries = g_new(FormatColumnSummary, definition->columns->len);
    SummaryMerge merge = { .definition = definition, .records = records, .summaries = summaries };
    return dataset_files_read_summaries(files, table_set_of(table), merge_summary_file, &merge, error);
}
