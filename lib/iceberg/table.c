#include "iceberg/table.h"

#include <inttypes.h>

#include "iceberg/parts.h"

char *iceberg_type_name(const FormatField *field)
{
    switch (field->type) {
    case FORMAT_TYPE_INT:
        return g_strdup("int");
    case FORMAT_TYPE_BIGINT:
        return g_strdup("long");
    case FORMAT_TYPE_DECIMAL:
        return g_strdup_printf("decimal(%d, %d)", field->width, field->scale);
    case FORMAT_TYPE_DATE:
        return g_strdup("date");
    case FORMAT_TYPE_CHAR:
    case FORMAT_TYPE_VARCHAR:
    case FORMAT_TYPE_STRING:
        return g_strdup("string");
    }
    g_assert_not_reached();
}

json_t *iceberg_schema_json(const IcebergTable *table)
{
    json_t *fields = json_array();
    for (const FormatField *field = table->fields; field < table->fields + table->field_count; field++) {
        g_autofree char *type = iceberg_type_name(field);
        json_array_append_new(
            fields, json_pack("{si ss sb ss}", "id", field->id, "name", field->name, "required", false, "type", type));
    }
    return json_pack("{ss si so}", "type", "struct", "schema-id", 0, "fields", fields);
}

json_t *iceberg_partition_fields_json(const IcebergTable *table)
{
    const FormatField *key = table->partition_key;
    if (!key)
        return json_array();
    return json_pack("[{ss ss si si}]", "name", key->name, "transform", "identity", "source-id", key->id, "field-id",
                     ICEBERG_PARTITION_FIELD_ID);
}

char *iceberg_add_file(GPtrArray *files, const IcebergTable *table, char *path, GString *bytes)
{
    IcebergMetadataFile *file = g_new(IcebergMetadataFile, 1);
    file->path = path;
    file->bytes = bytes;
    g_ptr_array_add(files, file);
    return g_strconcat(table->location, "/", path, NULL);
}

/* ---- The metadata file */

/* The modes are those that Hive gives its own tables. Without engine.hive.enabled, another engine's first commit would
 * take Hive's storage handler off the table. */
static json_t *properties_json(const IcebergTable *table)
{
    json_t *properties = json_pack("{ss ss ss ss ss}", "write.format.default", table->format->name, "write.delete.mode",
                                   "merge-on-read", "write.update.mode", "merge-on-read", "write.merge.mode",
                                   "merge-on-read", "engine.hive.enabled", "true");
    GHashTableIter iterator;
    void *key, *value;
    g_hash_table_iter_init(&iterator, table->properties);
    while (g_hash_table_iter_next(&iterator, &key, &value))
        json_object_set_new(properties, key, json_string(value));
    return properties;
}

/* Hive answers count(*) from these, if the counts of deletes say that it may. */
static json_t *summary_json(const IcebergTable *table)
{
    int64_t files = (int64_t)table->file_count, rows = 0, bytes = 0;
    for (size_t i = 0; i < table->file_count; i++) {
        rows += table->files[i].rows;
        bytes += table->files[i].bytes;
    }
    const struct {
        const char *key;
        int64_t count;
    } counts[] = {
        { "added-data-files", files }, { "added-records", rows },       { "added-files-size", bytes },
        { "total-data-files", files }, { "total-records", rows },       { "total-files-size", bytes },
        { "total-delete-files", 0 },   { "total-position-deletes", 0 }, { "total-equality-deletes", 0 },
    };
    json_t *summary = json_pack("{ss}", "operation", "append");
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        json_object_set_new(summary, counts[i].key, json_sprintf("%" PRId64, counts[i].count));
    return summary;
}

static json_t *definition_json(const IcebergTable *table)
{
    json_t *root = json_pack("{si ss ss sI so}", "format-version", ICEBERG_FORMAT_VERSION, "table-uuid",
                             table->identity.uuid, "location", table->location, "last-updated-ms",
                             (json_int_t)table->timestamp_ms, "properties", properties_json(table));
    json_object_update_new(root,
                           json_pack("{si s[o] si}", "current-schema-id", 0, "schemas", iceberg_schema_json(table),
                                     "last-column-id", table->fields[table->field_count - 1].id));
    json_object_update_new(root, json_pack("{si s[{si so}] si}", "default-spec-id", 0, "partition-specs", "spec-id", 0,
                                           "fields", iceberg_partition_fields_json(table), "last-partition-id",
                                           ICEBERG_PARTITION_FIELD_ID - (table->partition_key ? 0 : 1)));
    json_object_update_new(
        root, json_pack("{si s[{si s[]}]}", "default-sort-order-id", 0, "sort-orders", "order-id", 0, "fields"));
    return root;
}

static json_t *history_json(const IcebergTable *table, const char *manifest_list)
{
    json_int_t id = table->identity.snapshot_id, time = table->timestamp_ms;
    json_t *snapshot =
        json_pack("{sI si sI ss si so}", "snapshot-id", id, "sequence-number", ICEBERG_SEQUENCE_NUMBER, "timestamp-ms",
                  time, "manifest-list", manifest_list, "schema-id", 0, "summary", summary_json(table));
    json_t *branches = json_pack("{s{sI ss}}", "main", "snapshot-id", id, "type", "branch");
    json_t *log = json_pack("[{sI sI}]", "snapshot-id", id, "timestamp-ms", time);
    return json_pack("{sI si s[o] so so s[]}", "current-snapshot-id", id, "last-sequence-number",
                     ICEBERG_SEQUENCE_NUMBER, "snapshots", snapshot, "refs", branches, "snapshot-log", log,
                     "metadata-log");
}

static void metadata_file_free(void *pointer)
{
    IcebergMetadataFile *file = pointer;
    g_free(file->path);
    g_string_free(file->bytes, true);
    g_free(file);
}

GPtrArray *iceberg_table_encode(const IcebergTable *table)
{
    GPtrArray *files = g_ptr_array_new_with_free_func(metadata_file_free);
    g_autofree char *manifest_list = iceberg_add_manifests(files, table);
    g_autoptr(json_t) root = definition_json(table);
    json_object_update_new(root, history_json(table, manifest_list));
    json_object_set_new(root, "statistics", json_pack("[o]", iceberg_add_statistics(files, table)));
    g_autofree char *text = json_dumps(root, JSON_COMPACT | JSON_SORT_KEYS);
    g_free(iceberg_add_file(files, table, iceberg_metadata_path(&table->identity), g_string_new(text)));
    return files;
}
