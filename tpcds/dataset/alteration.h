/* Finding out whether a table that was loaded in full still gives all of its rows, and no others. */
#pragma once

#include "tpcds/dataset/catalog.h"

/* Sets *alteration to how the table differs from its contents, as in "whose columns were changed"; or to NULL. Free it
 * with g_free. The contents of an rcfile table have only their row count. */
MUST_CHECK bool alteration_find(Catalog *catalog, const Contents *contents, char **alteration, GError **error);
