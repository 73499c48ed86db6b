#include "tpcds/dataset/threads.h"

#include "base/cpu.h"
#include "base/log.h"
#include "base/memory.h"

/* What a thread needs at the largest scales: its part of the date index, a stripe or row group, its uploads in flight,
 * a stack and a heap. */
enum { BYTES_PER_THREAD = 512 << 20 };

int threads_fitting(int cores, int64_t memory)
{
    return (int)CLAMP(memory / BYTES_PER_THREAD, 1, cores);
}

int threads_choose(int64_t asked)
{
    if (asked)
        return (int)asked;
    int cores = cpu_count(), threads = threads_fitting(cores, memory_available());
    log_debug("Using %d thread%s, for %d cores and the memory allowed", threads, threads == 1 ? "" : "s", cores);
    return threads;
}
