/* The order of commits in remote storage.
 *
 * A writer fills a part in memory, and puts it in the queue as a job. Threads start the jobs in the queue's order and
 * run them side by side, so files end in any order. Yet a reader takes a manifest for proof that the files it lists are
 * there, and so some files must not appear before others.
 *
 *   - storage_sink_commit queues a file's last part, and gives the file the next commit number. The file stays in
 *     the list `committed`, oldest first, until it is in place or has failed.
 *   - The file also gets `after`: the newest commit that must be in place before it appears. For storage_commit_after
 *     that is the one just before its own. For any other file it is the newest at the last storage_fence.
 *   - Only the step that makes a file visible waits for that: `finish`, or the only `send` of a direct upload. Its
 *     other parts are sent meanwhile. storage_flush waits in the same way, for the newest commit of all.
 *
 * No wait can deadlock. A job waits only for the earlier parts of its file, and for files with lower commit numbers.
 * All of their jobs were queued before it, so they already have threads.
 *
 * The first failure is kept, and ends every wait for a commit. After it no step but `discard` runs, so a file that
 * was to follow the failed one never appears. Each file's last job still runs, to discard what was sent and to free
 * the file. A sink that is freed without a commit queues such a job too. */
#include "storage/remote.h"

#include <pthread.h>
#include <sys/resource.h>

#include "base/atomic_file.h"
#include "base/interrupt.h"

enum {
    DESCRIPTORS_PER_CONNECTION = 8, /* libcurl keeps several connections and its own sockets for each handle */
    BUDGET_PER_WRITER = 96 << 20,
    JOB_OVERHEAD = 4096, /* counted against the budget, so that tiny files cannot queue without end */
};

typedef struct {
    RemoteUpload upload;
    guint queued, ended; /* counts of its parts */
    bool begun;          /* the step `begin` is over, or is not needed */
    uint64_t commit;     /* its place in the order of commits; 0 before */
    uint64_t after;      /* the commits up to this one must be in place before it appears */
    GList link;          /* in RemoteUploader.committed */
} File;

/* A file's last job finishes or discards it, and frees it. */
typedef struct {
    File *file;
    RemotePart part;
    size_t capacity;
    bool abandons; /* the sink was freed without a commit, so this job only tidies up */
    bool follows;  /* as in StorageSink */
} Job;

struct RemoteUploader {
    const RemoteUploadSteps *steps;
    size_t budget; /* the most bytes that jobs may hold; writers wait beyond it */

    pthread_mutex_t lock;    /* guards what follows, and each File's counts and receipts */
    pthread_cond_t work;     /* a job was queued, or the threads are to stop */
    pthread_cond_t progress; /* an upload has begun, or a part or a file has ended */
    GQueue jobs;             /* of Job *: those not yet started */
    GQueue committed;        /* of File *: those not yet in place, oldest first */
    uint64_t commits;        /* the newest commit number */
    uint64_t fence;          /* what that was at the last storage_fence */
    gint64 interrupted_at;
    size_t held; /* the bytes of jobs that have not ended */
    GArray *threads;
    guint idle;
    bool stopping;
    GError *error; /* the first failure; nothing is sent after it */
};

typedef struct {
    StorageSink base;
    Job *filling; /* NULL once committed */
} RemoteSink;

/* ---- The threads. They hold the lock at all times, except while they wait or call the back end. */

static bool check_no_failure(const RemoteUploader *uploader, GError **error)
{
    if (uploader->error)
        g_propagate_error(error, g_error_copy(uploader->error));
    return !uploader->error;
}

/* Returns when the commits up to `newest` are in place, or something has failed. */
static void await_commits(RemoteUploader *uploader, uint64_t newest)
{
    while (!uploader->error) {
        const File *oldest = g_queue_peek_head(&uploader->committed);
        if (!oldest || oldest->commit > newest)
            return;
        pthread_cond_wait(&uploader->progress, &uploader->lock);
    }
}

/* After Ctrl-C the queue gets a few seconds, to save what is nearly done. A slow server could take minutes for it. */
static bool check_time_left(RemoteUploader *uploader, GError **error)
{
    if (!interrupt_requested())
        return true;
    gint64 now = g_get_monotonic_time();
    if (!uploader->interrupted_at)
        uploader->interrupted_at = now;
    return now - uploader->interrupted_at < HTTP_WIND_DOWN_SECONDS * G_USEC_PER_SEC || interrupt_check(error);
}

