#include "cmd/tpcds/launch.h"

#include "base/log.h"
#include "base/secret.h"
#include "storage/hdfs/hadoop.h"
#include "storage/s3/checksum.h"
#include "tpcds/launch/kubernetes.h"
#include "tpcds/launch/shards.h"
#include "tpcds/launch/yarn.h"

#define DEFAULT_IMAGE "mr3ctl:" MR3CTL_VERSION
#define AT(field) .offset = offsetof(LaunchOptions, field)

enum { DEFAULT_THREADS = 2 };

/* clang-format off */
static const Option rows[] = {
    { .name = "on", .type = OPTION_CHOICE, AT(on), .choices = (const char *const[]){ "kubernetes", "yarn", NULL },
      .help = "Run the shards on a cluster, with 2 threads each unless --threads is given" },
    { .name = "shards", .type = OPTION_INTEGER, AT(shards), .min = 1, .max = LAUNCH_MAX_SHARDS, .placeholder = "N",
      .help = "How many shards to make (default: one for each 25 of the scale, from 2 to 1000)" },
    { .name = "parallelism", .type = OPTION_INTEGER, AT(parallelism), .min = 1, .max = LAUNCH_MAX_SHARDS,
      .placeholder = "N", .help = "The most shards at once (default: 32 on Kubernetes; what the queue allows on YARN)" },
    { .name = "image", AT(image), .placeholder = "NAME",
      .help = "For Kubernetes: what `make image` built (default: docker.mr3ctlImage, or " DEFAULT_IMAGE ")" },
    { .name = "queue", .key = "tpcds.yarnQueue", AT(queue), .placeholder = "NAME", .help = "The queue for --on yarn" },
    { .name = "job-conf", .key = "tpcds.jobConf", .type = OPTION_PAIRS, AT(job_conf),
      .help = "A Hadoop setting for the job of --on yarn" },
    { .name = "prepare", .type = OPTION_PATH, AT(prepare), .placeholder = "FILE",
      .help = "Only check and clear the way for --shards, and list in FILE those that are unfinished" },
    { .name = "among", AT(among), .placeholder = "LIST",
      .help = "With --shard I/N: write the Ith shard of such a list, as in 0-3,7" },
};
/* clang-format on */

const OptionGroup launch_group = OPTION_GROUP("Across a cluster", LaunchOptions, rows);

static const LaunchOptions *launch_options(const CommandInvocation *invocation)
{
    return options_get(invocation->options, &launch_group);
}

static void allow_only(Options *options, const void *field, bool allowed, const char *companion)
{
    if (!allowed && options_given_by_flag(options, field))
        options_complain(options, field, "this goes with %s", companion);
}

/* A secret in --job-conf would show on mapred's command line, and in the job's history. */
static void refuse_secrets(Options *options, const LaunchOptions *launch)
{
    for (guint i = 0; launch->on == LAUNCH_ON_YARN && i < launch->job_conf->len; i++) {
        const OptionPair *pair = launch->job_conf->pdata[i];
        if (secret_risk(pair->key, pair->value) >= SECRET_LIKELY)
            options_complain(options, &launch->job_conf, "%s is a secret; put it in a Hadoop credential provider",
                             pair->key);
    }
}

void launch_command_check(const CommandInvocation *invocation, const GenOptions *flags)
{
    Options *options = invocation->options;
    const LaunchOptions *launch = launch_options(invocation);
    const DatasetOptions *named = options_get(options, &dataset_group);
    const KubectlOptions *kubectl = options_get(options, &kubectl_group);
    bool launches = launch->on != LAUNCH_ON_THIS_MACHINE;
    allow_only(options, &launch->shards, launches || launch->prepare, "--on; for one shard here, write --shard I/N");
    allow_only(options, &launch->parallelism, launches, "--on");
    allow_only(options, &launch->image, launch->on == LAUNCH_ON_KUBERNETES, "--on kubernetes");
    bool uses_kubectl = launch->on == LAUNCH_ON_KUBERNETES || config_hiveserver2_is_forwarded(options);
    allow_only(options, &kubectl->context, uses_kubectl, "--on kubernetes");
    allow_only(options, &kubectl->kubeconfig, uses_kubectl, "--on kubernetes");
    allow_only(options, &launch->queue, launch->on == LAUNCH_ON_YARN, "--on yarn");
    allow_only(options, &launch->job_conf, launch->on == LAUNCH_ON_YARN, "--on yarn");
    allow_only(options, &launch->among, flags->shard != NULL, "--shard");
    refuse_secrets(options, launch);
    if (launches + !!flags->shard + !!launch->prepare > 1)
        options_complain(options, launches ? (const void *)&launch->on : &launch->prepare,
                         "give only one of --on, --shard and --prepare");
    if ((launches || launch->prepare) && !format_at(named->format)->encoder)
        options_complain(options, &named->format, "the server writes %s, so it has no shards",
                         format_name_at(named->format));
    if (launch->image && !g_regex_match_simple("\\A[!-~]+\\z", launch->image, G_REGEX_RAW, 0))
        options_complain(options, &launch->image, "write an image's name, such as registry.example.com/mr3ctl:1");
}

