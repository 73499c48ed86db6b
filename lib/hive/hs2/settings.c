/* Checks the keys of a URL against one table, and works out from them how to connect and log in. */
#include "hive/hs2/settings.h"

#include "base/spelling.h"
#include "hive/url/keys.h"

enum { BINARY_PORT = 10000, HTTP_PORT = 10001, ZOOKEEPER_PORT = 2181 };

typedef enum {
    KEY_TEXT,
    KEY_FLAG,
    KEY_NUMBER,
    KEY_CHOICE,   /* one of `words`; read by apply_choices */
    KEY_SETTING,  /* stands for the Hive setting in `words` */
    KEY_VARIABLE, /* stands for the Hive variable in `words` */
    KEY_HARMLESS, /* ignored: it matters only to Java, or follows from other keys */
    KEY_REFUSED,  /* `words` says what to do instead */
} KeyKind;

typedef struct {
    const char *name;
    KeyKind kind;
    size_t offset; /* of the field in Hs2Settings that a text, flag or number goes to */
    const char *words;
    const char *alias;
} Key;

#define AT(field) .offset = offsetof(Hs2Settings, field)

static const Key keys[] = {
    { "user", KEY_TEXT, AT(net.user) },
    { "password", KEY_TEXT, AT(net.password) },
    { "auth", KEY_CHOICE, .words = "none, plain, ldap, pam, custom, noSasl, kerberos, jwt" },
    { "jwt", KEY_TEXT, AT(jwt) },
    { "hive.server2.proxy.user", KEY_TEXT, AT(proxy_user) },
    { "storePasswordPath", KEY_REFUSED, .words = "give trustStorePassword and keyStorePassword" },

    { "principal", KEY_TEXT, AT(net.kerberos.service), .alias = "kyuubiServerPrincipal" },
    { "kerberosKeytab", KEY_TEXT, AT(net.kerberos.keytab), .alias = "kyuubiClientKeytab" },
    { "kerberosClientPrincipal", KEY_TEXT, AT(net.kerberos.client), .alias = "kyuubiClientPrincipal" },
    { "kerberosEnableCanonicalHostnameCheck", KEY_FLAG, AT(net.kerberos.canonical_host) },
    { "saslQop", KEY_CHOICE, .words = "auth, auth-int, auth-conf", .alias = "sasl.qop" },
    { "kerberosAuthType", KEY_HARMLESS },

    { "ssl", KEY_FLAG, AT(net.tls.enabled) },
    { "sslTrustStore", KEY_TEXT, AT(net.tls.trust_file) },
    { "trustStorePassword", KEY_TEXT, AT(net.tls.trust_password) },
    { "sslKeyStore", KEY_TEXT, AT(net.tls.key_file) },
    { "keyStorePassword", KEY_TEXT, AT(net.tls.key_password) },
    { "sslCertificate", KEY_TEXT, AT(net.tls.certificate_file) },
    { "sslAnyCertificate", KEY_FLAG, AT(net.tls.any_certificate) },
    { "sslAnyHostName", KEY_FLAG, AT(net.tls.any_host_name) },
    { "twoWay", KEY_HARMLESS },
    { "trustStoreType", KEY_HARMLESS },
    { "keyStoreType", KEY_HARMLESS },
    { "trustManagerFactoryAlgorithm", KEY_HARMLESS },

    { "transportMode", KEY_CHOICE, .words = "binary, http", .alias = "hive.server2.transport.mode" },
    { "httpPath", KEY_TEXT, AT(http_path), .alias = "hive.server2.thrift.http.path" },
    { "cookieAuth", KEY_FLAG, AT(cookie_login) },
    { "cookieName", KEY_TEXT, AT(cookie_name) },
    { "requestTrack", KEY_HARMLESS },

    { "serviceDiscoveryMode", KEY_CHOICE, .words = "none, zooKeeper" },
    { "zooKeeperNamespace", KEY_TEXT, AT(zookeeper_namespace) },
    { "zooKeeperSSLEnable", KEY_CHOICE, .words = "false" },

    { "retries", KEY_NUMBER, AT(attempts) },
    { "retryInterval", KEY_NUMBER, AT(attempt_pause_ms) },
    { "loginTimeout", KEY_NUMBER, AT(login_seconds) },
    { "socketTimeout", KEY_NUMBER, AT(silence_ms) },
    { "fetchSize", KEY_NUMBER, AT(fetch_rows) },
    { "stringColumnLength", KEY_NUMBER, AT(string_length) },
    { "wmPool", KEY_VARIABLE, .words = "wmpool" },
    { "applicationName", KEY_VARIABLE, .words = "wmapp" },
    { "hiveCreateAsExternalLegacy", KEY_SETTING, .words = "hive.create.as.external.legacy" },
    { "thrift.client.max.message.size", KEY_HARMLESS },
    { "initFile", KEY_REFUSED, .words = "run the file's statements after connecting" },
    { "mode", KEY_REFUSED, .words = "for HPL/SQL, put #mode=HPLSQL at the end of the URL" },
};

