#include "tpcds/launch/jobs.h"

#include "tpcds/launch/shards.h"

enum { DEFAULT_PARALLELISM = 32, FEWEST_RETRIES = 6, SHARDS_PER_RETRY = 10 };

static const char *const step_names[LAUNCH_STEP_COUNT] = { "prepare", "write", "load" };

char *launch_jobs_name(const LaunchKubernetes *launch)
{
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, launch->pod->location, -1);
    return g_strdup_printf("tpcds-%.10s", digest);
}

json_t *launch_jobs_arguments(const LaunchKubernetes *kube, LaunchStep step)
{
    const Launch *launch = kube->launch;
    json_t *arguments = json_pack("[s, s]", "tpcds", step == LAUNCH_STEP_LOAD ? "load" : "gen");
    g_auto(GStrv) storage_flags = launch_pod_storage_flags(kube->pod);
    launch_pod_add_arguments(arguments, launch->flags);
    launch_pod_add_arguments(arguments, storage_flags);
    if (step != LAUNCH_STEP_LOAD)
        launch_pod_add_arguments(arguments, launch->gen_flags);
    if (step != LAUNCH_STEP_WRITE)
        launch_pod_add_arguments(arguments, kube->load_flags ?: (char *[]){ "--no-load", NULL });
    if (step == LAUNCH_STEP_PREPARE && kube->force)
        json_array_append_new(arguments, json_string("--force"));
    return arguments;
}

static void add_shard_arguments(json_t *arguments, const Launch *launch, LaunchStep step, const GArray *shards)
{
    if (step == LAUNCH_STEP_PREPARE) {
        json_array_append_new(arguments, json_sprintf("--shards=%d", launch->shards));
        json_array_append_new(arguments, json_string("--prepare=/dev/termination-log"));
    } else if (step == LAUNCH_STEP_WRITE) {
        json_array_append_new(arguments, json_sprintf("--shard=$(JOB_COMPLETION_INDEX)/%d", launch->shards));
        g_autofree char *list = shards && (int)shards->len < launch->shards ? launch_shards_text(shards) : NULL;
        if (list)
            json_array_append_new(arguments, json_sprintf("--among=%s", list));
    }
}

static json_t *render(const LaunchKubernetes *kube, LaunchStep step, const GArray *shards)
{
    const Launch *launch = kube->launch;
    g_autofree char *shared_name = launch_jobs_name(kube);
    g_autofree char *name = g_strconcat(shared_name, "-", step_names[step], NULL);
    g_autoptr(json_t) arguments = launch_jobs_arguments(kube, step);
    add_shard_arguments(arguments, launch, step, shards);
    LaunchJob job = {
        .role = LAUNCH_ROLE_DATA,
        .name = name,
        .secret = shared_name,
        .label = LAUNCH_JOBS_LABEL,
        .label_value = shared_name,
        .arguments = arguments,
        .millicores = launch->threads * LAUNCH_MILLICORES_PER_CORE,
        .memory_mb = launch_memory_mb(launch->threads),
    };
    if (step == LAUNCH_STEP_WRITE) {
        job.completions = shards ? (int)shards->len : launch->shards;
        job.parallelism = MIN(job.completions, launch->parallelism ?: DEFAULT_PARALLELISM);
        job.retries = FEWEST_RETRIES + job.completions / SHARDS_PER_RETRY;
    }
    return launch_pod_render_job(kube->pod, &job);
}

/* The digest covers the first run's Jobs, so it does not change with the shards that are left. */
json_t *launch_jobs_render(const LaunchKubernetes *launch, LaunchStep step, const GArray *shards)
{
    g_autoptr(json_t) plan =
        json_pack("[o, o]", render(launch, LAUNCH_STEP_PREPARE, NULL), render(launch, LAUNCH_STEP_WRITE, NULL));
    g_autofree char *text = json_dumps(plan, JSON_SORT_KEYS);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    json_t *job = render(launch, step, shards);
    g_autoptr(json_t) metadata = json_pack("{s{ss}}", "annotations", LAUNCH_JOBS_DIGEST, digest);
    json_object_update_recursive(json_get(job, "metadata"), metadata);
    return job;
}

json_t *launch_jobs_render_secret(const LaunchKubernetes *launch, GError **error)
{
    g_autofree char *name = launch_jobs_name(launch);
    LaunchJob job = { .secret = name, .label = LAUNCH_JOBS_LABEL, .label_value = name };
    return launch_pod_render_secret(launch->pod, &job, error);
}
