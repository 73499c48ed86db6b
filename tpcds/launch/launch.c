#include "tpcds/launch/launch.h"

#include <glib.h>
#include <math.h>

/* A shard of this size takes a minute or two, which is long beside a container's start and little to lose if it fails.
 */
enum { SCALE_PER_SHARD = 25, FEWEST_DEFAULT_SHARDS = 2, MOST_DEFAULT_SHARDS = 1000 };

/* A thread holds its part of the date index, a file being encoded, and its queue of uploads. */
enum { BASE_MEMORY_MB = 1024, THREAD_MEMORY_MB = 512 };

int launch_default_shards(double scale)
{
    int shards = (int)ceil(scale / SCALE_PER_SHARD);
    return CLAMP(shards, FEWEST_DEFAULT_SHARDS, MOST_DEFAULT_SHARDS);
}

int launch_memory_mb(int threads)
{
    return BASE_MEMORY_MB + THREAD_MEMORY_MB * threads;
}
