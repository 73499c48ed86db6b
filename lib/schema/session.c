#include "schema/session.h"

#include "db/ddl/catalog.h"

bool schema_session_reread(SchemaSession *session, GError **error)
{
    db_structure_free(session->live);
    session->live = db_catalog_read(session->db, error);
    return session->live && schema_version_row_read(session->db, session->live, &session->version_row, error);
}

SchemaSession *schema_session_open(Db *db, bool writes, GError **error)
{
    g_autoptr(SchemaSession) session = g_new0(SchemaSession, 1);
    session->db = db;
    session->transaction = db_transaction_begin(db, writes, error);
    if (!session->transaction || !schema_session_reread(session, error))
        return NULL;
    return g_steal_pointer(&session);
}

void schema_session_close(SchemaSession *session)
{
    if (!session)
        return;
    db_transaction_free(session->transaction);
    db_structure_free(session->live);
    g_free(session);
}
