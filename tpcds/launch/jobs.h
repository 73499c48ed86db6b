/* The Kubernetes objects of `tpcds gen --on kubernetes`. */
#pragma once

#include "tpcds/launch/kubernetes.h"

#define LAUNCH_JOBS_LABEL "mr3ctl-gen"   /* its value is launch_jobs_name */
#define LAUNCH_JOBS_DIGEST "mr3ctl-plan" /* an annotation: a digest of the command that made the Job */

typedef enum { LAUNCH_STEP_PREPARE, LAUNCH_STEP_WRITE, LAUNCH_STEP_LOAD, LAUNCH_STEP_COUNT } LaunchStep;

/* One name for each location, so that two launches cannot write there at once. Free it with g_free. */
char *launch_jobs_name(const LaunchKubernetes *launch);

/* The arguments of mr3ctl in a step's Pods, without those that name shards. */
json_t *launch_jobs_arguments(const LaunchKubernetes *kube, LaunchStep step);

/* `shards` are those for LAUNCH_STEP_WRITE to run; NULL for all. */
json_t *launch_jobs_render(const LaunchKubernetes *launch, LaunchStep step, const GArray *shards);

/* Holds the credentials, and the files that the Pods need. */
MUST_CHECK json_t *launch_jobs_render_secret(const LaunchKubernetes *launch, GError **error);
