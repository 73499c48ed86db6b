/* Starting, stopping and deleting the sandbox.
 *
 * Each of these holds a lock on the sandbox's folder. While servers start or stop, a guard process stands by to stop
 * them all if we are killed. Deleting begins by renaming the state file, so that a deletion which was interrupted is
 * recognised, and is finished by the next `up` or `destroy`. */
#include <glib/gstdio.h>
#include <sys/random.h>
#include <unistd.h>

#include "base/interrupt.h"
#include "base/log.h"
#include "base/process.h"
#include "sandbox/internal.h"

enum { START_PATIENCE_SECONDS = 300, STOP_PATIENCE_SECONDS = 20, PASSWORD_LENGTH = 32 };

#define POLL_SECONDS 0.02

/* ---- Stopping */

/* Goes by the list of all servers, so that it also finds an optional one that the state file no longer has. */
static bool stop_servers(const Sandbox *sandbox, GError **error)
{
    const SandboxServer *const *server = sandbox_servers;
    while (*server)
        server++;
    while (server != sandbox_servers) {
        server--;
        g_autofree char *lock = sandbox_lock_path(sandbox, (*server)->name);
        if (!process_stop(lock, (*server)->stop_signal, STOP_PATIENCE_SECONDS, error))
            return false;
    }
    return true;
}

/* The guard calls this when we are killed, so that a sandbox is never left half started or half stopped. */
static void stop_unattended(void *sandbox)
{
    g_autoptr(GError) error = NULL;
    if (!stop_servers(sandbox, &error))
        log_warning("%s", error->message);
}

static bool stop(Sandbox *sandbox, GError **error)
{
    ProcessGuard guard;
    if (!process_guard(&guard, stop_unattended, sandbox, error))
        return false;
    bool stopped = stop_servers(sandbox, error);
    process_guard_dismiss(&guard);
    return stopped;
}

/* ---- The folder */

/* Does nothing unless a deletion has begun. The mark is removed last, so that this can be repeated. */
static bool finish_deletion(const Sandbox *sandbox, GError **error)
{
    g_autofree char *mark = sandbox_path(sandbox, SANDBOX_DELETION_MARK);
    if (!g_file_test(mark, G_FILE_TEST_EXISTS))
        return true;
    g_autoptr(GDir) folder = g_dir_open(sandbox->folder, 0, error);
    if (!folder)
        return false;
    for (const char *name; (name = g_dir_read_name(folder));) {
        g_autofree char *path = sandbox_path(sandbox, name);
        if (!g_str_equal(name, SANDBOX_DELETION_MARK) && !file_remove_folder(path, error))
            return false;
    }
    return file_remove_folder(mark, error);
}

/* `destroy` deletes the whole folder, so it must never adopt one that holds someone's files. */
static bool create(Sandbox *sandbox, GError **error)
{
    if (!finish_deletion(sandbox, error))
        return false;
    g_autoptr(GDir) folder = g_dir_open(sandbox->folder, 0, error);
    if (!folder)
        return false;
    for (const char *name; (name = g_dir_read_name(folder));) {
        if (!g_pattern_match_simple(SANDBOX_STATE_FILE ".??????", name)) /* what a killed start was writing */
            return fail(error, ERROR_USAGE, "%s holds files and is no sandbox; set MR3CTL_HOME to another folder",
                        sandbox->folder);
    }
    if (g_chmod(sandbox->folder, 0700) != 0)
        return fail_errno(error, "cannot make %s private", sandbox->folder);
    sandbox->exists = true;
    return true;
}

/* ---- Starting */

/* One server during one start. */
typedef struct {
    const SandboxServer *server;
    SandboxLaunch launch;
    int port_reservation; /* a descriptor, or -1 */
    bool is_ready;
} Startup;

static void startup_free(void *pointer)
{
    Startup *startup = pointer;
    if (startup->port_reservation >= 0)
        close(startup->port_reservation);
    g_free(startup->launch.programs);
    g_free(startup);
}

static bool is_wanted(const SandboxServer *server, const SandboxSettings *settings)
{
    if (!server->is_optional)
        return true;
    GPtrArray *names = settings->optional_servers;
    return names && g_ptr_array_find_with_equal_func(names, server->name, g_str_equal, NULL);
}

static GPtrArray *list_startups(const Sandbox *sandbox, const SandboxSettings *settings, const char *java_folder)
{
    GPtrArray *startups = g_ptr_array_new_with_free_func(startup_free);
    for (const SandboxServer *const *server = sandbox_servers; *server; server++) {
        if (!is_wanted(*server, settings))
            continue;
        Startup startup = { .server = *server,
                            .launch = { .sandbox = sandbox, .settings = settings, .java_folder = java_folder },
                            .port_reservation = -1 };
        g_ptr_array_add(startups, g_memdup2(&startup, sizeof startup));
    }
    return startups;
}

