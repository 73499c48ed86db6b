#include "net/transport.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>

enum { SMALLEST_READ = 16 * 1024 };

/* Anything longer counts as for ever, so that a deadline cannot overflow. */
#define LONGEST_WAIT_SECONDS 1e9

NetWait net_wait(double seconds, int wake)
{
    NetWait wait = { .deadline = NET_FOREVER, .wake = wake };
    if (seconds > 0 && seconds < LONGEST_WAIT_SECONDS)
        wait.deadline = g_get_monotonic_time() + (int64_t)(seconds * G_USEC_PER_SEC);
    return wait;
}

bool net_poll(int descriptor, short events, NetWait wait, GError **error)
{
    for (;;) {
        int64_t left = MAX(wait.deadline - g_get_monotonic_time(), 0);
        struct timespec timeout = { .tv_sec = left / G_USEC_PER_SEC, .tv_nsec = left % G_USEC_PER_SEC * 1000 };
        struct pollfd watched[] = { { .fd = descriptor, .events = events }, { .fd = wait.wake, .events = POLLIN } };
        int ready = ppoll(watched, G_N_ELEMENTS(watched), wait.deadline == NET_FOREVER ? NULL : &timeout, NULL);
        if (ready < 0 && errno != EINTR)
            return fail_errno(error, "cannot wait for the server");
        if (ready == 0)
            return fail(error, ERROR_TIMEOUT, "the server did not answer in time");
        if (ready > 0)
            return !watched[1].revents || fail(error, ERROR_INTERRUPTED, "interrupted");
    }
}

bool net_start_thread(pthread_t *thread, void *(*run)(void *), void *argument)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(thread, NULL, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

void net_transport_free(NetTransport *transport)
{
    if (transport)
        transport->free(transport);
}

bool net_buffer_reserve(NetBuffer *buffer, size_t capacity, GError **error)
{
    if (capacity <= buffer->capacity)
        return true;
    capacity = MAX(capacity, buffer->capacity * 2);
    uint8_t *data = g_try_realloc(buffer->data, capacity);
    if (!data)
        return fail(error, ERROR_FAILED, "out of memory for a reply of %zu bytes", capacity);
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

bool net_buffer_fill(NetBuffer *buffer, NetTransport *from, size_t length, bool read_ahead, NetWait wait,
                     GError **error)
{
    while (buffer->length < length) {
        if (!net_buffer_reserve(buffer, buffer->length + SMALLEST_READ, error))
            return false;
        size_t end = read_ahead ? buffer->capacity : MIN(buffer->capacity, length);
        size_t got = from->read(from, buffer->data + buffer->length, end - buffer->length, wait, error);
        if (!got)
            return false;
        buffer->length += got;
    }
    return true;
}
