#include "stack/status.h"

#include "base/interrupt.h"
#include "base/log.h"
#include "kube/trouble.h"
#include "stack/live.h"
#include "stack/logs.h"
#include "stack/statement.h"

enum { DNS_CACHE_SECONDS = 30, FAILED_STARTS = 3 };

/* The cause of a Java server's end may stand above several long stack traces. */
enum { LOG_LINES = 5000 };

const char *stack_part_state_name(StackPartState state)
{
    static const char *const names[] = {
        [STACK_PART_READY] = "ready", [STACK_PART_NOT_READY] = "not ready", [STACK_PART_FAILED] = "failed",
        [STACK_PART_STALE] = "stale", [STACK_PART_MISSING] = "missing",
    };
    return names[state];
}

void stack_part_append_log(const StackPart *part, GString *text)
{
    for (const char *line = part->log ?: ""; *line; line = strchr(line, '\n') + 1)
        g_string_append_printf(text, "    | %.*s\n", (int)strcspn(line, "\n"), line);
}

static void part_free(void *data)
{
    StackPart *part = data;
    g_free(part->name);
    g_free(part->detail);
    g_free(part->log);
    g_free(part->component);
    g_free(part);
}

/* One look at the cluster. */
typedef struct {
    const Kubectl *kubectl;
    json_t *live;
    json_t *events;     /* NULL until they are needed */
    GPtrArray *secrets; /* to hide */
    StackInspection how;
    GPtrArray *parts;
} Inspection;

static StackPart *add_part(Inspection *inspection, const char *name, StackPartState state, const char *detail)
{
    StackPart *part = g_new(StackPart, 1);
    *part =
        (StackPart){ .name = g_strdup(name), .state = state, .detail = stack_logs_clean(detail, inspection->secrets) };
    g_ptr_array_add(inspection->parts, part);
    return part;
}

/* ---- Why something is not ready */

/* Events and logs only add to the picture, so a user who may not read them gets the rest. */
static const json_t *get_events(Inspection *inspection)
{
    if (!inspection->events)
        inspection->events = kubectl_get(inspection->kubectl, KUBECTL_ARGUMENTS("events"), NULL) ?: json_array();
    return inspection->events;
}

static char *quote_log(const Inspection *inspection, const json_t *pod, const KubeTrouble *trouble)
{
    KubeLog log = { .pod = json_get_text(pod, "metadata.name"),
                    .container = trouble->container,
                    .previous = trouble->in_previous_log };
    g_autofree char *text = kubectl_log_fetch(inspection->kubectl, &log, LOG_LINES, NULL);
    g_autofree char *cleaned = text ? stack_logs_clean(text, inspection->secrets) : NULL;
    return cleaned ? kube_log_excerpt(cleaned) : NULL;
}

static int64_t seconds_now(void)
{
    return g_get_real_time() / G_USEC_PER_SEC;
}

/* The time since which the stack's Metastore has been ready: 0 when it has none, and INT64_MAX while it is not. */
static int64_t metastore_ready_since(json_t *live)
{
    bool exists = false;
    int64_t since = INT64_MAX;
    const char *name;
    json_t *object;
    json_object_foreach (live, name, object) {
        if (g_strcmp0(stack_live_component(object), "metastore") != 0)
            continue;
        const json_t *ready = kube_condition(object, "Ready", "True");
        exists = true;
        if (ready)
            since = MIN(since, kube_time(ready, "lastTransitionTime"));
    }
    return exists ? since : 0;
}

static bool is_hiveserver2(json_t *pod)
{
    return g_str_has_prefix(stack_live_component(pod) ?: "", "hiveserver2");
}

static bool is_ending_pod(const json_t *object)
{
    return kube_is(object, "Pod") && stack_live_is_terminating(object);
}

/* Whether another part of the stack may yet end the trouble. */
static bool may_pass(json_t *live, json_t *pod, const KubeTrouble *trouble)
{
    if (trouble->kind == KUBE_TROUBLE_SCHEDULING) {
        g_autoptr(json_t) making_room = stack_live_select(live, is_ending_pod);
        return json_object_size(making_room) > 0;
    }
    return trouble->kind == KUBE_TROUBLE_CRASH && is_hiveserver2(pod) &&
           trouble->run_started < metastore_ready_since(live);
}

/* A HiveServer2 that cannot start does not end: it tries again, and only its log tells. Attempts count once the
 * Metastore has been ready for as long as DNS may take to say so. */
static bool keeps_failing_to_start(const Inspection *inspection, json_t *pod)
{
    const json_t *status = json_array_get(json_get(pod, "status.containerStatuses"), 0);
    int64_t started = kube_time(status, "state.running.startedAt");
    int64_t since = MAX(started, metastore_ready_since(inspection->live));
    if (!is_hiveserver2(pod) || !started || since > seconds_now() - DNS_CACHE_SECONDS)
        return false;
    KubeLog log = {
        .pod = json_get_text(pod, "metadata.name"),
        .container = json_get_text(status, "name"),
        .since = since + DNS_CACHE_SECONDS,
    };
    g_autofree char *text = kubectl_log_fetch(inspection->kubectl, &log, 0, NULL);
    int failures = 0;
    for (const char *at = text ?: ""; (at = strstr(at, "Error starting HiveServer2 on attempt")); at++)
        failures++;
    return failures >= FAILED_STARTS;
}

