#include "cmd/tpcds/launch.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "base/log.h"
#include "base/secret.h"
#include "storage/hadoop.h"
#include "storage/s3_checksum.h"
#include "tpcds/launch/kubernetes.h"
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

static const LaunchOptions *launch_options(const Invocation *invocation)
{
    return options_get(invocation->options, &launch_group);
}

static void allow_only(Options *options, const void *field, bool allowed, const char *companion)
{
    if (!allowed && options_given_by_flag(options, field))
        options_complain(options, field, "this goes with %s", companion);
}

/* They would stand on mapred's command line, and in the job's history. */
static void refuse_secrets(Options *options, const LaunchOptions *launch)
{
    for (guint i = 0; launch->on == ON_YARN && i < launch->job_conf->len; i++) {
        const OptionPair *pair = launch->job_conf->pdata[i];
        if (secret_risk(pair->key, pair->value) >= SECRET_LIKELY)
            options_complain(options, &launch->job_conf, "%s is a secret; put it in a Hadoop credential provider",
                             pair->key);
    }
}

void launch_check(const Invocation *invocation, const GenOptions *flags)
{
    Options *options = invocation->options;
    const LaunchOptions *launch = launch_options(invocation);
    const DatasetOptions *named = options_get(options, &dataset_group);
    const KubectlOptions *kubectl = options_get(options, &kubectl_group);
    bool launches = launch->on != ON_THIS_MACHINE;
    allow_only(options, &launch->shards, launches || launch->prepare, "--on; for one shard here, write --shard I/N");
    allow_only(options, &launch->parallelism, launches, "--on");
    allow_only(options, &launch->image, launch->on == ON_KUBERNETES, "--on kubernetes");
    bool uses_kubectl = launch->on == ON_KUBERNETES || config_hiveserver2_is_forwarded(options);
    allow_only(options, &kubectl->context, uses_kubectl, "--on kubernetes");
    allow_only(options, &kubectl->kubeconfig, uses_kubectl, "--on kubernetes");
    allow_only(options, &launch->queue, launch->on == ON_YARN, "--on yarn");
    allow_only(options, &launch->job_conf, launch->on == ON_YARN, "--on yarn");
    allow_only(options, &launch->among, flags->shard != NULL, "--shard");
    refuse_secrets(options, launch);
    if (launches + !!flags->shard + !!launch->prepare > 1)
        options_complain(options, launches ? (const void *)&launch->on : &launch->prepare,
                         "give only one of --on, --shard and --prepare");
    if ((launches || launch->prepare) && named->format == DATASET_RCFILE)
        options_complain(options, &named->format, "the server writes rcfile, so it has no shards");
    if (launch->image && !g_regex_match_simple("\\A[!-~]+\\z", launch->image, G_REGEX_RAW, 0))
        options_complain(options, &launch->image, "write an image's name, such as registry.example.com/mr3ctl:1");
}

bool launch_pick_shard(const Invocation *invocation, DatasetShard *shard)
{
    const char *among = launch_options(invocation)->among;
    g_autoptr(GArray) shards = among ? shards_parse(among, shard->count) : NULL;
    if (!shards || shard->index >= (int)shards->len)
        return !among;
    shard->index = g_array_index(shards, int, shard->index);
    return true;
}

static int shard_count(const DataRun *run)
{
    return (int)launch_options(run->invocation)->shards ?: launch_default_shards(run->spec.scale);
}

bool launch_report_unfinished(const DataRun *run, const Dataset *dataset, GError **error)
{
    int count = shard_count(run);
    g_autoptr(GArray) shards =
        shards_unfinished(dataset, run->storage, run->tables ?: TABLE_SET_ALL, count, NULL, error);
    if (!shards)
        return false;
    g_autofree char *list = shards_text(shards);
    g_autofree char *everything = g_strdup_printf("0-%d", count - 1);
    const char *report = strlen(list) < KUBE_REPORT_LIMIT ? list : everything;
    log_info("Unfinished, of %d shards: %s", count, list);

    /* In a Pod the file is a mount point, which cannot be replaced. */
    const char *path = launch_options(run->invocation)->prepare;
    int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (file < 0)
        return fail_errno(error, "cannot write %s", path);
    bool written = (lseek(file, 0, SEEK_END) <= 0 || fail(error, ERROR_USAGE, "%s is not empty; remove it", path)) &&
                   file_write_all(file, report, strlen(report), path, error);
    close(file);
    return written;
}

