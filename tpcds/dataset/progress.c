#include "tpcds/dataset/progress.h"

#include "base/log.h"
#include "base/text.h"

void progress_start(Progress *progress, const char *verb, double total)
{
    *progress = (Progress){ .verb = verb, .total = total, .start = g_get_monotonic_time() };
}

void progress_add(Progress *progress, int64_t work, int64_t bytes)
{
    double done = (double)(atomic_fetch_add(&progress->work, work) + work) / MAX(progress->total, 1);
    double megabytes = (double)(atomic_fetch_add(&progress->bytes, bytes) + bytes) / 1e6;
    double seconds = (double)(g_get_monotonic_time() - progress->start + 1) / G_USEC_PER_SEC;
    if (done <= 0 || done >= 1)
        return;
    long left = (long)(seconds * (1 - done) / done);
    log_progress("%s: %d%%, %.2f GB at %.0f MB/s, %ld:%02ld:%02ld left", progress->verb, (int)(done * 100),
                 megabytes / 1000, megabytes / seconds, left / 3600, left / 60 % 60, left % 60);
}
