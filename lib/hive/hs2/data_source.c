/* The keys of ODBC data sources, including those that vendors' drivers made common. */
#include "hive/hs2/settings.h"

#include "base/spelling.h"
#include "hive/url/keys.h"

/* Where `from` is given, the key must have that value, and the URL gets `to`. A NULL `url_key` drops the key. */
static const struct {
    const char *name, *url_key, *from, *to;
} aliases[] = {
    { "UID", "user" },
    { "PWD", "password" },
    { "DelegationUID", "hive.server2.proxy.user" },
    { "AuthMech", "auth", "0", "noSasl" },
    { "AuthMech", "auth", "1", "kerberos" },
    { "AuthMech", "auth", "2", "plain" },
    { "AuthMech", "auth", "3", "plain" },
    { "ThriftTransport", "auth", "0", "noSasl" },
    { "ThriftTransport", "transportMode", "1", "binary" },
    { "ThriftTransport", "transportMode", "2", "http" },
    { "ServiceDiscoveryMode", "serviceDiscoveryMode", "0", "none" },
    { "ServiceDiscoveryMode", "serviceDiscoveryMode", "1", "zooKeeper" },
    { "ZKNamespace", "zooKeeperNamespace" },
    { "JWTString", "jwt" },
    { "DefaultKeytabFile", "kerberosKeytab" },
    { "TrustedCerts", "sslTrustStore" },
    { "ClientCert", "sslCertificate" },
    { "ClientPrivateKey", "sslKeyStore" },
    { "ClientPrivateKeyPassword", "keyStorePassword" },
    { "AllowSelfSignedServerCert", "sslAnyCertificate" },
    { "AllowHostNameCNMismatch", "sslAnyHostName" },
    { "CAIssuedCertNamesMismatch", "sslAnyHostName" },
    { "RowsFetchedPerBlock", "fetchSize" },
    { "DefaultStringColumnLength", "stringColumnLength" },
    { "HiveServerType", NULL, "2" },
};

/* The other keys that are known: those that the functions below look up by name, and those of no use to this driver. */
static const char *const other_keys[] = {
    "url",
    "host",
    "server",
    "port",
    "schema",
    "database",
    "krbrealm",
    "krbhostfqdn",
    "krbservicename",
    "usenativequery",
    "asyncexecpollinterval",
    "twowayssl",
    "usesystemtruststore",
    "applysspwithqueries",
    "fastsqlprepare",
    "sparkservertype",
    NULL,
};

/* Replaces the key in any of its spellings. */
static void set_key(HiveUrl *url, const char *name, const char *value)
{
    for (unsigned i = url->session->len; i-- > 0;) {
        if (g_strcmp0(hs2_key_name(g_array_index(url->session, HivePair, i).key), name) == 0)
            g_array_remove_index(url->session, i);
    }
    hive_pairs_set(url->session, name, value);
}

static const char *after_prefix(const char *key, const char *prefix)
{
    return g_ascii_strncasecmp(key, prefix, strlen(prefix)) == 0 ? key + strlen(prefix) : NULL;
}

static void note_ignored(GString *ignored, const char *key)
{
    g_string_append_printf(ignored, "%s%s", ignored->len ? ", " : "", key);
}

/* Whether an unknown key looks like an attempt to give a login. The pattern is narrow, because vendors' templates are
 * full of harmless keys that mention users and authentication. */
static bool names_credentials(const char *lower_key)
{
    return g_regex_match_simple("^(user_?name|user_? ?id|pass|passwd|authentication\\w*)$", lower_key, G_REGEX_RAW, 0);
}

/* Short aliases such as UID are left out, because any short word is within two edits of them. */
static char *suggest_key(const char *key)
{
    enum { SHORTEST_ALIAS = 8 };
    g_autofree char *suggestion = hs2_key_suggest(key);
    if (*suggestion)
        return g_steal_pointer(&suggestion);
    const char *names[G_N_ELEMENTS(aliases) + 4] = { "KrbRealm", "KrbHostFQDN", "KrbServiceName" };
    for (size_t i = 0, count = 3; i < G_N_ELEMENTS(aliases); i++) {
        if (strlen(aliases[i].name) >= SHORTEST_ALIAS)
            names[count++] = aliases[i].name;
    }
    return spelling_suggest(key, names);
}

static bool apply_unaliased(HiveUrl *url, const HivePair *pair, GString *ignored, GError **error)
{
    const char *name;
    g_autofree char *lower = g_ascii_strdown(pair->key, -1);
    if (g_str_equal(lower, "sockettimeout")) {
        /* Seconds in a data source, and milliseconds in a URL. */
        g_autofree char *milliseconds = g_strconcat(pair->value, "000", NULL);
        set_key(url, "socketTimeout", milliseconds);
    } else if ((name = hs2_key_name(pair->key))) {
        set_key(url, name, pair->value);
    } else if ((name = odbc_key_as_setting(pair->key))) {
        hive_pairs_set(url->settings, name, pair->value);
    } else if ((name = after_prefix(pair->key, "hivevar:"))) {
        hive_pairs_set(url->variables, name, pair->value);
    } else if (!g_strv_contains(other_keys, lower) && !odbc_key_is_for_manager(lower)) {
        /* ODBC asks for a mere warning, but a misspelt SSL would then send the password in the clear. */
        g_autofree char *suggestion = suggest_key(lower);
        if (*suggestion)
            return fail(error, ERROR_USAGE, "the key %s is not known.%s", pair->key, suggestion);
        if (names_credentials(lower))
            return fail(error, ERROR_USAGE, "the key %s is not known, and may concern the login; correct or remove it",
                        pair->key);
        note_ignored(ignored, pair->key);
    }
    return true;
}

