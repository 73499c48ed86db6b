/* A data set as three Jobs, one after another: one prepares, an Indexed Job writes the shards, and one loads.
 * Only they reach the storage and the Metastore; this machine needs nothing but the API server. */
#pragma once

#include "kube/kubectl.h"
#include "tpcds/launch/launch.h"
#include "tpcds/launch/pod.h"

typedef struct {
    const Launch *launch;
    const LaunchPod *pod;
    bool force;
    char **load_flags; /* lead to the Metastore; NULL to load nothing */
} LaunchKubernetes;

/* The Secret, with its values hidden, and the Jobs of a first run. */
MUST_CHECK json_t *launch_kubernetes_describe(const LaunchKubernetes *launch, GError **error);

/* What the launch would remove before it writes, as an array of removal.h. A Job finds that out, and changes
 * nothing. */
MUST_CHECK GPtrArray *launch_kubernetes_preview(const LaunchKubernetes *launch, const Kubectl *kubectl, GError **error);

/* The name that the data set has or would get, found out in the same way. Free it with g_free. */
MUST_CHECK char *launch_kubernetes_find_database(const LaunchKubernetes *launch, const Kubectl *kubectl,
                                                 GError **error);

/* Runs the Jobs to their end and removes them, or goes on watching those that the same command left running. An
 * interrupt leaves them running. Sets *shards_run to how many shards had work. */
MUST_CHECK bool launch_kubernetes_run(const LaunchKubernetes *launch, const Kubectl *kubectl, int *shards_run,
                                      GError **error);
