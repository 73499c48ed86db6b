/* The metastore section, except for its database. */
#include "config/rows.h"

enum { HIVE_METASTORE_PORT = 9083 };

/* clang-format off */
#define SECTION ConfigMetastore
static const Option service_rows[] = {
    { CHOICE("metastore.kind", kind, "internal", "external"), .fallback = "internal",
      .help = "Whether the stack runs a Metastore, or uses the one at host and port" },
    { TEXT("metastore.host", host), .help = "The address of an existing Metastore" },
    { PORT("metastore.port", port), .help = "Its port, if not 9083" },
    { WORDS("metastore.fallbackUris", fallback_uris),
      .help = "Its further instances, each as thrift://HOST:PORT, for when that one does not answer" },
    { TEXT("metastore.principal", principal), .help = "Its Kerberos principal" },
    { FLAG("metastore.initSchema", init_schema), .help = 
      "Create the schema when the Metastore starts; in an init container, if docker.mr3ctlImage is set" },
    { INTEGER("metastore.numInstances", instances, 1, 100), .fallback = "1", .help = "How many Metastore Pods to run" },
    { TEXT("metastore.jdbcDriver.subPath", driver_sub_path),
      .help = "A folder of the volume that holds the database's JDBC driver, such as lib" },
    { TEXT("metastore.jdbcDriver.hostPath", driver_host_path), .help = "Or such a folder on each node for servers" },
    OPTIONAL_RESOURCE_ROWS("metastore.resources", resources, "each Metastore", "2", "4096", 1024),
};
/* clang-format on */

const OptionGroup config_metastore_group = OPTION_GROUP("Metastore", ConfigMetastore, service_rows);

GUri *config_metastore_parse_uri(const char *text)
{
    g_autoptr(GUri) uri = g_uri_parse(text, G_URI_FLAGS_NONE, NULL);
    if (!uri || !g_str_equal(g_uri_get_scheme(uri), "thrift") || g_uri_get_userinfo(uri) || !g_uri_get_host(uri))
        return NULL;
    if (!g_regex_match_simple("\\A[\\w.:-]+\\z", g_uri_get_host(uri), G_REGEX_RAW, 0))
        return NULL;
    return g_steal_pointer(&uri);
}

void config_metastore_check(Options *options)
{
    const ConfigMetastore *metastore = options_get(options, &config_metastore_group);
    if (metastore->fallback_uris->len && !metastore->host)
        options_complain(options, &metastore->fallback_uris, "name the first instance in metastore.host");
    for (guint i = 0; i < metastore->fallback_uris->len; i++) {
        g_autoptr(GUri) uri = config_metastore_parse_uri(metastore->fallback_uris->pdata[i]);
        if (!uri)
            options_complain(options, &metastore->fallback_uris, "write entry %u as thrift://HOST:PORT", i + 1);
    }
}

char *config_metastore_fallbacks(const ConfigMetastore *metastore)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; metastore->fallback_uris && i < metastore->fallback_uris->len; i++) {
        g_autoptr(GUri) uri = config_metastore_parse_uri(metastore->fallback_uris->pdata[i]);
        if (!uri)
            continue;
        int port = g_uri_get_port(uri) > 0 ? g_uri_get_port(uri) : HIVE_METASTORE_PORT;
        g_autofree char *server = config_authority(g_uri_get_host(uri), port);
        g_string_append_printf(text, ",thrift://%s", server);
    }
    return g_string_free(text, false);
}

char *config_metastore_uri(const ConfigMetastore *metastore)
{
    if (!metastore->host)
        return NULL;
    g_autofree char *server = config_authority(metastore->host, metastore->port ?: HIVE_METASTORE_PORT);
    g_autofree char *fallbacks = config_metastore_fallbacks(metastore);
    return g_strconcat("thrift://", server, fallbacks, NULL);
}

char *config_metastore_cluster_uri(const ConfigBasics *basics, const ConfigMetastore *metastore)
{
    if (metastore->kind == CONFIG_METASTORE_EXTERNAL)
        return config_metastore_uri(metastore);
    return g_strdup_printf("thrift://metastore.%s.svc.cluster.local:%d", basics->namespace,
                           config_metastore_cluster_port(basics, metastore));
}

int config_metastore_cluster_port(const ConfigBasics *basics, const ConfigMetastore *metastore)
{
    if (metastore->kind == CONFIG_METASTORE_EXTERNAL)
        return (int)metastore->port ?: HIVE_METASTORE_PORT;
    return basics->release == CONFIG_MR3_2_1 ? 9851 : 9850;
}
