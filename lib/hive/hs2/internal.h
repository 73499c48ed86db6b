/* What the files of lib/hive/hs2 share. Each section's file calls only the files of the sections above it. */
#pragma once

#include "hive/hs2/settings.h"
#include "hive/hs2/tcli.h"
#include "net/thrift/client.h"
#include "wire/protocol.h"

#include <stdatomic.h>

enum {
    HS2_CLEANUP_SECONDS = 10, /* the limit for calls whose failure changes no result */
    HS2_MAX_WORD = 1024,      /* the bytes kept of a name, a version or an id */
    HS2_PROGRESS_MICROSECONDS = 250 * 1000,
};

/* Shared by the HTTP connections of a session, so that a gateway routes them all to one server. */
typedef struct {
    pthread_mutex_t lock;
    GArray *pairs;
} Hs2Cookies;

/* Names an operation or a session on the server. */
typedef struct {
    uint8_t guid[64], secret[64];
    size_t guid_length, secret_length;
    int kind; /* an operation's TOperationType */
    bool has_result;
} Hs2Handle;

static inline bool hs2_handle_is_set(const Hs2Handle *handle)
{
    return handle->guid_length > 0;
}

typedef struct {
    WireSession base;
    Hs2Settings *settings; /* those of the server that was reached, which ZooKeeper may have chosen */
    Hs2Cookies cookies;
    Hs2Handle handle;
    atomic_bool expired; /* the server no longer knows the session */

    /* The lock on the fields of this paragraph: an eventfd that is readable while it is nobody's turn. Unlike a mutex,
     * it can be waited for together with a cancel, and be handed to another thread. */
    int turn;
    ThriftClient *client;          /* the main connection */
    ThriftClient *stuck_opener;    /* the connection that opened the session, if it has been replaced; see cancel.c */
    ThriftClient *progress_client; /* see progress.c */
    bool progress_failed;          /* that connection could not be made, and is not tried again */
    bool progress_stale;           /* the call that is pending on it is about an earlier statement */

    /* The threads that cancel operations, and the eventfd that tells them to give up. */
    GPtrArray *cancellers;
    int closing;
} Hs2Session;

typedef struct {
    WireOperation base;
    Hs2Session *session;
    int wake;     /* an eventfd, which a cancel writes to */
    NetWait wait; /* the limits of the public call that is running */
    int64_t progress_due;
    Hs2Handle handle;
    ThriftMessage batch; /* the reply that the result's vectors point into */
    size_t batch_limit;  /* the rows to ask for next */
    bool exhausted;      /* the server has sent its last row */
    bool fetch_failed;
    DriverFacts facts;
} Hs2Operation;

/* ---- cookies.c */

/* Stores the cookie that a line of a reply's headers sets, if it sets one. */
void hs2_cookies_note(Hs2Cookies *cookies, const char *header, size_t length);

/* Adds one cookie to the value of a Cookie header. */
void hs2_cookie_append(GString *line, const char *name, const char *value);

/* Adds the stored cookies, but the one called `login_name` only `with_login`. Returns whether it added that one. */
bool hs2_cookies_append(Hs2Cookies *cookies, GString *line, const char *login_name, bool with_login);

/* ---- http.c */

/* Borrows the settings and the cookies. Connects on first use. */
MUST_CHECK NetTransport *hs2_http_open(const Hs2Settings *settings, Hs2Cookies *cookies, GError **error);

/* ---- zookeeper.c */

/* What each registered server published, in random order. */
MUST_CHECK GPtrArray *hs2_zookeeper_nodes(const Hs2Settings *settings, NetWait wait, GError **error);

/* ---- connection.c */

/* Opens a new connection to the session's server. */
MUST_CHECK ThriftClient *hs2_connection_open(Hs2Session *session, NetWait wait, GError **error);

/* Lock and unlock the main connection. A turn may end on another thread than it began on. */
MUST_CHECK bool hs2_turn_begin(Hs2Session *session, NetWait wait, GError **error);
void hs2_turn_end(Hs2Session *session);

