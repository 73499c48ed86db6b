/* Calls a Thrift service, one call at a time.
 *
 *     ThriftWriter *arguments = thrift_call_begin(client, "get_database");
 *     thrift_write_string(arguments, 1, name);
 *     const ThriftValue *result = thrift_call(client, wait, error);
 *
 * The result's field THRIFT_RETURN_VALUE is what the method returned, and any other is an exception that the method
 * declares. */
#pragma once

#include "net/thrift/reader.h"

enum { THRIFT_RETURN_VALUE = 0 };

typedef struct ThriftClient ThriftClient;

/* Takes over the transport. */
ThriftClient *thrift_client_new(NetTransport *transport);
void thrift_client_free(ThriftClient *client);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThriftClient, thrift_client_free)

/* Returns the writer for the method's arguments. */
ThriftWriter *thrift_call_begin(ThriftClient *client, const char *method);

/* Sends the call and returns its result, which lasts until the next one. An exception that the method does not declare
 * leaves the client usable: it is ERROR_NOT_FOUND for an unknown method, else ERROR_FAILED. */
MUST_CHECK const ThriftValue *thrift_call(ThriftClient *client, NetWait wait, GError **error);

/* The two halves of thrift_call. When the wait for a reply ends early the call stays pending, and must be received
 * before another is sent. */
MUST_CHECK bool thrift_call_send(ThriftClient *client, NetWait wait, GError **error);
MUST_CHECK const ThriftValue *thrift_call_receive(ThriftClient *client, NetWait wait, GError **error);

/* Whether a call has been sent, and its reply not yet received. */
bool thrift_client_pending(const ThriftClient *client);

/* Closes the connection now, as any failure of it does. */
void thrift_client_break(ThriftClient *client);

/* Whether the connection failed. Every later call is ERROR_LOST; none is ever sent twice. Safe from any thread. */
bool thrift_client_broken(const ThriftClient *client);

/* Exchanges the connections of two clients that are not broken, together with any calls that are pending on them. */
void thrift_client_swap_connections(ThriftClient *one, ThriftClient *other);

/* Exchanges the last reply for another message, whose memory the client then reuses. The last result so stays valid
 * beyond the next call. */
void thrift_client_swap_reply(ThriftClient *client, ThriftMessage *message);
