#include "storage/syncer.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

/* A table's folder may be a link to another disk, so there can be several. */
typedef struct {
    dev_t device;
    int descriptor; /* of a folder; syncfs reports the write errors that came after it was opened */
} FileSystem;

struct Syncer {
    pthread_mutex_t lock; /* for all that follows */
    pthread_cond_t changed;
    GArray *file_systems; /* of FileSystem */
    GPtrArray *waiting;   /* of AtomicFile *, in order */
    GError *failure;      /* the first */
    bool busy;            /* some thread is working on renames that it took from `waiting` */
    bool started, closing;
    pthread_t thread;
};

Syncer *syncer_new(void)
{
    Syncer *syncer = g_new(Syncer, 1);
    *syncer = (Syncer){
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
        .file_systems = g_array_new(false, false, sizeof(FileSystem)),
        .waiting = g_ptr_array_new_with_free_func((GDestroyNotify)atomic_file_free),
    };
    return syncer;
}

void syncer_free(Syncer *syncer)
{
    if (!syncer)
        return;
    pthread_mutex_lock(&syncer->lock);
    syncer->closing = true;
    pthread_cond_broadcast(&syncer->changed);
    pthread_mutex_unlock(&syncer->lock);
    if (syncer->started)
        pthread_join(syncer->thread, NULL);
    for (guint i = 0; i < syncer->file_systems->len; i++)
        close(g_array_index(syncer->file_systems, FileSystem, i).descriptor);
    g_array_unref(syncer->file_systems);
    g_ptr_array_unref(syncer->waiting);
    g_clear_error(&syncer->failure);
    g_free(syncer);
}

static int open_parent(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    return open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

/* The caller holds the lock. */
static bool check_failure(const Syncer *syncer, GError **error)
{
    if (syncer->failure)
        g_propagate_error(error, g_error_copy(syncer->failure));
    return !syncer->failure;
}

/* The caller holds the lock. */
static bool add_file_system(Syncer *syncer, dev_t device, const char *path, GError **error)
{
    for (guint i = 0; i < syncer->file_systems->len; i++) {
        if (g_array_index(syncer->file_systems, FileSystem, i).device == device)
            return true;
    }
    FileSystem added = { .device = device, .descriptor = open_parent(path) };
    if (added.descriptor < 0)
        return fail_errno(error, "cannot open the folder of %s", path);
    g_array_append_val(syncer->file_systems, added);
    return true;
}

bool syncer_watch(Syncer *syncer, int descriptor, const char *path, GError **error)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return fail_errno(error, "cannot create %s", path);
    pthread_mutex_lock(&syncer->lock);
    bool watched = check_failure(syncer, error) && add_file_system(syncer, status.st_dev, path, error);
    pthread_mutex_unlock(&syncer->lock);
    return watched;
}

/* Some network file systems cannot sync a folder, and have no need to. */
static bool sync_parent(const char *path, GError **error)
{
    int folder = open_parent(path);
    if (folder < 0)
        return fail_errno(error, "cannot open the folder of %s", path);
    bool synced = true;
    if (fsync(folder) != 0 && errno != EINVAL && errno != ENOTSUP)
        synced = fail_errno(error, "cannot sync %s to its disk", path);
    close(folder);
    return synced;
}

static bool sync_and_rename(const GArray *file_systems, const GPtrArray *renames, GError **error)
{
    for (guint i = 0; i < file_systems->len; i++) {
        if (syncfs(g_array_index(file_systems, FileSystem, i).descriptor) != 0)
            return fail_errno(error, "cannot sync the disk before writing %s", ((AtomicFile *)renames->pdata[0])->path);
    }
    for (guint i = 0; i < renames->len; i++) {
        AtomicFile *file = renames->pdata[i];
        if (!atomic_file_commit(file, error) || !sync_parent(file->path, error))
            return false;
    }
    return true;
}

/* All the renames that are waiting share one sync. The caller holds the lock, which is released meanwhile. */
static void commit_waiting_files(Syncer *syncer)
{
    GPtrArray *renames = syncer->waiting;
    syncer->waiting = g_ptr_array_new_with_free_func((GDestroyNotify)atomic_file_free);
    g_autoptr(GArray) file_systems = g_array_copy(syncer->file_systems);
    bool failed_before = syncer->failure != NULL;
    syncer->busy = true;
    pthread_mutex_unlock(&syncer->lock);

    GError *failure = NULL;
    if (!failed_before)
        sync_and_rename(file_systems, renames, &failure);
    g_ptr_array_unref(renames);

    pthread_mutex_lock(&syncer->lock);
    if (failure)
        syncer->failure = failure;
    syncer->busy = false;
    pthread_cond_broadcast(&syncer->changed);
}

static void *work(void *argument)
{
    Syncer *syncer = argument;
    pthread_mutex_lock(&syncer->lock);
    while (!syncer->closing) {
        if (syncer->waiting->len && !syncer->busy)
            commit_waiting_files(syncer);
        else
            pthread_cond_wait(&syncer->changed, &syncer->lock);
    }
    pthread_mutex_unlock(&syncer->lock);
    return NULL;
}

void syncer_commit(Syncer *syncer, AtomicFile *file)
{
    pthread_mutex_lock(&syncer->lock);
    g_ptr_array_add(syncer->waiting, file);
    if (!syncer->started)
        syncer->started = pthread_create(&syncer->thread, NULL, work, syncer) == 0;
    /* Where no thread can be started, the writers do the work themselves. */
    if (!syncer->started && !syncer->busy)
        commit_waiting_files(syncer);
    pthread_cond_broadcast(&syncer->changed);
    pthread_mutex_unlock(&syncer->lock);
}

bool syncer_wait(Syncer *syncer, GError **error)
{
    pthread_mutex_lock(&syncer->lock);
    while (syncer->busy || syncer->waiting->len) {
        if (syncer->busy)
            pthread_cond_wait(&syncer->changed, &syncer->lock);
        else
            commit_waiting_files(syncer);
    }
    bool renamed = check_failure(syncer, error);
    pthread_mutex_unlock(&syncer->lock);
    return renamed;
}
