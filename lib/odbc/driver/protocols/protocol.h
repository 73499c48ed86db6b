/* The wire protocols that the driver speaks. Each is one DriverProtocol, in a file of its own in this folder, and
 * protocol.c lists them. No other file of the driver knows which protocol a connection has. */
#pragma once

#include "odbc/driver/sql/dialect.h"
#include "wire/protocol.h"

typedef struct {
    /* What its URLs start with, in any letter case. The list ends in NULL. */
    const char *const *url_schemes;

    /* Opens a session with the keys of a connection string, and adds those that it ignores to the list in `ignored`.
     * `login_seconds` is the application's time limit, or -1; a limit among the keys wins. The error's code picks the
     * SQLSTATE: ERROR_USAGE, ERROR_CONNECT, ERROR_LOGIN, ERROR_NOT_FOUND for the database, or ERROR_FAILED. */
    WireSession *(*open_session)(const GArray *keys, int login_seconds, GString *ignored, GError **error);

    /* A sentence to follow the list of ignored keys. */
    const char *ignored_keys_advice;

    /* ODBC's SQLSTATE for a statement that the server refused. */
    const char *(*sql_state)(const WireFault *fault);

    const WireProtocol *wire;
    const DriverDialect *dialect;
} DriverProtocol;

/* The protocol whose scheme the URL has. Without a URL, or for an unknown scheme, it is the first in the list. */
const DriverProtocol *driver_protocol_find(const char *url);
