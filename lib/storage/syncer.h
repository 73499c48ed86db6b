/* Makes local files durable in bulk, on a thread of its own.
 *
 * Syncing each of many small files would cost a disk flush each. Instead, one syncfs covers all that was written so
 * far, and only then does a file that vouches for the others get its name. Any number of threads may share a Syncer. */
#pragma once

#include "base/atomic_file.h"

typedef struct Syncer Syncer;

Syncer *syncer_new(void);

/* Removes the files whose turn has not come. */
void syncer_free(Syncer *syncer);

/* Includes the file system of this new file in every later sync. Fails if an earlier sync or rename has failed. */
MUST_CHECK bool syncer_watch(Syncer *syncer, int descriptor, const char *path, GError **error);

/* Takes the closed file, commits it once it and all that was written before it are durable, and makes its name durable
 * too. Returns at once. After a failure, this file and all later ones are removed instead. */
void syncer_commit(Syncer *syncer, AtomicFile *file);

/* Returns when no rename is waiting. Fails if any has failed. */
MUST_CHECK bool syncer_wait(Syncer *syncer, GError **error);
