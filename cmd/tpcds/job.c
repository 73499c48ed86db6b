/* `tpcds job`: what `tpcds run --on kubernetes` and `tpcds fetch` run in their Pods. */
#include "cmd/flags/connection.h"
#include "cmd/flags/storage.h"
#include "cmd/tpcds/dataset_options.h"
#include "cmd/tpcds/run_job.h"
#include "tpcds/launch/kept_run.h"
#include "tpcds/launch/run_inputs.h"

typedef struct {
    char *name, *uid, *inputs, *unpack_in;
} JobOptions;

#define AT(field) .offset = offsetof(JobOptions, field), .required = true

/* clang-format off */
static const Option rows[] = {
    { .name = "name", AT(name), .placeholder = "NAME", .help = "The name under which the run is kept" },
    { .name = "uid", AT(uid), .placeholder = "UID", .help = "Tells this Job from an earlier one of that name" },
    { .name = "inputs", .type = OPTION_PATH, AT(inputs), .placeholder = "FILE", .help = "The user's files, packed" },
    { .name = "unpack-in", .type = OPTION_PATH, AT(unpack_in), .placeholder = "DIR", .help = "An empty folder for them" },
};
/* clang-format on */

static const OptionGroup job_group = OPTION_GROUP("Job", JobOptions, rows);

static void check_location(const CommandInvocation *invocation)
{
    const KeepOptions *keep = options_get(invocation->options, &keep_group);
    if (!keep->location)
        options_complain(invocation->options, &keep->location, "a value is required");
}

/* The result borrows `settings`. */
static bool find_kept(const CommandInvocation *invocation, const char *name, StorageSettings *settings,
                      LaunchKeptRun *kept, GError **error)
{
    const KeepOptions *keep = options_get(invocation->options, &keep_group);
    if (name && !launch_kept_name_is_valid(name))
        return fail(error, ERROR_USAGE, "a run's name has lower-case letters, digits, dots and hyphens");
    *kept = (LaunchKeptRun){ .location = keep->location, .name = name, .settings = settings };
    return storage_options_settle(invocation->options, keep->location, settings, error);
}

static void check_run(const CommandInvocation *invocation)
{
    const RunOptions *run = options_get(invocation->options, &run_group);
    run_command_check(invocation);
    check_location(invocation);
    if (!run->out)
        options_complain(invocation->options, &run->out, "a value is required");
}

static bool run_in_pod(const CommandInvocation *invocation, GError **error)
{
    const JobOptions *job = options_get(invocation->options, &job_group);
    StorageSettings settings;
    LaunchKeptRun kept;
    if (!find_kept(invocation, job->name, &settings, &kept, error))
        return false;
    g_autofree char *command_line = launch_inputs_unpack(job->inputs, job->unpack_in, error);
    g_auto(RunCommand) command = { 0 };
    if (!command_line || !run_command_load(&command, invocation, error))
        return false;
    OdbcTarget *target = connection_resolve(invocation, error);
    if (!target || !run_command_set_target(&command, invocation, target, error))
        return false;
    /* The record shows what the user typed. */
    g_free(command.plan.command);
    command.plan.command = g_steal_pointer(&command_line);
    return launch_kept_execute(&kept, job->uid, &command.plan, error);
}

static bool send_names(const LaunchKeptRun *kept, GError **error)
{
    g_auto(GStrv) names = launch_kept_list(kept, error);
    for (char **name = names; name && *name; name++)
        puts(*name);
    return names != NULL;
}

static bool send_kept(const CommandInvocation *invocation, GError **error)
{
    StorageSettings settings;
    LaunchKeptRun kept;
    if (!find_kept(invocation, invocation->arguments[0], &settings, &kept, error))
        return false;
    if (!kept.name)
        return send_names(&kept, error);
    g_autoptr(LaunchPack) pack = launch_kept_read(&kept, error);
    if (!pack)
        return false;
    g_autoptr(GBytes) bytes = launch_pack_encode(pack);
    g_autofree char *text = g_base64_encode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    puts(text);
    return true;
}

static const Command command_run = {
    .name = "run",
    .summary = "Run queries, keeping the results elsewhere, and resume what is kept there",
    .groups = COMMAND_GROUPS(&job_group, &keep_group, &run_group, &dataset_group, CONNECTION_GROUPS, STORAGE_GROUPS),
    .check = check_run,
    .run = run_in_pod,
};

static const Command command_send = {
    .name = "send",
    .summary = "Print a kept run, packed and in base 64, or the names of all",
    .arguments = "[NAME]",
    .max_arguments = 1,
    .groups = COMMAND_GROUPS(&keep_group, &config_basics_group, &config_login_group, STORAGE_GROUPS),
    .check = check_location,
    .run = send_kept,
};

const Command command_tpcds_job = {
    .name = "job",
    .summary = "What the Pods of run --on kubernetes and of fetch do; not for use by hand",
    .children = COMMAND_CHILDREN(&command_run, &command_send),
};