static bool equals_ignoring_case(const char *a, const char *b)
{
    return a && b && g_ascii_strcasecmp(a, b) == 0;
}

static const Key *find_key(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        if (equals_ignoring_case(name, keys[i].name) || equals_ignoring_case(name, keys[i].alias))
            return &keys[i];
    }
    return NULL;
}

const char *hs2_key_name(const char *key)
{
    if (g_str_has_prefix(key, "http.header.") || g_str_has_prefix(key, "http.cookie."))
        return key;
    const Key *known = find_key(key);
    return known ? known->name : NULL;
}

char *hs2_key_suggest(const char *key)
{
    const char *names[G_N_ELEMENTS(keys) + 1] = { 0 };
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        names[i] = keys[i].name;
    return spelling_suggest(key, names);
}

static bool is_among(const char *word, const char *words)
{
    g_auto(GStrv) list = g_strsplit(words, ", ", -1);
    for (char **item = list; *item; item++) {
        if (equals_ignoring_case(word, *item))
            return true;
    }
    return false;
}

static bool apply_key(Hs2Settings *settings, const Key *key, const char *value, GError **error)
{
    void *field = (char *)settings + key->offset;
    switch (key->kind) {
    case KEY_TEXT:
        if (*value)
            *(const char **)field = value;
        return true;
    case KEY_FLAG:
        return odbc_key_read_flag(key->name, value, field, error);
    case KEY_NUMBER:
        return odbc_key_read_number(key->name, value, field, error);
    case KEY_CHOICE:
        if (!is_among(value, key->words))
            return fail(error, ERROR_USAGE, "%s=%s is not supported; the choices are: %s", key->name, value,
                        key->words);
        return true;
    case KEY_SETTING:
        hive_pairs_set(settings->url->settings, key->words, value);
        return true;
    case KEY_VARIABLE:
        hive_pairs_set(settings->url->variables, key->words, value);
        return true;
    case KEY_REFUSED:
        return fail(error, ERROR_USAGE, "the key %s is not supported; %s", key->name, key->words);
    default:
        return true;
    }
}

/* Beeline ignores any key that it does not know. That is safe unless the key was meant to protect the connection
 * or to say who logs in. */
static bool check_unknown_key(const char *key, GError **error)
{
    g_autofree char *suggestion = hs2_key_suggest(key);
    if (*suggestion)
        return fail(error, ERROR_USAGE, "the URL's key %s is not supported.%s", key, suggestion);
    if (odbc_key_may_concern_security(key))
        return fail(error, ERROR_USAGE,
                    "the URL's key %s is not supported, and may concern TLS or the login; correct or remove it", key);
    return true;
}

/* Gives the keys their standard spellings, and drops unknown ones. A setting such as hive.server2.transport.mode, which
 * is really a key for the client, moves among the keys. */