static bool apply_pair(HiveUrl *url, const HivePair *pair, GString *ignored, GError **error)
{
    bool named = false;
    for (size_t i = 0; i < G_N_ELEMENTS(aliases); i++) {
        if (g_ascii_strcasecmp(pair->key, aliases[i].name) != 0)
            continue;
        named = true;
        if (aliases[i].from && !g_str_equal(pair->value, aliases[i].from))
            continue;
        if (aliases[i].url_key)
            set_key(url, aliases[i].url_key, aliases[i].to ? aliases[i].to : pair->value);
        return true;
    }
    if (named && !hs2_key_name(pair->key))
        return fail(error, ERROR_USAGE, "%s=%s is not supported", pair->key, pair->value);
    return apply_unaliased(url, pair, ignored, error);
}

static const char *value_or(const GArray *keys, const char *key, const char *fallback)
{
    const char *value = odbc_keys_get(keys, key);
    return value && *value ? value : fallback;
}

static bool apply_address(HiveUrl *url, const GArray *keys, GError **error)
{
    const char *hosts = value_or(keys, "Host", value_or(keys, "Server", NULL)), *port = value_or(keys, "Port", NULL);
    if (hosts) {
        g_autofree char *list = g_hostname_is_ip_address(hosts) ? hive_address_format(hosts, 0) : g_strdup(hosts);
        g_array_set_size(url->addresses, 0);
        if (!hive_url_add_addresses(url, list, error))
            return false;
    }
    if (url->addresses->len == 0)
        return fail(error, ERROR_USAGE, "no server is named; give Host=name or URL={jdbc:hive2://...}");
    guint64 number = 0;
    if (port && !g_ascii_string_to_unsigned(port, 10, 1, G_MAXUINT16, &number, NULL))
        return fail(error, ERROR_USAGE, "Port is not a number from 1 to 65535");
    for (unsigned i = 0; port && i < url->addresses->len; i++) {
        HiveAddress *address = &g_array_index(url->addresses, HiveAddress, i);
        if (!hosts || !address->port)
            address->port = (int)number;
    }
    return true;
}

/* Vendors' templates fill in the Krb keys whatever the login is, so AuthMech has the last word. */
static void apply_principal(HiveUrl *url, const GArray *keys)
{
    const char *service = value_or(keys, "KrbServiceName", NULL), *host = value_or(keys, "KrbHostFQDN", NULL);
    if ((!service && !host) || !g_str_equal(value_or(keys, "AuthMech", "1"), "1"))
        return;
    g_autofree char *principal =
        g_strdup_printf("%s/%s@%s", service ? service : "hive", host ? host : "_HOST", value_or(keys, "KrbRealm", ""));
    set_key(url, "principal", principal);
}

/* To ignore some other driver's way of asking for TLS would send the password in the clear. */
static bool check_ignored(const HiveUrl *url, const char *ignored, GError **error)
{
    bool may_ask_for_tls = g_regex_match_simple("ssl|tls|encrypt", ignored, G_REGEX_CASELESS | G_REGEX_RAW, 0);
    if (may_ask_for_tls && !odbc_keys_get(url->session, "ssl"))
        return fail(error, ERROR_USAGE, "these keys are not known, and may ask for TLS: %s; add SSL=1 or SSL=0",
                    ignored);
    return true;
}

HiveUrl *hs2_url_from_keys(const GArray *keys, GString *ignored, GError **error)
{
    const char *text = value_or(keys, "URL", NULL);
    g_autoptr(HiveUrl) url = text ? hive_url_parse(text, error) : hive_url_new();
    if (!url || !apply_address(url, keys, error))
        return NULL;
    /* Backwards, so that among the spellings of one key the first wins. */
    for (unsigned i = keys->len; i-- > 0;) {
        const HivePair *pair = &g_array_index(keys, HivePair, i);
        if ((*pair->value || strchr(pair->key, ':')) && !apply_pair(url, pair, ignored, error))
            return NULL;
    }
    if (!check_ignored(url, ignored->str, error))
        return NULL;
    for (unsigned i = 0; i < url->session->len; i++) {
        const char *key = g_array_index(url->session, HivePair, i).key;
        if (!hs2_key_name(key))
            note_ignored(ignored, key);
    }
    apply_principal(url, keys);
    const char *database = value_or(keys, "Schema", value_or(keys, "Database", NULL));
    if (database) {
        g_free(url->database);
        url->database = g_strdup(database);
    }
    return g_steal_pointer(&url);
}
