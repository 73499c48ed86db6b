#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/interrupt.h"
#include "odbc/client/internal.h"

/* A cancel that comes just before the driver's call starts is lost, so cancels are repeated. */
enum { REPEAT_MS = 500 };

struct OdbcWatchdog {
    pthread_t thread;
    pthread_mutex_t lock;
    int wake; /* an eventfd, written when the thread has something new to look at */
    bool ending;
    SQLHSTMT statement; /* NULL while disarmed */
    int64_t deadline;   /* on the monotonic clock; 0 for none */
    _Atomic OdbcStopReason reason;
};

/* Cancels if it is time to, and returns how many milliseconds to sleep, or -1 for no limit. */
static int cancel_if_due(OdbcWatchdog *watchdog)
{
    if (!watchdog->statement)
        return -1;
    int64_t left = watchdog->deadline - g_get_monotonic_time();
    if (interrupt_requested())
        watchdog->reason = ODBC_STOP_INTERRUPT;
    else if (watchdog->deadline && left <= 0)
        watchdog->reason = ODBC_STOP_DEADLINE;
    else
        return watchdog->deadline ? (int)MIN(left / 1000 + 1, INT_MAX) : -1;
    SQLCancel(watchdog->statement);
    return REPEAT_MS;
}

static void *watch(void *argument)
{
    OdbcWatchdog *watchdog = argument;
    pthread_mutex_lock(&watchdog->lock);
    while (!watchdog->ending) {
        int wait = cancel_if_due(watchdog);
        bool awaits_signal = watchdog->statement && watchdog->reason != ODBC_STOP_INTERRUPT;
        pthread_mutex_unlock(&watchdog->lock);

        struct pollfd events[] = { { .fd = watchdog->wake, .events = POLLIN },
                                   { .fd = awaits_signal ? interrupt_descriptor() : -1, .events = POLLIN } };
        eventfd_t count;
        if (poll(events, G_N_ELEMENTS(events), wait) > 0 && events[0].revents)
            eventfd_read(watchdog->wake, &count);
        pthread_mutex_lock(&watchdog->lock);
    }
    pthread_mutex_unlock(&watchdog->lock);
    return NULL;
}

OdbcWatchdog *odbc_watchdog_new(GError **error)
{
    g_autofree OdbcWatchdog *watchdog = g_new(OdbcWatchdog, 1);
    *watchdog = (OdbcWatchdog){ .lock = PTHREAD_MUTEX_INITIALIZER, .wake = eventfd(0, EFD_CLOEXEC) };
    if (watchdog->wake >= 0 && (errno = pthread_create(&watchdog->thread, NULL, watch, watchdog)) == 0)
        return g_steal_pointer(&watchdog);
    error_set_errno(error, "cannot start a thread for the connection");
    if (watchdog->wake >= 0)
        close(watchdog->wake);
    return NULL;
}

void odbc_watchdog_free(OdbcWatchdog *watchdog)
{
    if (!watchdog)
        return;
    pthread_mutex_lock(&watchdog->lock);
    watchdog->ending = true;
    pthread_mutex_unlock(&watchdog->lock);
    eventfd_write(watchdog->wake, 1);
    pthread_join(watchdog->thread, NULL);
    close(watchdog->wake);
    g_free(watchdog);
}

void odbc_watchdog_arm(OdbcWatchdog *watchdog, SQLHSTMT statement, double seconds)
{
    pthread_mutex_lock(&watchdog->lock);
    watchdog->statement = statement;
    watchdog->deadline = seconds > 0 ? g_get_monotonic_time() + (int64_t)(seconds * G_USEC_PER_SEC) : 0;
    watchdog->reason = ODBC_STOP_NONE;
    pthread_mutex_unlock(&watchdog->lock);
    eventfd_write(watchdog->wake, 1);
}

OdbcStopReason odbc_watchdog_reason(const OdbcWatchdog *watchdog)
{
    return watchdog->reason;
}

void odbc_watchdog_disarm(OdbcWatchdog *watchdog)
{
    pthread_mutex_lock(&watchdog->lock);
    watchdog->statement = NULL;
    pthread_mutex_unlock(&watchdog->lock);
}
