/* A table's definition on the server is compared with ours: first the table, and then each partition. The caller has
 * checked the files, so equal definitions mean equal rows. The server counts the rows only where that cannot be relied
 * on, since counting may take a scan. */
#include "catalog/alteration.h"

#include <inttypes.h>

#include "catalog/folder.h"
#include "catalog/properties.h"

/* What a table or one of its partitions should have. */
typedef struct {
    const Format *format;
    GHashTable *serde_properties;
    const char *columns;
    const char *location;
    int64_t rows; /* -1 when the statistic is not to be compared */
} Expected;

static bool is_same_folder(const char *one, const char *other)
{
    if (g_str_equal(one, other))
        return true;
    g_autofree char *first = catalog_folder_normalize(one), *second = catalog_folder_normalize(other);
    return g_str_equal(first, second);
}

static bool has_format(const HmsDefinition *found, const Expected *expected)
{
    const Format *format = expected->format;
    if (g_strcmp0(found->input_format, format->input_format) != 0)
        return false;
    if (format->serde && g_strcmp0(found->serde, format->serde) != 0)
        return false;
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, expected->serde_properties);
    for (void *key, *value; g_hash_table_iter_next(&entries, &key, &value);) {
        if (g_strcmp0(g_hash_table_lookup(found->serde_parameters, key), value) != 0)
            return false;
    }
    return true;
}

/* Names what was changed; NULL for nothing. */
static const char *compare_storage(const HmsDefinition *found, const Expected *expected)
{
    if (!found->location || !is_same_folder(found->location, expected->location))
        return "location";
    if (!has_format(found, expected) || found->buckets > 0)
        return "format";
    /* SQL does not show a partition's columns. */
    if (found->columns->len && !g_str_equal(found->columns->str, expected->columns))
        return "list of columns";
    /* Servers plan by this statistic, and some answer count(*) from it. */
    if (found->rows >= 0 && expected->rows >= 0 && found->rows != expected->rows)
        return "row count";
    return NULL;
}

/* These properties of a table make its readers skip rows, or split them differently. */
static const char *compare_properties(GHashTable *properties, const Expected *expected)
{
    static const char *const skipping[] = { "skip.header.line.count", "skip.footer.line.count" };
    for (size_t i = 0; i < G_N_ELEMENTS(skipping); i++) {
        const char *count = g_hash_table_lookup(properties, skipping[i]);
        if (count && !g_str_equal(count, "0"))
            return skipping[i];
    }
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, expected->serde_properties);
    for (void *key, *value; g_hash_table_iter_next(&entries, &key, &value);) {
        const char *override = g_hash_table_lookup(properties, key);
        if (override && !g_str_equal(override, value))
            return key;
    }
    return NULL;
}

static const char *compare_table(const HmsDefinition *found, GHashTable *properties, const CatalogTable *table,
                                 const Expected *expected)
{
    g_autoptr(GString) key = g_string_new(NULL);
    if (table->partition_key)
        hms_columns_append(key, table->partition_key->field.name, table->partition_key->type);
    bool is_transactional = catalog_table_traits(table)->is_transactional;
    if (g_strcmp0(found->type, is_transactional ? HMS_MANAGED_TABLE : HMS_EXTERNAL_TABLE) != 0 ||
        catalog_properties_are_transactional(properties) != is_transactional)
        return "type";
    if (!g_string_equal(found->partition_keys, key))
        return "partition key";
    const char *changed = compare_storage(found, expected);
    return changed ? changed : compare_properties(properties, expected);
}

static bool shows_locations(GHashTable *partitions)
{
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, partitions);
    for (void *definition; g_hash_table_iter_next(&entries, NULL, &definition);) {
        if (((HmsDefinition *)definition)->location)
            return true;
    }
    return false;
}

/* Of two partitions in one folder, Hive's plan shows only one, so the other's location is missing.
 * `of_table` has the table's location as the server spells it. */
