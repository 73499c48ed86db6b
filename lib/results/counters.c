#include "results/counters.h"

#include <glib.h>

#include "base/text.h"

const RunCounter run_counters[DRIVER_COUNTER_COUNT] = {
    [DRIVER_BYTES_READ] = { "bytes_read", "reads", "bytes", RUN_COUNTER_IN_BYTES, .least = 1e6 },
    [DRIVER_FILES_READ] = { "files_read", "reads", "files", RUN_COUNTER_IN_ITEMS, .least = 10 },
    [DRIVER_ROWS_READ] = { "rows_read", "reads", "rows", RUN_COUNTER_IN_ITEMS, .least = 1e4, .is_uniform = true },
    [DRIVER_SHUFFLE_BYTES] = { "shuffle_bytes", "shuffles", "bytes", RUN_COUNTER_IN_BYTES, .least = 1e6 },
    [DRIVER_SPILL_BYTES] = { "spill_bytes", "spills", "bytes", RUN_COUNTER_IN_BYTES, .least = 1e6, .is_uniform = true },
    [DRIVER_PEAK_MEMORY_BYTES] = { "peak_memory_bytes", "holds", "memory", RUN_COUNTER_IN_BYTES, .least = 1e8,
                                   .is_effect = true },
    [DRIVER_GC_SECONDS] = { "gc_seconds", "spends", "time collecting garbage", RUN_COUNTER_IN_SECONDS, .least = 0.5 },
    [DRIVER_CPU_SECONDS] = { "cpu_seconds", "uses", "CPU", RUN_COUNTER_IN_SECONDS, .least = 0.05, .is_effect = true,
                             .is_uniform = true },
    [DRIVER_TASK_SECONDS] = { "task_seconds", "spends", "time in tasks", RUN_COUNTER_IN_SECONDS, .least = 0.05,
                              .is_effect = true },
};

char *run_counter_format(RunCounterUnit unit, double amount)
{
    if (unit == RUN_COUNTER_IN_SECONDS)
        return g_strdup_printf("%.*f s", amount < 100 ? 2 : 0, amount);
    return unit == RUN_COUNTER_IN_BYTES ? text_format_size((int64_t)amount) : text_format_count((int64_t)amount);
}
