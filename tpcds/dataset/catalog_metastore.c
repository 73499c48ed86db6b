/* Registering through the Metastore's Thrift calls, with the statistics that the generator gathered. */
#include "tpcds/dataset/catalog.h"

typedef struct {
    Catalog base;
    Hms *hms;
} MetastoreCatalog;

static Hms *hms_of(Catalog *catalog)
{
    return ((MetastoreCatalog *)catalog)->hms;
}

static void close_catalog(Catalog *catalog)
{
    hms_close(hms_of(catalog));
    g_free(catalog);
}

static char *setting(Catalog *catalog, const char *name, GError **error)
{
    return hms_get_setting(hms_of(catalog), name, error);
}

static char *database_location(Catalog *catalog, const char *database, GError **error)
{
    return hms_get_database_location(hms_of(catalog), database, error);
}

static GStrv list_databases(Catalog *catalog, GError **error)
{
    return hms_list_databases(hms_of(catalog), error);
}

static GStrv list_tables(Catalog *catalog, const char *database, GError **error)
{
    return hms_list_tables(hms_of(catalog), database, error);
}

static GHashTable *table_parameters(Catalog *catalog, const char *database, const char *table, GError **error)
{
    return hms_get_table_parameters(hms_of(catalog), database, table, error);
}

static HmsDefinition *get_table(Catalog *catalog, const char *database, const char *table, GError **error)
{
    return hms_get_table(hms_of(catalog), database, table, error);
}

static GHashTable *get_partitions(Catalog *catalog, const Contents *contents, GError **error)
{
    return hms_get_partitions(hms_of(catalog), contents->database, contents->table->name, error);
}

static bool create_database(Catalog *catalog, const char *database, GError **error)
{
    return hms_create_database(hms_of(catalog), database, error);
}

static bool can_drop(const Catalog *catalog G_GNUC_UNUSED, const char *type G_GNUC_UNUSED,
                     GHashTable *parameters G_GNUC_UNUSED)
{
    return true;
}

static bool drop_table(Catalog *catalog, const char *database, const char *table, GError **error)
{
    return hms_drop_table(hms_of(catalog), database, table, error);
}

static HmsTable external_table(const Format *format, GHashTable *parameters)
{
    g_hash_table_insert(parameters, g_strdup("EXTERNAL"), g_strdup("TRUE"));
    return (HmsTable){
        .serde = format->serde,
        .input_format = format->input_format,
        .output_format = format->output_format,
        .parameters = parameters,
    };
}

/* The Metastore reads no rows, but it measures the files of a new table. */
static bool probe(Catalog *catalog, const char *folder, const char *token, bool *seen, GError **error)
{
    g_autoptr(GHashTable) parameters = parameters_new();
    HmsTable table = external_table(&format_textfile, parameters);
    table.database = "default";
    table.name = token;
    table.location = folder;
    table.columns = &(HmsColumn){ "line", "string" };
    table.column_count = 1;
    if (!hms_create_table(hms_of(catalog), &table, error))
        return false;
    g_autoptr(GHashTable) measured = table_parameters(catalog, table.database, table.name, error);
    g_autofree char *size = g_strdup_printf("%zu", strlen(token) + 1);
    *seen = measured && g_strcmp0(g_hash_table_lookup(measured, "totalSize"), size) == 0;
    return drop_table(catalog, table.database, table.name, measured ? error : NULL) && measured;
}

/* ---- Tables */

typedef struct {
    HmsTable table;
    GArray *columns; /* of HmsColumn, any partition key first */
} Description;

static void description_clear(Description *description)
{
    for (guint i = 0; i < description->columns->len; i++)
        g_free(g_array_index(description->columns, HmsColumn, i).type);
    g_array_unref(description->columns);
    g_hash_table_unref(description->table.serde_parameters);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Description, description_clear)

static Description describe_table(const Contents *contents, GHashTable *parameters)
{
    GArray *columns = g_array_new(false, false, sizeof(HmsColumn));
    for (size_t i = 0; i < contents->table->field_count; i++) {
        const Field *field = &contents->table->fields[i];
        g_array_append_vals(columns, &(HmsColumn){ (char *)field->name, dataset_column_type(field) }, 1);
    }
    HmsTable table = external_table(contents->dataset->format, parameters);
    table.database = contents->database;
    table.name = contents->table->name;
    table.location = contents->location;
    table.serde_parameters = contents_serde_parameters(contents);
    table.columns = &g_array_index(columns, HmsColumn, contents->partitioned);
    table.column_count = contents->fields->len;
    table.partition_key = contents->partitioned ? &g_array_index(columns, HmsColumn, 0) : NULL;
    return (Description){ table, columns };
}

