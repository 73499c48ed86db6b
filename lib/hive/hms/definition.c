/* Reading what the Metastore holds about tables and partitions. */
#include "hive/hms/internal.h"

enum { CAPABILITY_INSERT_ONLY_TABLES = 2, NO_LIMIT = -1 };

/* As many as Hive's own client asks for; a server may be set to refuse more. */
enum { PARTITIONS_PER_CALL = 300 };

GHashTable *hms_parameters_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

HmsDefinition *hms_definition_new(void)
{
    HmsDefinition *definition = g_new(HmsDefinition, 1);
    *definition = (HmsDefinition){
        .columns = g_string_new(NULL),
        .partition_keys = g_string_new(NULL),
        .serde_parameters = hms_parameters_new(),
        .rows = -1,
    };
    return definition;
}

void hms_definition_free(HmsDefinition *definition)
{
    if (!definition)
        return;
    g_free(definition->type);
    g_free(definition->location);
    g_free(definition->serde);
    g_free(definition->input_format);
    g_string_free(definition->columns, true);
    g_string_free(definition->partition_keys, true);
    g_hash_table_unref(definition->serde_parameters);
    g_free(definition);
}

GHashTable *hms_definitions_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)hms_definition_free);
}

void hms_columns_append(GString *columns, const char *name, const char *type)
{
    g_string_append_printf(columns, "%s%s %s", columns->len ? ", " : "", name, type);
}

/* The items of a map are its keys and its values in turn. */
static void read_parameters(const ThriftValue *map, GHashTable *parameters)
{
    const ThriftValue *key = NULL;
    THRIFT_FOREACH (item, map) {
        if (key && key->type == THRIFT_STRING)
            g_hash_table_insert(parameters, thrift_text(key), thrift_text(item));
        key = key ? NULL : item;
    }
}

static void read_columns(const ThriftValue *list, GString *columns)
{
    THRIFT_FOREACH (column, list) {
        g_autofree char *name = thrift_text(thrift_field(column, HMS_COLUMN_NAME));
        g_autofree char *type = thrift_text(thrift_field(column, HMS_COLUMN_TYPE));
        if (name && type)
            hms_columns_append(columns, name, type);
    }
}

static HmsDefinition *read_definition(const ThriftValue *storage, const ThriftValue *parameters)
{
    HmsDefinition *definition = hms_definition_new();
    const ThriftValue *serde = thrift_field(storage, HMS_STORAGE_SERDE);
    definition->location = thrift_text(thrift_field(storage, HMS_STORAGE_LOCATION));
    definition->input_format = thrift_text(thrift_field(storage, HMS_STORAGE_INPUT_FORMAT));
    definition->buckets = thrift_int(thrift_field(storage, HMS_STORAGE_BUCKETS));
    definition->serde = thrift_text(thrift_field(serde, HMS_SERDE_CLASS));
    read_parameters(thrift_field(serde, HMS_SERDE_PARAMETERS), definition->serde_parameters);
    read_columns(thrift_field(storage, HMS_STORAGE_COLUMNS), definition->columns);
    g_autofree char *rows = thrift_text(thrift_lookup(parameters, "numRows"));
    if (rows)
        definition->rows = g_ascii_strtoll(rows, NULL, 10);
    return definition;
}

/* Returns the call's result. The Metastore shows an insert-only table only to a client that says it knows of them. We
 * only name and drop such tables. */
static const ThriftValue *request_table(Hms *hms, const char *database, const char *table, GError **error)
{
    ThriftWriter *w = hms_begin_call(hms, "get_table_req");
    thrift_begin_struct(w, HMS_ARGUMENT_1);
    thrift_write_string(w, HMS_GET_TABLE_DATABASE, database);
    thrift_write_string(w, HMS_GET_TABLE_NAME, table);
    thrift_begin_struct(w, HMS_GET_TABLE_CAPABILITIES);
    thrift_begin_list(w, HMS_CAPABILITIES_VALUES, THRIFT_I32, 1);
    thrift_write_i32(w, THRIFT_ITEM, CAPABILITY_INSERT_ONLY_TABLES);
    thrift_end_struct(w);
    thrift_end_struct(w);
    return hms_call(hms, HMS_EXCEPTION_2, error);
}

static const ThriftValue *table_field(const ThriftValue *result, int id)
{
    return thrift_field(thrift_field(thrift_field(result, HMS_RESULT_VALUE), HMS_GET_TABLE_RESULT_TABLE), id);
}

GHashTable *hms_get_table_parameters(Hms *hms, const char *database, const char *table, GError **error)
{
    const ThriftValue *result = request_table(hms, database, table, error);
    if (!result)
        return NULL;
    GHashTable *parameters = hms_parameters_new();
    read_parameters(table_field(result, HMS_TABLE_PARAMETERS), parameters);
    return parameters;
}

HmsDefinition *hms_get_table(Hms *hms, const char *database, const char *table, GError **error)
{
    const ThriftValue *result = request_table(hms, database, table, error);
    if (!result)
        return NULL;
    HmsDefinition *definition =
        read_definition(table_field(result, HMS_TABLE_STORAGE), table_field(result, HMS_TABLE_PARAMETERS));
    definition->type = thrift_text(table_field(result, HMS_TABLE_TYPE));
    definition->write_id = thrift_int(table_field(result, HMS_TABLE_WRITE_ID));
    read_columns(table_field(result, HMS_TABLE_PARTITION_KEYS), definition->partition_keys);
    return definition;
}

GStrv hms_list_partitions(Hms *hms, const char *database, const char *table, GError **error)
{
    thrift_write_i16(hms_begin_table_call(hms, "get_partition_names", database, table), HMS_ARGUMENT_3, NO_LIMIT);
    return hms_call_for_texts(hms, HMS_EXCEPTION_1, error);
}

static void add_partition(GHashTable *partitions, const ThriftValue *partition)
{
    g_auto(GStrv) values = thrift_texts(thrift_field(partition, HMS_PARTITION_VALUES));
    if (!values)
        return;
    HmsDefinition *definition = read_definition(thrift_field(partition, HMS_PARTITION_STORAGE),
                                                thrift_field(partition, HMS_PARTITION_PARAMETERS));
    g_hash_table_insert(partitions, g_strjoinv("/", values), definition);
}

GHashTable *hms_get_partitions(Hms *hms, const char *database, const char *table, GError **error)
{
    g_auto(GStrv) names = hms_list_partitions(hms, database, table, error);
    if (!names)
        return NULL;
    g_autoptr(GHashTable) partitions = hms_definitions_new();
    for (guint first = 0, count = g_strv_length(names); first < count; first += PARTITIONS_PER_CALL) {
        guint end = MIN(first + PARTITIONS_PER_CALL, count);
        ThriftWriter *w = hms_begin_table_call(hms, "get_partitions_by_names", database, table);
        thrift_begin_list(w, HMS_ARGUMENT_3, THRIFT_STRING, end - first);
        for (guint i = first; i < end; i++)
            thrift_write_string(w, THRIFT_ITEM, names[i]);
        const ThriftValue *result = hms_call(hms, HMS_EXCEPTION_2, error);
        if (!result)
            return NULL;
        THRIFT_FOREACH (partition, thrift_field(result, HMS_RESULT_VALUE))
            add_partition(partitions, partition);
    }
    return g_steal_pointer(&partitions);
}
