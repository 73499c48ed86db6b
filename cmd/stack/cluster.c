/* The subcommands of `stack` that talk to a cluster. */
#include "stack/cluster.h"
#include "base/log.h"
#include "cmd/flags/connection.h"
#include "cmd/stack/shared.h"
#include "stack/status.h"
#include "stack/wait.h"

typedef struct {
    bool wait, force, show_secrets, delete_data;
    double timeout;
} ClusterOptions;

typedef struct {
    bool enabled;
    char *user, *password;
} StatementOptions;

#define AT(field) .offset = offsetof(ClusterOptions, field)

/* clang-format off */
static const Option apply_rows[] = {
    { .name = "wait", .type = OPTION_FLAG, AT(wait), .help = "Return when the stack is ready, or cannot start" },
    { .name = "timeout", .type = OPTION_DURATION, AT(timeout), .fallback = "20m",
      .help = "How long to wait for old Pods to go, and again for new ones to be ready" },
    { .name = "force", .type = OPTION_FLAG, AT(force),
      .help = "Take over objects that mr3ctl did not make, or made with another secrets file; give up load balancers" },
};

static const Option status_rows[] = {
    { .name = "show-secrets", .type = OPTION_FLAG, AT(show_secrets), .help = "Print the generated passwords" },
};

static const Option delete_rows[] = {
    { .name = "delete-data", .type = OPTION_FLAG, AT(delete_data), .help = "Delete the volume and its claim too, and mr3ctl's Jobs that use them" },
    { .name = "timeout", .type = OPTION_DURATION, AT(timeout), .fallback = "10m",
      .help = "How long to wait for the objects to go" },
};

static const Option restart_rows[] = {
    { .name = "wait", .type = OPTION_FLAG, AT(wait), .help = "Return when the stack is ready again, or cannot start" },
    { .name = "timeout", .type = OPTION_DURATION, AT(timeout), .fallback = "20m",
      .help = "How long to wait for old Pods to go, and again for new ones to be ready" },
};

static const Option statement_rows[] = {
    { .name = "statement", .type = OPTION_FLAG, .offset = offsetof(StatementOptions, enabled), .fallback = "true",
      .help = "Run none, and look only at the Pods" },
    { .name = "user", .env = "MR3CTL_USER", .offset = offsetof(StatementOptions, user), .placeholder = "NAME",
      .help = "The user who runs it, if not hive.login.userName" },
    { .name = "password", .env = "MR3CTL_PASSWORD", .offset = offsetof(StatementOptions, password), .secret = true,
      .help = "That user's password" },
};
/* clang-format on */

static const OptionGroup apply_group = OPTION_GROUP("Flags", ClusterOptions, apply_rows);
static const OptionGroup status_group = OPTION_GROUP("Flags", ClusterOptions, status_rows);
static const OptionGroup delete_group = OPTION_GROUP("Flags", ClusterOptions, delete_rows);
static const OptionGroup restart_group = OPTION_GROUP("Flags", ClusterOptions, restart_rows);
static const OptionGroup statement_group =
    OPTION_GROUP("The statement that shows readiness", StatementOptions, statement_rows);

/* The groups of a command that tells whether the stack is ready. */
#define READINESS_GROUPS &statement_group, &kubectl_group, &config_login_group, STACK_GROUPS

/* Fills `server` in for the stack's own HiveServer2, whatever MR3CTL_URL says. Returns it, or NULL for no statement. */
static const EndpointRequest *read_server(const CommandInvocation *invocation, EndpointRequest *server)
{
    const Options *options = invocation->options;
    const StatementOptions *flags = options_get(options, &statement_group);
    *server = (EndpointRequest){
        .user = { .text = flags->user, .by_flag = options_given_by_flag(options, &flags->user) },
        .password = { .text = flags->password, .by_flag = options_given_by_flag(options, &flags->password) },
        .config = connection_read_config(invocation),
        .kubectl = options_get(options, &kubectl_group),
    };
    return flags->enabled ? server : NULL;
}

static bool wait_until_ready(const CommandInvocation *invocation, const Kubectl *kubectl, const Stack *stack,
                             double timeout, GError **error)
{
    EndpointRequest request;
    const EndpointRequest *server = read_server(invocation, &request);
    if (!stack_wait_until_ready(kubectl, stack, server, timeout, error))
        return false;
    log_info(server ? "The stack is ready." : "The Pods are ready. No statement was run.");
    return true;
}

static json_t *describe_place(const Kubectl *kubectl, json_t *urls)
{
    return json_pack("{s:s, s:s, s:O}", "context", kubectl->context, "namespace", kubectl->namespace, "urls", urls);
}

