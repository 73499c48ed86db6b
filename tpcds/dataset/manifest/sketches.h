/* The theta sketches of a data set's columns, which Iceberg tables need. A sketch is too large to keep for each file.
 * So each run keeps one for each column, and stores them all in one file of the manifest. */
#pragma once

#include "iceberg/theta.h"
#include "tpcds/dataset/manifest/manifest.h"

/* Any number of threads may share it. */
typedef struct DatasetSketches DatasetSketches;

DatasetSketches *dataset_sketches_new(void);
void dataset_sketches_free(DatasetSketches *sketches);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DatasetSketches, dataset_sketches_free)

/* One for each of the table's fields. */
ThetaSketch *const *dataset_sketches_of(const DatasetSketches *sketches, const TpcdsTable *table);

/* The bytes of a run's file. */
GString *dataset_sketches_encode(const DatasetSketches *sketches);

/* Merges those of all the manifest's runs. Runs may repeat one another, since a value counts only once. */
MUST_CHECK DatasetSketches *dataset_sketches_read(Storage *storage, const Manifest *manifest, int threads,
                                                  GError **error);
