/* One server of a sandbox: its port, its password, its files and its process. */
#include "base/process.h"
#include "sandbox/internal.h"

static void instance_free(void *instance)
{
    g_free(((SandboxInstance *)instance)->password);
    g_free(instance);
}

GPtrArray *sandbox_instance_list_new(void)
{
    return g_ptr_array_new_with_free_func(instance_free);
}

SandboxInstance *sandbox_instance_add(GPtrArray *instances, const SandboxServer *server, int port, const char *password)
{
    SandboxInstance *instance = g_new(SandboxInstance, 1);
    *instance = (SandboxInstance){ .server = server, .port = port, .password = g_strdup(password) };
    g_ptr_array_add(instances, instance);
    return instance;
}

SandboxInstance *sandbox_instance_find(const Sandbox *sandbox, const char *server)
{
    FOR_EACH (SandboxInstance, instance, sandbox->instances) {
        if (g_str_equal(instance->server->name, server))
            return instance;
    }
    return NULL;
}

int sandbox_port(const Sandbox *sandbox, const char *server)
{
    const SandboxInstance *instance = sandbox_instance_find(sandbox, server);
    return instance ? instance->port : 0;
}

const char *sandbox_password(const Sandbox *sandbox, const char *server)
{
    const SandboxInstance *instance = sandbox_instance_find(sandbox, server);
    return instance ? instance->password : NULL;
}

char *sandbox_url(const Sandbox *sandbox, const char *server, bool with_password)
{
    const SandboxInstance *instance = sandbox_instance_find(sandbox, server);
    if (!instance)
        return NULL;
    return instance->server->format_url(sandbox, instance->port, with_password ? instance->password : NULL);
}

char *sandbox_path(const Sandbox *sandbox, const char *name)
{
    return g_build_filename(sandbox->folder, name, NULL);
}

char *sandbox_lock_path(const Sandbox *sandbox, const char *server)
{
    return g_strdup_printf("%s/%s.lock", sandbox->folder, server);
}

char *sandbox_log_path(const Sandbox *sandbox, const char *server)
{
    return g_strdup_printf("%s/logs/%s.log", sandbox->folder, server);
}

int sandbox_pid(const Sandbox *sandbox, const char *server)
{
    g_autofree char *lock = sandbox_lock_path(sandbox, server);
    return process_find(lock);
}

bool sandbox_is_running(const Sandbox *sandbox)
{
    if (!sandbox->exists || !sandbox->ready)
        return false;
    FOR_EACH (const SandboxInstance, instance, sandbox->instances) {
        if (!sandbox_pid(sandbox, instance->server->name))
            return false;
    }
    return true;
}
