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
    Upload upload;
    guint queued, ended; /* parts */
    bool begun;
    uint64_t commit; /* its place in the order of commits; 0 before */
    uint64_t after;  /* the commits up to this one must be in place before it appears */
    GList link;      /* in Uploader.committed */
} File;

/* A file's last job finishes or discards it, and frees it. */
typedef struct {
    File *file;
    Part part;
    size_t capacity;
    bool abandons, follows;
} Job;

struct Uploader {
    const UploadSteps *steps;
    size_t budget;

    pthread_mutex_t lock; /* guards what follows, and each File's counts and receipts */
    pthread_cond_t work, progress;
    GQueue jobs;      /* of Job *; started in order, so a job that waits for an earlier one cannot deadlock */
    GQueue committed; /* of File *: those not yet in place, oldest first */
    uint64_t commits, fence;
    gint64 interrupted_at;
    size_t held; /* the bytes of jobs that have not ended */
    GArray *threads;
    guint idle;
    bool stopping;
    GError *error; /* the first failure; nothing is sent after it */
};

typedef struct {
    Sink base;
    Job *filling; /* NULL once committed */
} RemoteSink;

/* ---- The threads */

static bool report_health(const Uploader *uploader, GError **error)
{
    if (uploader->error)
        g_propagate_error(error, g_error_copy(uploader->error));
    return !uploader->error;
}

static void await_commits(Uploader *uploader, uint64_t newest)
{
    for (File *oldest;
         !uploader->error && (oldest = g_queue_peek_head(&uploader->committed)) && oldest->commit <= newest;)
        pthread_cond_wait(&uploader->progress, &uploader->lock);
}

/* After Ctrl-C the queue gets a few seconds, to save what is nearly done. A slow server could take minutes for it. */
static bool has_time(Uploader *uploader, GError **error)
{
    if (!interrupt_requested())
        return true;
    gint64 now = g_get_monotonic_time();
    if (!uploader->interrupted_at)
        uploader->interrupted_at = now;
    return now - uploader->interrupted_at < HTTP_WIND_DOWN_SECONDS * G_USEC_PER_SEC || interrupt_check(error);
}

/* Runs one step with the lock released, unless the work is called off. */
static bool run_step(Remote *remote, Job *job, bool (*step)(Remote *, Job *, GError **))
{
    Uploader *uploader = remote->uploader;
    if (job->abandons || uploader->error || uploader->stopping || !has_time(uploader, &uploader->error))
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
        remote_blame(&remote->base, "write", job->file->upload.path, &uploader->error);
        http_client_wind_down(remote->http);
    }
    return done;
}

static bool begin_file(Remote *remote, Job *job, GError **error)
{
    return remote->uploader->steps->begin(remote, &job->file->upload, error);
}

static bool send_part(Remote *remote, Job *job, GError **error)
{
    return remote->uploader->steps->send(remote, &job->file->upload, &job->part, error);
}

static bool finish_file(Remote *remote, Job *job, GError **error)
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

static void end_file(Remote *remote, Job *job)
{
    Uploader *uploader = remote->uploader;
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

/* Called, and returns, with the lock held. */
static void run_job(Remote *remote, Job *job)
{
    Uploader *uploader = remote->uploader;
    const UploadSteps *steps = uploader->steps;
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
    Remote *remote = argument;
    Uploader *uploader = remote->uploader;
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

static bool add_thread(Remote *remote)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, work, remote) != 0)
        return false;
    g_array_append_val(remote->uploader->threads, thread);
    return true;
}

/* A part that must wait for its turn stays with its writer. In the queue it would only keep other files out. */
static bool has_room(const Uploader *uploader, const Job *job)
{
    return uploader->held + job->capacity <= uploader->budget &&
           (!uploader->steps->in_order || job->file->ended == job->file->queued);
}

/* Takes the job even when it fails, since a file's last job must run to tidy up. */
static bool submit(Remote *remote, Job *job, GError **error)
{
    Uploader *uploader = remote->uploader;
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
    /* A near server keeps few threads busy and a far one many. If no more can start, those there are will do. */
    if (uploader->jobs.length > uploader->idle && uploader->threads->len < (guint)remote->base.connections)
        add_thread(remote);
    pthread_cond_signal(&uploader->work);
    bool healthy = report_health(uploader, error);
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

bool remote_start(Remote *remote, const StorageSettings *settings, const HttpSettings *http, const UploadSteps *steps,
                  GError **error)
{
    remote->http = http_client_new(http, error);
    if (!remote->http)
        return false;
    remote->base.connections = http->connections;
    Uploader *uploader = remote->uploader = g_new0(Uploader, 1);
    uploader->steps = steps;
    uploader->budget = (size_t)MAX(settings->threads, 2) * BUDGET_PER_WRITER;
    uploader->threads = g_array_new(FALSE, FALSE, sizeof(pthread_t));
    pthread_mutex_init(&uploader->lock, NULL);
    pthread_cond_init(&uploader->work, NULL);
    pthread_cond_init(&uploader->progress, NULL);
    return add_thread(remote) || fail(error, ERROR_FAILED, "cannot start a thread");
}

void remote_stop(Remote *remote)
{
    Uploader *uploader = remote->uploader;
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
    job->part = (Part){ .index = index, .offset = offset };
    return job;
}

Sink *remote_create(Storage *storage G_GNUC_UNUSED, const char *path, GError **error G_GNUC_UNUSED)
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
static void append(Job *job, const char *data, size_t length, size_t part_size)
{
    size_t needed = job->part.length + length;
    if (needed > job->capacity) {
        job->capacity = job->part.index ? part_size : MIN(MAX(needed, 2 * job->capacity), part_size);
        job->part.data = g_realloc(job->part.data, job->capacity);
    }
    memcpy(job->part.data + job->part.length, data, length);
    job->part.length = needed;
}

bool remote_write(Sink *base, const void *data, size_t length, GError **error)
{
    RemoteSink *sink = (RemoteSink *)base;
    Remote *remote = (Remote *)base->storage;
    size_t part_size = remote->uploader->steps->part_size;
    for (size_t done = 0, piece; done < length; done += piece) {
        /* A full part goes only when more follows, so the last one is never empty. */
        Job *job = sink->filling;
        if (job->part.length == part_size) {
            sink->filling = job_new(job->file, job->part.index + 1, job->part.offset + (int64_t)part_size);
            if (!submit(remote, job, error))
                return false;
        }
        piece = MIN(length - done, part_size - sink->filling->part.length);
        append(sink->filling, (const char *)data + done, piece, part_size);
    }
    return true;
}

bool remote_commit(Sink *base, GError **error)
{
    Job *job = g_steal_pointer(&((RemoteSink *)base)->filling);
    job->part.last = true;
    job->follows = base->follows;
    return submit((Remote *)base->storage, job, error);
}

void remote_release(Sink *base)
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
    Uploader *uploader = ((Remote *)storage)->uploader;
    pthread_mutex_lock(&uploader->lock);
    await_commits(uploader, uploader->commits);
    bool healthy = report_health(uploader, error);
    pthread_mutex_unlock(&uploader->lock);
    return healthy;
}

void remote_fence(Storage *storage)
{
    Uploader *uploader = ((Remote *)storage)->uploader;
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

bool remote_blame(const Storage *storage, const char *verb, const char *path, GError **error)
{
    g_prefix_error(error, "cannot %s %s%s%s: ", verb, storage->uri, *path ? "/" : "", path);
    return false;
}

bool download_consume(void *context, const void *data, size_t length, GError **error)
{
    Download *download = context;
    download->offset += (int64_t)length;
    return download->consume(download->context, data, length, error);
}
