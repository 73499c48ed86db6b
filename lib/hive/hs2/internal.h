/* What the files of lib/hive/hs2 share. Field numbers are those of Hive's TCLIService.thrift. */
#pragma once

#include "hive/hs2/hs2.h"
#include "net/thrift/client.h"

#include <stdatomic.h>

enum {
    HS2_TIDY_SECONDS = 10,   /* for calls whose failure changes no result */
    HS2_STILL_EXECUTING = 2, /* the highest status that is not a failure */
    HS2_MAX_WORD = 1024,     /* the bytes kept of a name, a version or an id */
    HS2_PROGRESS_MICROSECONDS = 250 * 1000,
};

/* Shared by the HTTP connections of a session, so that a gateway routes them all to one server. */
typedef struct {
    pthread_mutex_t lock;
    GArray *pairs;
} Hs2Cookies;

struct Hs2Session {
    Hs2Settings *settings;
    Hs2Cookies cookies;
    Hs2Handle handle;
    char *product, *version;
    atomic_bool expired; /* the server no longer knows the session */

    /* An eventfd that is readable while nobody uses the fields below. Unlike a mutex, it can be waited for together
     * with a cancel, and be handed to another thread. */
    int turn;
    ThriftClient *client;
    ThriftClient
        *opener; /* the connection that opened the session, once it is stuck: closing it would end the session */
    ThriftClient *progress_client;
    bool progress_failed, progress_stale;

    /* The threads that stop abandoned operations, and the eventfd that tells them to give up. */
    GPtrArray *stoppers;
    int closing;
};

/* ---- session.c */

/* A further connection to the session's server. */
MUST_CHECK ThriftClient *hs2_connect(Hs2Session *session, NetWait wait, GError **error);

MUST_CHECK bool hs2_take_turn(Hs2Session *session, NetWait wait, GError **error);
void hs2_end_turn(Hs2Session *session);

/* ---- call.c */

/* Starts a call whose request has the handle as its first field. Further fields go to the writer. */
ThriftWriter *hs2_call_begin(ThriftClient *client, const char *method, const Hs2Handle *handle);
MUST_CHECK bool hs2_call_send(ThriftClient *client, ThriftWriter *request, NetWait wait, GError **error);

/* The response inside a call's result, unless its status is a failure. `fault` may be NULL. */
MUST_CHECK const ThriftValue *hs2_response(const ThriftValue *result, Hs2Fault *fault, GError **error);

/* Sends, receives and checks. */
MUST_CHECK const ThriftValue *hs2_call(ThriftClient *client, ThriftWriter *request, NetWait wait, GError **error);

/* Makes a call that takes only a handle, if there is a client, and tells whether it succeeded. */
bool hs2_tell(ThriftClient *client, const char *method, const Hs2Handle *handle, NetWait wait);

MUST_CHECK bool hs2_handle_read(Hs2Handle *handle, const ThriftValue *value, GError **error);

/* Reports the SQLSTATE, code and message in fields 3 to 5, where a status and an operation's state both have them. */
bool hs2_report_failure(const ThriftValue *failure, Hs2Fault *fault, GError **error);

/* ---- operation.c, result.c, progress.c, abandon.c */

/* Waits for an operation that the server started by itself. */
MUST_CHECK bool hs2_await(Hs2Operation *operation, const Hs2Handle *handle, GError **error);

/* hs2_fetch, past any stored batches. */
MUST_CHECK bool hs2_fetch_from_server(Hs2Operation *operation, GError **error);

MUST_CHECK bool hs2_result_describe(Hs2Result *result, const ThriftValue *schema, GError **error);
MUST_CHECK bool hs2_result_load(Hs2Result *result, const ThriftValue *row_set, GError **error);

/* When it is due, passes on any progress that has arrived and asks for more. It never waits for an answer. */
void hs2_progress_tick(Hs2Operation *operation);

/* Leaves `progress` alone when the status has none. */
bool hs2_progress_read(DriverProgress *progress, const ThriftValue *status);

/* Stops the operation, which may still lack a handle, and ends the turn once the connection is fit for use again. */
void hs2_abandon(Hs2Operation *operation);

/* Joins the threads that have stopped their operations, or all. Tells whether those it joined had succeeded. */
bool hs2_stoppers_collect(Hs2Session *session, bool all);

/* ---- cookies.c */

/* Keeps the cookie that a line of a reply's headers sets, if it sets one. */
void hs2_cookies_note(Hs2Cookies *cookies, const char *header, size_t length);

/* Add to the value of a Cookie header. The second tells whether it added the login cookie. */
void hs2_cookie_append(GString *line, const char *name, const char *value);
bool hs2_cookies_append(Hs2Cookies *cookies, GString *line, const char *login_name, bool with_login);

/* ---- http.c, zookeeper.c */

/* Borrows the settings and the cookies. Connects on first use. */
MUST_CHECK Transport *hs2_http_open(const Hs2Settings *settings, Hs2Cookies *cookies, GError **error);

/* What each registered server published, in random order. */
MUST_CHECK GPtrArray *hs2_zookeeper_nodes(const Hs2Settings *settings, NetWait wait, GError **error);
