#include "tpcds/dataset/inventory/status.h"

#include "base/for_each.h"
#include "base/interrupt.h"
#include "base/log.h"
#include "catalog/folder.h"
#include "tpcds/dataset/manifest/engine_files.h"

const char *const dataset_state_names[] = {
    [DATASET_STATE_READY] = "ready",           [DATASET_STATE_CHANGED] = "changed",
    [DATASET_STATE_INCOMPLETE] = "incomplete", [DATASET_STATE_UNLOADED] = "unloaded",
    [DATASET_STATE_REPLACED] = "replaced",     [DATASET_STATE_UNKNOWN] = "unknown",
    [DATASET_STATE_FOREIGN] = "foreign",
};

static void status_free(void *pointer)
{
    DatasetStatus *status = pointer;
    inventory_dataset_free(status->dataset);
    g_free(status->detail);
    g_free(status);
}

/* Takes over the data set. */
static DatasetStatus *add_status(GPtrArray *statuses, InventoryDataset *dataset)
{
    DatasetStatus *status = g_new(DatasetStatus, 1);
    *status = (DatasetStatus){ .dataset = dataset, .state = DATASET_STATE_READY, .totals.rows = -1 };
    g_ptr_array_add(statuses, status);
    return status;
}

/* The first fault that is found gives the state. */
G_GNUC_PRINTF(3, 4) static void note_fault(DatasetStatus *status, DatasetState state, const char *format, ...)
{
    if (status->state != DATASET_STATE_READY)
        return;
    va_list arguments;
    va_start(arguments, format);
    status->detail = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    status->state = state;
}

/* ---- Judging one data set */

static void note_incomplete(DatasetStatus *status, TableSet tables, const char *fault)
{
    if (!tables)
        return;
    g_autofree char *names =
        table_set_count(tables) > 3 ? g_strdup_printf("%zu tables", table_set_count(tables)) : table_set_text(tables);
    note_fault(status, DATASET_STATE_INCOMPLETE, "%s %s; run its `mr3ctl tpcds gen` again", fault, names);
}

static TableSet find_tables_with_gaps(const DatasetListing *listing, const Dataset *dataset, TableSet tables)
{
    g_autoptr(GArray) ranges = dataset_plan_all(dataset, tables, 1);
    g_autoptr(GArray) gaps = dataset_listing_find_gaps(listing, ranges);
    return file_ranges_tables(gaps) | file_ranges_tables(listing->invalid);
}

static void judge_files(DatasetStatus *status, const Dataset *dataset, const DatasetListing *listing, TableSet written)
{
    TableSet registered = status->dataset->tables, unloaded = 0;
    TABLE_SET_FOREACH (table, written & ~registered) {
        if (listing->ours[tpcds_table_index(table)].files > 0)
            unloaded |= table_set_of(table);
    }
    status->changed = listing->changed;
    if (listing->changed) {
        g_autofree char *changes = engine_files_describe_changes(listing->changed);
        note_fault(status, DATASET_STATE_CHANGED, "%s", changes);
    }
    if (listing->unknown->len) {
        g_autofree char *names = dataset_listing_join_names(listing->unknown);
        note_fault(status, DATASET_STATE_CHANGED, "it has files that mr3ctl did not write: %s", names);
    }
    TableSet expected = registered ? registered | unloaded : written ?: TABLE_SET_ALL;
    note_incomplete(status, find_tables_with_gaps(listing, dataset, expected), "files are missing or damaged in");
    if (!registered)
        note_fault(status, DATASET_STATE_UNLOADED, "its files have no tables; `mr3ctl tpcds load` makes them");
    note_incomplete(status, unloaded, "loading has not reached");
}

static void add_up(DatasetStatus *status, const DatasetListing *listing)
{
    status->is_measured = true;
    status->totals.files = listing->all.files;
    status->totals.bytes = listing->all.bytes;
}