static void print_urls(const Stack *stack, const json_t *urls)
{
    bool hidden = false;
    for (size_t i = 0; i < json_array_size(urls); i++) {
        const json_t *url = json_array_get(urls, i);
        printf("%-16s %s", json_get_text(url, "name"), json_get_text(url, "url"));
        if (json_get(url, "password"))
            printf("  (%s, %s)", json_get_text(url, "user"), json_get_text(url, "password"));
        else if (json_get(url, "password_name"))
            printf("  (%s, <%s>)", json_get_text(url, "user"), json_get_text(url, "password_name"));
        else if (json_get(url, "user"))
            printf("  (%s, with the password in your Secret)", json_get_text(url, "user"));
        else if (json_get(url, "command"))
            printf("  (while this runs: %s)", json_get_text(url, "command"));
        hidden |= json_get(url, "password_name") && !json_get(url, "password");
        putchar('\n');
    }
    if (hidden)
        printf("The passwords are in %s.\n", stack->secrets_path);
}

static bool run_apply(const CommandInvocation *invocation, GError **error)
{
    const ClusterOptions *flags = options_get(invocation->options, &apply_group);
    g_autoptr(Kubectl) kubectl = command_stack_open_cluster(invocation, error);
    g_autoptr(Stack) stack = kubectl ? command_stack_build(invocation, true, error) : NULL;
    if (!stack || !stack_cluster_apply(kubectl, stack, flags->force, flags->timeout, error))
        return false;
    if (flags->wait && !wait_until_ready(invocation, kubectl, stack, flags->timeout, error))
        return false;
    g_autoptr(json_t) urls = stack_urls(stack, false);
    if (!flags->wait)
        log_info("Applied. Follow it with: mr3ctl stack status");
    if (invocation->json)
        command_print_json(describe_place(kubectl, urls));
    else
        print_urls(stack, urls);
    return true;
}

const Command command_stack_apply = {
    .name = "apply",
    .summary = "Make the cluster match the configuration",
    .description = "When MR3's settings have changed, its DAGAppMaster and workers are replaced, and so are the\n"
                   "HiveServer2s or Spark drivers that use them. Their running queries end.",
    .examples = "mr3ctl stack apply --wait\n"
                "mr3ctl stack apply --context staging",
    .groups = COMMAND_GROUPS(&apply_group, READINESS_GROUPS),
    .check = command_stack_check,
    .run = run_apply,
};

static bool run_diff(const CommandInvocation *invocation, GError **error)
{
    g_autoptr(Kubectl) kubectl = command_stack_open_cluster(invocation, error);
    g_autoptr(Stack) stack = kubectl ? command_stack_build(invocation, false, error) : NULL;
    g_autofree char *changes = stack ? stack_cluster_diff(kubectl, stack, error) : NULL;
    if (!changes)
        return false;
    if (invocation->json)
        command_print_json(json_pack("{s:b, s:s}", "differs", *changes != '\0', "diff", changes));
    else
        fputs(changes, stdout);
    if (*changes)
        return fail(error, ERROR_FAILED, "the cluster differs from the configuration; mr3ctl stack apply updates it");
    log_info("The cluster matches the configuration.");
    return true;
}

const Command command_stack_diff = {
    .name = "diff",
    .summary = "Show what apply would change",
    .description = "The exit status is 1 when something would. Secrets are named, never shown.",
    .examples = "mr3ctl stack diff",
    .groups = COMMAND_GROUPS(&kubectl_group, STACK_GROUPS),
    .check = command_stack_check,
    .run = run_diff,
};

static void print_parts(const StackStatus *status)
{
    for (guint i = 0; i < status->parts->len; i++) {
        const StackPart *part = status->parts->pdata[i];
        g_autofree char *line =
            g_strdup_printf("%-42s %-10s %s", part->name, stack_part_state_name(part->state), part->detail);
        puts(g_strchomp(line));
        g_autoptr(GString) log = g_string_new(NULL);
        stack_part_append_log(part, log);
        fputs(log->str, stdout);
    }
    putchar('\n');
}

static json_t *status_to_json(const StackStatus *status)
{
    json_t *parts = json_array();
    for (guint i = 0; i < status->parts->len; i++) {
        const StackPart *part = status->parts->pdata[i];
        json_array_append_new(parts,
                              json_pack("{s:s, s:s, s:s, s:s*}", "name", part->name, "state",
                                        stack_part_state_name(part->state), "detail", part->detail, "log", part->log));
    }
    return json_pack("{s:b, s:o}", "ready", status->ready, "parts", parts);
}

