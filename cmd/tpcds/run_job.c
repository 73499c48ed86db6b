/* `tpcds run --on kubernetes`, and `tpcds fetch`. job.c has their counterparts in the Pods. */
#include "cmd/tpcds/run_job.h"

#include "base/for_each.h"
#include "base/interrupt.h"
#include "base/log.h"
#include "base/secret.h"
#include "cmd/flags/connection.h"
#include "cmd/flags/storage.h"
#include "cmd/tpcds/dataset_options.h"
#include "cmd/tpcds/report.h"
#include "options/spell.h"
#include "storage/location.h"
#include "tpcds/launch/fetch.h"
#include "tpcds/launch/kept_run.h"
#include "tpcds/launch/run_inputs.h"
#include "tpcds/launch/run_job.h"

/* When a node is drained, HiveServer2 may have to start again along with the Pod. */
enum { DEFAULT_RECONNECT_SECONDS = 600 };

typedef struct {
    int on; /* -1 for this machine */
    char *schedule;
    bool dry_run;
} RunJobOptions;

typedef struct {
    char *out;
} FetchOptions;

#define AT(field) .offset = offsetof(RunJobOptions, field)

/* clang-format off */
static const Option job_rows[] = {
    { .name = "on", .type = OPTION_CHOICE, AT(on), .choices = (const char *const[]){ "kubernetes", NULL },
      .help = "Run as a Job beside the stack's HiveServer2, which goes on without this machine" },
    { .name = "schedule", AT(schedule), .placeholder = "CRON",
      .help = "Make a CronJob that runs at these times, such as '0 2 * * *'" },
    { .name = "dry-run", .type = OPTION_FLAG, AT(dry_run), .help = "Print the Job, and contact nothing" },
};

static const Option keep_rows[] = {
    { .name = "keep-in", .key = "tpcds.keepIn", .offset = offsetof(KeepOptions, location), .placeholder = "LOCATION",
      .help = "Where Jobs keep the results of runs: on S3, or on the stack's volume (default: "
              LAUNCH_VOLUME_FOLDER "mr3ctl-runs)" },
};

static const Option fetch_rows[] = {
    { .name = "out", .type = OPTION_PATH, .offset = offsetof(FetchOptions, out), .fallback = "results",
      .placeholder = "DIR", .help = "The folder in which each run gets a folder of its name" },
};
/* clang-format on */

const OptionGroup run_job_group = OPTION_GROUP("In a cluster", RunJobOptions, job_rows);
const OptionGroup keep_group = OPTION_GROUP("Kept results", KeepOptions, keep_rows);
static const OptionGroup fetch_group = OPTION_GROUP("Fetching", FetchOptions, fetch_rows);

bool run_job_is_wanted(const CommandInvocation *invocation)
{
    const RunJobOptions *job = options_get(invocation->options, &run_job_group);
    return job->on >= 0;
}

static void refuse_flags(Options *options, const void *const *fields, const char *reason)
{
    for (; *fields; fields++) {
        if (options_given_by_flag(options, *fields))
            options_complain(options, *fields, "%s", reason);
    }
}

#define FIELDS(...) ((const void *const[]){ __VA_ARGS__, NULL })

void run_job_check(const CommandInvocation *invocation)
{
    Options *options = invocation->options;
    const RunJobOptions *job = options_get(options, &run_job_group);
    const KeepOptions *keep = options_get(options, &keep_group);
    const RunOptions *run = options_get(options, &run_group);
    pod_flags_check(options, run_job_is_wanted(invocation));
    if (!run_job_is_wanted(invocation)) {
        refuse_flags(options, FIELDS(&job->schedule, &job->dry_run, &keep->location), "this goes with --on kubernetes");
        return;
    }
    refuse_flags(options, FIELDS(&run->before), "cannot go with --on kubernetes, whose Pod has none of your programs");
    if (invocation->local || connection_given(invocation) || connection_engine(invocation) != CONFIG_ENGINE_HIVE)
        options_complain(
            options, &job->on,
            "a Job runs on the stack's own HiveServer2; drop --engine, --local, --url, --dsn, --odbc or $MR3CTL_URL");
    if (!job->schedule)
        return;
    refuse_flags(options, FIELDS(&run->out, &run->resume), "cannot go with --schedule; `tpcds fetch` gets the results");
    if (!g_regex_match_simple("\\A(@[ -~]+|[!-~]+( +[!-~]+){4})\\z", job->schedule, G_REGEX_RAW, 0))
        options_complain(options, &job->schedule, "write cron's five fields in quotes, such as '0 2 * * *'");
}

