/* Starting, stopping and deleting the sandbox. */
#include <arpa/inet.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/random.h>
#include <unistd.h>

#include "base/interrupt.h"
#include "base/log.h"
#include "base/process.h"
#include "sandbox/internal.h"

enum { START_PATIENCE_SECONDS = 300, STOP_PATIENCE_SECONDS = 20, PASSWORD_LENGTH = 32 };

/* Hadoop reads these as separators, patterns or escapes. */
static const char awkward_characters[] = ":,;%#$*?[]{}\\\"\n\r\t";

/* Binds the port, or any free one for 0, without listening. A server can still bind it, but the kernel gives it to
 * nobody else meanwhile. Returns the socket, or -1 when something listens there. */
static int reserve_port(int *port)
{
    struct sockaddr_in address = { .sin_family = AF_INET,
                                   .sin_port = htons((uint16_t)*port),
                                   .sin_addr.s_addr = inet_addr(SANDBOX_HOST) };
    socklen_t size = sizeof address;
    int reservation = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (setsockopt(reservation, SOL_SOCKET, SO_REUSEADDR, &(int){ 1 }, sizeof(int)) != 0 ||
        bind(reservation, (struct sockaddr *)&address, size) != 0 ||
        getsockname(reservation, (struct sockaddr *)&address, &size) != 0) {
        close(reservation);
        return -1;
    }
    *port = ntohs(address.sin_port);
    return reservation;
}

/* A port is kept from one start to the next while it is free, so that clients' settings stay right. */
static int choose_port(int *port)
{
    int reservation = reserve_port(port);
    if (reservation >= 0)
        return reservation;
    *port = 0;
    return reserve_port(port);
}

static bool is_ready(const Sandbox *sandbox, SandboxServer server)
{
    if (server == SANDBOX_POSTGRES)
        return postgres_is_ready(sandbox);
    /* Connecting to Hive and hanging up would leave an error in its log. */
    int reservation = reserve_port(&(int){ sandbox->ports[server] });
    close(reservation);
    return reservation < 0 && (server == SANDBOX_METASTORE || hive_has_tez_session(sandbox));
}

static bool blame(const Sandbox *sandbox, SandboxServer server, const char *what, GError **error)
{
    g_autofree char *log = sandbox_log_path(sandbox, server);
    return process_fail(sandbox_server_names[server], what, log, error);
}

static bool await(const Sandbox *sandbox, SandboxServer awaited, GError **error)
{
    g_autoptr(GTimer) timer = g_timer_new();
    for (bool ready = false; !ready;) {
        if (!interrupt_sleep(0.02, error))
            return false;
        ready = is_ready(sandbox, awaited);
        for (SandboxServer server = 0; server <= awaited; server++) {
            if (!sandbox_pid(sandbox, server))
                return blame(sandbox, server, "ended while starting", error);
        }
        if (g_timer_elapsed(timer, NULL) > START_PATIENCE_SECONDS)
            return blame(sandbox, awaited, "did not start in time", error);
        log_progress("Waiting for %s: %.0f s", sandbox_server_names[awaited], g_timer_elapsed(timer, NULL));
    }
    return true;
}

static bool stop_servers(const Sandbox *sandbox, GError **error)
{
    for (SandboxServer server = SANDBOX_SERVER_COUNT; server-- > 0;) {
        g_autofree char *lock = sandbox_lock_path(sandbox, server);
        /* On SIGTERM, PostgreSQL would wait for its clients to leave. */
        if (!process_stop(lock, server == SANDBOX_POSTGRES ? SIGINT : SIGTERM, STOP_PATIENCE_SECONDS, error))
            return false;
    }
    return true;
}

/* For when we are killed, so that a sandbox is never left half started or half stopped. */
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

/* Finishes a deletion, if one has begun. Its mark goes last. */
static bool delete_if_doomed(const Sandbox *sandbox, GError **error)
{
    g_autofree char *mark = sandbox_path(sandbox, SANDBOX_DOOMED_FILE);
    if (!g_file_test(mark, G_FILE_TEST_EXISTS))
        return true;
    g_autoptr(GDir) folder = g_dir_open(sandbox->folder, 0, error);
    if (!folder)
        return false;
    for (const char *name; (name = g_dir_read_name(folder));) {
        g_autofree char *path = sandbox_path(sandbox, name);
        if (!g_str_equal(name, SANDBOX_DOOMED_FILE) && !folder_remove(path, error))
            return false;
    }
    return folder_remove(mark, error);
}

static bool make_passwords(Sandbox *sandbox, GError **error)
{
    for (int server = 0; server < SANDBOX_SERVER_COUNT; server++) {
        guchar random[PASSWORD_LENGTH];
        if (getentropy(random, sizeof random) != 0)
            return fail_errno(error, "cannot make a password");
        g_free(sandbox->passwords[server]);
        sandbox->passwords[server] = g_compute_checksum_for_data(G_CHECKSUM_SHA256, random, sizeof random);
        sandbox->passwords[server][PASSWORD_LENGTH] = '\0';
    }
    return true;
}

