#include "tpcds/launch/reader.h"

#include "base/interrupt.h"
#include "base/log.h"
#include "results/folder.h"
#include "results/record_file.h"
#include "tpcds/launch/kept_run.h"

#define LABEL "mr3ctl-fetch"

enum { MILLICORES = 50, MEMORY_MB = 256 };

struct LaunchReader {
    const LaunchPod *pod;
    const LaunchWatch *watch;
    char *job_name; /* NULL until the Job is submitted */
    char *pod_name; /* NULL until it runs */
    bool failed_in_pod;
};

static LaunchPollResult find_running_pod(void *context, const json_t *job)
{
    LaunchReader *reader = context;
    g_autoptr(json_t) pods = launch_watch_pods(reader->watch, job, "Running", NULL);
    const json_t *pod = json_array_get(pods, 0);
    if (!launch_container_state(pod, "state.running"))
        return LAUNCH_POLL_AGAIN;
    reader->pod_name = g_strdup(json_get_text(pod, "metadata.name"));
    return LAUNCH_POLL_DONE;
}

LaunchReader *launch_reader_open(const LaunchPod *pod, const LaunchWatch *watch, GError **error)
{
    g_autoptr(LaunchReader) reader = g_new(LaunchReader, 1);
    *reader = (LaunchReader){ .pod = pod, .watch = watch };
    g_autofree char *name = g_strdup_printf("tpcds-fetch-%08x", g_random_int());
    LaunchJob job = {
        .role = LAUNCH_ROLE_READER,
        .name = name,
        .secret = name,
        .label = LABEL,
        .label_value = name,
        .millicores = MILLICORES,
        .memory_mb = MEMORY_MB,
    };
    g_autoptr(json_t) secret = launch_pod_render_secret(pod, &job, error);
    if (!secret)
        return NULL;
    g_autoptr(json_t) wanted = launch_pod_render_job(pod, &job);
    reader->job_name = g_strdup(name);
    if (!launch_watch_submit_with_secret(watch, wanted, secret, error))
        return NULL;
    LaunchWait wait = {
        .name = name,
        .title = "Fetching the results",
        .must_start = true,
        .poll = find_running_pod,
        .context = reader,
    };
    g_autoptr(json_t) seen = launch_watch_await(watch, &wait, error);
    if (seen && !reader->pod_name)
        launch_watch_repeat_error(watch, seen, error);
    return reader->pod_name ? g_steal_pointer(&reader) : NULL;
}

void launch_reader_free(LaunchReader *reader)
{
    if (!reader)
        return;
    /* After Ctrl-C kubectl would be stopped at once. The caller has had its error by now. */
    interrupt_reset();
    if (reader->job_name)
        launch_watch_remove(reader->watch, "jobs,secrets", reader->job_name, NULL);
    g_free(reader->job_name);
    g_free(reader->pod_name);
    g_free(reader);
}

bool launch_reader_failed_in_pod(const LaunchReader *reader)
{
    return reader && reader->failed_in_pod;
}

/* When the command in the Pod fails, kubectl passes its messages on and adds a line with its status. This sets that
 * command's own error. Returns false if kubectl failed for another reason. */
static bool repeat_error_of_pod(const char *messages, GError **error)
{
    static const char marker[] = "\ncommand terminated with exit code ";
    const char *end = g_strrstr(messages, marker);
    if (!end)
        return false;
    g_autofree char *before = g_strndup(messages, (size_t)(end - messages));
    int status = (int)g_ascii_strtoll(end + strlen(marker), NULL, 10);
    return launch_repeat_error(before, launch_error_code_of(status), error);
}

/* The output of `mr3ctl tpcds job send`. `name` may be NULL. */
static char *ask(LaunchReader *reader, const char *name, GError **error)
{
    g_autofree char *location = g_strconcat("--keep-in=", reader->pod->location, NULL);
    g_auto(GStrv) storage_flags = launch_pod_storage_flags(reader->pod);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "exec", reader->pod_name, "--container=mr3ctl", "--", NULL);
    g_strv_builder_add_many(builder, "mr3ctl", "tpcds", "job", "send", location, name, NULL);
    g_strv_builder_addv(builder, (const char **)storage_flags);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_autoptr(GError) cause = NULL;
    char *output = kubectl_run(reader->watch->kubectl, (const char *const *)words, NULL, &cause);
    if (output)
        return output;
    reader->failed_in_pod = repeat_error_of_pod(cause->message, error);
    if (!reader->failed_in_pod)
        g_propagate_error(error, g_steal_pointer(&cause));
    return NULL;
}

GStrv launch_reader_list(LaunchReader *reader, GError **error)
{
    g_autofree char *output = ask(reader, NULL, error);
    if (!output)
        return NULL;
    g_auto(GStrv) names = g_strsplit(g_strchomp(output), "\n", -1);
    for (char **name = names; *name; name++) {
        if (!launch_kept_name_is_valid(*name)) {
            error_set(error, ERROR_PROTOCOL, "Pod %s sent no list of runs", reader->pod_name);
            return NULL;
        }
    }
    return g_steal_pointer(&names);
}

static LaunchPack *receive(LaunchReader *reader, const char *name, GError **error)
{
    g_autofree char *output = ask(reader, name, error);
    if (!output)
        return NULL;
    size_t length;
    g_autofree guchar *bytes = g_base64_decode(output, &length);
    g_autoptr(LaunchPack) pack = launch_pack_decode(bytes, length, error);
    if (!pack)
        return NULL;
    if (!launch_pack_get(pack, RUN_RECORD_FILE)) {
        error_set(error, ERROR_NOT_FOUND, "%s has no run %s", reader->pod->location, name);
        return NULL;
    }
    for (const char *const *path = launch_pack_paths(pack); *path; path++) {
        if (!launch_kept_takes_path(*path)) {
            error_set(error, ERROR_PROTOCOL, "Pod %s sent %s, which is no part of a run", reader->pod_name, *path);
            return NULL;
        }
    }
    return g_steal_pointer(&pack);
}

/* Whether the pack has the run that a folder holds, with no less of it. */
static bool continues(const LaunchPack *pack, const RunRecord *earlier)
{
    size_t length;
    const char *bytes = g_bytes_get_data(launch_pack_get(pack, RUN_RECORD_FILE), &length);
    g_autoptr(json_t) record = json_loadb(bytes, length, 0, NULL);
    return g_strcmp0(json_get_text(record, "job"), earlier->header->job) == 0 &&
           g_strcmp0(json_get_text(record, "started"), earlier->header->started) == 0 &&
           json_array_size(json_get(record, "executions")) >= earlier->executions->len;
}

RunRecord *launch_reader_fetch(LaunchReader *reader, const char *name, const char *folder, GError **error)
{
    g_autoptr(LaunchPack) pack = receive(reader, name, error);
    if (!pack)
        return NULL;
    g_autofree char *chosen = folder ? g_strdup(folder) : results_folder_make("", error);
    g_autoptr(RunRecorder) lock = chosen ? run_recorder_open(chosen, true, error) : NULL;
    if (!lock)
        return NULL;
    const RunRecord *earlier = run_recorder_record(lock);
    if (earlier && !continues(pack, earlier)) {
        error_set(error, ERROR_USAGE, "%s holds another run than %s; name another --out", chosen, name);
        return NULL;
    }
    return launch_pack_extract(pack, chosen, error) ? run_record_load(chosen, error) : NULL;
}
