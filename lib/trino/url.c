#include "trino/url.h"

#include "base/secret.h"
#include "hive/url/keys.h"

static const TrinoFlavour flavours[] = {
    { .product = "Trino", .scheme = "jdbc:trino:", .header_prefix = "X-Trino-" },
    { .product = "Presto", .scheme = "jdbc:presto:", .header_prefix = "X-Presto-" },
};

static const TrinoFlavour *find_flavour(const char *text)
{
    text += strspn(text, " \t\r\n");
    for (size_t i = 0; i < G_N_ELEMENTS(flavours); i++) {
        if (g_ascii_strncasecmp(text, flavours[i].scheme, strlen(flavours[i].scheme)) == 0)
            return &flavours[i];
    }
    return NULL;
}

bool trino_is_url(const char *text)
{
    return find_flavour(text) != NULL;
}

void trino_url_free(TrinoUrl *url)
{
    if (!url)
        return;
    g_free(url->host);
    g_free(url->catalog);
    g_free(url->schema);
    g_array_unref(url->keys);
    g_free(url);
}

bool trino_url_set_address(TrinoUrl *url, const char *address, GError **error)
{
    if (!*address || strpbrk(address, ",@"))
        return fail(error, ERROR_USAGE, "name one server, and any login after it, as in %s//host:8080?user=me",
                    url->flavour->scheme);
    g_autoptr(HiveUrl) parsed = hive_url_new();
    if (!hive_url_add_addresses(parsed, address, error))
        return false;
    HiveAddress *first = &g_array_index(parsed->addresses, HiveAddress, 0);
    g_free(url->host);
    url->host = g_steal_pointer(&first->host);
    url->port = first->port ? first->port : url->port;
    return true;
}

static char *decode_name(const char *name)
{
    return name && *name ? hive_url_decode(name) : NULL;
}

static bool parse_path(TrinoUrl *url, char *path, GError **error)
{
    if (strpbrk(path, ";="))
        return fail(error, ERROR_USAGE, "this URL's keys follow a question mark, as in host:8080?user=me&SSL=true");
    const char *address = strsep(&path, "/");
    url->catalog = decode_name(strsep(&path, "/"));
    url->schema = decode_name(strsep(&path, "/"));
    if ((path && *path) || (url->schema && !url->catalog))
        return fail(error, ERROR_USAGE, "the URL's path must be /CATALOG or /CATALOG/SCHEMA");
    return trino_url_set_address(url, address, error);
}

static bool parse_keys(TrinoUrl *url, char *query, GError **error)
{
    for (char *item; (item = strsep(&query, "&"));) {
        if (!*item)
            continue;
        g_autofree char *key = hive_url_decode(strsep(&item, "="));
        if (!item || !*key)
            return fail(error, ERROR_USAGE,
                        "an item of the URL is not of the form key=value; inside a value, write & as %%26");
        if (odbc_keys_get(url->keys, key))
            return fail(error, ERROR_USAGE, "the URL gives %s twice", key);
        g_autofree char *value = hive_url_decode(item);
        odbc_keys_add(url->keys, key, value);
    }
    return true;
}

static bool parse_into(TrinoUrl *url, const char *text, GError **error)
{
    if (strlen(text) > HIVE_URL_MAX_LENGTH)
        return fail(error, ERROR_USAGE, "the URL is longer than the limit of %d bytes", HIVE_URL_MAX_LENGTH);
    g_autofree char *copy = g_strstrip(g_strdup(text));
    url->flavour = find_flavour(copy);
    if (!url->flavour || !g_str_has_prefix(copy + strlen(url->flavour->scheme), "//"))
        return fail(error, ERROR_USAGE, "a URL of Trino's is of the form jdbc:trino://host:8080/catalog/schema");
    char *rest = copy + strlen(url->flavour->scheme) + strlen("//");
    char *path = strsep(&rest, "?");
    return parse_path(url, path, error) && parse_keys(url, rest, error);
}

TrinoUrl *trino_url_parse(const char *text, GError **error)
{
    g_autoptr(TrinoUrl) url = g_new0(TrinoUrl, 1);
    url->keys = hive_pairs_new();
    return parse_into(url, text, error) ? g_steal_pointer(&url) : NULL;
}

char *trino_url_format_address(const TrinoUrl *url)
{
    g_autofree char *address = hive_address_format(url->host, url->port);
    return g_strconcat(url->flavour->scheme, "//", address, NULL);
}

/* These hold lists, in which the name that would tell of a secret is part of the value. */
static const char *show_value(const HivePair *pair)
{
    bool is_list = g_ascii_strcasecmp(pair->key, "sessionProperties") == 0;
    bool has_headers = g_regex_match_simple("^(extra|custom)Headers$", pair->key, G_REGEX_CASELESS | G_REGEX_RAW, 0);
    return has_headers || (is_list && secret_in_text(pair->value)) ? SECRET_HIDDEN
                                                                   : secret_show(pair->key, pair->value);
}

char *trino_url_format(const TrinoUrl *url, bool with_secrets)
{
    g_autofree char *address = trino_url_format_address(url);
    GString *text = g_string_new(address);
    const char *names[] = { url->catalog, url->schema };
    for (size_t i = 0; i < G_N_ELEMENTS(names) && names[i]; i++)
        g_string_append_uri_escaped(g_string_append_c(text, '/'), names[i], NULL, false);
    for (guint i = 0; i < url->keys->len; i++) {
        const HivePair *pair = &g_array_index(url->keys, HivePair, i);
        g_string_append_uri_escaped(g_string_append_c(text, i == 0 ? '?' : '&'), pair->key, NULL, false);
        g_string_append_uri_escaped(g_string_append_c(text, '='), with_secrets ? pair->value : show_value(pair),
                                    "/:@,*", false);
    }
    return g_string_free(text, false);
}
