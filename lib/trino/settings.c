#include "trino/settings.h"

#include "base/spelling.h"
#include "hive/url/keys.h"

enum { HTTP_PORT = 80, HTTPS_PORT = 443, LOGIN_SECONDS = 30 };

typedef struct {
    const char *name;    /* as Trino's JDBC driver has it, where it has the key */
    const char *aliases; /* with blanks between them */
    const char *refusal; /* what to do in place of setting it to anything but false */
} Key;

static const Key known_keys[] = {
    { "user", "UID" },
    { "password", "PWD" },
    { "sessionUser", "DelegationUID" },
    { "accessToken", "JWTString jwt" },
    { "externalAuthentication", .refusal = "get a token, and give it as accessToken" },

    { "SSL" },
    { "SSLVerification" },
    { "SSLTrustStorePath", "TrustedCerts sslTrustStore" },
    { "SSLTrustStorePassword", "trustStorePassword" },
    { "SSLKeyStorePath", "ClientPrivateKey sslKeyStore" },
    { "SSLKeyStorePassword", "ClientPrivateKeyPassword keyStorePassword" },
    { "sslCertificate", "ClientCert" },
    { "hostnameInCertificate", .refusal = "connect by that name, or give SSLVerification=CA" },
    { "SSLUseSystemKeyStore", .refusal = "name a file with SSLKeyStorePath" },

    { "KerberosRemoteServiceName", "KrbServiceName" },
    { "KerberosServicePrincipalPattern" },
    { "KerberosPrincipal", "kerberosClientPrincipal" },
    { "KerberosKeytabPath", "kerberosKeytab DefaultKeytabFile" },
    { "KerberosUseCanonicalHostname" },
    { "KerberosConfigPath", .refusal = "set the variable KRB5_CONFIG" },
    { "KerberosCredentialCachePath", .refusal = "set the variable KRB5CCNAME" },

    { "sessionProperties" },
    { "roles" },
    { "extraCredentials" },
    { "extraHeaders", "customHeaders" },
    { "source", "applicationName applicationNamePrefix" },
    { "clientInfo" },
    { "clientTags" },
    { "traceToken" },
    { "timezone", "timeZoneId" },
    { "path" },
    { "httpProxy" },
    { "socksProxy" },
    { "disableCompression" },
    { "loginTimeout" },
    { "stringColumnLength", "DefaultStringColumnLength" },

    /* These matter only to Java, or ask for what is done anyway. */
    { "SSLTrustStoreType", "SSLKeyStoreType SSLUseSystemTrustStore KerberosDelegation externalAuthenticationTokenCache "
                           "externalAuthenticationTimeout explicitPrepare encoding validateConnection protocols "
                           "disallowLocalRedirect assumeLiteralNamesInMetadataCallsForNonConformingClients "
                           "assumeLiteralUnderscoreInMetadataCallsForNonConformingClients" },
};

/* ---- Gathering the keys */

static const Key *find_key(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(known_keys); i++) {
        g_auto(GStrv) aliases = g_strsplit(known_keys[i].aliases ? known_keys[i].aliases : "", " ", -1);
        bool is_named = g_ascii_strcasecmp(name, known_keys[i].name) == 0;
        for (char **alias = aliases; *alias; alias++)
            is_named |= g_ascii_strcasecmp(name, *alias) == 0;
        if (is_named)
            return &known_keys[i];
    }
    return NULL;
}

/* A misspelt key for TLS or the login must not pass, as it would leave the connection less safe than was meant. */
static bool ignore_key(const char *name, GString *ignored, GError **error)
{
    const char *names[G_N_ELEMENTS(known_keys) + 1] = { 0 };
    for (size_t i = 0; i < G_N_ELEMENTS(known_keys); i++)
        names[i] = known_keys[i].name;
    g_autofree char *suggestion = spelling_suggest(name, names);
    if (*suggestion)
        return fail(error, ERROR_USAGE, "the key %s is not known.%s", name, suggestion);
    if (odbc_key_may_concern_security(name))
        return fail(error, ERROR_USAGE,
                    "the key %s is not known, and may concern TLS or the login; correct or remove it", name);
    g_string_append_printf(ignored, "%s%s", ignored->len ? ", " : "", name);
    return true;
}

