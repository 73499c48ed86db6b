#include "endpoint/servers.h"

#include "hive/hms/hms.h"

static bool is_none(const char *uri)
{
    return uri && g_ascii_strcasecmp(uri, "none") == 0;
}

/* The addresses of a list such as thrift://a,thrift://b, as GUri *; NULL when it has none or a bad one. */
static GPtrArray *parse_uris(const char *text)
{
    g_autoptr(GPtrArray) uris = g_ptr_array_new_with_free_func((GDestroyNotify)g_uri_unref);
    g_auto(GStrv) items = g_strsplit(text, ",", -1);
    for (char **item = items; *item; item++) {
        if (!*g_strstrip(*item))
            continue;
        GUri *uri = config_metastore_parse_uri(*item);
        if (!uri)
            return NULL;
        g_ptr_array_add(uris, uri);
    }
    return uris->len ? g_steal_pointer(&uris) : NULL;
}

bool endpoint_metastore_uri_is_valid(const char *text)
{
    g_autoptr(GPtrArray) uris = parse_uris(text);
    return uris || is_none(text);
}

static const char *copy_string(EndpointServers *servers, const char *text)
{
    return text ? g_string_chunk_insert(servers->strings, text) : NULL;
}

static NetSettings *metastore_at(const EndpointServers *servers, guint index)
{
    return &g_array_index(servers->metastores, NetSettings, index);
}

/* ---- The addresses */

static void add_metastore(EndpointServers *servers, const char *host, int port)
{
    NetSettings metastore = {
        .host = copy_string(servers, host),
        .port = port > 0 ? port : HMS_DEFAULT_PORT,
        .advice = "If it wants a login or TLS, give --metastore-user, --metastore-principal or --metastore-tls.",
    };
    g_array_append_val(servers->metastores, metastore);
}

static void add_metastore_list(EndpointServers *servers, const char *list)
{
    g_autoptr(GPtrArray) uris = parse_uris(list);
    for (guint i = 0; uris && i < uris->len; i++)
        add_metastore(servers, g_uri_get_host(uris->pdata[i]), g_uri_get_port(uris->pdata[i]));
}

/* The file's Metastore may not belong to a server that a flag names, so it is not used beside one. */
static bool uses_config_metastore(const EndpointRequest *request)
{
    const char *host = request->config.metastore->host;
    return host && *host && !request->metastore.uri && !endpoint_sql_is_given(request);
}

static void add_named_metastores(EndpointServers *servers, const EndpointRequest *request)
{
    if (request->metastore.uri) {
        add_metastore_list(servers, request->metastore.uri);
    } else if (uses_config_metastore(request)) {
        const ConfigMetastore *configured = request->config.metastore;
        add_metastore(servers, configured->host, (int)configured->port);
        g_autofree char *fallbacks = config_metastore_fallbacks(configured);
        add_metastore_list(servers, fallbacks);
    }
}

static bool is_sandbox_metastore(const NetSettings *metastore, const EndpointSandbox *sandbox)
{
    return sandbox->metastore.host && g_str_equal(metastore->host, sandbox->metastore.host) &&
           metastore->port == sandbox->metastore.port;
}

/* When nothing names a server for SQL, that would be the sandbox's, which knows no Metastore but its own. So any other
 * Metastore is then used alone. */
static bool needs_sql_server(const EndpointServers *servers, const EndpointRequest *request)
{
    if (!servers->metastores->len || request->local || endpoint_sql_source(request) != ENDPOINT_FROM_SANDBOX)
        return true;
    for (guint i = 0; i < servers->metastores->len; i++) {
        if (is_sandbox_metastore(metastore_at(servers, i), &request->sandbox))
            return true;
    }
    return false;
}

/* ---- The logins */

/* A flag beats what is stored. Stored are the file's principal, for the file's Metastore, and the sandbox's password,
 * for the sandbox's. */
static void set_login(EndpointServers *servers, NetSettings *metastore, const EndpointRequest *request)
{
    const EndpointMetastoreFlags *flags = &request->metastore;
    const ConfigLogin *login = request->config.login;
    const EndpointSandbox *sandbox = &request->sandbox;
    const char *principal = flags->principal;
    if (!principal && uses_config_metastore(request))
        principal = request->config.metastore->principal;

    metastore->tls = (TlsSettings){ .enabled = flags->tls, .trust_file = login->ca_file };
    if (flags->user) {
        metastore->login = NET_LOGIN_PLAIN;
        metastore->user = flags->user;
        metastore->password = flags->password;
    } else if (principal) {
        metastore->login = NET_LOGIN_KERBEROS;
        metastore->kerberos =
            (KerberosSettings){ .service = principal, .keytab = login->keytab, .client = login->principal };
    } else if (is_sandbox_metastore(metastore, sandbox)) {
        metastore->login = sandbox->metastore.has_login ? NET_LOGIN_PLAIN : NET_LOGIN_NONE;
        metastore->user = copy_string(servers, sandbox->metastore.user);
        metastore->password = copy_string(servers, sandbox->metastore.password);
    }
}

EndpointServers *endpoint_servers_choose(const EndpointRequest *request, bool sql_only, GError **error)
{
    g_autoptr(EndpointServers) servers = g_new0(EndpointServers, 1);
    servers->strings = g_string_chunk_new(256);
    servers->metastores = g_array_new(false, false, sizeof(NetSettings));

    bool wants_metastore = !sql_only && !is_none(request->metastore.uri);
    if (wants_metastore)
        add_named_metastores(servers, request);
    if (needs_sql_server(servers, request)) {
        servers->sql = endpoint_sql_choose(request, error);
        if (!servers->sql)
            return NULL;
    }
    const EndpointSandbox *sandbox = &request->sandbox;
    if (wants_metastore && !servers->metastores->len && servers->sql->sandbox && sandbox->metastore.host)
        add_metastore(servers, sandbox->metastore.host, sandbox->metastore.port);
    for (guint i = 0; i < servers->metastores->len; i++)
        set_login(servers, metastore_at(servers, i), request);
    return g_steal_pointer(&servers);
}

void endpoint_servers_free(EndpointServers *servers)
{
    if (!servers)
        return;
    odbc_target_free(servers->sql);
    g_array_unref(servers->metastores);
    g_string_chunk_free(servers->strings);
    g_free(servers);
}

char *endpoint_servers_describe(const EndpointServers *servers)
{
    GString *description = g_string_new(servers->sql ? servers->sql->label : NULL);
    if (servers->metastores->len)
        g_string_append(description, servers->sql ? " and the Metastore at " : "the Metastore at ");
    for (guint i = 0; i < servers->metastores->len; i++) {
        const NetSettings *metastore = metastore_at(servers, i);
        g_autofree char *address = hive_address_format(metastore->host, metastore->port);
        g_string_append_printf(description, "%sthrift://%s", i ? "," : "", address);
    }
    return g_string_free(description, false);
}
