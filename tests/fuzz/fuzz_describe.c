/* Text as a server's DESCRIBE FORMATTED, with tabs between cells, and as its EXPLAIN EXTENDED. */
#include "tests/fuzz/fuzz.h"

#include "catalog/describe.h"
#include "catalog/folder.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup((const char *)data, size);
    g_auto(GStrv) lines = g_strsplit(size ? text : "", "\n", -1);
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_autoptr(GHashTable) partitions = hms_definitions_new();
    g_hash_table_insert(partitions, g_strdup("1"), hms_definition_new());
    CatalogPlanReader reader = { .partitions = partitions };
    for (char **line = lines; *line; line++) {
        g_ptr_array_add(rows, g_strsplit(*line, "\t", -1));
        catalog_describe_read_plan_line(&reader, *line);
    }
    g_assert_true(g_hash_table_size(partitions) == 1);

    g_autoptr(HmsDefinition) definition = catalog_describe_parse_table(rows);
    if (definition->location) {
        g_autofree char *folder = catalog_folder_normalize(definition->location);
        g_assert_true(catalog_folder_overlaps(folder, folder));
    }
    return 0;
}
