#include "catalog/properties.h"

#include "hive/hms/hms.h"
#include "odbc/client/client.h"

GHashTable *catalog_properties_new(void)
{
    return hms_parameters_new();
}

void catalog_properties_set(GHashTable *properties, const char *key, const char *value)
{
    g_hash_table_insert(properties, g_strdup(key), g_strdup(value));
}

GHashTable *catalog_properties_copy(GHashTable *properties)
{
    GHashTable *copy = catalog_properties_new();
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, properties);
    for (void *key, *value; g_hash_table_iter_next(&entries, &key, &value);)
        catalog_properties_set(copy, key, value);
    return copy;
}

bool catalog_properties_is_true(GHashTable *properties, const char *key)
{
    const char *value = g_hash_table_lookup(properties, key);
    return value && g_ascii_strcasecmp(value, "true") == 0;
}

void catalog_properties_make_transactional(GHashTable *properties)
{
    catalog_properties_set(properties, "EXTERNAL", "FALSE");
    catalog_properties_set(properties, "transactional", "true");
    catalog_properties_set(properties, "transactional_properties", "default");
}

bool catalog_properties_are_transactional(GHashTable *properties)
{
    return catalog_properties_is_true(properties, "transactional");
}

GHashTable *catalog_properties_from_rows(const GPtrArray *rows)
{
    GHashTable *properties = catalog_properties_new();
    for (guint i = 0; rows && i < rows->len; i++) {
        const char *key = odbc_cell(rows, i, 0), *value = odbc_cell(rows, i, 1);
        if (key)
            catalog_properties_set(properties, key, value ? value : "");
    }
    return properties;
}

GHashTable *catalog_properties_from_refusal(const GError *refusal)
{
    if (!error_is(refusal, ERROR_FAILED) || !strstr(refusal->message, "HiveIcebergStorageHandler"))
        return NULL;
    GHashTable *properties = catalog_properties_new();
    catalog_properties_set(properties, "table_type", "ICEBERG");
    return properties;
}

static bool has_value(GHashTable *properties, const char *key, const char *value)
{
    const char *found = g_hash_table_lookup(properties, key);
    return found && g_ascii_strcasecmp(found, value) == 0;
}

TableFormat catalog_properties_table_format(GHashTable *properties)
{
    /* Spark and Trino show the properties of Iceberg's metadata, and not the Metastore's. */
    if (has_value(properties, "table_type", "iceberg") || g_hash_table_contains(properties, "current-snapshot-id"))
        return TABLE_FORMAT_ICEBERG;
    return catalog_properties_are_transactional(properties) ? TABLE_FORMAT_ACID : TABLE_FORMAT_EXTERNAL;
}

/* The words here are those that 0.1.0 wrote. They stay as they are, however later versions word the description. */
void catalog_properties_upgrade(GHashTable *properties)
{
    enum { SCALE, FORMAT, COMPRESSION, LAYOUT, PART_COUNT };
    static const char scale_prefix[] = "scale ";

    const char *description = g_hash_table_lookup(properties, CATALOG_PROPERTY_DESCRIPTION);
    if (!description || g_hash_table_contains(properties, CATALOG_PROPERTY_FORMAT))
        return;
    g_auto(GStrv) parts = g_strsplit(description, ", ", -1);
    if (g_strv_length(parts) != PART_COUNT || !g_str_has_prefix(parts[SCALE], scale_prefix))
        return;
    const char *compression = g_str_equal(parts[COMPRESSION], "uncompressed") ? "none" : parts[COMPRESSION];
    catalog_properties_set(properties, CATALOG_PROPERTY_SCALE, parts[SCALE] + strlen(scale_prefix));
    catalog_properties_set(properties, CATALOG_PROPERTY_FORMAT, parts[FORMAT]);
    catalog_properties_set(properties, CATALOG_PROPERTY_COMPRESSION, compression);
    catalog_properties_set(properties, CATALOG_PROPERTY_LAYOUT, parts[LAYOUT]);
}
