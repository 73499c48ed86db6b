/* Keeping other processes out of a folder. The lock is on the folder itself, so that even kill -9 leaves no trace. */
#pragma once

#include <sys/types.h>

#include "base/error.h"

typedef struct {
    double patience;    /* the seconds to wait for another holder: 0 for none, INFINITY for as long as it takes */
    mode_t create_mode; /* with which a missing folder and its parents are made; 0 if it must exist */
    bool announce_wait; /* log that we are waiting */
    bool best_effort;   /* go on without a lock where the file system has none */
} FolderLockOptions;

/* Returns a descriptor of the folder, which holds the lock until it is closed, or -1. Fails with ERROR_TIMEOUT when
 * another process keeps the lock. Any other failure but an interrupt leaves its cause in errno. */
MUST_CHECK int folder_lock(const char *path, FolderLockOptions options, GError **error);
