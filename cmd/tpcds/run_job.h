/* `tpcds run --on kubernetes`: its flags, the command line that it gives the Job, and its output. */
#pragma once

#include "cmd/tpcds/pod_flags.h"
#include "cmd/tpcds/run.h"

extern const OptionGroup run_job_group, keep_group;

#define RUN_JOB_GROUPS &run_job_group, &keep_group, POD_GROUPS

typedef struct {
    char *location; /* NULL for the usual one */
} KeepOptions;

void run_job_check(const CommandInvocation *invocation);

/* Whether --on is given. */
bool run_job_is_wanted(const CommandInvocation *invocation);

/* All of --on kubernetes, for a command that has been loaded. */
MUST_CHECK bool run_job_launch(const CommandInvocation *invocation, RunCommand *command, GError **error);
