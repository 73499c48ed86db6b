/* Bringing kept runs back to this machine, which need reach neither the volume nor S3. A Pod that does reach them idles
 * for a moment, and `kubectl exec` runs `mr3ctl tpcds job send` in it. */
#pragma once

#include "results/recorder.h"
#include "tpcds/launch/pod.h"
#include "tpcds/launch/watch.h"

typedef struct LaunchReader LaunchReader;

/* Starts the Pod, and waits until it runs. The runs are at pod->location. Both arguments are borrowed. */
MUST_CHECK LaunchReader *launch_reader_open(const LaunchPod *pod, const LaunchWatch *watch, GError **error);

/* Removes the Pod. */
void launch_reader_free(LaunchReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LaunchReader, launch_reader_free)

/* The names of the kept runs, in order. */
MUST_CHECK GStrv launch_reader_list(LaunchReader *reader, GError **error);

/* Copies a run into a folder, and returns its record. `folder` is NULL for a new one under ./results; otherwise it must
 * hold no run, or an earlier copy of this one. A name that no run has is ERROR_NOT_FOUND. */
MUST_CHECK RunRecord *launch_reader_fetch(LaunchReader *reader, const char *name, const char *folder, GError **error);

/* Whether the error of one of those two calls came from the Pod, and so is about the runs' location and not about the
 * cluster. `reader` may be NULL. */
bool launch_reader_failed_in_pod(const LaunchReader *reader);
