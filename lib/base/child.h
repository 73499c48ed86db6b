/* Starting another program and waiting for it. base/process.h builds on this for programs that write to a log. */
#pragma once

#include <sys/types.h>

#include "base/error.h"

/* The path under which a program sees its `shared_folder`. */
#define CHILD_SHARED_FOLDER "/proc/self/fd/3"

typedef struct {
    const char *const *argv;   /* ends in NULL; the first is a path, or a name to look for on PATH */
    char **environment;        /* NULL for ours */
    const char *directory;     /* NULL for ours */
    int input, output, errors; /* the descriptors that become its standard streams */
    const int *shared_folder;  /* a descriptor to pass on as CHILD_SHARED_FOLDER; NULL for none */
    uid_t user;                /* with `group`, whom root runs it as; 0 for ourselves */
    gid_t group;
    bool own_session; /* so that Ctrl-C at our terminal misses it */

    /* When set, the program is a server that outlives us, and holds a lock on this file for as long as it lives.
     * Any other program ends with us, and so does all that it started: see base/keeper.h. */
    const char *server_lock;
} ChildOptions;

MUST_CHECK bool child_spawn(const ChildOptions *options, pid_t *child, GError **error);

/* What child_wait returns in place of an exit status. */
enum {
    CHILD_KILLED = -1,  /* a signal ended it */
    CHILD_STOPPED = -2, /* we ended it, because its time was up or we were interrupted */
};

/* Waits for at most `timeout` seconds, which may be INFINITY, and returns the exit status. `on_wait` is called a few
 * times a second meanwhile, and may be NULL. */
int child_wait(pid_t child, double timeout, void (*on_wait)(void *context), void *context);

/* Does not wait. Once this has returned true, the id is no longer the child's. */
bool child_has_ended(pid_t child);

/* Ends a child that is no server, with all that it started, and waits for that. */
void child_stop(pid_t child);
