/* A server and the settings that each session on it starts with. endpoint/sql.h chooses one. */
#pragma once

#include <stdatomic.h>

#include "hive/url/url.h"
#include "odbc/client/settings.h"
#include "options/options.h"

/* A local port that leads to the server, and that can close at any time. */
typedef struct {
    void *state;                                      /* NULL when the server is reached directly */
    bool (*ensure_open)(void *state, GError **error); /* called before each login, from any thread */
    char *(*complaint)(void *state); /* why the tunnel itself has dropped a connection; NULL if it has not */
    void (*free)(void *state);
} OdbcTunnel;

typedef struct {
    char *connection_string;   /* may hold a password */
    char *label;               /* names the server, without secrets */
    char *advice;              /* what to try when it cannot be reached; NULL for nothing */
    GPtrArray *settings;       /* of OptionPair *; borrowed, and NULL for none */
    GPtrArray *variables;      /* the same */
    GPtrArray *secrets;        /* strings to mask that their keys do not give away; borrowed, and NULL for none */
    GArray *login_settings;    /* of HivePair: those in the URL or the connection string; variables are hivevar:NAME */
    atomic_bool *keys_checked; /* whether a session has looked for misspelt keys, which only the first does */
    atomic_bool *reached;      /* whether it has ever been connected to */
    double first_wait;         /* until then, the seconds for which to keep trying when it is away */
    int hive_version;          /* the major version that the server must have; 0 for any server */
    bool sandbox;              /* the server is the sandbox's */
    OdbcTunnel tunnel;
} OdbcTarget;

OdbcTarget *odbc_target_new(void);
void odbc_target_free(OdbcTarget *target);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OdbcTarget, odbc_target_free)

/* Connects, checks the version and applies the settings and variables. Another version or a refused setting is
 * ERROR_USAGE. Safe from any thread. */
MUST_CHECK OdbcConnection *odbc_target_open(const OdbcTarget *target, GError **error);
