#include "hive/url/url.h"

#include "base/secret.h"

#define SCHEME "jdbc:hive2://"

static void address_clear(void *address)
{
    g_free(((HiveAddress *)address)->host);
}

static void pair_clear(void *data)
{
    HivePair *pair = data;
    g_free(pair->key);
    g_free(pair->value);
}

static GArray *array_new(unsigned item_size, GDestroyNotify clear)
{
    GArray *array = g_array_new(false, false, item_size);
    g_array_set_clear_func(array, clear);
    return array;
}

GArray *hive_pairs_new(void)
{
    return array_new(sizeof(HivePair), pair_clear);
}

HiveUrl *hive_url_new(void)
{
    HiveUrl *url = g_new0(HiveUrl, 1);
    url->addresses = array_new(sizeof(HiveAddress), address_clear);
    url->session = hive_pairs_new();
    url->settings = hive_pairs_new();
    url->variables = hive_pairs_new();
    return url;
}

void hive_url_free(HiveUrl *url)
{
    if (!url)
        return;
    g_array_unref(url->addresses);
    g_array_unref(url->session);
    g_array_unref(url->settings);
    g_array_unref(url->variables);
    g_free(url->database);
    g_free(url);
}

static HivePair *find_pair(const GArray *pairs, const char *key)
{
    for (unsigned i = 0; i < pairs->len; i++) {
        if (g_str_equal(g_array_index(pairs, HivePair, i).key, key))
            return &g_array_index(pairs, HivePair, i);
    }
    return NULL;
}

const char *hive_pairs_get(const GArray *pairs, const char *key)
{
    const HivePair *pair = find_pair(pairs, key);
    return pair ? pair->value : NULL;
}

void hive_pairs_set(GArray *pairs, const char *key, const char *value)
{
    HivePair fresh = { .key = g_strdup(key), .value = g_strdup(value) };
    HivePair *old = find_pair(pairs, key);
    if (old) {
        pair_clear(old);
        *old = fresh;
    } else {
        g_array_append_val(pairs, fresh);
    }
}

/* Ends `text` at the first separator, and returns what follows it; NULL when there is none. */
static char *split_off(char *text, char separator)
{
    char *found = strchr(text, separator);
    if (found)
        *found++ = '\0';
    return found;
}

char *hive_url_decode(const char *text)
{
    char *decoded = g_uri_unescape_string(text, NULL);
    return decoded ? decoded : g_strdup(text);
}

static bool is_made_of(const char *text, const char *punctuation)
{
    while (g_ascii_isalnum(*text) || (*text && strchr(punctuation, *text)))
        text++;
    return !*text;
}

static bool add_address(HiveUrl *url, char *host, GError **error)
{
    /* An IPv6 address has colons of its own, so it stands in brackets. Only the port may follow those. */
    bool bracketed = *host == '[';
    char *rest = bracketed ? split_off(++host, ']') : host;
    char *port_text = rest ? split_off(rest, ':') : NULL;
    if (!rest || (bracketed && *rest) || !*host || !is_made_of(host, "._-:"))
        return fail(error, ERROR_USAGE, "the server's address is not of the form host or host:port");
    guint64 port = 0;
    if (port_text && !g_ascii_string_to_unsigned(port_text, 10, 1, G_MAXUINT16, &port, NULL))
        return fail(error, ERROR_USAGE, "the server's port is not a number from 1 to 65535");
    HiveAddress address = { .host = g_strdup(host), .port = (int)port };
    g_array_append_val(url->addresses, address);
    return true;
}

bool hive_url_add_addresses(HiveUrl *url, const char *list, GError **error)
{
    if (!*list)
        return fail(error, ERROR_USAGE, "no host is named, and an embedded HiveServer2 is not supported");
    if (strchr(list, '@'))
        return fail(error, ERROR_USAGE, "a login cannot come before the host; write host:port/;user=U;password=P");
    g_auto(GStrv) items = g_strsplit(list, ",", -1);
    for (char **item = items; *item; item++) {
        if (!add_address(url, g_strstrip(*item), error))
            return false;
    }
    return true;
}

