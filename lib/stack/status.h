/* Which parts of a stack in a cluster are stale or not ready, and why. */
#pragma once

#include "kube/kubectl.h"
#include "stack/stack.h"

typedef enum { STACK_PART_READY, STACK_PART_NOT_READY, STACK_PART_STALE, STACK_PART_MISSING } StackPartState;

typedef struct {
    char *name; /* KIND/NAME */
    StackPartState state;
    char *detail; /* may be empty */
} StackPart;

typedef struct {
    bool ready;       /* every part is */
    GPtrArray *parts; /* of StackPart *: every workload, and any other object that is not as it should be */
} StackStatus;

const char *stack_part_state_name(StackPartState state);

MUST_CHECK StackStatus *stack_status_fetch(const Kubectl *kubectl, const Stack *stack, GError **error);
void stack_status_free(StackStatus *status);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StackStatus, stack_status_free)

/* Returns when the stack is ready; after `timeout` seconds it fails, and says what is not. */
MUST_CHECK bool stack_status_wait(const Kubectl *kubectl, const Stack *stack, double timeout, GError **error);
