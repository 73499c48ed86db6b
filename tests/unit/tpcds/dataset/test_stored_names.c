/* What manifests and table properties store must never change its meaning. */
#include "tests/unit/unit.h"

#include "tpcds/dataset/load/marks.h"

/* Indexed by id. A new table goes at the end. */
static const char *const frozen_names[] = {
    "call_center",
    "catalog_page",
    "catalog_returns",
    "catalog_sales",
    "customer",
    "customer_address",
    "customer_demographics",
    "date_dim",
    "household_demographics",
    "income_band",
    "inventory",
    "item",
    "promotion",
    "reason",
    "ship_mode",
    "store",
    "store_returns",
    "store_sales",
    "time_dim",
    "warehouse",
    "web_page",
    "web_returns",
    "web_sales",
    "web_site",
};

static void every_table_keeps_its_id(void **state G_GNUC_UNUSED)
{
    assert_int_equal(G_N_ELEMENTS(frozen_names), TPCDS_TABLE_COUNT);
    for (size_t id = 0; id < G_N_ELEMENTS(frozen_names); id++)
        assert_int_equal(tpcds_table_find(frozen_names[id])->id, id);
}

static void a_set_is_stored_by_id(void **state G_GNUC_UNUSED)
{
    TpcdsTable moved = *tpcds_table_find("item");
    TableSet set = table_set_of(&moved) | table_set_of(tpcds_table_find("call_center"));
    g_autofree char *stored = table_set_encode(set);
    assert_string_equal(stored, "000801");
    g_autofree char *names = table_set_text(table_set_decode("820001"));
    assert_string_equal(names, "call_center, store_sales, web_site");
}

/* Version 0.1.0 marked its tables with the identity alone. */
static bool read_old_marks(const char *identity, DatasetSpec *spec)
{
    g_autoptr(GHashTable) properties = catalog_properties_new();
    catalog_properties_set(properties, "mr3ctl.dataset", identity);
    DatasetMarks marks = dataset_marks_read(properties);
    *spec = marks.spec;
    return marks.has_spec;
}

static void an_identity_keeps_its_spelling_and_is_read_back(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *text;
        DatasetSpec spec;
    } cases[] = {
        { "scale 1, orc, zstd, partitioned", { 1, &format_orc, FORMAT_COMPRESSION_ZSTD, false } },
        { "scale 100000, orc, zlib, flat", { 100000, &format_orc, FORMAT_COMPRESSION_ZLIB, true } },
        { "scale 10, parquet, snappy, flat", { 10, &format_parquet, FORMAT_COMPRESSION_SNAPPY, true } },
        { "scale 10, parquet, lz4, flat", { 10, &format_parquet, FORMAT_COMPRESSION_LZ4, true } },
        { "scale 0.001, textfile, uncompressed, flat", { 0.001, &format_textfile, FORMAT_COMPRESSION_NONE, true } },
        { "scale 0.5, rcfile, uncompressed, partitioned", { 0.5, &format_rcfile, FORMAT_COMPRESSION_NONE, false } },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = dataset_spec_text(&cases[i].spec);
        assert_string_equal(text, cases[i].text);
        DatasetSpec parsed;
        assert_true(read_old_marks(text, &parsed));
        g_autofree char *again = dataset_spec_text(&parsed);
        assert_string_equal(again, text);
    }
}

static void other_text_is_no_identity(void **state G_GNUC_UNUSED)
{
    const char *texts[] = { "",
                            "scale 1",
                            "scale x, orc, zstd, flat",
                            "scale 1, csv, zstd, flat",
                            "scale 1, orc, xz, flat",
                            "scale 1, orc, zstd, round",
                            "size 1, orc, zstd, flat" };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        assert_false(read_old_marks(texts[i], &(DatasetSpec){ 0 }));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_table_keeps_its_id),
        cmocka_unit_test(a_set_is_stored_by_id),
        cmocka_unit_test(an_identity_keeps_its_spelling_and_is_read_back),
        cmocka_unit_test(other_text_is_no_identity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