static bool measure_by_manifest(DatasetStatus *status, Storage *storage, GError **error)
{
    g_autoptr(Dataset) dataset = dataset_new(&status->dataset->spec, error);
    g_autoptr(Manifest) manifest = dataset ? manifest_read(storage, dataset, NULL, error) : NULL;
    if (!manifest)
        return false;
    g_autoptr(DatasetListing) listing =
        dataset_listing_read_unverified(storage, dataset, manifest, manifest->tables | status->dataset->tables, error);
    if (!listing)
        return false;
    add_up(status, listing);
    DatasetTotals tables[TPCDS_TABLE_COUNT];
    manifest_records_sum(listing->records, tables);
    status->totals.rows = dataset_totals_sum(tables).rows;
    judge_files(status, dataset, listing, manifest->tables);
    return true;
}

/* What the server wrote has no manifest. Any other data set has lost it, or is on a disk that only the server sees. */
static bool measure_without_manifest(DatasetStatus *status, Storage *storage, GError **error)
{
    const InventoryDataset *dataset = status->dataset;
    g_autoptr(DatasetListing) listing = dataset_listing_read(storage, NULL, NULL, dataset->tables, error);
    if (!listing)
        return false;
    if (listing->all.files == 0)
        return fail(error, ERROR_NOT_FOUND, "this machine sees no files in %s", dataset->location);
    add_up(status, listing);
    if (!dataset->has_spec || dataset->spec.format->encoder)
        return fail(error, ERROR_NOT_FOUND, "%s has no manifest", dataset->location);
    return true;
}

static bool measure(const Inventory *inventory, DatasetStatus *status, GError **error)
{
    const InventoryDataset *dataset = status->dataset;
    g_autoptr(Storage) storage = inventory_open_storage(inventory, dataset->location, error);
    DatasetSpec present;
    if (!storage || !manifest_read_spec(storage, &present, error))
        return false;
    if (present.scale == 0)
        return measure_without_manifest(status, storage, error);
    if (dataset->has_spec && dataset_spec_equal(&present, &dataset->spec))
        return measure_by_manifest(status, storage, error);
    g_autofree char *description = dataset_spec_text(&present);
    note_fault(status, DATASET_STATE_REPLACED, "%s has since been given another data set (%s)", dataset->location,
               description);
    return true;
}

bool dataset_status_find_changed(const Inventory *inventory, InventoryDataset *dataset, TableSet *changed,
                                 GError **error)
{
    DatasetStatus status = { .dataset = dataset, .state = DATASET_STATE_READY };
    bool measured = measure(inventory, &status, error);
    g_free(status.detail);
    *changed = status.changed;
    return measured;
}

static void judge(const Inventory *inventory, DatasetStatus *status)
{
    log_progress("Looking at the files of %s", status->dataset->database);
    g_autoptr(GError) failure = NULL;
    measure(inventory, status, &failure);
    note_incomplete(status, status->dataset->tables & ~status->dataset->finished, "loading did not finish for");
    if (failure)
        note_fault(status, DATASET_STATE_UNKNOWN, "%s", failure->message);
}

/* ---- Finding them */

/* Names such as item and customer are common, so a few of them do not make a database one of TPC-DS. */
static void add_foreign(const InventoryDatabase *database, GPtrArray *statuses)
{
    TableSet tables = 0;
    FOR_EACH (const char, name, database->other_tables) {
        if (tpcds_table_find(name))
            tables |= table_set_of(tpcds_table_find(name));
    }
    bool has_usual_name = dataset_spec_parse_database_name(database->name, &(DatasetSpec){ 0 }, NULL);
    bool may_be_ours = error_is(database->refusal, ERROR_USAGE);
    if (!tables || (!has_usual_name && !may_be_ours && table_set_count(tables) <= TPCDS_TABLE_COUNT / 2))
        return;
    InventoryDataset *dataset = g_new(InventoryDataset, 1);
    *dataset = (InventoryDataset){ .database = g_strdup(database->name), .tables = tables };
    DatasetStatus *status = add_status(statuses, dataset);
    if (database->refusal)
        note_fault(status, DATASET_STATE_UNKNOWN, "%s", database->refusal->message);
    note_fault(status, DATASET_STATE_FOREIGN, "mr3ctl did not make its tables");
}

