/* One stream's session on the server: opened with the run's settings, and restored when its connection is lost. */
#pragma once

#include "runner/capture.h"
#include "runner/survey.h"

typedef struct {
    const RunPlan *plan;
    const Survey *survey;
    int variant;
    OdbcConnection *connection; /* NULL while closed */
    CharGuard *char_guard;      /* the connection's, if the survey asks for one */
    GPtrArray *prepared;        /* the SET and USE statements that query files ran in it, in order */
    double connect_seconds;     /* what connecting took, until a statement has reported it */
    char *error, *query_id;     /* of the last statement */
} Session;

void session_init(Session *session, const RunPlan *plan, const Survey *survey, int variant);
void session_clear(Session *session);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Session, session_clear)

/* Connects, unless it is connected. Keeps trying for as long as the plan says while the server is away. */
MUST_CHECK bool session_open(Session *session, GError **error);

/* Disconnects and forgets what query files have set. */
void session_end(Session *session);

/* Takes a SET or USE from a query file as having run, so that it is run on the next connection. */
void session_remember(Session *session, const Statement *statement);

/* Disconnects if a statement's failure, which may be NULL, left the connection broken or busy. */
void session_check(Session *session, const GError *failure);

/* Runs a statement in the open session, and puts its outcome and times in `execution`, whose texts last until the next.
 * A statement that fails is an outcome, and may close the session; this itself fails only on an interrupt. */
MUST_CHECK bool session_run(Session *session, const Statement *statement, RunExecution *execution, Capture *capture,
                            GError **error);
