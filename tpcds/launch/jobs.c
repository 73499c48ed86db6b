#include "tpcds/launch/jobs.h"

#include "base/file.h"
#include "config/export.h"
#include "tpcds/launch/shards.h"

#define FILES "/etc/mr3ctl" /* where the Pods see the Secret */
#define CA_FILE "storage-ca.pem"
#define METASTORE_CA_FILE "metastore-ca.pem"
#define KEYTAB "login.keytab"

enum { DEFAULT_PARALLELISM = 32, FEWEST_RETRIES = 6, SHARDS_PER_RETRY = 10, FILE_LIMIT = 512 * 1024 };

static const char *const step_names[LAUNCH_STEP_COUNT] = { "prepare", "write", "load" };

char *launch_jobs_name(const LaunchKubernetes *launch)
{
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, launch->launch->location, -1);
    return g_strdup_printf("tpcds-%.10s", digest);
}

/* Kubernetes expands $(NAME) in arguments, and reads $$ as $. */
static void add_literally(json_t *arguments, char **words)
{
    for (char **word = words; *word; word++) {
        g_autoptr(GString) escaped = g_string_new(*word);
        g_string_replace(escaped, "$", "$$", 0);
        json_array_append_new(arguments, json_string(escaped->str));
    }
}

static json_t *arguments_of(const LaunchKubernetes *kube, LaunchStep step, const GArray *shards)
{
    const Launch *launch = kube->launch;
    json_t *arguments = json_pack("[s, s]", "tpcds", step == LAUNCH_STEP_LOAD ? "load" : "gen");
    add_literally(arguments, launch->flags);
    if (launch->ca_file)
        json_array_append_new(arguments, json_string("--storage-ca-file=" FILES "/" CA_FILE));
    if (step != LAUNCH_STEP_LOAD)
        add_literally(arguments, launch->gen_flags);
    if (step != LAUNCH_STEP_WRITE)
        add_literally(arguments, kube->load_flags ?: (char *[]){ "--no-load", NULL });
    if (step == LAUNCH_STEP_PREPARE) {
        json_array_append_new(arguments, json_sprintf("--shards=%d", launch->shards));
        json_array_append_new(arguments, json_string("--prepare=/dev/termination-log"));
        if (kube->force)
            json_array_append_new(arguments, json_string("--force"));
    } else if (step == LAUNCH_STEP_WRITE) {
        json_array_append_new(arguments, json_sprintf("--shard=$(JOB_COMPLETION_INDEX)/%d", launch->shards));
        g_autofree char *list = shards && (int)shards->len < launch->shards ? launch_shards_text(shards) : NULL;
        if (list)
            json_array_append_new(arguments, json_sprintf("--among=%s", list));
    }
    return arguments;
}

/* Whether the Pods need a configuration file, for the settings that have no flags. */
static bool has_login(const LaunchKubernetes *launch)
{
    return launch->credentials->keytab || launch->credentials->metastore_ca_file;
}

static json_t *render(const LaunchKubernetes *kube, LaunchStep step, const GArray *shards)
{
    const Launch *launch = kube->launch;
    int count = shards ? (int)shards->len : launch->shards;
    g_autofree char *name = launch_jobs_name(kube);
    /* clang-format off */
    g_autoptr(json_t) values = json_pack(
        "{ss ss ss ss so so sO si si si si si sb sb sb sb}",
        "name", name, "step", step_names[step], "image", kube->image, "files", FILES,
        "arguments", arguments_of(kube, step, shards),
        "placement", kube_placement(kube->basics, kube->docker, KUBE_ON_WORKERS),
        "variables", kube->credentials->variables,
        "completions", count,
        "parallelism", MIN(count, launch->parallelism ?: DEFAULT_PARALLELISM),
        "retries", FEWEST_RETRIES + count / SHARDS_PER_RETRY,
        "threads", launch->threads, "memory", launch_memory_mb(launch),
        "kerberos", kube->credentials->keytab != NULL, "login", has_login(kube),
        "onVolume", kube->on_volume, "asWorker", kube->credentials->as_worker);
    /* clang-format on */
    config_export_values(values, &config_basics_group, kube->basics);
    config_export_values(values, &config_docker_group, kube->docker);
    return kube_template_fill("tpcds/launch/data/job.yaml", values);
}

/* The digest covers the first run's Jobs, so it does not change with the shards that are left. */
json_t *launch_jobs_render(const LaunchKubernetes *launch, LaunchStep step, const GArray *shards)
{
    g_autoptr(json_t) plan =
        json_pack("[o, o]", render(launch, LAUNCH_STEP_PREPARE, NULL), render(launch, LAUNCH_STEP_WRITE, NULL));
    g_autofree char *text = json_dumps(plan, JSON_SORT_KEYS);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    json_t *job = render(launch, step, shards);
    json_object_set_new(json_get(job, "metadata"), "annotations", json_pack("{ss}", LAUNCH_JOBS_DIGEST, digest));
    return job;
}

static void add_secret_bytes(json_t *data, const char *key, const char *bytes, size_t length)
{
    g_autofree char *encoded = g_base64_encode((const guchar *)bytes, length);
    json_object_set_new(data, key, json_string(encoded));
}

/* Adds nothing for a path that is NULL. */
static bool add_secret_file(json_t *data, const char *key, const char *path, GError **error)
{
    if (!path)
        return true;
    g_autoptr(GString) bytes = file_read(path, FILE_LIMIT, error);
    if (bytes)
        add_secret_bytes(data, key, bytes->str, bytes->len);
    return bytes != NULL;
}

json_t *launch_jobs_render_secret(const LaunchKubernetes *launch, GError **error)
{
    g_autoptr(json_t) data = json_object();
    const char *key;
    json_t *value;
    json_object_foreach (launch->credentials->variables, key, value)
        add_secret_bytes(data, key, json_string_value(value), json_string_length(value));
    g_autoptr(json_t) login =
        json_pack("{s{s{ss* ss* ss*}}}", "hive", "login", "principal", launch->credentials->principal, "keytab",
                  launch->credentials->keytab ? KEYTAB : NULL, "caFile",
                  launch->credentials->metastore_ca_file ? METASTORE_CA_FILE : NULL);
    g_autofree char *text = json_dumps(login, 0);
    if (has_login(launch))
        add_secret_bytes(data, "login.json", text, strlen(text));
    if (!add_secret_file(data, CA_FILE, launch->launch->ca_file, error) ||
        !add_secret_file(data, KEYTAB, launch->credentials->keytab, error) ||
        !add_secret_file(data, METASTORE_CA_FILE, launch->credentials->metastore_ca_file, error))
        return NULL;
    g_autofree char *name = launch_jobs_name(launch);
    return json_pack("{ss ss s{ss ss s{ss}} sO}", "apiVersion", "v1", "kind", "Secret", "metadata", "name", name,
                     "namespace", launch->basics->namespace, "labels", LAUNCH_JOBS_LABEL, name, "data", data);
}
