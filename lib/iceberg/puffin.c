/* The table's statistics, as a Puffin file: a blob for each column's sketch, and a footer of JSON that lists them. */
#include <inttypes.h>

#include "base/bytes.h"
#include "iceberg/parts.h"

#define MAGIC "PFA1"

/* Both the footer and the metadata file have this. Spark reads the count from here, and never the sketch. */
static json_t *describe_blob(const IcebergTable *table, size_t column)
{
    g_autofree char *distinct = g_strdup_printf("%" PRId64, theta_estimate(table->sketches[column]));
    return json_pack("{ss s[i] sI si s{ss}}", "type", "apache-datasketches-theta-v1", "fields",
                     table->fields[column].id, "snapshot-id", (json_int_t)table->identity.snapshot_id,
                     "sequence-number", ICEBERG_SEQUENCE_NUMBER, "properties", "ndv", distinct);
}

static void put_footer(GString *out, json_t *blobs)
{
    g_autoptr(json_t) footer = json_pack("{sO s{ss}}", "blobs", blobs, "properties", "created-by", "mr3ctl");
    g_autofree char *text = json_dumps(footer, JSON_COMPACT);
    uint32_t length = (uint32_t)strlen(text), flags = 0;
    bytes_append(out, MAGIC, strlen(MAGIC));
    bytes_append(out, text, length);
    bytes_append(out, &length, sizeof length);
    bytes_append(out, &flags, sizeof flags);
    bytes_append(out, MAGIC, strlen(MAGIC));
}

json_t *iceberg_add_statistics(GPtrArray *files, const IcebergTable *table)
{
    GString *out = g_string_new(MAGIC);
    g_autoptr(json_t) described = json_array();
    g_autoptr(json_t) placed = json_array();
    for (size_t i = 0; i < table->field_count; i++) {
        size_t offset = out->len;
        theta_serialize(table->sketches[i], out);
        json_t *blob = describe_blob(table, i);
        json_array_append_new(described, json_copy(blob));
        json_object_set_new(blob, "offset", json_integer((json_int_t)offset));
        json_object_set_new(blob, "length", json_integer((json_int_t)(out->len - offset)));
        json_array_append_new(placed, blob);
    }
    size_t footer_offset = out->len;
    put_footer(out, placed);
    g_autofree char *uri = iceberg_add_file(files, table, iceberg_statistics_path(&table->identity), out);
    return json_pack("{sI ss sI sI sO}", "snapshot-id", (json_int_t)table->identity.snapshot_id, "statistics-path", uri,
                     "file-size-in-bytes", (json_int_t)out->len, "file-footer-size-in-bytes",
                     (json_int_t)(out->len - footer_offset), "blob-metadata", described);
}