bool launch_command_pick_shard(const CommandInvocation *invocation, DatasetShard *shard)
{
    const char *among = launch_options(invocation)->among;
    if (!among)
        return true;
    g_autoptr(GArray) shards = launch_shards_parse(among, shard->count);
    if (!shards || shard->index >= (int)shards->len)
        return false;
    shard->index = g_array_index(shards, int, shard->index);
    return true;
}

static int shard_count(const DataRun *run)
{
    return (int)launch_options(run->invocation)->shards ?: launch_default_shards(run->target.spec.scale);
}

bool launch_command_report_unfinished(const DataRun *run, const Dataset *dataset, GError **error)
{
    int count = shard_count(run);
    g_autoptr(GArray) shards =
        launch_shards_unfinished(dataset, run->target.storage, dataset_target_tables(&run->target), count, NULL, error);
    return shards && launch_shards_report(shards, count, launch_options(run->invocation)->prepare, error);
}

/* ---- The shards' command line. They read no configuration file, so it must spell out all that was decided here. */

/* Adds nothing for a value that is NULL or empty. */
static void add_flag(GStrvBuilder *flags, const char *name, const char *value)
{
    g_autofree char *flag = value && *value ? g_strconcat("--", name, "=", value, NULL) : NULL;
    if (flag)
        g_strv_builder_add(flags, flag);
}

static void add_number(GStrvBuilder *flags, const char *name, double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    add_flag(flags, name, g_ascii_formatd(text, sizeof text, "%.10g", value));
}

/* Refuses a URL with a login in it, which must not reach a command line. `url` may be NULL. */
static bool check_endpoint(const char *url, const char *what, GError **error)
{
    g_autoptr(GUri) server = url ? http_parse_server(url, what, error) : NULL;
    return server || !url;
}

static bool add_s3_flags(GStrvBuilder *flags, const S3Settings *s3, GError **error)
{
    if (!check_endpoint(s3->endpoint, "the S3 endpoint", error))
        return false;
    add_flag(flags, "s3-endpoint", s3->endpoint);
    add_flag(flags, "s3-region", s3->region);
    add_flag(flags, "s3-addressing", storage_addressing_names[s3->addressing]);
    add_flag(flags, "s3-credentials", storage_provider_names[s3->provider]);
    add_flag(flags, "s3-encryption", s3->encryption.method);
    if (s3->checksum != S3_CHECKSUM_AUTO)
        add_flag(flags, "s3-checksum", s3_checksum_names[s3->checksum]);
    if (s3->provider != S3_PROVIDER_WEB_IDENTITY)
        return true;
    add_flag(flags, "sts-endpoint", s3->sts_endpoint);
    return check_endpoint(s3->sts_endpoint, "the STS endpoint", error);
}

static bool add_hdfs_flags(GStrvBuilder *flags, const char *uri, const HdfsSettings *hdfs, GError **error)
{
    g_auto(StorageLocation) location = { 0 };
    HadoopCluster cluster = { 0 };
    bool found = storage_location_parse(uri, &location, error) && hadoop_find_cluster(&location, hdfs, &cluster, error);
    for (guint i = 0; found && i < cluster.namenodes->len; i++) {
        g_autofree char *url = g_uri_to_string(cluster.namenodes->pdata[i]);
        add_flag(flags, "webhdfs-url", url);
    }
    hadoop_cluster_clear(&cluster);
    return found;
}

static void add_dataset_flags(GStrvBuilder *flags, const DataRun *run)
{
    g_autofree char *scale = dataset_scale_text(run->target.spec.scale);
    add_flag(flags, "scale", scale);
    add_flag(flags, "format", run->target.spec.format->name);
    if (run->target.spec.flat)
        g_strv_builder_add(flags, "--flat");
    g_autoptr(GString) tables = g_string_new(NULL);
    TABLE_SET_FOREACH (table, run->target.named_tables)
        g_string_append_printf(tables, "%s%s", tables->len ? "," : "", table->name);
    add_flag(flags, "tables", tables->str);
}