static bool copy_url(HiveUrl *copy, const HiveUrl *url, GError **error)
{
    copy->database = g_strdup(url->database);
    for (unsigned i = 0; i < url->addresses->len; i++) {
        HiveAddress address = g_array_index(url->addresses, HiveAddress, i);
        address.host = g_strdup(address.host);
        g_array_append_val(copy->addresses, address);
    }
    for (unsigned i = 0; i < url->settings->len; i++) {
        const HivePair *pair = &g_array_index(url->settings, HivePair, i);
        const Key *key = g_str_has_prefix(pair->key, "hive.server2.") ? find_key(pair->key) : NULL;
        hive_pairs_set(key ? copy->session : copy->settings, key ? key->name : pair->key, pair->value);
    }
    for (unsigned i = 0; i < url->variables->len; i++) {
        const HivePair *pair = &g_array_index(url->variables, HivePair, i);
        hive_pairs_set(copy->variables, pair->key, pair->value);
    }
    for (unsigned i = 0; i < url->session->len; i++) {
        const HivePair *pair = &g_array_index(url->session, HivePair, i);
        if (hs2_key_name(pair->key))
            hive_pairs_set(copy->session, hs2_key_name(pair->key), pair->value);
        else if (!check_unknown_key(pair->key, error))
            return false;
    }
    return true;
}

static bool choose_login(Hs2Settings *settings, GError **error)
{
    NetSettings *net = &settings->net;
    const char *auth = hive_pairs_get(settings->url->session, "auth");
    if (equals_ignoring_case(auth, "jwt") && !settings->jwt)
        settings->jwt = g_getenv("JWT");
    if (equals_ignoring_case(auth, "jwt") && !settings->jwt)
        return fail(error, ERROR_USAGE, "auth=jwt needs a token, in the key jwt or the variable JWT");
    if (settings->jwt && !settings->http && !settings->discovery)
        return fail(error, ERROR_USAGE, "a JWT works only with transportMode=http");

    if (equals_ignoring_case(auth, "noSasl"))
        net->login = NET_LOGIN_NONE;
    else if (equals_ignoring_case(auth, "kerberos") || net->kerberos.service || net->kerberos.keytab)
        net->login = NET_LOGIN_KERBEROS;
    else
        net->login = NET_LOGIN_PLAIN;
    if (!net->kerberos.service)
        net->kerberos.service = settings->http ? "HTTP/_HOST" : "hive/_HOST";
    const char *protection = hive_pairs_get(settings->url->session, "saslQop");
    for (int i = 0; kerberos_protection_names[i]; i++) {
        if (equals_ignoring_case(protection, kerberos_protection_names[i]))
            net->kerberos.minimum = (KerberosProtection)i;
    }
    bool is_protected = net->tls.enabled || (net->login == NET_LOGIN_KERBEROS && !settings->http);
    if (net->kerberos.minimum > KERBEROS_AUTH && !is_protected && !settings->discovery)
        return fail(error, ERROR_USAGE,
                    "saslQop=%s protects only Kerberos over the binary transport; add principal=..., or ssl=true",
                    protection);
    net->advice =
        net->login == NET_LOGIN_NONE
            ? "if the server uses SASL, remove auth=noSasl; else try ssl=true or transportMode=http"
            : "try auth=noSasl, ssl=true or transportMode=http; Kerberos, and nothing else, needs principal=...";
    return true;
}

static int default_port(const Hs2Settings *settings)
{
    if (settings->discovery)
        return ZOOKEEPER_PORT;
    return settings->http ? HTTP_PORT : BINARY_PORT;
}

static bool apply_choices(Hs2Settings *settings, GError **error)
{
    const GArray *session = settings->url->session;
    settings->http = equals_ignoring_case(hive_pairs_get(session, "transportMode"), "http");
    settings->discovery = equals_ignoring_case(hive_pairs_get(session, "serviceDiscoveryMode"), "zooKeeper");
    /* Whoever names a certificate does not expect their password to travel in the clear. */
    TlsSettings *tls = &settings->net.tls;
    if (!hive_pairs_get(session, "ssl"))
        tls->enabled = tls->trust_file || tls->key_file || tls->certificate_file;

    GArray *addresses = settings->url->addresses;
    if (addresses->len > 1 && !settings->discovery)
        return fail(error, ERROR_USAGE, "a list of hosts is a ZooKeeper ensemble; add serviceDiscoveryMode=zooKeeper");
    for (unsigned i = 0; i < addresses->len; i++) {
        HiveAddress *address = &g_array_index(addresses, HiveAddress, i);
        if (!address->port)
            address->port = default_port(settings);
    }
    settings->net.host = g_array_index(addresses, HiveAddress, 0).host;
    settings->net.port = g_array_index(addresses, HiveAddress, 0).port;
    return choose_login(settings, error);
}

