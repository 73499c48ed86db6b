#include "tpcds/dataset/write/index_cache.h"

#include <malloc.h>
#include <math.h>
#include <pthread.h>

#include "base/memory.h"

/* Building an index scans all of the table's tickets, so entries are made as wide as the whole budget allows. */
#define BYTES_PER_THREAD (256.0 * 1024 * 1024)

struct IndexCacheEntry {
    IndexCache *cache;
    const TpcdsTable *table;
    int32_t first, last; /* dates */
    double bytes;
    size_t reservations;
    bool building;
    TpcdsIndex *index;
};

struct IndexCache {
    const Tpcds *tpcds;
    int threads;
    double budget;
    GPtrArray *entries;
    pthread_mutex_t lock; /* for each entry's last three fields */
    pthread_cond_t changed;
};

static void entry_free(void *entry)
{
    tpcds_index_free(((IndexCacheEntry *)entry)->index);
    g_free(entry);
}

IndexCache *index_cache_new(const Tpcds *tpcds, int threads)
{
    IndexCache *cache = g_new(IndexCache, 1);
    *cache = (IndexCache){
        .tpcds = tpcds,
        .threads = threads,
        .budget = fmin(BYTES_PER_THREAD * MAX(threads, 2), (double)memory_available() / 2),
        .entries = g_ptr_array_new_with_free_func(entry_free),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
    };
    return cache;
}

void index_cache_free(IndexCache *cache)
{
    if (!cache)
        return;
    g_ptr_array_unref(cache->entries);
    g_free(cache);
}

static double index_bytes(const Tpcds *tpcds, const TpcdsTable *table, int32_t first, int32_t last)
{
    double rows = 0;
    for (int32_t date = first; date <= last; date++)
        rows += tpcds_expected_date_rows(tpcds, table, date);
    return rows * tpcds_index_bytes_per_row(table);
}

/* Widens the entry to the range's date, unless that would exceed the budget. An empty entry takes any date. */
static bool try_to_reserve(IndexCacheEntry *entry, const FileRange *range)
{
    if (entry->table != range->table)
        return false;
    double more = index_bytes(entry->cache->tpcds, range->table, entry->last + 1, range->partition);
    if (more > 0 && entry->bytes > 0 && entry->bytes + more > entry->cache->budget)
        return false;
    entry->bytes += more;
    entry->last = range->partition;
    entry->reservations++;
    return true;
}

IndexCacheEntry *index_cache_reserve(IndexCache *cache, const FileRange *range)
{
    GPtrArray *entries = cache->entries;
    while (entries->len == 0 || !try_to_reserve(entries->pdata[entries->len - 1], range)) {
        IndexCacheEntry empty = {
            .cache = cache, .table = range->table, .first = range->partition, .last = range->partition - 1
        };
        g_ptr_array_add(entries, g_memdup2(&empty, sizeof empty));
    }
    return entries->pdata[entries->len - 1];
}

/* Only earlier entries count. All of their ranges have started, so their memory is sure to be released. */
static bool has_room(const IndexCacheEntry *entry)
{
    double taken = 0;
    for (IndexCacheEntry **earlier = (IndexCacheEntry **)entry->cache->entries->pdata; *earlier != entry; earlier++)
        taken += (*earlier)->reservations ? (*earlier)->bytes : 0;
    return taken == 0 || taken + entry->bytes <= entry->cache->budget;
}

const TpcdsIndex *index_cache_acquire(IndexCacheEntry *entry, GError **error)
{
    IndexCache *cache = entry->cache;
    pthread_mutex_lock(&cache->lock);
    while (!entry->index && (entry->building || !has_room(entry)))
        pthread_cond_wait(&cache->changed, &cache->lock);
    TpcdsIndex *index = entry->index;
    if (!index) {
        entry->building = true;
        pthread_mutex_unlock(&cache->lock);
        index = tpcds_index_new(cache->tpcds, entry->table, entry->first, entry->last, cache->threads, error);
        pthread_mutex_lock(&cache->lock);
        entry->building = false;
        entry->index = index;
        pthread_cond_broadcast(&cache->changed);
    }
    pthread_mutex_unlock(&cache->lock);
    return index;
}

void index_cache_release(IndexCacheEntry *entry)
{
    pthread_mutex_lock(&entry->cache->lock);
    if (--entry->reservations == 0) {
        g_clear_pointer(&entry->index, tpcds_index_free);
        /* malloc keeps freed memory in the heap of the thread that took it, and other threads may build the next index.
         */
        if (entry->bytes > BYTES_PER_THREAD)
            malloc_trim(0);
        pthread_cond_broadcast(&entry->cache->changed);
    }
    pthread_mutex_unlock(&entry->cache->lock);
}