static void describe_column(const void *context, size_t partition, size_t column, HmsColumnStatistics *statistics)
{
    static const HmsStatisticsKind kinds[] = {
        [TYPE_INT] = HMS_LONG,  [TYPE_BIGINT] = HMS_LONG, [TYPE_DECIMAL] = HMS_DECIMAL,
        [TYPE_DATE] = HMS_DATE, [TYPE_CHAR] = HMS_STRING, [TYPE_VARCHAR] = HMS_STRING,
    };
    const Contents *contents = context;
    const Field *field = &g_array_index(contents->fields, Field, column);
    const Partition *rows =
        contents->partitioned ? &g_array_index(contents->partitions, Partition, partition) : &contents->whole;
    const ColumnSummary *summary = &rows->summaries[column];
    *statistics = (HmsColumnStatistics){
        .kind = kinds[field->type],
        .nulls = summary->nulls,
        .distinct = summary_distinct(summary),
        .bounded = summary->values > 0,
        .low = summary->min,
        .high = summary->max,
        .scale = field->scale,
        .max_length = summary->max_length,
        .mean_length = (double)summary->total_length / (double)MAX(rows->totals.rows, 1),
        .sketch = statistics->sketch,
    };
    sketch_serialize(&summary->sketch, statistics->sketch);
}

static bool add_partitions(Hms *hms, const HmsTable *table, const Contents *contents, GError **error)
{
    guint count = contents->partitions->len;
    g_autofree HmsPartition *partitions = g_new(HmsPartition, count);
    for (guint i = 0; i < count; i++) {
        const Partition *partition = &g_array_index(contents->partitions, Partition, i);
        partitions[i] = (HmsPartition){ dataset_partition_text(partition->value), parameters_new() };
        contents_add_hive_statistics(contents, partition, false, partitions[i].parameters);
    }
    bool added = hms_add_partitions(hms, table, partitions, count, error) &&
                 hms_set_column_statistics(hms, table, partitions, count, describe_column, contents, error);
    for (guint i = 0; i < count; i++) {
        g_free(partitions[i].value);
        g_hash_table_unref(partitions[i].parameters);
    }
    return added;
}

static bool create_table(Catalog *catalog, const Contents *contents, GHashTable *parameters, GError **error)
{
    Hms *hms = hms_of(catalog);
    contents_add_hive_statistics(contents, &contents->whole, false, parameters);
    g_auto(Description) description = describe_table(contents, parameters);
    if (!hms_create_table(hms, &description.table, error))
        return false;
    if (contents->partitioned)
        return add_partitions(hms, &description.table, contents, error);
    return hms_set_column_statistics(hms, &description.table, NULL, 1, describe_column, contents, error);
}

static bool count_partitions(Catalog *catalog, const Contents *contents, size_t *count, GError **error)
{
    g_auto(GStrv) names = hms_list_partitions(hms_of(catalog), contents->database, contents->table->name, error);
    *count = names ? g_strv_length(names) : 0;
    return names != NULL;
}

static bool add_constraint(Catalog *catalog, const char *database, const Constraint *constraint, GError **error)
{
    g_autofree char *name = constraint_name(constraint, database);
    HmsConstraint parent = { .database = database };
    HmsConstraint added = { constraint->kind, name, database, constraint->table->name, constraint->columns };
    if (constraint->parent) {
        parent.table = constraint->parent->table->name;
        parent.columns = constraint->parent->columns;
        added.parent = &parent;
    }
    return hms_add_constraint(hms_of(catalog), &added, error);
}

static bool finish_table(Catalog *catalog, const Contents *contents, GHashTable *parameters, GError **error)
{
    contents_add_hive_statistics(contents, &contents->whole, !contents->partitioned, parameters);
    contents_add_spark_statistics(contents, parameters);
    g_auto(Description) description = describe_table(contents, parameters);
    return hms_alter_table(hms_of(catalog), &description.table, error);
}

static const CatalogDriver driver = {
    .search_limit = 5000,
    .close = close_catalog,
    .setting = setting,
    .database_location = database_location,
    .probe = probe,
    .list_databases = list_databases,
    .list_tables = list_tables,
    .table_parameters = table_parameters,
    .describe_table = get_table,
    .describe_partitions = get_partitions,
    .create_database = create_database,
    .can_drop = can_drop,
    .drop_table = drop_table,
    .create_table = create_table,
    .count_partitions = count_partitions,
    .add_constraint = add_constraint,
    .finish_table = finish_table,
};

Catalog *catalog_open_metastore(const NetSettings *settings, GError **error)
{
    Hms *hms = hms_open(settings, error);
    if (!hms) {
        g_prefix_error(error, "the Metastore at %s:%d: ", settings->host, settings->port);
        return NULL;
    }
    MetastoreCatalog *catalog = g_new(MetastoreCatalog, 1);
    *catalog = (MetastoreCatalog){ { &driver, hms_major_version(hms) }, hms };
    return &catalog->base;
}
