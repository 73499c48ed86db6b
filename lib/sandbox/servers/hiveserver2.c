/* The sandbox's HiveServer2, with Tez inside it. It starts at the same time as the Metastore, and keeps trying to reach
 * it. The Metastore's row fetches and configures Hive for both. */
#include <signal.h>

#include "hive/hs2/hs2.h"
#include "sandbox/internal.h"

enum { ANSWER_PATIENCE_SECONDS = 30 };

static bool start(const SandboxLaunch *launch, GError **error)
{
    const Sandbox *sandbox = launch->sandbox;
    g_autofree char *heap = g_strdup_printf("-Xmx%.0fm", sandbox->memory * 1024);
    g_autofree char *metastore = sandbox_url(sandbox, SANDBOX_METASTORE, false);
    g_autofree char *uris = g_strconcat("hive.metastore.uris=", metastore, NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (sandbox->memory > 0)
        g_strv_builder_add(builder, heap);
    g_strv_builder_add_many(builder, "-XX:+UseParallelGC", "-XX:MaxRAMPercentage=45", "-XX:ErgoHeapSizeLimit=8g",
                            "-XX:MetaspaceSize=256m", "org.apache.hive.service.server.HiveServer2", "--hiveconf", uris,
                            NULL);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    return sandbox_hive_start(sandbox, SANDBOX_HIVESERVER2, (const char *const *)arguments, error);
}

/* It listens before it has started the Tez session that all queries must share, and only its log tells when it has. */
static bool is_ready(const Sandbox *sandbox)
{
    if (!sandbox_port_is_taken(sandbox_port(sandbox, SANDBOX_HIVESERVER2)))
        return false;
    g_autofree char *path = sandbox_log_path(sandbox, SANDBOX_HIVESERVER2);
    g_autofree char *log = NULL;
    return g_file_get_contents(path, &log, NULL, NULL) && strstr(log, "Tez session pool manager initialized");
}

static bool ask(WireSession *session, const char *sql, GError **error)
{
    WireOperation *operation = hs2_protocol.operation_new(session, error);
    if (!operation)
        return false;
    operation->timeout = ANSWER_PATIENCE_SECONDS;
    bool answered = hs2_protocol.execute(operation, sql, strlen(sql), error);
    hs2_protocol.operation_free(operation);
    return answered;
}

/* Sends a statement that needs the Metastore and PostgreSQL too. */
static bool check_answers(const Sandbox *sandbox, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autofree char *text = sandbox_url(sandbox, SANDBOX_HIVESERVER2, true);
    g_autoptr(HiveUrl) url = hive_url_parse(text, &cause);
    WireSession *session = url ? hs2_session_open(url, &cause) : NULL;
    bool answered = session && ask(session, "show databases", &cause);
    hs2_protocol.session_close(session);
    if (!answered)
        return fail(error, ERROR_CONNECT,
                    "the sandbox's servers run, but do not answer: %s\n"
                    "See `mr3ctl local logs`; `mr3ctl local down` and then `up` restarts them.",
                    cause->message);
    return true;
}

static char *format_url(int port, const char *password)
{
    return g_strdup_printf("jdbc:hive2://" SANDBOX_HOST ":%d/default;user=" SANDBOX_USER "%s%s", port,
                           password ? ";password=" : "", password ? password : "");
}

const SandboxServer sandbox_hiveserver2 = {
    .name = SANDBOX_HIVESERVER2,
    .starts_after = SANDBOX_POSTGRES,
    .stop_signal = SIGTERM,
    .start = start,
    .is_ready = is_ready,
    .check_answers = check_answers,
    .format_url = format_url,
};
