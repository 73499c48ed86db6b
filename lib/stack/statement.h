/* The proof that a stack works: a statement that passes through HiveServer2, the Metastore and its database. */
#pragma once

#include "endpoint/request.h"

/* It changes nothing and starts no worker, so it costs nothing to run often. */
#define STACK_STATEMENT "SHOW TABLES LIKE 'mr3ctl_ready'"

/* Runs it. A server that cannot be reached is tried again for `patience` seconds, since a Service and the network's
 * policies learn of a new Pod a moment after it is ready. */
MUST_CHECK bool stack_statement_run(const EndpointRequest *server, double patience, GError **error);