/* Unless the compression is given, shards follow the manifest, or else the version of Hive. */
static GStrv gen_flags(const DataRun *run, const GenOptions *gen)
{
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    if (gen->compression >= 0 && run->target.spec.format->compressible)
        add_flag(flags, "compression", format_compression_names[gen->compression]);
    if (dataset_target_hive_version(&run->target) == 3)
        g_strv_builder_add(flags, "--hivesrc3");
    return g_strv_builder_end(flags);
}

static void launch_clear(Launch *launch)
{
    g_strfreev(launch->flags);
    g_strfreev(launch->gen_flags);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Launch, launch_clear)

static bool check_text(char **flags, GError **error)
{
    g_autofree char *all = g_strjoinv(" ", flags);
    return g_utf8_validate(all, -1, NULL) || fail(error, ERROR_USAGE, "flags for a cluster must be UTF-8 text");
}

/* `location` is borrowed. */
static bool make_launch(Launch *launch, const DataRun *run, const GenOptions *gen, const char *location, GError **error)
{
    const Options *options = run->invocation->options;
    const StorageOptions *storage = options_get(options, &storage_group);
    StorageSettings settings;
    if (!storage_options_settle(options, location, &settings, error))
        return false;
    *launch = (Launch){
        .location = location,
        .gen_flags = gen_flags(run, gen),
        .ca_file = settings.ca_file,
        .shards = shard_count(run),
        .parallelism = (int)launch_options(run->invocation)->parallelism,
        .threads = (int)run->flags->threads ?: DEFAULT_THREADS,
    };
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    add_dataset_flags(flags, run);
    add_flag(flags, "location", location);
    add_number(flags, "threads", launch->threads);
    if (options_given(options, &storage->connections))
        add_number(flags, "storage-connections", (double)storage->connections);
    if (options_given(options, &storage->attempts))
        add_number(flags, "storage-attempts", (double)storage->attempts);
    if (options_given(options, &storage->timeout))
        add_number(flags, "storage-timeout", storage->timeout);
    if (location_on_s3(location) && !add_s3_flags(flags, &settings.s3, error))
        return false;
    if (storage_location_on_hdfs(location) && !add_hdfs_flags(flags, location, &settings.hdfs, error))
        return false;
    launch->flags = g_strv_builder_end(flags);
    return check_text(launch->flags, error);
}

/* ---- YARN */

static LaunchYarn on_yarn(const DataRun *run, const Launch *launch)
{
    const LaunchOptions *flags = launch_options(run->invocation);
    const StorageOptions *storage = options_get(run->invocation->options, &storage_group);
    return (LaunchYarn){
        .launch = launch,
        .tables = dataset_target_tables(&run->target),
        .hadoop_conf = storage->hadoop_conf,
        .queue = flags->queue,
        .settings = flags->job_conf,
    };
}

bool launch_command_run_yarn(const DataRun *run, const GenOptions *flags, const Dataset *dataset,
                             DatasetTotals written[TPCDS_TABLE_COUNT], GError **error)
{
    g_auto(Launch) launch = { 0 };
    LaunchYarn yarn = on_yarn(run, &launch);
    return make_launch(&launch, run, flags, storage_uri(run->target.storage), error) &&
           launch_yarn_run(&yarn, dataset, run->target.storage, written, error);
}

bool launch_command_describe_yarn(const DataRun *run, const GenOptions *flags, GError **error)
{
    g_autofree char *unknown = g_strdup_printf("WAREHOUSE/%s.db", run->target.database);
    g_auto(Launch) launch = { 0 };
    if (!make_launch(&launch, run, flags, run->target.storage ? storage_uri(run->target.storage) : unknown, error))
        return false;
    LaunchYarn yarn = on_yarn(run, &launch);
    g_autoptr(json_t) job = launch_yarn_describe(&yarn);
    if (run->invocation->json) {
        command_print_json(g_steal_pointer(&job));
        return true;
    }
    const json_t *words = json_object_get(job, "command");
    printf("# shards.txt lists those of the %d shards that are unfinished.\nmapred streaming", launch.shards);
    /* After those two words, the command is pairs of an option and its value. */
    for (size_t i = 2; i + 1 < json_array_size(words); i += 2) {
        g_autofree char *value = g_shell_quote(json_string_value(json_array_get(words, i + 1)) ?: "");
        printf(" \\\n    %s %s", json_string_value(json_array_get(words, i)), value);
    }
    printf("\n\n%s", json_get_text(job, "mapper"));
    return true;
}

/* ---- Kubernetes */

static LaunchStack configured_stack(const Options *options)
{
    return (LaunchStack){
        .basics = options_get(options, &config_basics_group),
        .hive = options_get(options, &config_hive_group),
        .metastore = options_get(options, &config_metastore_group),
        .login = options_get(options, &config_login_group),
        .variables = options_get(options, &config_variables_group),
    };
}

