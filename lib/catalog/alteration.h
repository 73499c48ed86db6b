/* Finding out whether a table that was registered in full still gives all of its rows, and no others. */
#pragma once

#include "catalog/catalog.h"
#include "catalog/connection.h"

/* Does the work of catalog_find_alteration. */
MUST_CHECK bool catalog_alteration_find(CatalogConnection *connection, const CatalogTable *table, CatalogDepth depth,
                                        char **alteration, GError **error);
