/* Loading a data set: deciding which of its tables must be registered and which others are in the way, and having
 * lib/catalog do it.
 *
 * A table is marked as finished last. One without the mark, or one that has been altered since, is dropped and made
 * again, so any run may be repeated. Nothing is changed before loader_prepare, so whatever is refused is refused before
 * anything is dropped. The calls come in the order in which they stand here. */
#pragma once

#include "catalog/catalog.h"
#include "tpcds/dataset/files.h"
#include "tpcds/dataset/removal.h"

typedef struct {
    const char *database;
    TableSet tables;
    int threads;
    bool force;           /* drop the tables that are in the way, and leave their files */
    TableSet replaceable; /* the tables that may be dropped so; any other that is in the way is an error */
} LoaderSettings;

/* It holds open connections. Servers close idle ones, so keep no loader while generating. */
typedef struct Loader Loader;

/* As catalog_open. */
MUST_CHECK Loader *loader_open(CatalogServers *servers, GError **error);
void loader_free(Loader *loader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Loader, loader_free)

/* The client belongs to the loader. */
CatalogClient *loader_catalog(const Loader *loader);

/* Looks at the database. A table in the way is ERROR_USAGE unless forced, and so are files that this Hive cannot read.
 * The arguments are borrowed until the loader is freed. */
MUST_CHECK bool loader_inspect(Loader *loader, const Dataset *dataset, Storage *storage, const LoaderSettings *settings,
                               GError **error);

/* Looks for our tables that an engine has changed, redefined or pointed to other metadata than the listing has. They
 * are the user's, and so in the way. */
MUST_CHECK bool loader_find_changes(Loader *loader, const DatasetListing *listing, GError **error);

/* The tables asked for that are not finished, and those of them that an earlier run began. */
TableSet loader_pending(const Loader *loader);
TableSet loader_begun(const Loader *loader);

/* Looks in all databases for tables over the same folders. Those that mr3ctl made for another data set will be dropped.
 * Someone else's is ERROR_USAGE if it reads the folder of one of the `unwritten` tables. So it is for any pending
 * table, if theirs is an Iceberg or ACID table or ours are ACID tables. */
MUST_CHECK bool loader_search(Loader *loader, TableSet unwritten, GError **error);

/* Compares the finished tables with their files. One that has been altered becomes pending. This may also come before
 * loader_search or after loader_prepare. */
MUST_CHECK bool loader_compare(Loader *loader, const DatasetFiles *files, GError **error);

/* For files that are all written already: loader_compare, and then loader_search if any table is pending. */
MUST_CHECK bool loader_plan(Loader *loader, const DatasetFiles *files, GError **error);

/* Adds every table that will be dropped. */
void loader_list_removals(const Loader *loader, GPtrArray *removals);

/* Proves that the server reads the storage, and then drops the tables that are in the way. */
MUST_CHECK bool loader_prepare(Loader *loader, GError **error);

/* Registers the pending tables. When the data set is of a format that the server writes, `files` is the staged text,
 * and the server copies its rows. */
MUST_CHECK bool loader_run(Loader *loader, DatasetFiles *files, GError **error);
