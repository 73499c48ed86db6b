#include "net/internal.h"

NetTransport *net_open(const NetSettings *settings, NetWait wait, GError **error)
{
    g_autoptr(GError) cause = NULL;
    NetTransport *transport = net_socket_open(settings->host, settings->port, wait, &cause);
    if (transport && settings->tls.enabled)
        transport = tls_open(transport, settings->host, &settings->tls, wait, &cause);
    if (transport && settings->login != NET_LOGIN_NONE)
        transport = net_sasl_open(transport, settings, wait, &cause);

    if (net_is_unanswered(cause))
        error_set(error, ERROR_CONNECT, "the login was not understood: %s; %s", cause->message,
                  settings->advice ? settings->advice : "check whether the server expects TLS, SASL or Kerberos");
    else if (cause)
        g_propagate_error(error, g_steal_pointer(&cause));
    return transport;
}

bool net_is_unanswered(const GError *error)
{
    return error_is(error, ERROR_LOST) || error_is(error, ERROR_TIMEOUT) || error_is(error, ERROR_PROTOCOL);
}
