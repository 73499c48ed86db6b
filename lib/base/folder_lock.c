#include "base/folder_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/backoff.h"
#include "base/clock.h"
#include "base/log.h"

/* Returns 0 or an errno, where EWOULDBLOCK means that a later try may succeed. The folder is opened anew for each try,
 * because the holder may be deleting it. It is left open in *descriptor even on failure, so that lsof shows what a
 * waiting process waits for. */
static int try_to_lock(const char *path, const FolderLockOptions *options, int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
    if (options->create_mode && g_mkdir_with_parents(path, (int)options->create_mode) != 0)
        return errno;
    *descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (*descriptor < 0)
        return errno == ENOENT && options->create_mode ? EWOULDBLOCK : errno;
    int cause = flock(*descriptor, LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
    if (options->best_effort && cause != EWOULDBLOCK)
        cause = 0;
    struct stat status;
    if (cause == 0 && options->create_mode && fstat(*descriptor, &status) == 0 && status.st_nlink == 0)
        cause = EWOULDBLOCK; /* it was deleted after we opened it */
    return cause;
}

int folder_lock(const char *path, FolderLockOptions options, GError **error)
{
    int64_t start = g_get_monotonic_time();
    Backoff backoff = { .first = 0.005, .longest = 0.1, .growth = 2 };
    int descriptor = -1, cause;
    while ((cause = try_to_lock(path, &options, &descriptor)) == EWOULDBLOCK) {
        if (clock_seconds_since(start) >= options.patience) {
            error_set(error, ERROR_TIMEOUT, "another process has locked the folder %s; wait for its end", path);
            break;
        }
        if (options.announce_wait && backoff.pauses == 0)
            log_info("Waiting for another mr3ctl that is working in %s", path);
        if (!backoff_sleep(&backoff, error))
            break;
    }
    if (cause == 0)
        return descriptor;
    if (descriptor >= 0)
        close(descriptor);
    errno = cause;
    if (cause != EWOULDBLOCK)
        error_set_errno(error, "cannot write in the folder %s", path);
    errno = cause;
    return -1;
}
