/* mr3ctl stack client-config */
#include "base/interrupt.h"
#include "base/log.h"
#include "cmd/cli/command.h"
#include "odbc/client/client.h"
#include "sandbox/installation.h"
#include "stack/client.h"
#include "stack/stack.h"

typedef struct {
    int client;
    bool direct, show_secrets;
    char *hive_jars, *out;
} ClientOptions;

#define AT(field) .offset = offsetof(ClientOptions, field)

/* clang-format off */
static const Option rows[] = {
    { .name = "for", .type = OPTION_CHOICE, AT(client), .choice_name = stack_client_name, .required = true,
      .placeholder = "CLIENT", .help = "The program to configure" },
    { .name = "direct", .type = OPTION_FLAG, AT(direct), .help = "Connect Spark straight to the Metastore's database" },
    { .name = "hive-jars", .type = OPTION_PATH, AT(hive_jars), .placeholder = "DIR",
      .help = "Hive's lib folder on Spark's machine; without it Spark downloads Hive's client" },
    { .name = "show-secrets", .type = OPTION_FLAG, AT(show_secrets), .help = "Print passwords and keys" },
    { .name = "out", .type = OPTION_PATH, AT(out), .takes_dash = true, .placeholder = "FILE",
      .help = "Write the settings, secrets included, to a file that only you can read; - prints as usual" },
};
/* clang-format on */

static const OptionGroup client_group = OPTION_GROUP("Flags", ClientOptions, rows);

static char *render_for_file(const Options *options, const StackClientRequest *request, GError **error)
{
    ConfigInstallation servers = stack_client_read_installation(request->client, options);
    return stack_client_render(&servers, request, error);
}

static char *render_for_sandbox(StackClientRequest request, GError **error)
{
    g_autoptr(Sandbox) sandbox = sandbox_open_running(error);
    if (!sandbox)
        return NULL;
    g_autofree ConfigInstallation *servers = sandbox_installation_new(sandbox);
    g_autofree char *jars = sandbox_jar_folder();
    request.hive_jars = request.hive_jars ?: jars;
    return stack_client_render(servers, &request, error);
}

static bool write_config(const char *path, const char *text, GError **error)
{
    interrupt_catch();
    if (!stack_write_stamped(path, text, error))
        return false;
    log_info("Wrote %s", path);
    return true;
}

static bool run(const CommandInvocation *invocation, GError **error)
{
    const ClientOptions *flags = options_get(invocation->options, &client_group);
    bool to_file = flags->out && !g_str_equal(flags->out, "-");
    const StackClient *client = stack_client_get(flags->client);
    g_autofree char *driver = client->uses_our_driver ? odbc_find_own_driver(error) : NULL;
    if (client->uses_our_driver && !driver)
        return false;
    StackClientRequest request = {
        .client = client,
        .direct = flags->direct,
        .hive_jars = flags->hive_jars,
        .odbc_driver = driver,
        .show_secrets = flags->show_secrets || to_file,
    };
    log_info("Using %s", invocation->config_path ?: "the sandbox");
    g_autofree char *text = invocation->config_path ? render_for_file(invocation->options, &request, error)
                                                    : render_for_sandbox(request, error);
    if (!text)
        return false;
    if (to_file)
        return write_config(flags->out, text, error);
    if (invocation->json)
        command_print_json(json_pack("{s:s, s:s}", "client", client->name, "text", text));
    else
        fputs(text, stdout);
    if (!request.show_secrets && strstr(text, STACK_CLIENT_HIDDEN))
        log_warning(STACK_CLIENT_HIDDEN " stands for each secret; --out FILE or --show-secrets fills them in");
    return true;
}

static void check(const CommandInvocation *invocation)
{
    config_metastore_check(invocation->options);
}

const Command command_stack_client_config = {
    .name = "client-config",
    .summary = "Print the settings that another program needs to use this Hive",
    .description = "With --local, or with no configuration file, they are those of the sandbox.",
    .examples = "mr3ctl stack client-config --for trino\n"
                "mr3ctl stack client-config --for spark --local --direct --out spark-defaults.conf",
    .groups = COMMAND_GROUPS(&client_group, CONFIG_INSTALLATION_GROUPS),
    .check = check,
    .run = run,
};
