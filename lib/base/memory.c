#include "base/memory.h"

#include <errno.h>
#include <glib.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/resource.h>
#include <unistd.h>

/* ---- Limits */

/* Version 2 writes "max" for no limit, and version 1 a number near 2^63. */
static int64_t read_limit(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = NULL;
    gint64 bytes;
    if (!g_file_get_contents(path, &text, NULL, NULL) ||
        !g_ascii_string_to_signed(g_strstrip(text), 10, 1, INT64_MAX / 2, &bytes, NULL))
        return MEMORY_UNLIMITED;
    return bytes;
}

/* In a container the mount's top is the container's own group, and the path below it may not exist. */
static int64_t lowest_limit(const char *root, const char *mount, const char *group, const char *name)
{
    int64_t lowest = MEMORY_UNLIMITED;
    g_autofree char *path = g_strconcat(group, "/", NULL);
    for (char *slash; (slash = strrchr(path, '/'));) {
        *slash = '\0';
        g_autofree char *folder = g_strconcat(root, mount, path, NULL);
        int64_t limit = read_limit(folder, name);
        lowest = MIN(lowest, limit);
    }
    return lowest;
}

/* A line is ID:CONTROLLERS:PATH. Version 2 names no controllers. */
static int64_t limit_of_line(const char *root, const char *line)
{
    g_auto(GStrv) fields = g_strsplit(line, ":", 3);
    if (g_strv_length(fields) < 3)
        return MEMORY_UNLIMITED;
    if (!*fields[1])
        return lowest_limit(root, "/sys/fs/cgroup", fields[2], "memory.max");
    g_auto(GStrv) controllers = g_strsplit(fields[1], ",", -1);
    if (g_strv_contains((const char *const *)controllers, "memory"))
        return lowest_limit(root, "/sys/fs/cgroup/memory", fields[2], "memory.limit_in_bytes");
    return MEMORY_UNLIMITED;
}

static GStrv read_split(const char *root, const char *name, const char *separator)
{
    g_autofree char *path = g_strconcat(root, name, NULL);
    g_autofree char *text = NULL;
    return g_strsplit(g_file_get_contents(path, &text, NULL, NULL) ? text : "", separator, -1);
}

int64_t memory_cgroup_limit(const char *root)
{
    int64_t lowest = MEMORY_UNLIMITED;
    g_auto(GStrv) lines = read_split(root, "/proc/self/cgroup", "\n");
    for (char **line = lines; *line; line++) {
        int64_t limit = limit_of_line(root, *line);
        lowest = MIN(lowest, limit);
    }
    return lowest;
}

/* The fields of /proc/self/statm that count against the two resource limits. */
enum { STATM_ADDRESS_SPACE = 0, STATM_DATA = 5 };

static int64_t left_of_limit(int resource, guint field)
{
    struct rlimit limit;
    if (getrlimit((unsigned)resource, &limit) != 0 || limit.rlim_cur >= (rlim_t)MEMORY_UNLIMITED)
        return MEMORY_UNLIMITED;
    g_auto(GStrv) pages = read_split("", "/proc/self/statm", " ");
    int64_t used = field < g_strv_length(pages) ? g_ascii_strtoll(pages[field], NULL, 10) * getpagesize() : 0;
    return MAX((int64_t)limit.rlim_cur - used, 0);
}

int64_t memory_available(void)
{
    int64_t address_space = left_of_limit(RLIMIT_AS, STATM_ADDRESS_SPACE);
    int64_t data = left_of_limit(RLIMIT_DATA, STATM_DATA);
    int64_t group = memory_cgroup_limit("");
    return MIN(MIN(address_space, data), group);
}

/* ---- Running out. Nothing here may allocate. */

static G_NORETURN void exit_out_of_memory(void)
{
    static const char message[] = "\nerror: out of memory; raise the limit (ulimit -v, or the container's), or ask for "
                                  "fewer threads\n";
    /* Several threads may run out at once. */
    static atomic_bool reported;
    while (atomic_exchange(&reported, true))
        pause();
    G_GNUC_UNUSED ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
    _exit(1);
}

static void on_fatal_message(const char *domain, GLogLevelFlags level, const char *message, void *data)
{
    if (errno == ENOMEM || strstr(message, "failed to allocate"))
        exit_out_of_memory();
    g_log_default_handler(domain, level, message, data);
}

/* When even its message cannot be allocated, GLib stops the process directly. So does C++ in Snappy. */
static void on_abort(int number)
{
    if (errno == ENOMEM) /* NOLINT(bugprone-signal-handler): POSIX lets a handler read errno. */
        exit_out_of_memory();
    signal(number, SIG_DFL);
    raise(number);
}

/* A sanitizer has its own handler. */
static void catch_unless_handled(int number)
{
    struct sigaction before;
    if (sigaction(number, NULL, &before) == 0 && before.sa_handler == SIG_DFL)
        signal(number, on_abort);
}

void memory_report_exhaustion(void)
{
    GLogLevelFlags fatal = G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL;
    g_log_set_handler("GLib", fatal, on_fatal_message, NULL);
    g_log_set_handler(NULL, fatal, on_fatal_message, NULL);
    catch_unless_handled(SIGABRT);
    catch_unless_handled(SIGTRAP);
}