static bool run_status(const CommandInvocation *invocation, GError **error)
{
    const ClusterOptions *flags = options_get(invocation->options, &status_group);
    g_autoptr(Kubectl) kubectl = command_stack_open_cluster(invocation, error);
    g_autoptr(Stack) stack = kubectl ? command_stack_build(invocation, false, error) : NULL;
    EndpointRequest request;
    const EndpointRequest *server = read_server(invocation, &request);
    g_autoptr(StackStatus) status = stack ? stack_status_fetch(kubectl, stack, server, error) : NULL;
    if (!status)
        return false;
    g_autoptr(json_t) urls = stack_urls(stack, flags->show_secrets);
    if (invocation->json) {
        json_t *result = status_to_json(status);
        json_object_update_new(result, describe_place(kubectl, urls));
        command_print_json(result);
    } else {
        print_parts(status);
        print_urls(stack, urls);
    }
    if (!status->ready)
        return fail(
            error, ERROR_FAILED,
            "the stack is not ready; mr3ctl stack apply mends what is stale or missing, and mr3ctl stack logs "
            "says more of the rest. After helm upgrade, mr3ctl stack restart hive replaces a stale DAGAppMaster");
    return true;
}

const Command command_stack_status = {
    .name = "status",
    .summary = "Say what is stale or not ready and why, and print the URLs",
    .description = "The exit status is 0 only when everything is ready and up to date, and a statement has run.",
    .examples = "mr3ctl stack status\n"
                "mr3ctl stack status --show-secrets",
    .groups = COMMAND_GROUPS(&status_group, READINESS_GROUPS),
    .check = command_stack_check,
    .run = run_status,
};

static bool run_restart(const CommandInvocation *invocation, GError **error)
{
    const ClusterOptions *flags = options_get(invocation->options, &restart_group);
    /* A stack that is stale would never count as ready. */
    StackRestart restart = { .component = invocation->arguments[0],
                             .needs_current_stack = flags->wait,
                             .timeout = flags->timeout };
    g_autoptr(Kubectl) kubectl = command_stack_open_cluster(invocation, error);
    g_autoptr(Stack) stack = kubectl ? command_stack_build(invocation, false, error) : NULL;
    if (!stack || !stack_cluster_restart(kubectl, stack, &restart, error))
        return false;
    if (!flags->wait)
        log_info("Follow the restart with: mr3ctl stack status");
    else if (!wait_until_ready(invocation, kubectl, stack, flags->timeout, error))
        return false;
    if (invocation->json)
        command_print_json(json_pack("{s:s}", "restarted", restart.component));
    return true;
}

const Command command_stack_restart = {
    .name = "restart",
    .summary = "Replace a component's Pods, which ends the queries that use them",
    .description = COMMAND_STACK_COMPONENTS
    "\n"
    "hive or spark replaces that engine whole: its DAGAppMaster, its workers, and its HiveServer2s or drivers.",
    .examples = "mr3ctl stack restart metastore --wait\n"
                "mr3ctl stack restart workers",
    .arguments = "COMPONENT",
    .min_arguments = 1,
    .max_arguments = 1,
    .groups = COMMAND_GROUPS(&restart_group, READINESS_GROUPS),
    .check = command_stack_check,
    .run = run_restart,
};

static void check_delete(const CommandInvocation *invocation)
{
    stack_check_namespace(invocation->options);
}

static bool run_delete(const CommandInvocation *invocation, GError **error)
{
    const ClusterOptions *flags = options_get(invocation->options, &delete_group);
    g_autoptr(Kubectl) kubectl = command_stack_open_cluster(invocation, error);
    g_autoptr(json_t) deleted =
        kubectl ? stack_cluster_delete(kubectl, flags->delete_data, flags->timeout, error) : NULL;
    if (!deleted)
        return false;
    log_progress_clear();
    if (invocation->json)
        command_print_json(json_pack("{s:O}", "deleted", deleted));
    else
        printf("Deleted %zu objects.\n", json_array_size(deleted));
    log_info(flags->delete_data ? "The namespace, the databases and any warehouse outside the volume remain. So do the "
                                  "files that were on the volume, unless its reclaim policy was Delete."
                                : "The namespace and all data remain. --delete-data deletes the volume and its claim.");
    return true;
}

/* Only the namespace is read, so that a stack can be deleted after its keytabs and passwords have gone. */
const Command command_stack_delete = {
    .name = "delete",
    .summary = "Delete the stack and MR3's Pods, and keep the data",
    .examples = "mr3ctl stack delete\n"
                "mr3ctl stack delete --delete-data",
    .groups = COMMAND_GROUPS(&delete_group, &kubectl_group, &config_basics_group),
    .check = check_delete,
    .run = run_delete,
};