/* ---- The shards' command line. They read no configuration file, so it says all that was decided here. */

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

/* One with a login in it must not reach a command line. */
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
    g_auto(Location) location = { 0 };
    HadoopCluster cluster = { 0 };
    bool found = location_parse(uri, &location, error) && hadoop_find_cluster(&location, hdfs, &cluster, error);
    for (guint i = 0; found && i < cluster.namenodes->len; i++) {
        g_autofree char *url = g_uri_to_string(cluster.namenodes->pdata[i]);
        add_flag(flags, "webhdfs-url", url);
    }
    hadoop_cluster_clear(&cluster);
    return found;
}

static void add_dataset_flags(GStrvBuilder *flags, const DataRun *run)
{
    g_autofree char *scale = dataset_scale_text(run->spec.scale);
    add_flag(flags, "scale", scale);
    add_flag(flags, "format", dataset_format_names[run->spec.format]);
    if (run->spec.flat)
        g_strv_builder_add(flags, "--flat");
    g_autoptr(GString) tables = g_string_new(NULL);
    TABLE_SET_FOREACH (table, run->tables)
        g_string_append_printf(tables, "%s%s", tables->len ? "," : "", table->name);
    add_flag(flags, "tables", tables->str);
}

/* Unless the compression is given, shards follow the manifest, or else the version of Hive. */
static GStrv gen_flags(const DataRun *run, const GenOptions *gen)
{
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    if (gen->compression >= 0 && format_find(dataset_format_names[run->spec.format])->compressible)
        add_flag(flags, "compression", compression_names[gen->compression]);
    if (data_hive_version(run) == 3)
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
    bool known = (!location_on_s3(location) || add_s3_flags(flags, &settings.s3, error)) &&
                 (!location_on_hdfs(location) || add_hdfs_flags(flags, location, &settings.hdfs, error));
    launch->flags = g_strv_builder_end(flags);
    return known && check_text(launch->flags, error);
}

/* ---- YARN */

static YarnLaunch on_yarn(const DataRun *run, const Launch *launch)
{
    const LaunchOptions *flags = launch_options(run->invocation);
    const StorageOptions *storage = options_get(run->invocation->options, &storage_group);
    return (YarnLaunch){ launch, run->tables ?: TABLE_SET_ALL, storage->hadoop_conf, flags->queue, flags->job_conf };
}

bool launch_on_yarn(DataRun *run, const GenOptions *flags, const Dataset *dataset,
                    DatasetTotals written[TPCDS_TABLE_COUNT], GError **error)
{
    g_auto(Launch) launch = { 0 };
    YarnLaunch yarn = on_yarn(run, &launch);
    return make_launch(&launch, run, flags, storage_uri(run->storage), error) &&
           yarn_run(&yarn, dataset, run->storage, written, error);
}

bool launch_describe_yarn(DataRun *run, const GenOptions *flags, GError **error)
{
    g_autofree char *unknown = g_strdup_printf("WAREHOUSE/%s.db", run->database);
    g_auto(Launch) launch = { 0 };
    if (!make_launch(&launch, run, flags, run->storage ? storage_uri(run->storage) : unknown, error))
        return false;
    YarnLaunch yarn = on_yarn(run, &launch);
    g_autoptr(json_t) job = yarn_describe(&yarn);
    if (run->invocation->json) {
        command_print_json(g_steal_pointer(&job));
        return true;
    }
    const json_t *words = json_object_get(job, "command");
    printf("# shards.txt lists those of the %d shards that are unfinished.\nmapred streaming", launch.shards);
    for (size_t i = 2; i + 1 < json_array_size(words); i += 2) {
        g_autofree char *value = g_shell_quote(json_string_value(json_array_get(words, i + 1)) ?: "");
        printf(" \\\n    %s %s", json_string_value(json_array_get(words, i)), value);
    }
    printf("\n\n%s", json_get_text(job, "mapper"));
    return true;
}

