/* Submitting the Jobs and watching them. All state is in the cluster, so any machine can take the watch over. */
#include "base/backoff.h"
#include "base/interrupt.h"
#include "base/log.h"
#include "tpcds/launch/jobs.h"
#include "tpcds/launch/shards.h"

#define FIRST_PAUSE 0.05
#define LONGEST_PAUSE 5.0

enum { TOLERATED_OUTAGES = 5 };

/* Exit statuses of mr3ctl in a Pod. */
enum { STATUS_USAGE = 2, STATUS_CONNECT = 3, FIRST_SIGNAL_STATUS = 128 };

typedef struct {
    const LaunchKubernetes *launch;
    const Kubectl *kubectl;
    char *selector;        /* a flag that picks the launch's objects */
    char *kubectl_command; /* the kubectl command with which the user reaches the same namespace */
    GHashTable *warned;    /* the reasons for which Pods have waited */
    bool running;          /* a Job has been started, and has not been seen to end */
} Watch;

static void watch_clear(Watch *watch)
{
    g_free(watch->selector);
    g_free(watch->kubectl_command);
    g_hash_table_unref(watch->warned);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Watch, watch_clear)

/* ---- Reading the status */

static bool has_ended(const json_t *job)
{
    return kube_condition(job, "Complete", "True") || kube_condition(job, "Failed", "True");
}

static const json_t *container_state(const json_t *pod, const char *state)
{
    return json_get(json_array_get(json_get(pod, "status.containerStatuses"), 0), state);
}

/* An earlier Job of the same name may have left Pods, so they are picked by the Job's own id. */
static json_t *pods_of(const Watch *watch, const json_t *job, const char *phase, GError **error)
{
    g_autofree char *owner = g_strconcat("--selector=controller-uid=", json_get_text(job, "metadata.uid"), NULL);
    g_autofree char *field = g_strconcat("--field-selector=status.phase=", phase, NULL);
    return kubectl_get(watch->kubectl, KUBECTL_ARGUMENTS("pods", owner, field), error);
}

/* Warns once of each reason for which a Pod waits. Fails if the very first Pod cannot get its image. */
static bool check_waiting(const Watch *watch, const json_t *job, LaunchStep step, GError **error)
{
    g_autoptr(json_t) pods = pods_of(watch, job, "Pending", NULL);
    for (size_t i = 0; i < json_array_size(pods); i++) {
        const json_t *pod = json_array_get(pods, i);
        const json_t *cause = container_state(pod, "state.waiting") ?: kube_condition(pod, "PodScheduled", "False");
        const char *reason = json_get_text(cause, "reason"), *message = json_get_text(cause, "message");
        if (step == LAUNCH_STEP_PREPARE &&
            g_regex_match_simple("^(ImagePullBackOff|ErrImageNeverPull|InvalidImageName)$", reason, 0, 0))
            return fail(error, ERROR_USAGE,
                        "the cluster cannot get the image %s: %s\nBuild it with `make image IMAGE=NAME`, push it, and "
                        "give its name with --image or as docker.mr3ctlImage.",
                        watch->launch->image, message);
        if (*message && g_hash_table_add(watch->warned, g_strdup(reason)))
            log_warning("Pod %s is waiting: %s", json_get_text(pod, "metadata.name"), message);
    }
    return true;
}

static const char *single_pod_status(int active, int running)
{
    if (running)
        return "running";
    if (active)
        return "waiting for the Pod to start";
    return "there is no Pod yet; `kubectl describe job` says why";
}

static void show_progress(const json_t *job, LaunchStep step)
{
    int active = json_get_int(job, "status.active"), running = json_get_int(job, "status.ready");
    if (step == LAUNCH_STEP_WRITE)
        log_progress("Writing: %d of %d shards done, %d running, %d waiting, %d attempts failed",
                     json_get_int(job, "status.succeeded"), json_get_int(job, "spec.completions"), running,
                     active - running, json_get_int(job, "status.failed"));
    else
        log_progress("%s: %s", step == LAUNCH_STEP_PREPARE ? "Preparing" : "Loading",
                     single_pod_status(active, running));
}

/* The final state of one of the failed Pods, or NULL. One that exited by itself says more than one that was killed. */
static const json_t *pick_failure(const json_t *pods)
{
    const json_t *picked = NULL;
    for (size_t i = 0; i < json_array_size(pods); i++) {
        const json_t *state = container_state(json_array_get(pods, i), "state.terminated");
        if (!state)
            continue;
        picked = state;
        if (json_get_int(state, "exitCode") < FIRST_SIGNAL_STATUS)
            break;
    }
    return picked;
}

