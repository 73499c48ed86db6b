/* Private folders. */
#include <math.h>

#include "base/folder_lock.h"
#include "sandbox/internal.h"

bool folder_make(const char *path, GError **error)
{
    return g_mkdir_with_parents(path, 0700) == 0 || fail_errno(error, "cannot create %s", path);
}

int sandbox_folder_lock(const char *path, GError **error)
{
    if (!folder_make(path, error))
        return -1;
    return folder_lock(path, (FolderLockOptions){ .patience = INFINITY, .create_mode = 0700, .announce_wait = true },
                       error);
}

bool folder_write(const char *folder, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, error);
}
