/* A client of HiveServer2's protocol, which Spark Thrift Server, Kyuubi and Impala also speak. */
#pragma once

#include "hive/url/url.h"
#include "wire/protocol.h"

/* Fails with ERROR_CONNECT, ERROR_LOGIN, ERROR_USAGE, ERROR_NOT_FOUND (the database) or ERROR_FAILED (the server
 * refused the session, as for a setting). */
MUST_CHECK WireSession *hs2_session_open(const HiveUrl *url, GError **error);

/* The calls on such a session. Its operations take turns on one connection. */
extern const WireProtocol hs2_protocol;