static ErrorCode error_code_of(int exit_status)
{
    if (exit_status == STATUS_USAGE)
        return ERROR_USAGE;
    return exit_status == STATUS_CONNECT ? ERROR_CONNECT : ERROR_FAILED;
}

/* The message of a failed Pod is the end of its log, and its exit status becomes ours. */
static void explain_failure(const Watch *watch, const json_t *job, GError **error)
{
    g_autoptr(json_t) pods = pods_of(watch, job, "Failed", NULL);
    const json_t *failure = pick_failure(pods);
    g_autofree char *log = g_strchomp(g_strdup(json_get_text(failure, "message")));
    error_set(error, error_code_of(json_get_int(failure, "exitCode")),
              "Job %s failed: %s\n%s\nThe files that were finished are kept; the same command writes the rest. For "
              "the logs:\n  %s logs %s",
              json_get_text(job, "metadata.name"), json_get_text(kube_condition(job, "Failed", "True"), "message"),
              *log ? log : json_get_text(failure, "reason"), watch->kubectl_command, watch->selector);
}

/* ---- Running a step */

static bool remove_objects(const Watch *watch, const char *kinds, GError **error)
{
    g_autofree char *output =
        kubectl_run(watch->kubectl, KUBECTL_ARGUMENTS("delete", kinds, watch->selector), NULL, error);
    return output != NULL;
}

/* Returns the Job once it has ended. A watch may last hours, so it outlives a few lost connections. */
static json_t *await_job(Watch *watch, const char *name, LaunchStep step, GError **error)
{
    Backoff backoff = { .first = FIRST_PAUSE, .longest = LONGEST_PAUSE, .growth = 1.5 };
    for (int outages = 0; backoff_sleep(&backoff, error);) {
        g_autoptr(GError) failure = NULL;
        g_autoptr(json_t) found = kubectl_get(watch->kubectl, KUBECTL_ARGUMENTS("job", name), &failure);
        outages = found ? 0 : outages + 1;
        if (error_is(failure, ERROR_CONNECT) && outages <= TOLERATED_OUTAGES)
            continue;
        if (!found) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return NULL;
        }
        json_t *job = json_array_get(found, 0);
        if (!job || has_ended(job)) {
            watch->running = false;
            if (!job)
                error_set(error, ERROR_FAILED, "Job %s was deleted; the same command writes what is missing", name);
            return json_incref(job);
        }
        if (!check_waiting(watch, job, step, error)) {
            watch->running = !remove_objects(watch, "jobs,secrets", NULL);
            return NULL;
        }
        show_progress(job, step);
    }
    return NULL;
}

static bool submit(const Watch *watch, json_t *object, GError **error)
{
    g_autoptr(json_t) objects = json_pack("[O]", object);
    return kubectl_apply(watch->kubectl, objects, false, error);
}

/* Returns the Job once it has succeeded. With `submitted`, it is running already. */
static json_t *run_step(Watch *watch, LaunchStep step, const GArray *shards, bool submitted, GError **error)
{
    g_autoptr(json_t) wanted = launch_jobs_render(watch->launch, step, shards);
    const char *name = json_get_text(wanted, "metadata.name");
    log_info("%s Job %s", submitted ? "Watching the running" : "Starting", name);
    if (!submitted && !submit(watch, wanted, error)) {
        remove_objects(watch, "secrets", NULL);
        return NULL;
    }
    watch->running = true;
    g_autoptr(json_t) job = await_job(watch, name, step, error);
    if (!job || !kube_condition(job, "Failed", "True"))
        return g_steal_pointer(&job);
    /* The Jobs stay, for their logs. */
    explain_failure(watch, job, error);
    remove_objects(watch, "secrets", NULL);
    return NULL;
}

/* Without a report, as when the Pod has been deleted, all shards run, and the finished ones write nothing. */
static GArray *reported_shards(const Watch *watch, const json_t *job)
{
    int count = watch->launch->launch->shards;
    g_autoptr(json_t) pods = pods_of(watch, job, "Succeeded", NULL);
    const json_t *end = container_state(json_array_get(pods, 0), "state.terminated");
    return launch_shards_parse(json_get_text(end, "message"), count) ?: launch_shards_all(count);
}

