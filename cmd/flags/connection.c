#include "cmd/flags/connection.h"

#include "base/log.h"
#include "sandbox/sandbox.h"

typedef struct {
    int engine; /* ConfigEngine */
    char *url, *dsn, *odbc;
    char *user, *password;
    GPtrArray *settings;
    bool hive3, hive4;
} ConnectionOptions;

#define AT(field) .offset = offsetof(ConnectionOptions, field)

/* clang-format off */
static const Option rows[] = {
    { .name = "engine", .type = OPTION_CHOICE, AT(engine), .choices = config_engine_names, .fallback = "hive",
      .help = "Which of the configuration file's or the sandbox's servers to use" },
    { .name = "url", .env = "MR3CTL_URL", AT(url), .placeholder = "URL",
      .help = "The server's jdbc:hive2://, jdbc:trino:// or jdbc:presto:// URL (default: from the configuration file, else the sandbox)" },
    { .name = "dsn", AT(dsn), .placeholder = "NAME", .help = "A data source in odbc.ini, with any ODBC driver" },
    { .name = "odbc", AT(odbc), .placeholder = "STRING", .help = "An ODBC connection string, with any driver" },
    { .name = "user", .env = "MR3CTL_USER", AT(user), .placeholder = "NAME", .help = "The user to log in as" },
    { .name = "password", .env = "MR3CTL_PASSWORD", AT(password), .secret = true, .help = "That user's password" },
    { .name = "hiveconf", .key = "tpcds.hiveconf", .type = OPTION_PAIRS, AT(settings),
      .help = "A setting for each session" },
    { .name = "hivesrc3", .type = OPTION_FLAG, AT(hive3), .help = "Refuse a server that is not Hive 3" },
    { .name = "hivesrc4", .type = OPTION_FLAG, AT(hive4), .help = "Refuse a server that is not Hive 4" },
};
/* clang-format on */

const OptionGroup connection_group = OPTION_GROUP("Connection", ConnectionOptions, rows);

static bool describes_deployment(const Options *options)
{
    const char *basics = options_get(options, &config_basics_group);
    for (size_t i = 0; i < config_basics_group.count; i++) {
        const Option *row = &config_basics_group.rows[i];
        if (row->key && g_str_has_prefix(row->key, "basics.") && options_given(options, basics + row->offset))
            return true;
    }
    return false;
}

static EndpointValue read_value(const Options *options, char *const *field)
{
    return (EndpointValue){ .text = *field, .by_flag = options_given_by_flag(options, field) };
}

EndpointConfig connection_read_config(const CommandInvocation *invocation)
{
    const Options *options = invocation->options;
    return (EndpointConfig){
        .path = invocation->config_path,
        .basics = options_get(options, &config_basics_group),
        .hive = options_get(options, &config_hive_group),
        .login = options_get(options, &config_login_group),
        .describes_deployment = describes_deployment(options),
        .needs_tunnel = config_hiveserver2_is_forwarded(options),
    };
}

EndpointRequest connection_read_request(const CommandInvocation *invocation)
{
    const Options *options = invocation->options;
    const ConnectionOptions *flags = options_get(options, &connection_group);
    EndpointRequest request = {
        .local = invocation->local,
        .engine = (ConfigEngine)flags->engine,
        .engine_is_given = options_given(options, &flags->engine),
        .url = read_value(options, &flags->url),
        .dsn = flags->dsn,
        .odbc = flags->odbc,
        .user = read_value(options, &flags->user),
        .password = read_value(options, &flags->password),
        .hive3 = flags->hive3,
        .hive4 = flags->hive4,
        .settings = flags->settings,
        .config = connection_read_config(invocation),
        .kubectl = options_get(options, &kubectl_group),
    };
    request.config.engines = options_get(options, &config_engine_servers_group);
    return request;
}

void connection_read_sandbox_url(EndpointRequest *request)
{
    if (endpoint_sql_source(request) != ENDPOINT_FROM_SANDBOX)
        return;
    g_autoptr(Sandbox) sandbox = sandbox_open_running(&request->sandbox.error);
    if (!sandbox)
        return;
    const char *server =
        request->engine == CONFIG_ENGINE_HIVE ? SANDBOX_HIVESERVER2 : config_engine_names[request->engine];
    request->sandbox.url = sandbox_url(sandbox, server, true);
    if (!request->sandbox.url)
        error_set(&request->sandbox.error, ERROR_CONNECT,
                  "the sandbox runs without %s; add it with `mr3ctl local up --with %s`", server, server);
}

bool connection_given(const CommandInvocation *invocation)
{
    EndpointRequest request = connection_read_request(invocation);
    return endpoint_sql_is_given(&request);
}

ConfigEngine connection_engine(const CommandInvocation *invocation)
{
    return connection_read_request(invocation).engine;
}

int connection_hive_version(const CommandInvocation *invocation)
{
    EndpointRequest request = connection_read_request(invocation);
    return endpoint_sql_hive_version(&request);
}

OdbcTarget *connection_resolve(const CommandInvocation *invocation, GError **error)
{
    g_auto(EndpointRequest) request = connection_read_request(invocation);
    connection_read_sandbox_url(&request);
    return endpoint_sql_choose(&request, error);
}

bool connection_has_any_driver(const CommandInvocation *invocation)
{
    const ConnectionOptions *flags = options_get(invocation->options, &connection_group);
    return flags->dsn || flags->odbc;
}

const SqlSyntax *connection_own_driver_syntax(const CommandInvocation *invocation)
{
    EndpointRequest request = connection_read_request(invocation);
    return endpoint_sql_syntax(&request);
}

bool connection_find_syntax(const CommandInvocation *invocation, const SqlSyntax **syntax, GError **error)
{
    *syntax = connection_own_driver_syntax(invocation);
    if (!connection_has_any_driver(invocation))
        return true;
    g_autoptr(OdbcTarget) target = connection_resolve(invocation, error);
    g_autoptr(OdbcConnection) connection = target ? odbc_target_open(target, error) : NULL;
    if (connection)
        *syntax = odbc_engine(connection)->syntax;
    return connection != NULL;
}

void connection_announce_label(const CommandInvocation *invocation, const char *label, bool is_sandbox)
{
    const char *path = invocation->config_path;
    log_info("Using %s%s, with %s%s", is_sandbox ? "the sandbox at " : "", label,
             path ? "the configuration in " : "no configuration file", path ? path : "");
}

void connection_announce(const CommandInvocation *invocation, const OdbcTarget *target)
{
    connection_announce_label(invocation, target->label, target->sandbox);
}
