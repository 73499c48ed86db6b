#include "tpcds/launch/task.h"

#include "base/log.h"
#include "kube/logs.h"
#include "tpcds/launch/launch.h"
#include "tpcds/launch/watch.h"

#define LABEL "mr3ctl-task"

/* A task mostly waits for servers. It may use more than it asks for. */
enum { MILLICORES = 250 };

/* A Job that has ended may tell of files that have changed since, so it is replaced. */
static bool start(const LaunchWatch *watch, const LaunchPod *pod, const LaunchJob *job, GError **error)
{
    g_autoptr(json_t) secret = launch_pod_render_secret(pod, job, error);
    g_autoptr(json_t) found = secret ? kubectl_get(watch->kubectl, KUBECTL_ARGUMENTS("jobs", job->name), error) : NULL;
    if (!found)
        return false;
    const json_t *earlier = json_array_get(found, 0);
    if (earlier && !launch_job_has_ended(earlier)) {
        log_info("Watching the running Job %s", job->name);
        return true;
    }
    if (earlier && !launch_watch_remove(watch, "jobs,secrets", job->name, error))
        return false;
    log_info("Starting Job %s", job->name);
    g_autoptr(json_t) wanted = launch_pod_render_job(pod, job);
    return launch_watch_submit_with_secret(watch, wanted, secret, error);
}

/* A Pod's log mixes its output with its messages, which under --quiet are only warnings. */
static char *read_output(const LaunchWatch *watch, const json_t *job, GError **error)
{
    g_autoptr(json_t) pods = launch_watch_pods(watch, job, "Succeeded", error);
    if (!pods)
        return NULL;
    const char *pod = json_get_text(json_array_get(pods, 0), "metadata.name");
    if (!*pod) {
        error_set(error, ERROR_FAILED, "Job %s succeeded, but its Pod and its output are gone; run the command again",
                  json_get_text(job, "metadata.name"));
        return NULL;
    }
    g_autofree char *log = kubectl_log_fetch(watch->kubectl, &(KubeLog){ .pod = pod, .container = "mr3ctl" }, 0, error);
    if (!log)
        return NULL;
    GString *output = g_string_new(NULL);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(log), "\n", -1);
    for (char **line = lines; *line; line++) {
        if (!launch_repeat_warning(*line))
            g_string_append_printf(output, "%s\n", *line);
    }
    return g_string_free(output, false);
}

char *launch_task_run(const LaunchTask *task, const LaunchPod *pod, const Kubectl *kubectl, GError **error)
{
    g_autoptr(json_t) arguments = json_copy(task->arguments);
    json_array_append_new(arguments, json_string("--quiet"));
    g_autofree char *text = json_dumps(arguments, 0);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    g_autofree char *name = g_strdup_printf("tpcds-%s-%.10s", task->title, digest);
    LaunchJob job = {
        .role = LAUNCH_ROLE_DATA,
        .name = name,
        .secret = name,
        .label = LABEL,
        .label_value = name,
        .arguments = arguments,
        .millicores = MILLICORES,
        .memory_mb = launch_memory_mb(task->threads),
    };
    g_auto(LaunchWatch) watch = launch_watch_new(kubectl);
    if (!start(&watch, pod, &job, error))
        return NULL;

    LaunchWait wait = { .name = name, .must_start = true };
    g_autoptr(json_t) ended = launch_watch_await(&watch, &wait, error);
    if (!ended && !wait.gave_up) {
        log_warning("Job %s may go on in the cluster. The same command, run again, watches it.\n"
                    "  To stop:  %s delete job %s",
                    name, watch.command, name);
        return NULL;
    }
    char *output = NULL;
    if (ended && launch_job_has_failed(ended))
        launch_watch_repeat_error(&watch, ended, error);
    else if (ended)
        output = read_output(&watch, ended, error);
    launch_watch_remove(&watch, "jobs,secrets", name, NULL);
    return output;
}

/* The later lines of a warning may surround the result, whose braces stand on lines of their own. */
json_t *launch_task_parse_json(const char *output, GError **error)
{
    g_autofree char *lines = g_strconcat("\n", output, NULL);
    const char *start = strstr(lines, "\n{\n");
    json_t *result = start ? json_loads(start, JSON_DISABLE_EOF_CHECK, NULL) : NULL;
    if (!result)
        error_set(error, ERROR_PROTOCOL, "the Job printed no result in JSON; is its image of this version of mr3ctl?");
    return result;
}
