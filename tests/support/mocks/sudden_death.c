/* Preloaded by faults.py: the process gets SIGKILL just before its rename of number $SUDDEN_DEATH_RENAME, from 1. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's names are reserved ones. */
int renameat(int from_folder, const char *from, int to_folder, const char *to)
{
    static long renames;
    const char *fatal = getenv("SUDDEN_DEATH_RENAME");
    if (fatal && ++renames == strtol(fatal, NULL, 10))
        raise(SIGKILL);
    return renameat2(from_folder, from, to_folder, to, 0);
}
