/* Shards as the tasks of a map-only Hadoop Streaming job, which the user's own `mapred` submits. The tasks write to
 * HDFS with the job's delegation token. */
#pragma once

#include "base/json.h"
#include "tpcds/dataset/manifest/manifest.h"
#include "tpcds/launch/launch.h"

typedef struct {
    const Launch *launch;
    TableSet tables;
    const char *hadoop_conf;   /* NULL leaves it to mapred */
    const char *queue;         /* NULL for the default */
    const GPtrArray *settings; /* of OptionPair *; they override our own */
} LaunchYarn;

/* Fails unless the location suits a job and mapred is at hand. */
MUST_CHECK bool launch_yarn_check(const char *location, bool will_submit, GError **error);

/* The `command` of a first run, as an array, and its `mapper`. */
json_t *launch_yarn_describe(const LaunchYarn *launch);

/* Runs the shards that are unfinished, and counts what they wrote. An interrupt leaves the job running. */
MUST_CHECK bool launch_yarn_run(const LaunchYarn *launch, const Dataset *dataset, Storage *storage,
                                DatasetTotals written[TPCDS_TABLE_COUNT], GError **error);
