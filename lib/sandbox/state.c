/* Where the sandbox is, and the file that describes it. */
#include <errno.h>
#include <unistd.h>

#include "base/json.h"
#include "base/process.h"
#include "sandbox/internal.h"

enum { STATE_VERSION = 1, MAX_STATE_BYTES = 64 * 1024 };

const char *const sandbox_server_names[] = { "postgres", "metastore", "hiveserver2", NULL };

static char *find_folder(void)
{
    const char *chosen = g_getenv("MR3CTL_HOME");
    bool system_wide = geteuid() == 0 && !g_getenv("XDG_DATA_HOME");
    g_autofree char *usual = g_build_filename(system_wide ? "/var/lib" : g_get_user_data_dir(), "mr3ctl", NULL);
    g_autofree char *folder = g_build_filename(chosen && *chosen ? chosen : usual, "sandbox", NULL);
    return g_canonicalize_filename(folder, NULL);
}

char *sandbox_path(const Sandbox *sandbox, const char *name)
{
    return g_build_filename(sandbox->folder, name, NULL);
}

char *sandbox_lock_path(const Sandbox *sandbox, SandboxServer server)
{
    return g_strdup_printf("%s/%s.lock", sandbox->folder, sandbox_server_names[server]);
}

char *sandbox_log_path(const Sandbox *sandbox, SandboxServer server)
{
    return g_strdup_printf("%s/logs/%s.log", sandbox->folder, sandbox_server_names[server]);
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
    for (int server = 0; server < SANDBOX_SERVER_COUNT; server++) {
        const char *password;
        json_int_t port;
        /* The password goes into URLs and settings as it is. */
        if (json_unpack(state, "{s:{s:I, s:s}}", sandbox_server_names[server], "port", &port, "password", &password) !=
                0 ||
            port < 0 || port > G_MAXUINT16 || !*password ||
            password[strspn(password, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS)])
            return false;
        sandbox->ports[server] = (int)port;
        g_free(sandbox->passwords[server]);
        sandbox->passwords[server] = g_strdup(password);
    }
    return true;
}

bool sandbox_load(Sandbox *sandbox, GError **error)
{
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
    return unpack_state(sandbox, state) ||
           fail(error, ERROR_USAGE, "%s is damaged; restore it, or set MR3CTL_HOME to another folder", path);
}

bool sandbox_save(const Sandbox *sandbox, GError **error)
{
    g_autoptr(json_t) state =
        json_pack("{s:i, s:b, s:b, s:f, s:s}", "version", STATE_VERSION, "open_metastore", sandbox->open_metastore,
                  "ready", sandbox->ready, "memory", sandbox->memory, "java", sandbox->java);
    for (int server = 0; server < SANDBOX_SERVER_COUNT; server++)
        json_object_set_new(
            state, sandbox_server_names[server],
            json_pack("{s:i, s:s}", "port", sandbox->ports[server], "password", sandbox->passwords[server]));
    g_autofree char *text = json_dumps(state, JSON_INDENT(2));
    return folder_write(sandbox->folder, SANDBOX_STATE_FILE, text, error);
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
    for (int server = 0; server < SANDBOX_SERVER_COUNT; server++)
        g_free(sandbox->passwords[server]);
    g_free(sandbox->folder);
    g_free(sandbox->warehouse);
    g_free(sandbox->java);
    g_free(sandbox);
}

char *sandbox_url(const Sandbox *sandbox, SandboxServer server, bool with_password)
{
    int port = sandbox->ports[server];
    const char *password = with_password ? sandbox->passwords[server] : "";
    if (server == SANDBOX_POSTGRES)
        return g_strdup_printf("jdbc:postgresql://" SANDBOX_HOST ":%d/" SANDBOX_DATABASE "?user=" SANDBOX_USER "%s%s",
                               port, with_password ? "&password=" : "", password);
    if (server == SANDBOX_METASTORE)
        return g_strdup_printf("thrift://" SANDBOX_HOST ":%d", port);
    return g_strdup_printf("jdbc:hive2://" SANDBOX_HOST ":%d/default;user=" SANDBOX_USER "%s%s", port,
                           with_password ? ";password=" : "", password);
}

int sandbox_pid(const Sandbox *sandbox, SandboxServer server)
{
    g_autofree char *lock = sandbox_lock_path(sandbox, server);
    return process_find(lock);
}

bool sandbox_is_running(const Sandbox *sandbox)
{
    bool running = sandbox->exists && sandbox->ready;
    for (SandboxServer server = 0; server < SANDBOX_SERVER_COUNT; server++)
        running = running && sandbox_pid(sandbox, server);
    return running;
}
