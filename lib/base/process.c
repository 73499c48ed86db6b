#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/interrupt.h"

enum { POLL_US = 20 * 1000, KILL_PATIENCE_SECONDS = 30, CAUSE_LINES = 6 };

/* A file and not a pipe, since another user may open it again as /dev/stdin. */
static int open_input(const char *text)
{
    int input = memfd_create("input", MFD_CLOEXEC);
    return input >= 0 && (!text || pwrite(input, text, strlen(text), 0) >= 0) ? input : -1;
}

static bool spawn(const Process *process, const char *lock, pid_t *pid, GError **error)
{
    int input = open_input(process->input);
    int log = process->log ? open(process->log, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0600)
                           : fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    int shared = open(process->shared_folder ? process->shared_folder : "/", O_PATH | O_CLOEXEC);
    ChildOptions options = {
        .argv = process->argv,
        .environment = process->environment,
        .directory = process->directory,
        .input = input,
        .output = log,
        .errors = log,
        .shared_folder = process->shared_folder ? &shared : NULL,
        .user = process->user,
        .group = process->group,
        .own_session = lock != NULL,
        .server_lock = lock,
    };
    bool started = false;
    if (input < 0 || log < 0 || shared < 0)
        error_set_errno(error, "cannot start %s, which logs to %s", process->name,
                        process->log ? process->log : "stderr");
    else
        started = child_spawn(&options, pid, error);
    close(input);
    close(log);
    close(shared);
    return started;
}

bool process_run(const Process *process, GError **error)
{
    pid_t pid;
    if (!spawn(process, NULL, &pid, error))
        return false;
    int status = child_wait(pid, INFINITY, process->on_wait, process->context);
    if (!interrupt_check(error))
        return false;
    if (status != 0)
        return process_fail(process->name, "failed", process->log, error);
    return true;
}

bool process_start(const Process *process, const char *lock, GError **error)
{
    pid_t pid;
    return spawn(process, lock, &pid, error);
}

pid_t process_find(const char *lock)
{
    int descriptor = open(lock, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return 0;
    struct flock holder = { .l_type = F_WRLCK };
    bool held = fcntl(descriptor, F_GETLK, &holder) == 0 && holder.l_type != F_UNLCK;
    close(descriptor);
    if (!held)
        return 0;
    return holder.l_pid > 0 ? holder.l_pid : -1;
}

static bool signal_and_wait(const char *lock, int signal, double seconds, GError **error)
{
    pid_t pid = process_find(lock);
    if (pid < 0)
        return fail(error, ERROR_FAILED, "the holder of %s runs in another container; stop it from there", lock);
    if (pid && kill(pid, signal) != 0 && errno != ESRCH)
        return fail_errno(error, "cannot stop process %d", pid);
    /* A suspended server takes no notice until it goes on. */
    if (pid)
        kill(pid, SIGCONT);
    for (int64_t start = g_get_monotonic_time(); process_find(lock) && clock_seconds_since(start) < seconds;)
        g_usleep(POLL_US);
    return true;
}

bool process_stop(const char *lock, int signal, double patience, GError **error)
{
    if (!signal_and_wait(lock, signal, patience, error))
        return false;
    if (!signal_and_wait(lock, SIGKILL, KILL_PATIENCE_SECONDS, error))
        return false;
    pid_t survivor = process_find(lock);
    if (survivor)
        return fail(error, ERROR_FAILED, "process %d does not end", survivor);
    return true;
}

bool process_guard(ProcessGuard *guard, void (*undo)(void *context), void *context, GError **error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail_errno(error, "cannot make a pipe");
    *guard = (ProcessGuard){ .pid = fork(), .pipe_end = ends[1] };
    if (guard->pid == 0) {
        close(guard->pipe_end);
        if (read(ends[0], &(char){ 0 }, 1) == 0)
            undo(context);
        _exit(0);
    }
    close(ends[0]);
    if (guard->pid < 0) {
        close(guard->pipe_end);
        return fail_errno(error, "cannot start a process");
    }
    /* Ctrl-C, and whatever else is aimed at our group, must miss it. */
    setpgid(guard->pid, 0);
    return true;
}

void process_guard_dismiss(const ProcessGuard *guard)
{
    kill(guard->pid, SIGKILL);
    waitpid(guard->pid, NULL, 0);
    close(guard->pipe_end);
}

/* The first lines that report an error or, when none does, the last lines. */
static void append_cause(GString *message, const char *text)
{
    g_autoptr(GRegex) alarm = g_regex_new("\\b(ERROR|FATAL|PANIC|error:)|^(Error|Exception|Caused by)", 0, 0, NULL);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    unsigned count = g_strv_length(lines), shown = 0;
    for (unsigned i = 0; i < count && shown < CAUSE_LINES; i++) {
        if (g_regex_match(alarm, lines[i], 0, NULL)) {
            g_string_append_printf(message, "\n  %.500s", lines[i]);
            shown++;
        }
    }
    for (unsigned i = count - MIN(count, CAUSE_LINES); i < count && !shown; i++)
        g_string_append_printf(message, "\n  %.500s", lines[i]);
}

bool process_fail(const char *name, const char *what, const char *log, GError **error)
{
    if (!log)
        return fail(error, ERROR_FAILED, "%s %s", name, what);
    g_autoptr(GString) cause = g_string_new(NULL);
    g_autofree char *bytes = NULL;
    if (g_file_get_contents(log, &bytes, NULL, NULL)) {
        g_autofree char *text = g_utf8_make_valid(bytes, -1);
        append_cause(cause, g_strchomp(text));
    }
    return fail(error, ERROR_FAILED, "%s %s%s%s\nThe whole log is %s", name, what, cause->len ? ":" : ".", cause->str,
                log);
}