/* `destroy` deletes the whole folder, so it must never adopt one that holds someone's files. */
static bool create(Sandbox *sandbox, GError **error)
{
    g_autoptr(GDir) folder = delete_if_doomed(sandbox, error) ? g_dir_open(sandbox->folder, 0, error) : NULL;
    if (!folder)
        return false;
    for (const char *name; (name = g_dir_read_name(folder));) {
        if (!g_pattern_match_simple(SANDBOX_STATE_FILE ".??????", name)) /* the draft of a killed start */
            return fail(error, ERROR_USAGE, "%s holds files and is no sandbox; set MR3CTL_HOME to another folder",
                        sandbox->folder);
    }
    if (g_chmod(sandbox->folder, 0700) != 0)
        return fail_errno(error, "cannot make %s private", sandbox->folder);
    sandbox->exists = make_passwords(sandbox, error);
    return sandbox->exists;
}

static bool start_servers(Sandbox *sandbox, const char *postgres, const char *class_path, GError **error)
{
    g_autofree char *logs = sandbox_path(sandbox, "logs");
    log_info("Starting PostgreSQL and Apache Hive " SANDBOX_HIVE_VERSION " in %s", sandbox->folder);
    sandbox->ready = false;
    sandbox->ready = sandbox_save(sandbox, error) && folder_make(logs, error) &&
                     hive_configure(sandbox, class_path, error) && postgres_start(sandbox, postgres, error) &&
                     await(sandbox, SANDBOX_POSTGRES, error) && postgres_init_schema(sandbox, error) &&
                     hive_start(sandbox, SANDBOX_METASTORE, error) && hive_start(sandbox, SANDBOX_HIVESERVER2, error) &&
                     await(sandbox, SANDBOX_METASTORE, error) && await(sandbox, SANDBOX_HIVESERVER2, error);
    return sandbox->ready && sandbox_save(sandbox, error);
}

static bool start(Sandbox *sandbox, const SandboxSettings *settings, GError **error)
{
    interrupt_catch();
    g_autofree char *java = java_find(error);
    g_autofree char *postgres = java ? postgres_find(sandbox, error) : NULL;
    if (!postgres || !hive_check_host_name(error) || (!sandbox->exists && !create(sandbox, error)))
        return false;
    g_autofree char *class_path = jars_prepare(java, error);
    ProcessGuard guard;
    if (!class_path || !stop(sandbox, error) || !process_guard(&guard, stop_unattended, sandbox, error))
        return false;

    g_free(sandbox->java);
    sandbox->java = g_build_filename(java, "java", NULL);
    sandbox->memory = settings->memory;
    sandbox->open_metastore = settings->open_metastore;
    int reservations[SANDBOX_SERVER_COUNT];
    for (int server = 0; server < SANDBOX_SERVER_COUNT; server++)
        reservations[server] = choose_port(&sandbox->ports[server]);
    bool started = start_servers(sandbox, postgres, class_path, error);
    for (int server = 0; server < SANDBOX_SERVER_COUNT; server++)
        close(reservations[server]);

    if (!started)
        stop_unattended(sandbox);
    process_guard_dismiss(&guard);
    return started;
}

static bool satisfies(const Sandbox *sandbox, const SandboxSettings *settings)
{
    return sandbox_is_running(sandbox) && (!settings->open_metastore || sandbox->open_metastore) &&
           (settings->memory == 0 || settings->memory == sandbox->memory);
}

/* Root must not run what another user has configured, nor leave that user files which only root can read. */
static bool check_owner(const Sandbox *sandbox, int descriptor, GError **error)
{
    struct stat status;
    return (fstat(descriptor, &status) == 0 && status.st_uid == geteuid()) ||
           fail(error, ERROR_USAGE, "%s belongs to another user; set MR3CTL_HOME to a folder of your own",
                sandbox->folder);
}

bool sandbox_up(Sandbox *sandbox, const SandboxSettings *settings, GError **error)
{
    if (strpbrk(sandbox->folder, awkward_characters) || !g_utf8_validate(sandbox->folder, -1, NULL))
        return fail(
            error, ERROR_USAGE,
            "Hadoop cannot work in %s; set MR3CTL_HOME to a UTF-8 path with none of : , ; %% # $ * ? [ ] { } \\ \"",
            sandbox->folder);
    int lock = sandbox_folder_lock(sandbox->folder, error);
    if (lock < 0)
        return false;
    mode_t mask = umask(077);
    bool up = sandbox_load(sandbox, error) &&
              (satisfies(sandbox, settings) ? hive_check_answers(sandbox, error)
                                            : check_owner(sandbox, lock, error) && start(sandbox, settings, error));
    umask(mask);
    close(lock);
    return up;
}

/* With one rename, which works on a full disk, it ceases to be a sandbox: half of its tables must never be served. */
static bool doom(Sandbox *sandbox, GError **error)
{
    g_autofree char *state = sandbox_path(sandbox, SANDBOX_STATE_FILE);
    g_autofree char *mark = sandbox_path(sandbox, SANDBOX_DOOMED_FILE);
    if (sandbox->exists && g_rename(state, mark) != 0)
        return fail_errno(error, "cannot delete %s", state);
    sandbox->exists = false;
    return true;
}

static bool shut_down(Sandbox *sandbox, bool destroy, GError **error)
{
    if (!g_file_test(sandbox->folder, G_FILE_TEST_EXISTS))
        return true;
    int lock = sandbox_folder_lock(sandbox->folder, error);
    if (lock < 0)
        return false;
    bool done = sandbox_load(sandbox, error) && (!sandbox->exists || stop(sandbox, error)) &&
                (!destroy || (doom(sandbox, error) && delete_if_doomed(sandbox, error)));
    /* This spares a folder that holds anything, or is a link or a mount point. */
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
