#include "catalog/readers.h"

#include "base/for_each.h"
#include "base/log.h"

const char *catalog_readers_describe(TableFormat format)
{
    const TableFormatTraits *traits = table_format_traits(format);
    if (traits->has_metadata)
        return "Iceberg tables can be read by Spark and Trino with an Iceberg catalog, and by Hive with its Iceberg "
               "handler";
    return traits->is_transactional ? "ACID tables can be read by Hive, and by Trino until rows are deleted" : NULL;
}

/* NULL when there is nothing to ask. */
static const SqlEngineFeature *needed_feature(const SqlEngine *engine, TableFormat format)
{
    const TableFormatTraits *traits = table_format_traits(format);
    if (traits->has_metadata)
        return engine->iceberg;
    return traits->is_transactional ? engine->acid : NULL;
}

static bool holds_text(const GPtrArray *rows, const char *text)
{
    FOR_EACH (const GPtrArray, row, rows) {
        for (guint i = 0; i < row->len; i++) {
            if (row->pdata[i] && strstr(row->pdata[i], text))
                return true;
        }
    }
    return false;
}

static bool ask(OdbcConnection *connection, const SqlEngineFeature *feature, bool *present, GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(GPtrArray) rows = odbc_query_all(connection, feature->statement, &failure);
    if (rows) {
        *present = !feature->answer || holds_text(rows, feature->answer);
        return true;
    }
    if (!error_is(failure, ERROR_FAILED)) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    /* Any other refusal, such as for a missing privilege, tells nothing. */
    log_debug("The server refused %s: %s", feature->statement, failure->message);
    *present = !feature->refusal || !strstr(failure->message, feature->refusal);
    return true;
}

bool catalog_readers_check(OdbcConnection *connection, TableFormat format, GError **error)
{
    const SqlEngine *engine = odbc_engine(connection);
    const SqlEngineFeature *feature = needed_feature(engine, format);
    if (!feature)
        return true;
    bool present = false;
    if (feature->statement && !ask(connection, feature, &present, error))
        return false;
    if (present)
        return true;
    return fail(error, ERROR_USAGE, "this %s cannot read %s tables: %s\n%s.", engine->name, table_format_names[format],
                feature->lack, catalog_readers_describe(format));
}
