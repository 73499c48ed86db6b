/* Finds the NameNodes behind a location, and how to log in to them, from Hadoop's configuration files. */
#include "hive/site/site.h"
#include "storage/hdfs/hadoop.h"

enum { HTTP_PORT = 9870, HTTPS_PORT = 9871 };

typedef struct {
    Site *site;
    GPtrArray *values; /* owns what conf_get returned */
    GError *error;     /* the first fault */
} Conf;

static void conf_clear(Conf *conf)
{
    site_free(conf->site);
    g_ptr_array_unref(conf->values);
    g_clear_error(&conf->error);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Conf, conf_clear)

/* NULL when the property is unset or empty, and after a fault. */
G_GNUC_PRINTF(2, 3) static const char *conf_get(Conf *conf, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *name = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    char *value = NULL;
    if (conf->error || !site_get(conf->site, name, &value, &conf->error) || !value)
        return NULL;
    g_ptr_array_add(conf->values, value);
    return *value ? value : NULL;
}

bool hadoop_read_site(Site *site, const char *folder, const char *name, GError **error)
{
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        return fail(error, ERROR_USAGE, "Hadoop's configuration folder %s does not exist; check HADOOP_CONF_DIR",
                    folder);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return !g_file_test(path, G_FILE_TEST_EXISTS) || site_read(site, path, error);
}

static bool read_files(Site *site, const char *folder, GError **error)
{
    const char *names[] = { "core-site.xml", "hdfs-site.xml", "ssl-client.xml" };
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (!hadoop_read_site(site, folder, names[i], error))
            return false;
    }
    return true;
}

/* NULL unless the default file system is HDFS. */
static char *default_authority(Conf *conf)
{
    const char *name = conf_get(conf, "fs.defaultFS");
    if (!name)
        name = conf_get(conf, "fs.default.name");
    g_auto(StorageLocation) location = { 0 };
    if (!name || g_strcmp0(g_uri_peek_scheme(name), "hdfs") != 0 || !storage_location_parse(name, &location, NULL))
        return NULL;
    return *location.authority ? g_steal_pointer(&location.authority) : NULL;
}

/* The host is NULL when `address` is NULL or is not HOST[:PORT]. */
static char *split_address(const char *address, int *port)
{
    g_autofree char *uri = g_strconcat("hdfs://", address, NULL);
    char *host = NULL;
    int found = -1;
    g_uri_split_network(uri, G_URI_FLAGS_NONE, NULL, &host, &found, NULL);
    if (port)
        *port = found;
    if (host && !*host)
        g_clear_pointer(&host, g_free);
    return host;
}

/* A web address that is unset or listens everywhere takes its host from the RPC address, as in Hadoop. */
static bool add_namenode(HadoopCluster *cluster, bool tls, const char *web_address, const char *rpc_address,
                         GError **error)
{
    int port;
    g_autofree char *host = split_address(web_address, &port);
    if (!host || g_str_equal(host, "0.0.0.0") || g_str_equal(host, "::")) {
        g_free(host);
        host = split_address(rpc_address, NULL);
    }
    if (!host)
        return fail(error, ERROR_USAGE, "a NameNode of %s has no valid address; give --webhdfs-url",
                    cluster->authority);
    if (port <= 0)
        port = tls ? HTTPS_PORT : HTTP_PORT;
    g_ptr_array_add(cluster->namenodes,
                    g_uri_build(G_URI_FLAGS_ENCODED, tls ? "https" : "http", NULL, host, port, "", NULL, NULL));
    return true;
}

static bool add_name_service(HadoopCluster *cluster, Conf *conf, bool tls, const char *list, GError **error)
{
    g_auto(GStrv) names = g_strsplit_set(list, ", \t\r\n", -1);
    for (char **name = names; *name; name++) {
        if (**name && !add_namenode(cluster, tls,
                                    conf_get(conf, "dfs.namenode.%s-address.%s.%s", tls ? "https" : "http",
                                             cluster->authority, *name),
                                    conf_get(conf, "dfs.namenode.rpc-address.%s.%s", cluster->authority, *name), error))
            return false;
    }
    return cluster->namenodes->len || fail(error, ERROR_USAGE, "dfs.ha.namenodes.%s is empty", cluster->authority);
}

static bool is_same_namenode(const char *address, const char *other)
{
    int port, other_port;
    g_autofree char *host = split_address(address, &port);
    g_autofree char *other_host = split_address(other, &other_port);
    return host && other_host && g_ascii_strcasecmp(host, other_host) == 0 &&
           (port == other_port || port < 0 || other_port < 0);
}

