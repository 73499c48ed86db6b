/* Everything that the choice of a server and a login depends on, as plain data. The command line fills it in.
 *
 * The rule behind the choice is that a stored login goes only to the server that it was stored for:
 *
 *     The login in                     goes to
 *     a flag, such as --user           whichever server is chosen
 *     a URL or a connection string     the server that it names
 *     the environment                  any server but the sandbox
 *     the configuration's hive.login   the configuration's own HiveServer2
 *     the configuration's engines      the URL beside it
 *     the sandbox's state              the sandbox's own servers
 *
 * Likewise, a Metastore is paired with a HiveServer2 only when both come from one place, or the user names it. */
#pragma once

#include "config/config.h"
#include "kube/kubectl.h"

/* A value that a flag or a variable of the environment gives. */
typedef struct {
    const char *text; /* NULL when neither does */
    bool by_flag;
} EndpointValue;

/* The flags --metastore and --metastore-NAME. Strings are NULL when they are not given. */
typedef struct {
    char *uri; /* thrift://HOST[:PORT], several with commas between, or none */
    char *user, *password;
    char *principal; /* the Metastore's own, for Kerberos */
    bool tls;
    double wait; /* seconds for which to keep trying when none can be reached */
} EndpointMetastoreFlags;

/* The configuration file. Without one, the sections have their defaults. */
typedef struct {
    const char *path;
    const ConfigBasics *basics;
    const ConfigHive *hive;
    const ConfigLogin *login;
    const ConfigEngineServers *engines; /* only for another engine than Hive */
    const ConfigMetastore *metastore;   /* only for endpoint/servers.h */
    bool describes_deployment;          /* it sets some key under `basics` */
    bool needs_tunnel;                  /* its stack keeps HiveServer2 inside the cluster */
} EndpointConfig;

typedef struct {
    const char *host; /* NULL unless it is running, since another program may have taken its port */
    int port;
    bool has_login;
    const char *user, *password;
} EndpointSandboxMetastore;

typedef struct {
    char *url;     /* that of the request's engine, with its login; NULL when it cannot be used */
    GError *error; /* why it cannot */
    EndpointSandboxMetastore metastore;
} EndpointSandbox;

/* A request owns the sandbox's URL and error, and borrows the rest. What is chosen from it points into the flags and
 * the configuration, but neither into the request nor into the sandbox. */
typedef struct {
    bool local;
    ConfigEngine engine;
    bool engine_is_given;
    EndpointValue url;
    const char *dsn, *odbc;
    EndpointValue user, password;
    bool hive3, hive4;   /* refuse a server that is not this Hive */
    GPtrArray *settings; /* of OptionPair *, for each session; may be NULL */
    EndpointMetastoreFlags metastore;

    EndpointConfig config;
    const KubectlOptions *kubectl;
    EndpointSandbox sandbox;
    const char *driver_path; /* of our ODBC driver; NULL to look beside the program */
} EndpointRequest;

static inline void endpoint_request_clear(EndpointRequest *request)
{
    g_clear_pointer(&request->sandbox.url, g_free);
    g_clear_error(&request->sandbox.error);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EndpointRequest, endpoint_request_clear)
