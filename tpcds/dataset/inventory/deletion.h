/* Choosing and deleting the files of a data set that is dropped.
 *
 * The folder of each of its tables goes whole, with whatever engines wrote there. From a folder that has no table, only
 * the data set's files go. What another table reads stays, as does all that lies behind a link or outside those
 * folders. The manifest goes last, and only if none of the files that it describes stays. */
#pragma once

#include "tpcds/dataset/inventory/inventory.h"

typedef struct {
    Storage *storage;
    TableSet whole;       /* the folders of which nothing stays */
    TableSet registered;  /* those that have a table, or had one when an earlier drop began */
    GPtrArray *paths;     /* of the files to delete in the tables' folders */
    GPtrArray *manifest;  /* and in the manifest's, in the order in which they go */
    bool keeps_manifest;  /* then those are only the notes of earlier drops */
    DatasetTotals totals; /* of both */
} DatasetDeletion;

/* Changes nothing. Adds to `removals` what will be deleted, and to `kept` what will stay, both as Removal *. */
MUST_CHECK DatasetDeletion *dataset_deletion_plan(Inventory *inventory, const InventoryDataset *dataset,
                                                  GPtrArray *removals, GPtrArray *kept, GError **error);
void dataset_deletion_free(DatasetDeletion *deletion);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DatasetDeletion, dataset_deletion_free)

/* Call it before any table is dropped. It notes beside the manifest which folders had tables, so that another drop can
 * finish this one. */
void dataset_deletion_begin(DatasetDeletion *deletion);

MUST_CHECK bool dataset_deletion_run(DatasetDeletion *deletion, GError **error);
