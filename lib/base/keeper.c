/* The keeper is a copy of a process that may have had threads, so it calls no GLib, whose locks may be held. The C
 * library makes its own allocator and streams usable after a fork. */
#include "base/keeper.h"

#include <glob.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PARENT_ENDED = SIGUSR1, ROUND_US = 10 * 1000, PATIENT_ROUNDS = 500, ALL_ROUNDS = 1000, MOST_CHILDREN = 1024 };

/* Any beyond the limit are found in a later round. */
static size_t list_children(pid_t parent, pid_t children[MOST_CHILDREN])
{
    char pattern[64];
    snprintf(pattern, sizeof pattern, "/proc/%d/task/*/children", parent);
    glob_t lists = { 0 };
    glob(pattern, GLOB_NOSORT, NULL, &lists);
    size_t count = 0;
    for (size_t i = 0; i < lists.gl_pathc; i++) {
        FILE *list = fopen(lists.gl_pathv[i], "r");
        for (char word[16]; list && count < MOST_CHILDREN && fscanf(list, "%15s", word) == 1;)
            children[count++] = (pid_t)strtol(word, NULL, 10);
        if (list)
            fclose(list);
    }
    globfree(&lists);
    return count;
}

/* Returns whether any process got the signal. Parents get it first, or a shell would go on to its next command. */
static bool signal_tree(pid_t root, int signal)
{
    if (getsid(root) != getsid(0))
        return false;
    pid_t children[MOST_CHILDREN];
    size_t count = list_children(root, children);
    bool reached = root != getpid() && kill(root, signal) == 0;
    for (size_t i = 0; i < count; i++)
        reached |= signal_tree(children[i], signal);
    return reached;
}

static _Noreturn void end_all(pid_t owner)
{
    for (int round = 0; round < ALL_ROUNDS; round++) {
        while (waitpid(-1, NULL, WNOHANG) > 0)
            continue;
        bool patient = round < PATIENT_ROUNDS && getppid() == owner;
        /* Between the first SIGTERM and SIGKILL, the signal 0 only asks whether any process is left. */
        int signal = round == 0 ? SIGTERM : 0;
        if (!signal_tree(getpid(), patient ? signal : SIGKILL))
            break;
        usleep(ROUND_US);
    }
    raise(SIGKILL);
    abort();
}

static _Noreturn void supervise(pid_t owner, pid_t program, const sigset_t *awaited)
{
    /* PARENT_ENDED also comes when only the thread that forked has ended. */
    while (getppid() == owner) {
        int signal = sigwaitinfo(awaited, NULL), status;
        if (signal > 0 && signal != SIGCHLD && signal != PARENT_ENDED)
            break;
        for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
            if (ended == program && WIFEXITED(status))
                _exit(WEXITSTATUS(status));
            if (ended == program)
                end_all(owner);
        }
    }
    end_all(owner);
}

/* The keeper never calls exec, so nothing else would close its copies of the owner's locks, sockets and pipes. */
static void close_descriptors(void)
{
    glob_t links = { 0 };
    glob("/proc/self/fd/*", GLOB_NOSORT, NULL, &links);
    for (size_t i = 0; i < links.gl_pathc; i++)
        close((int)strtol(strrchr(links.gl_pathv[i], '/') + 1, NULL, 10));
    globfree(&links);
}

static sigset_t awaited_signals(void)
{
    static const int from_terminal[] = { SIGINT, SIGQUIT, SIGHUP };
    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, SIGTERM);
    sigaddset(&awaited, PARENT_ENDED);
    for (size_t i = 0; i < sizeof from_terminal / sizeof *from_terminal; i++) {
        struct sigaction action;
        if (sigaction(from_terminal[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) /* not under nohup */
            sigaddset(&awaited, from_terminal[i]);
    }
    return awaited;
}

void keeper_insert(pid_t owner)
{
    sigset_t awaited = awaited_signals(), before;
    sigprocmask(SIG_BLOCK, &awaited, &before);
    prctl(PR_SET_PDEATHSIG, PARENT_ENDED);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    pid_t program = fork();
    if (program < 0)
        _exit(126);
    if (program > 0) {
        /* Under our name, whatever kills us by name would kill it too. */
        prctl(PR_SET_NAME, "keeper");
        close_descriptors();
        supervise(owner, program, &awaited);
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigprocmask(SIG_SETMASK, &before, NULL);
}

void keeper_stop(pid_t keeper)
{
    kill(keeper, SIGTERM);
    waitpid(keeper, NULL, 0);
}
