#include "tpcds/workload/table_properties.h"

#include "catalog/properties.h"
#include "runner/probe.h"

/* Trino gives a row for each property of an Iceberg table, and a column for each property of any other. */
static bool add_rows(OdbcResult *result, GHashTable *properties, GError **error)
{
    const OdbcColumn *columns = odbc_result_columns(result);
    size_t width = odbc_result_width(result);
    bool has_pairs = width == 2 && g_str_equal(columns[0].name, "key");
    for (const OdbcValue *row; odbc_result_next(result, &row, error);) {
        if (!row)
            return true;
        if (has_pairs && row[0].text)
            catalog_properties_set(properties, row[0].text, row[1].text ?: "");
        for (size_t i = 0; !has_pairs && i < width; i++)
            catalog_properties_set(properties, columns[i].name, row[i].text ?: "");
    }
    return false;
}

static bool read_without_ddl(OdbcConnection *connection, const char *table, GHashTable **properties, GError **error)
{
    g_autofree char *sql = odbc_engine(connection)->properties_statement(table);
    g_autoptr(GHashTable) found = catalog_properties_new();
    g_autoptr(GError) cause = NULL;
    g_autoptr(OdbcResult) result = odbc_query(connection, sql, &cause);
    if (!result || !add_rows(result, found, &cause))
        return run_probe_allow_refusal(connection, sql, cause, error);
    *properties = g_steal_pointer(&found);
    return true;
}

bool tpcds_table_properties_read(OdbcConnection *connection, const char *table, GHashTable **properties, GError **error)
{
    const SqlEngine *engine = odbc_engine(connection);
    if (engine->properties_statement)
        return read_without_ddl(connection, table, properties, error);
    if (!engine->tables)
        return true;
    g_autofree char *sql = g_strconcat("show tblproperties ", table, NULL);
    g_autoptr(GError) cause = NULL;
    g_autoptr(GPtrArray) rows = odbc_query_all(connection, sql, &cause);
    *properties = rows ? catalog_properties_from_rows(rows) : catalog_properties_from_refusal(cause);
    return *properties || run_probe_allow_refusal(connection, sql, cause, error);
}
