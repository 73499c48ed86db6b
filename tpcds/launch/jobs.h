/* The Kubernetes objects of a launch. */
#pragma once

#include "tpcds/launch/kubernetes.h"

#define JOBS_LABEL "mr3ctl-gen"   /* its value is jobs_name */
#define JOBS_DIGEST "mr3ctl-plan" /* an annotation that is equal for equal commands */

typedef enum { STEP_PREPARE, STEP_WRITE, STEP_LOAD, STEP_COUNT } Step;

/* One name for each location, so that two launches cannot write there at once. Free it with g_free. */
char *jobs_name(const KubeLaunch *launch);

/* `shards` are those for STEP_WRITE to run; NULL for all. */
json_t *jobs_job(const KubeLaunch *launch, Step step, const GArray *shards);

MUST_CHECK json_t *jobs_secret(const KubeLaunch *launch, GError **error);
