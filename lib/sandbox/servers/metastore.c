/* The sandbox's Hive Metastore. It starts before HiveServer2, and so fetches and configures Hive for both. */
#include <signal.h>

#include "sandbox/internal.h"

static bool check(SandboxLaunch *launch G_GNUC_UNUSED, GError **error)
{
    return sandbox_hive_check_host_name(error);
}

static bool fetch(SandboxLaunch *launch, GError **error)
{
    launch->programs = sandbox_jars_prepare(launch->java_folder, error);
    return launch->programs != NULL;
}

static bool configure(const SandboxLaunch *launch, GError **error)
{
    return sandbox_hive_configure(launch->sandbox, launch->programs, error);
}

static bool start(const SandboxLaunch *launch, GError **error)
{
    g_autofree char *port = g_strdup_printf("%d", sandbox_port(launch->sandbox, SANDBOX_METASTORE));
    /* The Metastore does little work, so it gets the JVM that starts fastest. */
    const char *const arguments[] = { "-XX:+UseSerialGC",
                                      "-XX:TieredStopAtLevel=1",
                                      "-Xms128m",
                                      "-XX:MaxRAMPercentage=20",
                                      "-XX:ErgoHeapSizeLimit=3g",
                                      "org.apache.hadoop.hive.metastore.HiveMetaStore",
                                      "-p",
                                      port,
                                      NULL };
    return sandbox_hive_start(launch->sandbox, SANDBOX_METASTORE, arguments, error);
}

static bool is_ready(const Sandbox *sandbox)
{
    return sandbox_port_is_taken(sandbox_port(sandbox, SANDBOX_METASTORE));
}

static char *format_url(const Sandbox *sandbox G_GNUC_UNUSED, int port, const char *password G_GNUC_UNUSED)
{
    return g_strdup_printf("thrift://" SANDBOX_HOST ":%d", port);
}

static bool is_open(const Sandbox *sandbox)
{
    return sandbox->open_metastore;
}

const SandboxServer sandbox_metastore = {
    .name = SANDBOX_METASTORE,
    .starts_after = SANDBOX_POSTGRES,
    .stop_signal = SIGTERM,
    .check = check,
    .fetch = fetch,
    .configure = configure,
    .start = start,
    .is_ready = is_ready,
    .format_url = format_url,
    .url_lacks_login = true,
    .is_open = is_open,
};
