/* The size and state of each of a server's data sets, for `tpcds list`. It reads manifests and lists folders, and opens
 * no data file. */
#pragma once

#include "tpcds/dataset/inventory/inventory.h"

/* docs/data-sets.md says what each means. */
typedef enum {
    DATASET_STATE_READY,
    DATASET_STATE_CHANGED,
    DATASET_STATE_INCOMPLETE,
    DATASET_STATE_UNLOADED,
    DATASET_STATE_REPLACED,
    DATASET_STATE_UNKNOWN,
    DATASET_STATE_FOREIGN,
} DatasetState;

/* Indexed by DatasetState. */
extern const char *const dataset_state_names[];

typedef struct {
    InventoryDataset *dataset; /* where no table is known to be ours, it has only a database and tables */
    DatasetState state;
    char *detail;         /* why it has that state, and what to do; NULL when it is ready */
    TableSet changed;     /* by an engine */
    bool is_measured;     /* its files were seen */
    DatasetTotals totals; /* all that is in its tables' folders, and the rows that were generated; -1 rows if unknown */
} DatasetStatus;

/* As DatasetStatus *, sorted by database. With `database`, only those of that name. Files that cannot be read give a
 * state, and are no failure. */
MUST_CHECK GPtrArray *dataset_status_list(Inventory *inventory, const char *database, GError **error);

/* Sets *changed to the tables whose folders show that an engine has changed them. */
MUST_CHECK bool dataset_status_find_changed(const Inventory *inventory, InventoryDataset *dataset, TableSet *changed,
                                            GError **error);
