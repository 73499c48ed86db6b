/* Containers' logs. Nothing here hides secrets. */
#pragma once

#include "kube/kubectl.h"

typedef struct {
    const char *pod, *container;
    bool previous; /* the log of the run before the container's latest */
    int64_t since; /* leaves out the lines before this time, as kube_time gives it; 0 for none */
} KubeLog;

/* The last `lines` lines, or all of them for 0. */
MUST_CHECK char *kubectl_log_fetch(const Kubectl *kubectl, const KubeLog *log, int64_t lines, GError **error);

/* Gets a line without its end. Returning false stops the reading. */
typedef bool (*KubeLogReader)(const KubeLog *log, const char *line, void *context);

/* Hands `reader` the last `lines` lines of each log in the array of KubeLog, and then each new line, until all the
 * containers have ended. */
MUST_CHECK bool kubectl_logs_follow(const Kubectl *kubectl, const GArray *logs, int64_t lines, KubeLogReader reader,
                                    void *context, GError **error);

/* The few lines of a log that best say why its program ended: the first errors, which later ones often only follow
 * from, the last errors, and the very last lines. Java's stack frames and repeated lines are left out. Long lines are
 * cut, so hide secrets first. */
char *kube_log_excerpt(const char *text);
