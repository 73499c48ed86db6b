/* Choosing the server that runs SQL, and the login that is sent to it. endpoint/request.h gives the rule. */
#pragma once

#include "endpoint/request.h"
#include "odbc/client/target.h"

/* Where the server's address comes from. The first that applies is taken. */
typedef enum {
    ENDPOINT_FROM_ODBC,    /* --dsn or --odbc, with any driver */
    ENDPOINT_FROM_URL,     /* --url, or MR3CTL_URL unless --local or --engine is given */
    ENDPOINT_FROM_ENGINES, /* the configuration's URL for Spark or Trino */
    ENDPOINT_FROM_TUNNEL,  /* the configuration's stack, through kubectl */
    ENDPOINT_FROM_CONFIG,  /* the configuration's address */
    ENDPOINT_FROM_SANDBOX, /* with --local, or when nothing names a server */
} EndpointSource;

/* Does not read the request's sandbox, which endpoint_sql_choose needs only for ENDPOINT_FROM_SANDBOX. */
EndpointSource endpoint_sql_source(const EndpointRequest *request);

/* The rules by which the server's scripts are split, when it is reached with our own driver. */
const SqlSyntax *endpoint_sql_syntax(const EndpointRequest *request);

/* Whether a flag or MR3CTL_URL names the server, so that it may not be the configuration file's. */
bool endpoint_sql_is_given(const EndpointRequest *request);

/* The major version of Hive that the request insists on; 0 for any server. */
int endpoint_sql_hive_version(const EndpointRequest *request);

/* Opens no session, but does start the tunnel for ENDPOINT_FROM_TUNNEL. Flags that conflict are ERROR_USAGE. */
MUST_CHECK OdbcTarget *endpoint_sql_choose(const EndpointRequest *request, GError **error);
