#include "tpcds/dataset/write/index_cache.h"

#include <malloc.h>
#include <math.h>
#include <pthread.h>

#include "base/memory.h"

/* Each window costs a scan of all of the table's tickets, so one window may take the whole budget. */
#define BYTES_PER_THREAD (256.0 * 1024 * 1024)

struct Window {
    Windows *all;
    const TpcdsTable *table;
    int32_t first, last;
    double bytes;
    size_t bookings;
    bool building;
    TpcdsIndex *index;
};

struct Windows {
    const Tpcds *tpcds;
    int threads;
    double budget;
    GPtrArray *list;
    pthread_mutex_t lock; /* for each window's last three fields */
    pthread_cond_t changed;
};

static void window_free(void *window)
{
    tpcds_index_free(((Window *)window)->index);
    g_free(window);
}

Windows *windows_new(const Tpcds *tpcds, int threads)
{
    Windows *windows = g_new(Windows, 1);
    *windows = (Windows){
        .tpcds = tpcds,
        .threads = threads,
        .budget = fmin(BYTES_PER_THREAD * MAX(threads, 2), (double)memory_available() / 2),
        .list = g_ptr_array_new_with_free_func(window_free),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
    };
    return windows;
}

void windows_free(Windows *windows)
{
    if (!windows)
        return;
    g_ptr_array_unref(windows->list);
    g_free(windows);
}

static double index_bytes(const Tpcds *tpcds, const TpcdsTable *table, int32_t first, int32_t last)
{
    double rows = 0;
    for (int32_t date = first; date <= last; date++)
        rows += tpcds_expected_date_rows(tpcds, table, date);
    return rows * tpcds_index_bytes_per_row(table);
}

static bool widen(Window *window, const FileRange *range)
{
    if (window->table != range->table)
        return false;
    double more = index_bytes(window->all->tpcds, range->table, window->last + 1, range->partition);
    if (more > 0 && window->bytes > 0 && window->bytes + more > window->all->budget)
        return false;
    window->bytes += more;
    window->last = range->partition;
    window->bookings++;
    return true;
}

Window *windows_book(Windows *windows, const FileRange *range)
{
    GPtrArray *list = windows->list;
    while (list->len == 0 || !widen(list->pdata[list->len - 1], range)) {
        Window empty = { windows, range->table, .first = range->partition, .last = range->partition - 1 };
        g_ptr_array_add(list, g_memdup2(&empty, sizeof empty));
    }
    return list->pdata[list->len - 1];
}

/* Only earlier windows count: all of their pieces have started, so they are sure to be left. */
static bool has_room(const Window *window)
{
    double taken = 0;
    for (Window **earlier = (Window **)window->all->list->pdata; *earlier != window; earlier++)
        taken += (*earlier)->bookings ? (*earlier)->bytes : 0;
    return taken == 0 || taken + window->bytes <= window->all->budget;
}

const TpcdsIndex *window_enter(Window *window, GError **error)
{
    Windows *all = window->all;
    pthread_mutex_lock(&all->lock);
    while (!window->index && (window->building || !has_room(window)))
        pthread_cond_wait(&all->changed, &all->lock);
    TpcdsIndex *index = window->index;
    if (!index) {
        window->building = true;
        pthread_mutex_unlock(&all->lock);
        index = tpcds_index_new(all->tpcds, window->table, window->first, window->last, all->threads, error);
        pthread_mutex_lock(&all->lock);
        window->building = false;
        window->index = index;
        pthread_cond_broadcast(&all->changed);
    }
    pthread_mutex_unlock(&all->lock);
    return index;
}

void window_leave(Window *window)
{
    pthread_mutex_lock(&window->all->lock);
    if (--window->bookings == 0) {
        g_clear_pointer(&window->index, tpcds_index_free);
        /* Other threads may build the next index, and would not reuse the memory that these threads' heaps keep. */
        if (window->bytes > BYTES_PER_THREAD)
            malloc_trim(0);
        pthread_cond_broadcast(&window->all->changed);
    }
    pthread_mutex_unlock(&window->all->lock);
}
