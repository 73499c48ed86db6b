#include "tpcds/dataset/staging.h"

#include "tpcds/dataset/census.h"
#include "tpcds/dataset/foreign.h"

#define FOLDER MANIFEST_FOLDER "/text"

Dataset *staging_dataset(const Dataset *target, GError **error)
{
    return dataset_new(&(DatasetSpec){ .scale = target->spec.scale, .format = DATASET_TEXTFILE, .flat = true }, error);
}

char *staging_location(const Storage *target)
{
    return g_strconcat(storage_uri(target), "/" FOLDER, NULL);
}

GPtrArray *staging_find_foreign(Storage *target, TableSet tables, bool force, GError **error)
{
    g_autoptr(Census) census = census_take(target, NULL, NULL, tables, error);
    if (!census || (!force && !foreign_refuse(target, census->foreign, error)))
        return NULL;
    return g_ptr_array_ref(census->foreign);
}

bool staging_remove(Storage *target, GError **error)
{
    /* The manifest is the last to go, or else what is left would look foreign. */
    FOR_EACH_TABLE (table, ALL_TABLES) {
        g_autofree char *folder = g_strconcat(FOLDER "/", table->name, NULL);
        if (!storage_remove_folder(target, folder, error))
            return false;
    }
    return storage_remove_folder(target, FOLDER, error);
}