/* Adds those that `gathered` lacks, under their own names. */
static bool gather_keys(GArray *gathered, const GArray *keys, GString *ignored, GError **error)
{
    for (guint i = 0; i < keys->len; i++) {
        const HivePair *pair = &g_array_index(keys, HivePair, i);
        const Key *key = find_key(pair->key);
        if (!key && !ignore_key(pair->key, ignored, error))
            return false;
        if (!key || !*pair->value)
            continue;
        if (key->refusal && g_ascii_strcasecmp(pair->value, "false") != 0)
            return fail(error, ERROR_USAGE, "the key %s is not supported; %s", key->name, key->refusal);
        odbc_keys_add(gathered, key->name, pair->value);
    }
    return true;
}

static void replace_text(char **field, const char *value)
{
    g_free(*field);
    *field = g_strdup(value);
}

static bool set_port(TrinoUrl *url, const char *text, GError **error)
{
    guint64 port;
    if (!g_ascii_string_to_unsigned(text, 10, 1, G_MAXUINT16, &port, NULL))
        return fail(error, ERROR_USAGE, "Port is not a number from 1 to 65535");
    url->port = (int)port;
    return true;
}

/* Applies the keys that only a connection string has, and adds the others to `rest`. */
static bool apply_odbc_key(TrinoSettings *settings, const HivePair *pair, GArray *rest, GError **error)
{
    g_autofree char *name = g_ascii_strdown(pair->key, -1);
    const char *property = odbc_key_as_setting(pair->key);
    if (property)
        hive_pairs_set(settings->properties, property, pair->value);
    else if (!*pair->value || g_str_equal(name, "url") || odbc_key_is_for_manager(name))
        return true;
    else if (g_str_equal(name, "host") || g_str_equal(name, "server"))
        return trino_url_set_address(settings->url, pair->value, error);
    else if (g_str_equal(name, "port"))
        return set_port(settings->url, pair->value, error);
    else if (g_str_equal(name, "catalog"))
        replace_text(&settings->url->catalog, pair->value);
    else if (g_str_equal(name, "schema") || g_str_equal(name, "database"))
        replace_text(&settings->url->schema, pair->value);
    else
        hive_pairs_set(rest, pair->key, pair->value);
    return true;
}

static bool merge_keys(TrinoSettings *settings, const GArray *keys, GString *ignored, GError **error)
{
    g_autoptr(GArray) rest = hive_pairs_new();
    for (guint i = 0; i < keys->len; i++) {
        if (!apply_odbc_key(settings, &g_array_index(keys, HivePair, i), rest, error))
            return false;
    }
    if (settings->url->schema && !settings->url->catalog)
        return fail(error, ERROR_USAGE, "a schema needs its catalog; add Catalog=NAME");
    g_autoptr(GArray) own = settings->url->keys;
    settings->url->keys = hive_pairs_new();
    return gather_keys(settings->url->keys, rest, ignored, error) &&
           gather_keys(settings->url->keys, own, ignored, error);
}

/* ---- Reading them. A field keeps its value when its key is missing. */

static const char *text_of(const TrinoSettings *settings, const char *name)
{
    return hive_pairs_get(settings->url->keys, name);
}

static bool read_flag(const TrinoSettings *settings, const char *name, bool *field, GError **error)
{
    return !text_of(settings, name) || odbc_key_read_flag(name, text_of(settings, name), field, error);
}

static bool read_number(const TrinoSettings *settings, const char *name, int *field, GError **error)
{
    return !text_of(settings, name) || odbc_key_read_number(name, text_of(settings, name), field, error);
}

