#include "kube/trouble.h"

/* How long a trouble may last before it counts. An autoscaler reacts within some ten seconds, and a new node's volume
 * and network drivers are up within a minute. The short time is for a refusal, which passes only if someone acts. */
enum { PATIENCE_SECONDS = 60, SHORT_PATIENCE_SECONDS = 10 };

/* The kubelet starts a container again at once, and then after ten seconds. The third end makes a crash loop. */
enum { CRASH_LOOP_RESTARTS = 2 };

void kube_trouble_clear(KubeTrouble *trouble)
{
    g_clear_pointer(&trouble->cause, g_free);
}

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

/* The reason and the first line of the message, of a container's state, a condition or an event. */
static char *describe(const json_t *report)
{
    const char *message = json_get_text(report, "message");
    return g_strdup_printf("%s%s%.*s", json_get_text(report, "reason"), *message ? ", " : "",
                           (int)strcspn(message, "\n"), message);
}

/* A time of 0 is unknown. */
static bool has_lasted(int64_t since, int seconds, int64_t now)
{
    return since > 0 && now - since >= seconds;
}

/* ---- Events. Older and newer reporters keep their times in different fields. */

static int64_t first_seen(const json_t *event)
{
    return kube_time(event, "firstTimestamp") ?: kube_time(event, "eventTime");
}

static int64_t last_seen(const json_t *event)
{
    return MAX(MAX(kube_time(event, "lastTimestamp"), kube_time(event, "series.lastObservedTime")), first_seen(event));
}

/* Picks events: those whose `field` has the `value`, and whose "REASON: MESSAGE" matches the pattern. */
typedef struct {
    const char *field, *value, *pattern;
} EventFilter;

static EventFilter events_of(const json_t *object, const char *pattern)
{
    return (EventFilter){ "involvedObject.uid", json_get_text(object, "metadata.uid"), pattern };
}

/* The latest of the events, or NULL. `since`, unless NULL, gets the time of the earliest. */
static const json_t *find_event(const json_t *events, EventFilter filter, int64_t *since)
{
    const json_t *latest = NULL;
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        if (!g_str_equal(json_get_text(event, filter.field), filter.value))
            continue;
        g_autofree char *text =
            g_strconcat(json_get_text(event, "reason"), ": ", json_get_text(event, "message"), NULL);
        if (!matches(filter.pattern, text))
            continue;
        if (since && (!latest || first_seen(event) < *since))
            *since = first_seen(event);
        if (!latest || last_seen(event) >= last_seen(latest))
            latest = event;
    }
    return latest;
}

/* ---- Scheduling */

/* The latest word on the provisioning of any of the Pod's claims; NULL when there is none. */
static const json_t *find_claim_event(const json_t *pod, const json_t *events)
{
    const json_t *volumes = json_get(pod, "spec.volumes");
    for (size_t i = 0; i < json_array_size(volumes); i++) {
        const char *claim = json_get_text(json_array_get(volumes, i), "persistentVolumeClaim.claimName");
        if (!*claim)
            continue;
        /* A provisioner that fails also goes on reporting that it is at work. */
        EventFilter failure = { "involvedObject.name", claim, "^(ProvisioningFailed|FailedBinding|VolumeMismatch):" };
        EventFilter progress = { "involvedObject.name", claim, "^Provisioning:" };
        const json_t *event = find_event(events, failure, NULL) ?: find_event(events, progress, NULL);
        if (event)
            return event;
    }
    return NULL;
}

static KubeTrouble judge_scheduling(const json_t *pod, const json_t *condition, const json_t *events, int64_t now)
{
    /* The first two reasons are those of Cluster Autoscaler and Karpenter, when a node is on its way. */
    static const char autoscaler[] = "^(TriggeredScaleUp|Nominated|NotTriggerScaleUp):";
    bool needs_volume = strstr(json_get_text(condition, "message"), "unbound") != NULL;
    const json_t *news =
        needs_volume ? find_claim_event(pod, events) : find_event(events, events_of(pod, autoscaler), NULL);
    bool help_comes = matches("^(TriggeredScaleUp|Nominated|Provisioning)$", json_get_text(news, "reason")) ||
                      *json_get_text(pod, "status.nominatedNodeName") ||
                      g_str_equal(json_get_text(condition, "reason"), "SchedulingGated");
    g_autofree char *verdict = describe(condition);
    g_autofree char *addition = news ? describe(news) : NULL;
    return (KubeTrouble){
        .kind = KUBE_TROUBLE_SCHEDULING,
        .lasting = !help_comes && has_lasted(kube_time(condition, "lastTransitionTime"), PATIENCE_SECONDS, now),
        .cause = g_strjoin("; ", verdict, addition, NULL),
    };
}

