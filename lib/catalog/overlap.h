/* Searching all of a server's databases for tables that read certain folders. Files that are written there would
 * become their rows. */
#pragma once

#include "base/error.h"

/* The folders are those of some tables of one database, each LOCATION/TABLE. Those tables themselves are not reported,
 * nor are tables that we may not see. Where the server has too many tables to examine, the likeliest are chosen. */
typedef struct {
    const char *location;
    const char *database;
    const char *const *tables;          /* ends in NULL */
    const char *likely_database_prefix; /* databases whose names start with it are likelier; may be NULL */

    /* The folders are to be deleted. The search then also reports those tables themselves, tables in hidden folders
     * inside them, and partitions that others' tables keep there. */
    bool before_deleting;
} CatalogSearch;

typedef struct {
    char *database, *name;
    char *location;         /* the table's, or that of one of its partitions */
    GHashTable *properties; /* empty when we may not see them */
    GPtrArray *tables;      /* the search's tables whose files it reads; the names are borrowed from the search */
    bool same_folder;       /* its folder is exactly that of one of them, and neither inside nor around it */
} CatalogOverlap;

struct CatalogConnection;

/* Does the work of catalog_find_overlaps. */
MUST_CHECK GPtrArray *catalog_overlap_search(struct CatalogConnection *connection, const CatalogSearch *request,
                                             GError **error);