/* Runs one step with the lock released, unless the work is called off. */
static bool run_step(RemoteStorage *remote, Job *job, bool (*step)(RemoteStorage *, Job *, GError **))
{
    RemoteUploader *uploader = remote->uploader;
    if (job->abandons || uploader->error || uploader->stopping || !check_time_left(uploader, &uploader->error))
        return false;
    pthread_mutex_unlock(&uploader->lock);
    g_autoptr(GError) error = NULL;
    bool done = step(remote, job, &error);
    pthread_mutex_lock(&uploader->lock);
    if (!done && !uploader->error) {
        if (error_is(error, ERROR_NOT_FOUND) && job->file->upload.id)
            error_set(&uploader->error, ERROR_FAILED, ATOMIC_FILE_VANISHED);
        else
            uploader->error = g_steal_pointer(&error);
        remote_prefix_error(&remote->base, "write", job->file->upload.path, &uploader->error);
        http_client_wind_down(remote->http);
    }
    return done;
}

static bool begin_file(RemoteStorage *remote, Job *job, GError **error)
{
    return remote->uploader->steps->begin(remote, &job->file->upload, error);
}

static bool send_part(RemoteStorage *remote, Job *job, GError **error)
{
    return remote->uploader->steps->send(remote, &job->file->upload, &job->part, error);
}

static bool finish_file(RemoteStorage *remote, Job *job, GError **error)
{
    return remote->uploader->steps->finish(remote, &job->file->upload, error);
}

static void file_free(File *file)
{
    g_ptr_array_unref(file->upload.receipts);
    g_free(file->upload.note);
    g_free(file->upload.id);
    g_free(file->upload.path);
    g_free(file);
}

static void end_file(RemoteStorage *remote, Job *job)
{
    RemoteUploader *uploader = remote->uploader;
    File *file = job->file;
    while (file->ended < file->queued)
        pthread_cond_wait(&uploader->progress, &uploader->lock);
    await_commits(uploader, file->after);
    file->upload.size = job->part.offset + (int64_t)job->part.length;
    if (file->upload.id && !run_step(remote, job, finish_file)) {
        pthread_mutex_unlock(&uploader->lock);
        uploader->steps->discard(remote, &file->upload);
        pthread_mutex_lock(&uploader->lock);
    }
    if (file->commit)
        g_queue_unlink(&uploader->committed, &file->link);
    file_free(file);
    pthread_cond_broadcast(&uploader->progress);
}

static void run_job(RemoteStorage *remote, Job *job)
{
    RemoteUploader *uploader = remote->uploader;
    const RemoteUploadSteps *steps = uploader->steps;
    File *file = job->file;
    if (job->part.index == 0) {
        if (steps->begin && !job->part.last)
            run_step(remote, job, begin_file);
        file->begun = true;
        if (!job->part.last)
            pthread_cond_broadcast(&uploader->progress);
    }
    while (!file->begun)
        pthread_cond_wait(&uploader->progress, &uploader->lock);
    if (steps->direct && job->part.last && job->part.index == 0)
        await_commits(uploader, file->after);
    run_step(remote, job, send_part);

    file->upload.receipts->pdata[job->part.index] = job->part.receipt;
    file->ended++;
    g_free(job->part.data);
    uploader->held -= job->capacity + JOB_OVERHEAD;
    pthread_cond_broadcast(&uploader->progress);
    if (job->part.last)
        end_file(remote, job);
    g_free(job);
}

static void *work(void *argument)
{
    RemoteStorage *remote = argument;
    RemoteUploader *uploader = remote->uploader;
    pthread_mutex_lock(&uploader->lock);
    while (uploader->jobs.length || !uploader->stopping) {
        if (uploader->jobs.length) {
            run_job(remote, g_queue_pop_head(&uploader->jobs));
            continue;
        }
        uploader->idle++;
        pthread_cond_wait(&uploader->work, &uploader->lock);
        uploader->idle--;
    }
    pthread_mutex_unlock(&uploader->lock);
    return NULL;
}

