/* The logs of a stack's Pods, with its secrets hidden. */
#pragma once

#include "kube/logs.h"

/* The strings to hide: what the Secrets hold that the Pods in `live` read. They come from the cluster, so that a
 * Secret which someone else keeps is covered too. */
GPtrArray *stack_logs_list_secrets(json_t *live);

/* A copy of the text that has no secret and cannot steer a terminal. */
char *stack_logs_clean(const char *text, const GPtrArray *secrets);

typedef struct {
    const char *component; /* as stack_live_find_component takes it */
    const char *container; /* NULL for all that have started */
    bool previous, follow;
    int64_t lines; /* how many of the last; 0 for all */
} StackLogsRequest;

/* Gets a line that is fit to show. `is_only_log` says that no other log is being read. Returning false stops it. */
typedef bool (*StackLogsReader)(const KubeLog *log, bool is_only_log, const char *line, void *context);

MUST_CHECK bool stack_logs_read(const Kubectl *kubectl, const StackLogsRequest *request, StackLogsReader reader,
                                void *context, GError **error);
