#include "base/pool.h"

#include <pthread.h>
#include <stdatomic.h>

#include "base/interrupt.h"

typedef struct {
    PoolTask run;
    void *context;
    size_t count;
    atomic_size_t next_task;
    atomic_int next_worker;
    atomic_bool failed;
    GError *error; /* written by the thread that first set `failed` */
} Pool;

static void note_failure(Pool *pool, GError **error)
{
    if (!atomic_exchange(&pool->failed, true))
        pool->error = g_steal_pointer(error);
}

static void *work(void *argument)
{
    Pool *pool = argument;
    int worker = atomic_fetch_add(&pool->next_worker, 1);
    g_autoptr(GError) error = NULL;
    while (!atomic_load(&pool->failed)) {
        if (!interrupt_check(&error)) {
            note_failure(pool, &error);
            break;
        }
        /* A number that has been taken is always run, because later tasks may wait for it. */
        size_t task = atomic_fetch_add(&pool->next_task, 1);
        if (task >= pool->count)
            break;
        if (!pool->run(pool->context, task, worker, &error))
            note_failure(pool, &error);
    }
    return NULL;
}

bool pool_run(int threads, size_t count, PoolTask run, void *context, GError **error)
{
    Pool pool = { .run = run, .context = context, .count = count };
    size_t wanted = MIN((size_t)threads, count), started = 0;
    g_autofree pthread_t *others = g_new(pthread_t, wanted);
    /* Fewer threads than were asked for still finish the work. */
    while (started + 1 < wanted && pthread_create(&others[started], NULL, work, &pool) == 0)
        started++;
    work(&pool);
    for (size_t i = 0; i < started; i++)
        pthread_join(others[i], NULL);
    if (pool.error)
        g_propagate_error(error, pool.error);
    return !pool.failed;
}

typedef struct {
    Pool pool;
    pthread_rwlock_t gate; /* held for writing until every thread has been started */
    bool abandoned;
} Team;

static void *work_in_team(void *argument)
{
    Team *team = argument;
    Pool *pool = &team->pool;
    pthread_rwlock_rdlock(&team->gate);
    pthread_rwlock_unlock(&team->gate);
    if (team->abandoned)
        return NULL;
    size_t task = atomic_fetch_add(&pool->next_task, 1);
    g_autoptr(GError) error = NULL;
    if (!interrupt_check(&error) || !pool->run(pool->context, task, (int)task, &error))
        note_failure(pool, &error);
    return NULL;
}

bool pool_run_together(size_t count, PoolTask run, void *context, GError **error)
{
    if (count == 0)
        return true;
    Team team = { .pool = { .run = run, .context = context }, .gate = PTHREAD_RWLOCK_INITIALIZER };
    g_autofree pthread_t *others = g_new(pthread_t, count);
    size_t started = 0;
    int refusal = 0;
    pthread_rwlock_wrlock(&team.gate);
    while (started + 1 < count && (refusal = pthread_create(&others[started], NULL, work_in_team, &team)) == 0)
        started++;
    team.abandoned = refusal != 0;
    pthread_rwlock_unlock(&team.gate);
    work_in_team(&team);
    for (size_t i = 0; i < started; i++)
        pthread_join(others[i], NULL);
    if (refusal)
        return fail(
            error, ERROR_FAILED,
            "only %zu of %zu threads could be started (%s); ask for fewer, or raise `ulimit -u` and `ulimit -v`",
            started + 1, count, g_strerror(refusal));
    if (team.pool.error)
        g_propagate_error(error, team.pool.error);
    return !team.pool.failed;
}
