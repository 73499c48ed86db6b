/* Preloaded by tests: appends a line to the file $DISK_CALLS for each rename and each sync, as it starts and as it
 * ends. With $DISK_CALLS_FAIL set, syncfs fails once some data file has its name, as on a disk that cannot write. */
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static atomic_bool has_data;

static void note(const char *call, const char *path)
{
    const char *log = getenv("DISK_CALLS");
    int saved = errno, file = log ? open(log, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600) : -1;
    if (file >= 0) {
        dprintf(file, "%s %s\n", call, path);
        close(file);
    }
    errno = saved;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved ones. */
int rename(const char *from, const char *to)
{
    note("renaming", to);
    int result = renameat(AT_FDCWD, from, AT_FDCWD, to);
    if (strstr(to, "/part-"))
        has_data = 1;
    note("renamed", to);
    return result;
}

int syncfs(int descriptor)
{
    if (has_data && getenv("DISK_CALLS_FAIL")) {
        errno = EIO;
        return -1;
    }
    note("syncing", "");
    int result = (int)syscall(SYS_syncfs, descriptor);
    note("synced", "");
    return result;
}

int fsync(int descriptor)
{
    note("fsync", "");
    return (int)syscall(SYS_fsync, descriptor);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
