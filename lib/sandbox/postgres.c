/* The sandbox's PostgreSQL. */
#include <glib/gstdio.h>
#include <glob.h>
#include <libpq-fe.h>
#include <pwd.h>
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

char *postgres_find(const Sandbox *sandbox, GError **error)
{
    g_autofree char *initdb = find_debian_programs(sandbox);
    if (initdb || (initdb = g_find_program_in_path("initdb")))
        return g_path_get_dirname(initdb);
    error_set(error, ERROR_FAILED,
              "PostgreSQL's initdb is neither on PATH nor, in the version that the sandbox needs, in "
              "/usr/lib/postgresql. On Debian or Ubuntu, install postgresql");
    return NULL;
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
    g_autofree char *draft = g_strconcat(cluster, ".new", NULL);
    if (!folder_remove(draft, error) || !folder_make(draft, error))
        return false;
    if (process.user && chown(draft, process.user, process.group) != 0)
        return fail_errno(error, "cannot give %s to the user postgres", draft);

    process.shared_folder = draft;
    process.input = sandbox->passwords[SANDBOX_POSTGRES];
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
    return process_run(&process, error) &&
           (g_rename(draft, cluster) == 0 || fail_errno(error, "cannot create %s", cluster));
}

/* After a crash, postmaster.pid may name a stranger or a zombie, and PostgreSQL would refuse to start. It overlooks the
 * process that this variable names, and still checks that no old one uses the cluster's shared memory. */
static char *excuse_stale_pid(const char *cluster)
{
    g_autofree char *path = g_build_filename(cluster, "postmaster.pid", NULL);
    g_autofree char *text = NULL;
    int64_t pid = g_file_get_contents(path, &text, NULL, NULL) ? g_ascii_strtoll(text, NULL, 10) : 0;
    return g_strdup_printf("PG_GRANDPARENT_PID=%" G_GINT64_FORMAT, pid);
}

bool postgres_start(const Sandbox *sandbox, const char *programs, GError **error)
{
    g_autofree char *initdb = g_build_filename(programs, "initdb", NULL);
    g_autofree char *postgres = g_build_filename(programs, "postgres", NULL);
    g_autofree char *cluster = sandbox_path(sandbox, "postgres");
    g_autofree char *log = sandbox_log_path(sandbox, SANDBOX_POSTGRES);
    g_autofree char *lock = sandbox_lock_path(sandbox, SANDBOX_POSTGRES);
    g_autofree char *port = g_strdup_printf("%d", sandbox->ports[SANDBOX_POSTGRES]);
    g_autofree char *excuse = excuse_stale_pid(cluster);
    /* While a load fills its tables, they have no statistics yet, and the planner would scan them for each batch. */
    Process process = {
        .name = sandbox_server_names[SANDBOX_POSTGRES],
        .argv = (const char *const[]){ postgres, "-D", CHILD_SHARED_FOLDER, "-h", SANDBOX_HOST, "-p", port, "-k", "",
                                       "--shared_buffers=256MB", "--enable_seqscan=off", "--jit=off", NULL },
        .environment = (char *[]){ "LC_ALL=C", excuse, NULL },
        .directory = "/",
        .log = log,
        .shared_folder = cluster,
    };
    return choose_user(&process, error) &&
           (g_file_test(cluster, G_FILE_TEST_EXISTS) || create_cluster(sandbox, process, initdb, postgres, error)) &&
           process_start(&process, lock, error);
}

bool postgres_is_ready(const Sandbox *sandbox)
{
    g_autofree char *target =
        g_strdup_printf("hostaddr=" SANDBOX_HOST " port=%d user=" SANDBOX_USER " dbname=" SANDBOX_DATABASE
                        " connect_timeout=2 sslmode=disable gssencmode=disable",
                        sandbox->ports[SANDBOX_POSTGRES]);
    return PQping(target) == PQPING_OK;
}

bool postgres_init_schema(const Sandbox *sandbox, GError **error)
{
    g_autofree char *url = sandbox_url(sandbox, SANDBOX_POSTGRES, true);
    g_autoptr(DbAddress) address = db_address_parse(url, error);
    g_autoptr(Db) db = address ? db_open(address, error) : NULL;
    return db && schema_init(db, SANDBOX_SCHEMA_VERSION, NULL, error);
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
