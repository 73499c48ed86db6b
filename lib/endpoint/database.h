/* Which database is the Metastore's, and which login may go to it.
 *
 * The database is the first of these that names one: the URL, the site files, the configuration file, the sandbox.
 * The password is the first of these that there is:
 *
 *     The password in                  goes to
 *     a flag                           whichever database is chosen
 *     the URL that was given           the database that it names
 *     the environment                  any database but the sandbox's
 *     a site file                      whichever database is chosen, as it does in Hive
 *     the configuration file           only that file's own servers, if it names any
 *     the sandbox's state              the sandbox's own database */
#pragma once

#include "db/db.h"
#include "endpoint/request.h"

/* Everything here is borrowed, and a pointer is NULL when nothing gives it. */
typedef struct {
    bool local; /* the sandbox was asked for */
    const char *url, *user;
    EndpointValue password;

    char **site_files;        /* later ones win; ends in NULL */
    const GPtrArray *defines; /* of OptionPair *: values for ${NAME} in them */
    bool obeys_java_flags;    /* -D flags in Hadoop's variables may name the database even with no site file */

    const char *config_path;
    const ConfigDatabase *configured; /* never NULL: without a file, it has the defaults */

    /* Gives the sandbox's URL with its login. It is called only if that database is chosen. */
    char *(*find_sandbox_url)(GError **error);

    const char *ca_file, *odbc_driver;
    bool allows_cleartext;
} EndpointDatabaseRequest;

typedef struct {
    DbAddress *address;
    char *source;       /* where the address came from, such as "from mr3ctl.yaml" */
    bool has_key_store; /* Hive may read the password from a key store, which mr3ctl cannot */
} EndpointDatabase;

/* Connects to nothing. */
MUST_CHECK EndpointDatabase *endpoint_database_choose(const EndpointDatabaseRequest *request, GError **error);
void endpoint_database_free(EndpointDatabase *database);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EndpointDatabase, endpoint_database_free)
