#include "net/thrift/client.h"

#include <stdatomic.h>

/* TApplicationException's fields, and one of its types. */
enum { EXCEPTION_MESSAGE = 1, EXCEPTION_TYPE = 2 };
enum { UNKNOWN_METHOD = 1 };

enum { MAX_EXCEPTION_BYTES = 16 * 1024 };

/* Version 1 of the binary protocol, and a message that is a call. */
static const uint32_t CALL_HEADER = 0x80010001;

/* What belongs to one connection, and so moves with it between clients. */
typedef struct {
    NetTransport *transport;
    ThriftMessage reply;
    uint32_t sequence;
    bool pending;
} Link;

struct ThriftClient {
    Link link;
    ThriftWriter request;
    atomic_bool broken;
};

ThriftClient *thrift_client_new(NetTransport *transport)
{
    ThriftClient *client = g_new0(ThriftClient, 1);
    client->link.transport = transport;
    client->request.out = g_string_new(NULL);
    return client;
}

void thrift_client_free(ThriftClient *client)
{
    if (!client)
        return;
    net_transport_free(client->link.transport);
    g_string_free(client->request.out, true);
    thrift_message_clear(&client->link.reply);
    g_free(client);
}

void thrift_client_break(ThriftClient *client)
{
    g_clear_pointer(&client->link.transport, net_transport_free);
    client->link.pending = false;
    client->broken = true;
}

ThriftWriter *thrift_call_begin(ThriftClient *client, const char *method)
{
    ThriftWriter *request = &client->request;
    if (client->link.pending)
        thrift_client_break(client);
    *request = (ThriftWriter){ .out = g_string_truncate(request->out, 0) };
    thrift_write_i32(request, THRIFT_ITEM, (int32_t)CALL_HEADER);
    thrift_write_string(request, THRIFT_ITEM, method);
    thrift_write_i32(request, THRIFT_ITEM, (int32_t)++client->link.sequence);
    thrift_begin_struct(request, THRIFT_ITEM);
    return request;
}

bool thrift_call_send(ThriftClient *client, NetWait wait, GError **error)
{
    if (client->broken)
        return fail(error, ERROR_LOST, "the connection to the server was lost earlier");
    thrift_end_struct(&client->request);
    client->link.reply.bytes.length = 0;
    const GString *request = client->request.out;
    client->link.pending =
        client->link.transport->send(client->link.transport, request->str, request->len, wait, error);
    if (!client->link.pending)
        thrift_client_break(client);
    return client->link.pending;
}

const ThriftValue *thrift_call_receive(ThriftClient *client, NetWait wait, GError **error)
{
    GError *cause = NULL;
    const ThriftValue *body = thrift_message_read(&client->link.reply, client->link.transport, wait, &cause);
    if (body && client->link.reply.sequence != (int32_t)client->link.sequence)
        error_set(&cause, ERROR_PROTOCOL, "the server answered another call than the one it was sent");
    if (cause) {
        if (!error_is(cause, ERROR_TIMEOUT) && !error_is(cause, ERROR_INTERRUPTED))
            thrift_client_break(client);
        g_propagate_error(error, cause);
        return NULL;
    }
    client->link.pending = false;
    if (!client->link.reply.exception)
        return body;
    g_autofree char *message = thrift_excerpt(thrift_field(body, EXCEPTION_MESSAGE), MAX_EXCEPTION_BYTES);
    error_set(error, thrift_int(thrift_field(body, EXCEPTION_TYPE)) == UNKNOWN_METHOD ? ERROR_NOT_FOUND : ERROR_FAILED,
              "%s", message ? message : "the server failed, and gave no reason");
    return NULL;
}

const ThriftValue *thrift_call(ThriftClient *client, NetWait wait, GError **error)
{
    if (!thrift_call_send(client, wait, error))
        return NULL;
    return thrift_call_receive(client, wait, error);
}

bool thrift_client_pending(const ThriftClient *client)
{
    return client->link.pending;
}

bool thrift_client_broken(const ThriftClient *client)
{
    return client->broken;
}

void thrift_client_swap_connections(ThriftClient *one, ThriftClient *other)
{
    Link spare = one->link;
    one->link = other->link;
    other->link = spare;
}

void thrift_client_swap_reply(ThriftClient *client, ThriftMessage *message)
{
    ThriftMessage spare = *message;
    *message = client->link.reply;
    client->link.reply = spare;
}
