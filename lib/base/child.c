#include "base/child.h"

#include <fcntl.h>
#include <grp.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/interrupt.h"
#include "base/keeper.h"

enum { SHARED_DESCRIPTOR = 3 };

typedef struct {
    const ChildOptions *options;
    pid_t parent;
} Setup;

static void exit_before_exec(const char *message)
{
    _exit(write(STDERR_FILENO, message, strlen(message)) < 0 ? 126 : 127);
}

/* Runs between fork and exec. A POSIX lock survives exec, but does not pass to the server's own children. */
static void set_up(void *data)
{
    const Setup *setup = data;
    const ChildOptions *options = setup->options;
    if (options->own_session)
        setsid();
    if (options->server_lock) {
        struct flock whole = { .l_type = F_WRLCK };
        if (fcntl(open(options->server_lock, O_WRONLY | O_CREAT, 0600), F_SETLK, &whole) != 0)
            exit_before_exec("error: cannot take the server's lock\n");
    } else {
        keeper_insert(setup->parent);
    }
    if (options->user && (setgroups(0, NULL) != 0 || setgid(options->group) != 0 || setuid(options->user) != 0))
        exit_before_exec("error: cannot change to the server's user\n");
}

bool child_spawn(const ChildOptions *options, pid_t *child, GError **error)
{
    Setup setup = { .options = options, .parent = getpid() };
    return g_spawn_async_with_pipes_and_fds(
        options->directory, options->argv, (const char *const *)options->environment,
        G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, set_up, &setup, options->input, options->output,
        options->errors, options->shared_folder, &(int){ SHARED_DESCRIPTOR }, options->shared_folder ? 1 : 0, child,
        NULL, NULL, NULL, error);
}

int child_wait(pid_t child, double timeout, void (*on_wait)(void *context), void *context)
{
    int64_t start = g_get_monotonic_time();
    int outcome = -1;
    while (waitpid(child, &outcome, WNOHANG) == 0) {
        if (on_wait)
            on_wait(context);
        /* Looking after a twentieth of the time so far keeps a short run short, and a long one cheap. */
        double elapsed = clock_seconds_since(start);
        double pause = on_wait ? 0.2 : CLAMP(elapsed / 20, 0.001, 0.05);
        if (elapsed > timeout || !interrupt_sleep(pause, NULL)) {
            child_stop(child);
            return CHILD_STOPPED;
        }
    }
    return WIFEXITED(outcome) ? WEXITSTATUS(outcome) : CHILD_KILLED;
}

bool child_has_ended(pid_t child)
{
    return waitpid(child, NULL, WNOHANG) != 0;
}

void child_stop(pid_t child)
{
    keeper_stop(child);
}
