/* Connecting to the Metastore's database: waiting for its server, creating what is missing, and advising on a refusal.
 */
#pragma once

#include "db/admin.h"
#include "endpoint/database.h"
#include "schema/schema.h"

/* Logs where it connects. While the server is down or starting, it keeps trying for `wait` seconds. */
MUST_CHECK Db *schema_connect(const EndpointDatabase *database, double wait, GError **error);

/* Connects in the same way, having first created the database and its user as far as `creation` or the URL asks for
 * that. A dry run creates nothing: where it would have, it succeeds and sets *db to NULL. */
MUST_CHECK bool schema_connect_creating(const EndpointDatabase *database, double wait, DbProvision creation,
                                        bool dry_run, Db **db, GError **error);
