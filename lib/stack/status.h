/* Which parts of a stack in a cluster are stale, not ready or have failed, and why. */
#pragma once

#include "endpoint/request.h"
#include "stack/stack.h"

typedef enum {
    STACK_PART_READY,
    STACK_PART_NOT_READY,
    STACK_PART_FAILED, /* not ready, and waiting will not help */
    STACK_PART_STALE,
    STACK_PART_MISSING,
} StackPartState;

/* No text here holds a secret. */
typedef struct {
    char *name; /* KIND/NAME, or "statement" */
    StackPartState state;
    char *detail;    /* may be empty */
    char *log;       /* whole lines from the log of the container that is not ready; NULL for none */
    char *component; /* its name for stack logs and restart; NULL when it has none */
} StackPart;

typedef struct {
    bool ready;       /* every part is */
    GPtrArray *parts; /* of StackPart *: every workload, and any other object that is not as it should be */
} StackStatus;

const char *stack_part_state_name(StackPartState state);

/* Appends the part's log, indented and marked as a quotation. */
void stack_part_append_log(const StackPart *part, GString *text);

/* When all else is ready, a statement is run on `server`, and becomes the last part. NULL runs none. */
MUST_CHECK StackStatus *stack_status_fetch(const Kubectl *kubectl, const Stack *stack, const EndpointRequest *server,
                                           GError **error);
void stack_status_free(StackStatus *status);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StackStatus, stack_status_free)

bool stack_status_has_state(const StackStatus *status, StackPartState state);

/* ---- The two steps of stack_status_fetch, for a caller that has the objects of stack_live_fetch. */

typedef struct {
    bool quotes_logs; /* otherwise no part has a log */
    bool is_early;    /* a controller that could not make a Pod has not failed, since it has had no time to try again */
} StackInspection;

StackStatus *stack_status_inspect(const Kubectl *kubectl, const Stack *stack, json_t *live, StackInspection how);

/* As stack_statement_run, with the stack's secrets hidden in the server's message. */
MUST_CHECK bool stack_status_run_statement(json_t *live, const EndpointRequest *server, double patience,
                                           GError **error);