/* ---- Kubernetes */

static bool is_on_volume(const char *location)
{
    return g_regex_match_simple("^(file:(//)?)?/opt/mr3-run/work-dir/", location, G_REGEX_RAW, 0) &&
           !g_regex_match_simple("/\\.\\.(/|$)", location, G_REGEX_RAW, 0);
}

static bool is_null(const char *location)
{
    return g_strcmp0(g_uri_peek_scheme(location), "null") == 0;
}

/* As the Pods name it, and in one spelling, since the Jobs are named after it. */
static char *cluster_location(DataRun *run, GError **error)
{
    const ConfigBasics *basics = options_get(run->invocation->options, &config_basics_group);
    g_autofree char *location = data_configured_location(run);
    if (!location) {
        error_set(error, ERROR_USAGE,
                  "--on kubernetes needs --location, or basics.warehouseDir in a configuration file");
        return NULL;
    }
    /* Opening contacts nothing. Hadoop's files, which the Pods lack, may complete the location. */
    if (location_on_hdfs(location) || is_null(location))
        return data_open_storage(run, error) ? g_strdup(storage_uri(run->storage)) : NULL;
    g_auto(Location) parts = { 0 };
    if (location_on_s3(location))
        return location_parse(location, &parts, error) ? location_text(&parts) : NULL;
    if (is_on_volume(location) && basics->volume_mode != CONFIG_VOLUME_NONE)
        return g_canonicalize_filename(strstr(location, "/opt/"), NULL);
    error_set(error, ERROR_USAGE,
              "Pods cannot write to %s; give a --location on S3, on HDFS, or on the stack's volume under "
              "/opt/mr3-run/work-dir/",
              location);
    data_explain_location(run, error);
    return NULL;
}

static bool uses_kerberos(const Options *options)
{
    return ((const ConfigHive *)options_get(options, &config_hive_group))->authentication == CONFIG_AUTH_KERBEROS;
}

/* The stack's principal is meant for the stack's Metastore alone. */
static char *metastore_principal(const Options *options)
{
    const MetastoreOptions *flags = options_get(options, &servers_group);
    const ConfigMetastore *metastore = options_get(options, &config_metastore_group);
    const ConfigBasics *basics = options_get(options, &config_basics_group);
    if (flags->principal || flags->user || flags->uri)
        return g_strdup(flags->principal);
    if (metastore->principal || !uses_kerberos(options))
        return g_strdup(metastore->principal);
    return g_strdup_printf("hive/hiveserver2-internal.%s.svc.cluster.local@%s", basics->namespace,
                           basics->kerberos.realm ?: "");
}

static GStrv load_flags(const DataRun *run, GError **error)
{
    const Options *options = run->invocation->options;
    const MetastoreOptions *given = options_get(options, &servers_group);
    const ConfigMetastore *metastore = options_get(options, &config_metastore_group);
    g_autofree char *uri = g_strdup(given->uri) ?: config_metastore_uri(metastore)
                                                ?: config_metastore_cluster_uri(options_get(options, &config_basics_group), metastore);
    if (!uri || !g_str_has_prefix(uri, "thrift://") || connection_given(run->invocation) || run->invocation->local) {
        error_set(error, ERROR_USAGE,
                  "--on kubernetes loads through the stack's Metastore, or that of --metastore; for any other server, "
                  "add --no-load and run tpcds load afterwards");
        return NULL;
    }
    g_autofree char *principal = metastore_principal(options);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    add_flag(builder, "database", run->database);
    add_flag(builder, "metastore", uri);
    add_flag(builder, "metastore-user", given->user);
    add_flag(builder, "metastore-principal", principal);
    if (given->tls)
        g_strv_builder_add(builder, "--metastore-tls");
    g_auto(GStrv) flags = g_strv_builder_end(builder);
    return check_text(flags, error) ? g_steal_pointer(&flags) : NULL;
}

