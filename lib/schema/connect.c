#include "schema/connect.h"

#include "base/backoff.h"
#include "base/log.h"

static bool creating_would_help(const DbProvision *creation, const GError *refusal)
{
    if (error_is(refusal, ERROR_NOT_FOUND))
        return creation->database || creation->user;
    if (strstr(refusal->message, DB_ADVICE_MARK))
        return false;
    return error_is(refusal, ERROR_LOGIN) && (creation->user || (creation->admin && creation->database));
}

static bool try_to_connect(const DbAddress *address, DbProvision creation, bool dry_run, Db **db, GError **error)
{
    /* The user's own login is tried first, so that the administrator's is needed only once. */
    g_autoptr(GError) refusal = NULL;
    *db = db_open(address, &refusal);
    if (*db)
        return true;
    if (!creating_would_help(&creation, refusal)) {
        g_propagate_error(error, g_steal_pointer(&refusal));
        return false;
    }
    if (dry_run) {
        log_info("A real run would first create what is missing (%s); this is the SQL for an empty database",
                 refusal->message);
        return true;
    }
    if (!creation.admin) {
        creation.admin = address->user;
        creation.admin_password = address->password;
    }
    log_info("Creating what is missing of the database and its user, as %s", creation.admin);
    if (!db_provision(address, &creation, error))
        return false;
    *db = db_open(address, error);
    return *db != NULL;
}

static const char *advise(const EndpointDatabase *database, double wait, const GError *refusal)
{
    if (backoff_is_worthwhile(refusal) && wait > 0)
        return "Check the host and the port, or raise --wait-limit";
    if (backoff_is_worthwhile(refusal))
        return "Check the host and the port, and that the server runs; --wait waits for one that is starting";
    if (error_is(refusal, ERROR_NOT_FOUND))
        return "Check the database's name, or run `mr3ctl schema init --create-database`";
    if (strstr(refusal->message, "SSL") || strstr(refusal->message, "TLS") || strstr(refusal->message, "certificate"))
        return "Check the URL's TLS options; --ca-file names the certificates to trust";
    if (database->has_key_store)
        return "mr3ctl does not read Hadoop's key store; give the password with --password-file or $MR3CTL_DB_PASSWORD";
    return "Check --user, and the password in --password-file or $MR3CTL_DB_PASSWORD";
}

static bool connect_with_retries(const EndpointDatabase *database, double wait, DbProvision creation, bool dry_run,
                                 Db **db, GError **error)
{
    g_autofree char *server = db_address_describe(database->address);
    log_info("Connecting to %s (%s)", server, database->source);
    Backoff backoff = { .first = 0.2, .longest = 1, .growth = 1.1 };
    int64_t deadline = g_get_monotonic_time() + (int64_t)(wait * G_USEC_PER_SEC);
    g_autoptr(GError) refusal = NULL;
    for (;;) {
        if (try_to_connect(database->address, creation, dry_run, db, &refusal))
            return true;
        if (!backoff_is_worthwhile(refusal) || g_get_monotonic_time() >= deadline)
            break;
        if (backoff.pauses == 0)
            log_info("Waiting for the server: %s", refusal->message);
        g_clear_error(&refusal);
        if (!backoff_sleep(&backoff, error))
            return false;
    }
    if (error_is(refusal, ERROR_USAGE) || error_is(refusal, ERROR_FAILED))
        g_propagate_error(error, g_steal_pointer(&refusal));
    else if (strstr(refusal->message, DB_ADVICE_MARK))
        error_set(error, (ErrorCode)refusal->code, "cannot connect to %s: %s", server, refusal->message);
    else
        error_set(error, error_is(refusal, ERROR_LOGIN) ? ERROR_LOGIN : ERROR_CONNECT, "cannot connect to %s: %s\n%s",
                  server, refusal->message, advise(database, wait, refusal));
    return false;
}

Db *schema_connect(const EndpointDatabase *database, double wait, GError **error)
{
    Db *db;
    return connect_with_retries(database, wait, (DbProvision){ 0 }, false, &db, error) ? db : NULL;
}

bool schema_connect_creating(const EndpointDatabase *database, double wait, DbProvision creation, bool dry_run, Db **db,
                             GError **error)
{
    creation.database |= database->address->create_database;
    return connect_with_retries(database, wait, creation, dry_run, db, error);
}