/* ---- Containers */

/* A Pod whose volumes or network fail shows only "ContainerCreating". The cause is in an event, which stays after the
 * trouble has passed, as while a large image is being pulled. */
static KubeTrouble judge_setup(const json_t *pod, const json_t *events, int64_t now)
{
    static const char failed[] = "^(FailedMount|FailedAttachVolume|FailedCreatePodSandBox|NetworkNotReady):";
    static const char precise[] = "^Failed(Mount: MountVolume|AttachVolume:)";
    int64_t since = 0;
    const json_t *failure = find_event(events, events_of(pod, failed), &since);
    const json_t *progress = find_event(events, events_of(pod, "^(Pulling|Pulled|Created|Started):"), NULL);
    if (!failure || (progress && last_seen(progress) >= last_seen(failure)))
        return (KubeTrouble){ 0 };
    if (strstr(json_get_text(failure, "message"), "Unable to attach or mount volumes"))
        failure = find_event(events, events_of(pod, precise), NULL) ?: failure;
    g_autofree char *message = g_strdup(json_get_text(failure, "message"));
    bool is_refusal = strstr(message, "hostPath type check failed") != NULL;
    return (KubeTrouble){
        .kind = KUBE_TROUBLE_SETUP,
        .lasting = has_lasted(since, is_refusal ? SHORT_PATIENCE_SECONDS : PATIENCE_SECONDS, now),
        /* What `mount` said comes on the last of several lines. */
        .cause =
            g_strconcat(json_get_text(failure, "reason"), ", ", g_strdelimit(g_strchomp(message), "\n", ' '), NULL),
    };
}

static KubeTrouble judge_waiting(const json_t *pod, const json_t *waiting, const json_t *events, int64_t now)
{
    const char *reason = json_get_text(waiting, "reason");
    int64_t since = kube_time(pod, "status.startTime");
    find_event(events, events_of(pod, "^Failed:"), &since);
    KubeTrouble trouble = { .cause = describe(waiting) };
    if (matches("^(InvalidImageName|ErrImageNeverPull)$", reason)) {
        trouble.kind = KUBE_TROUBLE_IMAGE;
        trouble.lasting = true;
    } else if (matches("Image|Registry", reason)) {
        /* While the kubelet backs off, only an event may have the registry's answer. */
        const json_t *answer = find_event(events, events_of(pod, "^Failed: Failed to pull image"), NULL);
        if (answer && g_str_equal(reason, "ImagePullBackOff")) {
            g_free(trouble.cause);
            trouble.cause = g_strconcat(reason, ", ", json_get_text(answer, "message"), NULL);
            g_strdelimit(trouble.cause, "\n", ' ');
        }
        bool is_refusal = matches("(?i)not found|manifest unknown|denied|unauthorized|no match for", trouble.cause);
        trouble.kind = KUBE_TROUBLE_IMAGE;
        trouble.lasting = has_lasted(since, is_refusal ? SHORT_PATIENCE_SECONDS : PATIENCE_SECONDS, now);
    } else if (g_str_has_suffix(reason, "Error")) {
        trouble.kind = KUBE_TROUBLE_SETUP;
        trouble.lasting = has_lasted(since, PATIENCE_SECONDS, now);
    }
    return trouble;
}

/* The exit status decides nothing, since some images' scripts exit with 0 when their server has failed. */
static KubeTrouble judge_ended(const json_t *pod, const json_t *status, const json_t *end)
{
    int restarts = json_get_int(status, "restartCount");
    bool is_running = json_get(status, "state.running") != NULL;
    bool is_final = g_str_equal(json_get_text(pod, "spec.restartPolicy"), "Never");
    GString *cause = g_string_new(is_running ? "running, but not ready; it ended " : "ended ");
    int ends = is_running || !json_get(status, "state") ? restarts : restarts + 1;
    if (ends > 1)
        g_string_append_printf(cause, "%d times, last ", ends);
    g_string_append_printf(cause, "with status %d", json_get_int(end, "exitCode"));
    const char *reason = json_get_text(end, "reason");
    if (g_str_equal(reason, "OOMKilled")) {
        g_string_append(cause, " (OOMKilled: it needs more memory)");
    } else if (*reason && !matches("^(Completed|Error)$", reason)) {
        g_autofree char *details = describe(end);
        g_string_append_printf(cause, " (%s)", details);
    }
    return (KubeTrouble){
        .kind = KUBE_TROUBLE_CRASH,
        .lasting = !is_running && (is_final || restarts >= CRASH_LOOP_RESTARTS),
        .cause = g_string_free(cause, false),
        .container = json_get_text(status, "name"),
        .in_previous_log = is_running,
        .run_started = kube_time(end, "startedAt"),
    };
}

