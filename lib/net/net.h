/* Opens a connection to a Thrift server: TCP, then TLS, then SASL. */
#pragma once

#include "net/kerberos.h"
#include "net/tls.h"
#include "net/transport.h"

/* What to try when nothing answers at an address. */
#define NET_ADVICE "Check the address, and that the server is up"

typedef enum {
    NET_LOGIN_NONE,     /* bare Thrift: HiveServer2's NOSASL, and the Metastore's default */
    NET_LOGIN_PLAIN,    /* SASL PLAIN */
    NET_LOGIN_KERBEROS, /* SASL GSSAPI */
} NetLogin;

/* The strings are borrowed for the call alone. */
typedef struct {
    const char *host;
    int port;
    TlsSettings tls;
    NetLogin login;
    const char *user, *password; /* for PLAIN; "anonymous" stands in for an empty one */
    KerberosSettings kerberos;
    const char *advice; /* what to try when the server expects another kind of login; added to such errors */
} NetSettings;

/* Fails with ERROR_CONNECT, ERROR_LOGIN, ERROR_USAGE (a file in the settings is unfit) or ERROR_INTERRUPTED. The
 * message does not repeat the address. */
MUST_CHECK NetTransport *net_open(const NetSettings *settings, NetWait wait, GError **error);

/* Whether the peer hung up, stayed silent or spoke nonsense, as servers do when they expect another kind of login. */
bool net_is_unanswered(const GError *error);
