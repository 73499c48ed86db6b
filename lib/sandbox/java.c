/* Choosing a JDK, and starting a server with one. */
#include <glob.h>
#include <stdlib.h>
#include <sys/utsname.h>

#include "base/log.h"
#include "base/process.h"
#include "sandbox/internal.h"

/* From 23 on, Hadoop's Subject.getSubject call throws. */
enum { OLDEST_JAVA = 11, NEWEST_JAVA = 21 };

static bool is_usable(const char *home)
{
    g_autofree char *compiler = g_build_filename(home, "bin", "javac", NULL);
    g_autofree char *java = g_build_filename(home, "bin", "java", NULL);
    if (!g_utf8_validate(home, -1, NULL) || !g_file_test(compiler, G_FILE_TEST_IS_EXECUTABLE))
        return false;

    /* This flag starts no JVM. The answer is like: openjdk full version "17.0.15+6" */
    char *argv[] = { java, "-fullversion", NULL };
    g_autofree char *answer = NULL;
    if (!g_spawn_sync(NULL, argv, NULL, G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL, &answer, NULL, NULL))
        return false;
    const char *quote = strchr(answer, '"');
    long version = quote ? strtol(quote + 1, NULL, 10) : 0;
    return version >= OLDEST_JAVA && version <= NEWEST_JAVA;
}

static GPtrArray *list_homes(void)
{
    GPtrArray *homes = g_ptr_array_new_with_free_func(g_free);
    const char *chosen = g_getenv("JAVA_HOME");
    if (chosen && *chosen)
        g_ptr_array_add(homes, g_canonicalize_filename(chosen, NULL));

    g_autofree char *on_path = g_find_program_in_path("javac");
    g_autofree char *compiler = on_path ? realpath(on_path, NULL) : NULL;
    if (compiler)
        g_ptr_array_add(homes, g_canonicalize_filename("../..", compiler));

    glob_t installed = { 0 };
    glob("/usr/lib/jvm/*", 0, NULL, &installed);
    for (size_t i = 0; i < installed.gl_pathc; i++)
        g_ptr_array_add(homes, g_strdup(installed.gl_pathv[i]));
    globfree(&installed);
    return homes;
}

char *sandbox_java_find(GError **error)
{
    g_autoptr(GPtrArray) homes = list_homes();
    for (unsigned i = 0; i < homes->len; i++) {
        const char *home = homes->pdata[i];
        if (is_usable(home))
            return g_build_filename(home, "bin", NULL);
        log_debug("Passing over %s, which is no JDK from %d to %d", home, OLDEST_JAVA, NEWEST_JAVA);
    }
    error_set(error, ERROR_FAILED,
              "Hive needs a JDK from %d to %d, and there is none in JAVA_HOME, on PATH or in /usr/lib/jvm. "
              "On Debian or Ubuntu, install default-jdk-headless",
              OLDEST_JAVA, NEWEST_JAVA);
    return NULL;
}

bool sandbox_java_run_tool(const char *java_folder, const char *work, const char **argv, GError **error)
{
    g_autofree char *program = g_build_filename(java_folder, argv[0], NULL);
    g_autofree char *log = g_build_filename(work, "build.log", NULL);
    Process process = { .name = argv[0], .argv = argv, .directory = work, .log = log };
    argv[0] = program;
    return process_run(&process, error);
}

bool sandbox_java_check_processor(SandboxLaunch *launch G_GNUC_UNUSED, GError **error)
{
    struct utsname system;
    if (uname(&system) == 0 && !g_str_equal(system.machine, "x86_64"))
        return fail(error, ERROR_USAGE,
                    "the sandbox has Spark and Trino for x86-64 only, and this machine is %s; start them yourself, and "
                    "give --url",
                    system.machine);
    return true;
}

/* Variables meant for a cluster, such as HIVE_CONF_DIR, must not reach these servers; `SET` would show secret ones. */
static GStrv make_environment(void)
{
    GStrv environment = g_environ_setenv(NULL, "LC_ALL", "C.UTF-8", true);
    for (const char *const *name = (const char *const[]){ "PATH", "HOME", "TZ", NULL }; *name; name++) {
        if (g_getenv(*name))
            environment = g_environ_setenv(environment, *name, g_getenv(*name), true);
    }
    return environment;
}

bool sandbox_java_start(const Sandbox *sandbox, const char *server, const char *folder, const char *const *argv,
                        GError **error)
{
    g_auto(GStrv) environment = make_environment();
    g_autofree char *log = sandbox_log_path(sandbox, server);
    g_autofree char *lock = sandbox_lock_path(sandbox, server);
    Process process = { .name = server, .argv = argv, .environment = environment, .directory = folder, .log = log };
    return process_start(&process, lock, error);
}
