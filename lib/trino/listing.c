/* The catalog calls are queries on the schema system.jdbc, whose tables have JDBC's layouts. */
#include "hive/sql/text.h"
#include "trino/internal.h"

typedef struct {
    const char *query;
    const char *columns[4]; /* that the first arguments match; the first is a name, and the others are patterns */
} Listing;

static const Listing listings[] = {
    [WIRE_LIST_CATALOGS] = { "SELECT table_cat FROM system.jdbc.catalogs", { NULL } },
    [WIRE_LIST_SCHEMAS] = { "SELECT table_schem, table_catalog FROM system.jdbc.schemas",
                            { "table_catalog", "table_schem" } },
    [WIRE_LIST_TABLES] = { "SELECT table_cat, table_schem, table_name, table_type, remarks FROM system.jdbc.tables",
                           { "table_cat", "table_schem", "table_name" } },
    [WIRE_LIST_COLUMNS] = { "SELECT table_cat, table_schem, table_name, column_name, data_type, type_name, "
                            "column_size, "
                            "buffer_length, decimal_digits, num_prec_radix, nullable, remarks, column_def, "
                            "sql_data_type, sql_datetime_sub, char_octet_length, ordinal_position, is_nullable "
                            "FROM system.jdbc.columns",
                            { "table_cat", "table_schem", "table_name", "column_name" } },
    [WIRE_LIST_PRIMARY_KEYS] = { NULL },
    [WIRE_LIST_FOREIGN_KEYS] = { NULL },
};

char *trino_listing_query(WireListing call, const char *const arguments[WIRE_LISTING_ARGUMENTS])
{
    const Listing *listing = &listings[call];
    if (!listing->query)
        return NULL;
    GString *query = g_string_append(g_string_new(listing->query), " WHERE true");
    for (size_t i = 0; i < G_N_ELEMENTS(listing->columns) && listing->columns[i]; i++) {
        if (!arguments[i] || g_str_equal(arguments[i], "%"))
            continue;
        /* The servers keep all names in lower case. */
        g_string_append_printf(query, " AND %s %s lower(", listing->columns[i], i == 0 ? "=" : "LIKE");
        sql_append_quoted(query, arguments[i], strlen(arguments[i]), '\'');
        g_string_append(query, i == 0 ? ")" : ") ESCAPE '\\'");
    }
    return g_string_free(query, false);
}