static KubeTrouble judge_pod(Inspection *inspection, json_t *pod)
{
    KubeTrouble trouble = kube_trouble_of_pod(pod, get_events(inspection), seconds_now());
    trouble.lasting = trouble.lasting && !may_pass(inspection->live, pod, &trouble);
    if (trouble.container && keeps_failing_to_start(inspection, pod)) {
        g_free(trouble.cause);
        trouble.cause = g_strdup_printf("container %s: running, but each attempt to start fails", trouble.container);
        trouble.lasting = true;
        trouble.in_previous_log = false;
    }
    return trouble;
}

/* `lead` starts the detail. `pod` is NULL for a trouble of the controller itself. */
static void add_troubled(Inspection *inspection, const char *name, const char *lead, const json_t *pod,
                         const KubeTrouble *trouble)
{
    g_autofree char *detail =
        g_strconcat(lead, json_get_text(pod, "metadata.name"), pod ? ": " : "", trouble->cause, NULL);
    StackPart *part = add_part(inspection, name, trouble->lasting ? STACK_PART_FAILED : STACK_PART_NOT_READY, detail);
    part->component = g_strdup(stack_live_component(json_object_get(inspection->live, name)));
    if (inspection->how.quotes_logs && trouble->container)
        part->log = quote_log(inspection, pod, trouble);
}

/* ---- The parts */

static void add_unsettled(Inspection *inspection, const char *name, const char *lead)
{
    const json_t *controller = json_object_get(inspection->live, name);
    g_auto(KubeTrouble) worst = { 0 };
    json_t *worst_pod = NULL, *pod;
    int pods = 0;
    const char *pod_name;
    json_object_foreach (inspection->live, pod_name, pod) {
        if (!kube_is_pod_of(pod, controller))
            continue;
        pods++;
        if (kube_condition(pod, "Ready", "True") || worst.lasting)
            continue;
        g_auto(KubeTrouble) trouble = judge_pod(inspection, pod);
        /* A Pod that is about to be replaced may fail for the very reason that has just been mended. */
        trouble.lasting = trouble.lasting && kube_is_current_pod(pod, controller, inspection->live);
        if (!worst_pod || trouble.lasting) {
            kube_trouble_clear(&worst);
            worst = trouble;
            trouble.cause = NULL;
            worst_pod = pod;
        }
    }
    if (!worst_pod && pods < json_get_int(controller, "spec.replicas")) {
        worst = kube_trouble_of_controller(controller, get_events(inspection), seconds_now());
        worst.lasting = worst.lasting && !inspection->how.is_early;
    }
    if (!worst.cause)
        worst.cause = g_strdup(pods ? "the rollout is under way" : "it has no Pod; see kubectl describe");
    add_troubled(inspection, name, lead, worst_pod, &worst);
}

static void add_controller(Inspection *inspection, const char *name, int wanted)
{
    const json_t *controller = json_object_get(inspection->live, name);
    int ready = json_get_int(controller, "status.readyReplicas");
    bool settled = kube_is_observed(controller) && json_get_int(controller, "status.updatedReplicas") == wanted &&
                   json_get_int(controller, "status.replicas") == wanted && ready == wanted;
    g_autofree char *count = g_strdup_printf("%d of %d%s", ready, wanted, settled ? "" : "; ");
    if (settled)
        add_part(inspection, name, STACK_PART_READY, count);
    else
        add_unsettled(inspection, name, count);
}

static void add_pod(Inspection *inspection, const char *name, json_t *pod)
{
    if (kube_condition(pod, "Ready", "True")) {
        add_part(inspection, name, STACK_PART_READY, "");
        return;
    }
    g_auto(KubeTrouble) trouble = judge_pod(inspection, pod);
    add_troubled(inspection, name, "", pod, &trouble);
}

static void add_wanted(Inspection *inspection, const char *name, const json_t *object)
{
    json_t *counterpart = json_object_get(inspection->live, name);
    if (!counterpart) {
        add_part(inspection, name, STACK_PART_MISSING, "");
    } else if (!stack_live_same_checksum(object, counterpart)) {
        add_part(inspection, name, STACK_PART_STALE,
                 stack_live_is_ours(counterpart) ? "the configuration has changed" : "not made by mr3ctl");
    } else if (stack_live_is_terminating(counterpart)) {
        add_part(inspection, name, STACK_PART_NOT_READY, "it is being deleted");
    } else if (kube_is(object, "Pod")) {
        add_pod(inspection, name, counterpart);
    } else if (json_get(object, "spec.template")) {
        add_controller(inspection, name, json_get_int(object, "spec.replicas"));
    } else if (kube_is(object, "PersistentVolumeClaim")) {
        bool bound = g_str_equal(json_get_text(counterpart, "status.phase"), "Bound");
        add_part(inspection, name, bound ? STACK_PART_READY : STACK_PART_NOT_READY,
                 bound ? "" : "it is not bound to a volume");
    }
}

