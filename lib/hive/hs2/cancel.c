/* Stops an operation on the server, after a cancel or a time-out has made its caller stop waiting.
 *
 * Three things make this hard. The main connection is usually waiting for the reply to a call, so nothing else can be
 * sent on it. While Hive compiles a statement, there is not even a handle to cancel. And Hive answers a cancel or a
 * close only when the last task has died, which can take minutes. So a thread, the canceller, does the job over a
 * second connection, and the caller waits for it for only a second.
 *
 * The canceller takes over the caller's turn on the main connection, and then:
 *
 *  1. Opens the second connection and sends CancelOperation, if the operation has a handle.
 *  2. Waits for the reply that the main connection is owed, so that the session can use it again. If that reply is the
 *     one that brings the handle, it does step 1 now. After a minute it gives up, and the session is lost.
 *  3. Cancels and closes the operation on the main connection instead, if the second one could not be made or
 *     its cancel was refused. A load balancer may have sent it to another server.
 *  4. Ends the turn, so that the session's other statements can run.
 *  5. Waits for the reply to the cancel, and sends CloseOperation, on the second connection.
 *
 * Step 2 has an exception. Hive cannot stop a fetch, so its reply may be long in coming. Once the cancel has succeeded,
 * which shows that the second connection reaches the same server, that one becomes the main connection, and a third is
 * used for step 5. The connection that opened the session is not closed, since the server would end the session too.
 *
 * Closing the session interrupts every wait of its cancellers, and joins them. */
#include "hive/hs2/internal.h"

#include <poll.h>

enum {
    CALLER_SECONDS = 1,  /* how long the caller waits for the turn to end */
    STUCK_SECONDS = 60,  /* the limit of steps 2 and 3 */
    CLOSE_SECONDS = 600, /* the limit of the whole job */
};

/* How long to wait on one of the two connections before looking at the other. */
static const double ANSWER_SECONDS = 0.5;

typedef struct {
    Hs2Session *session;
    Hs2Handle handle;
    bool was_fetching;
    pthread_t thread;
    atomic_bool succeeded;
} Canceller;

/* Returns a new connection on which the cancel is pending; NULL when there is no handle yet, or on any failure. */
static ThriftClient *send_cancel(Canceller *canceller)
{
    if (!hs2_handle_is_set(&canceller->handle))
        return NULL;
    NetWait wait = net_wait(HS2_CLEANUP_SECONDS, canceller->session->closing);
    g_autoptr(ThriftClient) second = hs2_connection_open(canceller->session, wait, NULL);
    if (!second || !hs2_call_send(second, hs2_call_begin(second, "CancelOperation", &canceller->handle), wait, NULL))
        return NULL;
    return g_steal_pointer(&second);
}

/* The response to the client's pending call, if it has one that succeeds in time. The client may be NULL. */
static const ThriftValue *receive(ThriftClient *client, NetWait wait)
{
    if (!client || !thrift_client_pending(client))
        return NULL;
    return hs2_call_response(thrift_call_receive(client, wait, NULL), NULL, NULL);
}

/* Takes over `second`, and makes its connection the main one. Returns a third, on which to close the operation. */
static ThriftClient *replace_main_connection(Hs2Session *session, ThriftClient *second)
{
    thrift_client_swap_connections(session->client, second);
    ThriftClient *stuck = second;
    if (session->stuck_opener)
        thrift_client_free(stuck);
    else
        session->stuck_opener = stuck;
    return hs2_connection_open(session, net_wait(HS2_CLEANUP_SECONDS, session->closing), NULL);
}

/* Whether the main connection is still owed a reply, and there is still time to wait for it. */
static bool should_wait_for_main(const Hs2Session *session, NetWait wait)
{
    bool closing = net_poll(session->closing, POLLIN, (NetWait){ .deadline = 0, .wake = -1 }, NULL);
    return thrift_client_pending(session->client) && !closing && g_get_monotonic_time() < wait.deadline;
}

/* Steps 1 to 3. Returns the connection for step 5, or NULL when there is nothing left to do. */
static ThriftClient *cancel_during_turn(Canceller *canceller)
{
    Hs2Session *session = canceller->session;
    Hs2Handle *handle = &canceller->handle;
    int closing = session->closing;
    NetWait wait = net_wait(STUCK_SECONDS, closing);
    ThriftClient *first = session->client;
    g_autoptr(ThriftClient) second = send_cancel(canceller);
    bool cancelled = false;
    const ThriftValue *response;
    do {
        cancelled |= receive(second, net_wait(ANSWER_SECONDS, closing)) != NULL;
        response = receive(first, net_wait(ANSWER_SECONDS, closing));
        if (cancelled && canceller->was_fetching && thrift_client_pending(first))
            return replace_main_connection(session, g_steal_pointer(&second));
    } while (should_wait_for_main(session, wait));

    if (!hs2_handle_is_set(handle) && hs2_handle_read(handle, thrift_field(response, TCLI_RESPONSE_OPERATION), NULL))
        second = send_cancel(canceller);
    cancelled |= receive(second, net_wait(ANSWER_SECONDS, closing)) != NULL;

    bool second_works = cancelled || (second && thrift_client_pending(second));
    if (!second_works && hs2_handle_is_set(handle) && !thrift_client_pending(first)) {
        hs2_call_quietly(first, "CancelOperation", handle, wait);
        hs2_call_quietly(first, "CloseOperation", handle, wait);
    }
    if (thrift_client_pending(first))
        thrift_client_break(first);
    return second_works ? g_steal_pointer(&second) : NULL;
}

static void *run_canceller(void *data)
{
    Canceller *canceller = data;
    NetWait wait = net_wait(CLOSE_SECONDS, canceller->session->closing);
    g_autoptr(ThriftClient) second = cancel_during_turn(canceller);
    canceller->succeeded = !second && !thrift_client_broken(canceller->session->client);
    hs2_turn_end(canceller->session);
    receive(second, wait);
    if (second && !thrift_client_pending(second))
        canceller->succeeded = hs2_call_quietly(second, "CloseOperation", &canceller->handle, wait);
    return NULL;
}

bool hs2_cancellers_join(Hs2Session *session, bool all)
{
    bool all_succeeded = true;
    for (unsigned i = session->cancellers->len; i-- > 0;) {
        Canceller *canceller = session->cancellers->pdata[i];
        if (all || canceller->succeeded) {
            pthread_join(canceller->thread, NULL);
            all_succeeded &= canceller->succeeded;
            g_free(g_ptr_array_steal_index_fast(session->cancellers, i));
        }
    }
    return all_succeeded;
}

void hs2_canceller_start(Hs2Operation *operation)
{
    Hs2Session *session = operation->session;
    hs2_cancellers_join(session, false);
    Canceller *canceller = g_new(Canceller, 1);
    *canceller =
        (Canceller){ .session = session, .handle = operation->handle, .was_fetching = operation->fetch_failed };
    operation->handle.guid_length = 0;
    /* The list may be changed only during the turn, which the thread could end at once. */
    g_ptr_array_add(session->cancellers, canceller);
    if (net_start_thread(&canceller->thread, run_canceller, canceller)) {
        G_GNUC_UNUSED bool turn_ended = net_poll(session->turn, POLLIN, net_wait(CALLER_SECONDS, -1), NULL);
    } else {
        g_ptr_array_remove_fast(session->cancellers, canceller);
        run_canceller(canceller);
        g_free(canceller);
    }
}
