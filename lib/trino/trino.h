/* The client protocol of Trino and Presto.
 *
 * A statement is submitted with one POST. Each reply is a page (page.h) with the address of the next, and the client
 * follows those until a page has none. A session is only the client's own state (state.h). */
#pragma once

#include "wire/protocol.h"

extern const WireProtocol trino_protocol;

/* As DriverProtocol.open_session. It runs one small statement, since only that checks the login and the catalog. */
MUST_CHECK WireSession *trino_session_open(const GArray *keys, int login_seconds, GString *ignored, GError **error);