/* ---- The place of the results */

typedef struct {
    char *location;
    Options *storage; /* NULL unless the location is on S3 */
    LaunchStack stack;
    PodSetup *reader;
} Place;

static void place_clear(Place *place)
{
    pod_setup_free(place->reader);
    options_free(place->storage);
    g_free(place->location);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Place, place_clear)

/* The settings of S3 are read only now, so that other runs do not need its keys to be at hand. */
static bool find_place(Place *place, const CommandInvocation *invocation, GError **error)
{
    const KeepOptions *keep = options_get(invocation->options, &keep_group);
    place->stack.basics = options_get(invocation->options, &config_basics_group);
    place->stack.hive = options_get(invocation->options, &config_hive_group);
    place->location = launch_results_location(keep->location, place->stack.basics, error);
    if (!place->location)
        return false;
    if (!g_utf8_validate(place->location, -1, NULL))
        return fail(error, ERROR_USAGE, "--keep-in must be UTF-8 text");
    if (location_on_s3(place->location)) {
        place->storage = command_read_groups(
            invocation, COMMAND_GROUPS(&config_basics_group, &config_login_group, STORAGE_GROUPS), error);
        if (!place->storage)
            return false;
        place->stack.variables = options_get(place->storage, &config_variables_group);
        place->stack.variable_options = place->storage;
    }
    PodRequest request = { .location = place->location, .stack = &place->stack, .storage = place->storage };
    place->reader = pod_setup_new(invocation, &request, error);
    return place->reader != NULL;
}

/* ---- The Job's command line */

static double reconnect_seconds(const Options *options)
{
    const RunOptions *run = options_get(options, &run_group);
    return options_given(options, &run->reconnect) ? run->reconnect : DEFAULT_RECONNECT_SECONDS;
}

/* A flag that names the data insists on it, so only what the run insists on here becomes one. */
static void add_data_flags(GStrvBuilder *flags, const Options *options, const TpcdsDataChoice *data)
{
    const DatasetOptions *dataset = options_get(options, &dataset_group);
    options_spell(options, &dataset->database, flags);
    if (!data->scale_is_default)
        options_spell(options, &dataset->scale, flags);
    if (data->format >= 0)
        options_spell(options, &dataset->format, flags);
    if (data->table_format >= 0)
        options_spell(options, &dataset->table_format, flags);
    if (data->compression >= 0)
        options_spell(options, &dataset->compression, flags);
    if (data->flat)
        options_spell(options, &dataset->flat, flags);
}

static void add_script_flag(GStrvBuilder *flags, const char *flag, const char *folder, const char *own_path)
{
    if (!own_path)
        return;
    g_autofree char *name = g_path_get_basename(own_path);
    g_autofree char *path = g_build_filename(LAUNCH_POD_SCRATCH, folder, name, NULL);
    pod_flags_add(flags, flag, path);
}

