/* The sandbox's HiveServer2, with Tez inside it. It starts at the same time as the Metastore, and keeps trying to reach
 * it. The Metastore's row fetches and configures Hive for both. */
#include <signal.h>

#include "hive/hs2/hs2.h"
#include "sandbox/internal.h"

static bool start(const SandboxLaunch *launch, GError **error)
{
    const Sandbox *sandbox = launch->sandbox;
    g_autofree char *heap = g_strdup_printf("-Xmx%.0fm", sandbox->memory * 1024);
    g_autofree char *share = sandbox_engine_heap_flag(sandbox);
    g_autofree char *metastore = sandbox_url(sandbox, SANDBOX_METASTORE, false);
    g_autofree char *uris = g_strconcat("hive.metastore.uris=", metastore, NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (sandbox->memory > 0)
        g_strv_builder_add(builder, heap);
    g_strv_builder_add_many(builder, "-XX:+UseParallelGC", share, "-XX:ErgoHeapSizeLimit=8g", "-XX:MetaspaceSize=256m",
                            "org.apache.hive.service.server.HiveServer2", "--hiveconf", uris, NULL);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    return sandbox_hive_start(sandbox, SANDBOX_HIVESERVER2, (const char *const *)arguments, error);
}

/* It listens before it has started the Tez session that all queries must share, and only its log tells when it has. */
static bool is_ready(const Sandbox *sandbox)
{
    return sandbox_engine_has_logged(sandbox, SANDBOX_HIVESERVER2, "Tez session pool manager initialized");
}

static bool check_answers(const Sandbox *sandbox, GError **error)
{
    return sandbox_engine_check_answers(sandbox, SANDBOX_HIVESERVER2, &hs2_protocol, sandbox_engine_open_hs2, error);
}

const SandboxServer sandbox_hiveserver2 = {
    .name = SANDBOX_HIVESERVER2,
    .runs_sql = true,
    .starts_after = SANDBOX_POSTGRES,
    .stop_signal = SIGTERM,
    .start = start,
    .is_ready = is_ready,
    .check_answers = check_answers,
    .format_url = sandbox_engine_hs2_url,
};
