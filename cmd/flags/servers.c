#include "cmd/flags/servers.h"

#include "hive/hms/hms.h"
#include "hive/url/url.h"
#include "sandbox/sandbox.h"

#define AT(field) .offset = offsetof(MetastoreOptions, field)

/* clang-format off */
static const Option rows[] = {
    { .name = "metastore", AT(uri), .placeholder = "URI",
      .help = "thrift://HOST[:PORT], which loads much faster than SQL; several, with commas, to try in turn; or none "
              "(default: that of the configuration file or the sandbox)" },
    { .name = "metastore-user", AT(user), .placeholder = "NAME", .help = "Log in to the Metastore with a password" },
    { .name = "metastore-password", .env = "MR3CTL_METASTORE_PASSWORD", AT(password), .secret = true,
      .help = "That password" },
    { .name = "metastore-principal", AT(principal), .placeholder = "PRINCIPAL",
      .help = "Log in with Kerberos; this is the Metastore's principal, such as hive/_HOST@REALM" },
    { .name = "metastore-tls", .type = OPTION_FLAG, AT(tls), .help = "Reach the Metastore over TLS" },
};
/* clang-format on */

const OptionGroup servers_group = OPTION_GROUP("Metastore", MetastoreOptions, rows);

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

void servers_check(Options *options)
{
    const MetastoreOptions *flags = options_get(options, &servers_group);
    g_autoptr(GPtrArray) uris = flags->uri ? parse_uris(flags->uri) : NULL;
    if (flags->uri && !uris && !is_none(flags->uri))
        options_complain(options, &flags->uri, "write thrift://HOST:PORT, several such with commas between, or none");
    config_metastore_check(options);
    if (flags->user && flags->principal)
        options_complain(options, &flags->user, "give either this or --metastore-principal");
}

static const char *keep(ServerChoice *choice, const char *text)
{
    return text ? g_string_chunk_insert(choice->strings, text) : NULL;
}

static void add_metastore(ServerChoice *choice, const char *host, int port)
{
    NetSettings metastore = {
        .host = keep(choice, host),
        .port = port > 0 ? port : HMS_DEFAULT_PORT,
        .advice = "If it wants a login or TLS, give --metastore-user, --metastore-principal or --metastore-tls.",
    };
    g_array_append_val(choice->metastores, metastore);
}

static void add_metastores(ServerChoice *choice, const char *list)
{
    g_autoptr(GPtrArray) uris = parse_uris(list);
    for (guint i = 0; uris && i < uris->len; i++)
        add_metastore(choice, g_uri_get_host(uris->pdata[i]), g_uri_get_port(uris->pdata[i]));
}

static NetSettings *metastore_at(const ServerChoice *choice, guint index)
{
    return &g_array_index(choice->metastores, NetSettings, index);
}

/* Returns whether the Metastore is the sandbox's, whose password goes to no other. */
static bool log_in_to_sandbox(ServerChoice *choice, NetSettings *metastore, const Sandbox *sandbox)
{
    if (!sandbox || !sandbox->exists || g_strcmp0(metastore->host, SANDBOX_HOST) != 0 ||
        metastore->port != sandbox->ports[SANDBOX_METASTORE] || !sandbox_pid(sandbox, SANDBOX_METASTORE))
        return false;
    metastore->login = sandbox->open_metastore ? NET_LOGIN_NONE : NET_LOGIN_PLAIN;
    metastore->user = SANDBOX_USER;
    metastore->password = keep(choice, sandbox->passwords[SANDBOX_METASTORE]);
    return true;
}

static void apply_login(const Invocation *invocation, NetSettings *metastore, const char *configured_principal)
{
    const MetastoreOptions *flags = options_get(invocation->options, &servers_group);
    const ConfigLogin *login = options_get(invocation->options, &config_login_group);
    const char *principal = flags->principal ? flags->principal : configured_principal;
    metastore->tls = (TlsSettings){ .enabled = flags->tls, .trust_file = login->ca_file };
    if (flags->user) {
        metastore->login = NET_LOGIN_PLAIN;
        metastore->user = flags->user;
        metastore->password = flags->password;
    } else if (principal) {
        metastore->login = NET_LOGIN_KERBEROS;
        metastore->kerberos = (KerberosSettings){ principal, login->keytab, login->principal };
    }
}

static void announce(const Invocation *invocation, const ServerChoice *choice)
{
    OdbcTarget named = choice->sql ? *choice->sql : (OdbcTarget){ 0 };
    g_autoptr(GString) label = g_string_new(named.label);
    for (guint i = 0; i < choice->metastores->len; i++) {
        if (i == 0)
            g_string_append(label, choice->sql ? " and the Metastore at " : "the Metastore at ");
        g_autofree char *address = hive_address_format(metastore_at(choice, i)->host, metastore_at(choice, i)->port);
        g_string_append_printf(label, "%sthrift://%s", i ? "," : "", address);
    }
    named.label = label->str;
    connection_announce(invocation, &named);
}

ServerChoice *servers_choose(const Invocation *invocation, bool sql_only, GError **error)
{
    const Options *options = invocation->options;
    const MetastoreOptions *flags = options_get(options, &servers_group);
    const ConfigMetastore *configured = options_get(options, &config_metastore_group);
    g_autoptr(ServerChoice) choice = g_new0(ServerChoice, 1);
    choice->strings = g_string_chunk_new(256);
    choice->metastores = g_array_new(false, false, sizeof(NetSettings));

    /* The file's Metastore is not paired with a server that a flag names. */
    bool wanted = !sql_only && !is_none(flags->uri);
    bool from_file = !flags->uri && !connection_given(invocation) && configured->host && *configured->host;
    if (wanted && flags->uri) {
        add_metastores(choice, flags->uri);
    } else if (wanted && from_file) {
        add_metastore(choice, configured->host, (int)configured->port);
        g_autofree char *fallbacks = config_metastore_fallbacks(configured);
        add_metastores(choice, fallbacks);
    }

    /* Nor is some other Metastore paired with the sandbox. */
    g_autoptr(Sandbox) sandbox = sandbox_open(NULL);
    bool sandbox_named = invocation->local;
    for (guint i = 0; i < choice->metastores->len; i++)
        sandbox_named |= log_in_to_sandbox(choice, metastore_at(choice, i), sandbox);
    bool sql_named =
        connection_given(invocation) || config_hiveserver2_is_forwarded(options) ||
        config_hiveserver2_host(options_get(options, &config_basics_group), options_get(options, &config_hive_group));
    if (sql_named || sandbox_named || !choice->metastores->len) {
        if (!(choice->servers.sql = choice->sql = connection_resolve(invocation, error)))
            return NULL;
        if (wanted && !choice->metastores->len && choice->sql->sandbox && sandbox) {
            add_metastore(choice, SANDBOX_HOST, sandbox->ports[SANDBOX_METASTORE]);
            log_in_to_sandbox(choice, metastore_at(choice, 0), sandbox);
        }
    }
    for (guint i = 0; i < choice->metastores->len; i++)
        apply_login(invocation, metastore_at(choice, i), from_file ? configured->principal : NULL);
    choice->servers.metastores = (const NetSettings *)choice->metastores->data;
    choice->servers.metastore_count = choice->metastores->len;
    announce(invocation, choice);
    return g_steal_pointer(&choice);
}

void servers_free(ServerChoice *choice)
{
    if (!choice)
        return;
    odbc_target_free(choice->sql);
    g_array_unref(choice->metastores);
    g_string_chunk_free(choice->strings);
    g_free(choice);
}
