/* Preloaded by faults.py: the process gets SIGKILL just before its rename of number $SUDDEN_DEATH_RENAME, from 1. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's names are reserved ones. */
int rename(const char *from, const char *to)
{
    static long renames;
    const char *fatal = getenv("SUDDEN_DEATH_RENAME");
    if (fatal && ++renames == strtol(fatal, NULL, 10))
        raise(SIGKILL);
    return renameat(AT_FDCWD, from, AT_FDCWD, to);
}
