/* Loading files that an earlier generation wrote. A load makes the first three calls, in their order here. */
#pragma once

#include "tpcds/dataset/target.h"

/* Opens the data set in the target's location, and checks its files against the manifest. Leaves no connection open. */
MUST_CHECK DatasetFiles *dataset_load_open_files(DatasetTarget *target, GError **error);

/* Connects, and works out what must be dropped and registered, which target->loader then tells. Changes nothing. */
MUST_CHECK bool dataset_load_plan(DatasetTarget *target, const DatasetFiles *files, bool force, GError **error);

/* Drops the tables that are in the way, and registers those that are pending. */
MUST_CHECK bool dataset_load_run(DatasetTarget *target, DatasetFiles *files, GError **error);

/* After dataset_load_plan: adds all that dataset_load_run will drop or move. */
void dataset_load_list_removals(const DatasetTarget *target, const DatasetFiles *files, GPtrArray *removals);

/* Reads every file, and fails if one differs from its record or an engine has changed a table. */
MUST_CHECK bool dataset_load_verify(DatasetFiles *files, int threads, GError **error);
