/* Stops an operation after a cancel or a time-out.
 *
 * The connection is then busy with a call, and while Hive compiles there is not even a handle to cancel. Hive also
 * answers a cancel or a close only when the last task has died, which can take minutes. So a thread does the job, over
 * a second connection, and the caller waits for it only briefly. */
#include "hive/hs2/internal.h"

#include <poll.h>

/* A first connection that stays busy for longer than STUCK_SECONDS is given up. */
enum { CALLER_SECONDS = 1, STUCK_SECONDS = 60, LAST_WORD_SECONDS = 600 };
static const double ANSWER_SECONDS = 0.5;

typedef struct {
    Hs2Session *session;
    Hs2Handle handle;
    bool fetching;
    pthread_t thread;
    atomic_bool done;
} Stopper;

static ThriftClient *send_cancel(Stopper *stopper)
{
    NetWait wait = net_wait(HS2_TIDY_SECONDS, stopper->session->closing);
    g_autoptr(ThriftClient) second = stopper->handle.guid_length ? hs2_connect(stopper->session, wait, NULL) : NULL;
    if (!second || !hs2_call_send(second, hs2_call_begin(second, "CancelOperation", &stopper->handle), wait, NULL))
        return NULL;
    return g_steal_pointer(&second);
}

static const ThriftValue *receive(ThriftClient *client, NetWait wait)
{
    bool is_due = client && thrift_client_pending(client);
    return is_due ? hs2_response(thrift_call_receive(client, wait, NULL), NULL, NULL) : NULL;
}

/* Hive cannot stop a fetch, so the session moves to the connection that has just shown that it reaches the same server.
 * Returns a further one, on which to close the operation. */
static ThriftClient *move_session(Hs2Session *session, ThriftClient *second)
{
    thrift_client_trade(session->client, second);
    if (session->opener)
        thrift_client_free(second);
    else
        session->opener = second;
    return hs2_connect(session, net_wait(HS2_TIDY_SECONDS, session->closing), NULL);
}

/* Whether the session's connection is still waiting for an answer that is worth waiting for. */
static bool is_busy(const Hs2Session *session, NetWait wait)
{
    bool closing = net_poll(session->closing, POLLIN, (NetWait){ 0, -1 }, NULL);
    return thrift_client_pending(session->client) && !closing && g_get_monotonic_time() < wait.deadline;
}

/* Frees the first connection. Returns another if the operation is left for that to close. */
static ThriftClient *stop_during_turn(Stopper *stopper)
{
    Hs2Session *session = stopper->session;
    int closing = session->closing;
    NetWait wait = net_wait(STUCK_SECONDS, closing);
    ThriftClient *first = session->client;
    g_autoptr(ThriftClient) second = send_cancel(stopper);
    bool cancelled = false;
    const ThriftValue *response;
    do {
        cancelled |= receive(second, net_wait(ANSWER_SECONDS, closing)) != NULL;
        response = receive(first, net_wait(ANSWER_SECONDS, closing));
        if (cancelled && stopper->fetching && thrift_client_pending(first))
            return move_session(session, g_steal_pointer(&second));
    } while (is_busy(session, wait));

    if (!stopper->handle.guid_length && hs2_handle_read(&stopper->handle, thrift_field(response, 2), NULL))
        second = send_cancel(stopper);
    cancelled |= receive(second, net_wait(ANSWER_SECONDS, closing)) != NULL;

    bool second_serves = cancelled || (second && thrift_client_pending(second));
    if (!second_serves && stopper->handle.guid_length && !thrift_client_pending(first)) {
        /* A load balancer may have sent the second connection to another server. */
        hs2_tell(first, "CancelOperation", &stopper->handle, wait);
        hs2_tell(first, "CloseOperation", &stopper->handle, wait);
    }
    if (thrift_client_pending(first))
        thrift_client_break(first);
    return second_serves ? g_steal_pointer(&second) : NULL;
}

static void *stop(void *data)
{
    Stopper *stopper = data;
    NetWait wait = net_wait(LAST_WORD_SECONDS, stopper->session->closing);
    g_autoptr(ThriftClient) second = stop_during_turn(stopper);
    stopper->done = !second && !thrift_client_broken(stopper->session->client);
    hs2_end_turn(stopper->session);
    receive(second, wait);
    if (second && !thrift_client_pending(second))
        stopper->done = hs2_tell(second, "CloseOperation", &stopper->handle, wait);
    return NULL;
}

bool hs2_stoppers_collect(Hs2Session *session, bool all)
{
    bool all_done = true;
    for (unsigned i = session->stoppers->len; i-- > 0;) {
        Stopper *stopper = session->stoppers->pdata[i];
        if (all || stopper->done) {
            pthread_join(stopper->thread, NULL);
            all_done &= stopper->done;
            g_free(g_ptr_array_steal_index_fast(session->stoppers, i));
        }
    }
    return all_done;
}

void hs2_abandon(Hs2Operation *operation)
{
    Hs2Session *session = operation->session;
    hs2_stoppers_collect(session, false);
    Stopper *stopper = g_new(Stopper, 1);
    *stopper = (Stopper){ session, operation->handle, .fetching = operation->fetch_failed };
    operation->handle.guid_length = 0;
    /* Listed beforehand, since the thread may end the turn before this function goes on. */
    g_ptr_array_add(session->stoppers, stopper);
    if (net_start_thread(&stopper->thread, stop, stopper)) {
        G_GNUC_UNUSED bool stopped = net_poll(session->turn, POLLIN, net_wait(CALLER_SECONDS, -1), NULL);
    } else {
        g_ptr_array_remove_fast(session->stoppers, stopper);
        stop(stopper);
        g_free(stopper);
    }
}
