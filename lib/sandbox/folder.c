/* Files: private folders, and the built-in data. */
#include <math.h>
#include <unistd.h>

#include "base/embedded.h"
#include "base/folder_lock.h"
#include "sandbox/internal.h"

const char *sandbox_data(const char *name)
{
    g_autofree char *path = g_strconcat("lib/sandbox/data/", name, NULL);
    return embedded_find(path)->text;
}

bool sandbox_folder_make(const char *path, GError **error)
{
    return g_mkdir_with_parents(path, 0700) == 0 || fail_errno(error, "cannot create %s", path);
}

int sandbox_folder_lock(const char *path, GError **error)
{
    if (!sandbox_folder_make(path, error))
        return -1;
    return folder_lock(path, (FolderLockOptions){ .patience = INFINITY, .create_mode = 0700, .announce_wait = true },
                       error);
}

bool sandbox_folder_write(const char *folder, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, error);
}

bool sandbox_folder_link(const char *folder, const char *name, const char *target, GError **error)
{
    g_autofree char *link = g_build_filename(folder, name, NULL);
    unlink(link);
    return symlink(target, link) == 0 || fail_errno(error, "cannot create %s", link);
}
