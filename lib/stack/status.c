#include "stack/status.h"

#include "base/interrupt.h"
#include "base/log.h"
#include "stack/live.h"

enum { POLL_SECONDS = 2 };

const char *stack_part_state_name(StackPartState state)
{
    static const char *const names[] = {
        [STACK_PART_READY] = "ready",
        [STACK_PART_NOT_READY] = "not ready",
        [STACK_PART_STALE] = "stale",
        [STACK_PART_MISSING] = "missing",
    };
    return names[state];
}

static void part_free(void *data)
{
    StackPart *part = data;
    g_free(part->name);
    g_free(part->detail);
    g_free(part);
}

static void add_part(GPtrArray *parts, const char *name, StackPartState state, const char *detail)
{
    StackPart *part = g_new(StackPart, 1);
    *part = (StackPart){ .name = g_strdup(name), .state = state, .detail = g_strdup(detail) };
    g_ptr_array_add(parts, part);
}

/* ---- Why something is not ready */

static void append_reason(GString *why, const json_t *state)
{
    const char *message = json_get_text(state, "message");
    g_string_append_printf(why, "%s%s%.*s", json_get_text(state, "reason"), *message ? ", " : "",
                           (int)strcspn(message, "\n"), message);
}

static void explain_container(GString *why, const json_t *status)
{
    const json_t *stopped = json_get(status, "state.waiting") ?: json_get(status, "state.terminated");
    const json_t *last = json_get(status, "lastState.terminated");
    g_string_append_printf(why, "container %s: ", json_get_text(status, "name"));
    if (stopped)
        append_reason(why, stopped);
    else
        g_string_append(why, "running, but not ready");
    if (last)
        g_string_append_printf(why, " (last ended as %s, status %d)", json_get_text(last, "reason"),
                               json_get_int(last, "exitCode"));
}

static const json_t *first_unready(const json_t *pod, const char *list)
{
    const json_t *containers = json_get(pod, list);
    for (size_t i = 0; i < json_array_size(containers); i++) {
        if (!json_is_true(json_get(json_array_get(containers, i), "ready")))
            return json_array_get(containers, i);
    }
    return NULL;
}

/* Appends why the Pod is not ready. */
static void explain_pod(GString *why, const json_t *pod)
{
    g_string_append_printf(why, "%s: ", json_get_text(pod, "metadata.name"));
    const json_t *unplaced = kube_condition(pod, "PodScheduled", "False");
    const json_t *container =
        first_unready(pod, "status.initContainerStatuses") ?: first_unready(pod, "status.containerStatuses");
    if (container)
        explain_container(why, container);
    else if (unplaced)
        append_reason(why, unplaced);
    else
        g_string_append(why, *json_get_text(pod, "spec.nodeName") ? json_get_text(pod, "status.phase")
                                                                  : "waiting for a node");
}

static bool is_pod_of(const json_t *pod, const json_t *controller)
{
    json_t *selector = json_get(controller, "spec.selector.matchLabels"), *value;
    const char *key;
    json_object_foreach (selector, key, value) {
        if (!json_equal(value, json_object_get(json_get(pod, "metadata.labels"), key)))
            return false;
    }
    return kube_is(pod, "Pod");
}

static void explain_controller(GString *why, const json_t *controller, json_t *live)
{
    const json_t *failure = kube_condition(controller, "ReplicaFailure", "True");
    if (failure) {
        append_reason(why, failure);
        return;
    }
    bool has_pods = false;
    const char *name;
    json_t *pod;
    json_object_foreach (live, name, pod) {
        if (!is_pod_of(pod, controller))
            continue;
        has_pods = true;
        if (!kube_condition(pod, "Ready", "True")) {
            explain_pod(why, pod);
            return;
        }
    }
    g_string_append(why, has_pods ? "the rollout is under way" : "it has no Pod; see kubectl describe");
}

/* ---- The parts */

static void add_controller(GPtrArray *parts, const char *name, int wanted, json_t *live)
{
    const json_t *controller = json_object_get(live, name);
    int ready = json_get_int(controller, "status.readyReplicas");
    bool settled =
        json_get_int(controller, "status.observedGeneration") >= json_get_int(controller, "metadata.generation") &&
        json_get_int(controller, "status.updatedReplicas") == wanted &&
        json_get_int(controller, "status.replicas") == wanted && ready == wanted;
    g_autoptr(GString) detail = g_string_new(NULL);
    g_string_printf(detail, "%d of %d%s", ready, wanted, settled ? "" : "; ");
    if (!settled)
        explain_controller(detail, controller, live);
    add_part(parts, name, settled ? STACK_PART_READY : STACK_PART_NOT_READY, detail->str);
}

