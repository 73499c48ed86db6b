/* Searching all of a server's databases for tables that read the folders of a data set. */
#pragma once

#include "tpcds/dataset/catalog.h"

typedef struct {
    char *database, *name;
    char *location;
    TableSet folders; /* the data set's tables whose files it reads */
    char *identity;   /* for a table that mr3ctl made over one of those folders, its data set; otherwise NULL */
} Occupant;

/* The occupants of the folders of `tables` in `location`, as Occupant *. The tables of those names in `database` are
 * left out, and so are tables that we may not see. Where there are more tables than the catalog's search_limit, the
 * likeliest are examined. */
MUST_CHECK GPtrArray *occupants_find(Catalog *catalog, const char *location, TableSet tables, const char *database,
                                     GError **error);
