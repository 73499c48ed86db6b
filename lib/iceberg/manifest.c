/* The manifests and the manifest list. Their records follow the two schemas in data/. */
#include "base/embedded.h"
#include "iceberg/avro.h"
#include "iceberg/parts.h"
#include "iceberg/value.h"

enum {
    /* A manifest is ended at this many bytes before compression. Readers take several at once, or skip some. */
    MANIFEST_TARGET = 1 << 20,
    STATUS_ADDED = 1,
    CONTENT_DATA = 0,
};

/* The entries of one manifest, and their sums. */
typedef struct {
    GString *records;
    size_t files;
    int64_t rows;
    bool has_null_partition, has_bounds;
    int64_t lower, upper; /* of the partitions that are not NULL */
} Entries;

static json_t *read_schema(const char *name)
{
    g_autofree char *path = g_strconcat("lib/iceberg/data/", name, NULL);
    return json_loads(embedded_find(path)->text, 0, NULL);
}

static json_t *field_type(const json_t *record, const char *name)
{
    size_t i;
    json_t *field;
    json_array_foreach (json_object_get(record, "fields"), i, field) {
        if (g_str_equal(json_get_text(field, "name"), name))
            return json_object_get(field, "type");
    }
    g_assert_not_reached();
}

/* The record `partition` has a field for the table's key. */
static json_t *entry_schema(const IcebergTable *table)
{
    json_t *schema = read_schema("manifest_entry.avsc");
    if (!table->partition_key)
        return schema;
    g_autofree char *type = iceberg_type_name(table->partition_key);
    json_t *partition = field_type(field_type(schema, "data_file"), "partition");
    json_array_append_new(json_object_get(partition, "fields"),
                          json_pack("{ss s[ss] sn si}", "name", table->partition_key->name, "type", "null", type,
                                    "default", "field-id", ICEBERG_PARTITION_FIELD_ID));
    return schema;
}

static void add_partition(Entries *entries, const IcebergDataFile *file)
{
    avro_put_present(entries->records, !file->partition_is_null);
    if (file->partition_is_null) {
        entries->has_null_partition = true;
        return;
    }
    avro_put_number(entries->records, file->partition);
    entries->lower = entries->has_bounds ? MIN(entries->lower, file->partition) : file->partition;
    entries->upper = entries->has_bounds ? MAX(entries->upper, file->partition) : file->partition;
    entries->has_bounds = true;
}

static void add_entry(Entries *entries, const IcebergTable *table, const IcebergDataFile *file)
{
    GString *out = entries->records;
    g_autofree char *uri = g_strconcat(table->location, "/", file->path, NULL);
    g_autofree char *format = g_ascii_strup(table->format->name, -1);
    avro_put_number(out, STATUS_ADDED);
    avro_put_present(out, true);
    avro_put_number(out, table->identity.snapshot_id);
    avro_put_present(out, false); /* The two sequence numbers are inherited from the list. */
    avro_put_present(out, false);
    avro_put_number(out, CONTENT_DATA);
    avro_put_string(out, uri);
    avro_put_string(out, format);
    if (table->partition_key)
        add_partition(entries, file);
    avro_put_number(out, file->rows);
    avro_put_number(out, file->bytes);
    bytes_append(out, file->metrics, file->metrics_length);
    entries->files++;
    entries->rows += file->rows;
}

static GString *encode_manifest(const IcebergTable *table, const Entries *entries)
{
    g_autoptr(json_t) schema = entry_schema(table);
    g_autoptr(json_t) header = json_pack("{so si so si si ss}", "schema", iceberg_schema_json(table), "schema-id", 0,
                                         "partition-spec", iceberg_partition_fields_json(table), "partition-spec-id", 0,
                                         "format-version", ICEBERG_FORMAT_VERSION, "content", "data");
    return avro_file_new(schema, header, entries->records, entries->files);
}

static void put_partition_bound(GString *list, const IcebergTable *table, const Entries *entries, int64_t value)
{
    IcebergNumber number = iceberg_encode_number(table->partition_key->type, value);
    avro_put_present(list, entries->has_bounds);
    if (entries->has_bounds)
        avro_put_bytes(list, &number.bytes, number.length);
}

static void put_partition_summaries(GString *list, const IcebergTable *table, const Entries *entries)
{
    avro_put_present(list, true);
    avro_begin_items(list, table->partition_key ? 1 : 0);
    if (table->partition_key) {
        avro_put_boolean(list, entries->has_null_partition);
        avro_put_present(list, true);
        avro_put_boolean(list, false); /* No value is NaN. */
        put_partition_bound(list, table, entries, entries->lower);
        put_partition_bound(list, table, entries, entries->upper);
    }
    avro_end_items(list);
}

/* Of the added, existing and deleted files or rows, only the first are any. */
static void put_added(GString *list, int64_t count)
{
    avro_put_number(list, count);
    avro_put_number(list, 0);
    avro_put_number(list, 0);
}

static void add_manifest(GPtrArray *files, const IcebergTable *table, const Entries *entries, unsigned number,
                         GString *list)
{
    GString *bytes = encode_manifest(table, entries);
    g_autofree char *uri = iceberg_add_file(files, table, iceberg_manifest_path(&table->identity, number), bytes);
    avro_put_string(list, uri);
    avro_put_number(list, (int64_t)bytes->len);
    avro_put_number(list, 0); /* the partition spec's id */
    avro_put_number(list, CONTENT_DATA);
    avro_put_number(list, ICEBERG_SEQUENCE_NUMBER);
    avro_put_number(list, ICEBERG_SEQUENCE_NUMBER); /* the least of its entries' */
    avro_put_number(list, table->identity.snapshot_id);
    put_added(list, (int64_t)entries->files);
    put_added(list, entries->rows);
    put_partition_summaries(list, table, entries);
}

char *iceberg_add_manifests(GPtrArray *files, const IcebergTable *table)
{
    g_autoptr(GString) list = g_string_new(NULL);
    unsigned count = 0;
    for (size_t next = 0; next < table->file_count; count++) {
        g_autoptr(GString) records = g_string_new(NULL);
        Entries entries = { .records = records };
        while (next < table->file_count && records->len < MANIFEST_TARGET)
            add_entry(&entries, table, &table->files[next++]);
        add_manifest(files, table, &entries, count, list);
    }
    g_autoptr(json_t) schema = read_schema("manifest_file.avsc");
    g_autoptr(json_t) header =
        json_pack("{sI si si}", "snapshot-id", (json_int_t)table->identity.snapshot_id, "sequence-number",
                  ICEBERG_SEQUENCE_NUMBER, "format-version", ICEBERG_FORMAT_VERSION);
    return iceberg_add_file(files, table, iceberg_manifest_list_path(&table->identity),
                            avro_file_new(schema, header, list, count));
}
