/* The sandbox's PostgreSQL, which holds the Metastore's database. */
#include <glib/gstdio.h>
#include <glob.h>
#include <libpq-fe.h>
#include <pwd.h>
#include <signal.h>
#include <unistd.h>

#include "base/process.h"
#include "sandbox/internal.h"
#include "schema/schema.h"

/* Debian keeps the programs off PATH, in a folder for each major version; a cluster runs only with its own. */
static char *find_debian_programs(const Sandbox *sandbox)
{
    g_autofree char *version_path = sandbox_path(sandbox, "postgres/PG_VERSION");
    g_autofree char *version = NULL;
    bool created = g_file_get_contents(version_path, &version, NULL, NULL);
    g_autofree char *pattern =
        g_strdup_printf("/usr/lib/postgresql/%s/bin/initdb", created ? g_strchomp(version) : "[1-9][0-9]");
    glob_t found = { 0 };
    char *newest = glob(pattern, 0, NULL, &found) == 0 ? g_strdup(found.gl_pathv[found.gl_pathc - 1]) : NULL;
    globfree(&found);
    return newest;
}

static bool find_programs(SandboxLaunch *launch, GError **error)
{
    g_autofree char *initdb = find_debian_programs(launch->sandbox) ?: g_find_program_in_path("initdb");
    if (!initdb)
        return fail(error, ERROR_FAILED,
                    "PostgreSQL's initdb is neither on PATH nor, in the version that the sandbox needs, in "
                    "/usr/lib/postgresql. On Debian or Ubuntu, install postgresql");
    launch->programs = g_path_get_dirname(initdb);
    return true;
}

/* PostgreSQL refuses to run as root. */
static bool choose_user(Process *process, GError **error)
{
    if (geteuid() != 0)
        return true;
    const struct passwd *account = getpwnam("postgres");
    if (!account)
        return fail(error, ERROR_FAILED, "PostgreSQL cannot run as root, and there is no user named postgres");
    process->user = account->pw_uid;
    process->group = account->pw_gid;
    return true;
}

/* Built under another name, so that a cluster which exists is complete. */
static bool create_cluster(const Sandbox *sandbox, Process process, const char *initdb, const char *postgres,
                           GError **error)
{
    const char *cluster = process.shared_folder;
    g_autofree char *unfinished = g_strconcat(cluster, ".new", NULL);
    if (!file_remove_folder(unfinished, error) || !sandbox_folder_make(unfinished, error))
        return false;
    if (process.user && chown(unfinished, process.user, process.group) != 0)
        return fail_errno(error, "cannot give %s to the user postgres", unfinished);

    process.shared_folder = unfinished;
    process.input = sandbox_password(sandbox, SANDBOX_POSTGRES);
    process.argv = (const char *const[]){ initdb,
                                          "-D",
                                          CHILD_SHARED_FOLDER,
                                          "-U",
                                          SANDBOX_USER,
                                          "--encoding=UTF8",
                                          "--locale=C",
                                          "--auth=scram-sha-256",
                                          "--pwfile=/dev/stdin",
                                          NULL };
    if (!process_run(&process, error))
        return false;

    process.input = "CREATE DATABASE " SANDBOX_DATABASE "\n";
    process.argv = (const char *const[]){ postgres, "--single",         "-D",       CHILD_SHARED_FOLDER,
                                          "-c",     "exit_on_error=on", "postgres", NULL };
    if (!process_run(&process, error))
        return false;
    return g_rename(unfinished, cluster) == 0 || fail_errno(error, "cannot create %s", cluster);
}

/* After a crash, the id in postmaster.pid may belong to another process or a zombie, and PostgreSQL would refuse to
 * start. It ignores the process that this variable names, and still checks that no old server uses the shared memory.
 */
static char *stale_pid_variable(const char *cluster)
{
    g_autofree char *path = g_build_filename(cluster, "postmaster.pid", NULL);
    g_autofree char *text = NULL;
    int64_t pid = g_file_get_contents(path, &text, NULL, NULL) ? g_ascii_strtoll(text, NULL, 10) : 0;
    return g_strdup_printf("PG_GRANDPARENT_PID=%" G_GINT64_FORMAT, pid);
}

static bool start(const SandboxLaunch *launch, GError **error)
{
    const Sandbox *sandbox = launch->sandbox;
    g_autofree char *initdb = g_build_filename(launch->programs, "initdb", NULL);
    g_autofree char *postgres = g_build_filename(launch->programs, "postgres", NULL);
    g_autofree char *cluster = sandbox_path(sandbox, "postgres");
    g_autofree char *log = sandbox_log_path(sandbox, SANDBOX_POSTGRES);
    g_autofree char *lock = sandbox_lock_path(sandbox, SANDBOX_POSTGRES);
    g_autofree char *port = g_strdup_printf("%d", sandbox_port(sandbox, SANDBOX_POSTGRES));
    g_autofree char *stale_pid = stale_pid_variable(cluster);
    /* Sequential scans are off because the Metastore's tables have no statistics while a load first fills them, and
     * the planner would then scan them for each batch. */
    Process process = {
        .name = SANDBOX_POSTGRES,
        .argv = (const char *const[]){ postgres, "-D", CHILD_SHARED_FOLDER, "-h", SANDBOX_HOST, "-p", port, "-k", "",
                                       "--shared_buffers=256MB", "--enable_seqscan=off", "--jit=off", NULL },
        .environment = (char *[]){ "LC_ALL=C", stale_pid, NULL },
        .directory = "/",
        .log = log,
        .shared_folder = cluster,
    };
    if (!choose_user(&process, error))
        return false;
    if (!g_file_test(cluster, G_FILE_TEST_EXISTS) && !create_cluster(sandbox, process, initdb, postgres, error))
        return false;
    return process_start(&process, lock, error);
}

static bool is_ready(const Sandbox *sandbox)
{
    g_autofree char *target =
        g_strdup_printf("hostaddr=" SANDBOX_HOST " port=%d user=" SANDBOX_USER " dbname=" SANDBOX_DATABASE
                        " connect_timeout=2 sslmode=disable gssencmode=disable",
                        sandbox_port(sandbox, SANDBOX_POSTGRES));
    return PQping(target) == PQPING_OK;
}

static bool create_schema(const Sandbox *sandbox, GError **error)
{
    g_autofree char *url = sandbox_url(sandbox, SANDBOX_POSTGRES, true);
    g_autoptr(DbAddress) address = db_address_parse(url, error);
    g_autoptr(Db) db = address ? db_open(address, error) : NULL;
    return db && schema_init(db, SANDBOX_SCHEMA_VERSION, NULL, error);
}

static char *format_url(const Sandbox *sandbox G_GNUC_UNUSED, int port, const char *password)
{
    return g_strdup_printf("jdbc:postgresql://" SANDBOX_HOST ":%d/" SANDBOX_DATABASE "?user=" SANDBOX_USER "%s%s", port,
                           password ? "&password=" : "", password ? password : "");
}

const SandboxServer sandbox_postgres = {
    .name = SANDBOX_POSTGRES,
    .stop_signal = SIGINT, /* On SIGTERM, it would wait for its clients to leave. */
    .check = find_programs,
    .start = start,
    .is_ready = is_ready,
    .initialize = create_schema,
    .format_url = format_url,
};
