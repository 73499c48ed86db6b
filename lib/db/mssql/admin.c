#include "base/log.h"
#include "db/mssql/mssql.h"

/* Runs `creation` unless the system view `list` has a row of that name. Azure SQL Database takes such a statement only
 * in a batch of its own, and there functions such as SUSER_ID do not stand in for the views. */
static bool create_if_missing(Db *db, const char *list, const char *name_text, const char *creation, GError **error)
{
    g_autofree char *query = g_strdup_printf("SELECT 1 FROM %s WHERE name = %s", list, name_text);
    g_autofree char *found = db_query_value(db, error, "%s", query);
    if (!found)
        return false;
    g_autoptr(GError) fault = NULL;
    if (*found || db_execute(db, creation, &fault))
        return true;
    g_autofree char *made_by_another = db_query_value(db, NULL, "%s", query);
    if (made_by_another && *made_by_another)
        return true;
    g_propagate_error(error, g_steal_pointer(&fault));
    return false;
}

static bool provision(Db *db, const DbAddress *admin, const DbProvision *request, const DbProvisionNames *names,
                      GError **error)
{
    /* The lock is optional: without it, create_if_missing copes with another mr3ctl that does the same work. */
    if (!db_execute(db, "EXEC sp_getapplock 'mr3ctl provision', 'Exclusive', 'Session'", NULL))
        log_debug("Going on without a lock");
    g_autofree char *create_database = g_strdup_printf("CREATE DATABASE %s", names->database);
    if (request->database && !create_if_missing(db, "sys.databases", names->database_text, create_database, error))
        return false;
    if (!request->user)
        return true;

    g_autofree char *create_login = g_strdup_printf("CREATE LOGIN %s WITH PASSWORD = %s", names->user, names->password);
    if (!create_if_missing(db, "sys.sql_logins", names->user_text, create_login, error))
        return false;
    g_autoptr(Db) inside = db_open(admin, error);
    if (!inside)
        return false;
    g_autofree char *create_user = g_strdup_printf("CREATE USER %s FOR LOGIN %s", names->user, names->user);
    if (!create_if_missing(inside, "sys.database_principals", names->user_text, create_user, error))
        return false;
    return db_executef(inside, error, "ALTER ROLE db_owner ADD MEMBER %s", names->user);
}

static const char *missing_right_to_see_clients(Db *db)
{
    /* Edition 5 is Azure SQL Database. Since SQL Server 2022, a narrower right will do. */
    g_autofree char *has_right =
        db_query_value(db, NULL,
                       "SELECT CASE WHEN CAST(SERVERPROPERTY('EngineEdition') AS int) = 5 "
                       "THEN HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), 'DATABASE', 'VIEW DATABASE STATE') "
                       "WHEN HAS_PERMS_BY_NAME(NULL, NULL, 'VIEW SERVER STATE') = 1 THEN 1 "
                       "ELSE HAS_PERMS_BY_NAME(NULL, NULL, 'VIEW SERVER PERFORMANCE STATE') END");
    return g_strcmp0(has_right, "1") == 0 ? NULL : "VIEW SERVER STATE (on Azure, VIEW DATABASE STATE)";
}

static char *backup_command(const DbAddress *address, const DbServer *server G_GNUC_UNUSED)
{
    g_autofree char *name = address->dialect->quote_name(address->database);
    return g_strdup_printf("BACKUP DATABASE %s TO DISK = 'metastore.bak' WITH COPY_ONLY", name);
}

const DbAdministration db_mssql_admin = {
    .maintenance_database = "master",
    .provision = provision,
    .other_clients_query =
        "SELECT login_name, host_name, COUNT(*) FROM sys.dm_exec_sessions WHERE database_id = DB_ID() "
        "AND session_id <> @@SPID AND is_user_process = 1 GROUP BY login_name, host_name",
    .missing_right_to_see_clients = missing_right_to_see_clients,
    .backup_command = backup_command,
};
