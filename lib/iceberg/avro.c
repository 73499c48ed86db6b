#include "iceberg/avro.h"

#include "format/compression.h"

#define MAGIC "Obj\x01"

/* It follows the header and each block. Readers search for it only to split a file, which they never do to these. */
#define SYNC_MARKER "mr3ctl-avro-sync"

static void put_metadata(GString *out, const char *key, const json_t *value)
{
    g_autofree char *json = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
    avro_put_string(out, key);
    avro_put_string(out, json_is_string(value) ? json_string_value(value) : json);
}

static void put_header(GString *out, const json_t *schema, json_t *metadata)
{
    g_autoptr(json_t) codec = json_string("deflate");
    bytes_append(out, MAGIC, strlen(MAGIC));
    avro_begin_items(out, json_object_size(metadata) + 2);
    put_metadata(out, "avro.schema", schema);
    put_metadata(out, "avro.codec", codec);
    const char *key;
    json_t *value;
    json_object_foreach (metadata, key, value)
        put_metadata(out, key, value);
    avro_end_items(out);
    bytes_append(out, SYNC_MARKER, strlen(SYNC_MARKER));
}

static void put_block(GString *out, const GString *records, size_t count)
{
    g_autoptr(FormatCompressor) compressor = format_compressor_new(FORMAT_COMPRESSION_ZLIB, false);
    g_autofree void *compressed = g_malloc(format_compress_bound(records->len));
    size_t length = format_compress_unchecked(compressor, FORMAT_HINT_TEXT, records->str, records->len, compressed);
    avro_put_number(out, (int64_t)count);
    avro_put_bytes(out, compressed, length);
    bytes_append(out, SYNC_MARKER, strlen(SYNC_MARKER));
}

GString *avro_file_new(const json_t *schema, json_t *metadata, const GString *records, size_t count)
{
    GString *out = g_string_new(NULL);
    put_header(out, schema, metadata);
    if (count > 0)
        put_block(out, records, count);
    return out;
}
