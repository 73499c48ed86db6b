/* A folder on a mounted file system. A file is written under a hidden name and then renamed. Most are renamed at once,
 * with no sync. One that must follow the others goes to the syncer, which first makes them all durable. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/file.h"
#include "storage/driver.h"
#include "storage/syncer.h"

#define SCHEME "file://"

enum { READ_BLOCK = 256 * 1024, CREATE_ATTEMPTS = 3 };

typedef struct {
    Storage base;
    Syncer *syncer;
} LocalStorage;

typedef struct {
    StorageSink base;
    AtomicFile *file; /* NULL once the syncer has it */
} LocalSink;

static const char *root(const Storage *storage)
{
    return storage->uri + strlen(SCHEME);
}

static Syncer *syncer_of(const Storage *storage)
{
    return ((const LocalStorage *)storage)->syncer;
}

static Storage *local_open(const char *location, const StorageSettings *settings G_GNUC_UNUSED, GError **error)
{
    const char *path = location;
    if (g_ascii_strncasecmp(location, SCHEME, strlen(SCHEME)) == 0)
        path += strlen(SCHEME);
    else if (g_ascii_strncasecmp(location, "file:/", strlen("file:/")) == 0)
        path += strlen("file:");
    if (!*path || (path != location && *path != '/')) {
        error_set(error, ERROR_USAGE, "\"%s\" names no local folder; write /PATH or file:///PATH", location);
        return NULL;
    }
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    if (g_file_test(absolute, G_FILE_TEST_EXISTS) && !g_file_test(absolute, G_FILE_TEST_IS_DIR)) {
        error_set(error, ERROR_USAGE, "%s is a file; name a folder", absolute);
        return NULL;
    }
    LocalStorage *storage = g_new0(LocalStorage, 1);
    storage->base.uri = g_strconcat(SCHEME, absolute, NULL);
    storage->syncer = syncer_new();
    return &storage->base;
}

static void local_close(Storage *storage)
{
    syncer_free(syncer_of(storage));
}

static int64_t local_free_space(Storage *storage)
{
    g_autofree char *folder = g_strdup(root(storage));
    struct statvfs disk;
    while (statvfs(*folder ? folder : "/", &disk) != 0) {
        if (errno != ENOENT || !*folder)
            return -1;
        *strrchr(folder, '/') = '\0';
    }
    return disk.f_blocks ? (int64_t)(disk.f_bavail * disk.f_frsize) : -1;
}

static void local_release(StorageSink *base)
{
    LocalSink *sink = (LocalSink *)base;
    atomic_file_free(sink->file);
    g_free(sink);
}

/* The folder itself is tried first, since g_mkdir_with_parents walks down from the root. */
static bool make_parent(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    return mkdir(folder, 0777) == 0 || errno == EEXIST || g_mkdir_with_parents(folder, 0777) == 0;
}

/* Another run removes the folders that it leaves empty, and may do so between these two steps. */
static AtomicFile *create_file(const char *path, GError **error)
{
    g_autofree char *hidden_path = atomic_file_hidden_path(path);
    for (int attempt = 1; attempt <= CREATE_ATTEMPTS; attempt++) {
        AtomicFile *file = make_parent(path) ? atomic_file_create(path, hidden_path, 0666, NULL) : NULL;
        if (file)
            return file;
        if (errno != ENOENT)
            break;
    }
    error_set_errno(error, "cannot create %s", path);
    return NULL;
}

static StorageSink *local_create(Storage *storage, const char *path, GError **error)
{
    g_autofree char *full = g_build_filename(root(storage), path, NULL);
    g_autoptr(AtomicFile) file = create_file(full, error);
    if (!file || !syncer_watch(syncer_of(storage), file->descriptor, file->path, error))
        return NULL;
    LocalSink *sink = g_new0(LocalSink, 1);
    sink->file = g_steal_pointer(&file);
    return &sink->base;
}

static bool local_write(StorageSink *base, const void *data, size_t length, GError **error)
{
    const AtomicFile *file = ((LocalSink *)base)->file;
    return file_write_all(file->descriptor, data, length, file->path, error);
}

static bool local_commit(StorageSink *base, GError **error)
{
    LocalSink *sink = (LocalSink *)base;
    if (!atomic_file_close(sink->file, false, error))
        return false;
    if (!base->follows)
        return atomic_file_commit(sink->file, error);
    syncer_commit(syncer_of(base->storage), g_steal_pointer(&sink->file));
    return true;
}

static bool local_flush(Storage *storage, GError **error)
{
    return syncer_wait(syncer_of(storage), error);
}

/* A failure is not lost here: the syncer keeps it, and refuses every new file with it. */
static void local_fence(Storage *storage)
{
    local_flush(storage, NULL);
}