static KubeTrouble judge_container(const json_t *pod, const json_t *status, const json_t *events, int64_t now)
{
    const json_t *waiting = json_get(status, "state.waiting");
    const json_t *end = json_get(status, "state.terminated") ?: json_get(status, "lastState.terminated");
    bool waits_to_restart = matches("^(CrashLoopBackOff|RunContainerError)$", json_get_text(waiting, "reason"));
    KubeTrouble trouble;
    if (end && (!waiting || waits_to_restart))
        trouble = judge_ended(pod, status, end);
    else if (waiting)
        trouble = judge_waiting(pod, waiting, events, now);
    else
        trouble =
            (KubeTrouble){ .cause = g_strdup("running, but not ready"), .container = json_get_text(status, "name") };
    g_autofree char *cause = trouble.cause;
    trouble.cause = g_strdup_printf("container %s: %s", json_get_text(status, "name"), cause);
    return trouble;
}

static int severity(const KubeTrouble *trouble)
{
    return (trouble->cause != NULL) + (trouble->kind != KUBE_TROUBLE_NONE) + trouble->lasting;
}

/* Takes `other` over. */
static void keep_worse(KubeTrouble *worst, KubeTrouble other)
{
    if (severity(&other) > severity(worst)) {
        kube_trouble_clear(worst);
        *worst = other;
    } else {
        kube_trouble_clear(&other);
    }
}

KubeTrouble kube_trouble_of_pod(const json_t *pod, const json_t *events, int64_t now)
{
    if (json_get(pod, "metadata.deletionTimestamp"))
        return (KubeTrouble){ .cause = g_strdup("it is being deleted") };
    const json_t *unplaced = kube_condition(pod, "PodScheduled", "False");
    if (unplaced)
        return judge_scheduling(pod, unplaced, events, now);
    /* The kubelet gives the Pod itself a reason when it evicts it, or does not admit it. */
    if (*json_get_text(pod, "status.reason")) {
        bool is_final = g_str_equal(json_get_text(pod, "spec.restartPolicy"), "Never") &&
                        g_str_equal(json_get_text(pod, "status.phase"), "Failed");
        return (
            KubeTrouble){ .kind = KUBE_TROUBLE_SETUP, .lasting = is_final, .cause = describe(json_get(pod, "status")) };
    }

    KubeTrouble worst = { 0 };
    static const char *const lists[] = { "status.initContainerStatuses", "status.containerStatuses" };
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++) {
        const json_t *statuses = json_get(pod, lists[list]);
        for (size_t i = 0; i < json_array_size(statuses); i++) {
            if (!json_is_true(json_get(json_array_get(statuses, i), "ready")))
                keep_worse(&worst, judge_container(pod, json_array_get(statuses, i), events, now));
        }
    }
    if (!worst.container)
        keep_worse(&worst, judge_setup(pod, events, now));
    if (!worst.cause)
        worst.cause =
            g_strdup(*json_get_text(pod, "spec.nodeName") ? json_get_text(pod, "status.phase") : "waiting for a node");
    return worst;
}

KubeTrouble kube_trouble_of_controller(const json_t *controller, const json_t *events, int64_t now)
{
    /* A Deployment has a condition for this, and a StatefulSet only events. */
    const json_t *failure = kube_condition(controller, "ReplicaFailure", "True");
    int64_t since = kube_time(failure, "lastTransitionTime");
    if (!failure) {
        const json_t *latest = find_event(events, events_of(controller, "^(Failed|Successful)Create:"), NULL);
        if (!g_str_equal(json_get_text(latest, "reason"), "FailedCreate"))
            return (KubeTrouble){ 0 };
        failure = latest;
        since = first_seen(latest);
    }
    return (KubeTrouble){
        .kind = KUBE_TROUBLE_SETUP,
        .lasting = has_lasted(since, PATIENCE_SECONDS, now),
        .cause = describe(failure),
    };
}
