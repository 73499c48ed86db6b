/* Where the sandbox is, and the file that describes it. */
#include <errno.h>
#include <unistd.h>

#include "base/json.h"
#include "sandbox/internal.h"

enum { STATE_VERSION = 1, MAX_STATE_BYTES = 64 * 1024 };

static char *find_folder(void)
{
    const char *chosen = g_getenv("MR3CTL_HOME");
    bool system_wide = geteuid() == 0 && !g_getenv("XDG_DATA_HOME");
    g_autofree char *usual = g_build_filename(system_wide ? "/var/lib" : g_get_user_data_dir(), "mr3ctl", NULL);
    g_autofree char *folder = g_build_filename(chosen && *chosen ? chosen : usual, "sandbox", NULL);
    return g_canonicalize_filename(folder, NULL);
}

static bool unpack_instance(Sandbox *sandbox, const SandboxServer *server, json_t *state)
{
    json_t *entry = json_object_get(state, server->name);
    if (!entry)
        return server->is_optional;
    const char *password;
    json_int_t port;
    if (json_unpack(entry, "{s:I, s:s}", "port", &port, "password", &password) != 0 || port < 0 || port > G_MAXUINT16)
        return false;
    /* The password goes into URLs and settings as it is. */
    if (!*password || password[strspn(password, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS)])
        return false;
    sandbox_instance_add(sandbox->instances, server, (int)port, password);
    return true;
}

/* A sandbox without extra jars may lack the list. */
static bool unpack_jars(Sandbox *sandbox, json_t *list)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *path = json_string_value(json_array_get(list, i));
        if (!path)
            return false;
        g_ptr_array_add(sandbox->jars, g_strdup(path));
    }
    return !list || json_is_array(list);
}

static bool unpack_state(Sandbox *sandbox, json_t *state)
{
    int open_metastore, ready;
    const char *java;
    if (json_unpack(state, "{s:b, s:b, s:F, s:s}", "open_metastore", &open_metastore, "ready", &ready, "memory",
                    &sandbox->memory, "java", &java) != 0)
        return false;
    sandbox->open_metastore = open_metastore;
    sandbox->ready = ready;
    g_free(sandbox->java);
    sandbox->java = g_strdup(java);
    for (const SandboxServer *const *server = sandbox_servers; *server; server++) {
        if (!unpack_instance(sandbox, *server, state))
            return false;
    }
    return unpack_jars(sandbox, json_object_get(state, "jars"));
}

bool sandbox_load(Sandbox *sandbox, GError **error)
{
    g_clear_pointer(&sandbox->instances, g_ptr_array_unref);
    sandbox->instances = sandbox_instance_list_new();
    g_clear_pointer(&sandbox->jars, g_ptr_array_unref);
    sandbox->jars = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *path = sandbox_path(sandbox, SANDBOX_STATE_FILE);
    sandbox->exists = access(path, R_OK) == 0;
    if (!sandbox->exists)
        return errno == ENOENT || fail_errno(error, "cannot read %s", path);

    g_autofree char *text = file_read_text(path, MAX_STATE_BYTES, error);
    if (!text)
        return false;
    g_autoptr(json_t) state = json_loads(text, 0, NULL);
    if (json_integer_value(json_object_get(state, "version")) > STATE_VERSION)
        return fail(error, ERROR_USAGE, "the sandbox in %s was made by a newer mr3ctl; use that one", sandbox->folder);
    if (!unpack_state(sandbox, state))
        return fail(error, ERROR_USAGE, "%s is damaged; restore it, or set MR3CTL_HOME to another folder", path);
    return true;
}

json_t *sandbox_jars_json(const Sandbox *sandbox)
{
    json_t *list = json_array();
    FOR_EACH (const char, jar, sandbox->jars)
        json_array_append_new(list, json_string(jar));
    return list;
}

bool sandbox_save(const Sandbox *sandbox, GError **error)
{
    g_autoptr(json_t) state =
        json_pack("{s:i, s:b, s:b, s:f, s:s}", "version", STATE_VERSION, "open_metastore", sandbox->open_metastore,
                  "ready", sandbox->ready, "memory", sandbox->memory, "java", sandbox->java);
    json_object_set_new(state, "jars", sandbox_jars_json(sandbox));
    FOR_EACH (const SandboxInstance, instance, sandbox->instances)
        json_object_set_new(state, instance->server->name,
                            json_pack("{s:i, s:s}", "port", instance->port, "password", instance->password));
    g_autofree char *text = json_dumps(state, JSON_INDENT(2));
    return sandbox_folder_write(sandbox->folder, SANDBOX_STATE_FILE, text, error);
}

Sandbox *sandbox_open(GError **error)
{
    g_autoptr(Sandbox) sandbox = g_new0(Sandbox, 1);
    sandbox->folder = find_folder();
    sandbox->warehouse = sandbox_path(sandbox, "warehouse");
    return sandbox_load(sandbox, error) ? g_steal_pointer(&sandbox) : NULL;
}

Sandbox *sandbox_open_running(GError **error)
{
    g_autoptr(Sandbox) sandbox = sandbox_open(error);
    if (!sandbox || sandbox_is_running(sandbox))
        return g_steal_pointer(&sandbox);
    error_set(error, ERROR_CONNECT, "the sandbox in %s is not running; start it with `mr3ctl local up`",
              sandbox->folder);
    return NULL;
}

void sandbox_free(Sandbox *sandbox)
{
    if (!sandbox)
        return;
    g_clear_pointer(&sandbox->instances, g_ptr_array_unref);
    g_clear_pointer(&sandbox->jars, g_ptr_array_unref);
    g_free(sandbox->folder);
    g_free(sandbox->warehouse);
    g_free(sandbox->java);
    g_free(sandbox);
}

char *sandbox_database_url(GError **error)
{
    g_autoptr(Sandbox) sandbox = sandbox_open(error);
    if (!sandbox)
        return NULL;
    if (sandbox->exists && sandbox_pid(sandbox, SANDBOX_POSTGRES))
        return sandbox_url(sandbox, SANDBOX_POSTGRES, true);
    error_set(error, ERROR_CONNECT,
              "no database is named, and the sandbox is not running. Pass --url, --hive-site "
              "or --config, or run `mr3ctl local up`");
    return NULL;
}
