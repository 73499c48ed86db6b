#include "tpcds/dataset/load/staging.h"

#include "tpcds/dataset/manifest/listing.h"
#include "tpcds/dataset/write/unknown_files.h"

#define FOLDER MANIFEST_FOLDER "/text"

Dataset *staging_dataset(const Dataset *target, GError **error)
{
    return dataset_new(&(DatasetSpec){ .scale = target->spec.scale, .format = &format_textfile, .flat = true }, error);
}

char *staging_location(const Storage *target)
{
    return g_strconcat(storage_uri(target), "/" FOLDER, NULL);
}

GPtrArray *staging_find_foreign(Storage *target, TableSet tables, bool force, GError **error)
{
    g_autoptr(DatasetListing) listing = dataset_listing_read(target, NULL, NULL, tables, error);
    if (!listing || (!force && !unknown_files_refuse(target, listing->unknown, error)))
        return NULL;
    return g_ptr_array_ref(listing->unknown);
}

bool staging_remove(Storage *target, GError **error)
{
    /* The manifest is removed last. Without it, files that an interruption leaves would look like another's. */
    TABLE_SET_FOREACH (table, TABLE_SET_ALL) {
        g_autofree char *folder = g_strconcat(FOLDER "/", table->name, NULL);
        if (!storage_remove_folder(target, folder, error))
            return false;
    }
    return storage_remove_folder(target, FOLDER, error);
}
