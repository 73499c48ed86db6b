/* A stream of bytes to a server. TLS and SASL are transports that wrap another. One thread uses it at a time. */
#pragma once

#include "base/error.h"

#include <pthread.h>
#include <stdint.h>

/* No reply, and so no SASL frame, may be longer. */
enum { NET_MAX_MESSAGE = 1 << 30 };

#define NET_FOREVER INT64_MAX

/* What ends a wait early: the deadline gives ERROR_TIMEOUT, the descriptor ERROR_INTERRUPTED. */
typedef struct {
    int64_t deadline; /* on g_get_monotonic_time's clock */
    int wake;         /* a descriptor that polls readable, such as interrupt_descriptor(); or -1 */
} NetWait;

/* A wait that ends `seconds` from now; 0 means never. */
NetWait net_wait(double seconds, int wake);

/* Waits for poll events on a descriptor, which may be -1 to wait for the limits alone. */
MUST_CHECK bool net_poll(int descriptor, short events, NetWait wait, GError **error);

/* Starts a thread that takes none of the signals meant for the host program. */
MUST_CHECK bool net_start_thread(pthread_t *thread, void *(*run)(void *), void *argument);

typedef struct NetTransport NetTransport;

struct NetTransport {
    /* Reads at least one byte, or fails and returns 0. The end of the stream is ERROR_LOST. A wait that ended early
     * loses nothing, so the read can be tried again. */
    size_t (*read)(NetTransport *self, void *buffer, size_t capacity, NetWait wait, GError **error);
    /* Sends one whole message. After any failure the transport can only be freed. */
    bool (*send)(NetTransport *self, const void *data, size_t length, NetWait wait, GError **error);
    void (*free)(NetTransport *self);
    /* A reader that knows how many bytes are sure to come may say so here, and is then woken less often. */
    size_t promised;
};

void net_transport_free(NetTransport *transport);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(NetTransport, net_transport_free)

/* Bytes whose amount a peer decides: growing it fails where GLib's arrays would abort. Free `data` with g_free. */
typedef struct {
    uint8_t *data;
    size_t length, capacity;
} NetBuffer;

MUST_CHECK bool net_buffer_reserve(NetBuffer *buffer, size_t capacity, GError **error);

/* Reads until the buffer holds `length` bytes or, with `read_ahead`, perhaps more. Memory grows with what arrives, not
 * with what was claimed. */
MUST_CHECK bool net_buffer_fill(NetBuffer *buffer, NetTransport *from, size_t length, bool read_ahead, NetWait wait,
                                GError **error);
