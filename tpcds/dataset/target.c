#include "tpcds/dataset/target.h"

void dataset_target_clear(DatasetTarget *target)
{
    dataset_target_disconnect(target);
    g_clear_pointer(&target->storage, storage_free);
    g_clear_pointer(&target->database, g_free);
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

static char *database_folder(const char *warehouse, const char *database)
{
    return g_strconcat(warehouse, g_str_has_suffix(warehouse, "/") ? "" : "/", database, ".db", NULL);
}

char *dataset_target_known_location(const DatasetTarget *target)
{
    if (target->location)
        return g_strdup(target->location);
    return target->warehouse ? database_folder(target->warehouse, target->database) : NULL;
}

void dataset_target_explain_location(const DatasetTarget *target, GError **error)
{
    if (target->location)
        return;
    g_autofree char *origin = target->warehouse ? g_strdup_printf("basics.warehouseDir in %s", target->config_path)
                                                : g_strdup("the server's warehouse");
    g_prefix_error(error, "the location comes from %s; give --location to choose another: ", origin);
}

static char *ask_for_location(DatasetTarget *target, GError **error)
{
    g_autofree char *warehouse = NULL;
    if (dataset_target_connect(target, error))
        warehouse = catalog_find_warehouse(loader_catalog(target->loader), error);
    if (!warehouse) {
        g_prefix_error(error, "asking the server for its warehouse, as there is no --location: ");
        return NULL;
    }
    return database_folder(warehouse, target->database);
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