static bool parse_pairs(GArray *pairs, const char *list, bool may_repeat, GError **error)
{
    g_auto(GStrv) items = g_strsplit(list ? list : "", ";", -1);
    for (char **item = items; *item; item++) {
        const char *raw_value = split_off(*item, '=');
        g_autofree char *key = hive_url_decode(g_strstrip(*item));
        if (!raw_value && !*key)
            continue;
        if (!raw_value || !*key)
            return fail(error, ERROR_USAGE,
                        "an item of the URL is not of the form key=value; inside a value, write ; as %%3B, ? as %%3F "
                        "and # as %%23");
        if (!may_repeat && find_pair(pairs, key))
            return fail(error, ERROR_USAGE, "the URL gives %s twice", key);
        g_autofree char *value = hive_url_decode(raw_value);
        hive_pairs_set(pairs, key, value);
    }
    return true;
}

static bool parse_into(HiveUrl *url, const char *text, GError **error)
{
    if (strlen(text) > HIVE_URL_MAX_LENGTH)
        return fail(error, ERROR_USAGE, "the URL is longer than the limit of %d bytes", HIVE_URL_MAX_LENGTH);
    g_autofree char *copy = g_strstrip(g_strdup(text));
    if (g_ascii_strncasecmp(copy, SCHEME, strlen(SCHEME)) != 0)
        return fail(error, ERROR_USAGE,
                    "a HiveServer2 URL starts with " SCHEME ", as in " SCHEME
                    "host:10000/default; Trino's starts with jdbc:trino://");
    char *hosts = copy + strlen(SCHEME);
    const char *variables = split_off(hosts, '#');
    const char *settings = split_off(hosts, '?');
    const char *session = split_off(hosts, ';');
    const char *database = split_off(hosts, '/');
    if (database && strchr(database, '='))
        return fail(error, ERROR_USAGE, "the URL's keys must follow a semicolon, as in host:10000/;key=value");
    url->database = database && *database ? hive_url_decode(database) : NULL;
    if (!hive_url_add_addresses(url, hosts, error))
        return false;
    return parse_pairs(url->session, session, false, error) && parse_pairs(url->settings, settings, true, error) &&
           parse_pairs(url->variables, variables, true, error);
}

HiveUrl *hive_url_parse(const char *text, GError **error)
{
    g_autoptr(HiveUrl) url = hive_url_new();
    return parse_into(url, text, error) ? g_steal_pointer(&url) : NULL;
}

char *hive_address_format(const char *host, int port)
{
    g_autofree char *name = strchr(host, ':') ? g_strdup_printf("[%s]", host) : g_strdup(host);
    return port ? g_strdup_printf("%s:%d", name, port) : g_steal_pointer(&name);
}

static void format_pairs(GString *text, char lead, const GArray *pairs, bool with_secrets)
{
    for (unsigned i = 0; i < pairs->len; i++) {
        const HivePair *pair = &g_array_index(pairs, HivePair, i);
        g_string_append_c(text, i == 0 ? lead : ';');
        g_string_append_uri_escaped(text, pair->key, ":", false);
        g_string_append_c(text, '=');
        g_string_append_uri_escaped(text, with_secrets ? pair->value : secret_show(pair->key, pair->value), "/:@,*",
                                    false);
    }
}

char *hive_url_format_addresses(const HiveUrl *url)
{
    GString *text = g_string_new(SCHEME);
    for (unsigned i = 0; i < url->addresses->len; i++) {
        const HiveAddress *address = &g_array_index(url->addresses, HiveAddress, i);
        g_autofree char *name = hive_address_format(address->host, address->port);
        g_string_append_printf(text, "%s%s", i ? "," : "", name);
    }
    return g_string_free(text, false);
}

char *hive_url_format(const HiveUrl *url, bool with_secrets)
{
    g_autofree char *addresses = hive_url_format_addresses(url);
    GString *text = g_string_new(addresses);
    g_string_append_c(text, '/');
    g_string_append_uri_escaped(text, url->database ? url->database : "", NULL, false);
    format_pairs(text, ';', url->session, with_secrets);
    format_pairs(text, '?', url->settings, with_secrets);
    format_pairs(text, '#', url->variables, with_secrets);
    return g_string_free(text, false);
}

char *hive_url_redact(const char *text)
{
    g_autoptr(HiveUrl) url = hive_url_parse(text, NULL);
    return url ? hive_url_format(url, false) : g_strdup("(a malformed URL)");
}
