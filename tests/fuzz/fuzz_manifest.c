/* Bytes as a manifest, read as `tpcds load` reads it, and as a list of shards.
 *
 * Bytes of value 1 separate the records, their summaries, the end of their file's name, and the parameters. The seals
 * are added here, since no fuzzer would find them. */
#include "tests/fuzz/fuzz.h"

#include <inttypes.h>
#include <xxhash.h>

#include "catalog/statistics.h"
#include "storage/driver.h"
#include "tpcds/dataset/load/definition.h"
#include "tpcds/launch/shards.h"

enum { RECORDS, SUMMARIES, NAME, PARAMETERS, SECTIONS };

static GString *sections[SECTIONS];

static bool list_files(Storage *storage G_GNUC_UNUSED, const char *folder, GHashTable *needed G_GNUC_UNUSED,
                       GPtrArray *entries, GError **error G_GNUC_UNUSED)
{
    if (g_str_equal(folder, "income_band"))
        storage_add_entry(entries, "income_band/part-00-20-of-20.orc", 1);
    const char *suffixes[] = { ".tsv", ".stats" };
    for (size_t i = 0; g_str_equal(folder, MANIFEST_FOLDER) && i < G_N_ELEMENTS(suffixes); i++) {
        const char *name = sections[NAME]->len ? sections[NAME]->str : "200-0-of-1";
        g_autofree char *path = g_strconcat(MANIFEST_FOLDER "/files-0-", name, suffixes[i], NULL);
        storage_add_entry(entries, path, 1);
    }
    return true;
}

static bool read_file(Storage *storage G_GNUC_UNUSED, const char *path, StorageConsumer consume, void *context,
                      GError **error)
{
    if (g_str_has_suffix(path, ".json"))
        return consume(context, sections[PARAMETERS]->str, sections[PARAMETERS]->len, error);
    const GString *bytes = sections[g_str_has_suffix(path, ".tsv") ? RECORDS : SUMMARIES];
    g_autofree char *seal = g_strdup_printf("xxh3 %016" PRIx64 "\n", XXH3_64bits(bytes->str, bytes->len));
    return consume(context, bytes->str, bytes->len, error) && consume(context, seal, strlen(seal), error);
}

static const StorageDriver driver = { .list = list_files, .read = read_file };

static void use_segment(Storage *storage, Dataset *dataset)
{
    const TpcdsTable *table = tpcds_table_find("income_band");
    g_autoptr(Manifest) manifest = manifest_read(storage, dataset, NULL, NULL);
    g_autoptr(DatasetListing) listing =
        manifest ? dataset_listing_read(storage, dataset, manifest, table_set_of(table), NULL) : NULL;
    if (!listing)
        return;
    DatasetFiles files = { storage, dataset, table_set_of(table), manifest, listing };
    g_autoptr(CatalogTable) definition = dataset_definition_new(dataset, storage, "d", table);
    dataset_definition_add_files(definition, &files, table);
    if (!dataset_definition_add_summaries(definition, &files, table, NULL))
        return;
    catalog_statistics_add_hive(definition, &definition->statistics, true, definition->properties);
    catalog_statistics_add_spark(definition, definition->properties);
}

static void use_shards(const char *text)
{
    g_autoptr(GArray) shards = launch_shards_parse(text, 100);
    if (!shards)
        return;
    g_autofree char *spelt = launch_shards_text(shards);
    g_autoptr(GArray) again = launch_shards_parse(spelt, 100);
    g_assert_true(shards->len == again->len);
    for (guint i = 0; i < shards->len; i++)
        g_assert_true(g_array_index(shards, int, i) == g_array_index(again, int, i));
}

static void use_manifest(Dataset *dataset, const uint8_t *data, size_t size)
{
    for (size_t i = 0; i < SECTIONS; i++)
        sections[i] = g_string_new(NULL);
    g_string_printf(sections[RECORDS], "%s\n", dataset->identity);
    for (size_t i = 0, section = 0; i < size; i++) {
        if (data[i] == 1 && section + 1 < SECTIONS)
            section++;
        else
            g_string_append_c(sections[section], (char)data[i]);
    }

    Storage storage = { .driver = &driver, .uri = "fuzz:" };
    use_segment(&storage, dataset);
    use_shards(sections[NAME]->str);
    DatasetSpec spec;
    if (manifest_read_spec(&storage, &spec, NULL))
        dataset_free(dataset_new(&spec, NULL));
    for (size_t i = 0; i < SECTIONS; i++)
        g_string_free(sections[i], true);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static Dataset *external, *iceberg;
    if (!external) {
        DatasetSpec spec = { .scale = 1, .format = &format_orc, .compression = FORMAT_COMPRESSION_ZSTD };
        external = dataset_new(&spec, NULL);
        spec.table_format = TABLE_FORMAT_ICEBERG;
        iceberg = dataset_new(&spec, NULL);
    }
    use_manifest(external, data, size);
    use_manifest(iceberg, data, size);
    return 0;
}
