/* Making a cluster match a stack, and comparing the two. A run that is interrupted is finished by the next. */
#pragma once

#include "kube/kubectl.h"
#include "stack/stack.h"

/* Stops what runs on old settings, MR3's own Pods included, then applies, then deletes our objects that the stack no
 * longer has, the volume and its claim excepted. Unless `force`, it refuses to take over objects that we did not make,
 * or a stack that was made with another secrets file, or to take the load balancer from a server that stays open.
 * `timeout` bounds the wait for old Pods to go, in seconds. */
MUST_CHECK bool stack_cluster_apply(const Kubectl *kubectl, const Stack *stack, bool force, double timeout,
                                    GError **error);

/* What stack_cluster_apply would change; empty for nothing. No secret is shown. */
MUST_CHECK char *stack_cluster_diff(const Kubectl *kubectl, const Stack *stack, GError **error);

typedef struct {
    const char *component;    /* or one Pod's name; or "hive" or "spark", for that engine and its clients */
    bool needs_current_stack; /* refuse unless the cluster matches the configuration */
    double timeout;           /* for old Pods to go, in seconds */
} StackRestart;

/* Has a component's Pods replaced: ours one at a time by their controller, and MR3's by deleting them. On return, no
 * old Pod can make the stack look ready. */
MUST_CHECK bool stack_cluster_restart(const Kubectl *kubectl, const Stack *stack, const StackRestart *restart,
                                      GError **error);

/* Deletes our objects and MR3's. The namespace stays, and so do the volume and its claim unless `with_data`, which also
 * deletes our Jobs that use them.
 * Returns an array that names what was deleted. */
MUST_CHECK json_t *stack_cluster_delete(const Kubectl *kubectl, bool with_data, double timeout, GError **error);