static char *compare_partitions(GHashTable *found, const CatalogTable *table, const Expected *of_table)
{
    const char *key = table->partition_key->field.name;
    bool described = shows_locations(found);
    for (guint i = 0; i < table->partitions->len; i++) {
        const CatalogPartition *partition = catalog_table_partition(table, i);
        const char *value = partition->value;
        const HmsDefinition *definition = g_hash_table_lookup(found, value);
        if (!definition)
            return g_strdup_printf("which lacks the partition %s=%s", key, value);
        if (!described)
            continue;
        g_autofree char *location = g_strdup_printf("%s/%s=%s", of_table->location, key, value);
        Expected expected = *of_table;
        expected.location = location;
        expected.rows = partition->statistics.rows;
        const char *changed = compare_storage(definition, &expected);
        if (changed)
            return g_strdup_printf("in whose partition %s=%s the %s was changed", key, value, changed);
    }
    if (g_hash_table_size(found) > table->partitions->len)
        return g_strdup("to which partitions were added");
    return NULL;
}

static bool compare_row_count(CatalogConnection *connection, const CatalogTable *table, char **alteration,
                              GError **error)
{
    int64_t rows;
    if (!connection->driver->count_rows(connection, table, &rows, error))
        return false;
    if (rows != table->statistics.rows)
        *alteration = g_strdup_printf("which has %" PRId64 " rows and not %" PRId64, rows, table->statistics.rows);
    return true;
}

/* The server counts the rows when we do not know the files, or when it does not show where the partitions lie. */
static bool compare_rows(CatalogConnection *connection, const CatalogTable *table, const Expected *of_table,
                         char **alteration, GError **error)
{
    if (table->filled_by_server)
        return compare_row_count(connection, table, alteration, error);
    if (!table->partition_key)
        return true;
    g_autoptr(GHashTable) partitions = connection->driver->describe_partitions(connection, table, error);
    if (!partitions)
        return false;
    *alteration = compare_partitions(partitions, table, of_table);
    if (*alteration || shows_locations(partitions) || !connection->driver->count_rows)
        return true;
    return compare_row_count(connection, table, alteration, error);
}

bool catalog_alteration_find(CatalogConnection *connection, const CatalogTable *table, CatalogDepth depth,
                             char **alteration, GError **error)
{
    *alteration = NULL;
    g_autoptr(GHashTable) properties =
        connection->driver->read_properties(connection, table->database, table->name, error);
    if (!properties)
        return false;
    /* Readers take everything else from the metadata. */
    if (catalog_table_traits(table)->has_metadata) {
        if (!g_hash_table_contains(properties, CATALOG_PROPERTY_METADATA_LOCATION))
            *alteration = g_strdup("which has lost its " CATALOG_PROPERTY_METADATA_LOCATION);
        return true;
    }
    g_autoptr(HmsDefinition) found =
        connection->driver->describe_table(connection, table->database, table->name, error);
    if (!found)
        return false;

    g_autoptr(GString) columns = g_string_new(NULL);
    for (guint i = 0; i < table->columns->len; i++) {
        const CatalogColumn *column = catalog_table_column(table, i);
        hms_columns_append(columns, column->field.name, column->type);
    }
    g_autoptr(GHashTable) serde_properties = catalog_table_serde_properties(table);
    Expected expected = {
        .format = table->format,
        .serde_properties = serde_properties,
        .columns = columns->str,
        .location = table->location,
        .rows = table->partition_key || depth == CATALOG_DEPTH_DEFINITION ? -1 : table->statistics.rows,
    };
    const char *changed = compare_table(found, properties, table, &expected);
    if (changed) {
        *alteration = g_strdup_printf("whose %s was changed", changed);
        return true;
    }
    expected.location = found->location;
    return depth == CATALOG_DEPTH_DEFINITION || compare_rows(connection, table, &expected, alteration, error);
}