/* The configured web address serves only the NameNode that it belongs to: the files may describe another cluster. */
static const char *configured_web_address(Conf *conf, const char *authority, bool tls)
{
    const char *scheme = tls ? "https" : "http";
    const char *list = conf_get(conf, "dfs.nameservices");
    g_auto(GStrv) services = g_strsplit_set(list ? list : "", ", \t\r\n", -1);
    for (char **service = services; *service; service++) {
        if (is_same_namenode(authority, conf_get(conf, "dfs.namenode.rpc-address.%s", *service)))
            return conf_get(conf, "dfs.namenode.%s-address.%s", scheme, *service);
    }
    g_autofree char *usual = default_authority(conf);
    bool described =
        is_same_namenode(authority, usual) || is_same_namenode(authority, conf_get(conf, "dfs.namenode.rpc-address"));
    return described ? conf_get(conf, "dfs.namenode.%s-address", scheme) : NULL;
}

static bool find_namenodes(HadoopCluster *cluster, Conf *conf, const char *scheme, const GPtrArray *urls,
                           GError **error)
{
    for (guint i = 0; urls && i < urls->len; i++) {
        GUri *namenode = http_parse_server(urls->pdata[i], "a WebHDFS URL", error);
        if (!namenode)
            return false;
        g_ptr_array_add(cluster->namenodes, namenode);
    }
    if (cluster->namenodes->len)
        return true;

    bool has_rpc_address = g_str_equal(scheme, "hdfs");
    const char *policy = conf_get(conf, "dfs.http.policy");
    bool tls =
        has_rpc_address ? policy && g_ascii_strcasecmp(policy, "HTTP_ONLY") != 0 : g_str_equal(scheme, "swebhdfs");
    const char *namenode_ids = conf_get(conf, "dfs.ha.namenodes.%s", cluster->authority);
    if (namenode_ids)
        return add_name_service(cluster, conf, tls, namenode_ids, error);
    const char *web_address =
        has_rpc_address ? configured_web_address(conf, cluster->authority, tls) : cluster->authority;
    return add_namenode(cluster, tls, web_address, cluster->authority, error);
}

static bool find_security(HadoopCluster *cluster, Conf *conf, GError **error)
{
    const char *method = conf_get(conf, "hadoop.security.authentication");
    cluster->kerberos = method && g_ascii_strcasecmp(method, "kerberos") == 0;
    /* This is the servers' setting, so it may be "*", or name one NameNode of several. */
    const char *principal = conf_get(conf, "dfs.web.authentication.kerberos.principal");
    cluster->principal = g_strdup(principal && strstr(principal, "/_HOST") ? principal : "HTTP/_HOST");
    if (!g_str_equal(g_uri_get_scheme(cluster->namenodes->pdata[0]), "https"))
        return true;
    cluster->trust_file = g_strdup(conf_get(conf, "ssl.client.truststore.location"));
    return site_get_secret(conf->site, "ssl.client.truststore.password", &cluster->trust_password, error);
}

bool hadoop_find_cluster(const StorageLocation *location, const HdfsSettings *settings, HadoopCluster *cluster,
                         GError **error)
{
    g_auto(Conf) conf = { .site = site_new(), .values = g_ptr_array_new_with_free_func(g_free) };
    cluster->namenodes = g_ptr_array_new_with_free_func((GDestroyNotify)g_uri_unref);
    if (settings->conf_dir && !read_files(conf.site, settings->conf_dir, error))
        return false;
    if (*location->authority)
        cluster->authority = g_strdup(location->authority);
    else if (g_str_equal(location->scheme, "hdfs"))
        cluster->authority = default_authority(&conf);

    g_autoptr(GError) fault = NULL;
    if (!cluster->authority)
        error_set(&fault, ERROR_USAGE,
                  "the location names no NameNode; write %s://HOST:PORT/FOLDER, or use hdfs:// and set "
                  "HADOOP_CONF_DIR to a folder whose core-site.xml has an hdfs:// fs.defaultFS",
                  location->scheme);
    else if (find_namenodes(cluster, &conf, location->scheme, settings->urls, &fault) &&
             find_security(cluster, &conf, &fault) && !conf.error)
        return true;
    /* A property that could not be read is the cause of whatever followed. */
    g_propagate_error(error, g_error_copy(conf.error ? conf.error : fault));
    return false;
}

void hadoop_cluster_clear(HadoopCluster *cluster)
{
    g_clear_pointer(&cluster->namenodes, g_ptr_array_unref);
    g_free(cluster->trust_password);
    g_free(cluster->trust_file);
    g_free(cluster->principal);
    g_free(cluster->authority);
}
