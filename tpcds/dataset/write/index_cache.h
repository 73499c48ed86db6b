/* Shares the generator's date indexes among threads, within a budget of memory.
 *
 * Writing one date's partition takes a TpcdsIndex, which says which tickets have that date. At a large scale an index
 * of all dates would not fit in memory, so the dates are grouped into runs, with one entry of this cache for each run.
 * The first thread that needs an entry builds its index, and the last to release it frees the index. */
#pragma once

#include "tpcds/dataset/plan/file_range.h"

typedef struct IndexCache IndexCache;
typedef struct IndexCacheEntry IndexCacheEntry;

IndexCache *index_cache_new(const Tpcds *tpcds, int threads);
void index_cache_free(IndexCache *cache);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IndexCache, index_cache_free)

/* The entry that will serve a range of one date. Reserve for all ranges first, in their sorted order, and start writing
 * them in that order; otherwise a thread could wait for memory that is never released. */
IndexCacheEntry *index_cache_reserve(IndexCache *cache, const FileRange *range);

/* The first call builds the index, once earlier entries have released enough memory. Fails only when interrupted. */
MUST_CHECK const TpcdsIndex *index_cache_acquire(IndexCacheEntry *entry, GError **error);

/* Must follow each index_cache_acquire, even one that failed. */
void index_cache_release(IndexCacheEntry *entry);
