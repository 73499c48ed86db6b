/* One look at a database, or one change to it: the transaction, and the catalog and version as they then were. */
#pragma once

#include "db/ddl/transaction.h"
#include "schema/version.h"

typedef struct {
    Db *db;
    DbTransaction *transaction;
    DbStructure *live;
    SchemaVersionRow version_row;
} SchemaSession;

/* With `writes`, waits until no other mr3ctl is changing the database. Without, the session is read-only. */
MUST_CHECK SchemaSession *schema_session_open(Db *db, bool writes, GError **error);

/* Rolls back what was not committed, and releases the lock. */
void schema_session_close(SchemaSession *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SchemaSession, schema_session_close)

/* Reads the catalog and the version again. */
MUST_CHECK bool schema_session_reread(SchemaSession *session, GError **error);
