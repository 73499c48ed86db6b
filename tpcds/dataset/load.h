/* Making files queryable: a database, external tables, partitions, statistics and constraints.
 *
 * A table is marked as finished last. One without the mark, or one that has been altered since, is dropped and made
 * again, so any run may be repeated. */
#pragma once

#include "net/net.h"
#include "odbc/client/target.h"
#include "tpcds/dataset/manifest/files.h"
#include "tpcds/dataset/removal.h"

/* Either kind may be absent, but not both. */
typedef struct {
    const OdbcTarget *sql;
    const NetSettings *metastores; /* instances of one Metastore, to be tried in order */
    size_t metastore_count;
} Servers;

typedef struct {
    const char *database;
    TableSet tables;
    int threads;
    bool force;           /* drop the tables that are in the way, and leave their files */
    TableSet replaceable; /* the tables that may be dropped so; any other that is in the way is an error */
} LoadSettings;

/* Open connections. Servers close idle ones, so keep none while generating. */
typedef struct Loader Loader;

/* Takes the Metastores that cannot be reached out of `servers`, which is borrowed. When none can but SQL can, warns. */
MUST_CHECK Loader *loader_open(Servers *servers, GError **error);
void loader_free(Loader *loader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Loader, loader_free)

/* The major version; 0 for Spark. */
int loader_hive_version(const Loader *loader);

/* The folder that holds the server's external tables. */
MUST_CHECK char *loader_warehouse(Loader *loader, GError **error);

/* Looks at the database, and changes nothing. A table in the way is ERROR_USAGE unless forced, and so are files that
 * this Hive cannot read. The arguments are borrowed until the loader is freed. */
MUST_CHECK bool loader_inspect(Loader *loader, const Dataset *dataset, Storage *storage, const LoadSettings *settings,
                               GError **error);

/* The rest follow loader_inspect. */

/* The tables asked for that are not finished, and those of them that an earlier run began. */
TableSet loader_pending(const Loader *loader);
TableSet loader_begun(const Loader *loader);

/* Looks in all databases for tables over the same folders, and changes nothing. Those that mr3ctl made for another
 * data set will be dropped. Someone else's is ERROR_USAGE if it reads the folder of one of the `unwritten` tables. */
MUST_CHECK bool loader_search(Loader *loader, TableSet unwritten, GError **error);

/* Compares the finished tables with their files, and changes nothing. One that has been altered becomes pending. */
MUST_CHECK bool loader_compare(Loader *loader, const DatasetFiles *files, GError **error);

/* Adds every table that will be dropped. */
void loader_list_removals(const Loader *loader, GPtrArray *removals);

/* Proves that the server reads the storage, and then drops the tables that are in the way. */
MUST_CHECK bool loader_prepare(Loader *loader, GError **error);

/* Registers the pending tables. Call loader_compare first. If `stored` is of another data set than was inspected, the
 * server copies its rows. */
MUST_CHECK bool loader_run(Loader *loader, DatasetFiles *files, GError **error);
