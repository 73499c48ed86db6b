/* Preloaded by faults.py: the folder $FULL_DISK_FOLDER takes $FULL_DISK_ROOM more bytes from each process, and then
 * writes there fail as on a full disk. Unlike a mount it needs no privilege. It does not see stdio's own writes. */
#include <errno.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

static atomic_size_t used;

static bool is_in_folder(int descriptor)
{
    const char *folder = getenv("FULL_DISK_FOLDER");
    char link[32], path[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    return folder && readlink(link, path, sizeof path - 1) > 0 && strncmp(path, folder, strlen(folder)) == 0;
}

/* Shortens `length` to what fits. Fails when nothing does. */
static bool take_room(int descriptor, size_t *length)
{
    const char *limit = getenv("FULL_DISK_ROOM");
    if (!*length || !limit || !is_in_folder(descriptor))
        return true;
    size_t room = strtoull(limit, NULL, 10), before = atomic_fetch_add(&used, *length);
    if (before >= room) {
        errno = ENOSPC;
        return false;
    }
    if (*length > room - before)
        *length = room - before;
    return true;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved ones. */
ssize_t write(int descriptor, const void *data, size_t length)
{
    return take_room(descriptor, &length) ? syscall(SYS_write, descriptor, data, length) : -1;
}

ssize_t pwrite(int descriptor, const void *data, size_t length, off_t offset)
{
    return take_room(descriptor, &length) ? syscall(SYS_pwrite64, descriptor, data, length, offset) : -1;
}

ssize_t writev(int descriptor, const struct iovec *parts, int count)
{
    if (!is_in_folder(descriptor))
        return syscall(SYS_writev, descriptor, parts, count);
    while (count > 1 && !parts->iov_len)
        parts++, count--;
    return count ? write(descriptor, parts->iov_base, parts->iov_len) : 0;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