static bool add_thread(RemoteStorage *remote)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, work, remote) != 0)
        return false;
    g_array_append_val(remote->uploader->threads, thread);
    return true;
}

/* Where a file's parts go one after another, the next stays with its writer until the last has ended. In the queue it
 * would only use up the budget of other files. */
static bool has_room(const RemoteUploader *uploader, const Job *job)
{
    return uploader->held + job->capacity <= uploader->budget &&
           (!uploader->steps->in_order || job->file->ended == job->file->queued);
}

/* Takes the job even when it fails, since a file's last job must run to tidy up. */
static bool submit(RemoteStorage *remote, Job *job, GError **error)
{
    RemoteUploader *uploader = remote->uploader;
    File *file = job->file;
    pthread_mutex_lock(&uploader->lock);
    while (!job->abandons && !uploader->error && !has_room(uploader, job))
        pthread_cond_wait(&uploader->progress, &uploader->lock);
    uploader->held += job->capacity + JOB_OVERHEAD;
    file->queued++;
    g_ptr_array_add(file->upload.receipts, NULL);
    if (job->part.last && !job->abandons) {
        file->after = job->follows ? uploader->commits : uploader->fence;
        file->commit = ++uploader->commits;
        g_queue_push_tail_link(&uploader->committed, &file->link);
    }
    g_queue_push_tail(&uploader->jobs, job);
    /* Threads start on demand, since a near server keeps few busy and a far one many. A failure to start one is
     * harmless, since there is always the first. */
    if (uploader->jobs.length > uploader->idle && uploader->threads->len < (guint)remote->base.connections)
        add_thread(remote);
    pthread_cond_signal(&uploader->work);
    bool healthy = check_no_failure(uploader, error);
    pthread_mutex_unlock(&uploader->lock);
    return healthy;
}

/* ---- Starting and stopping */

/* The usual soft limit of 1,024 descriptors is too low, and any process may raise it to the hard one. */
static int affordable_connections(int wanted)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return wanted;
    rlim_t needed = (rlim_t)wanted * DESCRIPTORS_PER_CONNECTION;
    struct rlimit raised = { .rlim_cur = MIN(needed, limit.rlim_max), .rlim_max = limit.rlim_max };
    if (limit.rlim_cur < needed && setrlimit(RLIMIT_NOFILE, &raised) == 0)
        limit = raised;
    return (int)MAX(MIN(needed, limit.rlim_cur) / DESCRIPTORS_PER_CONNECTION, STORAGE_FEWEST_CONNECTIONS);
}

HttpSettings remote_http_settings(const StorageSettings *settings)
{
    return (HttpSettings){
        .tls.trust_file = settings->ca_file,
        .timeout = settings->timeout > 0 ? settings->timeout : STORAGE_TIMEOUT_SECONDS,
        .connections = affordable_connections(settings->connections ? settings->connections : STORAGE_CONNECTIONS),
        .retries = (settings->attempts > 0 ? settings->attempts : STORAGE_ATTEMPTS) - 1,
    };
}

bool remote_start(RemoteStorage *remote, const StorageSettings *settings, const HttpSettings *http,
                  const RemoteUploadSteps *steps, GError **error)
{
    remote->http = http_client_new(http, error);
    if (!remote->http)
        return false;
    remote->base.connections = http->connections;
    RemoteUploader *uploader = remote->uploader = g_new0(RemoteUploader, 1);
    uploader->steps = steps;
    uploader->budget = (size_t)MAX(settings->threads, 2) * BUDGET_PER_WRITER;
    uploader->threads = g_array_new(FALSE, FALSE, sizeof(pthread_t));
    pthread_mutex_init(&uploader->lock, NULL);
    pthread_cond_init(&uploader->work, NULL);
    pthread_cond_init(&uploader->progress, NULL);
    return add_thread(remote) || fail(error, ERROR_FAILED, "cannot start a thread");
}

