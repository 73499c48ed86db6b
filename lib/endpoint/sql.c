/* The connection string is built in two steps. The source of the address gives its start, together with any login that
 * is stored for that server. Then add_login appends what flags or the environment give. A UID or PWD key beats the same
 * in a URL, and the first of two equal keys wins. */
#include "endpoint/sql.h"

#include "base/log.h"
#include "endpoint/connection_string.h"
#include "endpoint/url.h"

/* A target that is being built. */
typedef struct {
    const EndpointRequest *request;
    OdbcTarget *target;
    GString *string; /* the connection string */
} Builder;

static const ConfigEngineServer *configured_engine(const EndpointRequest *request)
{
    return config_engine_server(request->config.engines, request->engine);
}

EndpointSource endpoint_sql_source(const EndpointRequest *request)
{
    if (request->dsn || request->odbc)
        return ENDPOINT_FROM_ODBC;
    if (request->local)
        return ENDPOINT_FROM_SANDBOX;
    if (request->url.by_flag || (request->url.text && !request->engine_is_given))
        return ENDPOINT_FROM_URL;
    if (request->engine != CONFIG_ENGINE_HIVE)
        return configured_engine(request)->url ? ENDPOINT_FROM_ENGINES : ENDPOINT_FROM_SANDBOX;
    if (request->config.needs_tunnel)
        return ENDPOINT_FROM_TUNNEL;
    if (config_hiveserver2_host(request->config.basics, request->config.hive))
        return ENDPOINT_FROM_CONFIG;
    return ENDPOINT_FROM_SANDBOX;
}

bool endpoint_sql_is_given(const EndpointRequest *request)
{
    EndpointSource source = endpoint_sql_source(request);
    return !request->local && (source == ENDPOINT_FROM_URL || source == ENDPOINT_FROM_ODBC);
}

const SqlSyntax *endpoint_sql_syntax(const EndpointRequest *request)
{
    if (endpoint_sql_source(request) == ENDPOINT_FROM_URL)
        return endpoint_url_syntax(request->url.text);
    return request->engine == CONFIG_ENGINE_TRINO ? &sql_syntax_trino : &sql_syntax_hive;
}

int endpoint_sql_hive_version(const EndpointRequest *request)
{
    if (request->hive3)
        return 3;
    return request->hive4 ? 4 : 0;
}

/* ---- The address */

static void use_odbc(Builder *builder)
{
    const EndpointRequest *request = builder->request;
    g_string_assign(builder->string, request->odbc ? request->odbc : "");
    odbc_append_attribute(builder->string, "DSN", request->dsn);
    builder->target->label = endpoint_string_describe(builder->string->str);
}

static bool use_url(Builder *builder, const char *text, GError **error)
{
    builder->target->label = endpoint_url_address(text, error);
    if (!builder->target->label)
        return false;
    const char *given_driver = builder->request->driver_path;
    g_autofree char *driver = given_driver ? g_strdup(given_driver) : odbc_find_own_driver(error);
    if (!driver)
        return false;
    odbc_append_attribute(builder->string, "Driver", driver);
    odbc_append_attribute(builder->string, "URL", text);
    return true;
}

static bool use_sandbox(Builder *builder, GError **error)
{
    const EndpointRequest *request = builder->request;
    /* A file that describes a deployment must not lead to the sandbox unasked. */
    bool is_unasked = !request->local && request->config.describes_deployment;
    if (is_unasked && request->engine != CONFIG_ENGINE_HIVE)
        return fail(error, ERROR_USAGE, "%s names no such server: set engines.%s.url, or give --local",
                    request->config.path, config_engine_names[request->engine]);
    if (is_unasked)
        return fail(error, ERROR_USAGE, "%s names no HiveServer2: set basics.hiveserver2Ip, or give --url or --local",
                    request->config.path);
    if (!request->sandbox.url) {
        g_propagate_error(error, g_error_copy(request->sandbox.error));
        return false;
    }
    builder->target->sandbox = true;
    builder->target->advice = g_strdup("See `mr3ctl local status` and `mr3ctl local logs`.");
    return use_url(builder, request->sandbox.url, error);
}

static bool use_engine(Builder *builder, GError **error)
{
    const EndpointRequest *request = builder->request;
    const ConfigEngineServer *server = configured_engine(request);
    const char *name = config_engine_names[request->engine];
    if (!use_url(builder, server->url, error)) {
        g_prefix_error(error, "engines.%s.url in %s: ", name, request->config.path);
        return false;
    }
    if (endpoint_url_syntax(server->url) != endpoint_sql_syntax(request))
        return fail(error, ERROR_USAGE, "engines.%s.url in %s is another engine's kind of URL; correct it", name,
                    request->config.path);
    builder->target->advice = g_strdup_printf("Check engines.%s.url in %s.", name, request->config.path);
    if (!request->user.text)
        odbc_append_attribute(builder->string, "UID", server->user);
    if (!request->password.text)
        odbc_append_attribute(builder->string, "PWD", server->password);
    return true;
}

/* This is the only place that reads hive.login's user and password, so `url` must lead to the file's own server. */
static bool use_url_with_config_login(Builder *builder, const char *url, GError **error)
{
    const EndpointRequest *request = builder->request;
    const ConfigLogin *login = request->config.login;
    if (!use_url(builder, url, error))
        return false;
    builder->target->first_wait = login->wait;
    if (!request->user.text)
        odbc_append_attribute(builder->string, "UID", login->user);
    if (!request->password.text)
        odbc_append_attribute(builder->string, "PWD", login->password);
    odbc_append_attribute(builder->string, "TrustedCerts", login->ca_file);
    odbc_append_attribute(builder->string, "kerberosClientPrincipal", login->principal);
    odbc_append_attribute(builder->string, "kerberosKeytab", login->keytab);
    return true;
}