/* ---- call.c */

/* Starts a call. Its request has the handle, unless that is NULL, and further fields go to the writer. */
ThriftWriter *hs2_call_begin(ThriftClient *client, const char *method, const Hs2Handle *handle);
MUST_CHECK bool hs2_call_send(ThriftClient *client, ThriftWriter *request, NetWait wait, GError **error);

/* The response inside a call's result, unless its status is a failure. A NULL result gives NULL, and sets no error.
 * `fault` may be NULL. */
MUST_CHECK const ThriftValue *hs2_call_response(const ThriftValue *result, WireFault *fault, GError **error);

/* Sends the request, and returns the response as hs2_call_response does. */
MUST_CHECK const ThriftValue *hs2_call(ThriftClient *client, ThriftWriter *request, NetWait wait, GError **error);

/* Makes a call that takes only a handle, and returns whether it succeeded. The client may be NULL. */
bool hs2_call_quietly(ThriftClient *client, const char *method, const Hs2Handle *handle, NetWait wait);

MUST_CHECK bool hs2_handle_read(Hs2Handle *handle, const ThriftValue *value, GError **error);

/* Turns a TStatus or a TGetOperationStatusResp into the error and the fault, which may be NULL. Returns false. */
bool hs2_failure_read(const ThriftValue *failure, WireFault *fault, GError **error);

/* ---- result.c */

MUST_CHECK bool hs2_result_describe(WireResult *result, const ThriftValue *schema, GError **error);

/* Points the result's vectors into a TRowSet. */
MUST_CHECK bool hs2_result_load(WireResult *result, const ThriftValue *row_set, GError **error);

/* ---- progress.c */

/* When it is due, passes on any progress that has arrived and asks for more. It never waits for an answer. */
void hs2_progress_tick(Hs2Operation *operation);

/* Returns false, and leaves `progress` alone, when the operation's status has none. */
bool hs2_progress_read(DriverProgress *progress, const ThriftValue *status);

/* Gives each of the profile's stages the number of tasks that the status has for it. */
void hs2_progress_count_tasks(const ThriftValue *status, WireProfile *profile);

/* ---- log.c */

/* Passes on the entries of the operation's log: all of them, or those that have not been fetched yet. The caller holds
 * the turn. A server may have no log, so no failure is reported. */
void hs2_log_read(Hs2Operation *operation, bool from_start, DriverLogReader reader);

/* ---- cancel.c */

/* Starts to stop the operation on the server, and takes over its handle, if it has one yet, and the caller's turn. */
void hs2_canceller_start(Hs2Operation *operation);

/* Joins the cancellers that have succeeded, or all of them. Returns whether all that it joined had succeeded. */
bool hs2_cancellers_join(Hs2Session *session, bool all);

/* ---- operation.c; wire/protocol.h has the contracts */

MUST_CHECK WireOperation *hs2_operation_new(WireSession *session, GError **error);
void hs2_operation_free(WireOperation *base);
MUST_CHECK bool hs2_operation_execute(WireOperation *base, const char *sql, size_t length, GError **error);
MUST_CHECK bool hs2_operation_list(WireOperation *base, WireListing listing,
                                   const char *const arguments[WIRE_LISTING_ARGUMENTS], GError **error);
MUST_CHECK bool hs2_operation_fetch(WireOperation *base, GError **error);
WireBatchMemory hs2_operation_steal_batch(WireOperation *base);
void hs2_operation_cancel(WireOperation *base);
const DriverFacts *hs2_operation_facts(WireOperation *base);
void hs2_operation_profile(WireOperation *base, bool is_quick, WireProfile *profile);
void hs2_operation_close(WireOperation *base);

/* Waits for an operation that the server started by itself. */
MUST_CHECK bool hs2_operation_await(WireOperation *base, const Hs2Handle *handle, GError **error);

/* ---- session.c */

bool hs2_session_is_lost(const WireSession *base);
void hs2_session_close(WireSession *base);
