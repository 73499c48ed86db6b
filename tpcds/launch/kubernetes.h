/* A data set as three Jobs, one after another: one prepares, an Indexed Job writes the shards, and one loads.
 * Only they reach the storage and the Metastore; this machine needs nothing but the API server. */
#pragma once

#include "kube/kubectl.h"
#include "tpcds/launch/launch.h"
#include "tpcds/launch/pod_access.h"

typedef struct {
    const Launch *launch;
    const ConfigBasics *basics;
    const ConfigDocker *docker;
    const char *image;
    bool force;
    bool on_volume;    /* the location is on the stack's volume */
    char **load_flags; /* lead to the Metastore; NULL to load nothing */
    const LaunchCredentials *credentials;
} LaunchKubernetes;

/* The Secret, with its values hidden, and the Jobs of a first run. */
MUST_CHECK json_t *launch_kubernetes_describe(const LaunchKubernetes *launch, GError **error);

/* Runs the Jobs to their end and removes them, or goes on watching those that the same command left running. An
 * interrupt leaves them running. Sets *shards_run to how many shards had work. */
MUST_CHECK bool launch_kubernetes_run(const LaunchKubernetes *launch, const Kubectl *kubectl, int *shards_run,
                                      GError **error);
