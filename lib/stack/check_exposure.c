/* The checks of what the stack opens to the outside of its cluster, and of the passwords that would travel there. */
#include "stack/internal.h"

#define complain(design, ...) options_complain((design)->options, __VA_ARGS__)
#define OR_ALLOW "; or, on a network that you trust, set basics.allowCleartextPasswords: true"

/* A host that is inside the cluster: a Service's name, or loopback. */
#define INSIDE "([-\\w.]+\\.svc(\\.cluster\\.local\\.?)?|localhost|127\\.0\\.0\\.1)(:\\d+)?"

/* A Service cannot have a loopback address, so with one only a load balancer opens anything. */
static bool opens_service(const StackDesign *design, const char *address)
{
    return address && (!g_str_equal(address, "127.0.0.1") || design->basics->source_ranges->len > 0);
}

static void check_hiveserver2_address(const StackDesign *design)
{
    const ConfigBasics *basics = design->basics;
    bool needs_name = design->kerberos || design->hive->ssl || design->services->timeline.kerberos;
    if (!basics->hiveserver2_ip && (basics->hiveserver2_hostname || needs_name))
        complain(design, &basics->hiveserver2_ip, "a value is required for HiveServer2's Service");
    if (!basics->hiveserver2_hostname && (basics->hiveserver2_ip || needs_name))
        complain(design, &basics->hiveserver2_hostname, "a value is required for HiveServer2");
}

static void check_pages_address(const StackDesign *design)
{
    const ConfigBasics *basics = design->basics;
    if (design->gateway && (basics->external_ip || basics->https) && !basics->external_hostname)
        complain(design, &basics->external_hostname, "a value is required for the gateway");
    if (design->ingress && g_hostname_is_ip_address(basics->external_hostname))
        complain(design, &basics->external_hostname, "an Ingress needs a name; give the address as basics.externalIp");
    char *const *ingress_keys[] = { &basics->ingress_class, &basics->ingress_tls_secret };
    for (size_t i = 0; i < G_N_ELEMENTS(ingress_keys); i++) {
        if (*ingress_keys[i] && design->pages && !design->ingress)
            complain(design, ingress_keys[i], "\"%s\" would go unused: %s there is no Ingress", *ingress_keys[i],
                     basics->external_ip ? "with externalIp" : "without externalIpHostname");
    }
}

static void check_page_passwords(const StackDesign *design)
{
    const ConfigBasics *basics = design->basics;
    const ConfigServices *services = design->services;
    bool has_login = design->superset || design->ranger || services->timeline.enabled ||
                     (design->gateway && services->timeline.gateway_login);
    if (!has_login)
        return;
    if (design->ingress && !basics->ingress_tls_secret && !basics->https)
        complain(design, &basics->external_hostname,
                 "the Ingress would take passwords over plain HTTP. Set basics.ingressTlsSecret, or useHttpsService if "
                 "the Ingress has a certificate already; or remove this key to keep the pages in the cluster" OR_ALLOW);
    if (opens_service(design, basics->external_ip) && !(design->gateway && basics->https))
        complain(design, &basics->external_ip,
                 "the web pages would take passwords there over plain HTTP. Remove this key, and set "
                 "basics.ingressTlsSecret for an Ingress with TLS" OR_ALLOW);
}

static void check_ldap_passwords(const StackDesign *design)
{
    const ConfigHive *hive = design->hive;
    if (hive->authentication != CONFIG_AUTH_LDAP)
        return;
    if (opens_service(design, design->basics->hiveserver2_ip) && !hive->ssl)
        complain(design, &design->basics->hiveserver2_ip,
                 "HiveServer2 would take LDAP passwords there without TLS. Set hive.enableSsl; or remove this key and "
                 "hiveserver2IpHostname to keep it in the cluster" OR_ALLOW);
    /* The URLs have blanks between them. */
    static const char plain_and_outside[] = "(^| )ldap://(?!" INSIDE "([/ ]|$))";
    if (g_regex_match_simple(plain_and_outside, hive->ldap_url ?: "", G_REGEX_RAW, 0))
        complain(design, &hive->ldap_url,
                 "ldap:// would carry every user's password in clear. Write ldaps://, or name a server in the cluster "
                 "as NAME.NAMESPACE.svc" OR_ALLOW);
}

/* The hosts have commas between them. */
static bool are_all_inside(const char *hosts)
{
    return g_regex_match_simple("^" INSIDE "(," INSIDE ")*$", hosts, G_REGEX_RAW, 0);
}

/* The server chooses how the password is sent, and these drivers have no setting with which to refuse clear text. */
static void check_metastore_password(const StackDesign *design)
{
    const ConfigDatabase *database = design->database;
    if (design->metastore->kind != CONFIG_METASTORE_INTERNAL || !database->host || are_all_inside(database->host))
        return;
    if (config_database_kinds[database->type].may_reveal_password && !config_database_uses_tls(database))
        complain(design, &database->host,
                 "without TLS, the Metastore's driver may send metastore.password there in clear. Set "
                 "metastore.databaseCaFile, or name a server in the cluster as NAME.NAMESPACE.svc" OR_ALLOW);
}

/* Whatever the database, the statement that makes a user has that user's password in it. */
static void check_ranger_passwords(const StackDesign *design)
{
    const typeof(design->services->ranger) *ranger = &design->services->ranger;
    if (design->ranger && ranger->db_host && !ranger->db_ssl && !ranger->db_ca_file && !are_all_inside(ranger->db_host))
        complain(design, &ranger->db_host,
                 "Ranger's setup would send ranger.dbPassword there in clear. Set ranger.dbCaFile, or name a server in "
                 "the cluster as NAME.NAMESPACE.svc" OR_ALLOW);
}

/* `ssl` is the flag that asks for TLS without naming the authorities. */
static void check_ca_file(const StackDesign *design, char *const *path, const bool *ssl, bool is_supported)
{
    if (!*path)
        return;
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) certificates = stack_authorities_read(*path, &error);
    if (!is_supported)
        complain(design, path, "this kind of database takes no PEM file; remove this key, and for TLS use secret.ssl");
    else if (!certificates)
        complain(design, path, "%s", error->message);
    else if (!*ssl && options_given(design->options, ssl))
        complain(design, ssl, "false does not go with the PEM file beside it, which turns TLS on; remove one");
}

static void check_database_tls(const StackDesign *design)
{
    const ConfigDatabase *database = design->database;
    const ConfigDatabaseKind *kind = &config_database_kinds[database->type];
    if (design->metastore->kind == CONFIG_METASTORE_INTERNAL) {
        check_ca_file(design, &database->ca_file, &database->ssl, kind->trust_form != CONFIG_TRUST_NONE);
        if (!database->checks_host_name && !(database->ca_file && kind->may_skip_host_name))
            complain(design, &database->checks_host_name, "false needs databaseCaFile, and MySQL or PostgreSQL");
    }
    /* Ranger has TLS for these two alone. */
    const typeof(design->services->ranger) *ranger = &design->services->ranger;
    bool has_tls = ranger->db_flavor == CONFIG_MYSQL || ranger->db_flavor == CONFIG_POSTGRES;
    if (design->ranger)
        check_ca_file(design, &ranger->db_ca_file, &ranger->db_ssl, has_tls);
}

void stack_check_exposure(const StackDesign *design)
{
    check_hiveserver2_address(design);
    check_pages_address(design);
    check_database_tls(design);
    if (design->basics->allows_cleartext)
        return;
    check_page_passwords(design);
    check_ldap_passwords(design);
    check_metastore_password(design);
    check_ranger_passwords(design);
}
