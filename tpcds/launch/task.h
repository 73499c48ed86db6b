/* One command of mr3ctl on a data set that only Pods can reach, run as a Job whose output is brought back. */
#pragma once

#include "kube/kubectl.h"
#include "tpcds/launch/pod.h"

typedef struct {
    const char *title; /* one word in lower case, for the Job's name */
    json_t *arguments; /* as launch_pod_add_arguments leaves them; borrowed */
    int threads;
} LaunchTask;

/* Runs the Job to its end and removes it, or goes on watching the one that the same command left running. Returns what
 * the command printed, and passes its warnings on. Its error and exit status become ours. */
MUST_CHECK char *launch_task_run(const LaunchTask *task, const LaunchPod *pod, const Kubectl *kubectl, GError **error);

/* Finds the result in the output of a command with --json. */
MUST_CHECK json_t *launch_task_parse_json(const char *output, GError **error);
