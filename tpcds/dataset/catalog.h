/* A connection through which tables are registered: to the Metastore, or to a server that takes SQL. */
#pragma once

#include "odbc/client/target.h"
#include "tpcds/dataset/constraint.h"
#include "tpcds/dataset/contents.h"

typedef struct Catalog Catalog;

typedef struct {
    bool takes_sql;
    unsigned search_limit; /* how many tables it can describe in about half a minute */

    void (*close)(Catalog *catalog);

    /* A setting of the server, or "" when it is unset; and the folder of a database that exists. */
    char *(*setting)(Catalog *catalog, const char *name, GError **error);
    char *(*database_location)(Catalog *catalog, const char *database, GError **error);

    /* Sets *seen when the server finds, in that folder, the one file that holds the one line `token`. */
    bool (*probe)(Catalog *catalog, const char *folder, const char *token, bool *seen, GError **error);

    GStrv (*list_databases)(Catalog *catalog, GError **error);
    GStrv (*list_tables)(Catalog *catalog, const char *database, GError **error);
    GHashTable *(*table_parameters)(Catalog *catalog, const char *database, const char *table, GError **error);
    HmsDefinition *(*describe_table)(Catalog *catalog, const char *database, const char *table, GError **error);

    /* From each partition's value to its HmsDefinition, which is empty when the server shows only the values. */
    GHashTable *(*describe_partitions)(Catalog *catalog, const Contents *contents, GError **error);

    /* Does nothing when it exists. */
    bool (*create_database)(Catalog *catalog, const char *database, GError **error);

    /* Whether such a table can be dropped without its files. `type` is as in HmsDefinition. */
    bool (*can_drop)(const Catalog *catalog, const char *type, GHashTable *parameters);

    /* Never deletes files. The table's constraints go too, with the foreign keys that refer to it. */
    bool (*drop_table)(Catalog *catalog, const char *database, const char *table, GError **error);

    /* Creates the table with those parameters, its partitions and its statistics. */
    bool (*create_table)(Catalog *catalog, const Contents *contents, GHashTable *parameters, GError **error);
    bool (*count_partitions)(Catalog *catalog, const Contents *contents, size_t *count, GError **error);
    bool (*add_constraint)(Catalog *catalog, const char *database, const Constraint *constraint, GError **error);

    /* The last step. The parameters are those that the table was created with, and more; it may add to them. */
    bool (*finish_table)(Catalog *catalog, const Contents *contents, GHashTable *parameters, GError **error);
} CatalogDriver;

struct Catalog {
    const CatalogDriver *driver;
    int hive_version; /* the major one; 0 for Spark */
};

MUST_CHECK Catalog *catalog_open_metastore(const NetSettings *settings, GError **error);
MUST_CHECK Catalog *catalog_open_sql(const OdbcTarget *target, GError **error);

static inline void catalog_close(Catalog *catalog)
{
    if (catalog)
        catalog->driver->close(catalog);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Catalog, catalog_close)

/* For an SQL catalog only: has the server count the table's rows. */
MUST_CHECK bool catalog_count_rows(Catalog *catalog, const Contents *contents, int64_t *count, GError **error);

/* For an SQL catalog only: creates the table, and has the server fill it from the files of `source`. */
MUST_CHECK bool catalog_copy_table(Catalog *catalog, const Contents *contents, const Contents *source,
                                   GHashTable *parameters, GError **error);
