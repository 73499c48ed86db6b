/* Bytes as a stored sketch, a receipt, an engine's metadata file, and a path. */
#include "tests/fuzz/fuzz.h"

#include "tpcds/dataset/metadata/receipt.h"

static void use_sketch(const uint8_t *data, size_t size)
{
    g_autoptr(ThetaSketch) sketch = theta_new(), again = theta_new();
    const uint8_t *cursor = data;
    while (theta_merge_serialized(sketch, &cursor, data + size))
        g_assert_true(cursor <= data + size);
    g_autoptr(GString) bytes = g_string_new(NULL);
    theta_serialize(sketch, bytes);
    cursor = (const uint8_t *)bytes->str;
    g_assert_true(theta_merge_serialized(again, &cursor, cursor + bytes->len));
    g_assert_true(theta_estimate(again) == theta_estimate(sketch));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    use_sketch(data, size);
    g_autoptr(GString) text = g_string_new_len((const char *)data, (gssize)size);
    metadata_receipt_free(metadata_receipt_parse(text, tpcds_table_find("income_band")));
    IcebergIdentity identity;
    if (iceberg_metadata_is_unchanged(text, "t", &identity)) {
        g_autofree char *path = iceberg_metadata_path(&identity);
        g_assert_true(iceberg_is_own_path(path));
    }
    if (iceberg_is_own_path(text->str))
        g_assert_null(strstr(text->str, ".."));
    return 0;
}
