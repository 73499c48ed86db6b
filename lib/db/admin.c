#include "db/admin.h"

static void names_clear(DbProvisionNames *names)
{
    g_free(names->database);
    g_free(names->database_text);
    g_free(names->user);
    g_free(names->user_text);
    g_free(names->password);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DbProvisionNames, names_clear)

bool db_provision(const DbAddress *address, const DbProvision *request, GError **error)
{
    if (request->user && (!address->password || !*address->password))
        return fail(error, ERROR_USAGE, "a new user needs a password; give it with --password-file");

    const DbDialect *dialect = address->dialect;
    g_autoptr(DbAddress) admin = db_address_copy(address);
    db_address_set(&admin->user, request->admin);
    g_free(admin->password);
    admin->password = g_strdup(request->admin_password);
    g_autoptr(DbAddress) outside = db_address_copy(admin);
    g_free(outside->database);
    outside->database = g_strdup(dialect->admin->maintenance_database);
    g_autoptr(Db) db = db_open(outside, error);
    if (!db)
        return false;

    g_auto(DbProvisionNames) names = {
        .database = dialect->quote_name(address->database),
        .database_text = dialect->quote_text(address->database),
        .user = dialect->quote_name(address->user),
        .user_text = dialect->quote_text(address->user),
        .password = request->user ? db_quote_password(db, address->user, address->password) : NULL,
    };
    return dialect->admin->provision(db, admin, request, &names, error);
}

GPtrArray *db_list_other_clients(Db *db, GError **error)
{
    return db_query(db, db_dialect(db)->admin->other_clients_query, error);
}

const char *db_missing_right_to_see_clients(Db *db)
{
    const DbAdministration *admin = db_dialect(db)->admin;
    return admin->missing_right_to_see_clients ? admin->missing_right_to_see_clients(db) : NULL;
}

char *db_backup_command(const Db *db, const DbAddress *address)
{
    return db_dialect(db)->admin->backup_command(address, db_address_server(address, db_server_index(db)));
}
