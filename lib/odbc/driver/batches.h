/* The batches of a statement's result. Usually each is fetched when it is needed, and replaces the last. To measure a
 * column or to scroll, they are read ahead and stored, each in the memory in which it arrived. */
#pragma once

#include "odbc/driver/handles.h"

/* Makes the next batch the current one: a stored one if any is left, or else one from the server. It has no rows only
 * at the end. */
MUST_CHECK bool driver_batches_next(DriverStatement *statement, GError **error);

/* Stores batches until they pass either limit, and fills in the cursor's `ahead`. Call it once, before any batch has
 * been fetched. */
MUST_CHECK bool driver_batches_read_ahead(DriverStatement *statement, size_t most_bytes, size_t most_rows,
                                          GError **error);

/* Makes the stored batch with that row the current one, and returns the row's index in it. Rows count from 0, and the
 * number of stored rows stands for the end. */
size_t driver_batches_seek(DriverStatement *statement, size_t row);

void driver_batches_clear(DriverReadAhead *ahead);
