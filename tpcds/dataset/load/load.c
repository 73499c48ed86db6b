#include "tpcds/dataset/load/load.h"

DatasetFiles *dataset_load_open_files(DatasetTarget *target, GError **error)
{
    if (!target->spec.format->encoder) {
        error_set(error, ERROR_USAGE, "the server writes %s, so it has no manifest; tpcds gen finishes its tables",
                  target->spec.format->name);
        return NULL;
    }
    if (!dataset_target_open_storage(target, error))
        return NULL;
    dataset_target_disconnect(target);
    return dataset_files_open(target->storage, target->named_tables, error);
}

bool dataset_load_plan(DatasetTarget *target, const DatasetFiles *files, bool force, GError **error)
{
    if (!dataset_target_inspect(target, files->dataset, files->tables, force, error))
        return false;
    return loader_plan(target->loader, files, error);
}

bool dataset_load_run(DatasetTarget *target, DatasetFiles *files, GError **error)
{
    dataset_files_save_verified(files);
    if (!loader_prepare(target->loader, error))
        return false;
    return loader_run(target->loader, files, error);
}
