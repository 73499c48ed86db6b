/* Finding out whether a table that was registered in full still gives all of its rows, and no others. */
#pragma once

#include "catalog/connection.h"

/* Does the work of catalog_find_alteration. */
MUST_CHECK bool catalog_alteration_find(CatalogConnection *connection, const CatalogTable *table, char **alteration,
                                        GError **error);
