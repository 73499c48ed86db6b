/* mr3ctl local: the sandbox. */
#include <unistd.h>

#include "base/for_each.h"
#include "base/log.h"
#include "cmd/cli/command.h"
#include "sandbox/server.h"

typedef struct {
    bool show_secrets;
} StatusOptions;

typedef struct {
    int64_t lines;
    bool follow;
} LogsOptions;

typedef struct {
    bool yes;
} DestroyOptions;

/* clang-format off */
static const Option up_rows[] = {
    { .name = "memory", .type = OPTION_NUMBER, .offset = offsetof(SandboxSettings, memory), .min = 0.5, .max = 4096,
      .placeholder = "GB", .help = "HiveServer2's heap (default: 45% of the machine's memory, or less beside other engines, up to 8)" },
    { .name = "open-metastore", .type = OPTION_FLAG, .offset = offsetof(SandboxSettings, open_metastore),
      .help = "Let every user of this machine into the Metastore, for clients that cannot send its password" },
    { .name = "with", .type = OPTION_WORDS, .offset = offsetof(SandboxSettings, optional_servers),
      .placeholder = "SERVER", .help = "Also run spark or trino; trino needs --open-metastore" },
    { .name = "jar", .type = OPTION_STRINGS, .offset = offsetof(SandboxSettings, jars), .placeholder = "FILE",
      .help = "Add this jar to Hive's class path, such as Hive's Iceberg handler" },
};
static const Option status_rows[] = {
    { .name = "show-secrets", .type = OPTION_FLAG, .offset = offsetof(StatusOptions, show_secrets),
      .help = "Include the passwords" },
};
static const Option logs_rows[] = {
    { .name = "lines", .letter = 'n', .type = OPTION_INTEGER, .offset = offsetof(LogsOptions, lines), .fallback = "50",
      .min = 0, .max = 1e9, .help = "How many lines to show from the end of each log" },
    { .name = "follow", .letter = 'f', .type = OPTION_FLAG, .offset = offsetof(LogsOptions, follow),
      .help = "Keep showing lines as they are written" },
};
static const Option destroy_rows[] = {
    { .name = "yes", .letter = 'y', .type = OPTION_FLAG, .offset = offsetof(DestroyOptions, yes),
      .help = "Do not ask first" },
};
/* clang-format on */

static const OptionGroup up_group = OPTION_GROUP("Flags", SandboxSettings, up_rows);
static const OptionGroup status_group = OPTION_GROUP("Flags", StatusOptions, status_rows);
static const OptionGroup logs_group = OPTION_GROUP("Flags", LogsOptions, logs_rows);
static const OptionGroup destroy_group = OPTION_GROUP("Flags", DestroyOptions, destroy_rows);

static const char *describe_state(const Sandbox *sandbox)
{
    if (!sandbox->exists)
        return "absent";
    if (sandbox_is_running(sandbox))
        return "running";
    FOR_EACH (const SandboxInstance, instance, sandbox->instances) {
        if (sandbox_pid(sandbox, instance->server->name))
            return sandbox->ready ? "partly running" : "starting";
    }
    return "stopped";
}

static bool is_open(const Sandbox *sandbox, const SandboxServer *server)
{
    return server->is_open && server->is_open(sandbox);
}

static const char *shown_password(const Sandbox *sandbox, const SandboxInstance *instance, bool show_secrets)
{
    return show_secrets && !is_open(sandbox, instance->server) ? instance->password : NULL;
}

