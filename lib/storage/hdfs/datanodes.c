/* Hadoop's own client lists each failed DataNode in `excludedatanodes` as its URL has it, by host and web port, and so
 * do we at first. But a NameNode looks for an IP address, with the port for blocks or with none. It passes over any
 * other entry, or in older releases may fail on it. So when that list has no effect, the addresses are sent instead. */
#include "storage/hdfs/datanodes.h"

#include <arpa/inet.h>
#include <netdb.h>

void datanodes_clear(DataNodes *datanodes)
{
    g_clear_pointer(&datanodes->failed, g_ptr_array_unref);
}

static gboolean is_same_server(const void *a, const void *b)
{
    GUri *left = (GUri *)a, *right = (GUri *)b;
    return g_strcmp0(g_uri_get_host(left), g_uri_get_host(right)) == 0 && g_uri_get_port(left) == g_uri_get_port(right);
}

static bool has_failed(const DataNodes *datanodes, const char *url)
{
    g_autoptr(GUri) server = g_uri_parse(url, G_URI_FLAGS_ENCODED, NULL);
    return server && datanodes->failed &&
           g_ptr_array_find_with_equal_func(datanodes->failed, server, is_same_server, NULL);
}

void datanodes_exclude(DataNodes *datanodes, const char *url)
{
    g_autoptr(GUri) server = g_uri_parse(url, G_URI_FLAGS_ENCODED, NULL);
    /* The NameNode takes whatever follows a colon for a port, so it cannot be told of an IPv6 address. */
    if (!server || !g_uri_get_host(server) || strchr(g_uri_get_host(server), ':') || has_failed(datanodes, url))
        return;
    if (!datanodes->failed)
        datanodes->failed = g_ptr_array_new_with_free_func((GDestroyNotify)g_uri_unref);
    g_ptr_array_add(datanodes->failed, g_steal_pointer(&server));
}

static char *host_and_port(GUri *server)
{
    return http_authority(g_uri_get_host(server), g_uri_get_port(server));
}

/* A host that does not resolve keeps its name. */
static char *ip_address(GUri *server)
{
    struct addrinfo *found;
    if (getaddrinfo(g_uri_get_host(server), NULL, &(struct addrinfo){ .ai_family = AF_INET }, &found) != 0)
        return g_strdup(g_uri_get_host(server));
    char text[INET_ADDRSTRLEN];
    inet_ntop(AF_INET, &((struct sockaddr_in *)found->ai_addr)->sin_addr, text, sizeof text);
    freeaddrinfo(found);
    return g_strdup(text);
}

static char *locate_excluding(const DataNodes *datanodes, NameNode *namenode, NameNodeOperation operation,
                              char *(*name_of)(GUri *server), GError **error)
{
    g_autoptr(GString) query = g_string_append(g_string_new(operation.query), "&excludedatanodes=");
    for (guint i = 0; i < datanodes->failed->len; i++) {
        g_autofree char *name = name_of(datanodes->failed->pdata[i]);
        g_string_append_uri_escaped(g_string_append(query, i ? "," : ""), name, ":", FALSE);
    }
    operation.query = query->str;
    return namenode_locate(namenode, &operation, error);
}

char *datanodes_locate(DataNodes *datanodes, NameNode *namenode, const NameNodeOperation *operation, GError **error)
{
    char *(*const namings[])(GUri *) = { host_and_port, ip_address };
    for (size_t i = 0; datanodes->failed && i < G_N_ELEMENTS(namings); i++) {
        g_autoptr(GError) fault = NULL;
        g_autofree char *url = locate_excluding(datanodes, namenode, *operation, namings[i], &fault);
        if (url && !has_failed(datanodes, url))
            return g_steal_pointer(&url);
        /* A NameNode that rejects the list gives one of these two codes. Any other fault has another cause. */
        if (fault && !error_is(fault, ERROR_LOST) && !error_is(fault, ERROR_FAILED)) {
            g_propagate_error(error, g_steal_pointer(&fault));
            return NULL;
        }
    }
    /* The only DataNode that there is, or that has the block, may have recovered. */
    datanodes_clear(datanodes);
    return namenode_locate(namenode, operation, error);
}