static bool fetch_packages(const GPtrArray *startups, GError **error)
{
    g_autoptr(GPtrArray) packages = g_ptr_array_new();
    FOR_EACH (const Startup, startup, startups) {
        for (const SandboxPackage *const *package = startup->server->packages; package && *package; package++)
            g_ptr_array_add(packages, (void *)*package);
    }
    if (!sandbox_packages_announce(packages, error))
        return false;
    const char *java_folder = ((const Startup *)startups->pdata[0])->launch.java_folder;
    FOR_EACH (const SandboxPackage, package, packages) {
        if (!sandbox_package_fetch(package, java_folder, error))
            return false;
    }
    return true;
}

/* Does all that can be done while the old servers still run. */
static bool prepare(Sandbox *sandbox, const GPtrArray *startups, GError **error)
{
    FOR_EACH (Startup, startup, startups) {
        if (startup->server->check && !startup->server->check(&startup->launch, error))
            return false;
    }
    if (!sandbox->exists && !create(sandbox, error))
        return false;
    FOR_EACH (Startup, startup, startups) {
        if (startup->server->fetch && !startup->server->fetch(&startup->launch, error))
            return false;
    }
    return fetch_packages(startups, error);
}

static char *make_password(GError **error)
{
    guchar random[PASSWORD_LENGTH];
    if (getentropy(random, sizeof random) != 0) {
        error_set_errno(error, "cannot make a password");
        return NULL;
    }
    g_autofree char *digits = g_compute_checksum_for_data(G_CHECKSUM_SHA256, random, sizeof random);
    return g_strndup(digits, PASSWORD_LENGTH);
}

/* Gives each server a port and a password. One that has run here before keeps its own. */
static bool assign_instances(Sandbox *sandbox, const GPtrArray *startups, GError **error)
{
    g_autoptr(GPtrArray) instances = sandbox_instance_list_new();
    FOR_EACH (Startup, startup, startups) {
        const char *name = startup->server->name;
        SandboxInstance *instance = sandbox_instance_add(instances, startup->server, sandbox_port(sandbox, name),
                                                         sandbox_password(sandbox, name));
        if (!instance->password)
            instance->password = make_password(error);
        if (!instance->password)
            return false;
        startup->port_reservation = sandbox_port_choose(&instance->port);
    }
    g_ptr_array_unref(sandbox->instances);
    sandbox->instances = g_steal_pointer(&instances);
    return true;
}

static bool fail_with_log(const Sandbox *sandbox, const SandboxServer *server, const char *what, GError **error)
{
    g_autofree char *log = sandbox_log_path(sandbox, server->name);
    return process_fail(server->name, what, log, error);
}

/* Fails if `last`, or a server that started before it, has ended. */
static bool check_alive(const Sandbox *sandbox, const SandboxServer *last, GError **error)
{
    FOR_EACH (const SandboxInstance, instance, sandbox->instances) {
        if (!sandbox_pid(sandbox, instance->server->name))
            return fail_with_log(sandbox, instance->server, "ended while starting", error);
        if (instance->server == last)
            break;
    }
    return true;
}

static bool wait_until_ready(Startup *startup, GError **error)
{
    if (startup->is_ready)
        return true;
    const Sandbox *sandbox = startup->launch.sandbox;
    const SandboxServer *server = startup->server;
    g_autoptr(GTimer) timer = g_timer_new();
    while (!startup->is_ready) {
        if (!interrupt_sleep(POLL_SECONDS, error))
            return false;
        startup->is_ready = server->is_ready(sandbox);
        if (!check_alive(sandbox, server, error))
            return false;
        if (g_timer_elapsed(timer, NULL) > START_PATIENCE_SECONDS)
            return fail_with_log(sandbox, server, "did not start in time", error);
        log_progress("Waiting for %s: %.0f s", server->name, g_timer_elapsed(timer, NULL));
    }
    return !server->initialize || server->initialize(sandbox, error);
}

static bool start_server(const Startup *startup, const GPtrArray *startups, GError **error)
{
    FOR_EACH (Startup, earlier, startups) {
        if (g_strcmp0(earlier->server->name, startup->server->starts_after) == 0 && !wait_until_ready(earlier, error))
            return false;
    }
    return startup->server->start(&startup->launch, error);
}

static bool start_servers(Sandbox *sandbox, const GPtrArray *startups, GError **error)
{
    g_autofree char *logs = sandbox_path(sandbox, "logs");
    log_info("Starting PostgreSQL and Apache Hive " SANDBOX_HIVE_VERSION " in %s", sandbox->folder);
    sandbox->ready = false;
    if (!sandbox_save(sandbox, error) || !sandbox_folder_make(logs, error))
        return false;
    FOR_EACH (const Startup, startup, startups) {
        if (startup->server->configure && !startup->server->configure(&startup->launch, error))
            return false;
    }
    FOR_EACH (const Startup, startup, startups) {
        if (!start_server(startup, startups, error))
            return false;
    }
    FOR_EACH (Startup, startup, startups) {
        if (!wait_until_ready(startup, error))
            return false;
    }
    sandbox->ready = true;
    return sandbox_save(sandbox, error);
}

