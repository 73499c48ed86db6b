/* `stack client-config`. */
#include "stack/client.h"
#include "base/interrupt.h"
#include "base/log.h"
#include "cmd/stack/stack.h"
#include "kube/kubectl.h"
#include "odbc/client/odbcclient.h"
#include "sandbox/sandbox.h"

typedef struct {
    int client;
    bool direct, show_secrets;
    char *hive_jars, *out;
} ClientOptions;

#define AT(field) .offset = offsetof(ClientOptions, field)

/* clang-format off */
static const Option rows[] = {
    { .name = "for", .type = OPTION_CHOICE, AT(client), .choices = client_names, .required = true,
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

static char *config_for_file(const Options *options, const ClientRequest *request, GError **error)
{
    ConfigBasics basics = *(const ConfigBasics *)options_get(options, &config_basics_group);
    if (config_hiveserver2_is_forwarded(options) && !client_uses_metastore(request->client)) {
        int port = config_hiveserver2_port(&basics, options_get(options, &config_hive_group));
        if (basics.hiveserver2_ip)
            log_warning("the stack opens %s only once hive.authentication is set", basics.hiveserver2_ip);
        else
            log_info(
                "HiveServer2 is inside the cluster. Reach it with: kubectl port-forward -n %s service/hiveserver2 %d",
                basics.namespace, port);
        basics.hiveserver2_ip = basics.hiveserver2_ip ?: KUBECTL_TUNNEL_HOST;
    }
    ClientServers servers = {
        .basics = &basics,
        .metastore = options_get(options, &config_metastore_group),
        .database = options_get(options, &config_database_group),
        .hive = options_get(options, &config_hive_group),
        .login = options_get(options, &config_login_group),
        .variables = options_get(options, &config_variables_group),
        .hive_release = basics.hive_version == CONFIG_HIVE_3 ? "3.1.3" : "4.0.0",
    };
    return client_config(&servers, request, error);
}

static char *config_for_sandbox(ClientRequest request, GError **error)
{
    g_autoptr(Sandbox) sandbox = sandbox_open_running(error);
    if (!sandbox)
        return NULL;
    g_autofree char *warehouse = g_strconcat("file:", sandbox->warehouse, NULL);
    g_autofree char *jars = sandbox_jar_folder();
    request.hive_jars = request.hive_jars ?: jars;
    ClientServers servers = {
        .basics = &(ConfigBasics){ .hiveserver2_ip = SANDBOX_HOST,
                                   .hiveserver2_port = sandbox->ports[SANDBOX_HIVESERVER2],
                                   .warehouse_dir = warehouse },
        .metastore = &(ConfigMetastore){ CONFIG_METASTORE_EXTERNAL, SANDBOX_HOST, sandbox->ports[SANDBOX_METASTORE] },
        .database = &(ConfigDatabase){ .type = CONFIG_POSTGRES,
                                       .host = SANDBOX_HOST,
                                       .port = sandbox->ports[SANDBOX_POSTGRES],
                                       .name = SANDBOX_DATABASE,
                                       .user = SANDBOX_USER,
                                       .password = sandbox->passwords[SANDBOX_POSTGRES] },
        .hive = &(ConfigHive){ 0 },
        .login = &(ConfigLogin){ .user = SANDBOX_USER, .password = sandbox->passwords[SANDBOX_HIVESERVER2] },
        .hive_release = SANDBOX_HIVE_VERSION,
        .metastore_password = sandbox->open_metastore ? NULL : sandbox->passwords[SANDBOX_METASTORE],
    };
    return client_config(&servers, &request, error);
}

static bool write_config(const char *path, const char *text, GError **error)
{
    interrupt_catch();
    if (!stack_write_sealed(path, text, error))
        return false;
    log_info("Wrote %s", path);
    return true;
}

static bool run(const Invocation *invocation, GError **error)
{
    const ClientOptions *flags = options_get(invocation->options, &client_group);
    bool to_file = flags->out && !g_str_equal(flags->out, "-");
    g_autofree char *driver = NULL;
    if (flags->client == CLIENT_ODBC && !(driver = odbc_find_own_driver(error)))
        return false;
    ClientRequest request = { .client = (Client)flags->client,
                              .direct = flags->direct,
                              .hive_jars = flags->hive_jars,
                              .odbc_driver = driver,
                              .show_secrets = flags->show_secrets || to_file };
    log_info("Using %s", invocation->config_path ?: "the sandbox");
    g_autofree char *text = invocation->config_path ? config_for_file(invocation->options, &request, error)
                                                    : config_for_sandbox(request, error);
    if (!text)
        return false;
    if (to_file)
        return write_config(flags->out, text, error);
    if (invocation->json)
        command_print_json(json_pack("{s:s, s:s}", "client", client_names[flags->client], "text", text));
    else
        fputs(text, stdout);
    if (!request.show_secrets && strstr(text, CLIENT_HIDDEN))
        log_warning(CLIENT_HIDDEN " stands for each secret; --out FILE or --show-secrets fills them in");
    return true;
}

static void check(const Invocation *invocation)
{
    config_metastore_check(invocation->options);
}

const Command command_stack_client_config = {
    .name = "client-config",
    .summary = "Print the settings that another program needs to use this Hive",
    .description = "With --local, or with no configuration file, they are those of the sandbox.",
    .examples = "mr3ctl stack client-config --for trino\n"
                "mr3ctl stack client-config --for spark --local --direct --out spark-defaults.conf",
    .groups = COMMAND_GROUPS(&client_group, &config_basics_group, &config_metastore_group, &config_database_group,
                             &config_hive_group, &config_login_group, &config_variables_group),
    .check = check,
    .run = run,
};
