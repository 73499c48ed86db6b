/* A data set as three Jobs, one after another: one prepares, an Indexed Job writes the shards, and one loads.
 * Only they reach the storage and the Metastore; this machine needs nothing but the API server. */
#pragma once

#include "kube/kubectl.h"
#include "tpcds/launch/launch.h"

/* Kubernetes keeps no more of what a container reports. */
enum { KUBE_REPORT_LIMIT = 4096 };

typedef struct {
    const Launch *launch;
    const ConfigBasics *basics;
    const ConfigDocker *docker;
    const char *image;
    bool force;
    bool on_volume;                 /* the location is on the stack's volume */
    bool as_worker;                 /* the storage knows the workers' service account */
    char **load_flags;              /* lead to the Metastore; NULL to load nothing */
    json_t *variables;              /* an object of secret text */
    const char *principal, *keytab; /* NULL without Kerberos */
    const char *metastore_ca_file;  /* NULL for none */
} KubeLaunch;

/* The Secret, with its values hidden, and the Jobs of a first run. */
MUST_CHECK json_t *kubernetes_describe(const KubeLaunch *launch, GError **error);

/* Runs the Jobs to their end and removes them, or goes on watching those that the same command left running. An
 * interrupt leaves them running. Sets *shards_run. */
MUST_CHECK bool kubernetes_run(const KubeLaunch *launch, const Kubectl *kubectl, int *shards_run, GError **error);
