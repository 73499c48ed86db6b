/* mr3ctl stack logs */
#include "stack/logs.h"
#include "cmd/stack/shared.h"

typedef struct {
    bool follow, previous;
    int64_t lines;
    char *container;
} LogsOptions;

#define AT(field) .offset = offsetof(LogsOptions, field)

/* clang-format off */
static const Option rows[] = {
    { .name = "follow", .letter = 'f', .type = OPTION_FLAG, AT(follow),
      .help = "Go on printing new lines, until the containers end" },
    { .name = "lines", .letter = 'n', .type = OPTION_INTEGER, AT(lines), .fallback = "200", .min = 0, .max = 1e9,
      .help = "How many of each log's last lines to print; 0 for all" },
    { .name = "previous", .type = OPTION_FLAG, AT(previous), .help = "The log of the last run that ended" },
    { .name = "container", AT(container), .placeholder = "NAME", .help = "Only this container of each Pod" },
};
/* clang-format on */

static const OptionGroup logs_group = OPTION_GROUP("Flags", LogsOptions, rows);

static void check_logs(const CommandInvocation *invocation)
{
    LogsOptions *flags = options_get(invocation->options, &logs_group);
    stack_check_namespace(invocation->options);
    if (flags->follow && (flags->previous || invocation->json))
        options_complain(invocation->options, &flags->follow, "it does not go with --previous or --json");
}

static bool print_line(const KubeLog *log, bool is_only_log, const char *line, void *flags)
{
    if (!is_only_log)
        printf("[%s/%s] ", log->pod, log->container);
    puts(line);
    if (((const LogsOptions *)flags)->follow)
        fflush(stdout);
    return !ferror(stdout);
}

static bool collect_line(const KubeLog *log, bool is_only_log G_GNUC_UNUSED, const char *line, void *lines)
{
    json_array_append_new(lines,
                          json_pack("{s:s, s:s, s:s}", "pod", log->pod, "container", log->container, "text", line));
    return true;
}

static bool run_logs(const CommandInvocation *invocation, GError **error)
{
    LogsOptions *flags = options_get(invocation->options, &logs_group);
    StackLogsRequest request = {
        .component = invocation->arguments[0],
        .container = flags->container,
        .previous = flags->previous,
        .follow = flags->follow,
        .lines = flags->lines,
    };
    g_autoptr(Kubectl) kubectl = command_stack_open_cluster(invocation, error);
    if (!kubectl)
        return false;
    if (!invocation->json)
        return stack_logs_read(kubectl, &request, print_line, flags, error);
    g_autoptr(json_t) lines = json_array();
    if (!stack_logs_read(kubectl, &request, collect_line, lines, error))
        return false;
    command_print_json(json_pack("{s:O}", "lines", lines));
    return true;
}

/* Only the namespace is read, so that logs can be had without the stack's keytabs and passwords. */
const Command command_stack_logs = {
    .name = "logs",
    .summary = "Print a component's logs, with the stack's secrets hidden",
    .description = COMMAND_STACK_COMPONENTS,
    .examples = "mr3ctl stack logs metastore\n"
                "mr3ctl stack logs hiveserver2 --follow\n"
                "mr3ctl stack logs timeline --container grafana --previous",
    .arguments = "COMPONENT",
    .min_arguments = 1,
    .max_arguments = 1,
    .groups = COMMAND_GROUPS(&logs_group, &kubectl_group, &config_basics_group),
    .check = check_logs,
    .run = run_logs,
};