static void print_json(const Sandbox *sandbox, bool show_secrets)
{
    g_autofree char *folder = g_utf8_make_valid(sandbox->folder, -1);
    json_t *status = json_pack("{s:s, s:b, s:s}", "state", describe_state(sandbox), "running",
                               sandbox_is_running(sandbox), "folder", folder);
    if (sandbox->exists)
        json_object_update_new(status, json_pack("{s:s, s:s, s:s, s:s, s:b, s:o}", "warehouse", sandbox->warehouse,
                                                 "hive_version", SANDBOX_HIVE_VERSION, "java", sandbox->java, "user",
                                                 SANDBOX_USER, "open_metastore", sandbox->open_metastore, "jars",
                                                 sandbox_jars_json(sandbox)));
    FOR_EACH (const SandboxInstance, instance, sandbox->instances) {
        const char *server = instance->server->name;
        g_autofree char *key = g_strconcat(server, "_url", NULL);
        g_autofree char *url = sandbox_url(sandbox, server, show_secrets);
        g_autofree char *log = sandbox_log_path(sandbox, server);
        int pid = sandbox_pid(sandbox, server);
        json_object_set_new(status, key, json_string(url));
        json_object_set_new(status, server,
                            json_pack("{s:o?, s:i, s:s, s:s*}", "pid", pid ? json_integer(pid) : NULL, "port",
                                      instance->port, "log", log, "password",
                                      shown_password(sandbox, instance, show_secrets)));
    }
    command_print_json(status);
}

static void print_text(const Sandbox *sandbox, bool show_secrets)
{
    log_progress_clear();
    printf("%-12s %-8s %s\n", "sandbox", describe_state(sandbox), sandbox->folder);
    FOR_EACH (const SandboxInstance, instance, sandbox->instances) {
        const char *server = instance->server->name;
        g_autofree char *url = sandbox_url(sandbox, server, show_secrets);
        const char *password = shown_password(sandbox, instance, show_secrets);
        printf("%-12s %-8s %s", server, sandbox_pid(sandbox, server) ? "running" : "stopped", url);
        if (instance->server->url_lacks_login && password)
            printf("  (user " SANDBOX_USER ", password %s)", password);
        puts(is_open(sandbox, instance->server) ? "  (no password)" : "");
    }
}

static void print_status(const CommandInvocation *invocation, const Sandbox *sandbox, bool show_secrets)
{
    if (invocation->json)
        print_json(sandbox, show_secrets);
    else
        print_text(sandbox, show_secrets);
}

static void check_up(const CommandInvocation *invocation)
{
    const SandboxSettings *settings = options_get(invocation->options, &up_group);
    FOR_EACH (const char, name, settings->optional_servers) {
        g_autoptr(GError) error = NULL;
        if (!sandbox_server_check_name(name, &error))
            options_complain(invocation->options, &settings->optional_servers, "there is no server \"%s\"; %s", name,
                             error->message);
    }
}

static bool run_up(const CommandInvocation *invocation, GError **error)
{
    g_autoptr(Sandbox) sandbox = sandbox_open(error);
    if (!sandbox || !sandbox_up(sandbox, options_get(invocation->options, &up_group), error))
        return false;
    if (sandbox->open_metastore)
        log_warning("until `mr3ctl local down`, every user of this machine can change or drop the sandbox's tables");
    print_status(invocation, sandbox, false);
    return true;
}

static bool run_down(const CommandInvocation *invocation, GError **error)
{
    g_autoptr(Sandbox) sandbox = sandbox_open(error);
    if (!sandbox || !sandbox_down(sandbox, error))
        return false;
    if (invocation->json)
        print_json(sandbox, false);
    log_info(sandbox->exists ? "Stopped the sandbox in %s; its tables are kept" : "There is no sandbox in %s",
             sandbox->folder);
    return true;
}

static bool run_status(const CommandInvocation *invocation, GError **error)
{
    const StatusOptions *options = options_get(invocation->options, &status_group);
    g_autoptr(Sandbox) sandbox = sandbox_open(error);
    if (!sandbox)
        return false;
    print_status(invocation, sandbox, options->show_secrets);
    fflush(stdout);
    if (!sandbox_is_running(sandbox))
        return fail(error, ERROR_CONNECT, "the sandbox is not running; start it with `mr3ctl local up`");
    return true;
}

