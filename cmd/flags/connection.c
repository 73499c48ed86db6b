#include "cmd/flags/connection.h"

#include "base/log.h"
#include "hive/hs2/settings.h"
#include "hive/url/keys.h"
#include "sandbox/sandbox.h"

typedef struct {
    char *url, *dsn, *odbc;
    char *user, *password;
    GPtrArray *settings;
    bool hive3, hive4;
} ConnectionOptions;

#define AT(field) .offset = offsetof(ConnectionOptions, field)

/* clang-format off */
static const Option rows[] = {
    { .name = "url", .env = "MR3CTL_URL", AT(url), .placeholder = "URL",
      .help = "HiveServer2's jdbc:hive2:// URL (default: from the configuration file, else the sandbox)" },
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

bool connection_given(const Invocation *invocation)
{
    const ConnectionOptions *flags = options_get(invocation->options, &connection_group);
    return !invocation->local && (flags->url || flags->dsn || flags->odbc);
}

int connection_hive_version(const Invocation *invocation)
{
    const ConnectionOptions *flags = options_get(invocation->options, &connection_group);
    return flags->hive3 ? 3 : flags->hive4 ? 4 : 0;
}

/* Names the server by its addresses alone: the rest of a URL is noise at best, and a secret at worst. */
static char *url_label(const HiveUrl *url)
{
    GString *label = g_string_new("jdbc:hive2://");
    for (guint i = 0; i < url->addresses->len; i++) {
        const HiveAddress *address = &g_array_index(url->addresses, HiveAddress, i);
        g_autofree char *name = hive_address_format(address->host, address->port);
        g_string_append_printf(label, "%s%s", i ? "," : "", name);
    }
    return g_string_free(label, false);
}

/* Another driver may read more than we can, so a string that we cannot read gives the keys before the fault. */
static GArray *read_keys(const char *connection_string)
{
    GArray *pairs = hive_pairs_new();
    G_GNUC_UNUSED bool whole = odbc_keys_parse(pairs, connection_string, NULL);
    return pairs;
}

static char *odbc_label(const char *connection_string)
{
    static const char *const keys[] = { "DSN", "Driver", "Host", "Server", "Servername", "Port", "Database" };
    GString *label = g_string_new(NULL);
    g_autoptr(GArray) pairs = read_keys(connection_string);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        odbc_append_attribute(label, keys[i], odbc_keys_get(pairs, keys[i]));
    const char *text = odbc_keys_get(pairs, "URL");
    g_autoptr(HiveUrl) url = text ? hive_url_parse(text, NULL) : NULL;
    g_autofree char *addresses = url ? url_label(url) : NULL;
    odbc_append_attribute(label, "URL", addresses);
    if (label->len)
        g_string_truncate(label, label->len - 1);
    g_string_prepend(label, "ODBC ");
    return g_string_free(label, false);
}

static bool use_url(OdbcTarget *target, GString *string, const char *text, GError **error)
{
    g_autoptr(HiveUrl) url = hive_url_parse(text, error);
    g_autofree char *driver = url ? odbc_find_own_driver(error) : NULL;
    if (!driver)
        return false;
    target->label = url_label(url);
    odbc_append_attribute(string, "Driver", driver);
    odbc_append_attribute(string, "URL", text);
    return true;
}

static bool use_sandbox(OdbcTarget *target, GString *string, GError **error)
{
    g_autoptr(Sandbox) sandbox = sandbox_open_running(error);
    if (!sandbox)
        return false;
    g_autofree char *url = sandbox_url(sandbox, SANDBOX_HIVESERVER2, true);
    target->sandbox = true;
    target->advice = g_strdup("See `mr3ctl local status` and `mr3ctl local logs`.");
    return use_url(target, string, url, error);
}

/* The file's login is for the file's server, and is sent to no other. */
static bool use_config(const Invocation *invocation, OdbcTarget *target, GString *string, const char *url,
                       GError **error)
{
    const ConnectionOptions *flags = options_get(invocation->options, &connection_group);
    const ConfigLogin *login = options_get(invocation->options, &config_login_group);
    if (!use_url(target, string, url, error))
        return false;
    odbc_append_attribute(string, "UID", flags->user ? NULL : login->user);
    odbc_append_attribute(string, "PWD", flags->password ? NULL : login->password);
    odbc_append_attribute(string, "TrustedCerts", login->ca_file);
    odbc_append_attribute(string, "kerberosClientPrincipal", login->principal);
    odbc_append_attribute(string, "kerberosKeytab", login->keytab);
    return true;
}

static bool mend_tunnel(void *tunnel, GError **error)
{
    return kubectl_tunnel_mend(tunnel, error);
}

static void free_tunnel(void *tunnel)
{
    kubectl_tunnel_free(tunnel);
}

static bool use_tunnel(const Invocation *invocation, OdbcTarget *target, GString *string, GError **error)
{
    const Options *options = invocation->options;
    const ConfigBasics *basics = options_get(options, &config_basics_group);
    const ConfigHive *hive = options_get(options, &config_hive_group);
    int port = config_hiveserver2_port(basics, hive);
    Kubectl *kubectl =
        kubectl_open(options_get(options, &kubectl_group), basics->namespace, invocation->config_path, error);
    KubectlTunnel *tunnel = kubectl ? kubectl_tunnel_open(kubectl, "hiveserver2", port, error) : NULL;
    if (!tunnel)
        return false;
    target->tunnel = (typeof(target->tunnel)){ tunnel, mend_tunnel, free_tunnel };
    target->advice = g_strdup("See `mr3ctl stack status`.");
    g_autofree char *url = config_hiveserver2_url_at(basics, hive, KUBECTL_TUNNEL_HOST, kubectl_tunnel_port(tunnel));
    if (!use_config(invocation, target, string, url, error))
        return false;
    /* The local port differs each time, and a resumed run must know its server again. */
    g_free(target->label);
    target->label = g_strdup_printf("hiveserver2.%s:%d in context %s", basics->namespace, port, kubectl->context);
    return true;
}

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

static bool choose_server(const Invocation *invocation, OdbcTarget *target, GString *string, GError **error)
{
    const Options *options = invocation->options;
    const ConnectionOptions *flags = options_get(options, &connection_group);
    if (options_given_by_flag(options, &flags->url) + !!flags->dsn + !!flags->odbc + invocation->local > 1)
        return fail(error, ERROR_USAGE, "give only one of --url, --dsn, --odbc and --local");
    if (flags->dsn || flags->odbc) {
        g_string_assign(string, flags->odbc ? flags->odbc : "");
        odbc_append_attribute(string, "DSN", flags->dsn);
        target->label = odbc_label(string->str);
        return true;
    }
    if (invocation->local)
        return use_sandbox(target, string, error);
    if (flags->url)
        return use_url(target, string, flags->url, error);
    if (config_hiveserver2_is_forwarded(options))
        return use_tunnel(invocation, target, string, error);

    const ConfigBasics *basics = options_get(options, &config_basics_group);
    g_autofree char *url = config_hiveserver2_url(basics, options_get(options, &config_hive_group));
    if (url) {
        target->advice =
            g_strdup_printf("Check basics.hiveserver2Ip in %s, and `mr3ctl stack status`.", invocation->config_path);
        return use_config(invocation, target, string, url, error);
    }
    /* A file that describes a deployment must not lead to the sandbox unasked. */
    if (describes_deployment(options))
        return fail(error, ERROR_USAGE, "%s names no HiveServer2: set basics.hiveserver2Ip, or give --url or --local",
                    invocation->config_path);
    return use_sandbox(target, string, error);
}

/* Adds the user or the password. A flag beats the environment, and --local, --url and --odbc are flags. */
static bool add_login(const Invocation *invocation, const OdbcTarget *target, GString *string, char *const *value,
                      const char *key, const char *name, GError **error)
{
    const ConnectionOptions *flags = options_get(invocation->options, &connection_group);
    g_autoptr(GArray) pairs = read_keys(flags->odbc ? flags->odbc : "");
    bool in_string = odbc_keys_get(pairs, key) || odbc_keys_get(pairs, name);
    g_autoptr(HiveUrl) url =
        options_given_by_flag(invocation->options, &flags->url) ? hive_url_parse(flags->url, NULL) : NULL;
    bool in_url = url && odbc_keys_get(url->session, name);
    bool by_flag = options_given_by_flag(invocation->options, value);
    if (by_flag && in_string)
        return fail(error, ERROR_USAGE, "the %s is given both by a flag and in --odbc; give it once", name);
    if (by_flag || !(target->sandbox || in_string || in_url))
        odbc_append_attribute(string, key, *value);
    return true;
}

static void note_pairs(OdbcTarget *target, const char *prefix, const GArray *pairs)
{
    for (guint i = 0; i < pairs->len; i++) {
        const HivePair *pair = &g_array_index(pairs, HivePair, i);
        g_autofree char *key = g_strconcat(prefix, pair->key, NULL);
        hive_pairs_set(target->login_settings, key, pair->value);
    }
}

/* Notes the settings and variables that the driver sends as it logs in, so that a run can record them. */
static bool note_login_settings(OdbcTarget *target, const char *connection_string, GError **error)
{
    g_autoptr(GArray) keys = read_keys(connection_string);
    g_autoptr(GString) ignored = g_string_new(NULL);
    /* A data source has the address in odbc.ini, and the rest cannot be read without one. */
    if (!odbc_keys_get(keys, "URL"))
        odbc_keys_add(keys, "Host", "unused");
    g_autoptr(HiveUrl) url = hs2_url_from_keys(keys, ignored, NULL);
    if (!url)
        return true;
    note_pairs(target, "", url->settings);
    note_pairs(target, SQL_PREFIX_VARIABLE, url->variables);
    for (guint i = 0; i < target->login_settings->len; i++) {
        const HivePair *pair = &g_array_index(target->login_settings, HivePair, i);
        if (!g_utf8_validate(pair->key, -1, NULL) || !g_utf8_validate(pair->value, -1, NULL))
            return fail(error, ERROR_USAGE, "a setting or variable of the URL is not UTF-8 text; give it as UTF-8");
        if (strchr(pair->value, '\n'))
            return fail(error, ERROR_USAGE,
                        "the value of %s has a line end, on which a server fails the login; give it with --hiveconf or "
                        "--hivevar",
                        pair->key);
    }
    return true;
}

OdbcTarget *connection_resolve(const Invocation *invocation, GError **error)
{
    const Options *options = invocation->options;
    const ConnectionOptions *flags = options_get(options, &connection_group);
    if (flags->hive3 && flags->hive4) {
        error_set(error, ERROR_USAGE, "give only one of --hivesrc3 and --hivesrc4");
        return NULL;
    }
    g_autoptr(OdbcTarget) target = odbc_target_new();
    g_autoptr(GString) string = g_string_new(NULL);
    if (!choose_server(invocation, target, string, error) ||
        !add_login(invocation, target, string, &flags->user, "UID", "user", error) ||
        !add_login(invocation, target, string, &flags->password, "PWD", "password", error))
        return NULL;
    if (!note_login_settings(target, string->str, error))
        return NULL;
    target->connection_string = g_strdup(string->str);
    target->settings = flags->settings;
    target->hive_version = connection_hive_version(invocation);
    return g_steal_pointer(&target);
}

bool connection_has_any_driver(const Invocation *invocation)
{
    const ConnectionOptions *flags = options_get(invocation->options, &connection_group);
    return flags->dsn || flags->odbc;
}

bool connection_find_dialect(const Invocation *invocation, const SqlSyntax **syntax, GError **error)
{
    *syntax = &sql_syntax_hive;
    if (!connection_has_any_driver(invocation))
        return true;
    g_autoptr(OdbcTarget) target = connection_resolve(invocation, error);
    g_autoptr(OdbcConnection) connection = target ? odbc_target_open(target, error) : NULL;
    if (connection)
        *syntax = odbc_engine(connection)->syntax;
    return connection != NULL;
}

void connection_announce(const Invocation *invocation, const OdbcTarget *target)
{
    const char *path = invocation->config_path;
    log_info("Using %s%s, with %s%s", target->sandbox ? "the sandbox at " : "", target->label,
             path ? "the configuration in " : "no configuration file", path ? path : "");
}
