/* A data set's tables as definitions that lib/catalog can register. */
#pragma once

#include "catalog/table.h"
#include "tpcds/dataset/files.h"

/* The table with its columns, constraints and marks, and no files yet. */
CatalogTable *dataset_definition_new(const Dataset *dataset, const Storage *storage, const char *database,
                                     const TpcdsTable *table);

/* The table's files as the source from which the server copies rows into a table of another format. */
CatalogTable *dataset_definition_new_source(const DatasetFiles *files, const char *database, const TpcdsTable *table);

/* Adds the table's files from their records in the manifest. Reads nothing. */
void dataset_definition_add_files(CatalogTable *definition, const DatasetFiles *files, const TpcdsTable *table);

/* Then reads whatever column summaries those files have, and adds them, with any metadata that was written. */
MUST_CHECK bool dataset_definition_add_summaries(CatalogTable *definition, const DatasetFiles *files,
                                                 const TpcdsTable *table, GError **error);
