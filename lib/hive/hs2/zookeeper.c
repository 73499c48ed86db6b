/* Finds the servers that have registered in ZooKeeper. */
#include "hive/hs2/internal.h"

#define THREADED
#include <zookeeper/zookeeper.h>

enum { SESSION_MS = 10000, CHECK_MICROSECONDS = 2000, MAX_NODE = 16 * 1024 };

/* The library would otherwise write to the host program's stderr. */
static void discard_log(G_GNUC_UNUSED const char *message)
{
}

/* The library refuses a whole list when one name in it does not resolve, and retries a closed port without end. So each
 * server is probed, and tried, by itself. */
static zhandle_t *connect_server(const HiveAddress *server, NetWait wait)
{
    g_autofree char *address = g_strdup_printf("%s:%d", server->host, server->port);
    g_autoptr(NetTransport) probe = net_open(&(NetSettings){ .host = server->host, .port = server->port }, wait, NULL);
    if (!probe)
        return NULL;
    zhandle_t *handle = zookeeper_init2(address, NULL, SESSION_MS, NULL, NULL, ZOO_READONLY, discard_log);
    for (; handle && g_get_monotonic_time() < wait.deadline; g_usleep(CHECK_MICROSECONDS)) {
        if (zoo_state(handle) == ZOO_CONNECTED_STATE || zoo_state(handle) == ZOO_READONLY_STATE)
            return handle;
    }
    if (handle)
        zookeeper_close(handle);
    return NULL;
}

/* Each server gets an equal share of the time that is left. */
static zhandle_t *connect_any(const GArray *servers, NetWait wait)
{
    zhandle_t *handle = NULL;
    for (unsigned i = 0; !handle && i < servers->len; i++) {
        int64_t now = g_get_monotonic_time();
        NetWait share = { .deadline = now + MIN((wait.deadline - now) / (servers->len - i), SESSION_MS * 1000),
                          .wake = wait.wake };
        handle = connect_server(&g_array_index(servers, HiveAddress, i), share);
    }
    return handle;
}

static int read_nodes(zhandle_t *handle, const char *folder, GPtrArray *nodes)
{
    struct String_vector children = { 0 };
    int status = zoo_get_children(handle, folder, 0, &children);
    for (int i = 0; status == ZOK && i < children.count; i++) {
        g_autofree char *path = g_build_path("/", folder, children.data[i], NULL);
        char data[MAX_NODE];
        int length = sizeof data;
        status = zoo_get(handle, path, 0, data, &length, NULL);
        if (status == ZOK && length > 0)
            g_ptr_array_insert(nodes, g_random_int_range(0, (int)nodes->len + 1), g_utf8_make_valid(data, length));
        /* A server may have left since the list was made. */
        if (status == ZNONODE || status == ZNOAUTH)
            status = ZOK;
    }
    deallocate_String_vector(&children);
    return status;
}

GPtrArray *hs2_zookeeper_nodes(const Hs2Settings *settings, NetWait wait, GError **error)
{
    zhandle_t *handle = connect_any(settings->url->addresses, wait);
    if (!handle) {
        error_set(error, ERROR_CONNECT, "no ZooKeeper server answers; check the hosts and ports (usually 2181)");
        return NULL;
    }
    g_autofree char *folder = g_build_path("/", "/", settings->zookeeper_namespace, NULL);
    g_autoptr(GPtrArray) nodes = g_ptr_array_new_with_free_func(g_free);
    int status = read_nodes(handle, folder, nodes);
    zookeeper_close(handle);
    if (nodes->len > 0)
        return g_steal_pointer(&nodes);
    if (status == ZOK || status == ZNONODE)
        error_set(error, ERROR_CONNECT,
                  "no server is registered under %s in ZooKeeper; check zooKeeperNamespace, and that a server is up",
                  folder);
    else
        error_set(error, ERROR_CONNECT, "cannot read %s in ZooKeeper (%s); check ZooKeeper's log", folder,
                  zerror(status));
    return NULL;
}
