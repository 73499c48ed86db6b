#include "db/mysql/mysql.h"

static bool provision(Db *db, const DbAddress *admin G_GNUC_UNUSED, const DbProvision *request,
                      const DbProvisionNames *names, GError **error)
{
    if (request->database && !db_executef(db, error, "CREATE DATABASE IF NOT EXISTS %s", names->database))
        return false;
    if (!request->user)
        return true;
    /* In GRANT a database's name is a pattern, unless MySQL has partial_revokes on. */
    g_autofree char *takes_names_literally =
        db_query_value(db, error, "SHOW VARIABLES WHERE Variable_name = 'partial_revokes' AND Value = 'ON'");
    if (!takes_names_literally)
        return false;
    g_autoptr(GString) exact = g_string_new(names->database);
    if (!*takes_names_literally) {
        g_string_replace(exact, "\\", "\\\\", 0);
        g_string_replace(exact, "_", "\\_", 0);
        g_string_replace(exact, "%", "\\%", 0);
    }
    return db_executef(db, error, "CREATE USER IF NOT EXISTS %s@'%%' IDENTIFIED BY %s", names->user_text,
                       names->password) &&
           db_executef(db, error, "GRANT ALL ON %s.* TO %s@'%%'", exact->str, names->user_text);
}

/* The server refuses this table to a login that lacks the right. Rights that come through a role count too. */
static const char *missing_right_to_see_clients(Db *db)
{
    return db_execute(db, "SELECT COUNT(*) FROM information_schema.innodb_trx", NULL) ? NULL : "PROCESS";
}

static char *backup_command(const DbAddress *address, const DbServer *server)
{
    g_autofree char *host = g_shell_quote(server->host), *user = g_shell_quote(address->user);
    g_autofree char *database = g_shell_quote(address->database);
    return g_strdup_printf("mysqldump --protocol=tcp -h %s -P %u -u %s -p --single-transaction %s > metastore.sql",
                           host, server->port, user, database);
}

const DbAdministration db_mysql_admin = {
    .provision = provision,
    .other_clients_query = "SELECT user, SUBSTRING_INDEX(host, ':', 1), COUNT(*) FROM information_schema.processlist "
                           "WHERE db = DATABASE() AND id <> CONNECTION_ID() GROUP BY 1, 2 ORDER BY 1, 2",
    .missing_right_to_see_clients = missing_right_to_see_clients,
    .backup_command = backup_command,
};