static bool run_logs(const CommandInvocation *invocation, GError **error)
{
    const LogsOptions *options = options_get(invocation->options, &logs_group);
    const char *only = invocation->arguments[0];
    if (only && !sandbox_server_check_name(only, error))
        return false;
    g_autoptr(Sandbox) sandbox = sandbox_open(error);
    if (!sandbox)
        return false;

    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(words, g_strdup("tail"));
    g_ptr_array_add(words, g_strdup_printf("-n%" G_GINT64_FORMAT, options->lines));
    g_ptr_array_add(words, g_strdup(options->follow ? "-F" : "--"));
    unsigned flag_count = words->len;
    for (const SandboxServer *const *row = sandbox_servers; *row; row++) {
        const char *server = (*row)->name;
        g_autofree char *log = sandbox_log_path(sandbox, server);
        if ((!only || g_str_equal(only, server)) && g_file_test(log, G_FILE_TEST_EXISTS))
            g_ptr_array_add(words, g_steal_pointer(&log));
    }
    if (words->len == flag_count)
        return fail(error, ERROR_FAILED, "there is no log in %s yet; run `mr3ctl local up`", sandbox->folder);
    g_ptr_array_add(words, NULL);
    execvp("tail", (char **)words->pdata);
    return fail_errno(error, "cannot run tail");
}

static bool confirm_destroy(const Sandbox *sandbox)
{
    fprintf(stderr, "Delete %s, with all its tables? [y/N] ", sandbox->folder);
    char answer[16];
    return fgets(answer, sizeof answer, stdin) && g_ascii_tolower(answer[0]) == 'y';
}

static bool run_destroy(const CommandInvocation *invocation, GError **error)
{
    const DestroyOptions *options = options_get(invocation->options, &destroy_group);
    g_autoptr(Sandbox) sandbox = sandbox_open(error);
    if (!sandbox)
        return false;
    bool existed = sandbox->exists;
    if (existed && !options->yes && isatty(STDIN_FILENO) && !confirm_destroy(sandbox))
        return fail(error, ERROR_FAILED, "nothing was deleted");
    if (!sandbox_destroy(sandbox, error))
        return false;
    if (invocation->json)
        print_json(sandbox, false);
    log_info(existed ? "Deleted %s" : "There is no sandbox in %s", sandbox->folder);
    return true;
}

static const Command command_up = {
    .name = "up",
    .summary = "Start the sandbox, and wait until queries can run",
    .description = "The first start downloads Hive. A running sandbox is restarted only if a flag asks for a change.",
    .groups = COMMAND_GROUPS(&up_group),
    .ignores_config = true,
    .check = check_up,
    .run = run_up,
};

static const Command command_down = {
    .name = "down",
    .summary = "Stop the sandbox, and keep its tables",
    .ignores_config = true,
    .run = run_down,
};

static const Command command_status = {
    .name = "status",
    .summary = "Show whether the sandbox runs, and its URLs",
    .description = "The exit status is 3 unless queries can run.",
    .examples = "mr3ctl local status --json --show-secrets",
    .groups = COMMAND_GROUPS(&status_group),
    .ignores_config = true,
    .run = run_status,
};

static const Command command_logs = {
    .name = "logs",
    .summary = "Show the end of the servers' logs",
    .examples = "mr3ctl local logs hiveserver2 --follow",
    .arguments = "[postgres|metastore|hiveserver2|spark|trino]",
    .max_arguments = 1,
    .groups = COMMAND_GROUPS(&logs_group),
    .ignores_config = true,
    .run = run_logs,
};

static const Command command_destroy = {
    .name = "destroy",
    .summary = "Stop the sandbox, and delete it with its tables",
    .description = "It asks first on a terminal. The downloads are kept.",
    .groups = COMMAND_GROUPS(&destroy_group),
    .ignores_config = true,
    .run = run_destroy,
};

const Command command_local = {
    .name = "local",
    .summary = "Run Apache Hive on this machine, as a sandbox",
    .description =
        "The sandbox lives under $MR3CTL_HOME (default: ~/.local/share/mr3ctl, or /var/lib/mr3ctl for root).",
    .children = COMMAND_CHILDREN(&command_up, &command_down, &command_status, &command_logs, &command_destroy),
};
