#include "tpcds/workload/deleted_rows.h"

/* Hive writes the ids of the rows that a transaction deletes or updates to a folder whose name starts so. */
#define DELETIONS_FOLDER "/delete_delta_"

#define ADVICE "To compare engines on changed tables, generate them with --table-format iceberg."

void tpcds_deleted_rows_explain(const char *table, const char *engine, GError **error)
{
    if (!error || error_is(*error, ERROR_INTERRUPTED))
        return;
    g_autoptr(GError) cause = g_steal_pointer(error);
    error_set(
        error, ERROR_USAGE,
        "%s would return any rows that were deleted from the ACID table %s, and only its files tell whether there "
        "are such rows: %s\nRun this where the files can be listed, or use another --table-format.",
        engine, table, cause->message);
}

bool tpcds_deleted_rows_check(Storage *storage, const char *table, const char *engine, GError **error)
{
    g_autoptr(GPtrArray) entries = storage_list(storage, table, error);
    if (entries && entries->len == 0)
        error_set(error, ERROR_FAILED, "this machine sees none in %s/%s", storage_uri(storage), table);
    if (!entries || entries->len == 0) {
        tpcds_deleted_rows_explain(table, engine, error);
        return false;
    }
    for (guint i = 0; i < entries->len; i++) {
        const StorageEntry *entry = entries->pdata[i];
        if (strstr(entry->path, DELETIONS_FOLDER))
            return fail(error, ERROR_USAGE,
                        "rows have been deleted from the ACID table %s, and %s would still return them\nRun on Hive, "
                        "or generate the data set again with --force. " ADVICE,
                        table, engine);
    }
    return true;
}
