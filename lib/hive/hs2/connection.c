/* A session's connections: opening one, and taking turns on the main one. */
#include "hive/hs2/internal.h"

#include <poll.h>
#include <sys/eventfd.h>

ThriftClient *hs2_connection_open(Hs2Session *session, NetWait wait, GError **error)
{
    const Hs2Settings *settings = session->settings;
    NetTransport *transport;
    if (settings->http)
        transport = hs2_http_open(settings, &session->cookies, error);
    else
        transport = net_open(&settings->net, wait, error);
    if (!transport)
        return NULL;
    return thrift_client_new(transport);
}

bool hs2_turn_begin(Hs2Session *session, NetWait wait, GError **error)
{
    for (eventfd_t count; eventfd_read(session->turn, &count) != 0;) {
        if (!net_poll(session->turn, POLLIN, wait, error))
            return false;
    }
    return true;
}

void hs2_turn_end(Hs2Session *session)
{
    eventfd_write(session->turn, 1);
}
