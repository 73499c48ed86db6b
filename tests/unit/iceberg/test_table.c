/* Which files are ours, and whether an engine has changed a table. Real readers judge the bytes, in tests/e2e. */
#include "tests/unit/unit.h"

#include "base/json.h"
#include "iceberg/avro.h"
#include "iceberg/table.h"

#define LOCATION "s3a://bucket/a \"quoted\" folder/t"

static GPtrArray *encode_table(size_t file_count)
{
    static const FormatField field = { .name = "k", .type = FORMAT_TYPE_BIGINT, .id = 1 };
    static const char metrics[1000];
    g_autofree IcebergDataFile *files = g_new(IcebergDataFile, file_count);
    for (size_t i = 0; i < file_count; i++)
        files[i] =
            (IcebergDataFile){ .path = "f.orc", .rows = 1, .metrics = metrics, .metrics_length = sizeof metrics };
    g_autoptr(ThetaSketch) sketch = theta_new();
    g_autoptr(GHashTable) properties = g_hash_table_new(g_str_hash, g_str_equal);
    return iceberg_table_encode(&(IcebergTable){
        .location = LOCATION,
        .identity = iceberg_identity_new("a", 1),
        .format = &format_orc,
        .fields = &field,
        .field_count = 1,
        .partition_key = &field,
        .sketches = &sketch,
        .properties = properties,
        .files = files,
        .file_count = file_count,
    });
}

static void test_numbers_are_those_of_avro_s_specification(void **state G_GNUC_UNUSED)
{
    g_autoptr(GString) out = g_string_new(NULL);
    static const int64_t numbers[] = { 0, -1, 1, -2, 2, -64, 64 };
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        avro_put_number(out, numbers[i]);
    assert_int_equal(out->len, 8);
    assert_memory_equal(out->str, "\x00\x01\x02\x03\x04\x7f\x80\x01", 8);
}

static void test_all_that_we_write_is_ours_and_the_metadata_file_comes_last(void **state G_GNUC_UNUSED)
{
    g_autoptr(GPtrArray) files = encode_table(2500);
    assert_int_equal(files->len, 3 + 3); /* Three manifests of a megabyte, their list, the sketches and the root. */
    for (guint i = 0; i < files->len; i++) {
        const IcebergMetadataFile *file = files->pdata[i];
        assert_true(iceberg_is_own_path(file->path));
        assert_int_equal(iceberg_is_metadata_path(file->path), i + 1 == files->len);
    }
}

static void test_an_engine_s_files_are_not_ours(void **state G_GNUC_UNUSED)
{
    static const char *const paths[] = {
        "metadata/00000-0f6e065b-02fe-47ac-911d-b46daffb674f.metadata.json",
        "metadata/00001-6d723363-082a-89a4-8f05-2be4e889fb72.metadata.json",
        "metadata/6d723363-082a-89a4-8f05-2be4e889fb72.stats.bak",
        "metadata/6d723363-082a-89a4-8f05-2be4e889fb72.stats\n",
        "metadata/../metadata/6d723363-082a-89a4-8f05-2be4e889fb72.stats",
        "data/6d723363-082a-89a4-8f05-2be4e889fb72-m0.avro",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        assert_false(iceberg_is_own_path(paths[i]));
}

/* `change` is JSON that replaces keys of our metadata file. */
static bool is_unchanged_after(const char *change)
{
    g_autoptr(GPtrArray) files = encode_table(1);
    const IcebergMetadataFile *last = files->pdata[files->len - 1];
    g_autoptr(json_t) root = json_loads(last->bytes->str, 0, NULL);
    assert_int_equal(json_object_update_new(root, json_loads(change, 0, NULL)), 0);
    g_autofree char *json = json_dumps(root, 0);
    g_autoptr(GString) text = g_string_new(json);
    IcebergIdentity identity;
    return iceberg_metadata_is_unchanged(text, LOCATION, &identity);
}

static void test_only_properties_and_statistics_leave_a_table_unchanged(void **state G_GNUC_UNUSED)
{
    assert_true(is_unchanged_after("{}"));
    assert_true(is_unchanged_after("{\"properties\": {\"comment\": \"mine\"}, \"statistics\": []}"));
    assert_false(is_unchanged_after("{\"current-snapshot-id\": 1}"));
    assert_false(is_unchanged_after("{\"snapshots\": [{}, {}]}"));
    assert_false(is_unchanged_after("{\"current-schema-id\": 1}"));
    assert_false(is_unchanged_after("{\"default-spec-id\": 1}"));
    assert_false(is_unchanged_after("{\"location\": \"s3a://bucket/t\"}"));
    assert_false(is_unchanged_after("{\"table-uuid\": \"0f6e065b-02fe-47ac-911d-b46daffb674f\"}"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_numbers_are_those_of_avro_s_specification),
        cmocka_unit_test(test_all_that_we_write_is_ours_and_the_metadata_file_comes_last),
        cmocka_unit_test(test_an_engine_s_files_are_not_ours),
        cmocka_unit_test(test_only_properties_and_statistics_leave_a_table_unchanged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
