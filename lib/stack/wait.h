/* Waiting for a stack that has been applied to become ready. */
#pragma once

#include "endpoint/request.h"
#include "kube/kubectl.h"
#include "stack/stack.h"

/* Returns when every part is ready, and a statement has run on `server` unless that is NULL. It fails, and says why, as
 * soon as a part has failed, or after `timeout` seconds. */
MUST_CHECK bool stack_wait_until_ready(const Kubectl *kubectl, const Stack *stack, const EndpointRequest *server,
                                       double timeout, GError **error);
