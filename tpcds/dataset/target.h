/* Where a data set goes: the location of its files, and the database and servers that make them tables.
 *
 * Nothing is opened until it is needed. Writing files needs no server, unless a server must be asked for the location;
 * and choosing the servers may fail, or open a tunnel. So the caller hands over two functions, and not open objects. */
#pragma once

#include "tpcds/dataset/load/loader.h"

/* In a warehouse, a database's folder has its name and then this. */
#define DATASET_FOLDER_SUFFIX ".db"

typedef struct {
    /* With `sql_only`, no Metastore may be among them. The result must outlive the target. */
    CatalogServers *(*choose_servers)(void *context, bool sql_only, GError **error);
    /* `threads` will write to it at once. */
    Storage *(*open_storage)(void *context, const char *location, int threads, GError **error);
    void *context;
} DatasetAccess;

typedef struct {
    /* The caller sets these. */
    DatasetAccess access;
    DatasetSpec spec;      /* its compression is set once that has been chosen */
    TableSet named_tables; /* 0 when none were named */
    int threads;
    char *database;           /* owned */
    bool chooses_database;    /* `database` is only the plain name so far, and naming.h is yet to settle it */
    const char *location;     /* NULL for WAREHOUSE/DATABASE.db */
    const char *warehouse;    /* NULL to ask the server */
    const char *config_path;  /* of the file that gave the warehouse, for messages; NULL when a flag did */
    int assumed_hive_version; /* the major version, until a server has given its own */

    /* These start as NULL, and are filled in as they are needed. */
    CatalogServers *servers;
    Loader *loader;
    Storage *storage;
    char *servers_warehouse;
} DatasetTarget;

void dataset_target_clear(DatasetTarget *target);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DatasetTarget, dataset_target_clear)

/* The tables that were named, or else all. */
TableSet dataset_target_tables(const DatasetTarget *target);

/* ---- The location */

/* Whether it is known without asking a server for its warehouse. */
bool dataset_target_knows_location(const DatasetTarget *target);

/* The location in that case, and otherwise NULL. Free it with g_free. */
char *dataset_target_known_location(const DatasetTarget *target);

/* Adds to an error where the location came from, unless the user named it. */
void dataset_target_explain_location(const DatasetTarget *target, GError **error);

/* Opens target->storage, unless it is open. Connects if the location is not known. */
MUST_CHECK bool dataset_target_open_storage(DatasetTarget *target, GError **error);

/* Gives the database another name. A storage that was open in the warehouse moves to that name's folder. */
MUST_CHECK bool dataset_target_rename(DatasetTarget *target, const char *database, GError **error);

/* The folder that holds the databases' folders. Connects if it is not known. It belongs to the target. */
MUST_CHECK const char *dataset_target_find_warehouse(DatasetTarget *target, GError **error);

/* Free it with g_free. */
char *dataset_folder_in_warehouse(const char *warehouse, const char *database);

/* ---- The servers */

/* Opens target->loader, unless it is open. */
MUST_CHECK bool dataset_target_connect(DatasetTarget *target, GError **error);

/* Servers close idle connections, so call this before any long work on the files. */
void dataset_target_disconnect(DatasetTarget *target);

/* The server's major version while connected, and otherwise the assumed one. */
int dataset_target_hive_version(const DatasetTarget *target);

/* The codec of a new data set when none is asked for, which is one that that version reads. */
FormatCompression dataset_target_default_compression(const DatasetTarget *target);

/* Connects, and has the loader inspect these tables in the database. The storage must be open. */
MUST_CHECK bool dataset_target_inspect(DatasetTarget *target, const Dataset *dataset, TableSet tables, bool force,
                                       GError **error);
