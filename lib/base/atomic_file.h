/* A file that appears whole or not at all. It is written under a hidden name, and renamed when it is complete.
 *
 * This is for files that are written in parts, or that take their places together. For one text that is at hand, use
 * g_file_set_contents_full. */
#pragma once

#include <sys/types.h>

#include "base/error.h"

typedef struct {
    char *path;
    char *hidden_path; /* NULL once committed */
    int descriptor;    /* to write to; -1 once closed */
} AtomicFile;

/* Creates `hidden_path`, which must not exist and must be in the folder of `path`. Keeps errno on failure. */
MUST_CHECK AtomicFile *atomic_file_create(const char *path, const char *hidden_path, mode_t mode, GError **error);

/* Ends the writing. With `durable`, it first waits until the bytes are on the disk. */
MUST_CHECK bool atomic_file_close(AtomicFile *file, bool durable, GError **error);

/* Gives the closed file its name, in place of any file that had it. */
MUST_CHECK bool atomic_file_commit(AtomicFile *file, GError **error);

/* Deletes the file unless it was committed. */
void atomic_file_free(AtomicFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AtomicFile, atomic_file_free)

/* A hidden name beside `path`, different for each call. Remote storage uses these names too. Free it with g_free. */
char *atomic_file_hidden_path(const char *path);

/* A killed writer leaves its hidden file behind. For such a name from atomic_file_hidden_path, this gives the path
 * that the file was to have; for any other name, NULL. Free it with g_free. */
char *atomic_file_final_path(const char *hidden_path);

/* The reason to give when a hidden file has vanished: a later run takes such files for a killed run's. */
#define ATOMIC_FILE_VANISHED "the unfinished file was removed; is another copy of this command running?"
