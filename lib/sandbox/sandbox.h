/* The sandbox: PostgreSQL, a Hive Metastore, HiveServer2, and on request Spark and Trino, on this machine's loopback
 * address. It lives in the folder `sandbox` of $MR3CTL_HOME. */
#pragma once

#include "base/error.h"
#include "base/json.h"

#define SANDBOX_HOST "127.0.0.1"
#define SANDBOX_USER "mr3ctl"        /* on every server */
#define SANDBOX_DATABASE "metastore" /* in PostgreSQL */
#define SANDBOX_HIVE_VERSION "4.0.1"
#define SANDBOX_SCHEMA_VERSION "4.0.0"

/* The names of the servers that every sandbox has. Where a function here takes a `server`, it takes such a name. */
#define SANDBOX_POSTGRES "postgres"
#define SANDBOX_METASTORE "metastore"
#define SANDBOX_HIVESERVER2 "hiveserver2"

/* The optional ones. */
#define SANDBOX_SPARK "spark"
#define SANDBOX_TRINO "trino"

/* A kind of server; see server.h. */
typedef struct SandboxServer SandboxServer;

/* One server of one sandbox. */
typedef struct {
    const SandboxServer *server;
    int port;
    char *password; /* letters and digits */
} SandboxInstance;

typedef struct {
    char *folder;         /* absolute */
    char *warehouse;      /* an absolute path, with no scheme */
    bool exists;          /* until then there are no instances */
    GPtrArray *instances; /* of SandboxInstance *, in the order in which they start */
    bool open_metastore;  /* the Metastore takes plain Thrift, with no SASL and no login */
    double memory;        /* HiveServer2's heap in gigabytes; 0 when sized to the machine */
    GPtrArray *jars;      /* the real paths of the user's jars, which follow Hive's on the class path */
    char *java;           /* the program that runs Hive */
    bool ready;           /* the last start ran to its end */
} Sandbox;

/* Reads the sandbox, whether or not it exists or runs. */
MUST_CHECK Sandbox *sandbox_open(GError **error);

/* The same, for connecting: fails with ERROR_CONNECT, and says what to do, unless all its servers are up. */
MUST_CHECK Sandbox *sandbox_open_running(GError **error);

void sandbox_free(Sandbox *sandbox);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sandbox, sandbox_free)

/* These give 0 and NULL when the sandbox does not have that server. */
int sandbox_port(const Sandbox *sandbox, const char *server);
const char *sandbox_password(const Sandbox *sandbox, const char *server);

/* NULL when the sandbox does not have that server. The URLs are like these, where the part in brackets comes only
 * `with_password`:
 *     jdbc:postgresql://127.0.0.1:PORT/metastore?user=mr3ctl[&password=P]
 *     thrift://127.0.0.1:PORT      the login is SASL PLAIN, and is never in the URL
 *     jdbc:hive2://127.0.0.1:PORT/default;user=mr3ctl[;password=P]
 *     jdbc:trino://127.0.0.1:PORT/hive/default?SSL=true&SSLTrustStorePath=FILE&user=mr3ctl[&password=P] */
char *sandbox_url(const Sandbox *sandbox, const char *server, bool with_password);

/* The URL of the Metastore's database, with its password. Fails with ERROR_CONNECT unless PostgreSQL is up. The other
 * servers need not be, since the schema matters most when Hive will not start. */
MUST_CHECK char *sandbox_database_url(GError **error);

/* The server's process id; 0 when it is not running. */
int sandbox_pid(const Sandbox *sandbox, const char *server);

/* Whether queries can run. */
bool sandbox_is_running(const Sandbox *sandbox);

char *sandbox_log_path(const Sandbox *sandbox, const char *server);

/* The extra jars, as a new array. */
json_t *sandbox_jars_json(const Sandbox *sandbox);

/* Where Hive's jars are kept. */
char *sandbox_jar_folder(void);

typedef struct {
    double memory;
    bool open_metastore;
    GPtrArray *optional_servers; /* the names of those to run too; may be NULL */
    GPtrArray *jars;             /* the paths of extra jars; may be NULL */
} SandboxSettings;

/* These three wait for one another across processes, and bring `sandbox` up to date. */

/* Returns when queries can run. A running sandbox is restarted only to apply a setting that it lacks.
 * Once a start has begun, Ctrl-C is a request to stop, and after a failure, an interrupt or a kill nothing is left
 * running. */
MUST_CHECK bool sandbox_up(Sandbox *sandbox, const SandboxSettings *settings, GError **error);

MUST_CHECK bool sandbox_down(Sandbox *sandbox, GError **error);

/* Stops the servers and deletes the folder, tables included. Downloads stay. */
MUST_CHECK bool sandbox_destroy(Sandbox *sandbox, GError **error);
