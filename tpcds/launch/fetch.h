/* `tpcds fetch`: bringing back any of the runs that Jobs have kept. */
#pragma once

#include "kube/kubectl.h"
#include "tpcds/launch/pod.h"

typedef struct {
    char *name;
    char *folder; /* on this machine */
    bool finished;
} LaunchFetched;

/* Copies the runs of those names, or all for an empty list, from pod->location into folders of their names under `out`,
 * and writes their pages. A finished run that is there already is left alone. Returns an array of LaunchFetched *. */
MUST_CHECK GPtrArray *launch_fetch(const LaunchPod *pod, const Kubectl *kubectl, char **names, const char *out,
                                   GError **error);