static void add_pod(GPtrArray *parts, const char *name, const json_t *pod)
{
    g_autoptr(GString) detail = g_string_new(NULL);
    bool ready = kube_condition(pod, "Ready", "True");
    if (!ready)
        explain_pod(detail, pod);
    add_part(parts, name, ready ? STACK_PART_READY : STACK_PART_NOT_READY, detail->str);
}

static void add_wanted(GPtrArray *parts, const char *name, const json_t *object, json_t *live)
{
    const json_t *counterpart = json_object_get(live, name);
    if (!counterpart) {
        add_part(parts, name, STACK_PART_MISSING, "");
    } else if (!stack_live_same_checksum(object, counterpart)) {
        add_part(parts, name, STACK_PART_STALE,
                 stack_live_is_ours(counterpart) ? "the configuration has changed" : "not made by mr3ctl");
    } else if (stack_live_is_terminating(counterpart)) {
        add_part(parts, name, STACK_PART_NOT_READY, "it is being deleted");
    } else if (kube_is(object, "Pod")) {
        add_pod(parts, name, counterpart);
    } else if (json_get(object, "spec.template")) {
        add_controller(parts, name, json_get_int(object, "spec.replicas"), live);
    } else if (kube_is(object, "PersistentVolumeClaim")) {
        bool bound = g_str_equal(json_get_text(counterpart, "status.phase"), "Bound");
        add_part(parts, name, bound ? STACK_PART_READY : STACK_PART_NOT_READY,
                 bound ? "" : "it is not bound to a volume");
    }
}

/* MR3 starts a DAGAppMaster only when a client needs one. So none has to exist, but one that does must be ready. */
static void add_mr3(GPtrArray *parts, json_t *live, const Stack *stack)
{
    g_autoptr(json_t) stale = stack_live_engine_objects(live, stack_live_stale_engines(live, stack));
    const char *name;
    json_t *object;
    json_object_foreach (live, name, object) {
        bool master = kube_is(object, "Deployment");
        bool worker = kube_is(object, "Pod") && !g_str_has_prefix(name, "pod/mr3master-");
        if (!stack_live_is_mr3(object) || !(master || worker))
            continue;
        if (json_object_get(stale, name))
            add_part(parts, name, STACK_PART_STALE, "MR3 may be running on earlier settings");
        else if (master)
            add_controller(parts, name, 1, live);
    }
}

StackStatus *stack_status_fetch(const Kubectl *kubectl, const Stack *stack, GError **error)
{
    g_autoptr(json_t) live = stack_live_fetch(kubectl, error);
    if (!live)
        return NULL;
    if (stack_live_has_other_keys(live, stack))
        log_warning("everything looks stale because the cluster has other generated secrets; copy that file to %s",
                    stack->secrets_path);

    GPtrArray *parts = g_ptr_array_new_with_free_func(part_free);
    json_t *object;
    const char *name;
    bool deployed = stack_live_has_stack(live);
    json_object_foreach (stack->all, name, object) {
        /* When nothing is deployed, listing the workloads as missing is enough. */
        if (deployed || stack_pod_of(object))
            add_wanted(parts, name, object, live);
    }
    add_mr3(parts, live, stack);
    g_autoptr(json_t) unwanted = stack_live_leftovers(live, stack);
    json_object_foreach (unwanted, name, object)
        add_part(parts, name, STACK_PART_STALE, "the configuration no longer has it");

    StackStatus *status = g_new(StackStatus, 1);
    *status = (StackStatus){ .ready = true, .parts = parts };
    for (guint i = 0; i < parts->len; i++) {
        const StackPart *part = parts->pdata[i];
        status->ready &= part->state == STACK_PART_READY;
    }
    return status;
}

void stack_status_free(StackStatus *status)
{
    if (!status)
        return;
    g_ptr_array_unref(status->parts);
    g_free(status);
}

/* A line for each part that is not ready. */
static char *describe_unready(const StackStatus *status)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < status->parts->len; i++) {
        const StackPart *part = status->parts->pdata[i];
        if (part->state != STACK_PART_READY)
            g_string_append_printf(text, "%s is %s: %s\n", part->name, stack_part_state_name(part->state),
                                   part->detail);
    }
    return g_strchomp(g_string_free(text, false));
}

bool stack_status_wait(const Kubectl *kubectl, const Stack *stack, double timeout, GError **error)
{
    g_autoptr(GTimer) timer = g_timer_new();
    do {
        g_autoptr(StackStatus) status = stack_status_fetch(kubectl, stack, error);
        if (!status)
            return false;
        g_autofree char *unready = describe_unready(status);
        if (!*unready)
            return true;
        if (g_timer_elapsed(timer, NULL) > timeout)
            return fail(error, ERROR_FAILED, "the stack is applied, but not ready after %g s:\n%s", timeout, unready);
        log_progress("Waiting: %.*s", (int)strcspn(unready, "\n"), unready);
    } while (interrupt_sleep(POLL_SECONDS, error));
    return false;
}
