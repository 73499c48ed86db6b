/* Submitting the Jobs and watching them. All state is in the cluster, so any machine can take the watch over. */
#include "base/backoff.h"
#include "base/interrupt.h"
#include "base/log.h"
#include "tpcds/launch/jobs.h"

#define FIRST_PAUSE 0.05
#define LONGEST_PAUSE 5.0

enum { TOLERATED_OUTAGES = 5 };

typedef struct {
    const KubeLaunch *launch;
    const Kubectl *kubectl;
    char *selector;     /* a flag that picks the launch's objects */
    char *shown;        /* how the user reaches the same cluster and namespace */
    GHashTable *warned; /* the reasons for which Pods have waited */
    bool running;       /* a Job may go on without us */
} Watch;

static void watch_clear(Watch *watch)
{
    g_free(watch->selector);
    g_free(watch->shown);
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
static bool check_waiting(const Watch *watch, const json_t *job, Step step, GError **error)
{
    g_autoptr(json_t) pods = pods_of(watch, job, "Pending", NULL);
    for (size_t i = 0; i < json_array_size(pods); i++) {
        const json_t *pod = json_array_get(pods, i);
        const json_t *cause = container_state(pod, "state.waiting") ?: kube_condition(pod, "PodScheduled", "False");
        const char *reason = json_get_text(cause, "reason"), *message = json_get_text(cause, "message");
        if (step == STEP_PREPARE &&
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

static void show_progress(const json_t *job, Step step)
{
    int active = json_get_int(job, "status.active"), running = json_get_int(job, "status.ready");
    if (step == STEP_WRITE)
        log_progress("Writing: %d of %d shards done, %d running, %d waiting, %d attempts failed",
                     json_get_int(job, "status.succeeded"), json_get_int(job, "spec.completions"), running,
                     active - running, json_get_int(job, "status.failed"));
    else
        log_progress("%s: %s", step == STEP_PREPARE ? "Preparing" : "Loading",
                     running  ? "running"
                     : active ? "waiting for the Pod to start"
                              : "there is no Pod yet; `kubectl describe job` says why");
}

/* The message of a failed Pod is the end of its log, and its exit status becomes ours. */
static void explain_failure(const Watch *watch, const json_t *job, GError **error)
{
    g_autoptr(json_t) pods = pods_of(watch, job, "Failed", NULL);
    const json_t *telling = NULL;
    for (size_t i = 0; i < json_array_size(pods) && (!telling || json_get_int(telling, "exitCode") >= 128); i++)
        telling = container_state(json_array_get(pods, i), "state.terminated") ?: telling;
    int status = json_get_int(telling, "exitCode");
    g_autofree char *log = g_strchomp(g_strdup(json_get_text(telling, "message")));
    error_set(error,
              status == 2   ? ERROR_USAGE
              : status == 3 ? ERROR_CONNECT
                            : ERROR_FAILED,
              "Job %s failed: %s\n%s\nThe files that were finished are kept; the same command writes the rest. For "
              "the logs:\n  %s logs %s",
              json_get_text(job, "metadata.name"), json_get_text(kube_condition(job, "Failed", "True"), "message"),
              *log ? log : json_get_text(telling, "reason"), watch->shown, watch->selector);
}

/* ---- Running a step */

static bool remove_objects(const Watch *watch, const char *kinds, GError **error)
{
    g_autofree char *output =
        kubectl_run(watch->kubectl, KUBECTL_ARGUMENTS("delete", kinds, watch->selector), NULL, error);
    return output != NULL;
}

/* Returns the Job once it has ended. A watch may last hours, so it outlives a few lost connections. */
static json_t *await_job(Watch *watch, const char *name, Step step, GError **error)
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

/* Returns the Job once it has succeeded. */
static json_t *run_step(Watch *watch, Step step, const GArray *shards, bool submitted, GError **error)
{
    g_autoptr(json_t) wanted = jobs_job(watch->launch, step, shards);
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

/* Without a report, as when the Pod has been collected, all shards run, and the finished ones write nothing. */
static GArray *reported_shards(const Watch *watch, const json_t *job)
{
    int count = watch->launch->launch->shards;
    g_autoptr(json_t) pods = pods_of(watch, job, "Succeeded", NULL);
    const json_t *end = container_state(json_array_get(pods, 0), "state.terminated");
    return shards_parse(json_get_text(end, "message"), count) ?: shards_all(count);
}

/* Sets *running to the step whose Job is under way, or to STEP_COUNT. */
static bool find_running(Watch *watch, Step *running, GError **error)
{
    g_autoptr(json_t) jobs = kubectl_get(watch->kubectl, KUBECTL_ARGUMENTS("jobs", watch->selector), error);
    for (*running = STEP_PREPARE; jobs && *running < STEP_COUNT; (*running)++) {
        g_autoptr(json_t) wanted = jobs_job(watch->launch, *running, NULL);
        const json_t *job = kube_find(jobs, "Job", json_get_text(wanted, "metadata.name"));
        if (!job || has_ended(job))
            continue;
        watch->running = true;
        const char *digest = "metadata.annotations." JOBS_DIGEST;
        return json_equal(json_get(job, digest), json_get(wanted, digest)) ||
               fail(error, ERROR_USAGE, "Job %s is at work in %s with other flags; wait for it, or stop it",
                    json_get_text(job, "metadata.name"), watch->launch->launch->location);
    }
    return jobs != NULL;
}

static bool run_steps(Watch *watch, int *shards_run, GError **error)
{
    Step running;
    g_autoptr(json_t) secret = jobs_secret(watch->launch, error);
    if (!secret || !find_running(watch, &running, error) ||
        (running == STEP_COUNT && !remove_objects(watch, "jobs", error)) || !submit(watch, secret, error))
        return false;

    g_autoptr(GArray) shards = NULL;
    for (Step step = running == STEP_COUNT ? STEP_PREPARE : running; step < STEP_COUNT; step++) {
        if ((step == STEP_WRITE && shards && !shards->len) || (step == STEP_LOAD && !watch->launch->load_flags))
            continue;
        g_autoptr(json_t) job = run_step(watch, step, shards, step == running, error);
        if (!job)
            return false;
        if (step == STEP_PREPARE)
            shards = reported_shards(watch, job);
        else if (step == STEP_WRITE)
            *shards_run = json_get_int(job, "spec.completions");
    }
    return remove_objects(watch, "jobs,secrets", error);
}

static char *shown_command(const Kubectl *kubectl)
{
    g_autofree char *context = g_shell_quote(kubectl->context);
    g_autofree char *file = kubectl->kubeconfig ? g_shell_quote(kubectl->kubeconfig) : NULL;
    return g_strdup_printf("kubectl%s%s --context=%s -n %s", file ? " --kubeconfig=" : "", file ?: "", context,
                           kubectl->namespace);
}

bool kubernetes_run(const KubeLaunch *launch, const Kubectl *kubectl, int *shards_run, GError **error)
{
    g_autofree char *name = jobs_name(launch);
    g_auto(Watch) watch = {
        .launch = launch,
        .kubectl = kubectl,
        .selector = g_strconcat("--selector=" JOBS_LABEL "=", name, NULL),
        .shown = shown_command(kubectl),
        .warned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    *shards_run = 0;
    if (run_steps(&watch, shards_run, error))
        return true;
    if (watch.running || interrupt_requested())
        log_warning("a Job that has started goes on in the cluster. The command that started it, run again, watches it "
                    "and does the rest.\n  To look:  %s get jobs,pods %s\n  To stop:  %s delete jobs,secrets %s",
                    watch.shown, watch.selector, watch.shown, watch.selector);
    return false;
}
