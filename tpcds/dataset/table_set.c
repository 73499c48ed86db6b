#include "tpcds/dataset/table_set.h"

#include <inttypes.h>

G_STATIC_ASSERT(TPCDS_TABLE_COUNT < 64);

const TpcdsTable *table_set_next(TableSet set, const TpcdsTable *table)
{
    for (; table < tpcds_tables + TPCDS_TABLE_COUNT; table++) {
        if (table_set_contains(set, table))
            return table;
    }
    return NULL;
}

char *table_set_text(TableSet set)
{
    GString *text = g_string_new(NULL);
    TABLE_SET_FOREACH (table, set)
        g_string_append_printf(text, "%s%s", text->len ? ", " : "", table->name);
    return g_string_free(text, false);
}

char *table_set_encode(TableSet set)
{
    return g_strdup_printf("%06" PRIx64, set);
}

TableSet table_set_decode(const char *text)
{
    return g_ascii_strtoull(text, NULL, 16);
}
