#include "tpcds/dataset/metadata/receipt.h"

#include <inttypes.h>
#include <xxhash.h>

#include "base/json.h"
#include "tpcds/dataset/manifest/segment.h"

static MetadataReceipt *receipt_new(size_t field_count)
{
    MetadataReceipt *receipt = g_new(MetadataReceipt, 1);
    *receipt = (MetadataReceipt){
        .checksums = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .distinct = g_new(int64_t, field_count),
    };
    return receipt;
}

void metadata_receipt_free(MetadataReceipt *receipt)
{
    if (!receipt)
        return;
    g_hash_table_unref(receipt->checksums);
    g_free(receipt->distinct);
    g_free(receipt);
}

static char *checksum_text(const GString *bytes)
{
    return g_strdup_printf("%016" PRIx64, XXH3_64bits(bytes->str, bytes->len));
}

MetadataReceipt *metadata_receipt_new(const IcebergTable *table, const GPtrArray *files)
{
    MetadataReceipt *receipt = receipt_new(table->field_count);
    for (guint i = 0; i < files->len; i++) {
        const IcebergMetadataFile *file = files->pdata[i];
        g_hash_table_insert(receipt->checksums, g_strdup(file->path), checksum_text(file->bytes));
    }
    for (size_t i = 0; i < table->field_count; i++)
        receipt->distinct[i] = theta_estimate(table->sketches[i]);
    return receipt;
}

bool metadata_receipt_write(Storage *storage, const TpcdsTable *table, const MetadataReceipt *receipt, GError **error)
{
    json_t *files = json_object(), *distinct = json_object();
    GHashTableIter iterator;
    void *file, *checksum;
    g_hash_table_iter_init(&iterator, receipt->checksums);
    while (g_hash_table_iter_next(&iterator, &file, &checksum))
        json_object_set_new(files, file, json_string(checksum));
    for (size_t i = 0; i < table->field_count; i++)
        json_object_set_new(distinct, table->fields[i].name, json_integer(receipt->distinct[i]));
    g_autoptr(json_t) root = json_pack("{so so}", "files", files, "distinct", distinct);
    g_autofree char *json = json_dumps(root, JSON_INDENT(2) | JSON_SORT_KEYS), *path = manifest_receipt_path(table);
    g_autoptr(GString) text = g_string_append_c(g_string_new(json), '\n');
    manifest_segment_append_checksum(text);
    return storage_commit_whole(storage, path, text->str, text->len, error);
}

MetadataReceipt *metadata_receipt_parse(const GString *text, const TpcdsTable *table)
{
    g_autoptr(json_t) root = json_loadb(text->str, text->len, 0, NULL);
    g_autoptr(MetadataReceipt) receipt = receipt_new(table->field_count);
    const char *path;
    json_t *checksum;
    json_object_foreach (json_object_get(root, "files"), path, checksum) {
        if (!iceberg_is_own_path(path) || !json_is_string(checksum))
            return NULL;
        g_hash_table_insert(receipt->checksums, g_strdup(path), g_strdup(json_string_value(checksum)));
    }
    for (size_t i = 0; i < table->field_count; i++) {
        const json_t *count = json_object_get(json_object_get(root, "distinct"), table->fields[i].name);
        if (!json_is_integer(count))
            return NULL;
        receipt->distinct[i] = json_integer_value(count);
    }
    return g_steal_pointer(&receipt);
}

/* A missing file is as good as a damaged one here, so it is read as empty. */
static GString *read_or_empty(Storage *storage, const char *path, GError **error)
{
    g_autoptr(GError) failure = NULL;
    GString *bytes = storage_read_whole(storage, path, MANIFEST_SEGMENT_LIMIT, &failure);
    if (error_is(failure, ERROR_NOT_FOUND))
        return g_string_new(NULL);
    if (!bytes)
        g_propagate_error(error, g_steal_pointer(&failure));
    return bytes;
}

static bool compare_files(Storage *storage, const TpcdsTable *table, const MetadataReceipt *receipt, bool *intact,
                          GError **error)
{
    GHashTableIter iterator;
    void *file, *recorded;
    g_hash_table_iter_init(&iterator, receipt->checksums);
    for (*intact = true; *intact && g_hash_table_iter_next(&iterator, &file, &recorded);) {
        g_autofree char *path = g_strconcat(table->name, "/", file, NULL);
        g_autoptr(GString) bytes = read_or_empty(storage, path, error);
        if (!bytes)
            return false;
        g_autofree char *checksum = checksum_text(bytes);
        *intact = g_str_equal(checksum, recorded);
    }
    return true;
}

bool metadata_receipt_read(Storage *storage, const TpcdsTable *table, const IcebergIdentity *identity,
                           MetadataReceipt **receipt, GError **error)
{
    *receipt = NULL;
    g_autofree char *path = manifest_receipt_path(table), *metadata = iceberg_metadata_path(identity);
    g_autoptr(GString) text = read_or_empty(storage, path, error);
    if (!text)
        return false;
    g_autoptr(MetadataReceipt) found =
        manifest_segment_strip_checksum(text) ? metadata_receipt_parse(text, table) : NULL;
    if (!found || !g_hash_table_contains(found->checksums, metadata))
        return true;
    bool intact;
    if (!compare_files(storage, table, found, &intact, error))
        return false;
    if (intact)
        *receipt = g_steal_pointer(&found);
    return true;
}
