/* The log is asked for again and again, and not followed, so that a watch of hours depends on no one connection. */
#include "tpcds/launch/job_log.h"

#include "base/log.h"

void launch_job_log_clear(LaunchJobLog *log)
{
    g_free(log->pod);
    g_free(log->last_line);
}

/* NULL when none has started. */
static const char *find_newest(const json_t *pods)
{
    const char *name = NULL, *newest = "";
    for (size_t i = 0; i < json_array_size(pods); i++) {
        const json_t *pod = json_array_get(pods, i);
        const char *created = json_get_text(pod, "metadata.creationTimestamp");
        if (launch_container_state(pod, "state.running"))
            return json_get_text(pod, "metadata.name");
        if (launch_container_state(pod, "state.terminated") && strcmp(created, newest) >= 0) {
            name = json_get_text(pod, "metadata.name");
            newest = created;
        }
    }
    return name;
}

static void show(LaunchJobLog *log, const char *message)
{
    log->in_error = log->in_error || g_str_has_prefix(message, "error: ");
    if (!log->in_error && !launch_repeat_warning(message))
        log_info("%s", message);
}

/* Each line is a time, a blank and a message. Kubernetes starts at a whole second, so the first lines may be known. */
static void show_new_lines(LaunchJobLog *log, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    char **first = lines;
    for (char **line = lines; *line; line++) {
        if (g_strcmp0(*line, log->last_line) == 0)
            first = line + 1;
    }
    /* What follows the last line end is not whole yet. */
    for (char **line = first; line[0] && line[1]; line++) {
        const char *blank = strchr(*line, ' ');
        if (!blank || !g_ascii_isdigit(**line))
            continue;
        show(log, blank + 1);
        g_free(log->last_line);
        log->last_line = g_strdup(*line);
    }
}

static char *range_flag(const LaunchJobLog *log)
{
    if (log->last_line)
        return g_strdup_printf("--since-time=%.*s", (int)strcspn(log->last_line, " "), log->last_line);
    return g_strdup(log->skip_history ? "--tail=10" : "--tail=-1");
}

void launch_job_log_relay(LaunchJobLog *log, const LaunchWatch *watch, const json_t *job)
{
    g_autoptr(json_t) pods = launch_watch_pods(watch, job, NULL, NULL);
    const char *pod = find_newest(pods);
    if (!pod)
        return;
    if (!log->pod) {
        log->pod = g_strdup(pod);
    } else if (!g_str_equal(pod, log->pod)) {
        log_warning("Pod %s was stopped, and %s has taken its place", log->pod, pod);
        launch_job_log_clear(log);
        *log = (LaunchJobLog){ .pod = g_strdup(pod) };
    }
    g_autofree char *range = range_flag(log);
    g_autofree char *text = kubectl_run(
        watch->kubectl, KUBECTL_ARGUMENTS("logs", pod, "--container=mr3ctl", "--timestamps", range), NULL, NULL);
    if (text)
        show_new_lines(log, text);
}
