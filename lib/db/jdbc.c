#include "db/jdbc.h"

enum { SERVER_LIMIT = 64 };

/* ---- Options */

const char *db_jdbc_get(const DbJdbcUrl *url, const char *key)
{
    g_autofree char *lower = g_ascii_strdown(key, -1);
    return g_hash_table_lookup(url->options, lower);
}

void db_jdbc_set(DbJdbcUrl *url, const char *key, size_t key_length, char *value)
{
    g_hash_table_insert(url->options, g_strstrip(g_ascii_strdown(key, (gssize)key_length)), value);
}

int db_jdbc_get_choice(DbJdbcUrl *url, const char *key, const char *choices)
{
    g_autofree char *value = g_strdup(db_jdbc_get(url, key));
    g_auto(GStrv) names = g_strsplit(choices, "|", -1);
    for (int i = 0; value && names[i]; i++) {
        if (!g_ascii_strcasecmp(g_strstrip(value), names[i]))
            return i;
    }
    if (value && !url->fault)
        error_set(&url->fault, ERROR_USAGE, "in the URL, %s must be one of %s", key, choices);
    return DB_JDBC_UNSET;
}

int db_jdbc_get_flag(DbJdbcUrl *url, const char *key)
{
    int choice = db_jdbc_get_choice(url, key, "false|true|no|yes|0|1");
    return choice == DB_JDBC_UNSET ? DB_JDBC_UNSET : choice % 2;
}

/* The mode "strict" is left out: it is another protocol, which FreeTDS lacks. */
int db_jdbc_get_encrypt(DbJdbcUrl *url)
{
    int choice = db_jdbc_get_choice(url, "encrypt", "false|true|no|yes|optional|mandatory");
    return choice == DB_JDBC_UNSET ? DB_JDBC_UNSET : choice % 2;
}

void db_jdbc_refuse(DbJdbcUrl *url, const char *keys, const char *advice)
{
    g_auto(GStrv) names = g_strsplit(keys, "|", -1);
    for (char **key = names; *key && !url->fault; key++) {
        if (db_jdbc_get(url, *key))
            error_set(&url->fault, ERROR_USAGE, "the URL's %s is not supported; %s", *key, advice);
    }
}

void db_jdbc_read_timeout(DbJdbcUrl *url, const char *key, unsigned units_per_second)
{
    guint64 units;
    if (db_jdbc_get(url, key) && g_ascii_string_to_unsigned(db_jdbc_get(url, key), 10, 1, G_MAXINT, &units, NULL))
        url->address->connect_seconds = ((unsigned)units + units_per_second - 1) / units_per_second;
}

