/* Repeating on this machine the messages of mr3ctl in a Job that has one Pod at a time. */
#pragma once

#include "tpcds/launch/watch.h"

/* Starts as zeros. */
typedef struct {
    bool skip_history; /* of the first Pod, show only the last few lines so far */
    char *pod;         /* the one that is being followed; NULL until one has started */
    char *last_line;   /* with its time; NULL until there is one */
    bool in_error;     /* the Pod's final error has begun, which launch_watch_repeat_error will give */
} LaunchJobLog;

void launch_job_log_clear(LaunchJobLog *log);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LaunchJobLog, launch_job_log_clear)

/* Shows what the Job's newest Pod has logged since the last call. What cannot be read now is left to the next. */
void launch_job_log_relay(LaunchJobLog *log, const LaunchWatch *watch, const json_t *job);
