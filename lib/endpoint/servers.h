/* Choosing the servers through which tables are registered: a server for SQL, and the Metastore that belongs to it.
 * endpoint/request.h gives the rule. */
#pragma once

#include "endpoint/sql.h"
#include "net/net.h"

/* At least one of the two kinds is present. */
typedef struct {
    OdbcTarget *sql;       /* NULL when the Metastore is used alone */
    GArray *metastores;    /* of NetSettings: instances of one Metastore, to be tried in order */
    GStringChunk *strings; /* holds what those settings do not borrow from the request */
} EndpointServers;

/* Whether the text is fit for --metastore. */
bool endpoint_metastore_uri_is_valid(const char *text);

/* Connects to nothing. With `sql_only`, no Metastore is chosen. */
MUST_CHECK EndpointServers *endpoint_servers_choose(const EndpointRequest *request, bool sql_only, GError **error);
void endpoint_servers_free(EndpointServers *servers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EndpointServers, endpoint_servers_free)

/* Names them all, without secrets. */
char *endpoint_servers_describe(const EndpointServers *servers);
