/* The hive section: HiveServer2, and the login to it. */
#include "config/rows.h"

/* clang-format off */
#define SECTION ConfigHive
static const Option server_rows[] = {
    { CHOICE("hive.authentication", authentication, "NONE", "LDAP", "KERBEROS", "NOSASL"), .fallback = "NONE",
      .help = "How HiveServer2 checks logins; until this is written out, the stack keeps it inside the cluster" },
    { TEXT("hive.ldap.url", ldap_url), .help = "The LDAP server" },
    { TEXT("hive.ldap.baseDN", ldap_base_dn), .help = "The DN under which users are found" },
    { TEXT("hive.ldap.bindUser", ldap_bind_user),
      .help = "The DN as which HiveServer2 searches the directory, if not as the user who logs in; needs Hive 4" },
    { WORDS("hive.ldap.groupFilter", ldap_groups), .help = "Admit only the members of these groups" },
    { TEXT("hive.ldap.groupDNPattern", ldap_group_pattern),
      .help = "Where the groups are, if not under baseDN, as in cn=%s,ou=groups,dc=example,dc=com" },
    { TEXT("secret.kerberosSecret.server.principal", principal),
      .help = "HiveServer2's principal, if not hive/<hiveserver2IpHostname>@<realm>" },
    { CHOICE("hive.authenticator", authenticator,
             "SessionStateUserAuthenticator", "HadoopDefaultAuthenticator", "ProxyUserAuthenticator"),
      .fallback = "SessionStateUserAuthenticator", .help = "Where Hive takes the user's name from" },
    { CHOICE("hive.authorization", authorization,
             "SQLStdConfOnlyAuthorizerFactory", "SQLStdHiveAuthorizerFactory", "RangerHiveAuthorizerFactory"),
      .fallback = "SQLStdConfOnlyAuthorizerFactory", .help = "Who decides what users may do; the last adds Ranger" },
    { FLAG("hive.enableSsl", ssl), .help = "HiveServer2 speaks TLS" },
    { FLAG("hive.enableSslInternal", ssl_internal), .help = "TLS inside the cluster, which the images lack" },
    { CHOICE("hive.transportMode", transport, "binary", "http"), .fallback = "binary",
      .help = "Which of HiveServer2's ports clients use" },
    { TEXT("hive.httpPath", http_path), .fallback = "cliservice", .help = "The path on the HTTP port" },
    { INTEGER("hive.numInstances", instances, 1, 1000), .fallback = "1", .help = "How many HiveServer2 Pods to run" },
    RESOURCE_ROWS("hive.resources", resources, "each HiveServer2", "2", "6144", 1024),
    LABEL_ROWS("hive.serviceAccountAnnotations", account_annotation, "An annotation for Hive's service accounts"),
};
#undef SECTION

#define SECTION ConfigLogin
static const Option login_rows[] = {
    { TEXT("hive.login.userName", user), .help = "The user as whom mr3ctl logs in to HiveServer2" },
    { SECRET("hive.login.password", password), .help = "That user's password" },
    { FILE_PATH("hive.login.caFile", ca_file), .help = "PEM certificates to trust, if not the system's" },
    { TEXT("hive.login.principal", principal), .help = "The Kerberos principal to log in as, instead of using kinit" },
    { FILE_PATH("hive.login.keytab", keytab), .help = "That principal's keytab" },
    { .key = "hive.login.wait", .type = OPTION_DURATION, AT(wait), .max = 30 * 24 * 3600,
      .help = "How long to keep trying when HiveServer2 cannot be reached at first" },
};
/* clang-format on */

const OptionGroup config_hive_group = OPTION_GROUP("HiveServer2", ConfigHive, server_rows);
const OptionGroup config_login_group = OPTION_GROUP("Login", ConfigLogin, login_rows);

bool config_hiveserver2_has_login(const ConfigHive *hive)
{
    return hive->authentication == CONFIG_AUTH_LDAP || hive->authentication == CONFIG_AUTH_KERBEROS;
}

bool config_hiveserver2_is_open(const Options *options)
{
    const ConfigBasics *basics = options_get(options, &config_basics_group);
    const ConfigHive *hive = options_get(options, &config_hive_group);
    return basics->hiveserver2_ip && options_given(options, &hive->authentication);
}

bool config_hiveserver2_is_forwarded(const Options *options)
{
    const ConfigBasics *basics = options_get(options, &config_basics_group);
    const ConfigHive *hive = options_get(options, &config_hive_group);
    const char *ip = basics->hiveserver2_ip;
    /* Every stack has host paths, and none gives HiveServer2 a host name without an address. */
    bool is_stack = basics->host_paths->len > 0 && (ip || !basics->hiveserver2_hostname);
    if (!is_stack || config_hiveserver2_is_open(options))
        return false;
    /* A loopback address is a tunnel that the user runs. TLS would fail through ours, since the server's certificate
     * does not name its address. */
    bool has_own_tunnel = ip && g_str_has_prefix(ip, "127.");
    return !has_own_tunnel && !hive->ssl;
}

const char *config_hiveserver2_host(const ConfigBasics *basics, const ConfigHive *hive)
{
    const char *ip = basics->hiveserver2_ip, *name = basics->hiveserver2_hostname;
    return (hive->ssl && name) || !ip ? name : ip;
}

int config_hiveserver2_port(const ConfigBasics *basics, const ConfigHive *hive)
{
    return (int)(hive->transport == CONFIG_TRANSPORT_HTTP ? basics->hiveserver2_http_port : basics->hiveserver2_port);
}

char *config_hiveserver2_principal(const ConfigBasics *basics, const ConfigHive *hive)
{
    if (hive->authentication != CONFIG_AUTH_KERBEROS)
        return NULL;
    if (hive->principal)
        return g_strdup(hive->principal);
    const char *realm = basics->kerberos.realm;
    return g_strconcat("hive/", basics->hiveserver2_hostname ?: "_HOST", realm ? "@" : NULL, realm, NULL);
}

char *config_hiveserver2_url(const ConfigBasics *basics, const ConfigHive *hive)
{
    const char *host = config_hiveserver2_host(basics, hive);
    return host ? config_hiveserver2_url_at(basics, hive, host, config_hiveserver2_port(basics, hive)) : NULL;
}

char *config_hiveserver2_cluster_url(const ConfigBasics *basics, const ConfigHive *hive)
{
    g_autofree char *host = g_strdup_printf("hiveserver2.%s.svc.cluster.local", basics->namespace);
    return config_hiveserver2_url_at(basics, hive, host, config_hiveserver2_port(basics, hive));
}

char *config_hiveserver2_url_at(const ConfigBasics *basics, const ConfigHive *hive, const char *host, int port)
{
    g_autofree char *server = config_authority(host, port);
    g_autofree char *principal = config_hiveserver2_principal(basics, hive);
    GString *url = g_string_new(NULL);
    g_string_printf(url, "jdbc:hive2://%s/", server);
    if (hive->transport == CONFIG_TRANSPORT_HTTP)
        g_string_append_printf(url, ";transportMode=http;httpPath=%s", hive->http_path);
    if (hive->ssl)
        g_string_append(url, ";ssl=true");
    if (hive->authentication == CONFIG_AUTH_NOSASL)
        g_string_append(url, ";auth=noSasl");
    if (principal)
        g_string_append_printf(url, ";principal=%s", principal);
    return g_string_free(url, false);
}