static bool start(Sandbox *sandbox, const SandboxSettings *settings, GError **error)
{
    interrupt_catch();
    g_autofree char *java_folder = sandbox_java_find(error);
    if (!java_folder)
        return false;
    g_autoptr(GPtrArray) startups = list_startups(sandbox, settings, java_folder);
    if (!prepare(sandbox, startups, error) || !stop(sandbox, error))
        return false;
    ProcessGuard guard;
    if (!process_guard(&guard, stop_unattended, sandbox, error))
        return false;

    g_free(sandbox->java);
    sandbox->java = g_build_filename(java_folder, "java", NULL);
    sandbox->memory = settings->memory;
    sandbox->open_metastore = settings->open_metastore;
    g_ptr_array_unref(sandbox->jars);
    sandbox->jars = g_ptr_array_ref(settings->jars);
    bool started = assign_instances(sandbox, startups, error) && start_servers(sandbox, startups, error);
    if (!started)
        stop_unattended(sandbox);
    process_guard_dismiss(&guard);
    return started;
}

static bool check_answers(const Sandbox *sandbox, GError **error)
{
    FOR_EACH (const SandboxInstance, instance, sandbox->instances) {
        if (instance->server->check_answers && !instance->server->check_answers(sandbox, error))
            return false;
    }
    return true;
}

/* Whether it already runs with all that the settings ask for. */
static bool satisfies(const Sandbox *sandbox, const SandboxSettings *settings)
{
    for (const SandboxServer *const *server = sandbox_servers; *server; server++) {
        if (is_wanted(*server, settings) && !sandbox_instance_find(sandbox, (*server)->name))
            return false;
    }
    FOR_EACH (const char, jar, settings->jars) {
        if (!g_ptr_array_find_with_equal_func(sandbox->jars, jar, g_str_equal, NULL))
            return false;
    }
    if (settings->open_metastore && !sandbox->open_metastore)
        return false;
    if (settings->memory != 0 && settings->memory != sandbox->memory)
        return false;
    return sandbox_is_running(sandbox);
}

/* Root must not run what another user has configured, nor leave that user files which only root can read. */
static bool check_owner(const Sandbox *sandbox, int descriptor, GError **error)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0 || status.st_uid != geteuid())
        return fail(error, ERROR_USAGE, "%s belongs to another user; set MR3CTL_HOME to a folder of your own",
                    sandbox->folder);
    return true;
}

static bool bring_up(Sandbox *sandbox, const SandboxSettings *settings, int lock, GError **error)
{
    if (!sandbox_load(sandbox, error))
        return false;
    if (satisfies(sandbox, settings))
        return check_answers(sandbox, error);
    return check_owner(sandbox, lock, error) && start(sandbox, settings, error);
}

bool sandbox_up(Sandbox *sandbox, const SandboxSettings *settings, GError **error)
{
    if (strpbrk(sandbox->folder, SANDBOX_AWKWARD_CHARACTERS) || !g_utf8_validate(sandbox->folder, -1, NULL))
        return fail(error, ERROR_USAGE, "Hadoop cannot work in %s; set MR3CTL_HOME to a UTF-8 path with none of %s",
                    sandbox->folder, SANDBOX_AWKWARD_LIST);
    g_autoptr(GPtrArray) jars = sandbox_extra_jars_resolve(settings->jars, error);
    if (!jars)
        return false;
    SandboxSettings resolved = *settings;
    resolved.jars = jars;
    int lock = sandbox_folder_lock(sandbox->folder, error);
    if (lock < 0)
        return false;
    mode_t mask = umask(077);
    bool up = bring_up(sandbox, &resolved, lock, error);
    umask(mask);
    close(lock);
    return up;
}

/* ---- Shutting down */

/* Once the state file is renamed, the sandbox no longer exists, so half-deleted tables can never be served. A rename
 * works even on a full disk. */
static bool begin_deletion(Sandbox *sandbox, GError **error)
{
    g_autofree char *state = sandbox_path(sandbox, SANDBOX_STATE_FILE);
    g_autofree char *mark = sandbox_path(sandbox, SANDBOX_DELETION_MARK);
    if (sandbox->exists && g_rename(state, mark) != 0)
        return fail_errno(error, "cannot delete %s", state);
    sandbox->exists = false;
    g_ptr_array_set_size(sandbox->instances, 0);
    return true;
}

static bool shut_down(Sandbox *sandbox, bool destroy, GError **error)
{
    if (!g_file_test(sandbox->folder, G_FILE_TEST_EXISTS))
        return true;
    int lock = sandbox_folder_lock(sandbox->folder, error);
    if (lock < 0)
        return false;
    bool done = sandbox_load(sandbox, error);
    if (done && sandbox->exists)
        done = stop(sandbox, error);
    if (done && destroy)
        done = begin_deletion(sandbox, error) && finish_deletion(sandbox, error);
    /* This fails, harmlessly, when the folder holds anything, or is a link or a mount point. */
    if (done && destroy)
        g_rmdir(sandbox->folder);
    close(lock);
    return done;
}

bool sandbox_down(Sandbox *sandbox, GError **error)
{
    return shut_down(sandbox, false, error);
}

bool sandbox_destroy(Sandbox *sandbox, GError **error)
{
    return shut_down(sandbox, true, error);
}