/* Adds those of a:1;b:2 that `pairs` lacks. */
static bool read_pairs(const TrinoSettings *settings, const char *name, GArray *pairs, GError **error)
{
    g_auto(GStrv) items = g_strsplit(text_of(settings, name) ? text_of(settings, name) : "", ";", -1);
    for (char **item = items; *item; item++) {
        char *value = g_strstrip(*item);
        if (!*value)
            continue;
        const char *key = strsep(&value, ":");
        if (!value || !*key)
            return fail(error, ERROR_USAGE, "%s must be of the form name:value;name:value", name);
        if (!hive_pairs_get(pairs, key))
            hive_pairs_set(pairs, key, value);
    }
    return true;
}

static bool read_tls(TrinoSettings *settings, GError **error)
{
    const char *check = text_of(settings, "SSLVerification");
    if (check && !g_regex_match_simple("\\A(full|ca|none)\\z", check, G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return fail(error, ERROR_USAGE, "SSLVerification must be FULL, CA or NONE");
    TlsSettings *tls = &settings->net.tls;
    *tls = (TlsSettings){
        .trust_file = text_of(settings, "SSLTrustStorePath"),
        .trust_password = text_of(settings, "SSLTrustStorePassword"),
        .key_file = text_of(settings, "SSLKeyStorePath"),
        .key_password = text_of(settings, "SSLKeyStorePassword"),
        .certificate_file = text_of(settings, "sslCertificate"),
        .any_certificate = check && g_ascii_strcasecmp(check, "NONE") == 0,
        .any_host_name = check && g_ascii_strcasecmp(check, "CA") == 0,
    };
    tls->enabled =
        settings->url->port == HTTPS_PORT || check || tls->trust_file || tls->key_file || tls->certificate_file;
    return read_flag(settings, "SSL", &tls->enabled, error);
}

/* JDBC writes SERVICE@HOST where Kerberos has SERVICE/HOST. */
static char *spell_kerberos_service(const char *service, const char *pattern)
{
    GString *principal = g_string_new(pattern ? pattern : "${SERVICE}@${HOST}");
    g_string_replace(principal, "${SERVICE}", service, 0);
    g_string_replace(principal, "${HOST}", "_HOST", 0);
    if (!strchr(principal->str, '/'))
        g_string_replace(principal, "@", "/", 1);
    return g_string_free(principal, false);
}

static bool read_kerberos(TrinoSettings *settings, GError **error)
{
    const char *service = text_of(settings, "KerberosRemoteServiceName");
    KerberosSettings *kerberos = &settings->net.kerberos;
    *kerberos = (KerberosSettings){
        .keytab = text_of(settings, "KerberosKeytabPath"),
        .client = text_of(settings, "KerberosPrincipal"),
        .canonical_host = true,
    };
    if (!service)
        return (!kerberos->keytab && !kerberos->client) ||
               fail(error, ERROR_USAGE, "Kerberos needs KerberosRemoteServiceName, which is often trino or HTTP");
    settings->kerberos_service = spell_kerberos_service(service, text_of(settings, "KerberosServicePrincipalPattern"));
    kerberos->service = settings->kerberos_service;
    settings->net.login = NET_LOGIN_KERBEROS;
    return read_flag(settings, "KerberosUseCanonicalHostname", &kerberos->canonical_host, error);
}

static bool read_login(TrinoSettings *settings, GError **error)
{
    NetSettings *net = &settings->net;
    net->user = text_of(settings, "user");
    net->password = text_of(settings, "password");
    net->login = net->password ? NET_LOGIN_PLAIN : NET_LOGIN_NONE;
    settings->token = text_of(settings, "accessToken");
    if (!read_kerberos(settings, error))
        return false;
    bool has_secret = net->login != NET_LOGIN_NONE || settings->token;
    if (has_secret && !net->tls.enabled)
        return fail(error, ERROR_USAGE,
                    "%s takes a password, a token or Kerberos only over TLS; add SSL=true, or give the user alone",
                    settings->url->flavour->product);
    if (net->login == NET_LOGIN_PLAIN && !settings->token && (!net->user || strchr(net->user, ':')))
        return fail(error, ERROR_USAGE, "a password needs a user, whose name has no colon");
    settings->user = text_of(settings, "sessionUser") ? text_of(settings, "sessionUser") : net->user;
    if (!settings->user && !has_secret && !net->tls.key_file && !net->tls.certificate_file)
        settings->user = g_get_user_name();
    return true;
}

static bool read_route(TrinoSettings *settings, GError **error)
{
    NetSettings *net = &settings->net;
    net->host = settings->url->host;
    net->port = settings->url->port ? settings->url->port : (net->tls.enabled ? HTTPS_PORT : HTTP_PORT);
    g_autofree char *address = hive_address_format(net->host, net->port);
    settings->origin = g_strconcat(net->tls.enabled ? "https://" : "http://", address, NULL);
    if (text_of(settings, "socksProxy"))
        settings->proxy = g_strconcat("socks5h://", text_of(settings, "socksProxy"), NULL);
    else if (text_of(settings, "httpProxy"))
        settings->proxy = g_strconcat("http://", text_of(settings, "httpProxy"), NULL);
    /* Inflating a page costs more than all else that is done with it. */
    bool is_plain = true;
    if (!read_flag(settings, "disableCompression", &is_plain, error))
        return false;
    settings->channel = (HttpChannelSettings){ .tls = &net->tls, .proxy = settings->proxy, .compressed = !is_plain };
    return true;
}

static bool read_session(TrinoSettings *settings, GError **error)
{
    settings->source = text_of(settings, "source") ? text_of(settings, "source") : "mr3ctl";
    settings->client_info = text_of(settings, "clientInfo");
    settings->client_tags = text_of(settings, "clientTags");
    settings->trace_token = text_of(settings, "traceToken");
    settings->time_zone = text_of(settings, "timezone");
    settings->path = text_of(settings, "path");
    return read_pairs(settings, "sessionProperties", settings->properties, error) &&
           read_pairs(settings, "roles", settings->roles, error) &&
           read_pairs(settings, "extraCredentials", settings->extra_credentials, error) &&
           read_pairs(settings, "extraHeaders", settings->extra_headers, error) &&
           read_number(settings, "loginTimeout", &settings->login_seconds, error) &&
           read_number(settings, "stringColumnLength", &settings->string_length, error);
}

TrinoSettings *trino_settings_new(const GArray *keys, GString *ignored, GError **error)
{
    g_autoptr(TrinoSettings) settings = g_new(TrinoSettings, 1);
    *settings = (TrinoSettings){
        .url = trino_url_parse(odbc_keys_get(keys, "URL"), error),
        .properties = hive_pairs_new(),
        .roles = hive_pairs_new(),
        .extra_credentials = hive_pairs_new(),
        .extra_headers = hive_pairs_new(),
        .login_seconds = LOGIN_SECONDS,
    };
    if (!settings->url || !merge_keys(settings, keys, ignored, error))
        return NULL;
    if (!read_tls(settings, error) || !read_login(settings, error) || !read_route(settings, error) ||
        !read_session(settings, error))
        return NULL;
    return g_steal_pointer(&settings);
}

void trino_settings_free(TrinoSettings *settings)
{
    if (!settings)
        return;
    trino_url_free(settings->url);
    g_array_unref(settings->properties);
    g_array_unref(settings->roles);
    g_array_unref(settings->extra_credentials);
    g_array_unref(settings->extra_headers);
    g_free(settings->origin);
    g_free(settings->kerberos_service);
    g_free(settings->proxy);
    g_free(settings);
}
