/* Asking a server which data set a location holds. Files can be replaced with no server at hand, as under --no-load,
 * and the tables over them then go on naming the old one. */
#pragma once

#include "odbc/client/odbcclient.h"

/* `location` and `identity` are a table's DATASET_PROPERTY_LOCATION and DATASET_PROPERTY_SPEC. Fails with ERROR_USAGE
 * when the manifest there is of another data set. A server that may not read the manifest gives no failure. */
MUST_CHECK bool identity_check(OdbcConnection *connection, const char *location, const char *identity, GError **error);
