/* An administrator's jobs: creating a database and its user, seeing who else is connected, and backing up. */
#pragma once

#include "db/db.h"

/* What to create, and the administrator who creates it. */
typedef struct {
    const char *admin, *admin_password;
    bool database, user;
} DbProvision;

/* Creates the address's database, its user, or both, and gives that user full rights on that database. What already
 * exists stays as it is, a user's password included. Several processes may do this at once. */
MUST_CHECK bool db_provision(const DbAddress *address, const DbProvision *request, GError **error);

/* The other sessions in this database that the login may see, as rows of user, host and number of connections. */
MUST_CHECK GPtrArray *db_list_other_clients(Db *db, GError **error);

/* The right that the login lacks to see all of them, or NULL when it sees all. */
const char *db_missing_right_to_see_clients(Db *db);

/* A command that the user can run to back up the database on the server that `db` reached. Free it with g_free. */
char *db_backup_command(const Db *db, const DbAddress *address);

/* ---- What each dialect gives */

/* What is to be created, quoted for SQL as names and as texts. */
typedef struct {
    char *database, *database_text, *user, *user_text, *password;
} DbProvisionNames;

typedef struct DbAdministration {
    /* The database to log in to while the wanted one may not exist. NULL if a login needs none. */
    const char *maintenance_database;
    /* `db` is the administrator's connection to that database, and `admin` is the same login to the wanted one. */
    bool (*provision)(Db *db, const DbAddress *admin, const DbProvision *request, const DbProvisionNames *names,
                      GError **error);
    const char *other_clients_query;
    const char *(*missing_right_to_see_clients)(Db *db); /* NULL when every login sees them all */
    char *(*backup_command)(const DbAddress *address, const DbServer *server);
} DbAdministration;
