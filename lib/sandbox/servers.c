#include "sandbox/server.h"

extern const SandboxServer sandbox_postgres, sandbox_metastore, sandbox_hiveserver2, sandbox_spark, sandbox_trino;

const SandboxServer *const sandbox_servers[] = { &sandbox_postgres, &sandbox_metastore, &sandbox_hiveserver2,
                                                 &sandbox_spark,    &sandbox_trino,     NULL };

bool sandbox_server_check_name(const char *name, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (const SandboxServer *const *server = sandbox_servers; *server; server++) {
        if (g_str_equal((*server)->name, name))
            return true;
        if (names->len)
            g_string_append(names, server[1] ? ", " : " and ");
        g_string_append(names, (*server)->name);
    }
    return fail(error, ERROR_USAGE, "the servers are %s", names->str);
}
