/* Other programs: running one to its end, and keeping a server that outlives us. */
#pragma once

#include "base/child.h"

typedef struct {
    const char *name;        /* for messages */
    const char *const *argv; /* ends in NULL; the first is a path */
    char **environment;      /* NULL for ours */
    const char *directory;   /* NULL for ours */
    const char *log;         /* replaced by its output and errors; NULL sends both to our stderr */
    const char *input;       /* text for its standard input; NULL for none */
    uid_t user;              /* with `group`, whom root runs it as; 0 for ourselves */
    gid_t group;
    const char *shared_folder; /* seen as CHILD_SHARED_FOLDER, even if `user` may not enter its parents; or NULL */

    /* Called a few times a second by process_run. May be NULL. */
    void (*on_wait)(void *context);
    void *context;
} Process;

/* Fails as process_fail does unless the exit status is 0. An interrupt, or our own end, ends the program and all that
 * it started, as keeper.h says. */
MUST_CHECK bool process_run(const Process *process, GError **error);

/* Starts a server in a session of its own. For as long as it lives it holds a lock on the file `lock`, so that it can
 * be found with no stored process id, which a crash or a reboot would leave pointing at a stranger. */
MUST_CHECK bool process_start(const Process *process, const char *lock, GError **error);

/* The id of the server that holds `lock`: 0 for none, and -1 when it is in a namespace that hides it from us. */
pid_t process_find(const char *lock);

/* Sends the signal, and SIGKILL after `patience` seconds. Returns when the server has gone. */
MUST_CHECK bool process_stop(const char *lock, int signal, double patience, GError **error);

/* A copy of this process, which waits for our end and then calls `undo`, unless it is dismissed first. It keeps our
 * descriptors open until then, and so their locks. Not for a process that has threads. */
typedef struct {
    pid_t pid;
    int pipe_end; /* it learns of our end when this closes */
} ProcessGuard;

MUST_CHECK bool process_guard(ProcessGuard *guard, void (*undo)(void *context), void *context, GError **error);
void process_guard_dismiss(const ProcessGuard *guard);

/* Sets the error "NAME WHAT", followed by the lines of the log that give the cause, and returns false. */
bool process_fail(const char *name, const char *what, const char *log, GError **error);