/* The Pods get the stack's keys. Those in this shell's environment may be the user's own, and stay here. */
static bool choose_credentials(KubeLaunch *kube, const Options *options, GError **error)
{
    const char *location = kube->launch->location;
    const MetastoreOptions *metastore = options_get(options, &servers_group);
    const ConfigLogin *login = options_get(options, &config_login_group);
    kube->metastore_ca_file = kube->load_flags && metastore->tls ? login->ca_file : NULL;
    if (kube->load_flags && metastore->user)
        json_object_set_new(kube->variables, "MR3CTL_METASTORE_PASSWORD", json_string(metastore->password));

    StorageSettings storage;
    if (!storage_options_settle(options, location, &storage, error))
        return false;
    kube->as_worker = storage.s3.provider == S3_PROVIDER_WEB_IDENTITY || storage.s3.provider == S3_PROVIDER_CONTAINER;
    const S3Encryption *encryption = &storage.s3.encryption;
    if (encryption->key)
        json_object_set_new(kube->variables, STORAGE_KMS_KEY_VARIABLE, json_string(encryption->key));
    if (encryption->context)
        json_object_set_new(kube->variables, STORAGE_KMS_CONTEXT_VARIABLE, json_string(encryption->context));
    if (location_on_s3(location) && storage.s3.provider == S3_PROVIDER_KEYS) {
        static const char *const names[] = { "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN" };
        const ConfigVariables *variables = options_get(options, &config_variables_group);
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
            json_object_set_new(kube->variables, names[i], json_string(config_variable(variables, names[i])));
        if (!config_variable(variables, names[0]) || !config_variable(variables, names[1]))
            return fail(error, ERROR_USAGE,
                        "the Pods need %s and %s under secret.secretEnvVars; a value may be "
                        "{env: NAME}",
                        names[0], names[1]);
    }

    g_autofree char *principal = kube->load_flags ? metastore_principal(options) : NULL;
    if (!principal && !(uses_kerberos(options) && location_on_hdfs(location)))
        return true;
    kube->principal = login->principal;
    kube->keytab = login->keytab;
    return login->keytab ||
           fail(error, ERROR_USAGE, "the Pods need a Kerberos login; set hive.login.keytab and hive.login.principal");
}

static bool print_objects(const DataRun *run, const KubeLaunch *kube, GError **error)
{
    g_autoptr(json_t) objects = kubernetes_describe(kube, error);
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

static bool run_jobs(const DataRun *run, const KubeLaunch *kube, GError **error)
{
    const Invocation *invocation = run->invocation;
    g_autoptr(Kubectl) kubectl = kubectl_open(options_get(invocation->options, &kubectl_group), kube->basics->namespace,
                                              invocation->config_path ?: "no configuration file", error);
    int shards_run;
    if (!kubectl || !kubernetes_run(kube, kubectl, &shards_run, error))
        return false;
    const Launch *launch = kube->launch;
    if (invocation->json) {
        command_print_json(json_pack("{ss ss si si sb sf}", "database", run->database, "location", launch->location,
                                     "shards", launch->shards, "shards_run", shards_run, "loaded",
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

bool launch_on_kubernetes(DataRun *run, const GenOptions *flags, GError **error)
{
    const Options *options = run->invocation->options;
    g_autofree char *location = cluster_location(run, error);
    g_auto(Launch) launch = { 0 };
    if (!location || !make_launch(&launch, run, flags, location, error))
        return false;
    g_auto(GStrv) loading = NULL;
    if (flags->load && !is_null(location) && !(loading = load_flags(run, error)))
        return false;
    g_autoptr(json_t) variables = json_object();
    const ConfigDocker *docker = options_get(options, &config_docker_group);
    KubeLaunch kube = {
        .launch = &launch,
        .basics = options_get(options, &config_basics_group),
        .docker = docker,
        .image = launch_options(run->invocation)->image ?: docker->mr3ctl ?: DEFAULT_IMAGE,
        .force = flags->force,
        .on_volume = is_on_volume(location),
        .load_flags = loading,
        .variables = variables,
    };
    return choose_credentials(&kube, options, error) && (flags->dry_run ? print_objects : run_jobs)(run, &kube, error);
}
