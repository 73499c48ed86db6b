/* One stream's session on the server: opened with the run's settings, and restored when its connection is lost. */
#pragma once

#include "results/execution.h"
#include "runner/capture.h"
#include "runner/preflight.h"

typedef struct {
    const RunPlan *plan;
    const RunPreflight *preflight;
    int variant;
    OdbcConnection *connection;      /* NULL while closed */
    CharGuard *char_guard;           /* the connection's, if the preflight asks for one */
    GPtrArray *prepared;             /* the SET and USE statements that query files ran in it, in order */
    double connect_seconds;          /* what connecting took, until a statement has reported it */
    char *error, *query_id, *stages; /* of the last statement */
    bool was_turned_away; /* the server never began that one, since it is shutting down; the session is then closed */
} RunSession;

void run_session_init(RunSession *session, const RunPlan *plan, const RunPreflight *preflight, int variant);
void run_session_clear(RunSession *session);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunSession, run_session_clear)

/* Connects, unless it is connected. Goes on trying for as long as the plan says while the server cannot be reached. */
MUST_CHECK bool run_session_open(RunSession *session, GError **error);

/* Disconnects and forgets what query files have set. */
void run_session_end(RunSession *session);

/* Notes that a SET or USE from a query file has run, so that it is run again on the next connection. */
void run_session_remember(RunSession *session, const RunStatement *statement);

/* Disconnects if a statement's failure, which may be NULL, left the connection broken or busy. */
void run_session_check(RunSession *session, const GError *failure);

/* Runs a statement in the open session, and puts its outcome and times in `execution`, whose texts last until the next.
 * With `profile_attribute`, which is as for odbc_collect_profiles, it also gets the counters and the session's stages.
 * A statement that fails is an outcome, and may close the session; this itself fails only on an interrupt. */
MUST_CHECK bool run_session_execute(RunSession *session, const RunStatement *statement, int profile_attribute,
                                    RunExecution *execution, RunCapture *capture, GError **error);