static bool use_config(Builder *builder, GError **error)
{
    const EndpointConfig *config = &builder->request->config;
    g_autofree char *url = config_hiveserver2_url(config->basics, config->hive);
    builder->target->advice =
        g_strdup_printf("Check basics.hiveserver2Ip in %s, and `mr3ctl stack status`.", config->path);
    return use_url_with_config_login(builder, url, error);
}

static bool ensure_tunnel_open(void *tunnel, GError **error)
{
    return kubectl_tunnel_mend(tunnel, error);
}

static char *get_tunnel_complaint(void *tunnel)
{
    return kubectl_tunnel_complaint(tunnel);
}

static void free_tunnel(void *tunnel)
{
    kubectl_tunnel_free(tunnel);
}

static bool use_tunnel(Builder *builder, GError **error)
{
    const EndpointConfig *config = &builder->request->config;
    const char *namespace = config->basics->namespace;
    int port = config_hiveserver2_port(config->basics, config->hive);
    Kubectl *kubectl = kubectl_open(builder->request->kubectl, namespace, config->path, error);
    if (!kubectl)
        return false;
    KubectlTunnel *tunnel = kubectl_tunnel_open(kubectl, "hiveserver2", port, error);
    if (!tunnel)
        return false;
    /* kubectl can listen only on a TCP port, and does not ask who connects. */
    if (!config_hiveserver2_has_login(config->hive))
        log_info(
            "HiveServer2 has no login, so while this runs any user of this machine can reach it at " KUBECTL_TUNNEL_HOST
            ":%d",
            kubectl_tunnel_port(tunnel));
    OdbcTarget *target = builder->target;
    target->tunnel = (OdbcTunnel){
        .state = tunnel, .ensure_open = ensure_tunnel_open, .complaint = get_tunnel_complaint, .free = free_tunnel
    };
    target->advice = g_strdup("See `mr3ctl stack status`.");
    g_autofree char *url =
        config_hiveserver2_url_at(config->basics, config->hive, KUBECTL_TUNNEL_HOST, kubectl_tunnel_port(tunnel));
    if (!use_url_with_config_login(builder, url, error))
        return false;
    /* The local port differs each time, and a resumed run must know its server again. */
    g_free(target->label);
    target->label = g_strdup_printf("hiveserver2.%s:%d in context %s", namespace, port, kubectl->context);
    return true;
}

static bool add_address(Builder *builder, GError **error)
{
    switch (endpoint_sql_source(builder->request)) {
    case ENDPOINT_FROM_ODBC:
        use_odbc(builder);
        return true;
    case ENDPOINT_FROM_URL:
        return use_url(builder, builder->request->url.text, error);
    case ENDPOINT_FROM_ENGINES:
        return use_engine(builder, error);
    case ENDPOINT_FROM_TUNNEL:
        return use_tunnel(builder, error);
    case ENDPOINT_FROM_CONFIG:
        return use_config(builder, error);
    case ENDPOINT_FROM_SANDBOX:
        break;
    }
    return use_sandbox(builder, error);
}

/* ---- The login */

static bool url_flag_has_key(const EndpointRequest *request, const char *key)
{
    return request->url.by_flag && endpoint_url_has_key(request->url.text, key);
}

/* Adds the user or the password, which ODBC calls `odbc_key` and a URL calls `name`. */
static bool add_login(Builder *builder, EndpointValue value, const char *odbc_key, const char *name, GError **error)
{
    const char *odbc = builder->request->odbc;
    bool in_odbc_flag = odbc && (endpoint_string_has_key(odbc, odbc_key) || endpoint_string_has_key(odbc, name));
    if (value.by_flag && in_odbc_flag)
        return fail(error, ERROR_USAGE, "the %s is given both by a flag and in --odbc; give it once", name);
    /* A login that came with the address wins over one from the environment. */
    bool came_with_address = builder->target->sandbox || in_odbc_flag || url_flag_has_key(builder->request, name);
    if (value.by_flag || !came_with_address)
        odbc_append_attribute(builder->string, odbc_key, value.text);
    return true;
}

static bool check_flags(const EndpointRequest *request, GError **error)
{
    if (request->hive3 && request->hive4)
        return fail(error, ERROR_USAGE, "give only one of --hivesrc3 and --hivesrc4");
    if (request->url.by_flag + (request->dsn != NULL) + (request->odbc != NULL) + request->local > 1)
        return fail(error, ERROR_USAGE, "give only one of --url, --dsn, --odbc and --local");
    if (request->engine_is_given && endpoint_sql_is_given(request))
        return fail(error, ERROR_USAGE,
                    "--engine picks a server of the sandbox or the configuration file; leave it out beside --url, "
                    "--dsn or --odbc");
    return true;
}

OdbcTarget *endpoint_sql_choose(const EndpointRequest *request, GError **error)
{
    g_autoptr(OdbcTarget) target = odbc_target_new();
    g_autoptr(GString) string = g_string_new(NULL);
    Builder builder = { .request = request, .target = target, .string = string };
    if (!check_flags(request, error) || !add_address(&builder, error))
        return NULL;
    if (!add_login(&builder, request->user, "UID", "user", error) ||
        !add_login(&builder, request->password, "PWD", "password", error))
        return NULL;
    if (!endpoint_string_read_settings(string->str, target->login_settings, error))
        return NULL;
    target->connection_string = g_strdup(string->str);
    target->settings = request->settings;
    target->hive_version = endpoint_sql_hive_version(request);
    return g_steal_pointer(&target);
}
