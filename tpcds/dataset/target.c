#include "tpcds/dataset/target.h"

void dataset_target_clear(DatasetTarget *target)
{
    dataset_target_disconnect(target);
    g_clear_pointer(&target->storage, storage_free);
    g_clear_pointer(&target->database, g_free);
    g_clear_pointer(&target->servers_warehouse, g_free);
}

TableSet dataset_target_tables(const DatasetTarget *target)
{
    return target->named_tables ? target->named_tables : TABLE_SET_ALL;
}

/* ---- The location */

bool dataset_target_knows_location(const DatasetTarget *target)
{
    return target->location || target->warehouse;
}

char *dataset_folder_in_warehouse(const char *warehouse, const char *database)
{
    return g_strconcat(warehouse, g_str_has_suffix(warehouse, "/") ? "" : "/", database, DATASET_FOLDER_SUFFIX, NULL);
}

char *dataset_target_known_location(const DatasetTarget *target)
{
    if (target->location)
        return g_strdup(target->location);
    return target->warehouse ? dataset_folder_in_warehouse(target->warehouse, target->database) : NULL;
}

void dataset_target_explain_location(const DatasetTarget *target, GError **error)
{
    if (target->location || (target->warehouse && !target->config_path))
        return;
    g_autofree char *origin = target->warehouse ? g_strdup_printf("basics.warehouseDir in %s", target->config_path)
                                                : g_strdup("the server's warehouse");
    g_prefix_error(error, "the location comes from %s; give --location to choose another: ", origin);
}

const char *dataset_target_find_warehouse(DatasetTarget *target, GError **error)
{
    if (target->warehouse)
        return target->warehouse;
    if (!target->servers_warehouse && dataset_target_connect(target, error))
        target->servers_warehouse = catalog_find_warehouse(loader_catalog(target->loader), error);
    return target->servers_warehouse;
}

static char *ask_for_location(DatasetTarget *target, GError **error)
{
    const char *warehouse = dataset_target_find_warehouse(target, error);
    if (!warehouse) {
        g_prefix_error(error, "asking the server for its warehouse, as there is no --location: ");
        return NULL;
    }
    return dataset_folder_in_warehouse(warehouse, target->database);
}

bool dataset_target_open_storage(DatasetTarget *target, GError **error)
{
    if (target->storage)
        return true;
    g_autofree char *location = dataset_target_known_location(target);
    if (!location)
        location = ask_for_location(target, error);
    if (!location)
        return false;
    target->storage = target->access.open_storage(target->access.context, location, target->threads, error);
    if (!target->storage)
        dataset_target_explain_location(target, error);
    return target->storage != NULL;
}

bool dataset_target_rename(DatasetTarget *target, const char *database, GError **error)
{
    if (g_str_equal(target->database, database))
        return true;
    g_free(target->database);
    target->database = g_strdup(database);
    if (target->location || !target->storage)
        return true;
    g_clear_pointer(&target->storage, storage_free);
    return dataset_target_open_storage(target, error);
}

/* ---- The servers */

bool dataset_target_connect(DatasetTarget *target, GError **error)
{
    /* The server writes rcfile itself, which takes SQL. */
    bool sql_only = !target->spec.format->encoder;
    if (!target->servers)
        target->servers = target->access.choose_servers(target->access.context, sql_only, error);
    if (target->servers && !target->loader)
        target->loader = loader_open(target->servers, error);
    return target->loader != NULL;
}

void dataset_target_disconnect(DatasetTarget *target)
{
    g_clear_pointer(&target->loader, loader_free);
}

int dataset_target_hive_version(const DatasetTarget *target)
{
    return target->loader ? catalog_hive_version(loader_catalog(target->loader)) : target->assumed_hive_version;
}

FormatCompression dataset_target_default_compression(const DatasetTarget *target)
{
    const Format *format = target->spec.format;
    if (!format->compressible)
        return FORMAT_COMPRESSION_NONE;
    return dataset_target_hive_version(target) == 3 ? format->hive3_compression : FORMAT_COMPRESSION_ZSTD;
}

bool dataset_target_inspect(DatasetTarget *target, const Dataset *dataset, TableSet tables, bool force, GError **error)
{
    if (!dataset_target_connect(target, error))
        return false;
    LoaderSettings settings = {
        .database = target->database,
        .tables = tables,
        .threads = target->threads,
        .force = force,
        .replaceable = dataset_target_tables(target),
    };
    return loader_inspect(target->loader, dataset, target->storage, &settings, error);
}
