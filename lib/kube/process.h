/* Starting kubectl, for the files of this folder. */
#pragma once

#include <sys/types.h>

#include "kube/kubectl.h"

/* Its standard streams are files in memory, so that no pipe can fill up and no secret touches a disk. */
typedef struct {
    pid_t pid;
    int streams[3]; /* by STDIN_FILENO, STDOUT_FILENO and STDERR_FILENO */
} KubectlProcess;

/* Starts kubectl in the context and namespace, with `objects` as its input unless they are NULL. With `own_session`,
 * Ctrl-C at the terminal misses it. Call kubectl_process_clear afterwards, even on failure. */
MUST_CHECK bool kubectl_process_start(KubectlProcess *process, const Kubectl *kubectl, const char *const *arguments,
                                      const json_t *objects, bool own_session, GError **error);

/* All that it has written to the stream so far, as valid UTF-8. */
MUST_CHECK char *kubectl_process_read(const KubectlProcess *process, int stream, GError **error);

/* Sets the error for a kubectl that has ended with this `status` of child_wait, from what it said. Returns false. */
bool kubectl_process_fail(const KubectlProcess *process, const Kubectl *kubectl, const char *verb, int status,
                          GError **error);

/* Closes our ends of the streams, and leaves the process running. */
void kubectl_process_clear(KubectlProcess *process);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(KubectlProcess, kubectl_process_clear)