void remote_stop(RemoteStorage *remote)
{
    RemoteUploader *uploader = remote->uploader;
    if (!uploader)
        return;
    http_client_wind_down(remote->http);
    pthread_mutex_lock(&uploader->lock);
    uploader->stopping = true;
    pthread_cond_broadcast(&uploader->work);
    pthread_mutex_unlock(&uploader->lock);
    for (guint i = 0; i < uploader->threads->len; i++)
        pthread_join(g_array_index(uploader->threads, pthread_t, i), NULL);
    g_array_unref(uploader->threads);
    g_clear_error(&uploader->error);
    pthread_cond_destroy(&uploader->progress);
    pthread_cond_destroy(&uploader->work);
    pthread_mutex_destroy(&uploader->lock);
    g_clear_pointer(&remote->uploader, g_free);
}

/* ---- Sinks */

static Job *job_new(File *file, guint index, int64_t offset)
{
    Job *job = g_new0(Job, 1);
    job->file = file;
    job->part = (RemotePart){ .index = index, .offset = offset };
    return job;
}

StorageSink *remote_create(Storage *storage G_GNUC_UNUSED, const char *path, GError **error G_GNUC_UNUSED)
{
    File *file = g_new0(File, 1);
    file->upload.path = g_strdup(path);
    file->upload.receipts = g_ptr_array_new_with_free_func(g_free);
    file->link.data = file;
    RemoteSink *sink = g_new0(RemoteSink, 1);
    sink->filling = job_new(file, 0, 0);
    return &sink->base;
}

/* Most files are small, so a first part grows by doubling. */
static void append_to_part(Job *job, const char *data, size_t length, size_t part_size)
{
    size_t needed = job->part.length + length;
    if (needed > job->capacity) {
        job->capacity = job->part.index ? part_size : MIN(MAX(needed, 2 * job->capacity), part_size);
        job->part.data = g_realloc(job->part.data, job->capacity);
    }
    memcpy(job->part.data + job->part.length, data, length);
    job->part.length = needed;
}

bool remote_write(StorageSink *base, const void *data, size_t length, GError **error)
{
    RemoteSink *sink = (RemoteSink *)base;
    RemoteStorage *remote = (RemoteStorage *)base->storage;
    size_t part_size = remote->uploader->steps->part_size;
    for (size_t done = 0, count; done < length; done += count) {
        /* A full part goes only when more follows, so the last one is never empty. */
        Job *job = sink->filling;
        if (job->part.length == part_size) {
            sink->filling = job_new(job->file, job->part.index + 1, job->part.offset + (int64_t)part_size);
            if (!submit(remote, job, error))
                return false;
        }
        count = MIN(length - done, part_size - sink->filling->part.length);
        append_to_part(sink->filling, (const char *)data + done, count, part_size);
    }
    return true;
}

bool remote_commit(StorageSink *base, GError **error)
{
    Job *job = g_steal_pointer(&((RemoteSink *)base)->filling);
    job->part.last = true;
    job->follows = base->follows;
    return submit((RemoteStorage *)base->storage, job, error);
}

void remote_release(StorageSink *base)
{
    Job *job = ((RemoteSink *)base)->filling;
    if (job) {
        job->abandons = true;
        remote_commit(base, NULL);
    }
    g_free(base);
}

bool remote_flush(Storage *storage, GError **error)
{
    RemoteUploader *uploader = ((RemoteStorage *)storage)->uploader;
    pthread_mutex_lock(&uploader->lock);
    await_commits(uploader, uploader->commits);
    bool healthy = check_no_failure(uploader, error);
    pthread_mutex_unlock(&uploader->lock);
    return healthy;
}

void remote_fence(Storage *storage)
{
    RemoteUploader *uploader = ((RemoteStorage *)storage)->uploader;
    pthread_mutex_lock(&uploader->lock);
    uploader->fence = uploader->commits;
    pthread_mutex_unlock(&uploader->lock);
}

/* ---- Faults and reads */

bool remote_allow_missing(const GError *fault, GError **error)
{
    if (!fault || error_is(fault, ERROR_NOT_FOUND))
        return true;
    g_propagate_error(error, g_error_copy(fault));
    return false;
}

bool remote_prefix_error(const Storage *storage, const char *verb, const char *path, GError **error)
{
    g_prefix_error(error, "cannot %s %s%s%s: ", verb, storage->uri, *path ? "/" : "", path);
    return false;
}

bool remote_download_consume(void *context, const void *data, size_t length, GError **error)
{
    RemoteDownload *download = context;
    download->offset += (int64_t)length;
    return download->consume(download->context, data, length, error);
}
