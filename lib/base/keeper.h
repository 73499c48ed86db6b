/* A keeper stands between us and a program, so that what the program starts can be ended with it.
 *
 * A process group would do that too, but only the terminal's own group may prompt there, and nobody would be left to
 * signal it after kill -9. The keeper adopts orphans instead, and all stay in our group.
 *
 * Our end, however it comes, sends SIGKILL to the program and its descendants. Spared are those that have made a
 * session of their own, as daemons do, and those that the program leaves running when it exits by itself. */
#pragma once

#include <sys/types.h>

/* Call between fork and exec; `owner` is the process that forked. The new process becomes the keeper, and the call
 * returns in a child of it. The keeper exits with the program's status, or by SIGKILL if a signal ended that. */
void keeper_insert(pid_t owner);

/* Sends SIGTERM to the program and its descendants, and SIGKILL five seconds later. Waits, and reaps the keeper. */
void keeper_stop(pid_t keeper);
