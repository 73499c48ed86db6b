/* The sections that size MR3 for Hive and for Spark. */
#include "config/deployment.h"
#include "config/rows.h"

#define SECTION ConfigEngines

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): `field` is a field's name. */
#define MASTER_ROWS(path, field, optional) \
    SIZE_ROWS(path ".resources", field.resources, "the DAGAppMaster", "2", "4096", 1024, optional), \
    { NUMBER(path ".mr3MasterCpuLimitMultiplier", field.cpu_limit_multiplier, 1, 2), .fallback = "1", \
      .help = "Its CPU limit, as a multiple of its request" }, \
    { INTEGER(path ".concurrencyLevel", field.concurrency, 1, MAX_COUNT), .fallback = "32", \
      .help = "How many DAGs may run at once" }, \
    { CHOICE(path ".dagPriorityScheme", field.priority_scheme, "fifo", "concurrent"), .fallback = "fifo", \
      .help = "Whether earlier DAGs go first" }, \
    { INTEGER(path ".numTaskAttempts", field.attempts, 1, 1000), .fallback = "3", .help = "Attempts for each task" }, \
    { INTEGER(path ".speculativeThresholdPercent", field.speculation_percent, 1, 100), .fallback = "100", \
      .help = "The share of finished tasks at which speculation starts; 100 is never" }, \
    { INTEGER(path ".workerIdleTimeoutInMinutes", field.idle_minutes, 1, 35000), .fallback = "60", \
      .help = "How long an idle worker stays" }, \
    { FLAG(path ".autoscalingEnabled", field.autoscaling), .help = "Add and remove workers with the load" }, \
    { INTEGER(path ".scaleOutThreshold", field.scale_out_percent, 0, 100), .fallback = "50", \
      .help = "The memory use, in percent, above which workers are added" }, \
    { INTEGER(path ".scaleInThreshold", field.scale_in_percent, 0, 100), .fallback = "15", \
      .help = "The memory use, in percent, below which workers are removed" }, \
    { INTEGER(path ".scaleOutInitialContainers", field.scale_out_initial, 1, MAX_COUNT), .fallback = "4", \
      .help = "Workers added when there are none" }, \
    { INTEGER(path ".scaleOutIncrement", field.scale_out_step, 1, MAX_COUNT), .fallback = "1", \
      .help = "Workers added at each later step" }, \
    { INTEGER(path ".scaleInDecrementHosts", field.scale_in_step, 1, MAX_COUNT), .fallback = "1", \
      .help = "Nodes emptied at each step" }, \
    { INTEGER(path ".scaleInMinHosts", field.scale_in_least, 1, MAX_COUNT), .fallback = "1", \
      .help = "Nodes that always keep their workers" }

#define WORKER_ROWS(path, field, megabytes, least_megabytes, least_cores, most) \
    { INTEGER(path ".workerMemoryInMb", field.memory_mb, least_megabytes, MAX_MEMORY_MB), .fallback = (megabytes), \
      .help = "Memory for each worker's tasks, in MiB" }, \
    { NUMBER(path ".workerCores", field.cores, least_cores, MAX_CORES), .fallback = "4", \
      .help = "Cores for each worker" }, \
    { INTEGER(path ".numTasksInWorker", field.tasks, 1, 1024), .fallback = "4", \
      .help = "Tasks that a worker runs at once" }, \
    { INTEGER(path ".numMaxWorkers", field.count, 1, MAX_COUNT), .fallback = (most), .help = "The most workers" }, \
    { FLAG(path ".useShuffleHandlerProcess", field.shuffle_process), \
      .help = "Has no effect: MR3 2 runs shuffle handlers inside the workers" }
/* NOLINTEND(bugprone-macro-parentheses) */

static const Option rows[] = {
    MASTER_ROWS("master", hive.master, false),
    { CHOICE("master.dagQueueScheme", hive.master.queue_scheme, "common", "individual", "capacity"),
      .fallback = "common", .help = "How DAGs share the task queue" },

    WORKER_ROWS("worker", hive.workers, "16384", 1024, 0.1, "10"),
    { FLAG("worker.llapIoEnabled", hive.llap), .help = "Cache table data in the workers" },
    { INTEGER("worker.llapIo.memoryInGb", hive.llap_gigabytes, 1, MAX_COUNT), .fallback = "20",
      .takes_zero = true, .help = "Each worker's cache, in GiB" },
    { FLAG("worker.llapIo.memoryMapped", hive.llap_mapped), .help = "Keep the cache in a file instead of memory" },
    { TEXT("worker.llapIo.memoryMappedPath", hive.llap_path), .help = "That file's folder on each worker node" },
    { INTEGER("worker.tezIoSortMb", hive.sort_mb, 1, MAX_MEMORY_MB), .fallback = "1040",
      .help = "Each task's sort buffer, in MiB" },
    { INTEGER("worker.tezUnorderedOutputBufferSizeInMb", hive.unordered_mb, 1, MAX_MEMORY_MB), .fallback = "307",
      .help = "Each task's buffer for unsorted output, in MiB" },
    { INTEGER("worker.noConditionalTaskSize", hive.map_join_bytes, 1, 1e15), .fallback = "4000000000",
      .help = "The largest side of a map join, in bytes" },
    { INTEGER("worker.maxReducers", hive.reducers, 1, 1e6), .fallback = "1009", .help = "The most reducers in a stage" },
    { NUMBER("worker.javaHeapFraction", hive.heap_fraction, 0.01, 0.99), .fallback = "0.7",
      .help = "The share of a worker's memory that is heap" },
    { FLAG("worker.useSoftReference", hive.soft_references), .help = "Reuse sort buffers between tasks" },
    { INTEGER("worker.numShuffleHandlersPerWorker", hive.shuffle_handlers, 1, 1024), .fallback = "8",
      .help = "Shuffle handlers in each worker" },
    { INTEGER("worker.numThreadsPerShuffleHandler", hive.shuffle_threads, 0, 1024), .fallback = "10",
      .help = "Threads in each handler; 0 is twice the cores" },
    { FLAG("worker.enableShuffleSsl", hive.shuffle_ssl), .help = "Shuffle over TLS" },

    { WORDS("spark.driverNameStr", spark.routes),
      .help = "The Spark drivers that the gateway leads to; by default those of driver.name" },
    LABEL_ROWS("spark.serviceAccountAnnotations", spark.account_annotation,
               "An annotation for Spark's service accounts"),

    MASTER_ROWS("sparkmr3", spark.master, true),
    { CHOICE("sparkmr3.dagQueueScheme", spark.master.queue_scheme, "common", "individual"), .fallback = "common",
      .help = "How DAGs share the task queue" },
    WORKER_ROWS("sparkmr3", spark.workers, "12288", 4096, 1, "16"),
    { INTEGER("sparkmr3.workerMemoryOverheadInMb", spark.overhead_mb, 1024, MAX_MEMORY_MB), .fallback = "4096",
      .help = "Each executor's memory outside its heap, in MiB" },
    { CHOICE("sparkmr3.containerSchedulerScheme", spark.scheduler_scheme, "fair", "fifo", "none"), .fallback = "fair",
      .help = "How Spark applications share the workers" },

    { WORDS("driver.name", spark.drivers), .help = "The Spark driver Pods to run" },
    OPTIONAL_RESOURCE_ROWS("driver.resources", spark.driver, "each driver", "2", "8192", 1024),
};
/* clang-format on */

const OptionGroup config_engines_group = OPTION_GROUP("Engines", ConfigEngines, rows);