/* Workers come and go, and wait for room when the cluster is full. But no query runs while they cannot start at all. */
static void add_worker(Inspection *inspection, const char *name, json_t *pod)
{
    if (!g_str_equal(json_get_text(pod, "status.phase"), "Pending"))
        return;
    g_auto(KubeTrouble) trouble = judge_pod(inspection, pod);
    if (trouble.lasting && (trouble.kind == KUBE_TROUBLE_IMAGE || trouble.kind == KUBE_TROUBLE_SETUP))
        add_troubled(inspection, name, "", pod, &trouble);
}

/* MR3 starts a DAGAppMaster only when a client needs one. So none has to exist, but one that does must be ready. */
static void add_mr3(Inspection *inspection, const Stack *stack)
{
    json_t *live = inspection->live, *object;
    g_autoptr(json_t) stale = stack_live_engine_objects(live, stack_live_stale_engines(live, stack));
    const char *name;
    json_object_foreach (live, name, object) {
        bool master = kube_is(object, "Deployment");
        bool worker = kube_is(object, "Pod") && !g_str_has_prefix(name, "pod/mr3master-");
        if (!stack_live_is_mr3(object) || !(master || worker))
            continue;
        if (json_object_get(stale, name))
            add_part(inspection, name, STACK_PART_STALE, "MR3 may be running on earlier settings");
        else if (master)
            add_controller(inspection, name, 1);
        else
            add_worker(inspection, name, object);
    }
}

bool stack_status_has_state(const StackStatus *status, StackPartState state)
{
    for (guint i = 0; i < status->parts->len; i++) {
        if (((const StackPart *)status->parts->pdata[i])->state == state)
            return true;
    }
    return false;
}

StackStatus *stack_status_inspect(const Kubectl *kubectl, const Stack *stack, json_t *live, StackInspection how)
{
    g_autoptr(GPtrArray) secrets = stack_logs_list_secrets(live);
    Inspection inspection = {
        .kubectl = kubectl,
        .live = live,
        .secrets = secrets,
        .how = how,
        .parts = g_ptr_array_new_with_free_func(part_free),
    };
    json_t *object;
    const char *name;
    bool deployed = stack_live_has_stack(live);
    json_object_foreach (stack->all, name, object) {
        /* When nothing is deployed, listing the workloads as missing is enough. */
        if (deployed || stack_pod_of(object))
            add_wanted(&inspection, name, object);
    }
    add_mr3(&inspection, stack);
    g_autoptr(json_t) unwanted = stack_live_leftovers(live, stack);
    json_object_foreach (unwanted, name, object)
        add_part(&inspection, name, STACK_PART_STALE, "the configuration no longer has it");
    json_decref(inspection.events);

    StackStatus *status = g_new(StackStatus, 1);
    *status = (StackStatus){ .ready = true, .parts = inspection.parts };
    for (guint i = 0; i < status->parts->len; i++) {
        const StackPart *part = status->parts->pdata[i];
        status->ready &= part->state == STACK_PART_READY;
    }
    return status;
}

bool stack_status_run_statement(json_t *live, const EndpointRequest *server, double patience, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (stack_statement_run(server, patience, &cause))
        return true;
    g_autoptr(GPtrArray) secrets = stack_logs_list_secrets(live);
    g_autofree char *message = stack_logs_clean(cause->message, secrets);
    return fail(error, (ErrorCode)cause->code, "%s", message);
}

StackStatus *stack_status_fetch(const Kubectl *kubectl, const Stack *stack, const EndpointRequest *server,
                                GError **error)
{
    g_autoptr(json_t) live = stack_live_fetch(kubectl, error);
    if (!live)
        return NULL;
    if (stack_live_has_other_keys(live, stack))
        log_warning("everything looks stale because the cluster has other generated secrets; copy that file to %s",
                    stack->secrets_path);
    g_autoptr(StackStatus) status =
        stack_status_inspect(kubectl, stack, live, (StackInspection){ .quotes_logs = true });
    if (status->ready && server) {
        g_autoptr(GError) cause = NULL;
        status->ready = stack_status_run_statement(live, server, 0, &cause);
        StackPart *part = g_new(StackPart, 1);
        *part = (StackPart){
            .name = g_strdup("statement"),
            .state = status->ready ? STACK_PART_READY : STACK_PART_FAILED,
            .detail = g_strdelimit(g_strdup(cause ? cause->message : STACK_STATEMENT), "\n", ' '),
        };
        g_ptr_array_add(status->parts, part);
    }
    return interrupt_check(error) ? g_steal_pointer(&status) : NULL;
}

void stack_status_free(StackStatus *status)
{
    if (!status)
        return;
    g_ptr_array_unref(status->parts);
    g_free(status);
}