/* Sets *running to the step whose Job is under way, or to LAUNCH_STEP_COUNT. */
static bool find_running(Watch *watch, LaunchStep *running, GError **error)
{
    g_autoptr(json_t) jobs = kubectl_get(watch->kubectl, KUBECTL_ARGUMENTS("jobs", watch->selector), error);
    for (*running = LAUNCH_STEP_PREPARE; jobs && *running < LAUNCH_STEP_COUNT; (*running)++) {
        g_autoptr(json_t) wanted = launch_jobs_render(watch->launch, *running, NULL);
        const json_t *job = kube_find(jobs, "Job", json_get_text(wanted, "metadata.name"));
        if (!job || has_ended(job))
            continue;
        watch->running = true;
        const char *digest = "metadata.annotations." LAUNCH_JOBS_DIGEST;
        return json_equal(json_get(job, digest), json_get(wanted, digest)) ||
               fail(error, ERROR_USAGE, "Job %s is at work in %s with other flags; wait for it, or stop it",
                    json_get_text(job, "metadata.name"), watch->launch->launch->location);
    }
    return jobs != NULL;
}

static bool run_steps(Watch *watch, int *shards_run, GError **error)
{
    g_autoptr(json_t) secret = launch_jobs_render_secret(watch->launch, error);
    LaunchStep running;
    if (!secret || !find_running(watch, &running, error))
        return false;
    /* A new launch starts by removing the Jobs that a failed one left, whose names it needs. */
    if (running == LAUNCH_STEP_COUNT && !remove_objects(watch, "jobs", error))
        return false;
    if (!submit(watch, secret, error))
        return false;

    g_autoptr(GArray) shards = NULL;
    for (LaunchStep step = running == LAUNCH_STEP_COUNT ? LAUNCH_STEP_PREPARE : running; step < LAUNCH_STEP_COUNT;
         step++) {
        if (step == LAUNCH_STEP_WRITE && shards && !shards->len)
            continue;
        if (step == LAUNCH_STEP_LOAD && !watch->launch->load_flags)
            continue;
        g_autoptr(json_t) job = run_step(watch, step, shards, step == running, error);
        if (!job)
            return false;
        if (step == LAUNCH_STEP_PREPARE)
            shards = reported_shards(watch, job);
        else if (step == LAUNCH_STEP_WRITE)
            *shards_run = json_get_int(job, "spec.completions");
    }
    return remove_objects(watch, "jobs,secrets", error);
}

static char *kubectl_command_text(const Kubectl *kubectl)
{
    g_autofree char *context = g_shell_quote(kubectl->context);
    g_autofree char *file = kubectl->kubeconfig ? g_shell_quote(kubectl->kubeconfig) : NULL;
    return g_strdup_printf("kubectl%s%s --context=%s -n %s", file ? " --kubeconfig=" : "", file ?: "", context,
                           kubectl->namespace);
}

bool launch_kubernetes_run(const LaunchKubernetes *launch, const Kubectl *kubectl, int *shards_run, GError **error)
{
    g_autofree char *name = launch_jobs_name(launch);
    g_auto(Watch) watch = {
        .launch = launch,
        .kubectl = kubectl,
        .selector = g_strconcat("--selector=" LAUNCH_JOBS_LABEL "=", name, NULL),
        .kubectl_command = kubectl_command_text(kubectl),
        .warned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    *shards_run = 0;
    if (run_steps(&watch, shards_run, error))
        return true;
    if (watch.running || interrupt_requested())
        log_warning("a Job that has started goes on in the cluster. The command that started it, run again, watches it "
                    "and does the rest.\n  To look:  %s get jobs,pods %s\n  To stop:  %s delete jobs,secrets %s",
                    watch.kubectl_command, watch.selector, watch.kubectl_command, watch.selector);
    return false;
}

json_t *launch_kubernetes_describe(const LaunchKubernetes *launch, GError **error)
{
    json_t *secret = launch_jobs_render_secret(launch, error), *value;
    if (!secret)
        return NULL;
    const char *key;
    json_object_foreach (json_get(secret, "data"), key, value)
        json_string_set(value, "(hidden)");
    json_t *objects = json_pack("[o]", secret);
    LaunchStep last = launch->load_flags ? LAUNCH_STEP_LOAD : LAUNCH_STEP_WRITE;
    for (LaunchStep step = LAUNCH_STEP_PREPARE; step <= last; step++)
        json_array_append_new(objects, launch_jobs_render(launch, step, NULL));
    return objects;
}
