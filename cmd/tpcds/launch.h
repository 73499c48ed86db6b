/* `tpcds gen --on`: turning this command line into those of the shards, and the part that the cluster runs of it. */
#pragma once

#include "cmd/tpcds/data.h"
#include "kube/kubectl.h"

typedef enum { ON_THIS_MACHINE = -1, ON_KUBERNETES, ON_YARN } LaunchEngine;

typedef struct {
    int on; /* LaunchEngine */
    char *image, *queue;
    int64_t shards, parallelism;
    GPtrArray *job_conf;
    char *prepare, *among;
} LaunchOptions;

extern const OptionGroup launch_group;

#define LAUNCH_GROUPS &launch_group, &config_docker_group

/* The flags of `tpcds gen` itself. */
typedef struct {
    int compression;
    char *shard;
    bool load, force, dry_run;
} GenOptions;

void launch_check(const Invocation *invocation, const GenOptions *flags);

/* Applies --among. False when it is no list of shards, or too short. */
bool launch_pick_shard(const Invocation *invocation, DatasetShard *shard);

/* These two are the whole command, and print its result. */
MUST_CHECK bool launch_on_kubernetes(DataRun *run, const GenOptions *flags, GError **error);
MUST_CHECK bool launch_describe_yarn(DataRun *run, const GenOptions *flags, GError **error);

/* These two take the place of generation_run. */
MUST_CHECK bool launch_on_yarn(DataRun *run, const GenOptions *flags, const Dataset *dataset,
                               DatasetTotals written[TPCDS_TABLE_COUNT], GError **error);
MUST_CHECK bool launch_report_unfinished(const DataRun *run, const Dataset *dataset, GError **error);