static GStrv make_flags(const CommandInvocation *invocation, const RunCommand *command, GError **error)
{
    const Options *options = invocation->options;
    const RunOptions *run = options_get(options, &run_group);
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    options_spell_group(options, &run_group,
                        FIELDS(&run->query_dir, &run->init, &run->setup, &run->cleanup, &run->tags,
                               &run->validate_against, &run->variables, &run->reconnect, &run->out, &run->resume,
                               &run->amprocess),
                        flags);
    pod_flags_add_number(flags, "reconnect", reconnect_seconds(options));
    add_data_flags(flags, options, &command->data);
    if (connection_hive_version(invocation))
        g_strv_builder_add(flags, connection_hive_version(invocation) == 3 ? "--hivesrc3" : "--hivesrc4");

    if (run->query_dir)
        pod_flags_add(flags, "query-dir", LAUNCH_POD_SCRATCH "/" LAUNCH_INPUT_QUERIES);
    add_script_flag(flags, "init", LAUNCH_INPUT_INIT, run->init);
    add_script_flag(flags, "setup", LAUNCH_INPUT_SETUP, run->setup);
    add_script_flag(flags, "cleanup", LAUNCH_INPUT_CLEANUP, run->cleanup);
    FOR_EACH (const OptionPair, tag, run->tags) {
        g_autofree char *text = g_strjoin("=", tag->key, secret_show(tag->key, tag->value), NULL);
        pod_flags_add(flags, "tag", text);
    }
    if (run->validate_against)
        pod_flags_add(flags, "validate-against", LAUNCH_POD_SCRATCH "/" LAUNCH_INPUT_ANSWERS);
    return pod_flags_end(flags, error);
}

static PodSetup *set_up_pod(const CommandInvocation *invocation, Place *place, const RunCommand *command,
                            GError **error)
{
    const RunOptions *run = options_get(invocation->options, &run_group);
    place->stack.login = options_get(invocation->options, &config_login_group);
    PodRequest request = {
        .location = place->location,
        .stack = &place->stack,
        .storage = place->storage,
        .uses_hiveserver2 = true,
        .hiveserver2_wait = reconnect_seconds(invocation->options),
    };
    g_autoptr(PodSetup) setup = pod_setup_new(invocation, &request, error);
    if (!setup || !launch_credentials_add_pairs(&setup->credentials, "tpcds.hivevar", run->variables, error))
        return NULL;
    if (command->data.scale_is_default && command->data.scale > 0)
        json_object_set_new(setup->credentials.config, "tpcds.scale", json_real(command->data.scale));
    return g_steal_pointer(&setup);
}

/* ---- Running */

static bool print_objects(const CommandInvocation *invocation, const LaunchRun *run, GError **error)
{
    g_autoptr(json_t) objects = launch_run_describe(run, error);
    if (objects)
        pod_print_objects(invocation, objects, "The Secret holds the logins, the settings and your files.");
    return objects != NULL;
}

static bool schedule(const CommandInvocation *invocation, const LaunchRun *run, const Kubectl *kubectl, GError **error)
{
    if (!launch_run_schedule(run, kubectl, error))
        return false;
    if (invocation->json)
        command_print_json(json_pack("{ss ss ss}", "cron_job", LAUNCH_RUN_CRON_JOB, "schedule", run->schedule,
                                     "location", run->pod->location));
    else
        printf("CronJob " LAUNCH_RUN_CRON_JOB " runs at '%s', and keeps the results in %s.\n"
               "`mr3ctl tpcds fetch` brings them back.\n",
               run->schedule, run->pod->location);
    return true;
}

/* Whatever stopped the run, what it measured is shown. */
static bool run_and_report(const CommandInvocation *invocation, const LaunchRun *run, const Kubectl *kubectl,
                           GError **error)
{
    g_autoptr(RunRecord) record = NULL;
    bool succeeded = launch_run_execute(run, kubectl, &record, error);
    if (!record)
        return false;
    bool shown = report_show_run(invocation, record, succeeded ? error : NULL);
    /* After a refusal the same command would only be refused again. */
    if (!record->header->finished && !(error && error_is(*error, ERROR_USAGE)))
        log_info("To finish the run, give the same command with --resume --out %s", record->folder);
    return succeeded && shown;
}