bool db_jdbc_hides_option(const char *value)
{
    return g_regex_match_simple("[;?&,\\s]\\w*(ssl[a-z]*|encrypt|password|pwd|certificate)=", value,
                                G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* ---- Servers */

static bool refuse_server(GError **error)
{
    return fail(error, ERROR_USAGE,
                "the URL's server must be HOST or HOST:PORT. A login goes in --user and --password-file");
}

bool db_jdbc_add_server(DbAddress *address, const char *server, GError **error)
{
    if (address->servers->len == SERVER_LIMIT)
        return fail(error, ERROR_USAGE, "the URL names more than %d servers", SERVER_LIMIT);
    /* The groups are the host, which is [IPV6], NAME or NAME\INSTANCE, and the port. */
    g_auto(GStrv) parts = g_regex_split_simple(
        "^(?|\\[([[:xdigit:]:.]+)\\]|([\\w.-]*(?:\\\\[\\w$-]+)?))(?::(\\d+))?\\z", server, G_REGEX_RAW, 0);
    guint count = g_strv_length(parts);
    if (*server && count < 2)
        return refuse_server(error);
    const char *host = count > 1 && *parts[1] ? parts[1] : "localhost";
    const char *port = count > 2 && *parts[2] ? parts[2] : NULL;

    bool has_instance = strchr(server, '\\') != NULL;
    if (has_instance && (!address->dialect->url->has_instances || *server == '\\'))
        return refuse_server(error);

    /* The port of a named instance is looked up when connecting. */
    guint64 number = has_instance ? 0 : address->dialect->default_port;
    if (port && !g_ascii_string_to_unsigned(port, 10, 1, G_MAXUINT16, &number, NULL))
        return refuse_server(error);
    db_address_add_server(address, host, (unsigned)number);
    return true;
}

bool db_jdbc_add_host(DbAddress *address, const char *host, const char *port, GError **error)
{
    bool is_ipv6 = strchr(host, ':') && g_hostname_is_ip_address(host);
    g_autoptr(GString) server = g_string_new(NULL);
    g_string_printf(server, is_ipv6 ? "[%s]" : "%s", *host ? host : "localhost");
    if (port)
        g_string_append_printf(server, ":%s", port);
    return db_jdbc_add_server(address, server->str, error);
}

/* ---- The common form */

/* Returns NULL when a % stands alone. */
static char *decode(char *written, bool escaped)
{
    return escaped ? g_uri_unescape_string(g_strdelimit(written, "+", ' '), NULL) : g_strdup(written);
}

static bool refuse_separator(GError **error)
{
    return fail(error, ERROR_USAGE, "in this URL, options follow a ? and have & between them");
}

static bool refuse_percent(GError **error)
{
    return fail(error, ERROR_USAGE, "the URL has a bare %%; write it as %%25");
}

static bool read_query(DbJdbcUrl *url, const char *query, bool escaped, GError **error)
{
    g_auto(GStrv) pairs = g_strsplit(query, "&", -1);
    for (char **pair = pairs; *pair; pair++) {
        if (g_str_has_prefix(*pair, "amp;"))
            return fail(error, ERROR_USAGE, "the URL holds &amp;, which is XML; write a plain &");
        if (db_jdbc_hides_option(g_strchug(*pair)))
            return refuse_separator(error);
        size_t key_length = strcspn(*pair, "=");
        char *value = (*pair)[key_length] ? decode(*pair + key_length + 1, escaped) : g_strdup("true");
        if (!value)
            return refuse_percent(error);
        db_jdbc_set(url, *pair, key_length, value);
    }
    return true;
}

/* Takes the next server off a list. Commas inside round brackets are part of it. */
static char *take_server(char **list)
{
    char *start = *list, *end = start;
    for (bool in_brackets = false; *end && (*end != ',' || in_brackets); end++) {
        if (*end == '(' || *end == ')')
            in_brackets = *end == '(';
    }
    *list = *end ? end + 1 : NULL;
    *end = 0;
    return g_strstrip(start);
}

static bool add_servers(DbAddress *address, char *list, DbJdbcPathForm form, GError **error)
{
    while (list) {
        const char *server = take_server(&list);
        if (!*server && (list || address->servers->len))
            return fail(error, ERROR_USAGE, "the URL's list of servers has a stray comma");
        if (!form.add_server(address, server, error))
            return false;
    }
    return true;
}

bool db_jdbc_read_path(DbJdbcUrl *url, char *rest, DbJdbcPathForm form, GError **error)
{
    DbAddress *address = url->address;
    char *database = strsep(&rest, "?");
    char *servers = (char[]){ "" };
    if (g_str_has_prefix(database, "//")) {
        database += 2;
        servers = strsep(&database, "/");
    } else if (!form.may_omit_servers) {
        return fail(error, ERROR_USAGE, "the URL must go on with //HOST/DATABASE");
    }
    if (database && strpbrk(database, ";&="))
        return refuse_separator(error);
    /* This happens when the password in //user:password@host/database holds a slash. */
    if (database && strchr(database, '/'))
        return refuse_server(error);
    if (!add_servers(address, servers, form, error))
        return false;
    if (database) {
        address->database = decode(g_strstrip(database), form.has_escapes);
        if (!address->database)
            return refuse_percent(error);
    }
    if (rest && !read_query(url, rest, form.has_escapes, error))
        return false;
    db_jdbc_refuse(url, "host|port|dbname|PGHOST|PGPORT|PGDBNAME|service", "write //HOST:PORT/DATABASE");
    return true;
}

/* ---- The whole URL */

/* A driver ignores the TLS options of other vendors. We obey them all, because whoever wrote one meant to have TLS. */
static bool mentions_tls(DbJdbcUrl *url)
{
    return db_jdbc_get_flag(url, "ssl") == 1 || db_jdbc_get_flag(url, "useSSL") == 1 ||
           db_jdbc_get_flag(url, "requireSSL") == 1 || db_jdbc_get_encrypt(url) == 1;
}

static bool check_names(const DbAddress *address, GError **error)
{
    if (!address->database || !*address->database)
        return fail(error, ERROR_USAGE, "the URL names no database");
    g_autofree char *shown = db_address_describe(address);
    return g_utf8_validate(shown, -1, NULL) || fail(error, ERROR_USAGE, "a name in the URL is not UTF-8 text");
}

static void read_shared_options(DbJdbcUrl *url)
{
    DbAddress *address = url->address;
    if (address->tls < DB_TLS_REQUIRE && mentions_tls(url))
        address->tls = DB_TLS_REQUIRE;
    db_address_set(&address->user, db_jdbc_get(url, "user"));
    db_address_set(&address->password, db_jdbc_get(url, "password"));
    address->create_database = db_jdbc_get_flag(url, "createDatabaseIfNotExist") == 1;
    db_jdbc_refuse(url, "socketFactory|socketFactoryClass|localSocket|pipe|socksProxyHost",
                   "name a host and port that TCP reaches, such as those of a proxy");
}

DbAddress *db_jdbc_read(const DbDialect *dialect, const char *scheme, char *rest, GError **error)
{
    g_autoptr(DbAddress) address = db_address_new();
    address->dialect = dialect;
    g_autoptr(GHashTable) options = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    DbJdbcUrl url = { .scheme = scheme, .address = address, .options = options };
    if (!dialect->url->read(&url, rest, error)) {
        g_clear_error(&url.fault);
        return NULL;
    }
    read_shared_options(&url);
    if (url.fault) {
        g_propagate_error(error, url.fault);
        return NULL;
    }
    return check_names(address, error) ? g_steal_pointer(&address) : NULL;
}
