#include "base/folder_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/backoff.h"
#include "base/clock.h"
#include "base/log.h"

/* Returns the locked descriptor, or -1 with errno set. EWOULDBLOCK means that a later try may succeed. The folder is
 * opened anew for each try, because the holder may be deleting it. */
static int try_to_lock(const char *path, const FolderLockOptions *options)
{
    if (options->create_mode && g_mkdir_with_parents(path, (int)options->create_mode) != 0)
        return -1;
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) {
        if (errno == ENOENT && options->create_mode)
            errno = EWOULDBLOCK;
        return -1;
    }
    int cause = flock(descriptor, LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
    if (options->best_effort && cause != EWOULDBLOCK)
        cause = 0;
    struct stat status;
    if (cause == 0 && options->create_mode && fstat(descriptor, &status) == 0 && status.st_nlink == 0)
        cause = EWOULDBLOCK; /* it was deleted after we opened it */
    if (cause == 0)
        return descriptor;
    close(descriptor);
    errno = cause;
    return -1;
}

int folder_lock(const char *path, FolderLockOptions options, GError **error)
{
    int64_t start = g_get_monotonic_time();
    Backoff backoff = { .first = 0.005, .longest = 0.1, .growth = 2 };
    for (;;) {
        int descriptor = try_to_lock(path, &options);
        if (descriptor >= 0)
            return descriptor;
        int cause = errno;
        if (cause != EWOULDBLOCK) {
            error_set_errno(error, "cannot write in the folder %s", path);
            errno = cause;
            return -1;
        }
        if (seconds_since(start) >= options.patience) {
            error_set(error, ERROR_TIMEOUT, "another process has locked the folder %s; wait for its end", path);
            return -1;
        }
        if (options.announce_wait && backoff.pauses == 0)
            log_info("Waiting for another mr3ctl that is working in %s", path);
        if (!backoff_sleep(&backoff, error))
            return -1;
    }
}
