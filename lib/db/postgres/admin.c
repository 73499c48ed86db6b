#include "db/postgres/postgres.h"

static bool create_user(Db *db, const DbProvisionNames *names, GError **error)
{
    g_autofree char *found = db_query_value(db, error, "SELECT 1 FROM pg_roles WHERE rolname = %s", names->user_text);
    if (!found)
        return false;
    if (*found)
        return true;
    /* An administrator who is no superuser must be a member of the role to give it a database. */
    return db_executef(db, error, "CREATE ROLE %s LOGIN PASSWORD %s ROLE CURRENT_USER", names->user, names->password);
}

static bool create_database(Db *db, const DbProvisionNames *names, GError **error)
{
    g_autofree char *found =
        db_query_value(db, error, "SELECT 1 FROM pg_database WHERE datname = %s", names->database_text);
    if (!found)
        return false;
    if (*found)
        return true;
    return db_executef(db, error, "CREATE DATABASE %s OWNER %s", names->database, names->user);
}

static bool provision(Db *db, const DbAddress *admin, const DbProvision *request, const DbProvisionNames *names,
                      GError **error)
{
    if (!db_execute(db, "SELECT pg_advisory_lock(hashtext('mr3ctl provision'))", error))
        return false;
    if (request->user && !create_user(db, names, error))
        return false;
    if (request->database && !create_database(db, names, error))
        return false;
    if (!request->user)
        return true;
    /* Since version 15 the user also needs rights on the schema. */
    g_autoptr(Db) inside = db_open(admin, error);
    return inside && db_executef(inside, error, "GRANT ALL ON DATABASE %s TO %s; GRANT ALL ON SCHEMA public TO %s",
                                 names->database, names->user, names->user);
}

static char *backup_command(const DbAddress *address, const DbServer *server)
{
    g_autofree char *host = g_shell_quote(server->host), *user = g_shell_quote(address->user);
    g_autofree char *database = g_shell_quote(address->database);
    return g_strdup_printf("pg_dump -h %s -p %u -U %s -Fc -f metastore.dump %s", host, server->port, user, database);
}

const DbAdministration db_postgres_admin = {
    .maintenance_database = "postgres",
    .provision = provision,
    .other_clients_query =
        "SELECT usename, COALESCE(host(client_addr), 'a host not shown'), COUNT(*) FROM pg_stat_activity "
        "WHERE datname = current_database() AND pid <> pg_backend_pid() AND usename IS NOT NULL "
        "GROUP BY 1, 2 ORDER BY 1, 2",
    .backup_command = backup_command,
};