static int64_t nanoseconds(struct timespec time)
{
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

/* Keeps in the folder's fts_number whether it is a link, or lies behind one. */
static void note_link(FTSENT *folder, const char *path)
{
    bool inherited = folder->fts_level > 0 && folder->fts_parent->fts_number;
    folder->fts_number = inherited || (*path && g_file_test(folder->fts_path, G_FILE_TEST_IS_SYMLINK));
}

static bool local_list(Storage *storage, const char *folder, GHashTable *needed, GPtrArray *entries, GError **error)
{
    g_autofree char *top = g_build_filename(root(storage), folder, NULL);
    FTS *walk = fts_open((char *[]){ top, NULL }, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    if (!walk)
        return fail_errno(error, "cannot list %s", top);
    bool listed = true;
    for (FTSENT *found; listed && (found = fts_read(walk));) {
        const char *path = found->fts_path + strlen(root(storage));
        path += *path == '/';
        if (found->fts_info == FTS_F && found->fts_level > 0) {
            StorageEntry *entry = storage_add_entry(entries, path, found->fts_statp->st_size);
            entry->written = nanoseconds(found->fts_statp->st_mtim);
            entry->changed = nanoseconds(found->fts_statp->st_ctim);
            entry->behind_link = found->fts_parent->fts_number;
        } else if (found->fts_info == FTS_D && found->fts_level > 0 && needed && !g_hash_table_contains(needed, path)) {
            fts_set(walk, found, FTS_SKIP);
        } else if (found->fts_info == FTS_D) {
            note_link(found, path);
        } else if (found->fts_errno && found->fts_errno != ENOENT) { /* another writer may be renaming */
            errno = found->fts_errno;
            listed = fail_errno(error, "cannot list %s", found->fts_path);
        }
    }
    fts_close(walk);
    return listed;
}

static bool local_list_folders(Storage *storage, GPtrArray *names, GError **error)
{
    DIR *folder = opendir(root(storage));
    if (!folder)
        return errno == ENOENT || fail_errno(error, "cannot list %s", root(storage));
    for (const struct dirent *found; (found = readdir(folder));) {
        struct stat status;
        if (g_str_equal(found->d_name, ".") || g_str_equal(found->d_name, ".."))
            continue;
        if (fstatat(dirfd(folder), found->d_name, &status, 0) == 0 && S_ISDIR(status.st_mode))
            g_ptr_array_add(names, g_strdup(found->d_name));
    }
    closedir(folder);
    return true;
}

static bool local_read(Storage *storage, const char *path, StorageConsumer consume, void *context, GError **error)
{
    g_autofree char *full = g_build_filename(root(storage), path, NULL);
    int descriptor = open(full, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return fail_errno(error, "cannot read %s", full);
    g_autofree char *block = g_malloc(READ_BLOCK);
    bool succeeded = true;
    for (ssize_t got; succeeded && (got = read(descriptor, block, READ_BLOCK)) != 0;) {
        if (got < 0)
            succeeded = fail_errno(error, "cannot read %s", full);
        else
            succeeded = consume(context, block, (size_t)got, error);
    }
    close(descriptor);
    return succeeded;
}

/* Overwrites `full` as it goes up. */
static void remove_empty_parents(const Storage *storage, char *full)
{
    do
        *strrchr(full, '/') = '\0';
    while (strlen(full) > strlen(root(storage)) && rmdir(full) == 0);
}

static bool local_remove(Storage *storage, const char *path, GError **error)
{
    g_autofree char *full = g_build_filename(root(storage), path, NULL);
    if (unlink(full) != 0 && errno != ENOENT)
        return fail_errno(error, "cannot remove %s", full);
    remove_empty_parents(storage, full);
    return true;
}

static void local_remove_empty(Storage *storage, const char *folder)
{
    if (!*folder) {
        rmdir(root(storage));
        return;
    }
    g_autofree char *top = g_build_filename(root(storage), folder, NULL);
    FTS *walk = fts_open((char *[]){ top, NULL }, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    if (!walk)
        return;
    for (const FTSENT *found; (found = fts_read(walk));) {
        if (found->fts_info == FTS_DP)
            rmdir(found->fts_path);
    }
    fts_close(walk);
}

static bool local_move(Storage *storage, const char *from, const char *to, GError **error)
{
    g_autofree char *source = g_build_filename(root(storage), from, NULL);
    g_autofree char *target = g_build_filename(root(storage), to, NULL);
    if (!make_parent(target) || rename(source, target) != 0)
        return fail_errno(error, "cannot move %s to %s", source, target);
    remove_empty_parents(storage, source);
    return true;
}

const StorageDriver storage_local = {
    .schemes = (const char *const[]){ "file", NULL },
    .open = local_open,
    .close = local_close,
    .free_space = local_free_space,
    .create = local_create,
    .write = local_write,
    .commit = local_commit,
    .release = local_release,
    .flush = local_flush,
    .fence = local_fence,
    .list = local_list,
    .read = local_read,
    .remove = local_remove,
    .move = local_move,
    .list_folders = local_list_folders,
    .remove_empty = local_remove_empty,
};
