#include "tpcds/dataset/alteration.h"

#include <inttypes.h>

#include "catalog/folder.h"

/* What a table or one of its partitions should have. */
typedef struct {
    const Format *format; /* NULL for rcfile */
    GHashTable *serde_parameters;
    const char *columns;
    const char *location;
    int64_t rows; /* -1 when the statistic is not to be compared */
} Expected;

static bool is_same_folder(const char *one, const char *other)
{
    if (g_str_equal(one, other))
        return true;
    g_autofree char *first = folder_normalize(one), *second = folder_normalize(other);
    return g_str_equal(first, second);
}

static bool has_format(const HmsDefinition *found, const Expected *expected)
{
    if (!expected->format)
        return found->input_format && g_str_has_suffix(found->input_format, ".RCFileInputFormat");
    if (g_strcmp0(found->serde, expected->format->serde) != 0 ||
        g_strcmp0(found->input_format, expected->format->input_format) != 0)
        return false;
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, expected->serde_parameters);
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
static const char *compare_parameters(GHashTable *parameters, const Expected *expected)
{
    static const char *const skipping[] = { "skip.header.line.count", "skip.footer.line.count" };
    for (size_t i = 0; i < G_N_ELEMENTS(skipping); i++) {
        const char *count = g_hash_table_lookup(parameters, skipping[i]);
        if (count && !g_str_equal(count, "0"))
            return skipping[i];
    }
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, expected->serde_parameters);
    for (void *key, *value; g_hash_table_iter_next(&entries, &key, &value);) {
        const char *override = g_hash_table_lookup(parameters, key);
        if (override && !g_str_equal(override, value))
            return key;
    }
    return NULL;
}

static const char *compare_table(const HmsDefinition *found, GHashTable *parameters, const Contents *contents,
                                 const Expected *expected)
{
    g_autoptr(GString) key = g_string_new(NULL);
    if (contents->partitioned)
        hms_columns_append(key, contents->table->fields[0].name, "bigint");
    if (g_strcmp0(found->type, HMS_EXTERNAL_TABLE) != 0)
        return "type";
    if (!g_string_equal(found->partition_keys, key))
        return "partition key";
    const char *changed = compare_storage(found, expected);
    return changed ? changed : compare_parameters(parameters, expected);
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
 * `table` has the table's location as the server spells it. */
static char *compare_partitions(GHashTable *found, const Contents *contents, const Expected *table)
{
    const char *key = contents->table->fields[0].name;
    bool described = shows_locations(found);
    for (guint i = 0; i < contents->partitions->len; i++) {
        const Partition *partition = &g_array_index(contents->partitions, Partition, i);
        g_autofree char *value = dataset_partition_text(partition->value);
        const HmsDefinition *definition = g_hash_table_lookup(found, value);
        if (!definition)
            return g_strdup_printf("which lacks the partition %s=%s", key, value);
        if (!described)
            continue;
        g_autofree char *location = g_strdup_printf("%s/%s=%s", table->location, key, value);
        Expected expected = *table;
        expected.location = location;
        expected.rows = partition->totals.rows;
        const char *changed = compare_storage(definition, &expected);
        if (changed)
            return g_strdup_printf("in whose partition %s=%s the %s was changed", key, value, changed);
    }
    if (g_hash_table_size(found) > contents->partitions->len)
        return g_strdup("to which partitions were added");
    return NULL;
}

static bool compare_row_count(Catalog *catalog, const Contents *contents, char **alteration, GError **error)
{
    int64_t rows;
    if (!catalog_count_rows(catalog, contents, &rows, error))
        return false;
    if (rows != contents->whole.totals.rows)
        *alteration = g_strdup_printf("which has %" PRId64 " rows and not %" PRId64, rows, contents->whole.totals.rows);
    return true;
}

/* The files have been checked against the manifest, so the definitions decide. Where either is not to be had, the
 * server counts the rows. */
static bool compare_rows(Catalog *catalog, const Contents *contents, const Expected *table, char **alteration,
                         GError **error)
{
    if (!table->format)
        return compare_row_count(catalog, contents, alteration, error);
    if (!contents->partitioned)
        return true;
    g_autoptr(GHashTable) partitions = catalog->driver->describe_partitions(catalog, contents, error);
    if (!partitions)
        return false;
    *alteration = compare_partitions(partitions, contents, table);
    if (*alteration || shows_locations(partitions) || !catalog->driver->takes_sql)
        return true;
    return compare_row_count(catalog, contents, alteration, error);
}

bool alteration_find(Catalog *catalog, const Contents *contents, char **alteration, GError **error)
{
    *alteration = NULL;
    const char *database = contents->database, *table = contents->table->name;
    g_autoptr(HmsDefinition) found = catalog->driver->describe_table(catalog, database, table, error);
    if (!found)
        return false;
    g_autoptr(GHashTable) parameters = catalog->driver->table_parameters(catalog, database, table, error);
    if (!parameters)
        return false;

    g_autoptr(GString) columns = g_string_new(NULL);
    for (guint i = 0; i < contents->fields->len; i++) {
        const Field *field = &g_array_index(contents->fields, Field, i);
        g_autofree char *type = dataset_column_type(field);
        hms_columns_append(columns, field->name, type);
    }
    g_autoptr(GHashTable) serde_parameters = contents_serde_parameters(contents);
    Expected expected = {
        .format = contents->dataset->format,
        .serde_parameters = serde_parameters,
        .columns = columns->str,
        .location = contents->location,
        .rows = contents->partitioned ? -1 : contents->whole.totals.rows,
    };
    const char *changed = compare_table(found, parameters, contents, &expected);
    if (changed) {
        *alteration = g_strdup_printf("whose %s was changed", changed);
        return true;
    }
    expected.location = found->location;
    return compare_rows(catalog, contents, &expected, alteration, error);
}