Hs2Settings *hs2_settings_new(const HiveUrl *url, GError **error)
{
    g_autoptr(Hs2Settings) settings = g_new(Hs2Settings, 1);
    *settings = (Hs2Settings){
        .url = hive_url_new(),
        .net.kerberos.canonical_host = true,
        .cookie_login = true,
        .http_path = "cliservice",
        .cookie_name = "hive.server2.auth",
        .zookeeper_namespace = "hiveserver2",
        .attempt_pause_ms = 1000,
        .login_seconds = 30,
    };
    if (!copy_url(settings->url, url, error))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        const char *value = hive_pairs_get(settings->url->session, keys[i].name);
        if (value && !apply_key(settings, &keys[i], value, error))
            return NULL;
    }
    if (!apply_choices(settings, error))
        return NULL;
    return g_steal_pointer(&settings);
}

void hs2_settings_free(Hs2Settings *settings)
{
    if (settings)
        hive_url_free(settings->url);
    g_free(settings);
}

static void set_default_key(HiveUrl *url, const char *key, const char *value)
{
    if (value && !hive_pairs_get(url->session, key))
        hive_pairs_set(url->session, key, value);
}

/* A node holds host:port, or a list of the server's settings, which fill in the keys that the URL lacks. Returns the
 * server's address. */
static char *apply_node(HiveUrl *url, const char *node)
{
    if (!strchr(node, '='))
        return g_strdup(node);
    g_autoptr(GArray) published = hive_pairs_new();
    g_auto(GStrv) items = g_strsplit(node, ";", -1);
    for (char **item = items; *item; item++) {
        g_auto(GStrv) pair = g_strsplit(*item, "=", 2);
        if (pair[0] && pair[1] && g_str_has_prefix(pair[0], "hive.server2."))
            hive_pairs_set(published, pair[0] + strlen("hive.server2."), pair[1]);
    }
    const char *mode = hive_pairs_get(published, "transport.mode");
    set_default_key(url, "transportMode", equals_ignoring_case(mode, "all") ? "binary" : mode);
    set_default_key(url, "httpPath", hive_pairs_get(published, "thrift.http.path"));
    set_default_key(url, "ssl", equals_ignoring_case(hive_pairs_get(published, "use.SSL"), "true") ? "true" : NULL);
    set_default_key(url, "auth",
                    equals_ignoring_case(hive_pairs_get(published, "authentication"), "NOSASL") ? "noSasl" : NULL);
    bool http = equals_ignoring_case(hive_pairs_get(url->session, "transportMode"), "http");
    if (equals_ignoring_case(hive_pairs_get(published, "authentication"), "KERBEROS")) {
        set_default_key(url, "principal", hive_pairs_get(published, "authentication.kerberos.principal"));
        set_default_key(url, "saslQop", http ? NULL : hive_pairs_get(published, "thrift.sasl.qop"));
    }
    const char *host = hive_pairs_get(published, "thrift.bind.host");
    const char *port = hive_pairs_get(published, http ? "thrift.http.port" : "thrift.port");
    g_autofree char *name = hive_address_format(host ? host : "", 0);
    return g_strconcat(name, ":", port, NULL);
}

static Hs2Settings *settings_at_address(HiveUrl *url, const char *address, GError **error)
{
    if (!hive_url_add_addresses(url, address, error))
        return NULL;
    /* ZooKeeper's folder also has nodes that are not servers, such as one with the bare address of whoever made it. */
    if (!g_array_index(url->addresses, HiveAddress, 0).port) {
        error_set(error, ERROR_USAGE, "it names no port");
        return NULL;
    }
    return hs2_settings_new(url, error);
}

Hs2Settings *hs2_settings_for_node(const Hs2Settings *settings, const char *node, GError **error)
{
    g_autoptr(HiveUrl) url = hive_url_new();
    if (!copy_url(url, settings->url, error))
        return NULL;
    hive_pairs_set(url->session, "serviceDiscoveryMode", "none");
    g_array_set_size(url->addresses, 0);
    g_autofree char *address = apply_node(url, node);
    Hs2Settings *found = settings_at_address(url, address, error);
    if (error && *error) {
        g_prefix_error(error, "a server's entry in ZooKeeper cannot be used: ");
        (*error)->code = ERROR_CONNECT;
    }
    return found;
}
