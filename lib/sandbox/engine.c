/* What the servers that run SQL share: their part of the machine's memory, and ways to see that they answer. */
#include "hive/hs2/hs2.h"
#include "sandbox/internal.h"

enum { ANSWER_PATIENCE_SECONDS = 30 };

char *sandbox_engine_heap_flag(const Sandbox *sandbox)
{
    /* The rest is for the Metastore, PostgreSQL, what a JVM needs beside its heap, and the page cache. */
    static const int percents[] = { 0, 45, 28, 20 };
    size_t engines = 0;
    FOR_EACH (const SandboxInstance, instance, sandbox->instances)
        engines += instance->server->runs_sql;
    return g_strdup_printf("-XX:MaxRAMPercentage=%d", percents[MIN(engines, G_N_ELEMENTS(percents) - 1)]);
}

static bool ask(const WireProtocol *protocol, WireSession *session, const char *sql, GError **error)
{
    WireOperation *operation = protocol->operation_new(session, error);
    if (!operation)
        return false;
    operation->timeout = ANSWER_PATIENCE_SECONDS;
    bool answered = protocol->execute(operation, sql, strlen(sql), error);
    protocol->operation_free(operation);
    return answered;
}

bool sandbox_engine_check_answers(const Sandbox *sandbox, const char *server, const WireProtocol *protocol,
                                  WireSession *(*open_session)(const char *url, GError **error), GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autofree char *url = sandbox_url(sandbox, server, true);
    WireSession *session = open_session(url, &cause);
    bool answered = session && ask(protocol, session, "show schemas", &cause);
    protocol->session_close(session);
    if (!answered)
        return fail(error, ERROR_CONNECT,
                    "the sandbox's servers run, but do not answer: %s\n"
                    "See `mr3ctl local logs %s`; `mr3ctl local down` and then `up` restarts them.",
                    cause->message, server);
    return true;
}

WireSession *sandbox_engine_open_hs2(const char *text, GError **error)
{
    g_autoptr(HiveUrl) url = hive_url_parse(text, error);
    return url ? hs2_session_open(url, error) : NULL;
}

char *sandbox_engine_hs2_url(const Sandbox *sandbox G_GNUC_UNUSED, int port, const char *password)
{
    return g_strdup_printf("jdbc:hive2://" SANDBOX_HOST ":%d/default;user=" SANDBOX_USER "%s%s", port,
                           password ? ";password=" : "", password ? password : "");
}

bool sandbox_engine_has_logged(const Sandbox *sandbox, const char *server, const char *words)
{
    if (!sandbox_port_is_taken(sandbox_port(sandbox, server)))
        return false;
    g_autofree char *path = sandbox_log_path(sandbox, server);
    g_autofree char *log = NULL;
    return g_file_get_contents(path, &log, NULL, NULL) && strstr(log, words);
}
