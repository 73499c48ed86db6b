/* The TCP transport. */
#include "net/internal.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <unistd.h>

/* A host that vanishes is noticed in two minutes, and firewalls see traffic while Hive compiles. */
enum { KEEPALIVE_IDLE_SECONDS = 60, KEEPALIVE_INTERVAL_SECONDS = 10, KEEPALIVE_PROBES = 6 };

enum { HIGHEST_LOW_WATER = 1 << 20 };

typedef struct {
    NetTransport transport;
    int descriptor, low_water;
} Socket;

static void set_option(Socket *self, int level, int option, int value)
{
    setsockopt(self->descriptor, level, option, &value, sizeof value);
}

/* Asks the kernel not to wake the reader until the promised bytes have come, where it would otherwise do so for every
 * few packets. The kernel still wakes it early if its buffers cannot hold that much, or the connection ends. */
static void choose_low_water(Socket *self)
{
    int bytes = (int)CLAMP(self->transport.promised, 1, HIGHEST_LOW_WATER);
    if (bytes == self->low_water)
        return;
    self->low_water = bytes;
    set_option(self, SOL_SOCKET, SO_RCVLOWAT, bytes);
}

/* After a call that failed: waits until it is worth repeating, or reports why it never will be. */
static bool await_retry(Socket *self, short events, NetWait wait, GError **error)
{
    if (errno != EAGAIN && errno != EINTR)
        return fail(error, ERROR_LOST, "the connection broke: %s", g_strerror(errno));
    choose_low_water(self);
    return net_poll(self->descriptor, events, wait, error);
}

static size_t socket_read(NetTransport *transport, void *buffer, size_t capacity, NetWait wait, GError **error)
{
    Socket *self = (Socket *)transport;
    ssize_t got;
    while ((got = recv(self->descriptor, buffer, capacity, 0)) < 0) {
        if (!await_retry(self, POLLIN, wait, error))
            return 0;
    }
    if (got == 0)
        error_set(error, ERROR_LOST, "the server closed the connection");
    return (size_t)got;
}

static bool socket_send(NetTransport *transport, const void *data, size_t length, NetWait wait, GError **error)
{
    Socket *self = (Socket *)transport;
    for (size_t done = 0; done < length;) {
        ssize_t sent = send(self->descriptor, (const char *)data + done, length - done, MSG_NOSIGNAL);
        if (sent >= 0)
            done += (size_t)sent;
        else if (!await_retry(self, POLLOUT, wait, error))
            return false;
    }
    return true;
}

static void socket_free(NetTransport *transport)
{
    Socket *self = (Socket *)transport;
    if (self->descriptor >= 0)
        close(self->descriptor);
    g_free(self);
}

static bool socket_connect(Socket *self, const struct addrinfo *address, NetWait wait, GError **error)
{
    self->descriptor = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    int cause = 0;
    if (self->descriptor < 0 || connect(self->descriptor, address->ai_addr, address->ai_addrlen) != 0)
        cause = errno;
    if (cause == EINPROGRESS) {
        if (!net_poll(self->descriptor, POLLOUT, wait, error))
            return false;
        getsockopt(self->descriptor, SOL_SOCKET, SO_ERROR, &cause, &(socklen_t){ sizeof cause });
    }
    if (cause)
        return fail(error, ERROR_CONNECT, "%s", g_strerror(cause));
    set_option(self, IPPROTO_TCP, TCP_NODELAY, 1);
    set_option(self, SOL_SOCKET, SO_KEEPALIVE, 1);
    set_option(self, IPPROTO_TCP, TCP_KEEPIDLE, KEEPALIVE_IDLE_SECONDS);
    set_option(self, IPPROTO_TCP, TCP_KEEPINTVL, KEEPALIVE_INTERVAL_SECONDS);
    set_option(self, IPPROTO_TCP, TCP_KEEPCNT, KEEPALIVE_PROBES);
    return true;
}

NetTransport *net_socket_open(const char *host, int port, NetWait wait, GError **error)
{
    g_autofree char *service = g_strdup_printf("%d", port);
    struct addrinfo *addresses;
    int status = getaddrinfo(host, service, &(struct addrinfo){ .ai_socktype = SOCK_STREAM }, &addresses);
    if (status != 0) {
        error_set(error, ERROR_CONNECT, "cannot look up the host (%s); check its name", gai_strerror(status));
        return NULL;
    }
    NetTransport *connected = NULL;
    g_autoptr(GError) cause = NULL;
    for (struct addrinfo *address = addresses; address && !connected; address = address->ai_next) {
        /* An address that drops packets must leave time for the next. */
        NetWait share = wait;
        if (address->ai_next && wait.deadline != NET_FOREVER)
            share.deadline -= (wait.deadline - g_get_monotonic_time()) / 2;
        Socket *self = g_new(Socket, 1);
        *self =
            (Socket){ .transport = { .read = socket_read, .send = socket_send, .free = socket_free }, .low_water = 1 };
        g_clear_error(&cause);
        if (socket_connect(self, address, share, &cause))
            connected = &self->transport;
        else
            socket_free(&self->transport);
    }
    freeaddrinfo(addresses);
    if (error_is(cause, ERROR_INTERRUPTED))
        g_propagate_error(error, g_steal_pointer(&cause));
    else if (cause)
        error_set(error, ERROR_CONNECT, "%s. " NET_ADVICE, cause->message);
    return connected;
}