static bool add_database(Inventory *inventory, const char *name, GPtrArray *statuses, GError **error)
{
    log_progress("Looking at the database %s", name);
    g_autoptr(GError) failure = NULL;
    g_autoptr(InventoryDatabase) database = inventory_read_database(inventory, name, &failure);
    if (!database)
        return catalog_allow_inaccessible(failure, error);
    if (database->datasets->len == 0)
        add_foreign(database, statuses);
    while (database->datasets->len > 0)
        add_status(statuses, g_ptr_array_steal_index(database->datasets, 0));
    return true;
}

static bool is_listed(const GPtrArray *statuses, const InventoryDataset *dataset)
{
    g_autofree char *folder = catalog_folder_normalize(dataset->location);
    FOR_EACH (const DatasetStatus, status, statuses) {
        /* Tables that are closed to us are likely to be this folder's. */
        if (status->state == DATASET_STATE_UNKNOWN && g_str_equal(status->dataset->database, dataset->database))
            return true;
        if (g_strcmp0(status->dataset->description, dataset->description) != 0)
            continue;
        g_autofree char *other = catalog_folder_normalize(status->dataset->location);
        if (g_str_equal(folder, other))
            return true;
    }
    return false;
}

/* Most folders of a warehouse are others', and may be closed to us. */
static void add_folder(const Inventory *inventory, const char *warehouse, const char *database, GPtrArray *statuses)
{
    log_progress("Looking at the folder of %s", database);
    g_autofree char *location = dataset_folder_in_warehouse(warehouse, database);
    g_autoptr(InventoryDataset) dataset = NULL;
    g_autoptr(GError) failure = NULL;
    if (!inventory_read_folder(inventory, location, database, &dataset, &failure))
        log_debug("Passing over: %s", failure->message);
    if (dataset && !is_listed(statuses, dataset))
        add_status(statuses, g_steal_pointer(&dataset));
}

static bool add_warehouse(Inventory *inventory, const char *only, GPtrArray *statuses, GError **error)
{
    g_autofree char *warehouse = inventory_find_warehouse(inventory, error);
    g_autoptr(Storage) storage = warehouse ? inventory_open_storage(inventory, warehouse, error) : NULL;
    g_autoptr(GPtrArray) folders = storage ? storage_list_folders(storage, error) : NULL;
    if (!folders)
        return false;
    FOR_EACH (const char, folder, folders) {
        if (!interrupt_check(error))
            return false;
        if (!g_str_has_suffix(folder, DATASET_FOLDER_SUFFIX))
            continue;
        g_autofree char *database = g_strndup(folder, strlen(folder) - strlen(DATASET_FOLDER_SUFFIX));
        if (!only || g_str_equal(database, only))
            add_folder(inventory, warehouse, database, statuses);
    }
    return true;
}

static int compare_databases(const void *a, const void *b)
{
    return strcmp((*(DatasetStatus *const *)a)->dataset->database, (*(DatasetStatus *const *)b)->dataset->database);
}

GPtrArray *dataset_status_list(Inventory *inventory, const char *database, GError **error)
{
    if (!inventory_connect(inventory, error))
        return NULL;
    g_auto(GStrv) names = catalog_list_databases(inventory->catalog, error);
    if (!names)
        return NULL;
    g_autoptr(GPtrArray) statuses = g_ptr_array_new_with_free_func(status_free);
    for (char **name = names; *name; name++) {
        if ((!database || g_str_equal(*name, database)) && !add_database(inventory, *name, statuses, error))
            return NULL;
    }
    g_autoptr(GError) failure = NULL;
    if (!add_warehouse(inventory, database, statuses, &failure) && !interrupt_requested())
        log_warning("the list lacks any data set that has no tables: %s", failure->message);
    inventory_disconnect(inventory);

    g_ptr_array_sort(statuses, compare_databases);
    FOR_EACH (DatasetStatus, status, statuses) {
        if (status->dataset->location && !interrupt_requested())
            judge(inventory, status);
    }
    return interrupt_check(error) ? g_steal_pointer(&statuses) : NULL;
}