static LaunchMetastore given_metastore(const Options *options)
{
    const EndpointMetastoreFlags *flags = options_get(options, &servers_group);
    return (LaunchMetastore){
        .uri = flags->uri,
        .user = flags->user,
        .password = flags->password,
        .principal = flags->principal,
        .tls = flags->tls,
    };
}

static GStrv make_load_flags(const DataRun *run, const LaunchStack *stack, const LaunchMetastore *given, GError **error)
{
    g_autofree char *uri = launch_metastore_uri(stack, given);
    if (!uri || connection_given(run->invocation) || run->invocation->local) {
        error_set(error, ERROR_USAGE,
                  "--on kubernetes loads through the stack's Metastore, or that of --metastore; for any other server, "
                  "add --no-load and run tpcds load afterwards");
        return NULL;
    }
    g_autofree char *principal = launch_metastore_principal(stack, given);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    add_flag(builder, "database", run->target.database);
    add_flag(builder, "metastore", uri);
    add_flag(builder, "metastore-user", given->user);
    add_flag(builder, "metastore-principal", principal);
    if (given->tls)
        g_strv_builder_add(builder, "--metastore-tls");
    g_auto(GStrv) flags = g_strv_builder_end(builder);
    return check_text(flags, error) ? g_steal_pointer(&flags) : NULL;
}

static bool print_objects(const DataRun *run, const LaunchKubernetes *kube, GError **error)
{
    g_autoptr(json_t) objects = launch_kubernetes_describe(kube, error);
    if (!objects)
        return false;
    if (kube->force)
        log_warning("these Jobs would remove what is in the way, which only they can see; where this machine reaches "
                    "the location too, --dry-run without --on lists it");
    if (run->invocation->json) {
        command_print_json(json_pack("{ss ss sO}", "apiVersion", "v1", "kind", "List", "items", objects));
        return true;
    }
    g_autofree char *text = kube_to_yaml(objects);
    printf("# Each Job starts when the one before it has succeeded.\n%s", text);
    return true;
}

static bool run_jobs(const DataRun *run, const LaunchKubernetes *kube, GError **error)
{
    const CommandInvocation *invocation = run->invocation;
    g_autoptr(Kubectl) kubectl = kubectl_open(options_get(invocation->options, &kubectl_group), kube->basics->namespace,
                                              invocation->config_path ?: "no configuration file", error);
    int shards_run;
    if (!kubectl || !launch_kubernetes_run(kube, kubectl, &shards_run, error))
        return false;
    const Launch *launch = kube->launch;
    if (invocation->json) {
        command_print_json(json_pack("{ss ss si si sb sf}", "database", run->target.database, "location",
                                     launch->location, "shards", launch->shards, "shards_run", shards_run, "loaded",
                                     kube->load_flags != NULL, "seconds", data_seconds(run)));
        return true;
    }
    log_progress_clear();
    if (shards_run)
        printf("Wrote %d of the %d shards to %s.\n", shards_run, launch->shards, launch->location);
    else
        printf("Nothing is left to write to %s.\n", launch->location);
    if (kube->load_flags)
        data_print_ready(run);
    return true;
}

bool launch_command_run_kubernetes(DataRun *run, const GenOptions *flags, GError **error)
{
    const Options *options = run->invocation->options;
    LaunchStack stack = configured_stack(options);
    g_autofree char *location = launch_pod_location(&run->target, &stack, error);
    g_auto(Launch) launch = { 0 };
    if (!location || !make_launch(&launch, run, flags, location, error))
        return false;

    bool load = flags->load && !launch_location_discards(location);
    LaunchMetastore metastore = given_metastore(options);
    g_auto(GStrv) load_flags = load ? make_load_flags(run, &stack, &metastore, error) : NULL;
    if (load && !load_flags)
        return false;

    StorageSettings storage;
    if (!storage_options_settle(options, location, &storage, error))
        return false;
    g_auto(LaunchCredentials) credentials = { 0 };
    if (!launch_credentials_choose(&credentials, &stack, location, &storage.s3, load ? &metastore : NULL, error))
        return false;

    const ConfigDocker *docker = options_get(options, &config_docker_group);
    const char *configured_image = docker->mr3ctl ?: DEFAULT_IMAGE;
    LaunchKubernetes kube = {
        .launch = &launch,
        .basics = stack.basics,
        .docker = docker,
        .image = launch_options(run->invocation)->image ?: configured_image,
        .force = flags->force,
        .on_volume = launch_location_is_on_volume(location),
        .load_flags = load_flags,
        .credentials = &credentials,
    };
    if (flags->dry_run)
        return print_objects(run, &kube, error);
    return run_jobs(run, &kube, error);
}
