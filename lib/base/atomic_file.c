#include "base/atomic_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

/* A hidden name is a dot, the file's name, a tag of a dot and 16 random digits, and this suffix. */
#define HIDDEN_SUFFIX ".mr3ctl-part"
enum { HIDDEN_TAG_LENGTH = 1 + 16 };

AtomicFile *atomic_file_create(const char *path, const char *hidden_path, mode_t mode, GError **error)
{
    int descriptor = open(hidden_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (descriptor < 0) {
        int cause = errno;
        error_set_errno(error, "cannot create %s", path);
        errno = cause;
        return NULL;
    }
    AtomicFile *file = g_new(AtomicFile, 1);
    *file = (AtomicFile){ .path = g_strdup(path), .hidden_path = g_strdup(hidden_path), .descriptor = descriptor };
    return file;
}

bool atomic_file_close(AtomicFile *file, bool durable, GError **error)
{
    if (durable && fsync(file->descriptor) != 0)
        return fail_errno(error, "cannot write %s", file->path);
    /* NFS reports a full disk only on close. */
    int closed = close(file->descriptor);
    file->descriptor = -1;
    if (closed != 0)
        return fail_errno(error, "cannot write %s", file->path);
    return true;
}

bool atomic_file_commit(AtomicFile *file, GError **error)
{
    if (rename(file->hidden_path, file->path) != 0)
        return fail(error, ERROR_FAILED, "cannot write %s: %s", file->path,
                    errno == ENOENT ? ATOMIC_FILE_VANISHED : g_strerror(errno));
    g_clear_pointer(&file->hidden_path, g_free);
    return true;
}

void atomic_file_free(AtomicFile *file)
{
    if (!file)
        return;
    if (file->descriptor >= 0)
        close(file->descriptor);
    if (file->hidden_path)
        unlink(file->hidden_path);
    g_free(file->hidden_path);
    g_free(file->path);
    g_free(file);
}

static const char *last_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *atomic_file_hidden_path(const char *path)
{
    const char *name = last_name(path);
    return g_strdup_printf("%.*s.%s.%08x%08x" HIDDEN_SUFFIX, (int)(name - path), path, name, g_random_int(),
                           g_random_int());
}

char *atomic_file_final_path(const char *hidden_path)
{
    const char *name = last_name(hidden_path);
    int length = (int)strlen(name) - 1 - HIDDEN_TAG_LENGTH - (int)strlen(HIDDEN_SUFFIX);
    if (name[0] != '.' || length < 1 || !g_str_has_suffix(name, HIDDEN_SUFFIX))
        return NULL;
    return g_strdup_printf("%.*s%.*s", (int)(name - hidden_path), hidden_path, length, name + 1);
}