/* The plan needs a target to learn which of its values are secret. This one has the settings, and no server. */
static OdbcTarget *describe_target(const CommandInvocation *invocation)
{
    OdbcTarget *target = odbc_target_new();
    target->settings = connection_read_request(invocation).settings;
    return target;
}

bool run_job_launch(const CommandInvocation *invocation, RunCommand *command, GError **error)
{
    const RunJobOptions *job = options_get(invocation->options, &run_job_group);
    g_auto(Place) place = { 0 };
    if (!run_command_set_target(command, invocation, describe_target(invocation), error) ||
        !find_place(&place, invocation, error))
        return false;
    g_autoptr(PodSetup) setup = set_up_pod(invocation, &place, command, error);
    g_auto(GStrv) flags = setup ? make_flags(invocation, command, error) : NULL;
    g_autoptr(LaunchPack) inputs = flags ? launch_inputs_gather(&command->plan, &command->inputs, error) : NULL;
    if (!inputs)
        return false;

    LaunchRun run = {
        .pod = &setup->pod,
        .reader = &place.reader->pod,
        .plan = &command->plan,
        .flags = flags,
        .inputs = inputs,
        .schedule = job->schedule,
    };
    if (job->dry_run)
        return print_objects(invocation, &run, error);
    g_autoptr(Kubectl) kubectl = pod_open_kubectl(invocation, error);
    if (!kubectl)
        return false;
    if (job->schedule)
        return schedule(invocation, &run, kubectl, error);
    return run_and_report(invocation, &run, kubectl, error);
}

/* ---- tpcds fetch */

static void check_fetch(const CommandInvocation *invocation)
{
    pod_flags_check(invocation->options, true);
}

static void print_fetched(const CommandInvocation *invocation, const GPtrArray *records)
{
    g_autoptr(json_t) runs = json_array();
    log_progress_clear();
    for (guint i = 0; i < records->len; i++) {
        const LaunchFetched *run = records->pdata[i];
        g_autofree char *folder = g_utf8_make_valid(run->folder, -1);
        json_array_append_new(runs,
                              json_pack("{ss ss sb}", "name", run->name, "folder", folder, "finished", run->finished));
        if (!invocation->json)
            printf("%s%s\n", run->folder, run->finished ? "" : "  (not finished)");
    }
    if (invocation->json)
        command_print_json(json_pack("{sO}", "runs", runs));
}

static bool run_fetch(const CommandInvocation *invocation, GError **error)
{
    const FetchOptions *flags = options_get(invocation->options, &fetch_group);
    for (char **name = invocation->arguments; *name; name++) {
        if (!launch_kept_name_is_valid(*name))
            return fail(error, ERROR_USAGE, "a run has the name of its Job, such as tpcds-run-20270102-093000-1f3a");
    }
    g_auto(Place) place = { 0 };
    g_autoptr(Kubectl) kubectl = find_place(&place, invocation, error) ? pod_open_kubectl(invocation, error) : NULL;
    if (!kubectl)
        return false;
    interrupt_catch();
    g_autoptr(GPtrArray) runs = launch_fetch(&place.reader->pod, kubectl, invocation->arguments, flags->out, error);
    if (!runs)
        return false;
    if (runs->len == 0)
        log_info("No run is kept in %s", place.location);
    print_fetched(invocation, runs);
    return true;
}

const Command command_tpcds_fetch = {
    .name = "fetch",
    .summary = "Bring back the results that runs on Kubernetes have kept",
    .description = "Each NAME is that of a run's Job. With none, it brings back every run that is not yet here whole.",
    .examples = "mr3ctl tpcds fetch\n"
                "mr3ctl tpcds fetch tpcds-run-20270102-093000-1f3a --keep-in s3a://bucket/runs",
    .arguments = "[NAME...]",
    .max_arguments = UINT_MAX,
    .groups =
        COMMAND_GROUPS(&fetch_group, &keep_group, POD_GROUPS, &config_basics_group, &config_hive_group, &kubectl_group),
    .check = check_fetch,
    .run = run_fetch,
};
